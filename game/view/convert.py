"""The one place where our arrays become Panda3D's objects, and back."""

from collections.abc import Iterable, Mapping
from functools import cache
from struct import Struct
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from panda3d.core import (
    ColorAttrib,
    Geom,
    GeomEnums,
    GeomLinestrips,
    GeomNode,
    GeomPoints,
    GeomPrimitive,
    GeomTriangles,
    GeomVertexArrayFormat,
    GeomVertexData,
    GeomVertexFormat,
    LColor,
    LMatrix4f,
    LPoint3f,
    NodePath,
    RenderState,
    Texture,
    TextureAttrib,
    TransparencyAttrib,
)

from game.arrays import Floats

Node: TypeAlias = "NodePath[Any]"
Kind = TypeVar("Kind")

_COLUMNS: dict[str, tuple[int, Any]] = {
    "vertex": (3, GeomEnums.C_point),
    "normal": (3, GeomEnums.C_normal),
    "color": (4, GeomEnums.C_color),
    "texcoord": (2, GeomEnums.C_texcoord),
}
FLAT_VERTEX = Struct("=3f4s2f")
"""Position, RGBA and texture coordinates."""


def matrix(a_T_b: Floats) -> LMatrix4f:
    """Panda3D's matrices act on row vectors."""
    return LMatrix4f(*a_T_b.T.ravel().tolist())


def place(nodes: Iterable[Node], parent_T_nodes: Floats) -> None:
    """Like `set_mat(matrix(...))` for each, with one conversion for all."""
    for node, numbers in zip(nodes, parent_T_nodes.swapaxes(-1, -2).reshape(-1, 16).tolist(), strict=True):
        node.set_mat(LMatrix4f(*numbers))


def point(xyz: ArrayLike) -> LPoint3f:
    return LPoint3f(*np.asarray(xyz, dtype=float).tolist())


def rgba(rgb: ArrayLike, opacity: float = 1.0) -> LColor:
    return LColor(point(rgb), opacity)


def triangles(indices: ArrayLike, vertex: Floats, **columns: ArrayLike) -> Node:
    """Make a node that is one draw call. A column (`normal`, `color`, `texcoord`) has one row, or one per vertex."""
    primitive = GeomTriangles(GeomEnums.UH_static)
    primitive.set_index_type(GeomEnums.NT_uint32)
    primitive.modify_vertices().modify_handle().set_data(np.asarray(indices, dtype=np.uint32).tobytes())
    return _node(primitive, {"vertex": vertex, **columns})


def flat_triangles(by_texture: Mapping[Texture | None, bytes]) -> Node:
    """Make one draw call for each texture, from three of `FLAT_VERTEX` for each triangle."""
    node = GeomNode("flat")
    for texture, vertices in by_texture.items():
        primitive = GeomTriangles(GeomEnums.UH_static)
        primitive.add_next_vertices(len(vertices) // FLAT_VERTEX.size)
        node.add_geom(_geom(primitive, GeomVertexFormat.get_v3c4t2(), vertices), _painted(texture))
    return NodePath(node)


def polylines(lines: Floats, color: ArrayLike) -> Node:
    """Make one draw call of lines, shaped (lines, points, 3), with colours that broadcast to (lines, points, 4)."""
    primitive = GeomLinestrips(GeomEnums.UH_static)
    for _ in lines:
        primitive.add_next_vertices(lines.shape[1])
        primitive.close_primitive()
    colours = np.broadcast_to(color, (*lines.shape[:2], 4))
    return _node(primitive, {"vertex": lines.reshape(-1, 3), "color": colours.reshape(-1, 4)})


def points(xyz: Floats, color: ArrayLike) -> Node:
    """Make one draw call of points, with one RGBA colour or one for each."""
    primitive = GeomPoints(GeomEnums.UH_static)
    primitive.add_next_vertices(len(xyz))
    return _node(primitive, {"vertex": xyz, "color": color})


def move_vertices(node: Node, vertex: Floats) -> None:
    """Give a node from `polylines` or `points` new positions, which takes a fraction of the time to make it anew."""
    rows = node.node().modify_geom(0).modify_vertex_data().modify_array(0)
    np.frombuffer(memoryview(rows).cast("B"), _layout("vertex", "color")[1])["vertex"] = vertex.reshape(-1, 3)


def nodes_under(root: Node, kind: type[Kind]) -> list[Kind]:
    return [node for path in root.find_all_matches("**") if isinstance(node := path.node(), kind)]


def column(geom: Geom, name: str) -> Floats:
    """Read a column of float32 from a geom."""
    data = geom.get_vertex_data()
    layout, array = data.format.get_column(name), data.get_array(data.format.get_array_with(name))
    rows = np.frombuffer(array.get_handle().get_data(), np.float32).reshape(data.get_num_rows(), -1)
    first = layout.get_start() // rows.itemsize
    return rows[:, first : first + layout.get_num_components()].astype(float)


@cache
def _layout(*names: str) -> tuple[GeomVertexFormat, np.dtype[np.void]]:
    """Return a vertex's columns as Panda3D and as NumPy describe them."""
    array = GeomVertexArrayFormat()
    for name in names:
        array.add_column(name, _COLUMNS[name][0], GeomEnums.NT_float32, _COLUMNS[name][1])
    row = np.dtype([(name, np.float32, _COLUMNS[name][0]) for name in names])
    return GeomVertexFormat.register_format(GeomVertexFormat(array)), row


def _node(primitive: GeomPrimitive, columns: dict[str, ArrayLike]) -> Node:
    layout, row = _layout(*columns)
    table = np.empty(len(np.asarray(columns["vertex"])), row)
    for name, values in columns.items():
        table[name] = values
    node = GeomNode("mesh")
    node.add_geom(_geom(primitive, layout, table.tobytes()), _painted(None))
    return NodePath(node)


def _geom(primitive: GeomPrimitive, layout: GeomVertexFormat, vertices: bytes) -> Geom:
    data = GeomVertexData("", layout, GeomEnums.UH_static)
    data.modify_array(0).modify_handle().set_data(vertices)
    geom = Geom(data)
    geom.add_primitive(primitive)
    return geom


@cache
def _painted(texture: Texture | None) -> RenderState:
    state = RenderState.make(ColorAttrib.make_vertex())
    if texture is None:
        return state
    return state.set_attrib(TextureAttrib.make(texture)).set_attrib(TransparencyAttrib.make(TransparencyAttrib.M_alpha))
