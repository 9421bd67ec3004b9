"""The pages of the side panel."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from game.control import commands as c
from game.control.arms import ArmState
from game.control.commands import ControllerAction, JogFrame, Lock
from game.control.snapshot import Control, Snapshot
from game.kinematics.arm import JOINT_NAMES
from game.scenario.movables import Skill
from game.view import theme
from game.view.actions import ChooseArm, ChooseWaypoint, Do, Page
from game.view.console import Console
from game.view.panels import Button, Buttons, Entry, Heading, Listing, Row, Slider, Text, Value, buttons
from game.view.theme import Tone
from game.view.wording import say, sentence, signed, spoken, translated

TIME_STEP = 0.5


def _move(snapshot: Snapshot, console: Console) -> Iterator[Row]:
    site, arm, on_ghost = snapshot.site, console.arm, snapshot.ghost is not None
    q = snapshot.q if snapshot.ghost is None else snapshot.ghost
    free = on_ghost or snapshot.control in (Control.SIMULATED, Control.IN_CONTROL)
    yield _arm_choice(snapshot, console)
    for joint, (name, colour) in enumerate(zip(JOINT_NAMES, theme.JOINTS, strict=True)):
        degrees, (low, high) = round(math.degrees(q[6 * arm + joint]), 1), site.joint_limits[6 * arm + joint].tolist()
        action = c.MoveJoint(arm, joint, math.radians(degrees))
        yield Slider(sentence(spoken(name)), signed(degrees, 1) + "°", action.angle, low, high, action, colour, free)
    yield Value(say("Tip, m"), "   ".join(signed(metres, 3) for metres in site.tip_pose(arm, q)[:3, 3].tolist()))
    tool, thing = site.state.tool_of(arm), site.state.held_by(arm)
    yield Value(
        say("Tool"), say("{tool} with {thing}", tool=tool, thing=thing) if thing else translated(tool or "none")
    )
    yield Heading(say("Jog by, and drag along"))
    frames = {JogFrame.JOINTS: say("Joints"), JogFrame.WORLD: say("World axes"), JogFrame.TOOL: say("Tool axes")}
    yield Buttons(tuple(Button(name, frame, frame is console.jog_frame) for frame, name in frames.items()))
    yield lock_choice(console)
    yield Heading(say("Motion"))
    shut = snapshot.openings[arm] < 0.5
    item = site.scenario.inventory.items[tool] if tool else None
    grips = item is not None and (item.kind == "gripper" or item.skill is Skill.GRIP)
    yield buttons(
        Button(say("Pick a target"), Do.PICK, console.picking),
        Button(say("Open gripper") if shut else say("Close gripper"), c.SetGripper(arm, float(shut)), enabled=grips),
    )
    yield buttons(
        Button(say("Retreat"), Do.RETREAT),
        Button(say("Ghost"), Do.GHOST, on_ghost),
        Button(say("Guard"), Do.GUARD, snapshot.guard, snapshot.control is Control.SIMULATED),
    )


def _waypoints(snapshot: Snapshot, console: Console) -> Iterator[Row]:
    waypoints, chosen = snapshot.waypoints, console.chosen_waypoint(snapshot)
    yield Heading(say("Waypoints") if snapshot.waypoints_saved else say("Waypoints, not saved"))
    yield buttons(
        Button(say("Teach"), Do.TEACH),
        Button(say("Play all"), Do.PLAY, enabled=bool(waypoints)),
        Button(say("Save"), Do.SAVE, enabled=not snapshot.waypoints_saved),
    )
    if chosen is None:
        yield Text(say("Move the arms, or the ghost, to a pose. Then teach it as a waypoint."))
        return
    entries = (
        Entry(str(index + 1), waypoint.name, action=ChooseWaypoint(index), note=f"{waypoint.seconds:g} s")
        for index, waypoint in enumerate(waypoints)
    )
    yield Listing(tuple(entries), chosen)
    seconds = waypoints[chosen].seconds
    yield buttons(
        Button(say("Go there"), c.PlayWaypoints(chosen)),
        Button(say("Teach again"), c.Teach(chosen)),
        Button(say("Delete"), c.DeleteWaypoint(chosen)),
    )
    yield buttons(
        Button(say("Up"), c.EditWaypoint(chosen, new_index=chosen - 1), enabled=chosen > 0),
        Button(say("Down"), c.EditWaypoint(chosen, new_index=chosen + 1), enabled=chosen + 1 < len(waypoints)),
        Button(say("Faster"), c.EditWaypoint(chosen, seconds=seconds - TIME_STEP), enabled=seconds > TIME_STEP),
        Button(say("Slower"), c.EditWaypoint(chosen, seconds=seconds + TIME_STEP)),
    )


def _job(snapshot: Snapshot, console: Console) -> Iterator[Row]:
    job, count = snapshot.job, len(snapshot.job.steps)
    yield Heading(say("Job, {done} of {count} steps done", done=job.done, count=count) if count else say("Job"))
    yield buttons(
        Button(say("Pause"), Do.STOP, True)
        if job.running
        else Button(
            say("Resume") if 0 < job.done < count else say("Run the job"), Do.RUN_JOB, enabled=job.done < count
        ),
        Button(say("Back to the start"), c.Reset(), enabled=snapshot.control is Control.SIMULATED),
    )
    if not count:
        yield Text(say("This scenario has no job."))
        return
    entries = (
        Entry("✓", step, Tone.DIM)
        if index < job.done
        else Entry("▶", step, Tone.ACCENT)
        if index == job.done and job.running
        else Entry(str(index + 1), step)
        for index, step in enumerate(map(translated, job.steps))
    )
    yield Listing(tuple(entries), job.done)
    if job.done < count:
        step = job.steps[job.done]
        yield Text(say("Now: {step}", step=step) if job.running else say("Next: {step}", step=step), Tone.PLAIN)
    if snapshot.task and not job.running:
        arm = snapshot.site.arms[snapshot.task.arm].name
        yield Text(say("By hand, {arm} arm: {task}", arm=arm, task=snapshot.task.text), Tone.ACCENT)


def _site(snapshot: Snapshot, console: Console) -> Iterator[Row]:
    scenario, opened = snapshot.site.scenario, snapshot.site.state.open_switches
    rules = scenario.rules
    yield Heading(say("To earth / to a phase"))
    yield Value(say("Arms keep"), f"{rules.approach_to_earth:.2f} m / {rules.approach_to_phase:.2f} m")
    yield Value(say("Rod heads keep"), f"{rules.flashover_to_earth:.2f} m / {rules.flashover_to_phase:.2f} m")
    yield Value(say("Margin, on top"), f"{scenario.margin * 1000:.0f} mm")
    if scenario.inventory.switches:
        yield Heading(say("Switches"))
        yield Text(say("Choose one to tell the twin that someone has opened or closed it."))
        entries = (
            Entry(
                "○" if name in opened else "●",
                translated(name),
                action=c.SetSwitch(name, name not in opened),
                note=say("open") if name in opened else say("closed"),
            )
            for name in scenario.inventory.switches
        )
        yield Listing(tuple(entries))


def _arms(snapshot: Snapshot, console: Console) -> Iterator[Row]:
    control, state = snapshot.control, snapshot.arms[console.arm]
    may_ask = control in (Control.READY, Control.IN_CONTROL)
    yield Heading(say("Control"))
    if control is Control.MIRRORING:
        yield Text(say("The twin only follows the arms. To move them, connect with commanding allowed (--command)."))
    else:
        yield buttons(
            Button(say("Take control"), c.TakeControl(), enabled=control is Control.READY),
            Button(say("Release"), c.ReleaseControl(), enabled=control is Control.IN_CONTROL),
        )
    yield Heading(say("Controller"))
    yield _arm_choice(snapshot, console)
    good = Tone.DIM if state.stale else Tone.GOOD
    yield Value(say("Robot mode"), spoken(state.robot_mode), good if state.robot_mode == "RUNNING" else Tone.CAUTION)
    yield Value(say("Safety mode"), spoken(state.safety_mode), good if is_normal(state) else Tone.DANGER)
    yield (
        Value(say("Data"), say("stale for {seconds:.1f} s", seconds=state.age), Tone.DANGER)
        if state.stale
        else Value(say("Data"), say("up to date"), Tone.GOOD)
    )
    yield Value(say("Tool force"), f"{np.linalg.norm(state.force[:3]):.0f} N")
    yield Value(say("Tool torque"), f"{np.linalg.norm(state.force[3:]):.1f} N m")

    def request(label: str, action: ControllerAction) -> Button:
        return Button(label, c.AskController(console.arm, action), enabled=may_ask)

    yield Heading(say("Ask the controller to"))
    yield buttons(
        request(say("Power on"), ControllerAction.POWER_ON),
        request(say("Release brakes"), ControllerAction.RELEASE_BRAKES),
    )
    yield buttons(request(say("Release a protective stop"), ControllerAction.RELEASE_PROTECTIVE_STOP))
    yield Text(say("Stop does not replace the hardware emergency stop."))


PAGES: dict[Page, Callable[[Snapshot, Console], Iterator[Row]]] = {
    Page.MOVE: _move,
    Page.WAYPOINTS: _waypoints,
    Page.JOB: _job,
    Page.SITE: _site,
    Page.ARMS: _arms,
}


def _arm_choice(snapshot: Snapshot, console: Console) -> Buttons:
    arms = enumerate(snapshot.site.arms)
    return Buttons(tuple(Button(translated(arm.name), ChooseArm(index), index == console.arm) for index, arm in arms))


def lock_choice(console: Console) -> Buttons:
    return Buttons(tuple(Button(lock_name(lock), lock, lock is console.lock) for lock in Lock))


def lock_name(lock: Lock) -> str:
    return say("Free") if lock is Lock.NONE else say("Position") if lock is Lock.POSITION else lock.name


def is_normal(state: ArmState) -> bool:
    return state.safety_mode in ("NORMAL", "REDUCED")
