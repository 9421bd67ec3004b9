"""The real program in a real window, driven by key and mouse events."""

import math
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml

from tests.conftest import missing
from tests.ur.processes import liveline
from tests.view.films import write_film
from tests.view.user import User

WIRES = Path(__file__).with_name("wires.yaml")
BENCH = Path(__file__).parents[1] / "headset" / "bench.yaml"
YELLOW, RED, ALARM, GHOST, PEN = (255, 214, 10), (255, 50, 38), (215, 38, 30), (111, 211, 255), (224, 33, 138)


@pytest.fixture
def start(display, tmp_path):
    if not shutil.which("xdotool"):
        missing("xdotool is not installed")
    return lambda *arguments: User(display, tmp_path, *arguments)


@pytest.fixture
def user(start):
    with start("open", WIRES) as user:
        yield user


def pixels_of(colour, image, within=28):
    """Count pixels of one colour in the picture of the site."""
    site = np.asarray(image, dtype=int)[46:, 320:]
    return int((np.abs(site - colour).max(axis=-1) <= within).sum())


def changed(one, other):
    return (np.abs(np.asarray(one, dtype=int) - np.asarray(other)).max(axis=-1) > 12).mean()


def lean_onto_the_wire(user):
    """Drag the shoulder's knob from -90 to -62 degrees."""
    x, y, width, height = user.find("Shoulder")
    knob = round(x + width * 270 / 720)
    user.drag((knob, y + height / 2), (knob + round(width * 28 / 720), y + height / 2))


def jog(user, key, until):
    user.xdotool("keydown", key)
    user.wait(until)
    user.xdotool("keyup", key)
    user.wait("not snapshot.moving")


def test_the_default_site_opens_with_three_tasks_and_every_view_differs(start):
    with start() as user:
        tasks = user.ask("{task.name: task.task_chain for task in base.task_mgr.getAllTasks()}")
        assert (tasks["motion"], tasks["collision"], tasks["network"]) == ("default", "default", "network")
        assert user.ask("type(scene.shading).__name__") == "PlainShading"
        at_start, pictures = user.joints(), []
        for key in "12345":
            user.press(key)
            pictures.append(user.screen())
            assert user.ask("draw_calls(base)") <= 150
        assert all(changed(one, other) > 0.3 for k, one in enumerate(pictures) for other in pictures[:k])
        user.press("1")
        for gesture in (
            lambda: user.drag((700, 300), (800, 330)),
            lambda: user.drag((700, 300), (800, 330), button=3),
            lambda: user.click_at(700, 300, button=4),
            lambda: user.press("z"),
        ):
            before = user.screen()
            gesture()
            assert changed(before, user.screen()) > 0.02
        user.click("Help")
        user.wait_to_read("Stop both arms")
        assert (user.joints() == at_start).all()


def test_physically_based_lighting_can_be_forced(start):
    with start("open", WIRES, "--graphics", "pbr") as user:
        assert user.ask("type(scene.shading).__name__") == "PhysicalShading"
        before = user.screen()
        assert pixels_of((134, 187, 224), before, within=40) > 100
        user.press("u")
        lean_onto_the_wire(user)
        user.wait_to_read("PHASE A")
        assert pixels_of(YELLOW, user.screen(), within=50) > pixels_of(YELLOW, before, within=50) + 4000


def test_keys_jog_joints_and_the_tool_and_a_stop_or_lost_focus_ends_it(user):
    at_start = user.joints()
    user.press("Tab")
    jog(user, "y", until="snapshot.q[11] > 0.05")
    assert np.flatnonzero(np.abs(user.joints() - at_start) > 1e-9).tolist() == [11]

    for interrupt in (lambda: user.xdotool("key", "space"), lambda: user.xdotool("windowfocus", 0)):
        user.xdotool("keydown", "h")
        user.wait("snapshot.moving")
        interrupt()
        user.wait("not snapshot.moving")
        stopped = user.joints()
        user.settle(0.6)
        assert (user.joints() == stopped).all()
        assert stopped[11] > -6
        user.xdotool("keyup", "h")
        user.focus()

    user.press("F5")
    user.wait("snapshot.job.done == 2")
    before = np.array(user.ask("snapshot.site.tip_pose(1, snapshot.q)"))
    user.press("j")
    jog(user, "e", until=f"snapshot.site.tip_pose(1, snapshot.q)[2, 3] > {before[2, 3] + 0.01}")
    after = np.array(user.ask("snapshot.site.tip_pose(1, snapshot.q)"))
    assert after[:2] == pytest.approx(before[:2], abs=2e-3)


def test_a_slider_stops_short_of_a_wire_until_the_guard_is_off_and_two_phases_raise_the_alarm(user):
    calm = user.screen()
    x, y, width, height = user.find("Shoulder")
    user.click_at(x + width * 270 / 720 + 3, y + height / 2)
    assert not user.ask("snapshot.moving") and user.joints()[1] == -math.pi / 2
    lean_onto_the_wire(user)
    user.wait("snapshot.q[1] > -1.4 and not snapshot.moving")
    assert user.ask("snapshot.hazards") == user.ask("list(scene.highlight.parts)") == []
    user.wait("f'{snapshot.nearest.metres * 1000:.0f} mm' in [label.text for label in scene.labels()]")

    user.click_at(x + width * 170 / 720, y + height / 2)
    user.wait("snapshot.q[1] < -1.5")
    user.click("Job")
    user.click("Back to the start")
    user.click("Move")
    user.click("Guard")
    user.wait_to_read("GUARD OFF")
    lean_onto_the_wire(user)
    user.wait_to_read("PHASE A: left")
    touching = user.screen()
    assert pixels_of(YELLOW, touching) > pixels_of(YELLOW, calm) + 4000
    assert user.ask("scene.highlight.parts['wire-a'] == scene.highlight.arms[0]")
    assert pixels_of(ALARM, touching, within=4) < 100

    user.click("right")
    lean_onto_the_wire(user)
    user.wait_to_read("PHASE-TO-PHASE FAULT")
    user.wait_to_read("PHASE C: right")
    alarmed = user.screen()
    assert pixels_of(ALARM, alarmed, within=4) > 20_000
    assert pixels_of(RED, alarmed, within=20) > 2000

    user.click("Job")
    user.click("Back to the start")
    user.wait("not scene.highlight.parts and 'PHASE-TO-PHASE FAULT' not in words")
    assert pixels_of(YELLOW, user.screen()) <= pixels_of(YELLOW, calm)


def test_the_tool_is_dragged_by_its_ring_and_the_guard_holds_it_back_with_beeps(display, tmp_path):
    (tmp_path / "openal.ini").write_text(
        f"[general]\nchannels=mono\nsample-type=int16\n[wave]\nfile={tmp_path}/heard.wav"
    )
    variables = {"ALSOFT_DRIVERS": "wave", "ALSOFT_CONF": str(tmp_path / "openal.ini")}
    with User(display, tmp_path, "open", BENCH, **variables) as user:
        user.press("3")
        tip = "snapshot.site.tip_pose(1, snapshot.q)[:3, 3]"
        before, (x, y) = np.array(user.ask(tip)), user.ask(f"desktop.rig.pixel_of({tip})")
        user.point(x, y)
        user.xdotool("mousedown", 1)
        user.wait("snapshot.feedback[1].engaged")
        user.point(x + 15, y + 15)
        user.wait(f"np.allclose(desktop.rig.pixel_of({tip}), ({x + 15}, {y + 15}), atol=1) and not snapshot.moving")
        assert user.ask(tip)[2] == pytest.approx(before[2], abs=1e-3)
        assert loudest(tmp_path) < 10
        user.point(x, y - 110)
        user.wait_to_read("The right arm is held back")
        user.wait("snapshot.feedback[1].closeness > 0.8")
        user.settle(0.5)
        assert loudest(tmp_path) > 3000 and not user.ask("snapshot.hazards")
        user.xdotool("mouseup", 1)
        user.wait("not snapshot.feedback[1].engaged and not snapshot.moving")


def loudest(folder):
    return np.abs(np.fromfile(folder / "heard.wav", "<i2", offset=100).astype(int)).max(initial=0)


def test_a_saved_scenario_is_loaded_again_and_a_real_camera_is_shown_upright(start, tmp_path):
    scenario, film = tmp_path / "site.yaml", write_film(tmp_path / "film.mp4", [PEN] * 2)
    scenario.write_text(WIRES.read_text())
    with start("open", scenario, "--camera", film) as user:
        user.press("Tab", "l")
        user.wait("time.monotonic() - screen.camera.picture.arrived > 1")
        corner = np.asarray(user.screen())[:, 1100]
        assert corner[95].max() < 8 and corner[300] == pytest.approx(0.45 * np.array(PEN), abs=6)
        scenario.write_text(WIRES.read_text().replace("radius: 0.008", "radius: thin"))
        user.wait_to_read("The site stays as it was")
        for text in (
            WIRES.read_text().replace("0.65, 0.45, 0.2", "0.65, 0.2, 0.2"),
            WIRES.with_name("dead.yaml").read_text(),
        ):
            before, old = user.screen().crop((320, 46, 940, 400)), user.ask("id(snapshot.site.scenario)")
            scenario.write_text(text)
            user.wait(f"id(snapshot.site.scenario) != {old}")
            assert changed(before, user.screen().crop((320, 46, 940, 400))) > 0.003
        user.press("n")
        user.wait_to_read("Bookmarked")
    assert len(list(tmp_path.glob("runs/*/run.mcap"))) == 3


def test_waypoints_are_taught_edited_saved_played_and_loaded_again(start, tmp_path):
    with start("open", WIRES) as user:
        at_start = user.joints()
        user.press("k")
        jog(user, "y", until="snapshot.q[5] > 0.05")
        jogged = user.joints()
        user.press("k", "k", "Delete")
        user.wait("[each.name for each in snapshot.waypoints] == ['P1', 'P2']")
        user.click("P1")
        user.click("Faster")
        user.wait("snapshot.waypoints[0].seconds == 2.5")
        user.click("Down")
        user.wait("snapshot.waypoints[1].name == 'P1'")
        user.click("Save")
        user.wait("snapshot.waypoints_saved")
        saved = yaml.safe_load((tmp_path / "wires-waypoints.yaml").read_text())["waypoints"]
        assert saved[0]["joints_deg"]["left"] == pytest.approx(np.degrees(jogged[:6]), abs=1e-5)
        user.press("l", "p")
        user.wait(f"np.allclose(snapshot.q, {at_start.tolist()}, atol=1e-9) and not snapshot.moving")
        user.wait_to_read("Joint speed")
        assert pixels_of((227, 220, 122), user.screen().crop((0, 520, 1280, 720))) > 50
    with start("open", WIRES) as user:
        assert user.ask("[each.name for each in snapshot.waypoints]") == ["P2", "P1"]


def test_a_picked_target_is_shown_and_moves_nothing_until_it_is_confirmed(user):
    user.press("3")
    at_start, before = user.joints(), user.screen()
    lid = user.ask("desktop.rig.pixel_of(np.array([0.65, 0.45, 0.4]))")
    user.click_at(*lid)
    assert user.ask("snapshot.question") is None
    for answer in ("x", "Return"):
        user.press("m")
        user.click_at(*lid)
        user.wait_to_read("Please confirm")
        user.wait("not scene.stage.ghost.arms[0].is_hidden()")
        assert changed(before, user.screen()) > 0.02
        assert (user.joints() == at_start).all()
        user.press(answer)
        user.wait("snapshot.question is None and not snapshot.moving")
    assert math.dist(user.ask("snapshot.site.tip_pose(0, snapshot.q)[:3, 3]"), (0.65, 0.45, 0.4)) < 0.2


def test_the_job_shows_its_steps_and_leaves_a_pen_trace(user):
    assert pixels_of(PEN, user.screen()) == 0
    user.press("p")
    user.wait_to_read("No waypoint has been taught yet")
    user.click("Job")
    user.wait_to_read("Draw a line")
    user.click("Run the job")
    user.wait_to_read("2 OF 2 STEPS DONE")
    assert pixels_of(PEN, user.screen()) > 20
    user.click("Site")
    user.click("spare-blade")
    user.wait("snapshot.site.state.open_switches == {'spare-blade'}")


@pytest.mark.parametrize("size", [(1900, 1000), (800, 500)])
def test_the_layout_follows_the_window(user, size):
    user.xdotool("windowsize", user.window, *size)
    user.wait(f"tuple(base.win.size) == {size}")
    user.settle()
    user.xdotool("keydown", "y")
    user.wait("snapshot.moving")
    user.click_at(size[0] - 60, 18)  # the stop button
    user.wait("not snapshot.moving")
    assert user.joints()[5] < 6


def test_real_arms_show_their_state_and_move_only_once_control_is_taken(start):
    with start("real", WIRES.with_name("dead.yaml")) as user:
        user.wait_to_read("MIRRORING")
        user.wait("arms.threads")
        assert user.ask("main_thread not in arms.threads")
        user.ask("arms.state.update(force=np.array([0, 30, 40, 0, 0, 0.0]), safety_mode='PROTECTIVE_STOP')")
        user.wait("'50 N' in [label.text for label in scene.labels()]")
        user.wait_to_read("controller reports: protective stop")
        for label in ("Power on", "Release brakes", "Release a protective stop"):
            user.click(label)
        user.wait("len(arms.requests) == 3")
        assert [what for what, _ in user.ask("arms.requests")] == [
            "power_on",
            "release_brakes",
            "release_protective_stop",
        ]

        user.ask("arms.state.update(force=np.zeros(6), safety_mode='NORMAL')")
        live = user.screen()
        user.ask("arms.state.update(stale=True, age=2.0)")
        for text in ("NO DATA", "STALE: left", "unknown"):
            user.wait_to_read(text)
        assert changed(live.crop((320, 200, 1280, 720)), user.screen().crop((320, 200, 1280, 720))) > 0.005
        user.ask("arms.state.update(stale=False)")

        at_start = user.joints()
        jog(user, "y", until="'Take control of the arms first' in words")
        user.press("b")
        jog(user, "y", until="snapshot.ghost[5] > 0.1")
        user.press("k", "b", "p")
        assert (user.joints() == at_start).all()
        user.click("Arms")
        user.click("Take control")
        user.wait_to_read("matches the scenario")
        assert not user.ask("arms.engaged")
        user.press("Return")
        user.wait_to_read("IN CONTROL")
        user.press("p")
        user.wait_to_read("Send the waypoints")
        user.press("Return")
        user.wait("snapshot.q[5] > 0.05")
        user.press("space")
        user.wait_to_read("MIRRORING")


def test_the_window_closes_cleanly_after_its_seconds(display, tmp_path):
    result = liveline("open", WIRES, "--seconds", 0.2, folder=tmp_path, display=display)
    (recording,) = [path.relative_to(tmp_path) for path in tmp_path.rglob("*") if path.is_file()]
    assert (result.returncode, result.stdout) == (0, f"Recorded in {recording}\n")
    assert result.stderr == ""


def test_a_missing_scenario_is_one_message(display, tmp_path):
    result = liveline("open", "nowhere.yaml", folder=tmp_path, display=display)
    assert result.returncode == 2
    assert result.stderr.startswith("liveline: nowhere.yaml") and result.stderr.count("\n") == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only X11 has no display once DISPLAY is unset")
def test_with_no_display_it_says_so_and_runs_the_job(tmp_path):
    result = liveline("open", WIRES, folder=tmp_path)
    assert result.returncode == 0, result.stderr
    assert "no display" in result.stderr
    assert list(tmp_path.rglob("report.html"))
