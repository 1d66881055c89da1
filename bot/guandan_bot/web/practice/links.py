"""The addresses of practice, for Open."""

from guandan_bot.locales import Translator
from guandan_bot.web.state import Action

NEXT_PUZZLE, DAILY_PUZZLE = "pn", "pd"


def try_again_action(t: Translator, table_id: int, deal: int, decision: int) -> Action:
    return Action("retry", t("🔁 Try again"), to=f"a{table_id}_{deal}_{decision}")


def puzzle_actions(t: Translator) -> list[Action]:
    return [Action("puzzle", t("🧩 Puzzles"), to=NEXT_PUZZLE), Action("daily", t("📅 Daily puzzle"), to=DAILY_PUZZLE)]
