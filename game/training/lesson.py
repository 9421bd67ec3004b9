"""A job to train on, with its layout, its disturbances and its marking."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from game.planning.variation import varied
from game.safety.worksite import Worksite
from game.scenario.loading import load_scenario
from game.training.demonstration import Showing, demonstrate, require_trainable
from game.training.marking import Marking, load_marking
from game.training.schedule import Schedule, load_schedule


@dataclass(frozen=True, eq=False)
class Lesson:
    """It serves any number of attempts."""

    site: Worksite
    seed: int = 0
    schedule: Schedule = field(default_factory=Schedule)
    marking: Marking = field(default_factory=load_marking)

    @classmethod
    def load(
        cls, scenario: str | Path, seed: int = 0, schedule: str | None = None, marking: Path | None = None
    ) -> "Lesson":
        """Take shipped names or files. A seed other than 0 varies the layout."""
        loaded = load_scenario(scenario)
        troubles, scheme = load_schedule(schedule, loaded) if schedule else Schedule(), load_marking(marking)
        require_trainable(loaded)
        return cls(Worksite(loaded), 0, troubles, scheme).varied(seed)

    def varied(self, seed: int) -> "Lesson":
        """This plans the whole job, which takes a few seconds."""
        return replace(self, site=Worksite(varied(self.site.scenario, seed)), seed=seed) if seed else self

    @cached_property
    def showings(self) -> tuple[Showing, ...]:
        return demonstrate(self.site)
