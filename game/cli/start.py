"""The start screen's loop: simulated work, then whatever is chosen there, and back again."""

import subprocess
import sys
import webbrowser
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import assert_never

from direct.showbase.ShowBase import ShowBase

from game.cli.window import prepare
from game.cli.work import Work
from game.errors import LivelineError
from game.language.phrases import language
from game.safety.worksite import Worksite
from game.scenario.loading import load_scenario
from game.scenario.scenario import Scenario
from game.training.exercise import account_name, trainee_name
from game.training.results import RESULTS, read_results
from game.view.graphics import Graphics
from game.view.scene import Scene
from game.view.screen import Screen
from game.view.splash import show_progress
from game.view.start import requests as r
from game.view.start.screen import StartScreen
from game.view.window import Extra, operate
from game.view.wording import Verbatim, say, sentence


@dataclass
class Home:
    """The options of `open` hold for the scenario that it was given."""

    scenario: Scenario
    choices: r.Choices
    shows_start: bool
    graphics: Graphics = Graphics.AUTO
    record: Path | None = None
    feed: str | None = None
    waypoints: Path | None = None
    seconds: float | None = None
    _news: list[str] = field(default_factory=list)
    _last: Screen | None = None

    def __post_init__(self) -> None:
        self.choices.trainee = account_name()

    def run(self, base: ShowBase, extras: Sequence[Extra]) -> bool:
        """Run until the window closes. Returns whether to open it anew, as putting on a headset needs."""
        while (use := self._simulate(base, extras)) and not isinstance(use, r.Quit):
            self.shows_start, self.choices.commanding, self._last = True, False, None
            if isinstance(use, r.Wear):
                self.choices.headset = use.headset
                return True
            try:
                self._use(use, base, [self._offer_menu, *extras])
            except LivelineError as error:
                self._news.append(sentence(str(error)))
            else:
                if self._last and not self._last.closed:  # Ctrl+C
                    break
            if base.win is None or not base.win.is_valid():
                break
        return False

    def _simulate(self, base: ShowBase, extras: Sequence[Extra]) -> r.Use | None:
        show_progress(base, say("Laying out the site …"))
        site = Worksite(self.scenario)
        prepare(base, site)
        record, self.record = self.record, None  # A recording is never overwritten.
        with closing(Work(site, record=record, feed=self.feed, waypoints=self.waypoints)) as work:
            screen = StartScreen(work.snapshot, work, work.path, self.choices, self.shows_start)
            while self._news:
                screen.remark(self._news.pop())
            work.reload_when_saved(screen.remark)
            operate(base, work, screen, seconds=self.seconds, graphics=self.graphics, extras=extras)
            self.scenario = work.snapshot.site.scenario
            if screen.use and not (screen.has_operated or record):
                work.discard()
        return screen.use

    def _offer_menu(self, base: ShowBase, scene: Scene, screen: Screen) -> None:
        screen.has_menu, self._last = True, screen

    def _use(self, use: r.Use, base: ShowBase, extras: Sequence[Extra]) -> None:
        match use:
            case r.Simulate(path):
                self.scenario, self.shows_start = Worksite(load_scenario(path)).scenario, False
                self.feed = self.waypoints = None
            case r.Connect():
                _connect(use, base, self.graphics, extras)
            case r.Train():
                _train(use, base, self.graphics, extras)
                self.choices.tab, self.choices.attempt = r.Tab.RESULTS, 0
            case r.Replay(path):
                _replay(path, base, self.graphics, extras)
            case r.Debrief(attempt):
                from game.view.training.course import debrief

                debrief(base, attempt, graphics=self.graphics, extras=extras)
            case r.Report() | r.ResultsPage():
                show_progress(base, say("Writing the page …"))
                page = _report(use.recording) if isinstance(use, r.Report) else _results_page()
                webbrowser.open(page.resolve().as_uri())
                self._news.append(say("Wrote {file}", file=Verbatim(page)))
            case r.Wear() | r.Quit():
                pass
            case _:
                assert_never(use)


def _connect(use: r.Connect, base: ShowBase, graphics: Graphics, extras: Sequence[Extra]) -> None:
    from game.cli.connect import open_link
    from game.cli.terminal import turning

    show_progress(base, say("Connecting …"))
    with ExitStack() as stack:
        link, site = open_link(stack, Worksite.load(use.scenario), dict(use.hosts), use.commanding)
        with turning(link.cycle):
            prepare(base, site, real_arms=use.commanding)
            work = stack.enter_context(closing(Work(site, link)))
        stack.callback(link.close)  # The arms come to rest before the recording takes its time.
        screen = Screen(work.snapshot, recorder=work)
        for warning in link.warnings:
            screen.remark(warning)
        operate(base, work, screen, link.cycle, None, graphics, extras)


def _train(use: r.Train, base: ShowBase, graphics: Graphics, extras: Sequence[Extra]) -> None:
    from game.training.lesson import Lesson
    from game.view.training.course import train

    lesson, name = Lesson.load(use.scenario), trainee_name(use.trainee)
    train(base, lesson, name, use.mode, with_instructor=use.instructor, graphics=graphics, extras=extras)


def _replay(path: Path, base: ShowBase, graphics: Graphics, extras: Sequence[Extra]) -> None:
    from game.recording.playback import Playback
    from game.recording.player import Player
    from game.recording.table_history import open_history
    from game.view.replay.session import replay

    show_progress(base, say("Reading the recording …"))
    with open_history(path) as history:
        player = Player(Playback(history), history.start)
        player.playing = True
        replay(base, player, graphics=graphics, extras=extras)


def _report(path: Path) -> Path:
    """The report takes its pictures with an engine of its own, and a process holds only one."""
    page = path.with_suffix(".html")
    liveline = [sys.executable, "-P", "-X", "utf8", "-m", "game.cli"]
    command = [*liveline, "report", f"--language={language()}", "--", str(path)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise LivelineError(done.stderr.strip().rpartition("\n")[2].removeprefix("liveline: "))
    return page


def _results_page() -> Path:
    from game.reports.results_page import write_page

    write_page(read_results(RESULTS), page := RESULTS / "results.html")
    return page
