"""Reading from a site's states which steps are done."""

import random
from dataclasses import replace

import numpy as np
import pytest

from game.scenario.falling import let_fall
from game.scenario.files import shipped
from game.scenario.loading import load_scenario
from game.scenario.movables import Dropped, Held, Loose, Seated
from game.scenario.progress import Progress, dropped, intended_states

CARRIED = Held(0, np.eye(4))


@pytest.fixture(scope="module")
def arrester():
    return load_scenario("arrester")


def after(scenario, *moves, done=0):
    progress, state = Progress.of(scenario, done), intended_states(scenario)[done]
    for thing, place in moves:
        state = state.with_place(thing, Seated(place) if isinstance(place, str) else place)
        progress = progress.after(state)
    return progress


@pytest.mark.parametrize("name", shipped("scenarios"))
def test_each_intended_state_completes_just_its_own_step_however_often_it_is_seen(name):
    scenario, repeats = load_scenario(name), random.Random(1)
    progress = Progress.of(scenario)
    for count, state in enumerate(intended_states(scenario)):
        for _ in range(repeats.randint(1, 3)):
            progress = progress.after(state)
        assert progress.order == tuple(range(count))
        assert progress.next == (count if count < len(scenario.spec.job) else None)


def test_a_cover_that_goes_back_on_its_rack_was_neither_fitted_nor_stowed(arrester):
    assert after(arrester, ("line-cover", CARRIED)).order == (0,)
    assert after(arrester, ("line-cover", CARRIED), ("line-cover", "cover-seat")).order == ()


def test_uncovering_early_shows_until_the_cover_is_fitted_again(arrester):
    assert after(arrester, ("line-cover", CARRIED), done=4).order == (0, 1, 2, 3, 25)
    assert after(arrester, ("line-cover", CARRIED), ("line-cover", "cover-a"), done=4).order == (0, 1, 2, 3)


def test_the_order_is_the_one_in_which_the_work_was_done(arrester):
    ends = [("lead-a.arrester", CARRIED), ("lead-a.arrester", "inner-park-a"), ("lead-a.line", CARRIED)]
    progress = after(arrester, *ends, done=2)
    assert progress.order == (0, 1, 5, 6, 2) and progress.next == 3


def test_a_blade_is_open_only_at_the_end_of_its_arc():
    scenario = load_scenario("disconnector")
    swinging = replace(scenario.initial_state, swinging={"blade-b": 0})
    assert Progress.of(scenario).after(swinging).order == ()


def test_what_falls_sheds_its_leads_and_its_steps_are_passed_over(arrester):
    before = intended_states(arrester)[2]
    fallen = let_fall(arrester, before, "arrester-a", np.array([0.7, -0.75, 9.2]))
    assert fallen.places["arrester-a"] == Dropped(0.7, -0.75) and fallen.places["lead-a.arrester"] == Loose()
    assert dropped(before, fallen) == ["arrester-a", "earth-lead-a.arrester", "lead-a.arrester"]
    assert after(arrester, ("arrester-a", Dropped(0, 0)), done=12).next == 13


def test_a_lead_that_is_let_go_at_both_ends_falls_whole(arrester):
    state = arrester.initial_state
    for end in ("lead-a.line", "lead-a.arrester"):
        state = let_fall(arrester, state, end, np.zeros(3))
    assert state.places["lead-a.line"] == state.places["lead-a.arrester"] == Dropped(0, 0)
