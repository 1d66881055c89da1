"""Checking, upgrading and copying a database file."""

import sqlite3
from contextlib import closing, suppress
from importlib.resources import files
from pathlib import Path

APPLICATION_ID = 0x4755414E  # "GUAN"
# Reading every page of a larger file would hold up a restart; `guandan check` always does.
CHECKED_AT_START = 128 << 20
SMALLEST_PAGE = 512


class Unusable(Exception):
    """The file cannot be used; the message says why and what to do."""


def migrations() -> list[str]:
    """Script n takes a database from format n to n + 1."""
    scripts = sorted(files(__package__).joinpath("migrations").iterdir(), key=lambda script: script.name)
    return [script.read_text("utf-8") for script in scripts if script.name.endswith(".sql")]


def inspect(path: Path, *, thorough: bool = False) -> int:
    """The file's format, 0 if it is new. Changes nothing. Raises Unusable."""
    try:
        if not path.exists() or not (size := path.stat().st_size):
            return 0
        if size < SMALLEST_PAGE:
            raise sqlite3.DatabaseError("file is not a database")
        _refuse_stray_log(path)
        with closing(_read_only(path)) as db:
            (version,), (owner,) = (db.execute(f"PRAGMA {p}").fetchone() for p in ("user_version", "application_id"))
            if owner != APPLICATION_ID and (owner or version or db.execute("SELECT 1 FROM sqlite_master").fetchone()):
                raise Unusable(f"{path} is another program's database. Set GUANDAN_DB to a different file.")
            if version > (known := len(migrations())):
                raise Unusable(f"{path} has format {version}, and this release reads up to {known}. Upgrade the bot.")
            if thorough or version < known or size <= CHECKED_AT_START:
                (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
                if verdict != "ok":
                    raise sqlite3.DatabaseError(verdict.splitlines()[-1])
    except (sqlite3.OperationalError, OSError) as error:
        raise Unusable(f"{path} cannot be read ({error}). Check GUANDAN_DB and the file's permissions.") from error
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        raise Unusable(f"{path} is damaged ({error}) and was left as it is. Restore a backup.") from error
    return int(version)


def upgrade(db: sqlite3.Connection, path: Path, version: int) -> None:
    """Bring the file to the current format in one transaction, after copying it."""
    scripts = migrations()
    if version == len(scripts):
        return
    if version:
        copy(path, path.with_name(f"{path.name}.format{version}.bak"))
    stamp = f"PRAGMA user_version = {len(scripts)}; PRAGMA application_id = {APPLICATION_ID};"
    try:
        db.executescript("\n".join(["BEGIN IMMEDIATE;", *scripts[version:], stamp, "COMMIT;"]))
    except sqlite3.Error as error:
        db.rollback()
        raise Unusable(f"{path} could not be upgraded ({error}) and was left as it is.") from error


def copy(path: Path, target: Path) -> None:
    """Copy one committed moment of a database, live or not. The target appears whole or not at all."""
    partial = Path(f"{target}.partial")
    try:
        partial.unlink(missing_ok=True)
        partial.touch(0o600)
        with closing(_read_only(path)) as source, closing(sqlite3.connect(partial)) as sink:
            source.backup(sink)
            sink.execute("PRAGMA journal_mode = DELETE")
        partial.replace(target)
    except (sqlite3.Error, OSError) as error:
        raise Unusable(f"{path} could not be copied to {target} ({error}).") from error
    finally:
        with suppress(OSError):
            partial.unlink()


def _refuse_stray_log(path: Path) -> None:
    """SQLite would play the old file's write-ahead log into a restored backup, and ruin it."""
    log = Path(f"{path.resolve()}-wal")
    if log.exists() and log.stat().st_size:
        with path.open("rb") as file:
            # The header's 19th byte is 1 in a file that keeps no such log, as a backup does not.
            if file.read(19)[18] == 1:
                raise Unusable(f"{path} is a restored backup, and {log.name} belongs to the file before. Move it away.")


def _read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)
