"""The loop that both protocols share: a JSON line in, at most one out."""

import sys
from collections.abc import Callable
from typing import IO

import msgspec

from guandan_bot.protocols.vocabulary import Malformed

# An agent's longest list of actions is under a megabyte.
LONGEST_LINE = 4 << 20


def serve_lines(
    answer: Callable[[bytes], object | None], source: IO[bytes] | None = None, sink: IO[bytes] | None = None
) -> None:
    """Answer each line until input ends. `answer` returns None for a line that needs no reply."""
    source, sink = source or sys.stdin.buffer, sink or sys.stdout.buffer
    while line := source.readline(LONGEST_LINE + 1):
        try:
            if len(line) > LONGEST_LINE:
                while line and not line.endswith(b"\n"):
                    line = source.readline(LONGEST_LINE)
                raise Malformed(f"a line may have at most {LONGEST_LINE} bytes")
            reply = answer(line.removeprefix(b"\xef\xbb\xbf")) if line.strip() else None
        except (Malformed, msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            reply = {"error": str(error)[:200]}
        if reply is not None:
            sink.write(msgspec.json.encode(reply) + b"\n")
            sink.flush()
