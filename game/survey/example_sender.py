"""An example of a vision system: it reports one part, and slides it along X. Copy it; it needs only Python.

python -m game.survey.example_sender --port 30100 --part arrester-a --xyz 0.7 -0.7515 9.1815 --slide 0.02
"""

import argparse
import json
import socket
import sys
import time

RATE = 20
SLIDE_SECONDS = 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, required=True)
    parser.add_argument("--part", required=True)
    parser.add_argument("--xyz", type=float, nargs=3, required=True, help="where it is in the world, in metres")
    parser.add_argument("--slide", type=float, default=0.0, help="how far it then moves along X")
    parser.add_argument("--seconds", type=float, default=float("inf"))
    options = parser.parse_args()
    x, y, z = options.xyz
    try:
        with socket.create_connection((options.host, options.port), timeout=5) as twin:
            twin.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            twin.settimeout(1 / RATE)  # Waiting for a complaint also sets the pace.
            start = time.monotonic()
            while (elapsed := time.monotonic() - start) < options.seconds:
                slid = options.slide * min(elapsed / SLIDE_SECONDS, 1)
                twin.sendall(json.dumps({"part": options.part, "xyz": [x + slid, y, z]}).encode() + b"\n")
                try:
                    sys.exit(twin.recv(4096).decode().strip() or "the twin has closed")
                except TimeoutError:
                    continue
    except OSError as error:
        sys.exit(f"{options.host}:{options.port}: {error}")


if __name__ == "__main__":
    main()
