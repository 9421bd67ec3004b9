"""A site as attachments and text, so that it can be rebuilt on a computer that has none of its files."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from game.kinematics.arm import ArmModel
from game.recording.plain import as_json, rebuilt
from game.safety.potentials import Permit
from game.safety.worksite import Worksite
from game.scenario.loading import build_scenario
from game.scenario.movables import SiteState
from game.scenario.rules import Rules
from game.scenario.scenario import Scenario
from game.scenario.schema import ScenarioSpec


@dataclass(frozen=True)
class StoredScenario:
    name: str
    spec: ScenarioSpec
    rules: Rules
    models: tuple[ArmModel, ...]
    """With their calibrations."""
    files: Mapping[str, str]
    """For each file that the scenario names, the attachment that holds it."""


@dataclass(frozen=True)
class StoredSite:
    scenario: str
    """The attachment that holds it."""
    state: SiteState
    permits: tuple[Permit, ...]


def attachments_of(scenario: Scenario) -> tuple[str, dict[str, bytes]]:
    """Return the name of the scenario's own attachment, and all that it needs. Equal contents get equal names."""
    contents = scenario.files
    files = {name: f"files/{_digest(content)}" for name, content in contents.items()}
    models = tuple(arm.model for arm in scenario.arms)
    text = as_json(StoredScenario(scenario.name, scenario.spec, scenario.rules, models, files)).encode()
    own = f"scenarios/{_digest(text)}.json"
    return own, {files[name]: content for name, content in contents.items()} | {own: text}


def scenario_from(name: str, attachment: Callable[[str], bytes]) -> Scenario:
    stored: StoredScenario = rebuilt(StoredScenario, json.loads(attachment(name)))
    files = {name: attachment(holder) for name, holder in stored.files.items()}
    scenario = build_scenario(Path(f"{stored.name}.yaml"), stored.spec, stored.rules, files)
    arms = (replace(arm, model=model) for arm, model in zip(scenario.arms, stored.models, strict=True))
    return replace(scenario, arms=tuple(arms))


def site_text(site: Worksite, scenario_attachment: str) -> str:
    return as_json(StoredSite(scenario_attachment, site.state, site.permits))


def site_from(text: bytes, scenario_named: Callable[[str], Scenario]) -> Worksite:
    stored: StoredSite = rebuilt(StoredSite, json.loads(text))
    return Worksite(scenario_named(stored.scenario), stored.state, stored.permits)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
