"""A core at work on the real clock, with what goes with it: its recording, the vision feed, and reloading."""

import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

from game.arrays import Floats
from game.control.arms import Arms
from game.control.commands import Command
from game.control.core import Core
from game.control.snapshot import Snapshot
from game.errors import LivelineError
from game.recording.recorder import recording
from game.safety.worksite import Worksite
from game.scenario.watching import Watcher
from game.view.wording import Verbatim, say


class Work:
    """A source of snapshots for the window, and the recorder of its screen."""

    def __init__(
        self,
        site: Worksite,
        arms: Arms | None = None,
        record: Path | None = None,
        feed: str | None = None,
        waypoints: Path | None = None,
    ) -> None:
        self._waypoints = waypoints or Path(f"{site.scenario.name}-waypoints.yaml")
        self._reloading: tuple[Watcher, Callable[[str], None]] | None = None
        self._run = ExitStack()
        self._discarded: Path | None = None
        with ExitStack() as lasting:
            self._feed = None
            if feed:
                from game.survey.feed import Feed

                self._feed = lasting.enter_context(Feed(feed))
                print(f"The vision feed listens on {self._feed.address}", flush=True)
            self._begin(site, arms, record)
            self._lasting = lasting.pop_all()

    @property
    def snapshot(self) -> Snapshot:
        return self.core.snapshot

    @property
    def path(self) -> Path:
        return self._recorder.path

    @property
    def alarm(self) -> str | None:
        return self._recorder.alarm

    def poses(self, **world_T_tracked: Floats | None) -> None:
        self._recorder.poses(**world_T_tracked)

    def bookmark(self) -> None:
        self._recorder.bookmark()

    def reload_when_saved(self, tell: Callable[[str], None]) -> None:
        """For simulated arms only. Each reload starts afresh, in a recording of its own."""
        self._reloading = Watcher(self.snapshot.site.scenario), tell

    def advance(self, now: float, commands: Iterable[Command] = ()) -> Snapshot:
        if self._reloading and self._has_reloaded(now, *self._reloading):
            return self.snapshot
        fed = self._feed.commands(now, self.snapshot.site) if self._feed else ()
        return self.core.advance(now, [*fed, *commands])

    def discard(self) -> None:
        """Keep no recording of a run in which nothing was done."""
        self._discarded = self.path

    def close(self) -> None:
        with self._lasting:
            self._run.close()
        if self._discarded:
            with suppress(OSError):
                self._discarded.unlink()
                self._discarded.parent.rmdir()

    def _has_reloaded(self, now: float, watcher: Watcher, tell: Callable[[str], None]) -> bool:
        try:
            if (scenario := watcher.poll(now)) is None:
                return False
            self._begin(Worksite(scenario), None, None)
        except LivelineError as error:
            tell(say("The site stays as it was. {cause}", cause=error))
            return False
        tell(say("Loaded {file} again", file=Verbatim(scenario.path.name)))
        return True

    def _begin(self, site: Worksite, arms: Arms | None, record: Path | None) -> None:
        """Start a core and its recording. The last ones end only once these have started."""
        with ExitStack() as run:
            recorder = run.enter_context(recording(site, record))
            core = Core(site, arms, time.monotonic(), self._waypoints, observer=recorder)
            run.callback(self._finish, core, recorder.path)
            self._run.close()
            self._run, self._recorder, self.core = run.pop_all(), recorder, core

    def _finish(self, core: Core, recorded: Path) -> None:
        if kept := core.close():
            print(say("Waypoints that were not saved are kept in {file}", file=kept))
        if recorded != self._discarded:
            print(say("Recorded in {file}", file=recorded))
