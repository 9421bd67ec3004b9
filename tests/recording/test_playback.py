"""Replay shows what was, whichever way one gets to a moment."""

import json

import numpy as np
import pytest

from game.control import commands as ask
from game.control.snapshot import Control, Snapshot
from game.recording.plain import as_json, hints_of
from game.recording.playback import Playback
from game.recording.player import Player
from game.recording.reading import open_recording
from game.recording.table_history import open_history
from game.recording.tables import write_joint_table
from tests.recording.runs import liveline
from tests.sites import REACHING


def facts(snapshot):
    fields = {
        name: getattr(snapshot, name) for name in hints_of(Snapshot) if name not in ("site", "new_events", "time")
    }
    return json.loads(as_json(fields | {"state": snapshot.site.state, "permits": snapshot.site.permits}))


@pytest.fixture
def player(incident):
    with open_recording(incident.path) as recorded:
        yield Player(Playback(recorded))


def play(player, seconds, start=0.0):
    return [player.advance(start + frame / 50) for frame in range(round(seconds * 50) + 1)]


def test_every_snapshot_comes_back_exactly_in_any_order(incident, player):
    for index in np.random.default_rng(0).permutation(len(incident.snapshots)):
        live = incident.snapshots[index]
        player.seek(round(live.time, 9))
        assert facts(player.snapshot) == facts(live), live.time


@pytest.mark.parametrize(("speed", "backwards"), [(1.0, False), (16.0, False), (2.0, True)])
def test_seeking_gives_what_playing_gives(incident, player, speed, backwards):
    player.speed = speed
    player.play(backwards)
    shown = play(player, 5.7 / speed)
    assert (player.playing, player.time) == (False, 0.0 if backwards else 5.56)
    assert abs(shown[10].time - shown[0].time) == pytest.approx(0.2 * speed)
    with open_recording(incident.path) as recorded:
        for snapshot in shown[::-7]:
            assert facts(Playback(recorded).snapshot(snapshot.time)) == facts(snapshot)
    if not backwards:
        assert len({id(event) for each in shown for event in each.new_events}) == len(incident.core.events)


def test_steps_speeds_and_loops(player):
    player.seek(1.003)
    player.step(1)
    assert player.time == 1.008
    player.loop_from_here()
    player.seek(1.5)
    player.loop_to_here()
    player.play()
    times = [snapshot.time for snapshot in play(player, 1.2)]
    assert (min(times), (np.diff(times) < 0).sum()) == (1.008, 2)
    assert max(times) <= 1.5
    for up, last in ((True, 16), (False, 0.1)):
        for _ in range(9):
            player.change_speed(up)
        assert player.speed == last


def test_taking_over_goes_on_with_simulated_arms(player):
    player.seek(0.8)
    core = player.playback.taken_over(0.8, now=100.0)
    assert (core.snapshot.control, core.snapshot.guard) == (Control.SIMULATED, True)
    assert np.array_equal(core.snapshot.q, player.snapshot.q)
    core.advance(100.0, [ask.MoveJoint(0, 0, -0.4)])
    assert [core.advance(100 + frame / 10) for frame in range(50)][-1].q[0] == pytest.approx(-0.4, abs=1e-3)
    assert core.events == []
    assert facts(player.advance(1.0, [ask.MoveJoint(0, 0, 1.0)])) == facts(player.playback.snapshot(0.8))


def test_a_job_can_be_taken_over_and_finished(tmp_path):
    assert liveline("run", "fetch-arrester", "--out", tmp_path).status == 0
    with open_recording(tmp_path / "run.mcap") as recorded:
        playback = Playback(recorded)
        core, end = playback.taken_over(5.0, now=0.0), playback.snapshot(recorded.end)
    assert core.advance(0.0, [ask.RunJob()]).job.done == 1
    assert core.advance(20.0).job.done == 3
    assert core.snapshot.q == pytest.approx(end.q, abs=1e-6)


def test_a_table_is_played_in_a_scenario(incident, tmp_path):
    write_joint_table(
        path := tmp_path / "turn.csv", ["left"], np.array([2.0, 4.0]), np.array([REACHING, REACHING + np.eye(6)[0]])
    )
    with open_history(path, str(incident.scenario)) as history:
        moment = Playback(history).snapshot(3.9)
        assert (history.start, history.end, moment.q[0], moment.arms[0].qd[0]) == pytest.approx((2, 4, 0.95, 0.5))
        assert moment.hazards[0].kind == "phase_fault"
        assert "phase_fault" in [event.hazard.kind for event in history.events]
