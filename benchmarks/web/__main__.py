"""Measure the graphical table. The last line is the figures, as one JSON object."""

import argparse
import asyncio
import json
import os
import tempfile
from pathlib import Path
from random import Random

from benchmarks.load.trials import Figures, telegram_server
from benchmarks.web import messages, phone, sockets

TRIALS = ("sockets", "phone", "messages")


async def _in_real_time(args: argparse.Namespace, trial: str, folder: Path) -> Figures:
    async with telegram_server() as server:
        if trial == "phone":
            return await phone.measure(server, folder, Random(args.seed))
        return await sockets.measure(server, folder, Random(args.seed), args.tables, args.seconds)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.web", description=__doc__)
    parser.add_argument("--trials", nargs="+", choices=TRIALS, default=TRIALS)
    parser.add_argument("--tables", type=int, default=1000, help="of four sockets each")
    parser.add_argument("--seconds", type=float, default=40, help="how long to watch them")
    parser.add_argument("--message-tables", type=int, default=300, help="at the default total rate")
    parser.add_argument("--message-seconds", type=float, default=300, help="simulated, once they have all started")
    parser.add_argument("--seed", type=int, default=0)
    args, figures = parser.parse_args(), Figures()
    for trial in args.trials:
        with tempfile.TemporaryDirectory() as folder:
            if trial == "messages":
                figures |= messages.measure(Path(folder), args.seed, args.message_tables, args.message_seconds)
            else:
                figures |= asyncio.run(_in_real_time(args, trial, Path(folder)))
    print(json.dumps(figures | {"cores": os.cpu_count()}))


if __name__ == "__main__":
    main()
