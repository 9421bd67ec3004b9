"""Every model by name, and writing them as glTF."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from trimesh.visual.material import PBRMaterial

from game.modelling import apparatus, arms, landscape, line_hardware, tools, vehicle
from game.modelling.arm_builds import BUILDS
from game.modelling.lofting import Surface
from game.modelling.mesh import Mesh
from game.storage import write_bytes

_EQUIPMENT = (
    line_hardware.pole,
    line_hardware.crossarm,
    line_hardware.top_bracket,
    line_hardware.outrigger,
    line_hardware.stirrup,
    apparatus.insulator,
    apparatus.arrester,
    apparatus.standoff,
    apparatus.disconnector,
    apparatus.disconnector_blade,
    apparatus.termination,
    apparatus.lead_clamp,
    apparatus.line_cover,
    apparatus.tap_clamp,
    apparatus.bared_conductor,
    tools.coupler,
    tools.gripper,
    tools.gripper_finger,
    tools.clamp_rod,
    tools.socket_rod,
    tools.hook_rod,
    tools.stripper_rod,
    vehicle.platform,
    vehicle.pedestal,
    vehicle.boom_steel,
    vehicle.boom_insulated,
    vehicle.truck,
    landscape.ground,
)
MODELS: dict[str, Callable[[Mesh], None]] = {
    **{build.__name__.replace("_", "-"): build for build in _EQUIPMENT},
    **{f"{arm}-{link}": partial(arms.link, model=arm, number=link) for arm in BUILDS for link in range(7)},
}

GLTF_R_SITE = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])
"""glTF is Y-up."""


def built(name: str, fine: bool = True) -> Mesh:
    mesh = Mesh(fine)
    MODELS[name](mesh)
    return mesh


def write_models(folder: Path) -> list[Path]:
    """Write NAME.glb and NAME.far.glb for every model."""
    files = {
        folder / f"{name}{suffix}": as_glb(built(name, fine).surfaces())
        for name in MODELS
        for suffix, fine in ((".glb", True), (".far.glb", False))
    }
    for path, content in files.items():
        write_bytes(path, content)
    return list(files)


def as_glb(surfaces: Sequence[Surface]) -> bytes:
    scene = trimesh.Scene()
    for surface in surfaces:
        material = surface.material
        pbr = PBRMaterial(name=material.name, metallicFactor=material.metallic, roughnessFactor=material.roughness)
        geometry = trimesh.Trimesh(
            surface.points @ GLTF_R_SITE.T,
            surface.triangles,
            vertex_normals=surface.normals @ GLTF_R_SITE.T,
            visual=trimesh.visual.TextureVisuals(material=pbr),
            process=False,
        )
        scene.add_geometry(geometry, node_name=material.name, geom_name=material.name)

    def add_colours(tree: dict[str, Any]) -> None:
        """trimesh would round them to 8 bits, which tints the dark ones."""
        colours = {surface.material.name: surface.material.linear.round(5) for surface in surfaces}
        for entry in tree["materials"]:
            entry["pbrMetallicRoughness"]["baseColorFactor"] = [*colours[entry["name"]], 1.0]

    return bytes(trimesh.exchange.gltf.export_glb(scene, include_normals=True, tree_postprocessor=add_colours))
