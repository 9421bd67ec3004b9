"""Searching for a place for the platform from which the whole job can be done."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from game.errors import InputError, PlanningError
from game.planning.planner import require_clear
from game.planning.steps import plan_job
from game.safety.worksite import Worksite
from game.scenario.files import PlacedError
from game.scenario.loading import with_platform_at

_GRID_M, _GRID_DEG = 0.1, 15.0


@dataclass(frozen=True)
class Attempt:
    xyz: tuple[float, float, float]
    yaw_deg: float
    steps_done: int
    refusal: str | None
    """None if every step was planned and proved."""


def search_platform(site: Worksite, within: float = 0.6, seed: int = 0) -> Iterator[Attempt]:
    """Try places up to `within` metres, and 30°, from the scenario's own, and yield each until one serves.

    It goes on from wherever most of the job could be done, and otherwise works outwards.
    """
    platform = site.scenario.spec.platform
    if platform is None or not site.scenario.spec.job:
        raise InputError(f"{site.scenario.path}: needs a platform and a job, to search for the platform's place")
    reach = int(within / _GRID_M + 1e-9)
    cells = np.array(list(product(*[range(-reach, reach + 1)] * 3, range(-2, 3))))
    cells = cells[np.linalg.norm(cells[:, :3], axis=1) <= reach]
    from_start = np.linalg.norm(cells, axis=1)
    promise, tried = np.zeros(len(cells)), np.zeros(len(cells), bool)
    for _ in cells:
        index = int(np.where(tried, -np.inf, promise - 0.3 * from_start).argmax())
        x, y, z = (np.array(platform.xyz) + _GRID_M * cells[index, :3]).round(6).tolist()
        attempt = _attempt(site, (x, y, z), platform.yaw_deg + _GRID_DEG * float(cells[index, 3]), seed)
        yield attempt
        if attempt.refusal is None:
            return
        tried[index] = True
        promise = np.maximum(promise, attempt.steps_done - 2 * np.linalg.norm(cells - cells[index], axis=1))


def _attempt(site: Worksite, xyz: tuple[float, float, float], yaw_deg: float, seed: int) -> Attempt:
    done = 0
    try:
        moved = Worksite(with_platform_at(site.scenario, xyz, yaw_deg))
        require_clear(moved, moved.start, "the start")
        for _ in plan_job(moved, moved.start, seed):
            done += 1
    except (PlanningError, PlacedError) as error:
        return Attempt(xyz, yaw_deg, done, str(error))
    return Attempt(xyz, yaw_deg, done, None)
