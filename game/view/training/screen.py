"""The screen of an attempt: the one of live work, with the lesson in place of what would do the job."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from game.control.commands import Command
from game.control.snapshot import Snapshot
from game.safety.events import Hazard
from game.training.modes import Ending, Mode
from game.training.schedule import TITLES
from game.training.session import Help, Session
from game.view.actions import Action, Do, Page
from game.view.pages import PAGES
from game.view.panels import (
    Button,
    Buttons,
    Dashboard,
    Entry,
    Heading,
    Listing,
    Notice,
    Panel,
    Row,
    Text,
    Value,
    buttons,
)
from game.view.scene import Scene
from game.view.screen import Screen
from game.view.theme import Tone
from game.view.training.ghost import Ghost
from game.view.training.requests import NOT_FOR_TRAINEES, Ask, Cause, Tab, training_bindings
from game.view.training.words import minutes, mode_name
from game.view.wording import Verbatim, say, translated

LAST_MINUTE = 60.0


class TrainingScreen(Screen):
    def __init__(self, session: Session, with_instructor: bool = False) -> None:
        super().__init__(session.snapshot, training_bindings(session.mode, with_instructor), session.recorder)
        self.session, self.tab = session, Tab.LESSON
        self.ghost: Ghost | None = None
        self._with_instructor, self._handing_in, self._light = with_instructor, False, 1.0
        self._helps = session.mode is not Mode.EXAM
        if session.step and self._helps:
            self.console.arm = session.lesson.site.scenario.arm_index(session.step.arm)

    def act(self, action: Action, snapshot: Snapshot) -> list[Command]:
        match action:
            case Tab():
                self.tab = action
            case Ask.HINT:
                self.session.hint()
            case Ask.RETRY:
                self.session.retry()
            case Ask.HAND_IN:
                self._handing_in = True
            case Do.CONFIRM if self._handing_in:
                self.session.end(Ending.HANDED_IN)
            case Cause() if self._with_instructor:
                self.session.instructor.trigger(action.trouble)
            case Do() if action in NOT_FOR_TRAINEES:
                self.remark(say("In training you move the arms yourself"))
            case _:
                self._handing_in &= action not in (Do.CANCEL, Do.STOP)
                return super().act(action, snapshot)
        return []

    def update(self, scene: Scene) -> None:
        super().update(scene)
        session, step = self.session, self.session.step
        self.ghost = self.ghost or Ghost(scene)
        arm = scene.snapshot.site.scenario.arm_index(step.arm) if step else 0
        self.ghost.draw(session.showing, arm, scene.snapshot.time)
        if (light := session.instructor.light) != self._light:
            self._light = light
            dim(scene, light)
        self.closed |= session.over

    def shows_mark(self, snapshot: Snapshot) -> bool:
        """The session has left out a mark that the trainee is not to see."""
        return True

    def dashboard(self, snapshot: Snapshot, hazards: Sequence[Hazard]) -> Dashboard:
        live, session = super().dashboard(snapshot, hazards), self.session
        states = (Text(mode_name(session.mode).upper(), Tone.GOOD), *live.bar.states)
        tabs = {Tab.LESSON: say("Lesson"), Tab.MOVE: say("Move")}
        tabs |= {Tab.INSTRUCTOR: say("Instructor")} if self._with_instructor else {}
        page = {Tab.MOVE: self._move, Tab.INSTRUCTOR: self._instructor}.get(self.tab, self._lesson)
        call = [Notice(say("Stop both arms now."), Tone.DANGER, say("EMERGENCY"))] if session.emergency else []
        return replace(
            live,
            bar=replace(live.bar, states=states),
            page=Panel((buttons(*(Button(name, tab, tab is self.tab) for tab, name in tabs.items())), *page(snapshot))),
            alarms=(*call, *live.alarms),
            notices=(*live.notices, *self._notices(snapshot)),
        )

    def _lesson(self, snapshot: Snapshot) -> Iterator[Row]:
        session, job, limit = self.session, snapshot.job, self.session.exercise.time_limit
        yield Value(say("Trainee"), session.exercise.trainee)
        if limit is None:
            yield Value(say("Time"), minutes(snapshot.time))
        else:
            left = limit - snapshot.time
            yield Value(say("Time left"), minutes(left), Tone.CAUTION if left < LAST_MINUTE else Tone.PLAIN)
        yield Value(say("Arm in hand"), translated(snapshot.site.arms[self.console.arm].name))
        yield Heading(say("Job, {done} of {count} steps done", done=len(job.completed), count=len(job.steps)))
        if session.mode is not Mode.LEARN and (summary := snapshot.site.scenario.spec.summary):
            yield Text(translated(summary), Tone.PLAIN)
        if session.mode is Mode.LEARN:
            yield Text(self._how_to_move())
        if self._helps:
            yield self._steps(snapshot)
            hint = say("Show from here") if session.help else say("Hint")
            yield buttons(self._button(hint, Ask.HINT), self._button(say("Try again"), Ask.RETRY))
        else:
            yield Text(say("There is no help, and the guard is off. A phase or earth fault fails the exam."))
        yield buttons(self._button(say("End the attempt"), Ask.HAND_IN))

    def _how_to_move(self) -> str:
        if self.operator:
            return say("Hold the grip and follow the ghost. Pull the trigger at the mark.")
        keys = {"trigger": Verbatim(self.bindings.key_for(Do.TRIGGER)), "help": self.bindings.key_for(Do.HELP)}
        return say(
            "Drag the tool's ring, or jog, after the ghost. Press {trigger} at the mark. {help} lists the keys.", **keys
        )

    def _steps(self, snapshot: Snapshot) -> Listing:
        """In Practise, only what is done, what was left out and what has been asked for."""
        job, learning, entries = snapshot.job, self.session.mode is Mode.LEARN, []
        for index, name in enumerate(map(translated, job.steps)):
            if index in job.completed:
                entries.append(Entry("✓", name, Tone.DIM))
            elif index in self.session.left_out:
                entries.append(Entry("▲", name, Tone.CAUTION, note=say("left out")))
            elif index == job.done:
                entries.append(Entry("▶", name if self.session.help else say("What comes next?"), Tone.ACCENT))
            else:
                entries.append(Entry(str(index + 1), name if learning else "…"))
        return Listing(tuple(entries), min(job.done, len(entries) - 1))

    def _move(self, snapshot: Snapshot) -> Iterator[Row]:
        for row in PAGES[Page.MOVE](snapshot, self.console):
            if isinstance(row, Buttons):
                yield buttons(*(button for button in row.buttons if button.action not in NOT_FOR_TRAINEES))
            else:
                yield row

    def _instructor(self, snapshot: Snapshot) -> Iterator[Row]:
        yield Heading(say("Disturbances"))
        for cause in Cause:
            yield buttons(
                self._button(translated(TITLES[cause.trouble]), cause, cause.trouble in self.session.instructor.acting)
            )
        yield Text(say("Choose one to start it, and again to end it. The keys work from any page."))

    def _notices(self, snapshot: Snapshot) -> Iterator[Notice]:
        session, step, job = self.session, self.session.step, snapshot.job
        retry = (self._button(say("Try the step again"), Ask.RETRY, True),) if self._helps else ()
        if session.ending:
            yield Notice(say("The debrief follows."), Tone.ACCENT, _ending(session.ending))
        elif self._handing_in:
            answers = self._button(say("Confirm"), Do.CONFIRM, True), self._button(say("Cancel"), Do.CANCEL)
            yield Notice(say("It is marked as it stands."), Tone.ACCENT, say("End the attempt?"), answers)
        elif session.faulted:
            text = say("On a real line, that arc would have destroyed the tool and cut the supply.")
            yield Notice(text, Tone.CAUTION, say("You caused a fault"), retry)
        elif session.let_fall:
            text = say("Whatever falls can hit the crew below, or swing into another conductor.")
            yield Notice(text, Tone.CAUTION, say("You dropped {thing}", thing=session.let_fall[-1]), retry)
        elif self._helps and session.left_out:
            skipped = snapshot.site.scenario.spec.job[session.left_out[0]]
            yield Notice(translated(skipped.why), Tone.CAUTION, say("You left out “{step}”", step=skipped.name), retry)
        if step and session.help >= Help.STEP and not (session.ending or self._handing_in):
            title = say("Step {number}, {arm} arm: {step}", number=job.done + 1, arm=step.arm, step=step.name)
            yield Notice(translated(step.why) or say("Bring the tool to the mark."), Tone.ACCENT, title)

    def _button(self, label: str, action: Action, chosen: bool = False) -> Button:
        return Button(label, action, chosen, key=self.bindings.key_for(action))


def dim(scene: Scene, light: float) -> None:
    """Leave this share of the daylight, and a little more of its blue, as at dusk."""
    red, green, blue = scene.shading.lit(light ** np.array([1.0, 0.95, 0.8]))
    scene.world.set_color_scale(red, green, blue, 1)


def _ending(ending: Ending) -> str:
    said = {
        Ending.DONE: say("The job is done"),
        Ending.FAULT: say("A fault ends the exam"),
        Ending.TIME_UP: say("Time is up"),
    }
    return said.get(ending, say("The attempt has ended"))
