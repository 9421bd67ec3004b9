"""Choosing the joint speeds that head for an aim and slide along whatever is in the way. Nothing here is a proof."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from game.arrays import Floats
from game.kinematics.arm import JOINT_NAMES
from game.kinematics.frames import rotation_vector
from game.planning.steering_kernel import ARM_ROWS, SINGULARITIES, find_limits, point_jacobian, project, slow_down
from game.planning.timing import JointLimits
from game.safety.limits import permitted_limbs
from game.safety.scene_kernel import new_posed
from game.safety.worksite import Worksite

STANDOFF = 0.005
"""How far before a required distance the arms come to rest, in metres."""
_TOP_GAIN = 20.0
_FURTHEST, _WIDEST = 0.1, 0.25
"""Errors count up to these, in metres and radians, so that a hand far beyond a limit does not twist the tool."""
_WEIGHTS = np.array([1.0, 1.0, 1.0, 0.2, 0.2, 0.2])
_DAMPING = 1e-4 * np.eye(6)
_MOST_ROWS = 256
_BELOW_TOP_SPEED = 0.9


@dataclass(frozen=True, eq=False)
class ToolAim:
    world_T_tip: Floats
    twist: Floats
    """How the aim itself moves: m/s along, then rad/s about, the world's axes."""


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
    """Belongs to one site. After `velocity`, it can tell what held each arm back."""

    def __init__(self, site: Worksite, limits: JointLimits, top_speed: float) -> None:
        self.site, self.limits = site, limits
        self._scene, self._arms = site.geometry.scene, len(site.arms)
        self._posed = new_posed(self._scene, site.start)
        self._flange_T_tips = [site.flange_T_tip(arm) for arm in range(self._arms)]
        speeds, slow = np.full(len(site.geometry.limbs), top_speed), permitted_limbs(site)
        speeds[slow] = min(top_speed, site.scenario.rules.contact_speed)
        self._limb_speeds = _BELOW_TOP_SPEED * speeds
        self._owners = np.array([-1 if solid.arm is None else solid.arm for solid in site.solids])
        self._pairs = np.zeros((_MOST_ROWS, 2), dtype=np.int64)
        self._rooms, self._slopes = np.zeros(_MOST_ROWS), np.zeros((6 * self._arms, _MOST_ROWS))
        self._jacobian, self._forces = np.zeros((6, 6)), np.zeros(0)
        self._first_gap = self._count = ARM_ROWS * self._arms

    def velocity(self, q: Floats, aims: Sequence[Aim | None], timing: Timing, keep_gaps: bool = True) -> Floats:
        """Return joint speeds for the arms at `q`. An arm with no aim gets none, and is never pushed aside."""
        site, scene, posed = self.site, self._scene, self._posed
        self._count = find_limits(
            scene, site.checks, posed, q.copy(), site.joint_limits, self._pairs, self._rooms, self._slopes
        )
        count = self._count if keep_gaps else self._first_gap
        rooms, slopes = self._rooms[:count].copy(), self._slopes[:, :count].copy()
        rooms[self._first_gap :] -= STANDOFF
        v, yields, urge = np.zeros(len(q)), np.zeros_like(slopes), np.zeros(len(q))
        for arm, aim in enumerate(aims):
            joints = slice(6 * arm, 6 * arm + 6)
            if isinstance(aim, ToolAim):
                v[joints], compliance, urge[joints] = self._towards_pose(arm, aim, timing)
                yields[joints] = compliance @ slopes[joints]
            elif aim:
                error = np.nan_to_num(aim.angles - q[joints])
                v[joints] = aim.speeds + self._closing(error, timing)
                yields[joints] = slopes[joints] * (v[joints, None] != 0)
                rooms[ARM_ROWS * arm + 6 : ARM_ROWS * (arm + 1)] = np.inf  # A joint may turn through a singularity.
        # Each room may shrink no faster than lets a stop end within it. One that is used up is won back.
        least_rates = np.minimum(rooms / -(0.1 + 1.5 * timing.braking), urge @ np.abs(slopes))
        self._forces = np.zeros(count)
        slow_down(scene, posed, self._limb_speeds, self.limits.speed, v, self._jacobian)
        project(slopes, yields, least_rates, v, self._forces)
        if self._forces.any():
            slow_down(scene, posed, self._limb_speeds, self.limits.speed, v, self._jacobian)
        return v

    def tip(self, arm: int) -> Floats:
        """Return `world_T_tip` at the last `q`."""
        world_T_tip: Floats = self._posed.frames[7 * arm + 6] @ self._flange_T_tips[arm]
        return world_T_tip

    def least_room(self, arm: int | None = None) -> float:
        """Return by how much the tightest gap exceeds what is required: any gap, or one from an arm to other things."""
        rooms = self._rooms[self._first_gap : self._count]
        if arm is not None:
            own = self._owners[self._pairs[self._first_gap : self._count]] == arm
            rooms = rooms[own[:, 0] != own[:, 1]]
        return float(rooms.min(initial=np.inf))

    def obstacle(self, arm: int) -> str:
        """Say which limit pressed hardest against an arm, if any did."""
        pressure = self._forces * np.abs(self._slopes[6 * arm : 6 * arm + 6, : len(self._forces)]).max(axis=0)
        row, site = int(pressure.argmax()), self.site
        if pressure[row] < 1e-7:
            return ""
        if row >= self._first_gap:
            limb, target = self._pairs[row]
            one, other = site.solids[limb], site.solids[target]
            whose = "the" if one.arm is None else f"the {site.arms[one.arm].name} arm's"
            floor = site.requirements.floors[limb, target]
            distance = f"{floor * 1000:.0f} mm from" if floor > 0 else "clear of"
            return f"{whose} {one.link} must keep {distance} {other.part}"
        if (place := row % ARM_ROWS) < 6:
            return f"the {JOINT_NAMES[place]} joint reaches its limit"
        name = SINGULARITIES[place - 6]
        return f"the arm is near its {name} singularity" + ", at the end of its reach" * (name == "elbow")

    def _towards_pose(self, arm: int, aim: ToolAim, timing: Timing) -> tuple[Floats, Floats, float]:
        """Return the speeds by damped least squares, how they yield to a force, and how much motion is asked for."""
        tip, jacobian = self.tip(arm), self._jacobian
        x, y, z = tip[:3, 3].tolist()
        point_jacobian(self._posed.frames, arm, 6, x, y, z, jacobian)
        error = aim.twist * timing.ahead
        error[:3] += aim.world_T_tip[:3, 3] - tip[:3, 3]
        error[3:] += rotation_vector(aim.world_T_tip[:3, :3] @ tip[:3, :3].T)
        distance, angle = math.hypot(*error[:3].tolist()), math.hypot(*error[3:].tolist())
        error[:3] *= _FURTHEST / max(distance, _FURTHEST)
        error[3:] *= _WIDEST / max(angle, _WIDEST)
        weighted = jacobian.T * _WEIGHTS
        compliance = np.linalg.inv(weighted @ jacobian + _DAMPING)
        inverse = compliance @ weighted
        asked = distance + 0.3 * angle + math.hypot(*aim.twist.tolist())
        return inverse @ aim.twist + self._closing(inverse @ error, timing), compliance, min(asked, 0.05)

    def _closing(self, error: Floats, timing: Timing) -> Floats:
        """Return the speeds that close an error in the joints as fast as still lets them brake in time."""
        largest = max(map(abs, error.tolist())) + 1e-12
        return error * min(_TOP_GAIN, 0.45 / timing.interval, math.sqrt(1.1 * self.limits.acceleration / largest))
