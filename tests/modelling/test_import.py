import numpy as np
import pytest
import trimesh
import yaml
from scipy.spatial.transform import Rotation
from typer.testing import CliRunner

from game.cli import app
from game.errors import InputError
from game.modelling.enclosing import Kinds, enclose, volume
from game.modelling.imported import glb_surfaces
from game.modelling.reading import read_model
from game.modelling.reduction import Reducer
from game.scenario.loading import build_scenario, load_scenario
from game.scenario.saving import save_scenario
from game.scenario.shapes import Box
from tests.sites import write_scenario

SIDES = (0.2, 0.4, 0.8)


def holds(shape, points):
    if isinstance(shape, Box):
        return (np.abs((points - shape.pose[:3, 3]) @ shape.pose[:3, :3]) <= shape.size / 2).all(axis=-1)
    along = shape.end - shape.start
    share = np.clip((points - shape.start) @ along / max(along @ along, 1e-20), 0, 1)[..., None]
    return np.linalg.norm(points - shape.start - share * along, axis=-1) <= shape.radius


def all_inside(shapes, triangles):
    """A convex shape that holds a triangle's corners holds all of it."""
    return np.any([holds(shape, triangles).all(axis=1) for shape in shapes], axis=0).all()


def imported(*arguments):
    return CliRunner().invoke(app, ["model", "import", *map(str, arguments)], catch_exceptions=False).stdout


@pytest.mark.parametrize(
    ("name", "units", "up", "expected"),
    [
        ("a.STL", "m", None, SIDES),
        ("a.stl", "cm", "y", (0.002, 0.008, 0.004)),
        ("a.obj", "ft", "x", np.multiply((0.4, 0.8, 0.2), 0.3048)),
        ("a.glb", None, None, (0.2, 0.8, 0.4)),
        ("a.gltf", None, "z", SIDES),
    ],
)
def test_each_format_comes_in_metres_with_z_up(tmp_path, name, units, up, expected):
    trimesh.Scene(trimesh.creation.box(SIDES).apply_translation((0.1, 0.2, 0.4))).export(tmp_path / name)
    mesh = read_model(tmp_path / name, units, up)
    assert np.ptp(mesh.points, axis=0) == pytest.approx(expected)
    assert mesh.points[:, 2].min() == pytest.approx(0, abs=1e-7)
    assert trimesh.Trimesh(mesh.points, mesh.corners, process=False).volume > 0
    assert len(mesh.points) == 8


def test_a_dae_states_its_own_units_and_up_axis(shared_data, tmp_path):
    text = (shared_data / "ur5_forearm.dae").read_text(encoding="utf-8")
    (tmp_path / "a.dae").write_text(text.replace("Z_UP", "Y_UP").replace('meter="1"', 'meter="0.5"'), encoding="utf-8")
    x, y, z = np.ptp(read_model(shared_data / "ur5_forearm.dae").points, axis=0)
    assert z == pytest.approx(0.489, abs=1e-3)
    assert np.ptp(read_model(tmp_path / "a.dae").points, axis=0) == pytest.approx((x / 2, z / 2, y / 2))


@pytest.mark.parametrize(
    ("name", "content", "units", "cause"),
    [
        ("a.obj", b"v 0 0 0\nv 900 0 0\nv 0 1 0\nf 1 2 3\n", None, "is 900 of them long; give --units"),
        ("a.obj", b"v 0 0 0\nv 900 0 0\nv 0 1 0\nf 1 2 3\n", "m", "would be 900 m long"),
        ("a.obj", b"v 0 0 0\nv nan 0 0\nv 0 1 0\nf 1 2 3\n", "m", "is damaged"),
        ("a.obj", b"v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n", "m", "no triangles"),
        ("a.obj", b"v 0 0 0\n", "m", "no triangles"),
        ("a.stl", trimesh.creation.box().export(file_type="stl")[:300], "m", "a.stl: "),
        ("a.glb", b"glTF", None, "cannot be read as GLB"),
        ("a.dae", b"<html>", None, "cannot be read as DAE"),
        ("a.step", b"", None, "must end in"),
    ],
    ids=range(9),
)
def test_an_unusable_model_is_refused(tmp_path, name, content, units, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_model(tmp_path / name, units)


def test_the_forearm_is_enclosed_tightly_by_what_a_scenario_loads(shared_data, tmp_path):
    source = shared_data / "ur5_forearm.dae"
    (tmp_path / "models").mkdir()
    assert "21,028 to 2," in imported(source, "--triangles", 2102, "--out", tmp_path / "models" / "forearm.yaml")
    entry = {"name": "forearm", "model": "models/forearm.yaml", "potential": "earth", "xyz": [3, 0, 0]}
    scenario = load_scenario(write_scenario(tmp_path, equipment=[entry]))
    (part,), original = scenario.inventory.parts, trimesh.load_mesh(source, process=False)
    shapes = [piece.shape for piece in part.pieces]
    assert all_inside(shapes, np.add(original.triangles, (3, 0, 0)))
    assert sum(map(volume, shapes)) <= 2 * original.convex_hull.volume
    drawn = glb_surfaces(part.looks[0].glb)
    assert np.ptp(np.vstack([each.points for each in drawn]), axis=0) == pytest.approx(original.extents, abs=0.005)
    assert len(drawn) > 2

    save_scenario(tmp_path / "models" / "moved.yaml", scenario)
    assert load_scenario(tmp_path / "models" / "moved.yaml").inventory.parts[0].looks[0].glb == part.looks[0].glb
    elsewhere = build_scenario(tmp_path / "gone" / "site.yaml", scenario.spec, scenario.rules, scenario.files)
    assert elsewhere.inventory.parts[0].looks[0].glb == part.looks[0].glb


@pytest.mark.parametrize("kinds", Kinds)
@pytest.mark.parametrize("seed", range(4))
def test_any_triangles_are_enclosed(seed, kinds):
    rng = np.random.default_rng(seed)
    centres = rng.normal(size=(3, 3))[rng.integers(3, size=(1, 7, 60, 200)[seed])]
    triangles = (centres[:, None] + rng.normal(size=(len(centres), 3, 3)) * (0.3, 0.02, seed % 2)) @ Rotation.random(
        None, rng
    ).as_matrix()
    shapes = enclose(triangles, 5, kinds)
    assert all_inside(shapes, triangles)
    assert len(shapes) <= 5
    assert kinds is Kinds.AUTO or {isinstance(shape, Box) for shape in shapes} == {kinds is Kinds.BOXES}


@pytest.mark.parametrize("allowed", [0.002, 0.01])
def test_the_stated_error_is_the_true_one(tmp_path, allowed):
    """On a ball the true error is known: how far the triangles are from its radius."""
    trimesh.creation.icosphere(5, 0.5).export(tmp_path / "ball.stl")
    reduced = Reducer(read_model(tmp_path / "ball.stl", "m")).to_error(allowed)
    corners = reduced.mesh.xyz
    nearest = np.linalg.norm(trimesh.triangles.closest_point(corners, np.zeros((len(corners), 3))), axis=1)
    true = max(0.5 - nearest.min(), np.linalg.norm(corners, axis=2).max() - 0.5)
    assert reduced.error == pytest.approx(true, rel=0.05, abs=0.0002)
    assert allowed / 2 < reduced.error <= allowed


@pytest.mark.parametrize("count", [12, 300])
def test_a_count_is_reached_also_where_edges_cannot_be_collapsed(shared_data, count):
    reduced = Reducer(read_model(shared_data / "ur5_forearm.dae")).to_count(count)
    assert 0 < len(reduced.mesh) <= count
    assert reduced.error < (0.03 if count == 300 else 0.2)


def test_an_import_writes_over_nothing_unasked(tmp_path):
    source = tmp_path / "box.glb"
    trimesh.creation.box(SIDES).export(source)
    with pytest.raises(InputError, match=r"box\.glb: exists"):
        imported(source, "--out", tmp_path / "box.yaml", "--replace")
    imported(source, "--out", tmp_path / "kept.yaml")
    with pytest.raises(InputError, match=r"kept\.yaml: exists"):
        imported(source, "--out", tmp_path / "kept.yaml")
    assert len(yaml.safe_load((tmp_path / "kept.yaml").read_bytes())["boxes"]) == 1
