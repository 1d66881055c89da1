"""The standings as a CSV file for a spreadsheet."""

import csv
import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from io import StringIO

from msgspec.structs import asdict

from guandan_bot.tournaments.outcomes import EntryId
from guandan_bot.tournaments.standings import StandingsRow
from guandan_engine.text import fold

# The tie-breaks stand in the order in which they are tried.
COLUMNS = (
    *("rank", "players", "match_points"),
    *("level_score", "head_to_head", "wins", "opponents_points", "previous_rank", "rounds_survived", "decided_by"),
    *("draws", "losses", "byes", "forfeits", "withdrawn"),
)

_FORMULA_STARTS = ("=", "+", "-", "@", "−")
_CONSTANT = re.compile(r"true|false|#[\w/]+[!?]|#n/a")
_DIGIT = re.compile(r"\d|[〇一二三四五六七八九十][年日]")
# What a spreadsheet reads beside digits in a number, a sum of money, a date or a time.
_BESIDE_DIGITS = re.compile(
    r"jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t(ember)?)?|oct(ober)?|(nov|dec)(ember)?"
    r"|(hk|nt|us)\$|[上下]午|[ap]m?|[\d\s.,:/()%+\-$¥€£et年月日时分秒〇一二三四五六七八九十]"
)


def standings_csv(
    lines: Sequence[StandingsRow], players: Mapping[EntryId, Sequence[str]], withdrawn: Collection[EntryId] = ()
) -> bytes:
    """Write the standings as CSV. `players` holds plain names, not HTML."""
    text = StringIO()
    writer = csv.DictWriter(text, COLUMNS, extrasaction="ignore")
    writer.writeheader()
    writer.writerows(_row(line, players[line.entry], line.entry in withdrawn) for line in lines)
    # Without the byte order mark, Excel reads the file in the computer's old code page.
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _row(line: StandingsRow, names: Sequence[str], withdrew: bool) -> dict[str, object]:
    row = {name: _number(value) if isinstance(value, float) else value for name, value in asdict(line).items()}
    row["previous_rank"] = line.previous_rank or ""
    return row | {"players": _as_text(" & ".join(names)), "withdrawn": "yes" if withdrew else "no"}


def _number(value: float) -> str:
    return f"{value:z.3f}".rstrip("0").rstrip(".")


def _as_text(name: str) -> str:
    """Put an apostrophe before whatever a spreadsheet would run or convert. Quotation marks stop neither."""
    one_line = "".join(" " if unicodedata.category(letter) in ("Cc", "Zl", "Zp") else letter for letter in name)
    first, *others = one_line.strip().split(";")
    first = "'" + first if _is_formula(first) or (not others and _is_value(first)) else first
    # In much of Europe, Excel starts a new cell at each semicolon.
    return ";".join([first, *("'" + other if _is_formula(other) else other for other in others)])


def _is_formula(text: str) -> bool:
    return fold(text).strip().lstrip('" ').startswith(_FORMULA_STARTS)


def _is_value(text: str) -> bool:
    plain = fold(text).strip()
    if _CONSTANT.fullmatch(plain):
        return True
    return bool(_DIGIT.search(plain)) and not _BESIDE_DIGITS.sub("", plain)
