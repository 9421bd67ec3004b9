"""The models in models/, as scene nodes that take one draw call each."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files

import numpy as np
from direct.showbase.Loader import Loader
from panda3d.core import Filename, Geom, GeomNode, LODNode, MaterialAttrib, NodePath, RenderState

from game.errors import InputError
from game.kinematics.frames import transformed
from game.modelling.lofting import Surface, joined
from game.modelling.materials import GAMMA, Material, rgb
from game.scenario.parts import Look
from game.view.convert import Node, column, nodes_under, triangles
from game.view.shading import Shading

FAR = 4.5
"""Metres, beyond its own size, from which a model's reduced version is drawn."""


class Library:
    def __init__(self, loader: Loader, shading: Shading) -> None:
        self.shading = shading
        self._loader = loader
        self._surfaces: dict[str, list[Surface]] = {}
        self._originals: dict[str, Node] = {}

    def surfaces(self, looks: Sequence[Look], fine: bool = True) -> list[Surface]:
        def unplaced(look: Look) -> Sequence[Surface]:
            if look.glb:
                from game.modelling.imported import glb_surfaces  # Slow to import, and seldom needed.

                return glb_surfaces(look.glb)
            return self._read(look.model + ".far" * (not fine))

        return [_placed(surface, look) for look in looks for surface in unplaced(look)]

    def model(self, looks: Sequence[Look], extra: Sequence[Surface] = ()) -> Node:
        """Merge models and extra surfaces into one node, which shows the reduced versions from a distance."""
        near = self.node([*self.surfaces(looks), *extra])
        if not looks:
            return near
        bounds = near.get_tight_bounds()
        assert bounds is not None
        switch_at = FAR + (bounds[1] - bounds[0]).length()
        levels = LODNode(looks[0].model)
        levels.set_center((bounds[0] + bounds[1]) / 2)
        levels.add_switch(switch_at, 0)
        levels.add_switch(1e6, switch_at)
        model: Node = NodePath(levels)
        near.reparent_to(model)
        self.node([*self.surfaces(looks, fine=False), *extra]).reparent_to(model)
        return model

    def copy_of(self, name: str, parent: Node) -> Node:
        """Add one model as it is. All copies share their vertices."""
        if name not in self._originals:
            self._originals[name] = self.model([Look(name)])
        return self._originals[name].copy_to(parent)

    def node(self, surfaces: Sequence[Surface]) -> Node:
        whole = joined(surfaces)
        materials = [surface.material for surface in surfaces]
        rows = [[*self.shading.lit(rgb(each.srgb)), 1, each.metallic, each.roughness] for each in materials]
        paint = np.repeat(rows, [len(surface.points) for surface in surfaces], axis=0)
        return triangles(whole.triangles, whole.points, normal=whole.normals, color=paint[:, :4], texcoord=paint[:, 4:])

    def _read(self, name: str) -> list[Surface]:
        if name not in self._surfaces:
            path = str(files("game.models") / f"{name}.glb")
            model = self._loader.load_model(Filename.from_os_specific(path).get_fullpath(), okMissing=True)
            if model is None:
                raise InputError(f"{path}: this model is missing or damaged; `liveline model build` writes it")
            model.flatten_light()
            self._surfaces[name] = [
                _surface(node.get_geom(index), node.get_geom_state(index))
                for node in nodes_under(model, GeomNode)
                for index in range(node.get_num_geoms())
            ]
        return self._surfaces[name]


def _surface(geom: Geom, state: RenderState) -> Surface:
    attribute = state.get_attrib(MaterialAttrib)
    assert isinstance(attribute, MaterialAttrib)
    source = attribute.get_material()
    srgb = "#" + bytes(round(255 * level ** (1 / GAMMA)) for level in source.get_base_color().xyz).hex()
    corners = np.array(geom.get_primitive(0).get_vertex_list(), dtype=np.int64).reshape(-1, 3)
    material = Material(source.name, srgb, source.metallic, source.roughness)
    return Surface(material, column(geom, "vertex"), column(geom, "normal"), corners)


def _placed(surface: Surface, look: Look) -> Surface:
    points = transformed(look.pose, surface.points * (1, 1, look.stretch))
    return replace(surface, points=points, normals=surface.normals @ look.pose[:3, :3].T)
