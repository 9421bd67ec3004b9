"""Liveline: a twin of a two-armed live-line robot that proves each motion clear before it runs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from game.errors import InputError, LivelineError, PlanningError

if TYPE_CHECKING:
    from game.kinematics.arm import ArmModel
    from game.kinematics.trajectory import Trajectory, quintic
    from game.planning.planner import plan, plan_to_pose
    from game.safety.worksite import Worksite
    from game.scenario.arms import arm_model

# Imported on first use, so that `liveline --help` does not wait for numba.
_HOMES = {
    "ArmModel": "game.kinematics.arm",
    "Trajectory": "game.kinematics.trajectory",
    "Worksite": "game.safety.worksite",
    "arm_model": "game.scenario.arms",
    "plan": "game.planning.planner",
    "plan_to_pose": "game.planning.planner",
    "quintic": "game.kinematics.trajectory",
}

__all__ = [
    "ArmModel",
    "InputError",
    "LivelineError",
    "PlanningError",
    "Trajectory",
    "Worksite",
    "arm_model",
    "plan",
    "plan_to_pose",
    "quintic",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'game' has no attribute {name!r}")
    globals()[name] = getattr(import_module(_HOMES[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
