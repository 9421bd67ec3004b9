"""The core: commands go in, and snapshots come out, in fixed steps on a clock that is handed in."""

import math
from collections.abc import Iterable
from pathlib import Path

from game.arrays import Floats
from game.control.arms import Arms
from game.control.authority import Authority
from game.control.commands import Command, RunJob
from game.control.dialogue import Dialogue
from game.control.forces import pushes
from game.control.movers import Movers
from game.control.orders import Orders
from game.control.pictures import opening_shown
from game.control.simulated import SimulatedArms
from game.control.snapshot import Exchange, JobProgress, Observer, Snapshot, Tick
from game.control.teaching import Waypoints
from game.control.watch import Watch
from game.safety.events import Event, Kind
from game.safety.hazards import hazards_at
from game.safety.instant import Instant
from game.safety.worksite import Worksite

STEP = 0.008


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
        self._origin, self._steps, self._observer = now, 0, observer
        self._dialogue = Dialogue()
        self._authority = Authority(arms, site, self._dialogue)
        self._waypoints = Waypoints(site.scenario, waypoints_file)
        self._movers = Movers(arms, site, now, self._dialogue, self._change_site, steps_done)
        self._orders = Orders(self._movers, self._authority, self._dialogue, self._waypoints)
        # The time at which a real sample arrives says too little about the arm's speed to judge it.
        self._watch = Watch(site, self._movers.arms.driver.q, judge_speeds=arms.simulated)
        self._tick(site)
        self.snapshot = self._show((), self._watch.new_events())

    @property
    def events(self) -> list[Event]:
        """Everything that has happened so far."""
        return self._watch.monitor.events

    @property
    def least_gap(self) -> float:
        return self._watch.monitor.least_gap

    @property
    def job_failure(self) -> str | None:
        return self._movers.arms.job.failure

    def advance(self, now: float, commands: Iterable[Command] = ()) -> Snapshot:
        """Catch up with the clock, then take this frame's commands."""
        self._movers.arms.driver.begin_frame()
        for _ in range(math.floor((now - self._origin) / STEP + 1e-9) - self._steps):
            self._step()
        events, orders = self._watch.new_events(), tuple(commands)
        self._stop_for_hazards(events)
        self._dialogue.report_replies()
        self._orders.take_frame(orders, now - self._origin - self._time)
        seen = self.snapshot = self._show(orders, events)
        free = self._movers.conditions.free_work
        self._movers.arms.driver.pushes = pushes(seen.site, seen.q, seen.hazards) if free else {}
        return self.snapshot

    def close(self) -> Path | None:
        """Keep waypoints that were not saved. Returns the file that holds them, if there were any."""
        return self._waypoints.rescue()

    @property
    def _time(self) -> float:
        return self._steps * STEP

    def _step(self) -> None:
        self._steps += 1
        self._dialogue.time, mover = self._time, self._movers.arms
        before = mover.driver.reading
        self._movers.read(self._origin + self._time)
        reading = mover.driver.reading
        self._watch.add(self._time, mover.driver.q)
        self._tick(mover.driver.site)
        if reading.stop_reason not in ("", before.stop_reason):
            self._dialogue.say(f"Stopped: {reading.stop_reason}", True)
        if before.in_control and not reading.in_control:
            mover.lose_control()
            self._dialogue.question = None
        if self._authority.job_follows and (reading.in_control or reading.stop_reason):
            self._authority.job_follows, mover.job.failure = False, reading.stop_reason or None
            if reading.in_control:
                mover.job.failure = self._orders.obey(RunJob())
        self._movers.step()

    def _stop_for_hazards(self, events: list[Event]) -> None:
        """A proved motion shows no hazard, so a real arm that does is not where we think."""
        hazards, mover = [event.hazard for event in events if not event.hazard.permitted], self._movers.arms
        if hazards and mover.driver.real and mover.driver.busy and not mover.retreating:
            self._orders.stop()
            mover.job.failure = str(hazards[0])
            self._dialogue.say(f"Stopped: {hazards[0]}", True)

    def _change_site(self, site: Worksite, jump_to: Floats | None) -> None:
        if jump_to is None:
            self._watch.change_site(site)
        else:
            self._watch.jump(site, jump_to)
        self._tick(site, jump_to is not None)

    def _tick(self, site: Worksite, jumped: bool = False) -> None:
        if self._observer:
            driver = self._movers.arms.driver
            self._observer(Tick(self._time, site, driver.reading, driver.setpoint, jumped))

    def _show(self, commands: tuple[Command, ...], events: list[Event]) -> Snapshot:
        mover, active, ghost, dialogue = self._movers.arms, self._movers.active, self._movers.ghost, self._dialogue
        driver, job = mover.driver, mover.job
        instant = Instant(driver.site, driver.q)
        limits = [hazard for hazard in self._watch.monitor.present if hazard.kind is Kind.LIMIT]
        snapshot = Snapshot(
            time=self._time,
            site=driver.site,
            q=driver.q,
            arms=self._movers.conditions.link.as_seen(driver.reading.arms, self._time),
            openings=tuple(opening_shown(driver.site, arm, opening) for arm, opening in enumerate(driver.openings)),
            moving=any(each.driver.busy or each.by_hand.busy for each in (mover, active)),
            control=self._authority.control(driver.reading),
            guard=active.guarded,
            hazards=tuple(sorted([*hazards_at(instant), *limits], key=lambda hazard: hazard.rank, reverse=True)),
            new_events=tuple(events),
            nearest=instant.nearest(),
            tightest=instant.tightest(),
            job=JobProgress(
                tuple(step.name for step in driver.site.scenario.spec.job), job.done, job.running, job.progress.order
            ),
            pen=driver.stage.pen if driver.stage else None,
            waypoints=self._waypoints.all,
            waypoints_saved=self._waypoints.saved,
            ghost=ghost.driver.q if ghost else None,
            preview=dialogue.question.preview if dialogue.question else None,
            question=self._orders.question,
            messages=tuple(dialogue.messages),
            feedback=active.teleoperation.feedback(),
            task=mover.by_hand.task,
            runaway=mover.emergency.running,
        )
        if self._observer:
            self._observer(Exchange(commands, snapshot, self.events))
        return snapshot
