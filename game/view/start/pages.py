"""The pages of the start screen. Enter presses the button that `leads`."""

from collections.abc import Callable, Iterator, Sequence

from game.training.modes import Mode
from game.view.actions import Action
from game.view.panels import Button, Entry, Field, Heading, Listing, Row, Text, buttons
from game.view.start import requests as r
from game.view.start.folder import Folder, Listed
from game.view.start.requests import Choices, Choose, Focus, Tab
from game.view.theme import Tone
from game.view.training.words import mode_name, outcome
from game.view.wording import say, translated

RECENT_NAMES = 4


def tabs(choices: Choices) -> Row:
    names = {
        Tab.OPERATE: say("Operate"),
        Tab.TRAIN: say("Train"),
        Tab.REPLAY: say("Replay"),
        Tab.RESULTS: say("Results"),
    }
    return _either(choices, "tab", *names.items())


def _operate(choices: Choices, folder: Folder, focus: Focus | None) -> Iterator[Row]:
    chosen = _chosen(folder.scenarios, choices)
    yield Heading(say("Scenario"))
    yield _scenarios(folder.scenarios, chosen)
    yield Text(translated(chosen.summary) or say("Scenario files in the current folder are listed too."))
    yield Heading(say("Arms"))
    yield _either(choices, "real", (False, say("Simulated")), (True, say("Real")))
    if not choices.real:
        yield _go(say("Start operating"), r.Simulate(chosen.path))
        return
    for arm in chosen.arms:
        yield Field(say("Address, {arm} arm", arm=arm), choices.hosts.get(arm, ""), Focus(arm), focus == Focus(arm))
    yield _either(choices, "commanding", (False, say("Mirror only")), (True, say("Allow commanding")))
    if choices.commanding:
        text = say("The real arms will move once you take control. Keep the hardware emergency stop within reach.")
        yield Text(text, Tone.CAUTION)
    else:
        yield Text(say("The twin follows the arms, and cannot move them."))
    hosts = tuple((arm, host) for arm in chosen.arms if (host := choices.hosts.get(arm, "").strip()))
    yield _go(say("Connect"), r.Connect(chosen.path, hosts, choices.commanding), bool(hosts))


def _train(choices: Choices, folder: Folder, focus: Focus | None) -> Iterator[Row]:
    jobs = [each for each in folder.scenarios if each.trainable]
    chosen = _chosen(jobs, choices)
    yield Heading(say("Job or drill"))
    yield _scenarios(jobs, chosen)
    yield Text(translated(chosen.summary))
    yield _either(choices, "mode", *((mode, mode_name(mode)) for mode in Mode))
    yield Text(
        {
            Mode.LEARN: say("A ghost shows each step, with the reason for it. The guard is on."),
            Mode.PRACTISE: say("Hints come on request, and a step can be tried again. The guard is off."),
            Mode.EXAM: say("There is no help, and a phase or earth fault fails the exam."),
        }[choices.mode]
    )
    yield Field(say("Trainee's name"), choices.trainee, Focus(), focus == Focus())
    if known := list(dict.fromkeys(each.assessment.trainee for each in folder.attempts))[:RECENT_NAMES]:
        yield _either(choices, "trainee", *((name, name) for name in known))  # A headset has no keyboard.
    yield buttons(Button(say("Instructor's page"), Choose("instructor", not choices.instructor), choices.instructor))
    use = r.Train(chosen.path, choices.mode, choices.trainee, choices.instructor)
    yield _go(say("Start training"), use, bool(choices.trainee.strip()))


def _replay(choices: Choices, folder: Folder, focus: Focus | None) -> Iterator[Row]:
    yield Heading(say("Recordings"))
    if not folder.runs:
        yield from (Text(say("Nothing has been recorded in this folder yet.")), Listing(()))
        return
    titles = {each.path.stem: translated(each.title) for each in folder.scenarios}
    chosen = min(choices.run, len(folder.runs) - 1)
    entries = (
        Entry("", titles.get(run.name, run.name), action=Choose("run", index), note=f"{run.ended:%Y-%m-%d %H:%M}")
        for index, run in enumerate(folder.runs)
    )
    yield Listing(tuple(entries), chosen)
    yield buttons(Button(say("Open its report"), r.Report(folder.runs[chosen].path)))
    yield _go(say("Start the replay"), r.Replay(folder.runs[chosen].path))


def _results(choices: Choices, folder: Folder, focus: Focus | None) -> Iterator[Row]:
    yield Heading(say("Training attempts"))
    if not folder.attempts:
        yield from (Text(say("Nobody has trained in this folder yet.")), Listing(()))
        return
    results = [attempt.assessment for attempt in folder.attempts]
    chosen = min(choices.attempt, len(results) - 1)
    entries = (
        Entry(
            "✓" if each.passed else "",
            f"{each.trainee} · {translated(each.title)}",
            Tone.GOOD if each.passed else Tone.PLAIN,
            Choose("attempt", index),
            f"{mode_name(each.mode)} · {each.score:g}",
        )
        for index, each in enumerate(results)
    )
    yield Listing(tuple(entries), chosen)
    yield Text(f"{results[chosen].started:%Y-%m-%d %H:%M} · {outcome(results[chosen])}")
    yield buttons(Button(say("Open the page of all results"), r.ResultsPage()))
    yield _go(say("Open its debrief"), r.Debrief(folder.attempts[chosen]))


PAGES: dict[Tab, Callable[[Choices, Folder, Focus | None], Iterator[Row]]] = {
    Tab.OPERATE: _operate,
    Tab.TRAIN: _train,
    Tab.REPLAY: _replay,
    Tab.RESULTS: _results,
}


def _chosen(scenarios: Sequence[Listed], choices: Choices) -> Listed:
    return next((each for each in scenarios if each.path == choices.scenario), scenarios[0])


def _scenarios(scenarios: Sequence[Listed], chosen: Listed) -> Listing:
    entries = (
        Entry(
            "▶" if each is chosen else "",
            translated(each.title),
            action=Choose("scenario", each.path),
            note=each.path.name if each.own else say("drill") if each.drill else "",
        )
        for each in scenarios
    )
    return Listing(tuple(entries), scenarios.index(chosen))


def _either(choices: Choices, name: str, *options: tuple[object, str]) -> Row:
    return buttons(*(Button(label, Choose(name, value), value == getattr(choices, name)) for value, label in options))


def _go(label: str, use: Action, enabled: bool = True) -> Row:
    return buttons(Button(label, use, enabled=enabled, leads=True, key="Enter"))
