"""The JSON Schema of each kind of file, with the shipped names that an editor can offer."""

from typing import Any

from game.scenario.catalogue import KINDS
from game.scenario.equipment import LIBRARY
from game.scenario.files import Schema, shipped
from game.scenario.installed import ModelSpec
from game.scenario.rules import RulesSpec
from game.scenario.schema import ScenarioSpec
from game.scenario.waypoints import WaypointsSpec

_SPECS: dict[str, type[Schema]] = {
    "scenario": ScenarioSpec,
    "rules": RulesSpec,
    "model": ModelSpec,
    "waypoints": WaypointsSpec,
}


def json_schema(kind: str) -> dict[str, Any]:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **_SPECS[kind].model_json_schema()}
    if kind == "scenario":
        entries = schema["$defs"]
        entries["ArmSpec"]["properties"]["model"]["enum"] = list(shipped("arms"))
        entries["ItemSpec"]["properties"]["kind"]["enum"] = [*KINDS, None]
        entries["EquipmentSpec"]["properties"]["kind"]["enum"] = [*LIBRARY, None]
        schema["properties"]["rules"]["examples"] = list(shipped("rules"))
    return schema | {"title": f"Liveline {kind}"}
