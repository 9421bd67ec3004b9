"""The files from which SteamVR learns our actions, and where they are on each make of controller."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from game.headset.controllers import BUTTONS, LEVERS, Layout, load_makes
from game.headset.runtime import SIDES

ACTIONS = "/actions/liveline"
WORN = f"{ACTIONS}/in/worn"
KINDS = {
    **dict.fromkeys(LEVERS, "vector1"),
    **dict.fromkeys((*BUTTONS, "clutch_button"), "boolean"),
    "stick": "vector2",
    "hand": "pose",
    "vibration": "vibration",
}
"""A button cannot feed an analogue action, so a clutch that only clicks has one of its own."""


def action_name(control: str, side: str) -> str:
    return f"{ACTIONS}/{'out' if control == 'vibration' else 'in'}/{side}_{control}"


def write_manifest(folder: Path) -> Path:
    kinds = {action_name(control, side): kind for control, kind in KINDS.items() for side in SIDES} | {WORN: "boolean"}
    proximity = {"path": "/user/head/proximity", "mode": "button", "inputs": {"click": {"output": WORN}}}
    devices = {make.openvr.profile: _bindings(make.openvr) for make in load_makes()}
    devices["generic_hmd"] = {"sources": [proximity]}
    for device, bindings in devices.items():
        _write(
            folder / f"{device}.json", {"controller_type": device, "name": "Liveline", "bindings": {ACTIONS: bindings}}
        )
    titles = {name: name.rpartition("/")[2].replace("_", " ").capitalize() for name in [ACTIONS, *kinds]}
    manifest = {
        "action_sets": [{"name": ACTIONS, "usage": "leftright"}],
        "actions": [{"name": name, "type": kind, "requirement": "optional"} for name, kind in kinds.items()],
        "default_bindings": [{"controller_type": device, "binding_url": f"{device}.json"} for device in devices],
        "localization": [{"language_tag": "en_US", **titles}],
    }
    return _write(folder / "actions.json", manifest)


def _bindings(layout: Layout) -> dict[str, Any]:
    sources: dict[tuple[str, str], dict[str, Any]] = defaultdict(dict)
    for control, side, place in layout.places():
        source, mode, part = place.split("/")
        action = "clutch_button" if (control, part) == ("clutch", "click") else control
        sources[f"/user/hand/{side}/input/{source}", mode][part] = {"output": action_name(action, side)}
    return {
        "sources": [{"path": path, "mode": mode, "inputs": inputs} for (path, mode), inputs in sources.items()],
        "poses": [{"path": f"/user/hand/{side}/pose/tip", "output": action_name("hand", side)} for side in SIDES],
        "haptics": [
            {"path": f"/user/hand/{side}/output/haptic", "output": action_name("vibration", side)} for side in SIDES
        ],
    }


def _write(path: Path, content: dict[str, Any]) -> Path:
    path.write_text(json.dumps(content, indent=1), encoding="utf-8")
    return path
