"""What goes into a recording comes out again, for us and for other readers."""

import json
import shutil
import threading
from dataclasses import dataclass, is_dataclass, replace
from enum import Enum
from typing import get_args

import numpy as np
import pytest
from mcap.reader import NonSeekingReader, make_reader
from mcap.writer import Writer
from scipy.spatial.transform import Rotation

from game.arrays import Floats
from game.control import commands as ask
from game.control.core import Core
from game.control.simulated import SimulatedArms
from game.control.snapshot import Snapshot, Tick
from game.errors import InputError
from game.kinematics.frames import pose
from game.recording import recorder as recorder_module
from game.recording.plain import as_json, hints_of, rebuilt
from game.recording.playback import Playback
from game.recording.reading import open_recording
from game.recording.recorder import recording
from game.recording.topics import FORMAT
from game.recording.writing import MEASURED
from game.safety.worksite import Worksite
from game.scenario.files import shipped
from tests.recording.runs import FORMAT_1, hazard_keys, head_at, liveline, two_wires
from tests.sites import make_site, write_scenario


def test_check_finds_the_hazards_that_the_run_did(incident):
    live = [event.as_json() for event in incident.core.events]
    assert "phase_fault" in {event["kind"] for event in live}
    with open_recording(incident.path) as recorded:
        assert [event.as_json() for event in recorded.events] == live
    for scenario in ([incident.scenario], []):
        result = liveline("check", *scenario, incident.path, "--json")
        assert (result.status, result.json["samples"]) == (1, len(incident.ticks))
        assert hazard_keys(result.json["events"]) == hazard_keys(live)
        for key, within in (("time_s", 0.002), ("until_s", 0.0081), ("gap_m", 0.001)):
            assert [e[key] for e in result.json["events"]] == pytest.approx([e[key] for e in live], abs=within)


def test_a_recording_is_judged_again_in_another_scenario_or_under_other_rules(incident, tmp_path):
    stricter = liveline("check", incident.path, "--rules", "cn-10kv", "--json").json
    assert "breach" in {event["kind"] for event in stricter["events"]}
    assert (
        liveline("check", two_wires(tmp_path, dead=True), incident.path, "--json").json["events"][0]["kind"]
        == "collision"
    )
    assert liveline("check", two_wires(tmp_path, "other"), incident.path).is_refusal("no arm 'other'")


def test_commands_marks_and_poses_are_kept(incident):
    with open_recording(incident.path) as recorded:
        commands = list(recorded.commands())
        assert [command for _, command in commands] == [command for _, command in incident.commands]
        assert [time for time, _ in commands] == pytest.approx([time for time, _ in incident.commands])
        assert recorded.about == {"trainee": "李/雷"}
        assert [(m.time, m.data) for m in recorded.overview.of_kind("hint")] == [
            (3.2, {"text": "Back out", "points": -2})
        ]
        seen = Playback(recorded).operator(2.01)
    assert seen.keys() == {"head", "right"}
    assert seen["head"] == pytest.approx(head_at(2.0), abs=1e-12)


def test_rosbags_reads_every_message_and_agrees(incident, oracle):
    reader = oracle("rosbags.highlevel").AnyReader([incident.path])
    by_topic = {}
    with reader:
        for connection, _, data in reader.messages():
            by_topic.setdefault(connection.topic, []).append(reader.deserialize(data, connection.msgtype))
    joints = by_topic["/joint_states"]
    assert joints[0].name[:2] == ["left_shoulder_pan_joint", "left_shoulder_lift_joint"]
    assert np.array_equal([message.position for message in joints], [tick.reading.q for tick in incident.ticks])
    assert np.array_equal([message.velocity for message in joints], [t.reading.arms[0].qd for t in incident.ticks])
    stamps = np.array([message.header.stamp.sec * 10**9 + message.header.stamp.nanosec for message in joints])
    assert set(np.diff(stamps)) == {8_000_000}
    assert np.array_equal([m.position for m in by_topic["/joint_setpoints"]], [t.setpoint for t in incident.ticks])
    turn = by_topic["/operator/right"][0].pose.orientation
    assert Rotation.from_quat([turn.x, turn.y, turn.z, turn.w]).as_matrix() == pytest.approx(head_at(-1)[:3, :3])
    assert json.loads(by_topic["/liveline/commands"][0].data) == [{"type": "SetGuard", "on": False}]


def test_force_and_the_links_state_are_kept_as_standard_messages(tmp_path, oracle):
    site = make_site()
    reading = SimulatedArms(site.start).read(0.0)
    with recording(site, tmp_path / "run.mcap") as recorder:
        for step in range(600):
            state = replace(reading.arms[0], force=np.arange(6.0) * step, age=step / 1e3, stale=step > 400)
            recorder(Tick(step * 0.002, site, replace(reading, arms=(state,)), site.start))
    with open_recording(recorder.path) as recorded:
        before, after = (Playback(recorded).snapshot(time).arms[0] for time in (0.8, 1.0))
    assert (before.force[2], before.age, before.stale, after.stale) == (800, 0.4, False, True)
    typesys = oracle("rosbags.typesys")
    standard = typesys.get_typestore(typesys.Stores.ROS2_JAZZY)
    with recorder.path.open("rb") as file:
        last = {channel.topic: (schema, message) for schema, channel, message in make_reader(file).iter_messages()}
    for schema, message in last.values():
        standard.register(typesys.get_types_from_msg(schema.data.decode(), schema.name))  # Refused if it differs.
        assert (
            bytes(standard.serialize_cdr(standard.deserialize_cdr(message.data, schema.name), schema.name))
            == message.data
        )
    assert (
        standard.deserialize_cdr(last["/left/wrench"][1].data, "geometry_msgs/msg/WrenchStamped").wrench.torque.x
        == 1797
    )


def test_the_mcap_package_reads_it_with_and_without_the_index(incident):
    with incident.path.open("rb") as file:
        indexed = sum(1 for _ in make_reader(file, validate_crcs=True).iter_messages("/joint_states"))
        file.seek(0)
        streamed = sum(1 for _ in NonSeekingReader(file, validate_crcs=True).iter_messages("/joint_states"))
    assert indexed == streamed == len(incident.ticks)


@pytest.mark.parametrize("name", shipped("scenarios"))
def test_a_site_comes_back_with_its_rules_and_calibration(tmp_path, name):
    site = Worksite.load(name, "osha-10kv")
    site = site.with_models(
        [replace(a.model, chain=a.model.chain @ pose((0.001, 0, 0)), is_calibrated=True) for a in site.arms]
    )
    with recording(site, tmp_path / "run.mcap") as recorder:
        Core(site, observer=recorder)
    with open_recording(recorder.path) as recorded:
        again = recorded.site_at(0.0)
    assert (again.scenario.spec, again.scenario.rules) == (site.scenario.spec, site.scenario.rules)
    assert np.array_equal(again.geometry.gaps(site.start), site.geometry.gaps(site.start))
    assert np.array_equal(again.requirements.floors, site.requirements.floors)


def test_a_part_that_is_moved_during_a_run_is_replayed_and_judged_where_it_was(tmp_path):
    site = Worksite.load(scenario := two_wires(tmp_path))
    with recording(site, tmp_path / "run.mcap") as recorder:
        core = Core(site, observer=recorder)
        core.advance(1.0, [ask.MoveParts({"wire-b": pose((-0.3, -0.1, 1.0))})])
        core.advance(2.0)
    assert [event.hazard.part for event in core.events[:1]] == ["wire-b"]
    with open_recording(recorder.path) as recorded:
        assert [bool(Playback(recorded).snapshot(time).hazards) for time in (0.9, 1.1)] == [False, True]
    found = liveline("check", scenario, recorder.path, "--json").json["events"]
    assert hazard_keys(found) == hazard_keys(event.as_json() for event in core.events)


def test_an_imported_model_travels_in_the_recording(tmp_path, oracle):
    (folder := tmp_path / "own").mkdir()
    oracle("trimesh").creation.box((0.1, 0.2, 0.3)).export(folder / "box.stl")
    assert liveline("model", "import", folder / "box.stl", "--units", "m", "--out", folder / "box.yaml").status == 0
    own = {"name": "cutout", "model": "box.yaml", "potential": "A", "xyz": [0, 1, 0.5]}
    site = Worksite.load(write_scenario(folder, equipment=[own]))
    with recording(site, tmp_path / "run.mcap") as recorder:
        Core(site, observer=recorder)
    mesh = (folder / "box.glb").read_bytes()
    shutil.rmtree(folder)
    with open_recording(recorder.path) as recorded:
        again = recorded.site_at(0.0)
    assert [look.glb for part in again.scenario.inventory.parts for look in part.looks] == [mesh]
    assert again.gap(site.start) == site.gap(site.start) < 1


def test_every_command_and_every_stored_field_can_be_recorded():
    def is_plain(hint):
        if hint in (int, float, str, bool, type(None), Ellipsis, Floats):
            return True
        if is_dataclass(hint):
            return all(map(is_plain, hints_of(hint).values()))
        return all(map(is_plain, get_args(hint))) if get_args(hint) else issubclass(hint, Enum)

    hints = [*get_args(ask.Command), *(hint for name, hint in hints_of(Snapshot).items() if name not in MEASURED)]
    assert [hint for hint in hints if not is_plain(hint)] == []


@dataclass(frozen=True)
class Later:
    arm: int
    names: tuple[str, ...]
    mark: Floats | None
    speed: float = 0.5


def test_fields_and_commands_may_be_added_without_a_new_format():
    assert rebuilt(Later, {"arm": 1, "dropped": 2}) == Later(1, (), None, 0.5)
    assert rebuilt(ask.Command, {"type": "Unheard"}) is None
    hand = rebuilt(ask.Command, json.loads(as_json(ask.MoveHand(1, head_at(3), True, lock=ask.Lock.Z))))
    assert (hand.arm, hand.lock, hand.room_T_hand.tolist()) == (1, ask.Lock.Z, head_at(3).tolist())


def test_a_file_is_never_overwritten(incident, tmp_path, monkeypatch):
    before, site = incident.path.read_bytes(), make_site()
    with pytest.raises(InputError, match="never overwritten"), recording(site, incident.path):
        pass
    assert liveline("run", "circle", "--out", incident.path.parent).is_refusal("never overwritten")
    for command in ("report", "export"):
        assert liveline(command, FORMAT_1, "--out", incident.path).is_refusal("never overwritten")
    assert incident.path.read_bytes() == before
    monkeypatch.chdir(tmp_path)
    with recording(site) as one, recording(site) as other:
        assert one.path != other.path


def test_a_disk_that_hangs_gives_an_alarm_and_holds_nothing_up(tmp_path, monkeypatch):
    site, stuck, freed = make_site(), threading.Event(), threading.Event()
    with recording(site, tmp_path / "run.mcap") as recorder:
        flush = Writer.flush
        monkeypatch.setattr(Writer, "flush", lambda writer: (stuck.set(), freed.wait(60), flush(writer)))
        core = Core(site, observer=recorder)
        assert stuck.wait(60)
        assert core.advance(5.0).time == 5.0
        monkeypatch.setattr(recorder_module, "STALLED_AFTER", 0.0)
        assert "falling behind" in recorder.alarm
        freed.set()
    assert recorder.alarm is None
    with open_recording(recorder.path) as recorded:
        assert recorded.end == 5.0


def test_what_is_no_recording_of_ours_says_so(incident, tmp_path):
    path = tmp_path / "x.mcap"
    path.write_text("time_s,left_q_0\n")
    assert liveline("report", path).is_refusal("is not a recording")
    path.write_bytes(b"")
    assert liveline("replay", path).is_refusal("is not a recording", "empty")
    with path.open("wb") as file:
        (writer := Writer(file)).start("ros2", "rosbag2")
        writer.finish()
    assert liveline("check", "circle", path).is_refusal("another program")
    path.write_bytes(incident.path.read_bytes().replace(f"liveline format {FORMAT}".encode(), b"liveline format 9"))
    assert liveline("export", path, "--out", tmp_path / "x.csv").is_refusal("format 9", "later Liveline")


def test_format_1_still_opens():
    result = liveline("check", FORMAT_1, "--json").json
    assert (result["samples"], result["unjudged_s"], result["notes"]) == (696, [], [])
    with open_recording(FORMAT_1) as recorded:
        assert hazard_keys(event.as_json() for event in recorded.events) == hazard_keys(result["events"])
        moment = Playback(recorded).snapshot(3.2)
        assert (moment.hazards[0].kind, moment.guard, moment.q[0]) == (
            "phase_fault",
            False,
            pytest.approx(0.95, abs=1e-3),
        )
        assert [mark.data["text"] for mark in recorded.overview.of_kind("bookmark")] == ["Too close"]
        assert ask.Reset() in [command for _, command in recorded.commands()]


def test_export_writes_every_tick_exactly(incident, tmp_path):
    assert liveline("export", incident.path, "--out", tmp_path / "joints.csv").status == 0
    table = np.loadtxt(tmp_path / "joints.csv", delimiter=",", skiprows=1)
    assert np.array_equal(table[:, 1:], [tick.reading.q for tick in incident.ticks])
    assert table[:, 0] == pytest.approx([tick.time for tick in incident.ticks], abs=1e-9)


def test_the_example_in_the_docs_runs(tmp_path, monkeypatch, capsys):
    text = (FORMAT_1.parents[2] / "docs" / "recordings.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec(text.partition("```python")[2].partition("```")[0], {})
    assert "None (126,) (126, 12) 0.0" in capsys.readouterr().out
