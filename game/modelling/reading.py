"""Triangles from a user's glTF, OBJ, STL or DAE file, in metres and with Z up."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import iterparse

import numpy as np
import trimesh

from game.arrays import Floats, Ints
from game.errors import InputError, unknown_name
from game.kinematics.frames import transformed
from game.modelling.materials import GAMMA
from game.storage import occurrences, reading

LARGEST_FILE = 500_000_000
MOST_TRIANGLES = 5_000_000
SIZES = (0.005, 30.0)
"""A model whose longest side is outside these, in metres, was read in the wrong units."""
METRES_IN = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
TO_Z_UP = {
    "x": np.array([[0.0, -1, 0], [0, 0, -1], [1, 0, 0]]),
    "y": np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]]),
    "z": np.eye(3),
}
_FORMATS = (".glb", ".gltf", ".obj", ".stl", ".dae")
_GREY = (169, 176, 182)


@dataclass(frozen=True, eq=False)
class Triangles:
    points: Floats
    corners: Ints
    """Three indices into `points` for each triangle."""
    colours: Ints
    """Red, green and blue of each triangle, from 0 to 255."""

    def __len__(self) -> int:
        return len(self.corners)

    @cached_property
    def xyz(self) -> Floats:
        """Shaped (triangle, corner, 3)."""
        return self.points[self.corners]

    @cached_property
    def areas(self) -> Floats:
        """Each triangle's normal times its area."""
        return np.cross(self.xyz[:, 1] - self.xyz[:, 0], self.xyz[:, 2] - self.xyz[:, 0]) / 2


def read_model(path: Path, units: str | None = None, up: str | None = None) -> Triangles:
    """glTF and DAE state their units and up axis. OBJ and STL do not: they need `units`, and are taken as Z up."""
    suffix = path.suffix.lower()
    for kind, given, known in (("unit", units, METRES_IN), ("up axis", up, TO_Z_UP)):
        if given is not None and given.lower() not in known:
            raise InputError(unknown_name(kind, given, known))
    if suffix not in _FORMATS:
        raise InputError(f"{path}: a model's name must end in {', '.join(_FORMATS)}")
    meshes, scale, axis = _load(path, suffix)
    points = np.concatenate([transformed(frame, mesh.vertices) for mesh, frame in meshes])
    starts = np.cumsum([0, *(len(mesh.vertices) for mesh, _ in meshes)])
    corners = np.concatenate([mesh.faces + start for (mesh, _), start in zip(meshes, starts, strict=False)])
    if not np.isfinite(points).all() or corners.min() < 0 or corners.max() >= len(points):
        raise InputError(f"{path}: is damaged: a corner is missing or is not a finite number")
    used, corners = _welded(points, corners)
    extent = float(np.ptp(used, axis=0).max())
    if units is None and scale is None:
        raise InputError(
            f"{path}: states no units, and is {extent:.4g} of them long; give --units {'|'.join(METRES_IN)}"
        )
    scale = METRES_IN[units.lower()] if units else scale or 1.0
    if not SIZES[0] <= extent * scale <= SIZES[1]:
        raise InputError(f"{path}: would be {extent * scale:.4g} m long; give the right --units")
    colours = np.concatenate([_colours(mesh) for mesh, _ in meshes]).astype(np.int64)
    mesh = Triangles(scale * used @ TO_Z_UP[(up or axis).lower()].T, corners, colours)
    if not mesh.areas.any():
        raise InputError(f"{path}: holds no triangles that have an area")
    return mesh


def _load(path: Path, suffix: str) -> tuple[list[tuple[Any, Floats]], float | None, str]:
    """Return each mesh with its pose, and the metres in a unit and the up axis of the file."""
    with reading(path, LARGEST_FILE) as file:  # Too many for certain, before the long wait for a reader.
        if suffix == ".obj":
            _require_few_enough(path, occurrences(file, b"\nf "))
        elif suffix == ".stl" and (count := int.from_bytes(file.read(84)[80:], "little")) * 50 < file.seek(0, 2):
            _require_few_enough(path, count)
    scale, axis = (1.0, "y") if suffix in (".glb", ".gltf") else (None, "z")
    try:
        options = {"ignore_broken": False} if suffix == ".dae" else {}
        scene = trimesh.load_scene(path, file_type=suffix[1:], process=False, **options)
        if suffix == ".dae":
            scale, axis = _collada_asset(path)
        placed = [scene.graph[node] for node in scene.graph.nodes_geometry]
    except Exception as error:  # Each format's reader fails in its own ways.
        raise InputError(f"{path}: cannot be read as {suffix[1:].upper()}: {error or type(error).__name__}") from None
    meshes = [
        (scene.geometry[name], frame) for frame, name in placed if len(getattr(scene.geometry[name], "faces", ()))
    ]
    if not meshes:
        raise InputError(f"{path}: holds no triangles")
    _require_few_enough(path, sum(len(mesh.faces) for mesh, _ in meshes))
    return meshes, scale, axis


def _require_few_enough(path: Path, triangles: int) -> None:
    if triangles > MOST_TRIANGLES:
        raise InputError(f"{path}: holds more than the limit of {MOST_TRIANGLES:,} triangles")


def _collada_asset(path: Path) -> tuple[float, str]:
    with path.open("rb") as file:
        asset = next(element for _, element in iterparse(file) if element.tag.endswith("asset"))
    unit = asset.find("{*}unit")
    return 1.0 if unit is None else float(unit.get("meter", 1)), asset.findtext("{*}up_axis", "Y").strip()[0]


def _welded(points: Floats, corners: Ints) -> tuple[Floats, Ints]:
    """Merge equal points and drop unused ones. Only triangles that share corners can be reduced."""
    is_used = np.bincount(corners.ravel(), minlength=len(points)) > 0
    rows, corners = np.ascontiguousarray(points[is_used] + 0.0), (is_used.cumsum() - 1)[corners]
    _, first, index = np.unique(rows.view("V24").ravel(), return_index=True, return_inverse=True)
    return rows[first], index[corners].reshape(-1, 3)


def _colours(mesh: Any) -> Ints:
    visual = mesh.visual
    if visual.kind in ("face", "vertex"):
        return np.asarray(visual.face_colors[:, :3])
    material = getattr(visual, "material", None)
    colour = np.array(_GREY if material is None else material.main_color[:3])
    if isinstance(material, trimesh.visual.material.PBRMaterial):  # Its colours are linear.
        colour = np.round(255 * (colour / 255) ** (1 / GAMMA))
    return np.tile(colour, (len(mesh.faces), 1))
