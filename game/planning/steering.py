"""Choosing the joint speeds that head for an aim and slide along whatever is in the way. Nothing here is a proof."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from game.arrays import Floats
from game.kinematics.arm import JOINT_NAMES
from game.planning.aim_kernel import closing_rate, towards_pose
from game.planning.rooms_kernel import ARM_ROWS, SINGULARITIES, find_limits, survey_arms
from game.planning.steering_kernel import keep_within
from game.planning.timing import JointLimits
from game.safety.limits import permitted_limbs
from game.safety.scene_kernel import new_posed
from game.safety.worksite import Worksite

_TOP_GAIN = 20.0
_MOST_ROWS = 512
_BELOW_TOP_SPEED = 0.9
_NO_POSE = np.empty((0, 4))


def weights_of(free: Sequence[float]) -> Floats:
    """Return what it costs to miss an aim along, then about, each axis. A limit deflects the tool only where `free`."""
    return np.diag(np.where(free, 1.0, 1e4) * (1, 1, 1, 0.2, 0.2, 0.2))


@dataclass(frozen=True, eq=False)
class ToolAim:
    world_T_tip: Floats | None
    twist: Floats
    """How the aim itself moves: m/s along, then rad/s about, the world's axes."""
    weights: Floats


@dataclass(frozen=True, eq=False)
class JointAim:
    angles: Floats
    """NaN for a joint that is to have no particular angle."""
    speeds: Floats


Aim = ToolAim | JointAim


@dataclass(frozen=True)
class Timing:
    interval: float
    """Seconds until the next choice."""
    ahead: float
    """Seconds after the aims were taken at which this choice takes effect."""
    braking: float
    """A stop that began now would carry the arms as far as this many seconds at their present speed."""


class Steering:
    """Belongs to one site. It is told where the arms are, then asked for speeds, and can then say what held them."""

    def __init__(self, site: Worksite, limits: JointLimits, top_speed: float, standoff: float) -> None:
        """A steered tool keeps `standoff` metres beyond each required distance, and no point passes `top_speed`."""
        self.site, self.limits, self._standoff = site, limits, standoff
        self._scene, arms = site.geometry.scene, len(site.arms)
        self._posed = new_posed(self._scene, site.start)
        self._flange_T_tips = [site.flange_T_tip(arm) for arm in range(arms)]
        speeds = np.full(len(site.geometry.limbs), top_speed)
        speeds[permitted_limbs(site)] = min(top_speed, site.scenario.rules.contact_speed)
        self._limb_speeds = _BELOW_TOP_SPEED * speeds
        owners = np.array([-1 if solid.arm is None else solid.arm for solid in site.solids])
        self._foreign = owners[: len(speeds), None] != owners
        self._pairs = np.zeros((_MOST_ROWS, 2), dtype=np.int64)
        self._rooms, self._slopes = np.zeros(_MOST_ROWS), np.zeros((6 * arms, _MOST_ROWS))
        self._first_gap = self._count = ARM_ROWS * arms
        self._found = np.zeros((arms, 2))
        self.misses = [(0.0, 0.0)] * arms
        """For each arm, the distance and the angle from its tool to its aim."""

    def stand_at(self, q: Floats) -> None:
        site, tables = self.site, (self._pairs, self._rooms, self._slopes)
        self._count = find_limits(self._scene, site.checks, self._posed, q.copy(), site.joint_limits, *tables)

    def tip(self, arm: int) -> Floats:
        world_T_tip: Floats = self._posed.frames[7 * arm + 6] @ self._flange_T_tips[arm]
        return world_T_tip

    def velocity(self, aims: Sequence[Aim | None], timing: Timing, keep_gaps: bool) -> Floats:
        """Return joint speeds. An arm with no aim gets none, and is never pushed aside."""
        posed, arms, rooms = self._posed, len(aims), self._rooms[: self._count].copy()
        # Joints are what an operator threads a tight passage with, so they may come closer.
        rooms[self._first_gap :] -= self._standoff / (1 if any(isinstance(aim, ToolAim) for aim in aims) else 4)
        v, compliances, urges = np.zeros(6 * arms), np.zeros((arms, 6, 6)), np.zeros(arms)
        gain, most = min(_TOP_GAIN, 0.45 / timing.interval), self.limits.acceleration
        for arm, aim in enumerate(aims):
            own, self.misses[arm] = v[6 * arm : 6 * arm + 6], (0.0, 0.0)
            if isinstance(aim, ToolAim):
                frames, tool = posed.frames, self._flange_T_tips[arm]
                pose = _NO_POSE if aim.world_T_tip is None else aim.world_T_tip
                self.misses[arm] = distance, angle = towards_pose(
                    frames, arm, tool, pose, aim.twist, aim.weights, timing.ahead, gain, most, own, compliances[arm]
                )
                urges[arm] = min(10 * max(distance - 0.001, 0.3 * angle - 0.001, 0.0) + math.hypot(*aim.twist), 0.2)
            elif aim:
                error = aim.angles - posed.q[6 * arm : 6 * arm + 6]
                error[np.isnan(error)] = 0.0
                own[:] = aim.speeds + error * closing_rate(np.abs(error).max(), gain, most)
                compliances[arm] = np.diag(own * own)
                rooms[ARM_ROWS * arm + 6 : ARM_ROWS * (arm + 1)] = np.inf  # A joint may turn through a singularity.
        kept, forces = rooms if keep_gaps else rooms[: self._first_gap], np.zeros(len(rooms))
        speeds, horizon = (self._limb_speeds, self.limits.speed), 0.1 + 1.5 * timing.braking
        keep_within(self._scene, posed, kept, self._slopes, compliances, urges, *speeds, horizon, v, forces)
        survey_arms(rooms, self._slopes, forces, self._foreign, self._pairs, self._found)
        return v

    def least_room(self) -> float:
        """Return by how much the tightest gap exceeds what is required."""
        return float(self._rooms[self._first_gap : self._count].min(initial=np.inf))

    def room(self, arm: int) -> float:
        """Return how far an arm can still go towards the nearest thing that is not part of it."""
        return float(self._found[arm, 1])

    def obstacle(self, arm: int) -> str:
        """Say which limit pressed hardest against an arm, if any did."""
        row, site = int(self._found[arm, 0]), self.site
        if row < 0:
            return ""
        if row >= self._first_gap:
            limb, target = self._pairs[row].tolist()
            one, other = site.solids[limb], site.solids[target]
            whose = "the" if one.arm is None else f"the {site.arms[one.arm].name} arm's"
            floor = site.requirements.floors[limb, target]
            distance = f"{floor * 1000:.0f} mm from" if floor > 0 else "clear of"
            return f"{whose} {one.link} must keep {distance} {other.part}"
        if (place := row % ARM_ROWS) < 6:
            return f"the {JOINT_NAMES[place]} joint reaches its limit"
        name = SINGULARITIES[place - 6]
        return f"the arm is near its {name} singularity" + ", at the end of its reach" * (name == "elbow")
