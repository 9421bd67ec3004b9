"""The guard against hostile hands, and its time for each frame.

python -m benchmarks.guard attack [--motions 10000] [--first 0] [--real]
python -m benchmarks.guard time [--motions 100]
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable
from itertools import product
from typing import Any
from unittest.mock import patch

import numpy as np

from game.control.core import Core
from game.control.orders import Orders
from game.control.warm_up import warm_up
from tests.control.hostile import IN_A_ROW, Attack, attack, site_for

_LIMITS = ("must keep", "singularity", "reaches its limit")


def run_attack(motions: int, first: int, real: bool) -> bool:
    outcomes, failed = [], 0
    for seed in range(first, first + motions // IN_A_ROW):
        for number, outcome in enumerate(attack(seed, real=real)):
            outcomes.append(outcome)
            # A real arm's setpoint is read at uneven times, so its differences say little about its speed.
            too_fast = not real and max(outcome.speed, outcome.acceleration) > 1 + 1e-9
            if outcome.hazards or too_fast or outcome.lost_control or not outcome.backed_out:
                failed += 1
                print(f"seed {seed}, motion {number}: {outcome}", flush=True)
    met = Counter(limit for each in outcomes for limit in _LIMITS if any(limit in text for text in each.held_back))
    print(f"{len(outcomes)} motions: {dict(Counter(outcome.kind for outcome in outcomes))}")
    print(f"held back by: {dict(met)}")
    print(f"hazards: {sum(len(outcome.hazards) for outcome in outcomes)}")
    if not real:
        print(f"largest share of the joints' speed limit: {max(outcome.speed for outcome in outcomes):.4f}")
        print(f"largest share of their acceleration limit: {max(outcome.acceleration for outcome in outcomes):.4f}")
    print(f"backed out by: {dict(Counter(outcome.backed_out or 'nothing' for outcome in outcomes))}")
    return not failed


def _timed(method: Callable[..., Any], spent: list[tuple[float, float]]) -> Callable[..., Any]:
    """Note the time on the clock, and on the processor, of each call that is given two held clutches."""

    def timed(*arguments: Any) -> Any:
        commands = next((each for each in arguments if isinstance(each, tuple)), ())
        clock, processor = time.perf_counter(), time.thread_time()
        result = method(*arguments)
        if sum(getattr(command, "clutch", False) for command in commands) == 2:
            spent.append((time.perf_counter() - clock, time.thread_time() - processor))
        return result

    return timed


def run_timing(motions: int) -> None:
    """The guard is everything from a frame's commands to the arms; the core adds the monitor and the snapshot."""
    warm_up(site_for(0), real_arms=True)
    print(f"{'ms a frame, median / 99 %':<28} frames {'guard':>13} {'its processor':>13} {'whole core':>13}")
    for real, (name, parity) in product((False, True), (("pole top", 0), ("three wires", 1))):
        guard: list[tuple[float, float]] = []
        core: list[tuple[float, float]] = []
        with (
            patch.object(Orders, "take_frame", _timed(Orders.take_frame, guard)),
            patch.object(Core, "advance", _timed(Core.advance, core)),
        ):
            for series in range(max(motions // (40 if real else 10), 1)):
                hands = Attack(1000 + 2 * series + parity, real, frames=(1 / 90,))
                for _ in range(10):
                    hands.motion()
        figures = 1000 * np.percentile(np.hstack([guard, core])[:, :3], (50, 99), axis=0).T
        label = f"{'emulated' if real else 'simulated'} arms, {name}"
        print(f"{label:<28} {len(guard):6}", *(f"{median:6.2f} /{most:5.2f}" for median, most in figures), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("attack", "time"))
    parser.add_argument("--motions", type=int)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--real", action="store_true", help="emulated controllers, through the link")
    options = parser.parse_args()
    if options.what == "time":
        run_timing(options.motions or 100)
    else:
        raise SystemExit(not run_attack(options.motions or 10_000, options.first, options.real))
