"""Carrying out the commands that only simulated arms take: free work, going back, and disturbances."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import assert_never

from game.control import commands as ask
from game.control.conditions import LONGEST_DELAY
from game.control.dialogue import Dialogue
from game.control.moved_site import go_on_in
from game.control.mover import Mover
from game.control.movers import Movers
from game.errors import InputError, PlanningError, unknown_name
from game.planning.visit import with_holds
from game.scenario.falling import let_fall
from game.scenario.movables import Held, SiteState
from game.scenario.wind import STRONGEST

MOST_TRIES, MOST_MISALIGNMENT = 10, 0.3


def instruct(movers: Movers, dialogue: Dialogue, command: ask.Instruction) -> None:
    conditions, site = movers.conditions, movers.arms.driver.site
    if movers.arms.driver.real:
        raise PlanningError("training works only with simulated arms")
    match command:
        case ask.SetFreeWork(on):
            conditions.free_work = on
        case ask.Restore(state, q, done):
            if state.places.keys() != site.state.places.keys() or not 0 <= done <= len(site.scenario.spec.job):
                raise InputError("that state is not one of this job's")
            guarded, dialogue.question = movers.arms.guarded, None
            movers.put_at(replace(state, seized=site.state.seized), site.joints(q), done)
            movers.arms.guarded = guarded
        case ask.SetWind(speed):
            _require_within("the wind", speed, STRONGEST, "m/s")
            _alter(movers, dialogue, lambda state: replace(state, wind=float(speed)))
        case ask.SeizeBolt(seat, tries):
            bolted = [name for name, each in site.scenario.inventory.seats.items() if each.nut is not None]
            if seat not in (None, *bolted):
                raise InputError(unknown_name("bolted seat", str(seat), bolted))
            _require_within("the number of tries", tries, MOST_TRIES, "tries")
            seized = dict.fromkeys([seat] if seat else bolted, int(tries))
            _alter(movers, dialogue, lambda state: replace(state, seized={**state.seized, **seized}))
        case ask.SetLink(delay, down):
            _require_within("the link's delay", delay, LONGEST_DELAY, "s")
            link, was_down = conditions.link, conditions.link.down_since is not None
            link.delay = delay
            if down != was_down:
                link.down_since = dialogue.time if down else None
                movers.stop()
                dialogue.say("Stopped: the link to the arms is down" if down else "The link to the arms is back", down)
        case ask.Misalign(shift):
            if len(shift) != 3:
                raise InputError("a misalignment is three numbers")
            _require_within("a misalignment", math.hypot(*shift), MOST_MISALIGNMENT, "m")
            conditions.model_error = shift[0], shift[1], shift[2]
        case _:
            assert_never(command)


def let_go(mover: Mover, dialogue: Dialogue, arm: int, thing: str) -> None:
    """Open a trainee's hand. What it held falls, unless its seat keeps it."""
    site = mover.driver.site
    place = site.state.places[thing]
    if isinstance(place, Held) and place.seat:
        raise PlanningError(f"the {site.arms[arm].name} arm holds {thing}, which is still on its seat")
    state = let_fall(site.scenario, site.state, thing, site.tip_pose(arm, mover.driver.q)[:3, 3])
    mover.driver.replace_site(with_holds(site, state, *(permit for permit in site.permits if permit.arm != arm)))
    mover.job.pause()
    mover.job.catch_up()
    dialogue.say(f"The {site.arms[arm].name} arm has dropped {thing}", True)


def _require_within(what: str, value: float, most: float, unit: str) -> None:
    if not 0 <= value <= most:
        raise InputError(f"{what} must be from 0 to {most:g} {unit}")


def _alter(movers: Movers, dialogue: Dialogue, change: Callable[[SiteState], SiteState]) -> None:
    changed = cache(change)
    movers.use_ghost(False)
    if dialogue.question and dialogue.question.preview:
        dialogue.question = None
    if reason := go_on_in(movers.arms, cache(lambda site: site.changed(changed(site.state), site.permits))):
        dialogue.say(f"Stopped: {reason}", True)
