"""Carrying out the operator's commands, or refusing them in words."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import assert_never

from game.control import commands as ask
from game.control.authority import Authority
from game.control.dialogue import Dialogue, Question
from game.control.instructor import instruct, let_go
from game.control.moved_site import take_in
from game.control.movers import Movers
from game.control.pictures import preview_of
from game.control.pointing import pointing_motion
from game.control.teaching import Waypoints
from game.errors import InputError, LivelineError, PlanningError, unknown_name
from game.kinematics.trajectory import Trajectory


class Orders:
    def __init__(self, movers: Movers, authority: Authority, dialogue: Dialogue, waypoints: Waypoints) -> None:
        self._movers, self._authority, self._dialogue, self._waypoints = movers, authority, dialogue, waypoints
        self._feed_problem: str | None = None
        self._unusable_poses: str | None = None
        self._shown: Question | str | None = None

    @property
    def question(self) -> str | None:
        if claim := self._movers.arms.driver.unconfirmed:
            return f"Confirm on the real site: {claim}?"
        return self._dialogue.question.text if self._dialogue.question else None

    def take_frame(self, commands: Sequence[ask.Command], late: float) -> None:
        """Take one frame's commands, given `late` seconds after the last step."""
        commands = self._movers.conditions.link.carry(commands, self._dialogue.time + late)
        # A stop outranks whatever came in the same frame.
        for command in sorted(commands, key=lambda command: isinstance(command, ask.Stop)):
            self.obey(command)
        self._movers.active.teleoperation.end_frame(self._dialogue.time + late)
        self._steer(late)
        self._shown = self._asked

    def obey(self, command: ask.Command) -> str | None:
        """Return why the command was refused, if it was."""
        try:
            self._obey(command)
        except LivelineError as error:
            self._dialogue.say(str(error), True)
            return str(error)
        return None

    def stop(self) -> None:
        self._dialogue.question = None
        self._movers.stop()
        self._authority.release()

    @property
    def _asked(self) -> Question | str | None:
        """Two plans can be proposed in the same words, so a question is not known by its text."""
        return self._movers.arms.driver.unconfirmed or self._dialogue.question

    def _obey(self, command: ask.Command) -> None:
        movers, active, dialogue = self._movers, self._movers.active, self._dialogue
        driver = active.driver
        if hasattr(command, "arm") and not 0 <= command.arm < len(driver.site.arms):
            raise InputError(f"there is no arm number {command.arm + 1}")
        match command:
            case ask.Stop():
                self.stop()
            case ask.MoveHand() | ask.Jog() | ask.MoveJoint():
                active.teleoperation.hands[command.arm].hear(command)
            case ask.PullTrigger(arm):
                self._pull_trigger(arm)
            case ask.PickTarget(arm, point, normal):
                self._before_planning()
                self._propose(pointing_motion(driver.site, driver.q, arm, point, normal), "Move there?")
            case ask.PlayWaypoints(index):
                self._before_planning()
                motion = self._waypoints.motion(driver.site, driver.q, index, active.guarded)
                if driver.real:
                    self._propose(motion, "Send the waypoints to the real arms?")
                else:
                    active.start(active.prepared(motion))
            case ask.Confirm() | ask.Cancel():
                self._answer(isinstance(command, ask.Confirm))
            case ask.Retreat():
                self._require_control()
                active.retreat()
            case ask.RunJob():
                movers.use_ghost(False)
                dialogue.question = None
                self._require_may_move()
                movers.arms.run_job()
            case ask.SetGuard(on):
                self._set_guard(on)
            case ask.Reset():
                movers.reset()
                dialogue.question = self._unusable_poses = None
            case ask.Teach() | ask.EditWaypoint() | ask.DeleteWaypoint() | ask.SaveWaypoints():
                dialogue.say(self._waypoints.apply(command, driver.q))
            case ask.UseGhost(on):
                dialogue.question = None
                movers.use_ghost(on)
            case ask.TakeControl(then_run_job):
                self._authority.take(movers.arms.driver.site, then_run_job)
            case ask.ReleaseControl():
                self._authority.commanded()
                self.stop()
            case ask.AskController(arm, action):
                request = getattr(self._authority.commanded(), action.name.lower())
                dialogue.await_reply(request(driver.site.arms[arm].name))
            case ask.SetGripper(arm, opening):
                self._set_gripper(arm, opening)
            case ask.SetSwitch(switch, is_open):
                self._set_switch(switch, is_open)
            case ask.MoveParts():
                self._move_parts(command)
            case ask.FeedFault(problem):
                self._feed_problem = problem
                self._stop_for_feed(problem)
            case ask.SetFreeWork() | ask.Restore() | ask.SetWind() | ask.SetLink() | ask.SeizeBolt() | ask.Misalign():
                instruct(movers, dialogue, command)
            case _:
                assert_never(command)

    def _steer(self, late: float) -> None:
        active, question = self._movers.active, self._dialogue.question
        try:
            if active.teleoperation.engaged:
                self._require_may_move()
            active.steer(late)
        except LivelineError as error:
            active.teleoperation.forget()
            self._dialogue.say(str(error), True)
        if question and question.preview and active.driver.steered:
            self._dialogue.question = None

    def _require_control(self) -> None:
        if self._movers.conditions.link.down_since is not None:
            raise PlanningError("the link to the arms is down")
        if self._movers.active.driver.real:
            self._authority.require_control(self._movers.arms.driver.reading)

    def _require_may_move(self) -> None:
        self._require_control()
        if (problem := self._feed_problem or self._unusable_poses) and not self._movers.ghost:
            raise PlanningError(f"only a retreat is possible while the vision feed is at fault: {problem}")

    def _before_planning(self) -> None:
        active, self._dialogue.question = self._movers.active, None
        self._require_may_move()
        active.require_idle()
        active.job.pause()
        active.leave_step()

    def _propose(self, motion: Trajectory, text: str) -> None:
        mover = self._movers.active
        stage = mover.prepared(motion)
        text = f"{text} It takes {stage.trajectory.duration:.1f} s."
        self._dialogue.question = Question(text, lambda: mover.start(stage), preview_of(stage.site, stage.trajectory))

    def _answer(self, yes: bool) -> None:
        """Answer the question that the operator was shown, never one that has come up since."""
        question, arms = self._dialogue.question, self._movers.arms
        if self._shown != self._asked:
            return
        self._dialogue.question = None
        arms.job.replanning = False
        if arms.driver.unconfirmed and yes:
            arms.driver.confirm()
        elif arms.driver.unconfirmed:
            self.stop()
        elif question and yes:
            if question.preview:
                self._require_may_move()
            question.on_yes()

    def _set_guard(self, on: bool) -> None:
        active = self._movers.active
        if active.driver.real:
            raise PlanningError("real arms are always guarded")
        if on and not active.guarded:
            self._dialogue.question = None
            active.stop()
        active.guarded = on
        self._dialogue.say("The guard is on" if on else "The guard is off: the arms will follow you into a hazard")

    def _pull_trigger(self, arm: int) -> None:
        active = self._movers.active
        self._require_may_move()
        active.require_steerable()
        if active.by_hand.busy or (not self._movers.ghost and active.by_hand.pull_trigger(arm)):
            return
        self._set_gripper(arm, float(active.driver.openings[arm] < 0.5 or bool(active.driver.site.state.held_by(arm))))

    def _set_gripper(self, arm: int, opening: float) -> None:
        active = self._movers.active
        site = active.driver.site
        if not math.isfinite(opening):
            raise InputError(f"a gripper's opening is between 0 and 1, not {opening}")
        self._require_control()
        if not active.driver.steered:
            active.require_idle()
        thing = site.state.held_by(arm)
        if not thing and opening < 1 and (part := active.driver.part_at_fingers(arm)):
            name = site.arms[arm].name
            raise PlanningError(f"the {name} arm's fingers could close on {part}; go to the mark, or draw back")
        takes_hold_again = opening <= 0 < active.driver.openings[arm]
        if thing and not takes_hold_again:
            if not (self._movers.conditions.free_work and active is self._movers.arms and opening > 0.5):
                raise PlanningError(f"the {site.arms[arm].name} arm would drop {thing}")
            let_go(active, self._dialogue, arm, thing)
        self._dialogue.await_reply(active.driver.grip(arm, min(max(opening, 0.0), 1.0)))

    def _set_switch(self, switch: str, is_open: bool) -> None:
        """What makes the site more dangerous counts at once. What makes it safer waits for confirmation."""
        driver = self._movers.arms.driver
        switches = driver.site.scenario.inventory.switches
        if switch not in switches:
            raise InputError(unknown_name("switch", switch, switches))

        def apply() -> None:
            site = driver.site
            opened = site.state.open_switches | {switch} if is_open else site.state.open_switches - {switch}
            if driver.busy:
                self.stop()
            self._movers.use_ghost(False)
            self._dialogue.question = None
            driver.replace_site(site.changed(replace(site.state, open_switches=opened), site.permits))

        if is_open and driver.real:
            self._dialogue.question = Question(f"Confirm on the real site: {switch} is open?", apply)
        else:
            apply()

    def _move_parts(self, command: ask.MoveParts) -> None:
        dialogue, movers = self._dialogue, self._movers
        try:
            reason, self._unusable_poses = take_in(movers.arms, command.poses), None
        except InputError as error:
            if self._unusable_poses is None:
                self._stop_for_feed(str(error))
            self._unusable_poses = str(error)
            return
        if movers.ghost:
            movers.ghost.driver.replace_site(movers.arms.driver.site)
        if dialogue.question and dialogue.question.preview:
            dialogue.question = None
        if reason:
            dialogue.say(f"Stopped: {reason}", True)

    def _stop_for_feed(self, problem: str | None) -> None:
        if problem:
            job = self._movers.arms.job
            job.failure = problem if job.running else job.failure
            self.stop()
        self._dialogue.say(f"Stopped: {problem}" if problem else "The vision feed is back", bool(problem))
