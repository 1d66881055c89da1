"""A worker that always passes. The first of them to start has the fault named in a file."""

import os
import struct
import sys
import time
from pathlib import Path

PASS = b"\x91\x92\xc0\xcb" + struct.pack(">d", 0)
orders = Path(sys.argv[1])
fault = orders.read_text()
orders.write_text("")
reply = b"\x90"
while True:
    sys.stdout.buffer.write(struct.pack("<I", len(reply)) + reply)
    sys.stdout.buffer.flush()
    if not (head := sys.stdin.buffer.read(4)):
        break
    sys.stdin.buffer.read(*struct.unpack("<I", head))
    with orders.with_suffix(".asked").open("a") as asked:
        asked.write(f"{os.getpid()}\n")
    if fault == "dies":
        sys.exit(1)
    if fault == "babbles":
        sys.stdout.buffer.write(b"\x01\0\0\0" * 500_000)
    time.sleep({"hangs": 60, "is slow": 0.2}.get(fault, 0))
    reply = PASS
