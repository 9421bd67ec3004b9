"""The tool forces that simulated arms report, which nothing physical gives them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from game.arrays import Floats
from game.control.arms import Reading
from game.kinematics.frames import unit
from game.planning.visit import Stage
from game.safety.events import Hazard, Kind
from game.safety.worksite import Worksite
from game.scenario.shapes import Shape

_STRAIN = np.array([[0, 0, 45.0], [0, 0, 18.0]])
"""The most force and torque that a socket meets at a seized nut, in the tip's frame."""
_STIFFNESS, _HARDEST = 5000.0, 150.0
"""In N/m and N."""


def strain(stage: Stage | None, reading: Reading) -> dict[int, Floats]:
    """Return, by arm, the force and torque that rise and fall during a try at a seized nut."""
    if stage is None or (arm := stage.strained) is None or not reading.progress:
        return {}
    base_T_tip = stage.site.arms[arm].model.forward(reading.arms[arm].q) @ stage.site.flange_T_tip(arm)
    share = math.sin(math.pi * reading.progress / stage.trajectory.duration)
    return {arm: -share * (_STRAIN @ base_T_tip[:3, :3].T).ravel()}


def pushes(site: Worksite, q: Floats, hazards: Iterable[Hazard]) -> dict[int, Floats]:
    """Return, by arm, the force with which its deepest overlap that is not permitted pushes it back."""
    touches = (each for each in hazards if each.kind in (Kind.COLLISION, Kind.CONTACT) and not each.permitted)
    found = {}
    for gap in sorted((touch.path[0] for touch in touches if touch.path), key=lambda gap: -gap.metres):
        if (arm := site.solids[gap.limb].arm) is not None and gap.metres < 0:
            direction = _outwards(site.geometry.shape_at(gap.target, site.geometry.limb_ends(q[None])[0]), gap.on_part)
            force = min(-_STIFFNESS * gap.metres, _HARDEST) * direction @ site.arms[arm].world_T_base[:3, :3]
            found[arm] = np.r_[force, 0, 0, 0]
    return found


def _outwards(shape: Shape, point: Floats) -> Floats:
    """Return the direction from a shape's long axis to a point on it."""
    start, end, _ = shape.axis()
    along = end - start
    out = point - start - along * np.clip((point - start) @ along / max(float(along @ along), 1e-12), 0, 1)
    return unit(out) if out.any() else np.array([0, 0, 1.0])


def with_forces(reading: Reading, forces: Mapping[int, Floats]) -> Reading:
    if not forces:
        return reading
    arms = (replace(arm, force=forces.get(index, arm.force)) for index, arm in enumerate(reading.arms))
    return replace(reading, arms=tuple(arms))
