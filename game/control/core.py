"""The core: commands go in, and snapshots come out, in fixed steps on a clock that is handed in."""

import math
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, assert_never

import numpy as np

from game.control import commands as ask
from game.control.arms import Arms, RealArms
from game.control.driver import Driver
from game.control.gate import require_fit_for_commanding
from game.control.manual import pointing_motion
from game.control.mover import Mover
from game.control.pictures import opening_shown, preview_of
from game.control.simulated import SimulatedArms
from game.control.snapshot import Control, Exchange, Feedback, JobProgress, Message, Observer, Preview, Snapshot, Tick
from game.control.teaching import Waypoints
from game.control.watch import Watch
from game.errors import InputError, LivelineError, PlanningError, unknown_name
from game.kinematics.trajectory import Trajectory
from game.safety.events import Event, Kind
from game.safety.hazards import hazards_at
from game.safety.instant import Instant
from game.safety.worksite import Worksite

STEP = 0.008


@dataclass(frozen=True)
class _Question:
    text: str
    on_yes: Callable[[], None]
    preview: Preview | None = None


class Core:
    def __init__(
        self,
        site: Worksite,
        arms: Arms | None = None,
        now: float = 0.0,
        waypoints_file: Path | None = None,
        observer: Observer | None = None,
        steps_done: int = 0,
    ) -> None:
        """With no `arms` they are simulated. `now` is on the clock that `advance` will be given."""
        arms = arms or SimulatedArms(site.start)
        self._real = arms if isinstance(arms, RealArms) else None
        if not arms.simulated and self._real is None:
            raise TypeError("arms that are not simulated must tell the gate how they stop")
        if self._real and self._real.commanding:
            require_fit_for_commanding(site, self._real.limits)
        self._origin, self._steps, self._observer = now, 0, observer
        self._messages: deque[Message] = deque(maxlen=8)
        self._waypoints = Waypoints(site.scenario, waypoints_file)
        self._mover = self._new_mover(arms, site)
        self._mover.steps_done = steps_done
        # The time at which a real sample arrives says too little about the arm's speed to judge it.
        self._watch = Watch(site, self._mover.driver.q, judge_speeds=arms.simulated)
        self._ghost: Mover | None = None
        self._question: _Question | None = None
        self._requests: list[Future[Any]] = []
        self._site_confirmed = self._job_follows_control = False
        self.snapshot = self._picture(self._watch.new_events())
        self._tick(site)
        if observer:
            observer(Exchange((), self.snapshot, self.events))

    @property
    def events(self) -> list[Event]:
        """Everything that has happened so far."""
        return self._watch.monitor.events

    @property
    def least_gap(self) -> float:
        return float(self._watch.monitor.least_gap)

    @property
    def job_failure(self) -> str | None:
        return self._mover.job_failure

    def advance(self, now: float, commands: Iterable[ask.Command] = ()) -> Snapshot:
        """Catch up with the clock, then take this frame's commands."""
        for _ in range(math.floor((now - self._origin) / STEP + 1e-9) - self._steps):
            self._step()
        events, orders = self._watch.new_events(), list(commands)
        self._stop_for_hazards(events)
        self._report_requests()
        if not any(isinstance(command, ask.Jog) for command in orders) and self._active.hands.no_jog():
            self._active.driver.stop()
        # A stop outranks whatever came in the same frame.
        for command in sorted(orders, key=lambda command: isinstance(command, ask.Stop)):
            self._obey_or_refuse(command)
        self.snapshot = self._picture(events)
        if self._observer:
            self._observer(Exchange(tuple(orders), self.snapshot, self.events))
        return self.snapshot

    def close(self) -> Path | None:
        """Keep waypoints that were not saved. Returns the file that holds them, if there were any."""
        return self._waypoints.rescue()

    @property
    def _time(self) -> float:
        return self._steps * STEP

    @property
    def _active(self) -> Mover:
        return self._ghost or self._mover

    def _new_mover(self, arms: Arms, site: Worksite) -> Mover:
        return Mover(Driver(arms, site, self._origin + self._time, self._change_site), self._say)

    def _change_site(self, site: Worksite) -> None:
        self._watch.change_site(site)
        self._tick(site)

    def _tick(self, site: Worksite, jumped: bool = False) -> None:
        if self._observer:
            self._observer(Tick(self._time, site, self._mover.driver.reading, self._mover.driver.setpoint, jumped))

    def _say(self, text: str, refusal: bool = False) -> None:
        text = text[:1].upper() + text[1:]
        if self._messages and self._messages[-1].text == text:
            self._messages.pop()
        self._messages.append(Message(self._time, text, refusal))

    def _step(self) -> None:
        self._steps += 1
        driver, time = self._mover.driver, self._time
        before = driver.reading
        driver.read(self._origin + time)
        self._watch.add(time, driver.q)
        self._tick(driver.site)
        if driver.reading.stop_reason not in ("", before.stop_reason):
            self._say(f"Stopped: {driver.reading.stop_reason}", True)
        if before.in_control and not driver.reading.in_control:
            self._mover.hands.forget()
            self._question = None
        if self._job_follows_control and (driver.reading.in_control or driver.reading.stop_reason):
            self._job_follows_control = False
            self._mover.job_failure = driver.reading.stop_reason or None
            if driver.reading.in_control:
                self._obey_or_refuse(ask.RunJob())
        self._mover.step(time)
        if self._ghost:
            self._ghost.driver.read(self._origin + time)
            self._ghost.step(time)

    def _stop_for_hazards(self, events: list[Event]) -> None:
        """A proved motion shows no hazard, so a real arm that does is not where we think."""
        hazards = [event.hazard for event in events if not event.hazard.permitted]
        if hazards and self._real and self._mover.driver.busy and not self._mover.retreating:
            self._stop()
            self._mover.job_failure = str(hazards[0])
            self._say(f"Stopped: {hazards[0]}", True)

    def _report_requests(self) -> None:
        for request in [request for request in self._requests if request.done()]:
            self._requests.remove(request)
            if (outcome := request.exception() or request.result()) and isinstance(outcome, str | Exception):
                self._say(str(outcome), isinstance(outcome, Exception))

    def _obey_or_refuse(self, command: ask.Command) -> None:
        try:
            self._obey(command)
        except LivelineError as error:
            self._say(str(error), True)

    def _obey(self, command: ask.Command) -> None:
        active = self._active
        driver = active.driver
        if hasattr(command, "arm") and not 0 <= command.arm < len(driver.site.arms):
            raise InputError(f"there is no arm number {command.arm + 1}")
        match command:
            case ask.Stop():
                self._stop()
            case ask.Jog() | ask.MoveJoint():
                self._by_hand(command)
            case ask.MoveHand() | ask.PullTrigger():
                pass
            case ask.PickTarget(arm, point, normal):
                self._before_planning()
                self._propose(pointing_motion(driver.site, driver.q, arm, point, normal), "Move there?")
            case ask.PlayWaypoints(index):
                self._before_planning()
                motion = self._waypoints.motion(driver.site, driver.q, index, active.guard)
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
                self._ghost, self._question = None, None
                self._require_control()
                self._mover.run_job()
            case ask.SetGuard(on):
                self._set_guard(on)
            case ask.Reset():
                self._reset()
            case ask.Teach() | ask.EditWaypoint() | ask.DeleteWaypoint() | ask.SaveWaypoints():
                self._say(self._waypoints.apply(command, driver.q))
            case ask.UseGhost(on):
                self._use_ghost(on)
            case ask.TakeControl(then_run_job):
                self._take_control(then_run_job)
            case ask.ReleaseControl():
                self._commanded()
                self._stop()
            case ask.AskController(arm, action):
                self._requests.append(getattr(self._commanded(), action.name.lower())(driver.site.arms[arm].name))
            case ask.SetGripper(arm, opening):
                self._set_gripper(arm, opening)
            case ask.SetSwitch(switch, is_open):
                self._set_switch(switch, is_open)
            case _:
                assert_never(command)

    def _stop(self) -> None:
        self._question, self._job_follows_control = None, False
        for mover in (self._mover, self._ghost):
            if mover:
                mover.stop()
        if self._real and self._real.commanding:
            self._real.disengage()

    def _commanded(self) -> RealArms:
        if self._real is None or not self._real.commanding:
            raise PlanningError(
                "the arms are only mirrored; connect with --command to move them"
                if self._real
                else "the arms are simulated"
            )
        return self._real

    def _require_control(self) -> None:
        if self._active.driver.real and self._commanded() and not self._mover.driver.reading.in_control:
            raise PlanningError("take control of the arms first")

    def _before_planning(self) -> None:
        self._question = None
        self._require_control()
        self._active.require_idle()
        self._active.leave_step()

    def _by_hand(self, command: ask.Jog | ask.MoveJoint) -> None:
        active, is_jog = self._active, isinstance(command, ask.Jog)
        values = command.velocity if isinstance(command, ask.Jog) else (command.angle,) * 6
        if len(values) != 6 or not np.isfinite(values).all() or not 0 <= getattr(command, "joint", 0) < 6:
            raise InputError("a jog is six finite numbers, and a slider one of six joints")
        if isinstance(command, ask.Jog):
            must_stop = active.hands.jog(command, self._time)
        else:
            must_stop = active.hands.slide(command, active.driver.q[6 * command.arm + command.joint])
        if must_stop:
            active.driver.stop()
        if active.hands.wanted and not (is_jog and not any(values)):
            try:
                self._require_control()
                if not active.hands.serving:
                    active.require_idle()
            except LivelineError:
                active.hands.forget()
                raise
            self._question = None

    def _propose(self, motion: Trajectory, text: str) -> None:
        mover = self._active
        stage = mover.prepared(motion)

        def start() -> None:
            self._require_control()
            mover.start(stage)

        text = f"{text} It takes {stage.trajectory.duration:.1f} s."
        self._question = _Question(text, start, preview_of(stage.site, stage.trajectory))

    def _answer(self, yes: bool) -> None:
        """Answer the question that the operator was shown, never one that has come up since."""
        question, driver = self._question, self._mover.driver
        if self.snapshot.question != self._question_text():
            return
        self._question = None
        if driver.unconfirmed and yes:
            driver.confirm()
        elif driver.unconfirmed:
            self._stop()
        elif question and yes:
            question.on_yes()

    def _question_text(self) -> str | None:
        if claim := self._mover.driver.unconfirmed:
            return f"Confirm on the real site: {claim}?"
        return self._question.text if self._question else None

    def _set_guard(self, on: bool) -> None:
        if self._active.driver.real:
            raise PlanningError("real arms are always guarded")
        if on and not self._active.guard:
            self._question = None
            self._active.stop()
        self._active.guard = on
        self._say("The guard is on" if on else "The guard is off: the arms will follow you into a hazard")

    def _reset(self) -> None:
        if self._real:
            raise PlanningError("real arms cannot be put back to the start")
        site = Worksite(self._mover.driver.site.scenario)
        self._watch.jump(site, site.start)
        self._tick(site, jumped=True)
        self._mover, self._ghost, self._question = self._new_mover(SimulatedArms(site.start), site), None, None

    def _use_ghost(self, on: bool) -> None:
        driver, self._question = self._mover.driver, None
        if on and not self._ghost:
            self._mover.require_idle()
            self._ghost = Mover(Driver(SimulatedArms(driver.q), driver.site, self._origin + self._time), self._say)
        elif not on:
            self._ghost = None

    def _take_control(self, then_run_job: bool) -> None:
        real = self._commanded()

        def engage() -> None:
            self._site_confirmed = True
            real.engage()
            self._job_follows_control = then_run_job

        if self._site_confirmed and not then_run_job:
            engage()
        else:
            title, job = self._mover.driver.site.scenario.title, " and run the job" if then_run_job else ""
            text = f"Take control{job}? Confirm that the real site matches the scenario '{title}'."
            self._question = _Question(text, engage)

    def _set_gripper(self, arm: int, opening: float) -> None:
        driver = self._active.driver
        self._require_control()
        self._active.require_idle()
        if thing := driver.site.state.held_by(arm):
            raise PlanningError(f"the {driver.site.arms[arm].name} arm would drop {thing}")
        if request := driver.grip(arm, min(max(opening, 0.0), 1.0)):
            self._requests.append(request)

    def _set_switch(self, switch: str, is_open: bool) -> None:
        """What makes the site more dangerous counts at once. What makes it safer waits for confirmation."""
        driver = self._mover.driver
        switches = driver.site.scenario.inventory.switches
        if switch not in switches:
            raise InputError(unknown_name("switch", switch, switches))

        def apply() -> None:
            site = driver.site
            opened = site.state.open_switches | {switch} if is_open else site.state.open_switches - {switch}
            changed = site.changed(replace(site.state, open_switches=opened), site.permits)
            if driver.busy:
                self._stop()
            self._ghost, self._question = None, None
            driver.adopt(changed)

        if is_open and self._real:
            self._question = _Question(f"Confirm on the real site: {switch} is open?", apply)
        else:
            apply()

    def _picture(self, events: list[Event]) -> Snapshot:
        driver, mover = self._mover.driver, self._mover
        instant = Instant(driver.site, driver.q)
        limits = [hazard for hazard in self._watch.monitor.present if hazard.kind is Kind.LIMIT]
        if self._real is None:
            control = Control.SIMULATED
        else:
            control = (
                Control.IN_CONTROL
                if driver.reading.in_control
                else Control.READY
                if self._real.commanding
                else Control.MIRRORING
            )
        return Snapshot(
            time=self._time,
            site=driver.site,
            q=driver.q,
            arms=driver.reading.arms,
            openings=tuple(opening_shown(driver.site, arm, opening) for arm, opening in enumerate(driver.openings)),
            moving=driver.busy or self._active.driver.busy,
            control=control,
            guard=self._active.guard,
            hazards=tuple(sorted([*hazards_at(instant), *limits], key=lambda hazard: hazard.rank, reverse=True)),
            new_events=tuple(events),
            nearest=instant.nearest(),
            tightest=instant.tightest(),
            job=JobProgress(
                tuple(step.name for step in driver.site.scenario.spec.job), mover.steps_done, mover.job_running
            ),
            pen=driver.stage.pen if driver.stage else None,
            waypoints=self._waypoints.all,
            waypoints_saved=self._waypoints.saved,
            ghost=self._ghost.driver.q if self._ghost else None,
            preview=self._question.preview if self._question else None,
            question=self._question_text(),
            messages=tuple(self._messages),
            feedback=(Feedback(),) * len(driver.site.arms),
        )
