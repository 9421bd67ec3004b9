"""Comparing our kinematics with the tool positions that a UR log states."""

import numpy as np

from game.arrays import Floats
from game.kinematics.arm import ArmModel
from game.scenario.arms import arm_model
from game.scenario.files import shipped

CALIBRATION_SIZE = 0.012
"""A factory calibration moves the flange by less than this, in metres."""
_ROWS_COMPARED = 2000


def pose_error(model: ArmModel, q: Floats, stated: Floats) -> tuple[float, list[str]]:
    """Return the worst distance from our flange to the stated position, and what may explain it."""
    worst = max(
        float(np.linalg.norm(_offsets(model, q[first : first + 50_000], stated[first : first + 50_000]), axis=1).max())
        for first in range(0, len(q), 50_000)
    )
    every = len(q) // _ROWS_COMPARED + 1
    return worst, [] if worst < CALIBRATION_SIZE else [_explanation(model, q[::every], stated[::every])]


def _offsets(model: ArmModel, q: Floats, stated: Floats) -> Floats:
    """Return the stated positions in the flange's frame."""
    base_T_flange = model.forward(q)
    offsets: Floats = np.einsum("nji,nj->ni", base_T_flange[:, :3, :3], stated - base_T_flange[:, :3, 3])
    return offsets


def _misfit(offsets: Floats) -> float:
    """What a straight tool on the flange leaves unexplained. In a log at rest, any error at all is constant."""
    return float(np.linalg.norm(offsets - (0, 0, max(offsets[:, 2].mean(), 0)), axis=1).max())


def _explanation(model: ArmModel, q: Floats, stated: Floats) -> str:
    others = (_offsets(arm_model(name), q, stated) for name in shipped("arms"))
    fits = dict(zip(shipped("arms"), others, strict=True))
    own, best = _offsets(model, q, stated), min(fits, key=lambda name: _misfit(fits[name]))
    if _misfit(own) > CALIBRATION_SIZE and _misfit(fits[best]) < min(_misfit(own) / 3, CALIBRATION_SIZE):
        tool = float(np.linalg.norm(fits[best].mean(axis=0)))
        rest = f", with what looks like a tool offset of {tool * 1000:.0f} mm" if tool > CALIBRATION_SIZE else ""
        return f"The log fits a {best} much better than the scenario's {model.name}{rest}. Check the arm's `model`."
    if np.linalg.norm(own - own.mean(axis=0), axis=1).max() < CALIBRATION_SIZE:
        x, y, z = own.mean(axis=0) * 1000
        return (
            f"This looks like a tool offset: it is constant in the flange frame, at ({x:z.0f}, {y:z.0f}, {z:z.0f}) mm."
        )
    return "It varies in the flange frame, so it is no tool offset. Check the arm's `model` and the log's units."
