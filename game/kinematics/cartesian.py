"""Straight lines and circles of a tool, followed through inverse kinematics on one branch."""

import math
from collections.abc import Callable

import numpy as np

from game.arrays import Floats
from game.errors import UnreachableError
from game.kinematics.arm import JOINT_NAMES, ArmModel
from game.kinematics.frames import inverted, rotation_matrix, rotation_vector, unit
from game.kinematics.trajectory import Trajectory, quintic

ToolPath = Callable[[Floats], Floats]
"""Maps fractions of the way, shaped (n,), to tool poses in the arm's base frame. It is smooth a little past 0 and 1."""

TOLERANCE = 1e-5
"""How far the tool may lie from its path, in metres, halfway between knots."""
_LARGEST_STEP = 0.25
_NUDGE = 1e-4
_PLAIN_STEP = 0.01
"""Radians of a nudge, or from the wrist's singularity, beyond which a pose is solved with more care."""


def line(start: Floats, end: Floats) -> ToolPath:
    """Move the tool straight from one pose to another, turning it about one fixed axis."""
    turn = rotation_vector(end[:3, :3] @ start[:3, :3].T)

    def poses(fractions: Floats) -> Floats:
        result = np.tile(start, (len(fractions), 1, 1))
        result[:, :3, :3] = rotation_matrix(fractions[:, None] * turn) @ start[:3, :3]
        result[:, :3, 3] += fractions[:, None] * (end[:3, 3] - start[:3, 3])
        return result

    return poses


def circle(start: Floats, centre: Floats, axis: Floats, angle: float = math.tau) -> ToolPath:
    """Carry the tool round an axis through `centre`, by the right-hand rule, keeping its orientation."""

    def poses(fractions: Floats) -> Floats:
        result = np.tile(start, (len(fractions), 1, 1))
        result[:, :3, 3] = centre + rotation_matrix(fractions[:, None] * angle * unit(axis)) @ (start[:3, 3] - centre)
        return result

    return poses


def follow(model: ArmModel, flange_T_tool: Floats, start: Floats, path: ToolPath) -> Trajectory:
    """Return the joint motion, from rest to rest in one second, that keeps the tool on `path`.

    Raises UnreachableError, which says how far the tool gets, if that takes a jump to another branch.
    """
    tool_T_flange = inverted(flange_T_tool)
    for pieces in (16, 64, 256):
        times = np.linspace(0, 1, pieces + 1)
        fractions, speed, acceleration = _progress(times)
        halfway = times[1:] - 0.5 / pieces
        poses = path(np.concatenate([fractions, fractions - _NUDGE, fractions + _NUDGE, _progress(halfway)[0]]))
        on_path, *nudged = (poses[:-pieces] @ tool_T_flange).reshape(3, -1, 4, 4)
        q, obstacle = track(model, start, on_path)
        if obstacle:
            problem = f"{obstacle} after {fractions[max(len(q) - 1, 0)]:.0%} of the way"
            if obstacle == _OUT_OF_REACH:
                break
            continue
        before, after = (_nearest(model, q, each) for each in nudged)
        slope, curvature = (after - before) / (2 * _NUDGE), (after - 2 * q + before) / _NUDGE**2
        q[0] = start
        trajectory = quintic(
            q, times, slope * speed[:, None], curvature * speed[:, None] ** 2 + slope * acceleration[:, None]
        )
        miss = model.forward(trajectory.position(halfway)) @ flange_T_tool - poses[-pieces:]
        if np.abs(miss).max() < TOLERANCE:
            return trajectory
        problem = "the arm passes too near a singularity"
    raise UnreachableError(f"the tool cannot follow that path: {problem}")


_OUT_OF_REACH = "it is out of reach"


def track(model: ArmModel, start: Floats, flange_poses: Floats) -> tuple[Floats, str]:
    """Follow closely spaced poses without a jump. Returns the joints as far as that works, and why it ends there."""
    rows, q, obstacle = [], start, ""
    for target in flange_poses:
        steps = _wrapped(model.inverse(target, free_q6=q[5]) - q)
        if not len(steps):
            obstacle = _OUT_OF_REACH
            break
        step = steps[np.square(steps).sum(axis=1).argmin()]
        q = q + step
        beyond = (q < model.joint_limits[:, 0]) | (q > model.joint_limits[:, 1])
        if np.abs(step).max() > _LARGEST_STEP:
            obstacle = "the arm meets a singularity"
        elif beyond.any():
            obstacle = f"the {JOINT_NAMES[beyond.argmax()]} joint reaches its limit"
        if obstacle:
            break
        rows.append(q)
    return np.reshape(rows, (-1, 6)), obstacle


def _progress(times: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the fraction of the way from rest to rest in one second, with its speed and acceleration."""
    left = 1 - times
    return times**3 * (10 - 15 * times + 6 * times**2), 30 * (times * left) ** 2, 60 * times * left * (left - times)


def _nearest(model: ArmModel, q: Floats, flange_poses: Floats) -> Floats:
    """Solve each pose next to its row of `q`. A pose just past the edge of reach keeps that row."""
    steps = _wrapped(model.inverse(flange_poses) - q[:, None])
    branches = np.nan_to_num(np.square(steps).sum(axis=2), nan=np.inf).argmin(axis=1)
    nearest: Floats = q + steps[np.arange(len(q)), branches]
    is_plain = (
        (np.abs(nearest - q) < _PLAIN_STEP)
        & (model.joint_limits[:, 0] < nearest)
        & (nearest < model.joint_limits[:, 1])
    )
    for row in np.flatnonzero(~is_plain.all(axis=1) | (np.abs(np.sin(q[:, 4])) < _PLAIN_STEP)):
        solved, _ = track(model, q[row], flange_poses[row : row + 1])
        nearest[row] = solved[0] if len(solved) else q[row]
    return nearest


def _wrapped(angles: Floats) -> Floats:
    return (angles + math.pi) % math.tau - math.pi
