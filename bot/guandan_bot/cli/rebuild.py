"""`guandan rebuild`: regenerate statistics, ratings, boards and balances from the events and the ledger."""

import asyncio
import sqlite3
import sys
from pathlib import Path

from guandan_data.database import Database, StorageError
from guandan_data.records import derived
from guandan_data.schema import Unusable


def run(db_path: Path) -> int:
    try:
        if not db_path.is_file():
            raise Unusable(f"There is no database at {db_path}. Check GUANDAN_DB.")
        deals = asyncio.run(_rebuild(db_path))
    except Unusable as error:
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
