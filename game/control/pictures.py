"""Figures that a snapshot carries only so that they can be drawn."""

import numpy as np

from game.control.snapshot import Preview
from game.kinematics.trajectory import Trajectory
from game.safety.worksite import Worksite
from game.scenario import dimensions
from game.scenario.shapes import Capsule

_SAMPLES = 120


def preview_of(site: Worksite, trajectory: Trajectory) -> Preview:
    q = trajectory.position(np.linspace(0, trajectory.duration, _SAMPLES))
    moving = np.flatnonzero(np.ptp(q, axis=0).reshape(-1, 6).max(axis=1) > 1e-9)
    return Preview(trajectory, tuple(site.tip_pose(int(arm), q)[:, :3, 3] for arm in moving), site.clearance(q))


def opening_shown(site: Worksite, arm: int, commanded: float) -> float:
    """Fingers that were told to close rest on what they hold."""
    thing = site.state.held_by(arm)
    if thing is None or commanded > 0:
        return commanded
    item = site.scenario.inventory.items.get(thing)
    shapes = [piece.shape for piece in item.part.pieces] if item else []
    radius = max((shape.radius for shape in shapes if isinstance(shape, Capsule)), default=dimensions.Lead.CLAMP_RADIUS)
    return min(2 * radius / dimensions.Gripper.OPENING, 1.0)
