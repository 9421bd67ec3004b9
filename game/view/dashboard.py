"""Everything that the operator reads, made from a snapshot."""

from collections.abc import Iterator, Sequence

from game.control.snapshot import Control, Snapshot
from game.language.choice import Language
from game.language.phrases import language
from game.safety.events import Gap, Hazard, Kind
from game.view.actions import Do, Page, View
from game.view.bindings import Bindings
from game.view.console import Console, after
from game.view.pages import PAGES, is_normal
from game.view.panels import Button, Buttons, Dashboard, Heading, Notice, Panel, Row, StatusBar, Text, Value
from game.view.theme import Tone
from game.view.wording import length, limb_name, say, sentence, spoken, translated

MESSAGE_SECONDS, REFUSAL_SECONDS = 5.0, 12.0
MOST_MESSAGES = 3
NEARLY = 0.05
"""Metres to spare, below which a gap calls for caution."""


def dashboard(
    snapshot: Snapshot, hazards: Sequence[Hazard], console: Console, bindings: Bindings, views: Sequence[View]
) -> Dashboard:
    """`hazards` are the present and the recent ones, the worst first."""
    pages = [page for page in Page if page is not Page.ARMS or snapshot.control is not Control.SIMULATED]
    tabs = Buttons(tuple(Button(say(page), page, page is console.page) for page in pages))
    return Dashboard(
        _status_bar(snapshot, console, bindings, views),
        Panel(tuple(_clearance(snapshot))),
        Panel((tabs, *PAGES[console.page](snapshot, console))),
        tuple(_alarms(snapshot, hazards)),
        tuple(_notices(snapshot, console, bindings)),
        bindings.help() if console.shows_help else (),
    )


def tone_of(gap: Gap) -> Tone:
    """A touch that is permitted calls for caution, and is no danger."""
    spare = gap.metres - gap.required
    return Tone.DANGER if spare < 0 < gap.required else Tone.CAUTION if spare < NEARLY else Tone.GOOD


def _status_bar(snapshot: Snapshot, console: Console, bindings: Bindings, views: Sequence[View]) -> StatusBar:
    control = {
        Control.SIMULATED: Text(say("SIMULATED"), Tone.ACCENT),
        Control.IN_CONTROL: Text(say("IN CONTROL"), Tone.CAUTION),
    }.get(snapshot.control, Text(say("MIRRORING"), Tone.GOOD))
    states = [
        Text(say("NO DATA"), Tone.DANGER) if any(state.stale for state in snapshot.arms) else control,
        *[Text(say("GUARD OFF"), Tone.DANGER)] * (not snapshot.guard),
        *[Text(say("GHOST"), Tone.ACCENT)] * (snapshot.ghost is not None),
        *[Text(say("MUTED"), Tone.DIM)] * console.muted,
        *[Text(say("MOVING"), Tone.PLAIN)] * snapshot.moving,
    ]
    controls = (
        *(Button(say(view.capitalize()), view, view is console.view) for view in views),
        Button(say("Zone"), Do.ZONE, console.shows_zone),
        Button(say("Plots"), Do.PLOTS, console.shows_plots),
        Button(say("Help"), Do.HELP, console.shows_help),
        Button(after(language(), list(Language)).upper(), Do.LANGUAGE),
        Button(say("STOP"), Do.STOP, urgent=True, key=bindings.key_for(Do.STOP)),
    )
    return StatusBar(translated(snapshot.site.scenario.title), tuple(states), controls)


def _clearance(snapshot: Snapshot) -> Iterator[Row]:
    nearest, tightest, scenario = snapshot.nearest, snapshot.tightest, snapshot.site.scenario
    rules, dead = scenario.rules.name, scenario.spec.dead
    yield Heading(say("Clearance, {rules}, dead site", rules=rules) if dead else say("Clearance, {rules}", rules=rules))
    if nearest is None or tightest is None:
        yield Text(say("There is no part to keep clear of."))
        return
    spare = tightest.metres - tightest.required
    names = {"length": length(abs(spare)), "part": tightest.part}
    verdict = say("{length} spare, {part}", **names) if spare >= 0 else say("{length} short, {part}", **names)
    gap, room = (length(nearest.metres), tone_of(nearest)), (verdict, tone_of(tightest))
    if any(state.stale for state in snapshot.arms):
        gap = room = say("unknown"), Tone.DANGER
    yield Value(say("Nearest gap"), *gap, large=True)
    yield Value(say("From"), limb_name(nearest.arm, nearest.link))
    yield Value(say("To"), translated(nearest.part))
    yield Value(say("Tightest"), *room)


def _alarms(snapshot: Snapshot, hazards: Sequence[Hazard]) -> Iterator[Notice]:
    if worst := next((hazard for hazard in hazards if not hazard.permitted), None):
        if worst.kind.is_fault:
            title = say("PHASE-TO-PHASE FAULT") if worst.kind is Kind.PHASE_FAULT else say("EARTH FAULT")
            yield Notice(sentence(worst.cause), Tone.DANGER, title)
        else:
            mild = worst.kind in (Kind.LIMIT, Kind.BREACH)
            yield Notice(sentence(str(worst)), Tone.CAUTION if mild else Tone.DANGER)
    for arm, state in zip(snapshot.site.arms, snapshot.arms, strict=True):
        if state.stale:
            text = say(
                "Nothing has come from the {arm} arm for {seconds:.0f} s. It may be somewhere else by now.",
                arm=arm.name,
                seconds=state.age,
            )
            yield Notice(text, Tone.CAUTION, say("Stale data"))
        elif not is_normal(state):
            text = say("The {arm} arm's controller reports: {mode}", arm=arm.name, mode=spoken(state.safety_mode))
            yield Notice(text, Tone.DANGER)


def _notices(snapshot: Snapshot, console: Console, bindings: Bindings) -> Iterator[Notice]:
    names = [arm.name for arm in snapshot.site.arms]
    recent = {
        message.text: message.refusal
        for message in snapshot.messages
        if snapshot.time - message.time < (REFUSAL_SECONDS if message.refusal else MESSAGE_SECONDS)
        and not any(each.held_back and each.held_back in message.text for each in snapshot.feedback)
    }
    for text, refusal in list(recent.items())[-MOST_MESSAGES:]:
        yield Notice(sentence(text), Tone.CAUTION if refusal else Tone.DIM)
    for name, feedback in zip(names, snapshot.feedback, strict=False):
        if feedback.held_back:
            yield Notice(say("The {arm} arm is held back: {why}", arm=name, why=feedback.held_back), Tone.CAUTION)
    if (task := snapshot.task) and snapshot.feedback[task.arm].engaged:
        yield Notice(translated(task.text), Tone.GOOD if task.ready else Tone.ACCENT)
    if snapshot.question:
        yes = Button(say("Confirm"), Do.CONFIRM, chosen=True, key=bindings.key_for(Do.CONFIRM))
        no = Button(say("Cancel"), Do.CANCEL, key=bindings.key_for(Do.CANCEL))
        yield Notice(sentence(snapshot.question), Tone.ACCENT, say("Please confirm"), (yes, no))
    elif console.picking:
        yield Notice(say("Point at a part to plan the {arm} arm's way to it", arm=names[console.arm]), Tone.ACCENT)
