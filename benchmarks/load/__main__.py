"""Run the real bot under load. The last line is the figures, as one JSON object."""

import argparse
import asyncio
import json
import os
import tempfile
from pathlib import Path
from random import Random

from benchmarks.load import trials
from benchmarks.load.trials import Figures

TRIALS = ("small", "ceiling", "restart", "churn")
SMALL, STOCK_FROM = 30, 48


async def run(args: argparse.Namespace, folder: Path) -> Figures:
    rng, figures = Random(args.seed), Figures()
    async with trials.telegram_server() as server:
        ours = trials.Ours(server, folder, rng)
        if "small" in args.trials:
            async with ours.bot(SMALL, SMALL) as bot:
                figures[f"cpu_ms_a_move_at_{SMALL}"] = round(
                    (await ours.steady(bot, args.seconds / 2)).cpu_ms_a_move, 1
                )
        async with ours.bot(args.tables, args.tables) as bot:
            window = await ours.steady(bot, args.seconds)
            figures |= {
                "tables": args.tables,
                "moves_a_second": round(window.moves_a_second, 1),
                "calls_a_move": round(window.calls_a_move, 1),
                "cpu_ms_a_move": round(window.cpu_ms_a_move, 1),
                "taps": len(window.taps),
                "taps_unanswered": sum(not tap.answer for tap in window.taps),
                "tap_p50_ms": round(window.tap_ms(0.5)),
                "tap_p99_ms": round(window.tap_ms(0.99)),
                "rss_mb": round(bot.rss_mb(peak=True)),
                "refused": len(server.telegram.refused),
                "load_average": round(window.load_average, 1),
            }
            best = await ours.climb(bot, window) if "ceiling" in args.trials else None
        if "restart" in args.trials:
            figures |= await ours.restart(args.stored, args.tables)
        figures["errors_logged"] = ours.errors
    if best:
        easy, stock = await trials.stock_ceiling(ours.script, folder, rng, STOCK_FROM)
        figures |= {
            "most_moves_a_second": round(best.moves_a_second, 1),
            "stock_moves_a_second": round(stock.moves_a_second, 1),
            "stock_calls_a_move": round(easy.calls_a_move, 1),
            "stock_cpu_ms_a_move": round(min(easy.cpu_ms_a_move, stock.cpu_ms_a_move), 1),
            "ratio_to_stock": round(best.moves_a_second / stock.moves_a_second, 2),
        }
    if "churn" in args.trials:
        figures |= await trials.churn(folder, rng, args.matches)
    return figures | {"cores": os.cpu_count()}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.load", description=__doc__)
    parser.add_argument("--tables", type=int, default=300)
    parser.add_argument("--seconds", type=float, default=40, help="how long to watch them")
    parser.add_argument("--stored", type=int, default=3000, help="tables at the restart")
    parser.add_argument("--matches", type=int, default=200, help="that come and go")
    parser.add_argument("--trials", nargs="*", choices=TRIALS, default=TRIALS, help="beside the main one")
    parser.add_argument("--seed", type=int, default=0)
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(asyncio.run(run(parser.parse_args(), Path(folder)))))


if __name__ == "__main__":
    main()
