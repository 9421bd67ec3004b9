"""What each mode allows, and the instructor's disturbances."""

import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from game.control import commands as ask
from game.control.snapshot import Control
from game.errors import InputError
from game.scenario.files import shipped
from game.scenario.loading import load_scenario
from game.scenario.movables import Held
from game.training.lesson import Lesson
from game.training.marking import Criterion
from game.training.modes import Ending, Mode
from game.training.schedule import Schedule, Trouble, load_schedule
from game.training.session import Help
from tests.training.trainees import bridge, sitting


def scheduled(lesson, *disturbances, seed=0):
    return replace(lesson, seed=seed, schedule=Schedule.model_validate({"disturbances": disturbances}))


def test_learn_shows_each_step_and_its_guard_prevents_the_fault(wires, tmp_path):
    with sitting(wires, tmp_path, Mode.LEARN) as trainee:
        session = trainee.session
        assert session.showing is wires.showings[0]
        assert session.showing.at(99)[1] == pytest.approx(np.radians([0, -100, 0, -90, 0, 0, 0, -90, 0, -90, 0, 0]))
        trainee.next_frame(ask.SetGuard(False))
        bridge(trainee)
        trainee.do(0)
        assert session.showing is wires.showings[1]
        trainee.do(1)
    assert not trainee.result.lost(Criterion.HAZARDS) and not trainee.result.passed


@pytest.mark.parametrize("mode", [Mode.LEARN, Mode.PRACTISE])
def test_the_emergency_drill_runs_away_in_every_mode(mode, tmp_path):
    with sitting(Lesson.load("drill-stop"), tmp_path, mode) as trainee:
        trainee.do_all()
    assert trainee.result.score == 100


def test_practise_hints_on_request_and_lets_a_dropped_load_be_tried_again(controls, tmp_path):
    with sitting(controls, tmp_path, Mode.PRACTISE) as trainee:
        session = trainee.session
        trainee.do(0, 1)
        assert trainee.sees.task is None and session.showing is None
        session.hint()
        assert trainee.next_frame().task.mark is not None and session.showing is None
        session.hint()
        assert session.showing.at(0)[1] == pytest.approx(trainee.sees.q)
        trainee.do(2)
        assert session.help is Help.NONE
        trainee.pull_trigger(0)
        assert session.let_fall == ["new-arrester"]
        session.retry()
        assert isinstance(trainee.settle().site.state.places["new-arrester"], Held)
        assert not session.let_fall and not trainee.sees.guard
        trainee.do(3, 4)
    result = trainee.result
    assert [each.criterion for each in result.deductions] == [Criterion.DROPS]
    assert (result.steps_done, result.hints, result.retries) == (5, 2, 1)


def test_in_practise_a_fault_stops_the_arms_and_the_attempt_goes_on(wires, tmp_path):
    with sitting(wires, tmp_path, Mode.PRACTISE) as trainee:
        bridge(trainee)
        assert trainee.session.faulted and not trainee.session.ending
        trainee.session.retry()
        assert trainee.settle().q == pytest.approx(wires.site.start) and not trainee.session.faulted
        trainee.do_all()
    assert trainee.result.ending is Ending.DONE and trainee.result.lost(Criterion.HAZARDS) == 100


def test_an_exam_gives_no_help_and_takes_only_an_operators_controls(controls, tmp_path):
    with sitting(controls, tmp_path) as trainee:
        trainee.do(0, 1)
        before = trainee.sees
        trainee.session.hint()
        trainee.session.retry()
        restore = ask.Restore(before.site.state, before.q, 4)
        for command in (ask.RunJob(), ask.SetGuard(True), ask.Reset(), ask.TakeControl(), restore, ask.SetWind(5)):
            trainee.next_frame(command)
        after = trainee.wait(1)
    assert after.task is None and trainee.session.showing is None and after.control is Control.SIMULATED
    assert after.site is before.site and (after.q == before.q).all() and not after.guard


def test_training_loads_nothing_that_could_reach_a_controller():
    loaded = "import sys, game.training.session, game.view.training.course; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", loaded], capture_output=True, text=True, check=True).stdout.split()
    assert "game.control.core" in modules and not [name for name in modules if name.startswith("game.ur")]


def test_a_schedule_starts_and_ends_each_disturbance(controls, tmp_path):
    lesson = scheduled(
        controls,
        {"wind_m_s": 6, "at_s": 1, "for_s": 2},
        {"delay_s": 0.5, "at_s": 1, "for_s": 6},
        {"dropout": True, "at_s": 4, "for_s": 1},
        {"misaligned": [0, 0, 0.05], "at_s": 1, "for_s": 2},
        {"light": 0.2, "at_step": "Turn the gripper", "at_s": 1},
    )
    with sitting(lesson, tmp_path) as trainee:
        calm, windy, down, slow, over = (trainee.wait(seconds) for seconds in (0.5, 1.5, 2.5, 1.5, 2))
        assert [each.site.state.wind for each in (calm, windy, down)] == [0, 6, 0]
        assert [each.arms[0].stale for each in (windy, down, slow)] == [False, True, False]
        assert [each.arms[0].age for each in (windy, slow, over)] == [0.5, 0.5, 0]
        trainee.do(0)
        assert trainee.session.instructor.light == 1
        trainee.wait(1.2)
        assert trainee.session.instructor.light == 0.2


def test_an_emergency_call_comes_by_chance_at_the_same_time_for_the_same_seed(wires, tmp_path):
    def called(seed):
        with sitting(scheduled(wires, {"emergency": True, "within_s": 20}, seed=seed), tmp_path, frame=0.25) as trainee:
            time = trainee.until(lambda _: trainee.session.emergency).time
            trainee.wait(5)
        (lost,) = (each for each in trainee.result.deductions if each.criterion is Criterion.STOP)
        assert (lost.time, lost.points, lost.kind) == (pytest.approx(time), 50, "never")
        return time

    assert called(1) == called(1) != called(2)


def test_each_trigger_starts_its_trouble_and_ends_it(controls, tmp_path):
    with sitting(controls, tmp_path) as trainee:
        instructor = trainee.session.instructor
        for acting in (set(Trouble), set()):
            for trouble in Trouble:
                instructor.trigger(trouble)
            seen = trainee.wait(0.3)
            assert set(instructor.acting) == acting and bool(seen.site.state.wind) == seen.arms[0].stale == bool(acting)
        assert not [message for message in seen.messages if "must be" in message.text]


def test_the_shipped_schedules_and_the_manuals_load(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "training.md").read_text(encoding="utf-8")
    (own := tmp_path / "own.yaml").write_text(re.search("```yaml\n(.*?)```", manual, re.S)[1], encoding="utf-8")
    assert all(
        load_schedule(name, load_scenario("arrester")).disturbances for name in [*shipped("training/schedules"), own]
    )


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        ("{wind_m_s: 40}", "line 2: .*wind_m_s"),
        ("{wind_m_s: 4, light: 0.5}", "exactly one of"),
        ("{dropout: true}", "never come back"),
        ("{light: 0.5, at_step: Lean bak}", "did you mean 'Lean back'"),
    ],
)
def test_a_broken_schedule_is_refused_with_its_cause(entry, complaint, wires, tmp_path):
    (path := tmp_path / "own.yaml").write_text(f"disturbances:\n  - {entry}\n")
    with pytest.raises(InputError, match=complaint):
        load_schedule(path, wires.site.scenario)


def test_a_job_that_no_hand_can_do_is_refused():
    with pytest.raises(InputError, match="is a circle"):
        Lesson.load("circle")
