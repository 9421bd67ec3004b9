"""Small sites for tests, built from plain data."""

from pathlib import Path

import numpy as np
import yaml

from game.kinematics.frames import transformed
from game.safety.hazards import hazards_at
from game.safety.instant import Instant
from game.safety.worksite import Worksite
from game.scenario.loading import build_scenario
from game.scenario.rules import load_rules
from game.scenario.schema import ScenarioSpec

# The upper arm upright, the forearm level along -X, and the flange pointing that way too.
REACHING_DEG = [0, -90, 90, -180, -90, 0]
REACHING = np.radians(REACHING_DEG)


def arm(name="left", xyz=(0, 0, 0), model="ur5", **more):
    return {"name": name, "model": model, "base": {"xyz": list(xyz)}, "start_deg": REACHING_DEG, **more}


def plain(values):
    return np.asarray(values, dtype=float).tolist()


def bar(name, potential, start, end, radius=0.008, **more):
    return {
        "name": name,
        "potential": potential,
        "capsule": {"from": plain(start), "to": plain(end), "radius": float(radius)},
        **more,
    }


def wire(name, potential, through, radius=0.008, half=2.0, **more):
    """A wire along Y."""
    return bar(name, potential, np.subtract(through, (0, half, 0)), np.add(through, (0, half, 0)), radius, **more)


def ball(name, potential, centre, radius=0.01):
    return bar(name, potential, centre, centre, radius)


def scenario_data(parts=(), rules="cn-10kv", arms=None, **more):
    return {"format": 1, "rules": rules, "arms": arms or [arm()], "parts": list(parts), **more}


def make_site(parts=(), rules="cn-10kv", arms=None, **more):
    spec = ScenarioSpec.model_validate(scenario_data(parts, rules, arms, **more))
    return Worksite(build_scenario(Path("test.yaml"), spec, load_rules(rules, spec.altitude_m)))


def write_scenario(folder, parts=(), rules="cn-10kv", arms=None, **more):
    path = folder / "site.yaml"
    path.write_text(yaml.safe_dump(scenario_data(parts, rules, arms, **more)), encoding="utf-8")
    return path


def beside(site, part, gap, direction, radius=0.01):
    """The centre of a ball whose surface is `gap` from the outermost point of one of the robot's parts."""
    ends, direction = site.geometry.limb_ends(site.start[None])[0], np.asarray(direction, dtype=float)
    points = [
        end + direction * limb.shape.radius
        for limb, both in zip(site.geometry.limbs, ends, strict=False)
        if limb.part == part
        for end in both
    ]
    return max(points, key=lambda point: point @ direction) + direction * (gap + radius)


def from_tip(site, offset, arm_index=0):
    return transformed(site.tip_pose(arm_index, site.start), offset)


def hazards(site, q=None):
    return hazards_at(Instant(site, site.start if q is None else np.asarray(q, dtype=float)))


def kinds(site, q=None):
    return {hazard.kind.value for hazard in hazards(site, q) if not hazard.permitted}
