"""Comparing the two sizes."""

from itertools import chain
from statistics import median_low
from typing import Any

from benchmarks.features import catalogue
from benchmarks.features.crawl import Timing
from benchmarks.features.run import Run

Json = dict[str, Any]
# A smaller cost counts as this many milliseconds in a ratio, as it is mostly noise.
LEAST_MS = 1
# An answer is of fixed size if the bot sends at most this many times the messages and bytes at the larger size.
FIXED_WITHIN = 2
# The features whose work must grow although their answer does not, by the reason.
GROWS = {
    "every event that names the person is rewritten": ("button rf", "button terase confirmed", "event RemoveGuest"),
    "the list that is sent is ten times as long": ("command entries all", "command entries file", "request list"),
    "the group's last 20 events are scored": ("command season 春季赛 (group)", "act season_open"),
    "each table of the round takes a step": ("button ttime",),
}


def figures(usual: Run, large: Run) -> Json:
    features = {
        f"{name} [{scene}]": _compare(name, *(run.timings.get((scene, name), Timing()) for run in (usual, large)))
        for scene, name in usual.timings | large.timings
    }
    features = {name: each for name, each in features.items() if each["stall_ms"]}
    fixed = {name: each["growth"] for name, each in features.items() if each["fixed_size"]}
    stalling = max(features, key=lambda name: features[name]["stall_ms"])
    growing = max(fixed, key=fixed.__getitem__, default="")
    return {
        "features": features,
        "timed": sum(each["growth"] is not None for each in features.values()),
        "not_timed": sorted(not_timed(usual) | not_timed(large)),
        "errors": usual.errors + large.errors,
        "worst_stall_ms": features[stalling]["stall_ms"],
        "worst_stall_in": stalling,
        "worst_growth": fixed.get(growing),
        "worst_growth_in": growing,
        "longest_pass_ms": max(each["pass_ms"] for each in features.values()),
        "full_collection_ms": _ms(large.full_collection),
    }


def not_timed(run: Run) -> set[str]:
    timed = {catalogue.stem(name) for (_, name), timing in run.timings.items() if timing.costs}
    return catalogue.everything() - timed


def table(figures: Json) -> str:
    lines = [f"{'Feature [scene]':<68}{'usual ms':>9}{'10x ms':>9}{'growth':>8}{'stall ms':>9}{'pass ms':>9}"]
    for name, each in sorted(figures["features"].items()):
        cells = (each[key] for key in ("usual_ms", "large_ms", "growth", "stall_ms", "pass_ms"))
        usual, large, growth, stall, longest_pass = ("-" if cell is None else f"{cell:.1f}" for cell in cells)
        growth = growth if each["fixed_size"] or growth == "-" else f"({growth})"
        lines.append(f"{name[:67]:<68}{usual:>9}{large:>9}{growth:>8}{stall:>9}{longest_pass:>9}")
    lines.append("A growth is in brackets if the answer itself grows, and for these:")
    lines += [f"  {', '.join(names)}: {why}" for why, names in GROWS.items()]
    lines.append(f"Not timed: {', '.join(figures['not_timed']) or 'none'}")
    return "\n".join([*lines, *figures["errors"]])


def _compare(name: str, usual: Timing, large: Timing) -> Json:
    small_ms, large_ms = (_ms(median_low(timing.costs)) if timing.costs else None for timing in (usual, large))
    sizes = [median_low(timing.sizes or [0]) for timing in (usual, large)]
    messages = [median_low(timing.messages or [0]) for timing in (usual, large)]
    worst = max(usual.worst, large.worst, key=lambda reading: reading.hold)
    growth, is_fixed = None, False
    if small_ms is not None and large_ms is not None:
        growth = round(max(large_ms, LEAST_MS) / max(small_ms, LEAST_MS), 2)
        is_fixed = name not in chain(*GROWS.values()) and all(
            more <= FIXED_WITHIN * few for few, more in (sizes, messages)
        )
    return {
        "usual_ms": small_ms,
        "large_ms": large_ms,
        "growth": growth,
        "fixed_size": is_fixed,
        "bytes": sizes,
        "messages": messages,
        "samples": [len(usual.costs), len(large.costs)],
        "stall_ms": _ms(worst.hold),
        "held_by": worst.held_by,
        "pass_ms": _ms(max(usual.worst.longest_pass, large.worst.longest_pass)),
        **({} if growth else {"refusal": large.refusal or usual.refusal}),
    }


def _ms(seconds: float) -> float:
    return round(1000 * seconds, 2)
