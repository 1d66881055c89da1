"""The docs' links lead somewhere, and nothing that a user can type or set is left out of them."""

import re
from pathlib import Path

import pytest

from guandan_bot import settings
from guandan_bot.chat.routing.routes import ROUTES
from guandan_bot.chat.tournaments.screens.standings import COLUMNS

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
CODE = ("bot", "data", "engine", "benchmarks", "testkit", "training")


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    """Return the anchors that GitHub gives the page's headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def links(page):
    """Return the file and the anchor of each relative link and picture."""
    targets = re.findall(r'(?:\]\(|src=")(?!https?:)([^)"#]*)#?([^)"]*)', prose(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in targets]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_and_anchors_resolve(page):
    for target, anchor in links(page):
        assert target.exists(), target
        assert not anchor or anchor in anchors(target), f"{target}#{anchor}"


def test_a_readme_leads_to_every_page():
    linked = {target for readme in ROOT.glob("README*.md") for target, _ in links(readme)}
    assert set(ROOT.glob("docs/**/*.md")) <= linked


def test_pages_that_the_code_names_exist():
    files = [ROOT / ".env.example", *ROOT.glob("deploy/*"), *(f for top in CODE for f in ROOT.glob(f"{top}/**/*.py"))]
    named = {name for file in files for name in re.findall(r"docs/[\w/.-]+\.md", file.read_text("utf-8"))}
    assert named
    assert not [name for name in named if not (ROOT / name).exists()]


@pytest.mark.parametrize("reader", ["players", "organisers"])
def test_each_page_has_a_chinese_one_with_as_many_sections(reader):
    english = [page for page in (ROOT / "docs" / reader).glob("*.md") if ".zh" not in page.suffixes]
    assert english
    for page in english:
        assert len(anchors(page.with_suffix(".zh.md"))) == len(anchors(page)), page


@pytest.mark.parametrize("suffix", [".md", ".zh.md"])
def test_every_chat_command_and_export_column_is_documented(suffix):
    playing, tournaments = (
        prose(ROOT / f"docs/{name}{suffix}") for name in ("players/playing", "organisers/tournaments")
    )
    assert not [command for command in ROUTES.commands if f"`/{command}`" not in playing]
    assert not [column for column in COLUMNS if f"`{column}`" not in tournaments]


def test_the_example_settings_are_exactly_the_settings():
    example = (ROOT / ".env.example").read_text("utf-8")
    assert set(re.findall(r"^#?(\w+)=", example, re.MULTILINE)) == set(settings.NAMES)
