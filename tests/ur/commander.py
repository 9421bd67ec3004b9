"""A process to kill or freeze. For each line on its input it engages, starts a long motion, and says how that ended."""

import sys
import threading
import time

import numpy as np

import game
from game.errors import LivelineError
from game.ur.endpoint import Endpoint
from game.ur.link import Link


def turn(link):
    while True:
        link.cycle()


def wait(link, condition):
    while not condition(reading := link.read(time.monotonic())):
        time.sleep(0.008)
    return reading


def long_motion(q):
    """Up to 0.2 rad/s in 0.3 s, and on at that speed for 10 s."""
    step = np.eye(6)[0]
    return game.quintic(
        q + np.outer([0, 0.03, 2.03, 2.06], step), [0, 0.3, 10.3, 10.6], np.outer([0, 0.2, 0.2, 0], step)
    )


if __name__ == "__main__":
    long_motion(np.zeros(6)).peak(1)
    link = Link([Endpoint("left", game.arm_model(sys.argv[2]), sys.argv[1])], commanding=True)
    link.open(30)
    threading.Thread(target=turn, args=(link,), daemon=True).start()
    for _ in sys.stdin:
        try:
            link.engage()
            reading = wait(link, lambda reading: reading.in_control or reading.stop_reason)
            link.follow(long_motion(reading.arms[0].q))
            print(wait(link, lambda reading: reading.progress is None).stop_reason, flush=True)
        except LivelineError as error:
            time.sleep(0.2)
            print(error, flush=True)
