"""Turning a scenario file into a `Scenario`."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from game.errors import InputError
from game.scenario.builder import Builder
from game.scenario.files import Document, PlacedError, locate
from game.scenario.installed import Installer
from game.scenario.rules import Rules, load_rules
from game.scenario.scenario import Scenario
from game.scenario.schema import ScenarioSpec

DEFAULT_SCENARIO = "arrester"


@contextmanager
def _collector_paused() -> Iterator[None]:
    """It would go through a large site's new objects again and again, which doubles the time for each part."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_collector_paused()
def load_scenario(name: str | Path, rules: str | Path | None = None) -> Scenario:
    """Load a shipped scenario by name, or a file. `rules` replaces the rule set that it names."""
    document = Document(locate("scenario", "scenarios", name))
    spec = document.read(ScenarioSpec)
    try:
        rule_set = load_rules(rules or spec.rules, spec.altitude_m, Path() if rules else document.path.parent)
    except InputError as error:
        raise (error if rules else document.complaint(("rules",), str(error))) from None
    try:
        return build_scenario(document.path, spec, rule_set)
    except PlacedError as error:
        raise document.complaint(error.place, str(error)) from None


def build_scenario(path: Path, spec: ScenarioSpec, rules: Rules, files: Mapping[str, bytes] | None = None) -> Scenario:
    """Given another scenario's `files`, it reads nothing from disk."""
    installer = Installer(path.parent, files)
    builder = Builder(spec, installer)
    return Scenario(path, spec, rules, builder.arms, builder.inventory, installer.files)


def revised(scenario: Scenario, **changes: object) -> Scenario:
    """Return the scenario with some of its top-level keys replaced. The arms keep their calibration."""
    try:
        new = build_scenario(scenario.path, scenario.spec.model_copy(update=changes), scenario.rules, scenario.files)
    except PlacedError as error:
        raise InputError(f"{scenario.path}: {'.'.join(map(str, error.place))}: {error}") from None
    arms = (replace(arm, model=old.model) for arm, old in zip(new.arms, scenario.arms, strict=True))
    return replace(new, arms=tuple(arms))


def with_platform_at(scenario: Scenario, xyz: tuple[float, float, float], yaw_deg: float) -> Scenario:
    """Return the same scenario with its platform, and all that it carries, somewhere else."""
    assert scenario.spec.platform is not None
    return revised(scenario, platform=scenario.spec.platform.model_copy(update={"xyz": xyz, "yaw_deg": yaw_deg}))
