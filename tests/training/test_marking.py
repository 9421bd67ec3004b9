"""Scripted trainees, good and bad, and the points that each of them loses."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from game.control import commands as ask
from game.errors import InputError
from game.kinematics.frames import pose, rotation_matrix, rotation_vector
from game.recording.playback import Playback
from game.recording.reading import open_recording
from game.scenario.files import shipped
from game.scenario.movables import Dropped
from game.training.assessment import Bar
from game.training.lesson import Lesson
from game.training.marking import Criterion, Ramp, load_marking
from game.training.modes import Ending
from game.training.schedule import Trouble
from game.view.training import words
from tests.sites import arm, ball, from_tip, make_site
from tests.training.trainees import bridge, shortened, sitting


def losses(result):
    return [(each.criterion, each.points, each.step, each.subject) for each in result.deductions]


def moment(trainee, time):
    with open_recording(trainee.session.recorder.path) as recorded:
        return Playback(recorded).snapshot(time)


@pytest.mark.parametrize("job", ["drill-controls", "drill-distance", "drill-singularity", "drill-stop", "disconnector"])
def test_a_good_trainee_passes(job, tmp_path):
    """benchmarks/training.py sits the other exams, which take too long here."""
    with sitting(Lesson.load(job), tmp_path) as trainee:
        trainee.do_all()
    result = trainee.result
    assert result.passed and result.ending is Ending.DONE and result.score >= 95, result.deductions


def test_a_trainee_with_a_trembling_hand_on_the_clutch_passes(controls, tmp_path):
    tremor, hand = np.random.default_rng(1), np.eye(4)

    def hold(clutch=True):
        trainee.next_frame(ask.MoveHand(0, pose(tremor.normal(0, 0.001, 3)) @ hand, clutch))

    def stroke(goal, speed):
        tip = trainee.sees.site.tip_pose(0, trainee.sees.q)
        shift, turn = (goal - tip)[:3, 3], rotation_vector(goal[:3, :3] @ tip[:3, :3].T)
        count = 1 + round(max(np.linalg.norm(shift), 0.3 * np.linalg.norm(turn)) / speed / trainee.frame)
        for clutch in (False, True):
            hold(clutch)
        for share in [1 / count] * count + [0] * 25:
            hand[:3, 3] += share * shift
            hand[:3, :3] = rotation_matrix(share * turn) @ hand[:3, :3]
            hold()

    with sitting(controls, tmp_path, frame=0.03) as trainee:
        for showing in controls.showings:
            state = showing.stages[0].site.state
            for stage in showing.stages:
                if stage.site.state is not state:
                    state = stage.site.state
                    trainee.pull_trigger(0)
                if stage.trajectory.peak(1).any():
                    stroke(stage.site.tip_pose(0, stage.trajectory.end), 0.04 if stage.site.permits else 0.12)
    assert trainee.result.passed and trainee.result.score >= 95, trainee.result


def test_skipping_the_cover_loses_its_steps_and_the_order(tmp_path):
    with sitting(shortened("arrester", range(4)), tmp_path) as trainee:
        trainee.do(2, 3)
        trainee.hand_in()
    result = trainee.result
    assert losses(result) == [
        (Criterion.STEPS, 50, "Take the line cover", "Cover phase A"),
        (Criterion.ORDER, 25, "Take the live lead off the line", "Cover phase A"),
    ]
    assert (result.score, result.passed, result.bar) == (25, False, Bar.INCOMPLETE)
    time = result.deductions[1].time
    assert [moment(trainee, time + by).site.state.held_by(0) for by in (-0.2, 0)] == [None, "lead-a.line"]
    assert "Cover phase A" in words.all_advice(result)[0]


def test_taking_the_earth_lead_off_first_fails_on_order_alone(tmp_path):
    with sitting(shortened("arrester", range(9)), tmp_path) as trainee:
        trainee.do(0, 1, 2, 3, 4, 7, 8, 5, 6)
    result = trainee.result
    assert losses(result) == [(Criterion.ORDER, 25, "Take off the earth lead", "Park its arrester end")]
    assert (result.steps_done, result.score, result.bar) == (9, 75, Bar.SCORE)


def test_taking_the_lead_off_the_arrester_while_it_is_live_is_a_hazard_as_well(tmp_path):
    lesson = shortened("arrester", range(6))
    with sitting(lesson, tmp_path) as trainee:
        trainee.do(0, 1, 4)
        trainee.do(5, believing=lesson.showings[4].stages[-1].site.state)
        trainee.hand_in()
    result = trainee.result
    assert (Criterion.ORDER, 25, "Take the lead off the arrester", "Park its line end") in losses(result)
    assert result.lost(Criterion.HAZARDS) >= 5 and not result.passed


def test_bridging_two_phases_ends_and_fails_the_exam_even_if_the_scheme_charges_nothing(wires, tmp_path):
    with sitting(wires, tmp_path) as trainee:
        trainee.do(0)
        bridge(trainee)
    result = trainee.result
    fault = next(each for each in result.deductions if each.criterion is Criterion.HAZARDS)
    assert (fault.kind, fault.points, {fault.subject, fault.other}) == ("phase_fault", 100, {"wire-a", "wire-c"})
    assert (result.ending, result.bar, result.score) == (Ending.FAULT, Bar.FAULT, 0)
    assert moment(trainee, fault.time + 0.02).hazards[0].kind == "phase_fault"
    assert not any(hazard.kind.is_fault for hazard in moment(trainee, fault.time - 0.05).hazards)
    with sitting(replace(wires, marking=wires.marking.model_copy(update={"pass_mark": 0})), tmp_path) as trainee:
        bridge(trainee)
    assert not trainee.result.passed


def test_one_touch_costs_its_kind_and_its_seconds(wires, tmp_path):
    def touch(seconds):
        with sitting(wires, tmp_path) as trainee:
            trainee.slide_to(0, np.radians([0, -66]))
            trainee.settle()
            trainee.wait(seconds)
            trainee.slide_to(0, np.radians([0, -90]))
            trainee.settle()
            trainee.do_all()
        (lost,) = (each for each in trainee.result.deductions if each.criterion is Criterion.HAZARDS)
        assert (lost.kind, lost.subject) == ("contact", "wire-a") and trainee.result.bar is Bar.SCORE
        return lost.points

    brief = touch(0)
    assert 25 < brief < 29 and touch(5) == pytest.approx(brief + 5 * 2, abs=0.11)


def test_dropping_the_arrester_loses_the_drop_and_the_step_that_it_was_for(controls, tmp_path):
    with sitting(controls, tmp_path) as trainee:
        trainee.do(0, 1, 2)
        trainee.pull_trigger(0)
        trainee.do(4)
        trainee.hand_in()
    result = trainee.result
    assert losses(result) == [
        (Criterion.DROPS, 25, "Set it on the other stand", "new-arrester"),
        (Criterion.STEPS, 20, "Set it on the other stand", "Set it on the other stand"),
    ]
    assert isinstance(moment(trainee, result.deductions[0].time).site.state.places["new-arrester"], Dropped)
    assert result.score == 55 and not result.passed


def test_doing_nothing_scores_nothing_when_the_time_runs_out(wires, tmp_path):
    with sitting(wires, tmp_path, frame=1.0) as trainee:
        trainee.until(lambda _: trainee.session.over, 400)
    result = trainee.result
    assert losses(result) == [(Criterion.STEPS, 100, "Lean back", "Stand up")]
    assert (result.ending, result.score, result.passed) == (Ending.TIME_UP, 0, False)


def test_a_late_emergency_stop_loses_by_the_second(tmp_path):
    with sitting(Lesson.load("drill-stop"), tmp_path, reaction=1.9) as trainee:
        trainee.do_all()
    (lost,) = trainee.result.deductions
    assert lost.criterion is Criterion.STOP and (lost.measured, lost.points) == pytest.approx((2.0, 12.5), abs=0.3)


def test_the_stop_that_ends_an_attempt_is_not_the_trainees(tmp_path):
    with sitting(Lesson.load("drill-stop"), tmp_path) as trainee:
        trainee.until(lambda _: trainee.session.emergency)
        trainee.wait(2)
        trainee.hand_in()
        trainee.settle()
    assert trainee.result.steps_done == 0 and "never" in [each.kind for each in trainee.result.deductions]


def test_dawdling_wandering_and_jerking_each_lose_their_own_points(wires, tmp_path):
    def lost(habit):
        with sitting(wires, tmp_path) as trainee:
            trainee.do(0)
            habit(trainee)
            trainee.do(1)
        assert {each.step for each in trainee.result.deductions} == {"Stand up"}
        return {each.criterion for each in trainee.result.deductions}

    def wander(trainee):
        for _ in range(40):
            trainee.next_frame(ask.Jog(0, ask.JogFrame.JOINTS, (0, -0.5, 0, 0, 0, 0)))
        trainee.settle()

    def jerk(trainee):
        for frame in range(60):
            trainee.next_frame(ask.Jog(0, ask.JogFrame.JOINTS, (0, 0.5 * (-1) ** (frame // 2), 0, 0, 0, 0)))
        trainee.settle()

    assert lost(lambda trainee: trainee.wait(30)) == {Criterion.TIME}
    assert lost(wander) == {Criterion.PATH}
    assert Criterion.SMOOTHNESS in lost(jerk)


def test_passing_close_loses_gap_points_without_any_hazard(wires, tmp_path):
    with sitting(wires, tmp_path, frame=0.04) as trainee:
        while trainee.sees.nearest.metres > trainee.sees.tightest.required + 0.012:
            trainee.next_frame(ask.Jog(0, ask.JogFrame.JOINTS, (0, 0.2, 0, 0, 0, 0)))
        closest = trainee.settle().tightest
        trainee.do_all()
    result, spare = trainee.result, closest.metres - closest.required
    (lost,) = (each for each in result.deductions if each.criterion is Criterion.GAP)
    assert lost.subject == "wire-a" and lost.measured == pytest.approx(spare, abs=1e-4)
    assert lost.points == pytest.approx(10 * (0.025 - spare - 0.005) / 0.045, abs=0.06)
    assert not result.lost(Criterion.HAZARDS)


def test_the_force_on_a_seized_nut_counts_only_under_a_scheme_that_forbids_it(tmp_path):
    arms = [arm(tool="socket-rod")]
    bare = make_site(arms=arms)
    angles = Rotation.from_matrix(bare.tip_pose(0, bare.start)[:3, :3]).as_euler("xyz", degrees=True)
    nut, post = (from_tip(bare, (0, 0, ahead)).tolist() for ahead in (0.1, 0.12))
    seats = [{"name": "mount", "rests_on": "post", "xyz": post, "nut": {"xyz": nut, "rpy_deg": angles.tolist()}}]
    job = [{"name": "Undo it", "arm": "left", "unbolt": "mount"}]
    lesson = Lesson(make_site([ball("post", "floating", post)], arms=arms, seats=seats, job=job))
    strict = lesson.marking.model_copy(update={"force": Ramp(weight=15, free=10, worst=20)})
    with sitting(replace(lesson, marking=strict), tmp_path) as trainee:
        trainee.session.instructor.trigger(Trouble.SEIZED)
        trainee.wait(0.2)
        trainee.do_all()
    (lost,) = trainee.result.deductions
    assert (lost.criterion, lost.points, lost.step) == (Criterion.FORCE, 15, "Undo it")
    assert not lesson.marking.force.points(lost.measured)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("pass_mark: 80", "pass_mark: 180", "line 4: pass_mark"),
        ("worst: 150", "worst: 50", "'worst' must be more than 'free'"),
        ("breach:", "#", "lacks 'breach'"),
        ("drops:", "drop:", "did you mean 'drops'"),
    ],
)
def test_a_broken_scheme_is_refused_with_its_cause(old, new, complaint, tmp_path):
    (path := tmp_path / "own.yaml").write_text(shipped("training")["marking"].read_text().replace(old, new))
    with pytest.raises(InputError, match=complaint):
        load_marking(path)
