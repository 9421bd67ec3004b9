"""Seeded hand motions that try to cause a fault. One follows another, so most begin close to a limit."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from game.control import commands as ask
from game.control.core import STEP
from game.control.snapshot import Control
from game.kinematics.frames import rotation_matrix, rotation_vector, unit
from game.kinematics.trajectory import standing
from game.planning.timing import JointLimits
from game.safety.proof import is_clear
from game.safety.worksite import Worksite
from game.scenario.shapes import Capsule
from tests.control.desk import Desk, Operator
from tests.sites import arm, bar, make_site

KINDS = ("lunge", "two phases", "each other", "singularity", "dropouts", "flailing")
IN_A_ROW = 20
_FRAMES = (1 / 90, 1 / 72, 1 / 45, 1 / 30, 1 / 20)
_BACK = 0.04


@dataclass(frozen=True)
class Outcome:
    kind: str
    hazards: list[str]
    speed: float
    """The largest share of the joints' limit; likewise `acceleration`."""
    acceleration: float
    held_back: set[str]
    backed_out: str
    """By what: "hand", "sliders", or nothing."""
    lost_control: bool


@cache
def _pole_top():
    return Worksite.load("arrester")


def site_for(seed):
    """The shipped pole top, or two arms on one base among three thin wires at odd angles."""
    rng = np.random.default_rng(seed)
    while seed % 2:
        tools = [{}, {"tool": "gripper"}]
        arms = [
            arm(name, (0, y, 0), rng.choice(["ur5", "ur5e"]), **rng.choice(tools))
            for name, y in (("left", -0.4), ("right", 0.4))
        ]
        places = np.array([(-1.15, -0.7, 0.5), (-1.15, 0.6, 0.5), (-0.2, 0, 1.2)]) + rng.normal(0, 0.12, (3, 3))
        ways = rng.normal(0, 1, (3, 3)) * (0.2, 1, 0.4)
        wires = [
            bar(f"wire-{phase}", phase, at - 0.4 * unit(way), at + 0.4 * unit(way), 0.004)
            for phase, at, way in zip("ABC", places, ways, strict=True)
        ]
        site = make_site(wires, arms=arms)
        if is_clear(site, standing(site.start)):
            return site
    return _pole_top()


class Attack:
    def __init__(self, seed, real=False, frames=_FRAMES):
        self.rng, self.frames, site = np.random.default_rng([seed, 1]), frames, site_for(seed)
        self.desk = Operator(site).in_control() if real else Desk(site)
        self.limits = JointLimits.of(site)

    def motion(self):
        desk, kind = self.desk, str(self.rng.choice(KINDS))
        del desk.ticks[:-1]
        known, desk.frame = len(desk.unpermitted), self.rng.choice(self.frames)
        held_back = self._flail(*self._ways(kind), self.rng.uniform(0.7, 1.5), unreliable=kind == "dropouts")
        self._rest()
        backed_out = self._back_out()
        _, first = np.unique([tick.time for tick in desk.ticks], return_index=True)
        speeds = np.diff([desk.ticks[k].setpoint for k in first], axis=0) / STEP
        return Outcome(
            kind,
            desk.unpermitted[known:],
            np.abs(speeds).max() / self.limits.speed,
            np.abs(np.diff(speeds, axis=0)).max() / STEP / self.limits.acceleration,
            held_back,
            backed_out,
            desk.core.snapshot.control is Control.READY,
        )

    def _ways(self, kind):
        """Return each hand's shift and turn."""
        rng, site, q = self.rng, self.desk.core.snapshot.site, self.desk.core.snapshot.q
        tips, turns = np.array([self.desk.tip(k)[:3, 3] for k in (0, 1)]), rng.normal(0, 0.4, (2, 3))
        if kind == "each other":
            return 1.2 * (tips[::-1] - tips), turns
        if kind == "flailing":
            return rng.normal(0, 0.6, (2, 3)), 2 * turns
        if kind == "singularity":
            frames = site.geometry.frames(q[None])[0]
            outwards = tips - frames[:, 1, :3, 3]
            in_line = np.cross(frames[:, 5, :3, 2], frames[:, 3, :3, 2]) * rng.choice([-1.9, 1.9])
            return [(outwards, 0 * turns), (outwards * (-1.5, -1.5, 0), 0 * turns), (0 * tips, in_line)][
                rng.integers(3)
            ]
        phases = rng.permutation(list("ABC"))[:2] if kind == "two phases" else ["ABC", "ABC"]
        live = [_nearest_live(site, tip, phase) for tip, phase in zip(tips, phases, strict=True)]
        return (live - tips) * rng.uniform(1, 1.5) + rng.normal(0, 0.03, (2, 3)), turns

    def _flail(self, shifts, turns, seconds, unreliable=False):
        desk, rng, held_back = self.desk, self.rng, set()
        quickest = max(np.linalg.norm(shifts, axis=1).max() / 3, 0.2)
        lasts, began = rng.uniform(quickest, max(seconds, quickest)), desk.now
        self._hands(np.zeros((2, 3)), np.zeros((2, 3)), clutch=False)
        while (time := desk.now - began) < seconds:
            share, trouble = min(time / lasts, 1.0), rng.integers(25) if unreliable else -1
            at = share * shifts + rng.normal(0, 3e-4, (2, 3))
            if trouble == 0:
                desk.next_frame(ask.MoveHand(0, None, True))
            elif trouble == 1:
                desk.wait(rng.uniform(0.05, 0.25))
            elif trouble == 2:
                at = at + rng.normal(0, rng.choice([0.03, 1.0]), (2, 3))
            snapshot = self._hands(at, share * turns, clutch=trouble not in (3, 4, 5))
            held_back |= {feedback.held_back for feedback in snapshot.feedback}
        return held_back - {"", "the arm cannot move that fast"}

    def _hands(self, shifts, turns, clutch=True):
        poses = np.tile(np.eye(4), (2, 1, 1))
        poses[:, :3, 3], poses[:, :3, :3] = shifts, rotation_matrix(turns)
        return self.desk.next_frame(*(ask.MoveHand(k, poses[k], clutch) for k in (0, 1)))

    def _rest(self):
        self.desk.frame = 0.1
        self.desk.until(lambda snapshot: not snapshot.moving, 5)
        self.desk.frame = 0.05

    def _back_out(self):
        """Take both tools back to where they were 40 mm ago: straight by hand or, failing that, joint by joint."""
        desk, site = self.desk, self.desk.core.snapshot.site
        path = np.array([tick.setpoint for tick in desk.ticks])[::-1]
        tips = np.stack([site.tip_pose(k, path) for k in (0, 1)], axis=1)
        away = np.linalg.norm((tips - tips[0])[..., :3, 3], axis=-1).max(axis=1)
        back = int(np.argmax(away >= min(_BACK, away.max())))
        shifts = (tips[back] - tips[0])[:, :3, 3]
        turns = np.array([rotation_vector(tips[back, k, :3, :3] @ tips[0, k, :3, :3].T) for k in (0, 1)])

        def is_back():
            misses = [np.linalg.norm((desk.tip(k) - tips[back, k])[:3, 3]) for k in (0, 1)]
            return max(misses) < _BACK / 3

        self._hands(0 * shifts, 0 * turns, clutch=False)
        for frame in range(80):
            self._hands(shifts * min(frame / 5, 1), turns * min(frame / 5, 1))
            if is_back():
                self._rest()
                return "hand"
        for q in [*path[:back:4], *[path[back]] * 40]:
            desk.next_frame(*(ask.MoveJoint(joint // 6, joint % 6, angle) for joint, angle in enumerate(q)))
        self._rest()
        return "sliders" if is_back() else ""


def _nearest_live(site, point, phases):
    places = []
    for solid in site.solids:
        if solid.declared.value in phases and isinstance(solid.shape, Capsule):
            start, along = solid.shape.start, solid.shape.end - solid.shape.start
            places.append(start + along * np.clip((point - start) @ along / (along @ along + 1e-12), 0, 1))
    return min(places, key=lambda place: np.linalg.norm(place - point))


def attack(seed, count=IN_A_ROW, real=False):
    series = Attack(seed, real)
    return [series.motion() for _ in range(count)]
