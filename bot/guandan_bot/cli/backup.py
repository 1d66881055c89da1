"""`guandan backup`: copy the database, while the bot runs or not."""

import sys
from datetime import datetime
from pathlib import Path

from guandan_data import schema


def run(db: Path, target: Path | None) -> int:
    name = f"{db.stem}-{datetime.now():%Y%m%d-%H%M%S}.db"
    target = db.with_name(name) if target is None else target / name if target.is_dir() else target
    try:
        if not schema.inspect(db):
            raise schema.Unusable(f"There is no database at {db}. Check GUANDAN_DB.")
        if target.exists():
            raise schema.Unusable(f"{target} already exists. Name another file.")
        schema.copy(db, target)
        schema.inspect(target, thorough=True)
    except schema.Unusable as error:
        print(error, file=sys.stderr)
        return 1
    print(f"Saved {target}")
    return 0
