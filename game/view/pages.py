"""The pages of the side panel."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from game.control import commands as c
from game.control.arms import ArmState
from game.control.commands import ControllerAction, JogFrame
from game.control.snapshot import Control, Snapshot
from game.kinematics.arm import JOINT_NAMES
from game.view import theme
from game.view.actions import ChooseArm, ChooseWaypoint, Do, Page
from game.view.console import Console
from game.view.panels import Button, Buttons, Entry, Heading, Listing, Row, Slider, Text, Value, buttons
from game.view.theme import Tone
from game.view.wording import signed, spoken

TIME_STEP = 0.5
_JOG_FRAMES = {JogFrame.JOINTS: "Joints", JogFrame.WORLD: "World axes", JogFrame.TOOL: "Tool axes"}


def _move(snapshot: Snapshot, console: Console) -> Iterator[Row]:
    site, arm, on_ghost = snapshot.site, console.arm, snapshot.ghost is not None
    q = snapshot.q if snapshot.ghost is None else snapshot.ghost
    free = on_ghost or snapshot.control in (Control.SIMULATED, Control.IN_CONTROL)
    yield Heading("Ghost" if on_ghost else "Arm")
    yield _arm_choice(snapshot, console)
    for joint, (name, colour) in enumerate(zip(JOINT_NAMES, theme.JOINTS, strict=True)):
        degrees, (low, high) = round(math.degrees(q[6 * arm + joint]), 1), site.joint_limits[6 * arm + joint]
        action = c.MoveJoint(arm, joint, math.radians(degrees))
        yield Slider(name.capitalize(), signed(degrees, 1) + "°", action.angle, low, high, action, colour, free)
    yield Value("Tip, m", "   ".join(signed(metres, 3) for metres in site.tip_pose(arm, q)[:3, 3]))
    yield Value("Tool", " with ".join(filter(None, [site.state.tool_of(arm), site.state.held_by(arm)])) or "none")
    yield Heading("Jog by")
    yield Buttons(tuple(Button(name, frame, frame is console.jog_frame) for frame, name in _JOG_FRAMES.items()))
    yield Heading("Motion")
    tool = site.state.tool_of(arm)
    grips = tool is not None and site.scenario.inventory.items[tool].kind == "gripper"
    yield buttons(
        Button("Pick a target", Do.PICK, console.picking),
        Button("Open gripper" if snapshot.openings[arm] < 0.5 else "Close gripper", Do.GRIPPER, enabled=grips),
    )
    yield buttons(
        Button("Retreat", Do.RETREAT),
        Button("Ghost", Do.GHOST, on_ghost),
        Button("Guard", Do.GUARD, snapshot.guard, snapshot.control is Control.SIMULATED),
    )


def _waypoints(snapshot: Snapshot, console: Console) -> Iterator[Row]:
    waypoints, chosen = snapshot.waypoints, console.chosen_waypoint(snapshot)
    yield Heading("Waypoints" if snapshot.waypoints_saved else "Waypoints, not saved")
    yield buttons(
        Button("Teach", Do.TEACH),
        Button("Play all", Do.PLAY, enabled=bool(waypoints)),
        Button("Save", Do.SAVE, enabled=not snapshot.waypoints_saved),
    )
    if chosen is None:
        yield Text("Move the arms, or the ghost, to a pose. Then teach it as a waypoint.")
        return
    entries = (
        Entry(str(index + 1), waypoint.name, action=ChooseWaypoint(index), note=f"{waypoint.seconds:g} s")
        for index, waypoint in enumerate(waypoints)
    )
    yield Listing(tuple(entries), chosen)
    seconds = waypoints[chosen].seconds
    yield buttons(
        Button("Go there", c.PlayWaypoints(chosen)),
        Button("Teach again", c.Teach(chosen)),
        Button("Delete", c.DeleteWaypoint(chosen)),
    )
    yield buttons(
        Button("Up", c.EditWaypoint(chosen, new_index=chosen - 1), enabled=chosen > 0),
        Button("Down", c.EditWaypoint(chosen, new_index=chosen + 1), enabled=chosen + 1 < len(waypoints)),
        Button("Faster", c.EditWaypoint(chosen, seconds=seconds - TIME_STEP), enabled=seconds > TIME_STEP),
        Button("Slower", c.EditWaypoint(chosen, seconds=seconds + TIME_STEP)),
    )


def _job(snapshot: Snapshot, console: Console) -> Iterator[Row]:
    job, count = snapshot.job, len(snapshot.job.steps)
    yield Heading(f"Job, {job.done} of {count} steps done" if count else "Job")
    yield buttons(
        Button("Pause", Do.STOP, True)
        if job.running
        else Button("Resume" if 0 < job.done < count else "Run the job", Do.RUN_JOB, enabled=job.done < count),
        Button("Back to the start", c.Reset(), enabled=snapshot.control is Control.SIMULATED),
    )
    if not count:
        yield Text("This scenario has no job.")
        return
    entries = (
        Entry("✓", step, Tone.DIM)
        if index < job.done
        else Entry("▶", step, Tone.ACCENT)
        if index == job.done and job.running
        else Entry(str(index + 1), step)
        for index, step in enumerate(job.steps)
    )
    yield Listing(tuple(entries), job.done)
    if job.done < count:
        yield Text(f"{'Now' if job.running else 'Next'}: {job.steps[job.done]}", Tone.PLAIN)


def _site(snapshot: Snapshot, console: Console) -> Iterator[Row]:
    scenario, opened = snapshot.site.scenario, snapshot.site.state.open_switches
    rules = scenario.rules
    yield Heading("To earth / to a phase")
    yield Value("Arms keep", f"{rules.approach_to_earth:.2f} m / {rules.approach_to_phase:.2f} m")
    yield Value("Rod heads keep", f"{rules.flashover_to_earth:.2f} m / {rules.flashover_to_phase:.2f} m")
    yield Value("Margin, on top", f"{scenario.margin * 1000:.0f} mm")
    if scenario.inventory.switches:
        yield Heading("Switches")
        yield Text("Click one to tell the twin that someone has opened or closed it.")
        entries = (
            Entry(
                "○" if name in opened else "●",
                name,
                action=c.SetSwitch(name, name not in opened),
                note="open" if name in opened else "closed",
            )
            for name in scenario.inventory.switches
        )
        yield Listing(tuple(entries))


def _arms(snapshot: Snapshot, console: Console) -> Iterator[Row]:
    control, state = snapshot.control, snapshot.arms[console.arm]
    may_ask = control in (Control.READY, Control.IN_CONTROL)
    yield Heading("Control")
    if control is Control.MIRRORING:
        yield Text("The twin only follows the arms. Connect with --command to move them.")
    else:
        yield buttons(
            Button("Take control", c.TakeControl(), enabled=control is Control.READY),
            Button("Release", c.ReleaseControl(), enabled=control is Control.IN_CONTROL),
        )
    yield Heading("Controller")
    yield _arm_choice(snapshot, console)
    good = Tone.DIM if state.stale else Tone.GOOD
    yield Value("Robot mode", spoken(state.robot_mode), good if state.robot_mode == "RUNNING" else Tone.CAUTION)
    yield Value("Safety mode", spoken(state.safety_mode), good if is_normal(state) else Tone.DANGER)
    yield (
        Value("Data", f"stale for {state.age:.1f} s", Tone.DANGER) if state.stale else Value("Data", "live", Tone.GOOD)
    )
    yield Value("Tool force", f"{np.linalg.norm(state.force[:3]):.0f} N")
    yield Value("Tool torque", f"{np.linalg.norm(state.force[3:]):.1f} N m")

    def request(label: str, action: ControllerAction) -> Button:
        return Button(label, c.AskController(console.arm, action), enabled=may_ask)

    yield Heading("Ask the controller to")
    yield buttons(
        request("Power on", ControllerAction.POWER_ON), request("Release brakes", ControllerAction.RELEASE_BRAKES)
    )
    yield buttons(request("Release a protective stop", ControllerAction.RELEASE_PROTECTIVE_STOP))
    yield Text("Stop does not replace the hardware emergency stop.")


PAGES: dict[Page, Callable[[Snapshot, Console], Iterator[Row]]] = {
    Page.MOVE: _move,
    Page.WAYPOINTS: _waypoints,
    Page.JOB: _job,
    Page.SITE: _site,
    Page.ARMS: _arms,
}


def _arm_choice(snapshot: Snapshot, console: Console) -> Buttons:
    arms = enumerate(snapshot.site.arms)
    return Buttons(tuple(Button(arm.name, ChooseArm(index), index == console.arm) for index, arm in arms))


def is_normal(state: ArmState) -> bool:
    return state.safety_mode in ("NORMAL", "REDUCED")
