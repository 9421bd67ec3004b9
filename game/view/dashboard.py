"""Everything that the operator reads, made from a snapshot."""

from collections.abc import Iterator, Sequence

from game.control.snapshot import Control, Snapshot
from game.safety.events import Gap, Hazard, Kind
from game.view.actions import Do, Page, View
from game.view.bindings import Bindings
from game.view.console import Console
from game.view.pages import PAGES, is_normal
from game.view.panels import Button, Buttons, Dashboard, Heading, Notice, Panel, Row, StatusBar, Text, Value
from game.view.theme import Tone
from game.view.wording import length, limb_name, sentence, spoken

MESSAGE_SECONDS, REFUSAL_SECONDS = 5.0, 12.0
MOST_MESSAGES = 3
NEARLY = 0.05
"""Metres to spare, below which a gap calls for caution."""

_CONTROL = {
    Control.SIMULATED: Text("SIMULATED", Tone.ACCENT),
    Control.MIRRORING: Text("MIRRORING", Tone.GOOD),
    Control.READY: Text("MIRRORING", Tone.GOOD),
    Control.IN_CONTROL: Text("IN CONTROL", Tone.CAUTION),
}
_FAULTS = {Kind.PHASE_FAULT: "PHASE-TO-PHASE FAULT", Kind.EARTH_FAULT: "EARTH FAULT"}


def dashboard(snapshot: Snapshot, hazards: Sequence[Hazard], console: Console, bindings: Bindings) -> Dashboard:
    """`hazards` are the present and the recent ones, the worst first."""
    pages = [page for page in Page if page is not Page.ARMS or snapshot.control is not Control.SIMULATED]
    tabs = Buttons(tuple(Button(page, page, page is console.page) for page in pages))
    return Dashboard(
        _status_bar(snapshot, console, bindings),
        Panel(tuple(_clearance(snapshot))),
        Panel((tabs, *PAGES[console.page](snapshot, console))),
        tuple(_alarms(snapshot, hazards)),
        tuple(_notices(snapshot, console, bindings)),
        bindings.help() if console.shows_help else (),
    )


def tone_of(gap: Gap) -> Tone:
    spare = gap.metres - gap.required
    return Tone.DANGER if spare < 0 else Tone.CAUTION if spare < NEARLY else Tone.GOOD


def _status_bar(snapshot: Snapshot, console: Console, bindings: Bindings) -> StatusBar:
    stale = any(state.stale for state in snapshot.arms)
    states = [
        Text("NO DATA", Tone.DANGER) if stale else _CONTROL[snapshot.control],
        *[Text("GUARD OFF", Tone.DANGER)] * (not snapshot.guard),
        *[Text("GHOST", Tone.ACCENT)] * (snapshot.ghost is not None),
        *[Text("MOVING", Tone.PLAIN)] * snapshot.moving,
    ]
    controls = (
        *(Button(view.capitalize(), view, view is console.view) for view in View),
        Button("Zone", Do.ZONE, console.shows_zone),
        Button("Plots", Do.PLOTS, console.shows_plots),
        Button("Help", Do.HELP, console.shows_help),
        Button(f"STOP  ·  {bindings.key_for(Do.STOP)}", Do.STOP, urgent=True),
    )
    return StatusBar(snapshot.site.scenario.title, tuple(states), controls)


def _clearance(snapshot: Snapshot) -> Iterator[Row]:
    nearest, tightest, scenario = snapshot.nearest, snapshot.tightest, snapshot.site.scenario
    yield Heading(f"Clearance, {scenario.rules.name}" + ", dead site" * scenario.spec.dead)
    if nearest is None or tightest is None:
        yield Text("There is no part to keep clear of.")
        return
    known = not any(state.stale for state in snapshot.arms)
    yield Value(
        "Nearest gap", length(nearest.metres) if known else "unknown", tone_of(nearest) if known else Tone.DANGER, True
    )
    yield Value("From", limb_name(nearest.arm, nearest.link))
    yield Value("To", nearest.part)
    spare = tightest.metres - tightest.required
    verdict = f"{length(abs(spare))} {'spare' if spare >= 0 else 'short'}, {tightest.part}"
    yield Value("Tightest", verdict, tone_of(tightest)) if known else Value("Tightest", "unknown", Tone.DANGER)


def _alarms(snapshot: Snapshot, hazards: Sequence[Hazard]) -> Iterator[Notice]:
    if worst := next((hazard for hazard in hazards if not hazard.permitted), None):
        if worst.kind.is_fault:
            yield Notice(sentence(worst.cause), Tone.DANGER, _FAULTS[worst.kind])
        else:
            mild = worst.kind in (Kind.LIMIT, Kind.BREACH)
            yield Notice(sentence(str(worst)), Tone.CAUTION if mild else Tone.DANGER)
    arms = list(zip(snapshot.site.arms, snapshot.arms, strict=True))
    if stale := [f"the {arm.name} arm for {state.age:.0f} s" for arm, state in arms if state.stale]:
        text = f"Nothing has come from {', or '.join(stale)}. A grey arm may be somewhere else by now."
        yield Notice(text, Tone.CAUTION, "Stale data")
    for arm, state in arms:
        if not is_normal(state) and not state.stale:
            yield Notice(f"The {arm.name} arm's controller reports: {spoken(state.safety_mode)}", Tone.DANGER)


def _notices(snapshot: Snapshot, console: Console, bindings: Bindings) -> Iterator[Notice]:
    recent = {
        message.text: message.refusal
        for message in snapshot.messages
        if snapshot.time - message.time < (REFUSAL_SECONDS if message.refusal else MESSAGE_SECONDS)
    }
    for text, refusal in list(recent.items())[-MOST_MESSAGES:]:
        yield Notice(sentence(text), Tone.CAUTION if refusal else Tone.DIM)
    if snapshot.question:
        answers = (
            Button(f"{do.capitalize()}  ·  {bindings.key_for(do)}", do, do is Do.CONFIRM)
            for do in (Do.CONFIRM, Do.CANCEL)
        )
        yield Notice(sentence(snapshot.question), Tone.ACCENT, "Please confirm", tuple(answers))
    elif console.picking:
        yield Notice(f"Click a part to plan the {snapshot.site.arms[console.arm].name} arm's way to it", Tone.ACCENT)
