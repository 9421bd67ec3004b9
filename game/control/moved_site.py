"""Taking in parts that a vision feed has seen move, while the arms may be moving too."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache

from game.arrays import Floats
from game.control.admission import holds_in, still_to_run
from game.control.mover import Mover
from game.control.site_change import safer_in
from game.errors import InputError
from game.planning.visit import Stage
from game.safety.worksite import Worksite
from game.scenario.moving import targets_moved, with_poses


def take_in(mover: Mover, poses: Mapping[str, Floats]) -> str:
    """Move the parts, or raise InputError and change nothing. Returns why the arms were stopped, if they were."""
    driver, job = mover.driver, mover.job
    before = driver.site
    scenario = with_poses(before.scenario, before.state, poses)

    @cache
    def moved(site: Worksite) -> Worksite:
        return Worksite(scenario, site.state, site.permits)

    if claim := safer_in(before, moved(before)):
        raise InputError(f"by the poses that it gives, {claim}")
    step = job.step if job.running or mover.by_hand.busy else None
    return go_on_in(mover, moved, bool(step and targets_moved(before.scenario, scenario, before.state, step)))


def go_on_in(mover: Mover, moved: Callable[[Worksite], Worksite], target_moved: bool = False) -> str:
    """Change the site, now and in every stage to come. Returns why the arms were stopped, if they were."""
    driver, job, before = mover.driver, mover.job, mover.driver.site
    if not driver.busy or driver.stopping:
        driver.replace_site(moved(before))
        return ""
    if target_moved:
        reason = "the step's target has moved"
    else:
        left = [Stage(before, still_to_run(driver, driver.stage))] if driver.stage else []
        stages = [*left, *driver.waiting]
        if (
            mover.emergency.running
            or not (mover.guarded or job.running)
            or all(holds_in(moved(stage.site), driver, stage.trajectory) for stage in stages)
        ):
            driver.move_into(moved(before), [replace(stage, site=moved(stage.site)) for stage in driver.waiting])
            return ""
        reason = "a part has moved into the way"
    was_running = job.running
    mover.stop()
    job.replanning = was_running
    driver.replace_site(moved(before))
    return reason
