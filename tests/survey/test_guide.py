"""Follow docs/own-site.md and the example in docs/scenarios.md, word for word."""

import re
import shlex
from pathlib import Path

import numpy as np
import trimesh

from game.planning.steps import plan_job
from game.safety.worksite import Worksite
from game.scenario.json_schema import json_schema
from game.scenario.loading import load_scenario
from game.survey.alignment import reach_of
from game.survey.sightings import parse_sighting
from game.survey.tracking import Tracker
from tests.recording.runs import liveline
from tests.survey.scans import EYE, scan, true_errors

DOCS = Path(__file__).resolve().parents[2] / "docs"


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (DOCS / page).read_text(encoding="utf-8"), re.M | re.S)


def test_the_guide_leads_from_dimensions_to_a_proved_plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    trimesh.creation.box((400, 250, 500)).export("control-box.stl")
    said, made = [], None
    for language, text in blocks("own-site.md"):
        if language in ("yaml", "csv"):
            with Path("pole-17.yaml" if language == "yaml" else "touched.csv").open("a", encoding="utf-8") as file:
                file.write(text)
        elif language == "json":
            for line in text.splitlines():
                Tracker().hear(0, Worksite.load("aligned.yaml"), parse_sighting(line.encode()))
        else:
            if "scan.ply" in text:
                made = scan(0, scenario="pole-17.yaml", bushes=0)
                trimesh.PointCloud(made.cloud - EYE).export("scan.ply")
            results = [liveline(*shlex.split(line)[1:]) for line in text.splitlines()]
            assert not any(result.status for result in results), results
            said += [result.out for result in results]
    assert "Proved clear under cn-10kv" in said[-2]
    aligned = load_scenario("aligned.yaml")
    assert max(true_errors(made.truth, aligned, reach_of(made.truth))) < aligned.spec.margin.alignment < 0.03
    assert np.allclose(load_scenario("by-touch.yaml").spec.platform.xyz, (2.0, -1.0, 9.8), atol=0.01)


def test_the_references_example_job_can_be_done(tmp_path):
    ((_, text),) = blocks("scenarios.md")
    (tmp_path / "block.yaml").write_text(text, encoding="utf-8")
    site = Worksite.load(tmp_path / "block.yaml")
    *_, last = plan_job(site, site.start)
    assert last[-1].site.state.occupant("far-seat") == "block"


def test_the_reference_names_every_key():
    page = (DOCS / "scenarios.md").read_text(encoding="utf-8")
    quoted = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", page))))
    schemas = [json_schema(kind) for kind in ("scenario", "rules", "waypoints")]
    entries = [entry for schema in schemas for entry in (schema, *schema["$defs"].values())]
    assert {key for entry in entries for key in entry.get("properties", ())} <= quoted
