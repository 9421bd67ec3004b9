from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
import trimesh
from typer.testing import CliRunner

from game.cli import app
from game.errors import InputError
from game.modelling.catalogue import MODELS, write_models
from game.scenario import dimensions as d

COMMITTED = Path(str(files("game.models")))


def load(path):
    """Read a file back, as one mesh for each material, with Z up."""
    meshes = trimesh.load_scene(path, process=False).geometry
    for mesh in meshes.values():
        mesh.apply_transform(trimesh.transformations.rotation_matrix(np.pi / 2, (1, 0, 0)))
    return meshes


def points(name):
    return np.concatenate([mesh.vertices for mesh in load(COMMITTED / f"{name}.glb").values()])


def triangles(name):
    return np.concatenate([mesh.triangles for mesh in load(COMMITTED / f"{name}.glb").values()])


@pytest.fixture(scope="module")
def rebuilt(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    result = CliRunner().invoke(app, ["model", "build", "--out", str(folder)])
    assert result.exit_code == 0, result.output
    return folder


def test_the_committed_files_are_what_the_code_builds(rebuilt):
    assert {path.name for path in COMMITTED.glob("*.glb")} == {path.name for path in rebuilt.iterdir()}
    for path in rebuilt.iterdir():
        fresh, committed = load(path), load(COMMITTED / path.name)
        advice = f"{path.name} is out of date: run `liveline model build`"
        assert list(fresh) == list(committed), advice
        for new, old in zip(fresh.values(), committed.values(), strict=True):
            assert new.faces.shape == old.faces.shape, advice
            assert np.allclose(new.triangles, old.triangles, atol=3e-5), advice
            assert np.allclose(new.vertex_normals[new.faces], old.vertex_normals[old.faces], atol=1e-3), advice
            for factor in ("baseColorFactor", "metallicFactor", "roughnessFactor"):
                assert np.allclose(getattr(new.visual.material, factor), getattr(old.visual.material, factor)), advice


def test_building_twice_gives_the_same_bytes(rebuilt, tmp_path):
    assert all(path.read_bytes() == (rebuilt / path.name).read_bytes() for path in write_models(tmp_path))


def test_a_folder_that_cannot_be_written_is_bad_input(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot be written"):
        write_models(tmp_path / "file" / "models")


def test_the_files_stay_small():
    assert sum(path.stat().st_size for path in COMMITTED.glob("*.glb")) < 4e6


@pytest.mark.parametrize("name", MODELS)
def test_the_far_version_is_lighter_and_as_large(name):
    near, far = triangles(name), triangles(f"{name}.far")
    assert len(far) <= len(near)
    if len(near) > 1000 and name != "ground":
        assert len(far) < 0.6 * len(near)
    sizes = [np.ptp(corners, axis=(0, 1)) for corners in (near, far)]
    assert np.allclose(*sizes, rtol=0.1, atol=0.025)


@pytest.mark.parametrize(
    ("name", "low", "high"),
    [
        ("pole", 0, d.Pole.HEIGHT),
        ("arrester", 0, d.Arrester.HEIGHT),
        ("standoff", 0, d.Standoff.HEIGHT),
        ("termination", 0, d.Termination.LENGTH),
        ("top-bracket", -d.TopBracket.DEPTH, d.TopBracket.HEIGHT),
        ("pedestal", d.Platform.DECK_TOP, 0),
        ("gripper-finger", d.Gripper.BODY_LENGTH, d.Gripper.LENGTH),
        ("boom-steel", 0, 1),
        ("truck", 0, d.Truck.BOOM_PIVOT_HEIGHT + d.Boom.STEEL_RADIUS),
    ],
)
def test_a_model_is_at_full_scale_and_upright(name, low, high):
    heights = points(name)[:, 2]
    assert (heights.min(), heights.max()) == pytest.approx((low, high), abs=1e-3)


@pytest.mark.parametrize("link", range(7))
@pytest.mark.parametrize("arm", ["ur5", "ur5e"])
def test_a_link_lies_on_the_real_arms_surface(arm, link, shared_data, oracle):
    table = np.loadtxt(shared_data / f"{arm}_surface.csv", delimiter=",", skiprows=1)
    real, ours = table[table[:, 0] == link, 1:], triangles(f"{arm}-{link}")
    samples, _ = trimesh.sample.sample_surface(trimesh.Trimesh(**trimesh.triangles.to_kwargs(ours)), 80_000, seed=0)
    distances, _ = oracle("scipy.spatial").KDTree(samples).query(real)
    assert np.median(distances) < 0.0015
    assert np.percentile(distances, 90) < 0.007  # the table also holds faces inside the housings
    assert np.allclose(ours.min(axis=(0, 1)), real.min(axis=0), atol=0.004)
    assert np.allclose(ours.max(axis=(0, 1)), real.max(axis=0), atol=0.004)
