"""Loading a scenario again when one of its files is saved."""

import math
from pathlib import Path

from game.scenario.files import locate
from game.scenario.loading import load_scenario
from game.scenario.scenario import Scenario

_INTERVAL = 0.2


class Watcher:
    def __init__(self, scenario: Scenario) -> None:
        self._paths = _files_of(scenario)
        self._loaded = self._seen = self._stamps()
        self._looked = -math.inf

    def poll(self, now: float) -> Scenario | None:
        """Return the scenario once for each save, or raise InputError once if the save has broken it.

        Files must stay the same from one look to the next, since editors save in several steps.
        """
        if now - self._looked < _INTERVAL:
            return None
        self._looked, before, self._seen = now, self._seen, self._stamps()
        if self._seen != before or self._seen == self._loaded:
            return None
        self._loaded = self._seen
        scenario = load_scenario(self._paths[0])
        if (paths := _files_of(scenario)) != self._paths:
            self._paths = paths
            self._loaded = self._seen = [self._seen[0], *self._stamps()[1:]]
        return scenario

    def _stamps(self) -> list[tuple[int, int] | None]:
        return [_stamp(path) for path in self._paths]


def _files_of(scenario: Scenario) -> list[Path]:
    folder = scenario.path.parent
    rules = locate("rule set", "rules", scenario.spec.rules, folder)
    return [scenario.path, rules, *(folder / name for name in scenario.files)]


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
