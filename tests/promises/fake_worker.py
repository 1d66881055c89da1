"""A worker that always passes. The first of them to start has the fault named in a file."""

import os
import struct
import sys
import time
from pathlib import Path

from msgspec import msgpack

orders = Path(sys.argv[1])
fault = orders.read_text()
orders.write_text("")
answer = {}
while True:
    reply = msgpack.encode(answer)
    sys.stdout.buffer.write(struct.pack("<I", len(reply)) + reply)
    sys.stdout.buffer.flush()
    if not (head := sys.stdin.buffer.read(4)):
        break
    question = msgpack.decode(sys.stdin.buffer.read(*struct.unpack("<I", head)))
    with orders.with_suffix(".asked").open("a") as asked:
        asked.write(f"{os.getpid()} {question['priority']} {question['budget']}\n")
    if fault == "dies":
        sys.exit(1)
    if fault == "babbles":
        sys.stdout.buffer.write(b"\x01\0\0\0" * 500_000)
    if fault == "hangs":
        time.sleep(60)
    while fault == "waits" and not orders.with_suffix(".go").exists():
        time.sleep(0.01)
    answer = {
        "number": question["number"],
        "choices": [({"type": "pass", "decision": question["view"]["decision"]}, 0.0)],
    }
