"""The real link and the shipped script against emulated controllers, in simulated time."""

import numpy as np
import pytest

import game
from game.ur.emulator.controller import HOME, Controller
from game.ur.emulator.simulation import Simulation
from game.ur.endpoint import Endpoint
from game.ur.link import Link

NAMES = ("left", "right")
SWING = np.array([0.28, 0.1, -0.15, 0.2, -0.3, 0.35])


def swing(start, seconds=1.2, size=1.0):
    """A curved motion of every arm, whose flanges reach about 0.24 m/s."""
    start = np.asarray(start, dtype=float)
    shift = size * np.resize(SWING, len(start))
    bulge = np.roll(shift, 1) * 0.15
    waypoints = [start, start + shift / 2 + bulge, start + shift]
    return game.quintic(waypoints, [0, seconds / 2, seconds], [0 * shift, 1.8 * shift / seconds, 0 * shift])


def distance_to_path(trajectory, q):
    """For each row of `q`, the largest joint difference from the nearest point of the path, and that point's time."""
    times = np.linspace(0, trajectory.duration, 3000)
    path = trajectory.position(times)
    misses = np.array([np.abs(path - row).max(axis=1) for row in np.atleast_2d(q)])
    return misses.min(axis=1), times[misses.argmin(axis=1)]


class Rig:
    """Each arm's host is its name. `times`, `q` and `qd` trace the controllers' own joints, every 2 ms."""

    def __init__(self, models=("ur5", "ur5"), start=None, *, commanding=True, epoch=0.0, limits=None, **controller):
        self.start = np.tile(HOME, len(models)) if start is None else np.asarray(start, dtype=float)
        self.names = NAMES[: len(models)]
        arms = [game.arm_model(model) for model in models]
        starts = self.start.reshape(-1, 6)
        self.controllers = [Controller(arm, q, **controller) for arm, q in zip(arms, starts, strict=True)]
        self.network = Simulation(dict(zip(self.names, self.controllers, strict=True)), epoch)
        self.cables = list(self.network.cables.values())
        self.endpoints = [Endpoint(name, arm, name) for name, arm in zip(self.names, arms, strict=True)]
        self.link = self.new_link(commanding=commanding, limits=limits)
        self._trace = []
        self.network.observers.append(self._record)

    def new_link(self, endpoints=None, **options):
        return Link(endpoints or self.endpoints, clock=self.network.clock, network=self.network, **options)

    @property
    def now(self):
        return self.network.clock()

    def read(self):
        return self.link.read(self.now)

    def opened(self):
        self.link.open()
        return self

    def engaged(self):
        self.opened().engage()
        assert self.read().in_control, self.read().stop_reason
        return self

    def engage(self):
        self.link.engage()
        return self.until(lambda reading: reading.in_control or reading.stop_reason)

    def run(self, seconds, core=True):
        """Turn the link's loop; without `core`, as if the window were frozen."""
        end = self.now + seconds
        while self.now < end - 1e-9:
            self.link.cycle()
            if core:
                self.read()

    def until(self, condition, seconds=20):
        end = self.now + seconds
        while not condition(reading := self.read()):
            assert self.now < end, f"nothing came of it in {seconds} s: {reading}"
            self.link.cycle()
        return reading

    def until_at_rest(self):
        return self.until(lambda reading: reading.progress is None)

    def result(self, future):
        self.until(lambda _: future.done())
        return future.result()

    def trace(self, since=-np.inf):
        """Return times, joint angles and joint speeds."""
        rows = np.array([row for row in self._trace if row[0] >= since])
        return rows[:, 0], *np.hsplit(rows[:, 1:], 2)

    @property
    def q(self):
        return np.concatenate([controller.drives.q for controller in self.controllers])

    def _record(self):
        drives = [controller.drives for controller in self.controllers]
        self._trace.append([self.now, *(q for d in drives for q in d.q), *(qd for d in drives for qd in d.qd)])


SERIES = pytest.mark.parametrize("models", [("ur5", "ur5"), ("ur5e", "ur5e")], ids=["cb3", "e-series"])


def under_way(models=("ur5", "ur5"), seconds=0.5, **options):
    rig = Rig(models, **options).engaged()
    trajectory = swing(rig.start)
    rig.link.follow(trajectory)
    rig.run(seconds)
    return rig, trajectory


def assert_on_path(rig, trajectory, tolerance=5e-4):
    """All arms' joints together, so this also fails if the arms are out of step."""
    assert distance_to_path(trajectory, rig.trace()[1][::8])[0].max() < tolerance


def assert_stays(rig, seconds=1.0):
    rest = rig.q
    rig.run(seconds)
    assert rig.q == pytest.approx(rest, abs=1e-5)
