"""Meshes of collision shapes, for the pieces that have no model."""

from game.modelling import materials as m
from game.modelling.mesh import Mesh
from game.scenario.parts import Finish
from game.scenario.shapes import Box, Shape

FINISHES = {
    Finish.ALUMINIUM: m.ALUMINIUM,
    Finish.STEEL: m.GALVANISED,
    Finish.CONCRETE: m.CONCRETE,
    Finish.CABLE: m.RUBBER,
    Finish.EARTH_CABLE: m.EARTH_SHEATH,
    Finish.INSULATION: m.FIBREGLASS,
}


def add_shape(mesh: Mesh, material: m.Material, shape: Shape, grown: float = 0.0) -> None:
    if isinstance(shape, Box):
        with mesh.at(shape.pose[:3, 3], shape.pose[:3, 2], shape.pose[:3, 0]):
            mesh.block(material, -shape.size / 2 - grown, shape.size / 2 + grown, 0.6 * grown)
        return
    along, radius = shape.end - shape.start, shape.radius + grown
    length = float(along @ along) ** 0.5
    with mesh.at(shape.start, along if length > 1e-9 else (0, 0, 1)):
        mesh.turn(material, [*mesh.arc(radius, -90, 0), *mesh.arc(radius, 0, 90, length)[length < 1e-9 :]])
