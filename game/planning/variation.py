"""Varying a job's layout by a seed, so that a trainee cannot learn it by heart."""

from contextlib import suppress

import numpy as np

from game.errors import InputError, LivelineError
from game.planning.planner import require_clear
from game.planning.steps import plan_job
from game.safety.worksite import Worksite
from game.scenario.loading import revised
from game.scenario.scenario import Scenario

_SHIFT, _TURN_DEG, _SAG = 0.08, 6.0, 0.25
"""The most by which the platform moves along each axis and turns, and the share by which the sag changes."""
_TRIES, _NARROWING = 12, 0.7


def varied(scenario: Scenario, seed: int) -> Scenario:
    """Park the platform a little differently, and change the sag. The whole job is planned, to prove it doable.

    Each try that fails is followed by one nearer to the scenario's own layout, which is what seed 0 gives.
    """
    platform, pole = scenario.spec.platform, scenario.spec.pole
    if seed == 0:
        return scenario
    if platform is None:
        raise InputError(f"{scenario.path}: has no platform, so its layout cannot be varied")
    random = np.random.default_rng(seed % 2**64)
    for spread in _NARROWING ** np.arange(_TRIES):
        *shift, turn, sag = spread * random.uniform(-1, 1, 5)
        xyz = tuple(np.round(platform.xyz + _SHIFT * np.array(shift), 4).tolist())
        yaw = round(float(platform.yaw_deg + _TURN_DEG * turn), 2)
        changes: dict[str, object] = {"platform": platform.model_copy(update={"xyz": xyz, "yaw_deg": yaw})}
        # What the file itself puts on a conductor would be left hanging in the air.
        if pole and not (scenario.spec.seats or scenario.spec.equipment or scenario.spec.parts):
            changes["pole"] = pole.model_copy(update={"sag": min(round(float(pole.sag * (1 + _SAG * sag)), 3), 3)})
        with suppress(LivelineError):
            site = Worksite(revised(scenario, **changes))
            require_clear(site, site.start, "the start")
            list(plan_job(site, site.start))
            return site.scenario
    raise InputError(f"{scenario.path}: the job cannot be done in any layout that seed {seed} gives")
