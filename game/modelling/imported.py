"""An imported model's two files, and its surfaces for drawing."""

from collections.abc import Sequence
from functools import lru_cache
from io import BytesIO
from pathlib import Path

import numpy as np
import trimesh

from game.errors import InputError
from game.modelling.catalogue import GLTF_R_SITE, as_glb
from game.modelling.enclosing import as_spec
from game.modelling.lofting import CREASE, Surface
from game.modelling.materials import GAMMA, Material
from game.modelling.reading import Triangles
from game.scenario.files import write_yaml
from game.scenario.shapes import Box, Capsule, Shape
from game.storage import write_bytes

_MOST_COLOURS = 32


def surfaces_of(mesh: Triangles) -> list[Surface]:
    """Return one surface for each colour, smooth apart from its creases."""
    flat = mesh.areas / np.maximum(np.linalg.norm(mesh.areas, axis=1, keepdims=True), 1e-30)
    sums = np.column_stack([np.bincount(mesh.corners.ravel(), np.repeat(each, 3)) for each in mesh.areas.T])
    smooth = (sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-30))[mesh.corners]
    normals = np.where(np.einsum("tcx,tx->tc", smooth, flat)[..., None] > CREASE**0.5, smooth, flat[:, None])
    packed = mesh.colours @ (1 << 16, 1 << 8, 1)
    if len(np.unique(packed)) > _MOST_COLOURS:
        packed = packed & 0xC0C0C0 | 0x202020
    surfaces = []
    for colour in np.unique(packed):
        own, name = packed == colour, f"#{colour:06x}"
        corners = np.arange(3 * own.sum()).reshape(-1, 3)
        surfaces.append(
            Surface(Material(name, name), mesh.xyz[own].reshape(-1, 3), normals[own].reshape(-1, 3), corners)
        )
    return surfaces


def write_model(path: Path, mesh: Triangles, shapes: Sequence[Shape], heading: str) -> None:
    """Write the file that a scenario names, and the .glb beside it."""
    glb = path.with_suffix(".glb")
    write_bytes(glb, as_glb(surfaces_of(mesh)))
    listed = {
        key: [as_spec(shape).model_dump(mode="json", by_alias=True) for shape in shapes if isinstance(shape, kind)]
        for key, kind in (("capsules", Capsule), ("boxes", Box))
    }
    write_yaml(path, {"format": 1, "mesh": glb.name, **listed}, heading)


@lru_cache(maxsize=256)
def glb_surfaces(glb: bytes) -> list[Surface]:
    """Read back what `as_glb` wrote."""
    surfaces = []
    try:
        for mesh in trimesh.load_scene(BytesIO(glb), file_type="glb", process=False).geometry.values():
            levels = (mesh.visual.material.main_color[:3] / 255) ** (1 / GAMMA)
            colour = "#" + bytes(round(255 * level) for level in levels).hex()
            points, normals = (np.asarray(each) @ GLTF_R_SITE for each in (mesh.vertices, mesh.vertex_normals))
            surfaces.append(Surface(Material(colour, colour), points, normals, np.asarray(mesh.faces)))
    except Exception as error:  # The reader fails in many ways.
        raise InputError(f"an imported model's .glb file is damaged; import it again ({error})") from None
    return surfaces
