"""Times the pairing of the largest fields on a thread, and how long that keeps the event loop waiting.

Run with `python -m benchmarks.pairing`. A stall is the time between two wakings of a task that sleeps 1 ms.
"""

import asyncio
import json
import statistics
import time
from random import Random

from msgspec.structs import replace

from guandan_bot.tournaments.pairing import next_round
from guandan_bot.tournaments.scoring import Format, PairedRound, TableResult

EVENTS, ROUNDS = 5, 9
# Nine people have the longest look ahead.
FIELDS = ((Format.SWISS, 64), (Format.INDIVIDUAL, 128), (Format.INDIVIDUAL, 9))


async def longest_stall(until: asyncio.Future[PairedRound | None]) -> float:
    longest = 0.0
    while not until.done():
        start = time.perf_counter()
        await asyncio.sleep(0.001)
        longest = max(longest, time.perf_counter() - start)
    return longest


def with_results(round: PairedRound, chance: Random) -> PairedRound:
    pairings = [
        replace(pairing, outcome=TableResult((chance.randint(2, 9), chance.randint(2, 9))))
        for pairing in round.pairings
    ]
    return replace(round, pairings=tuple(pairings))


async def measure(format: Format, entries: int) -> dict[str, float]:
    times, stalls, chance = [], [], Random(0)
    for _ in range(EVENTS):
        rounds: list[PairedRound] = []
        for _ in range(ROUNDS):
            start = time.perf_counter()
            call = asyncio.to_thread(next_round, format, entries, range(entries), rounds, chance, ROUNDS)
            pairing = asyncio.create_task(call)
            stalls.append(await longest_stall(pairing))
            times.append(time.perf_counter() - start)
            paired = pairing.result()
            assert paired
            rounds.append(with_results(paired, chance))
    return {
        "median_ms": round(1000 * statistics.median(times), 1),
        "slowest_ms": round(1000 * max(times), 1),
        "longest_stall_ms": round(1000 * max(stalls), 1),
    }


def main() -> None:
    print(json.dumps({f"{format}_{entries}": asyncio.run(measure(format, entries)) for format, entries in FIELDS}))


if __name__ == "__main__":
    main()
