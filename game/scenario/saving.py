"""Writing a scenario as a file of its own."""

import os
from contextlib import suppress
from pathlib import Path

from game.scenario.files import shipped, write_yaml
from game.scenario.scenario import Scenario


def save_scenario(path: Path, scenario: Scenario, heading: str = "") -> None:
    """Leave out what is the default, and make the paths to rules and models hold from the new folder."""
    data = scenario.spec.model_dump(mode="json", by_alias=True, exclude_defaults=True)

    def from_new_folder(name: str) -> str:
        target = (scenario.path.parent / name.replace("\\", "/")).resolve()
        with suppress(ValueError):  # On another drive, the path stays absolute.
            target = Path(os.path.relpath(target, path.resolve().parent))
        return target.as_posix()

    rules = scenario.spec.rules
    for entry in data.get("equipment", ()):
        if "model" in entry:
            entry["model"] = from_new_folder(entry["model"])
    first = {"format": data["format"], "title": scenario.title, "rules": rules}
    write_yaml(path, first | data | ({} if rules in shipped("rules") else {"rules": from_new_folder(rules)}), heading)
