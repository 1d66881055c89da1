"""`guandan backup` and `guandan rebuild`."""

import asyncio
import sqlite3
import sys
from datetime import datetime
from pathlib import Path

from guandan_data import schema
from guandan_data.database import Database, StorageError
from guandan_data.records import derived


def backup(db: Path, target: Path | None) -> int:
    """Copy the database, while the bot runs or not."""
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


def rebuild(db_path: Path) -> int:
    """Regenerate statistics, ratings, boards and balances from the events and the ledger."""
    try:
        if not db_path.is_file():
            raise schema.Unusable(f"There is no database at {db_path}. Check GUANDAN_DB.")
        deals = asyncio.run(_rebuild(db_path))
    except schema.Unusable as error:
        print(error, file=sys.stderr)
        return 1
    except (StorageError, sqlite3.Error, ValueError) as error:
        print(f"{db_path} could not be rebuilt ({error}) and was left as it is.", file=sys.stderr)
        return 1
    print(f"Rebuilt statistics, ratings, boards and balances from {deals:,} deal{'s' * (deals != 1)}.")
    return 0


async def _rebuild(path: Path) -> int:
    db = await Database.open(path)
    try:
        return await db.write(derived.rebuild)
    finally:
        await db.close()
