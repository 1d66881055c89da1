"""The search for the most tables that the default rate holds in the chat. `benchmarks.pace` reports it."""

import asyncio
from collections import deque
from pathlib import Path
from statistics import quantiles

from guandan_bot.sandbox import Limits
from guandan_bot.sandbox.virtual_time import now
from guandan_bot.settings import Settings
from testkit.busy import LATENCY
from testkit.chaos.reading import pictures_as_values
from testkit.full_house import PACE, House, Tally
from testkit.stage import Stage

# Tables open more and more slowly, or the search would measure their lobbies: 2 s apart at 20, and 17 s at 80.
SLOWS_FROM = 20
# Seconds for which a number of tables must hold, which is about a deal; and in which a trick must be posted.
HOLD, POSTED_WITHIN = 600, 60
LONGEST_PROMPT = 1
# Tables that stall would lighten the load. The breaks between deals take a little of this margin.
SLOWEST_PACE = 1.1 * PACE
# After a failure, this share of the tables ends.
STEP_DOWN = 0.05


def p95(seconds: list[float]) -> float:
    return round(quantiles(seconds, n=20, method="inclusive")[-1], 2)


async def search(
    db: Path, seed: int, hold: float = HOLD, per_second: int = Settings.rates.total // 60
) -> dict[str, float]:
    """Add tables until the bot refuses one, and then end some until the rest hold."""
    rates = Settings.rates._replace(total=per_second * 60)
    stage = Stage(db, limits=Limits(total_per_second=per_second), rates=rates, pause=Settings.pause, seed=seed)
    stage.latency = LATENCY
    stage.telegram.requests = deque(maxlen=0)
    with pictures_as_values():
        async with stage.bot() as app:
            house = House(stage.telegram, seed)
            app.services.tables.watchers.append(house)
            await _fill(house, Settings.rates.total / rates.total)
            admitted = len(house.playing)
            while not _holds(figures := await _watch(house, hold)) and len(house.playing) > 1:
                for party in house.playing[: max(1, round(len(house.playing) * STEP_DOWN))]:
                    await party.end()
                await asyncio.sleep(POSTED_WITHIN)
            house.stop()
    floods = sum(request.status == 429 for request in stage.telegram.refused)
    return figures | {"chat_tables_admitted": admitted, "crowded_flood_errors": floods}


async def _fill(house: House, slower: float) -> None:
    openings: list[asyncio.Task[bool]] = []
    while all(opening.result() for opening in openings if opening.done()):
        openings.append(asyncio.create_task(house.add_table()))
        await asyncio.sleep(slower * (1 + (slower * len(openings) / SLOWS_FROM) ** 2))
    await asyncio.gather(*openings)


async def _watch(house: House, seconds: float) -> dict[str, float]:
    telegram = house.telegram
    tally, calls, refused = Tally(), telegram.calls.total() - telegram.calls["getUpdates"], len(telegram.refused)
    house.tally = tally
    await asyncio.sleep(seconds)
    calls, tables = telegram.calls.total() - telegram.calls["getUpdates"] - calls, len(house.playing)
    return {
        "chat_tables": tables,
        "crowded_move_s": round(tables * seconds / tally.moves, 2),
        "crowded_prompt_p95_s": p95(tally.prompts),
        "crowded_prompt_worst_s": round(max(tally.prompts), 2),
        "crowded_tap_p95_s": p95(tally.taps),
        "crowded_tap_worst_s": round(max(tally.taps), 2),
        "crowded_answered_prompt_worst_s": round(max(tally.stale), 2),
        "crowded_story_lag_p95_s": p95(tally.lags),
        "crowded_posts": len(tally.lags),
        "crowded_posts_late": house.untold(now() - POSTED_WITHIN) + sum(lag > POSTED_WITHIN for lag in tally.lags),
        "crowded_timeouts": tally.timeouts,
        "crowded_requests_refused": len(telegram.refused) - refused,
        "crowded_messages_a_move": round(tally.messages / tally.moves, 2),
        "crowded_calls_a_move": round(calls / tally.moves, 2),
    }


def _holds(figures: dict[str, float]) -> bool:
    faults = "crowded_posts_late", "crowded_timeouts", "crowded_requests_refused"
    keeps_pace = figures["crowded_prompt_p95_s"] <= LONGEST_PROMPT and figures["crowded_move_s"] <= SLOWEST_PACE
    return keeps_pace and not any(figures[fault] for fault in faults)
