"""A training run: worker processes that each play and learn, and add their steps to one shared set of weights.

No worker waits for another, so a run uses whatever processor time it is given.
"""

import contextlib
import json
import multiprocessing
import queue
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

import numpy as np

from guandan_engine.computer.strong import network
from guandan_engine.computer.strong.network import Weights
from training.learning import CRITIC, PLAYER, critic_gradients, fresh_weights, player_gradients, widened
from training.optimiser import Soap
from training.selfplay import SelfPlay

_WARM_UP = 30  # Steps before the learning rate is whole, while the optimiser gathers its statistics.
_DECAY = 0.02
_AVERAGE_SECONDS = 90


@dataclass(frozen=True)
class TrainingSettings:
    """A run's settings. A pair of numbers moves in a straight line from the first to the second over the run."""

    seed: int = 0
    minutes: float = 60
    workers: int = 2
    rate: tuple[float, float] = (1e-3, 2e-5)
    exploration: tuple[float, float] = (0.028, 0.01)
    patience: float = 0.8
    doubt: float = 0.3
    tables: int = 256
    steps: int = 64
    batches: int = 4
    report_seconds: float = 60


def save(path: Path, arrays: dict[str, Any]) -> None:
    """Write all or nothing, so that stopping a run never spoils a checkpoint."""
    partial = path.with_suffix(".partial")
    with partial.open("wb") as file:
        np.savez(file, **network.labelled(arrays))
    partial.replace(path)


def _views(memory: Any) -> Weights:
    flat, weights = np.frombuffer(memory, np.float32), {}
    for name, (inputs, outputs) in (PLAYER | CRITIC).items():
        weights[name], flat = flat[: (inputs + 1) * outputs].reshape(-1, outputs), flat[(inputs + 1) * outputs :]
    return weights


def _work(number: int, settings: TrainingSettings, memory: Any, began: float, reports: Any) -> None:
    shared, parent = _views(memory), multiprocessing.parent_process()
    optimisers = {name: Soap(matrix.shape) for name, matrix in shared.items()}
    # The time already trained is part of the seed, so that a resumed run meets new deals.
    seed = int(np.random.SeedSequence([settings.seed, number, int(time.time() - began) // 30]).generate_state(1)[0])
    play, updates, spent = SelfPlay(seed, settings.tables, settings.steps), 0, 0.0
    while parent is None or parent.is_alive():
        done = min(1, (time.time() - began) / (60 * settings.minutes))
        rate, exploration = (a + (z - a) * done for a, z in (settings.rate, settings.exploration))
        play.deals = 0
        for batch in play.round(
            {name: w.copy() for name, w in shared.items()}, settings.batches, settings.patience, settings.doubt
        ):
            weights = {name: matrix.copy() for name, matrix in shared.items()}
            player, figures = player_gradients(weights, batch, exploration)
            critic, more = critic_gradients(weights, batch)
            figures |= more
            updates += 1
            for name, gradient in (player | critic).items():
                step = optimisers[name].direction(gradient) + _DECAY * weights[name]
                shared[name] -= rate * min(1, updates / _WARM_UP) * step
        counts = {"deals": play.deals, "decisions": settings.tables * settings.steps}
        reports.put((counts | {"processor seconds": time.process_time() - spent}, figures))
        spent = time.process_time()
        if done == 1:
            break
    reports.put(None)


def _next_report(reports: Any, workers: Sequence[BaseProcess]) -> Any:
    while not any(worker.exitcode for worker in workers):
        with contextlib.suppress(queue.Empty):
            return reports.get(timeout=1)
    raise RuntimeError("a worker failed; the same command goes on from the last checkpoint")


def train(folder: Path, settings: TrainingSettings, start: Path | None = None) -> None:
    """Train in a folder, going on from its checkpoint if it has one, else from `start`, else from random weights."""
    folder.mkdir(parents=True, exist_ok=True)
    checkpoint, progress = folder / "checkpoint.npz", folder / "progress.json"
    totals: dict[str, float] = defaultdict(float)
    if checkpoint.exists():
        start = checkpoint
        totals |= json.loads(progress.read_text())["totals"]
    rng = np.random.default_rng(settings.seed)
    initial = widened(network.load(start), rng) if start else fresh_weights(rng)
    context = multiprocessing.get_context("spawn")
    memory, reports = context.RawArray("f", sum(matrix.size for matrix in initial.values())), context.Queue()
    shared = _views(memory)
    for name, matrix in initial.items():
        shared[name][:] = matrix
    began = time.time() - totals["seconds"]
    workers = [
        context.Process(target=_work, args=(number, settings, memory, began, reports), daemon=True)
        for number in range(settings.workers)
    ]
    for worker in workers:
        worker.start()
    average, working, reported = initial, settings.workers, time.time()
    watched: dict[str, list[float]] = defaultdict(list)
    while working:
        if (report := _next_report(reports, workers)) is None:
            working -= 1
        else:
            for name, count in report[0].items():
                totals[name] += count
            for name, figure in report[1].items():
                watched[name].append(figure)
        elapsed = time.time() - began
        share = min(1, (elapsed - totals["seconds"]) / min(_AVERAGE_SECONDS, 3 * settings.minutes))
        average = {name: old + share * (shared[name] - old) for name, old in average.items()}
        totals["seconds"] = elapsed
        if time.time() - reported >= settings.report_seconds or not working:
            reported = time.time()
            progress.write_text(json.dumps({"settings": asdict(settings), "totals": totals}))
            save(checkpoint, shared)
            save(folder / "weights.npz", average)
            parts = [f"{name} {count:,.0f}" for name, count in totals.items()]
            print(", ".join(parts + [f"{name} {np.mean(seen):.4f}" for name, seen in watched.items()]), flush=True)
            watched.clear()
