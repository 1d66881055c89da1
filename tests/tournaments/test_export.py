import csv
from io import StringIO

import pytest

from guandan_bot.chat.tournaments.screens.standings import standings_csv
from guandan_bot.tournaments.scoring import Format, standings
from tests.tournaments.events import match, round_of


def rows_of(file):
    return list(csv.DictReader(StringIO(file.decode("utf-8-sig"), newline="")))


def export(*names):
    return standings_csv(standings(Format.SWISS, 1, []), {0: names})


def cell(*names):
    (row,) = rows_of(export(*names))
    return row["players"]


def test_the_file_is_one_that_excel_reads_as_utf8():
    lines = standings(Format.SWISS, 3, [round_of(match(0, 1, (2, 5)), byes=(2,))])
    file = standings_csv(lines, {0: ["张三", "李四"], 1: ["Ann", 'Bo, "B"'], 2: ["陳小明", "🐼"]}, withdrawn={0})
    assert file.decode().split("\r\n") == [
        "\ufeffrank,players,match_points,level_score,head_to_head,wins,opponents_points,previous_rank,"
        "rounds_survived,decided_by,draws,losses,byes,forfeits,withdrawn",
        '1,"Ann & Bo, ""B""",2,16,0,1,0,,0,,0,0,0,0,no',
        "2,陳小明 & 🐼,1.5,17,0,0,0,,0,,0,0,1,0,no",
        "3,张三 & 李四,0,10,0,0,2,,0,,0,1,0,0,yes",
        "",
    ]


def test_duplicate_scores_stay_numbers_and_the_tie_break_is_named():
    tables = [match(2 * n, 2 * n + 1, gains=(gain,)) for n, gain in enumerate((3, 1, 1, -1))]
    lines = standings(Format.SWISS, 8, [round_of(*tables, duplicate=True)])
    rows = rows_of(standings_csv(lines, dict.fromkeys(range(8), ("甲",))))
    assert [row["level_score"] for row in rows] == ["2.667", "2.667", "0", "0", "0", "0", "-2.667", "-2.667"]
    lines = standings(Format.SWISS, 4, [round_of(match(0, 1, (5, 2)), match(2, 3, (3, 2)))])
    assert rows_of(standings_csv(lines, dict.fromkeys(range(4), ("甲",))))[0]["decided_by"] == "level_score"


@pytest.mark.parametrize(
    "name",
    [
        *("=1+1", "+小王", "-_-", "@ann", "＝1+1", "＋1", "－小李－", "＠王", "−1", "\u200b=1+1", '"=1+1'),
        *("007", "13800138000", "1e5", "1.5", "1,000", "50%", "$5", "HK$5", "¥88", "(1)", "６６６", "1 1/2"),
        *("1-2", "3/4", "2024-01-02", "12:30", "5 pm", "May 5", "Sept-1", "1 March", "5月1日", "五月一日", "下午3时"),
        *("TRUE", "false", "#N/A", "#DIV/0!", "#NAME?"),
    ],
)
def test_a_name_that_would_be_run_or_converted_is_marked_as_text(name):
    assert cell(name) == "'" + name


@pytest.mark.parametrize(
    "name",
    ["张三", "三", "七月", "老王666", "May", "Bob2", "Pat", "Jean-Luc", "O'Neil", "🐶123", "#1 fan", "a;b", "a=b", ""],
)
def test_any_other_name_is_left_alone(name):
    assert cell(name) == name


def test_only_the_start_of_a_pairs_cell_needs_the_mark():
    assert cell("=1+1", "007") == "'=1+1 & 007"
    assert cell("007", "=1+1") == "007 & =1+1"


@pytest.mark.parametrize("space", ["\t", "\r", "\n", "\r\n", " ", "\u3000", "\0", "\u2028"])
def test_space_and_control_characters_hide_no_formula_and_break_no_row(space):
    assert cell(f"{space}=1+1") == "'=1+1"
    assert len(export(f"甲{space}=1+1").decode().splitlines()) == 2


def test_no_formula_appears_where_semicolons_part_the_cells():
    rows = csv.reader(StringIO(export("甲;=1+1; +2;乙").decode("utf-8-sig"), newline=""), delimiter=";")
    assert list(rows)[1][1:3] == ["'=1+1", "' +2"]


def test_half_an_emoji_does_not_spoil_the_file():
    assert cell("甲\ud83d") == "甲?"
