"""The site as a sensor would see it: points on the models' true surfaces, not on their collision shapes."""

from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files

import numpy as np
from scipy.spatial import KDTree

from game.arrays import Bools, Floats, Ints
from game.kinematics.frames import inverted, transformed
from game.modelling.imported import glb_surfaces
from game.modelling.reduction import sample_surface
from game.modelling.shapes import FINISHES, shape_surface
from game.safety.worksite import Worksite
from game.scenario.conductors import Conductor, conductors_of
from game.scenario.layout import Standing
from game.scenario.parts import Finish, Look, Part
from game.scenario.shapes import Box, Shape

SPACING = 0.01
_MOST_SAMPLES = 400_000
_FOLLOWS_A_CONDUCTOR = ("insulator", "stirrup", "lead-clamp")
_FLEXIBLE = (Finish.CABLE, Finish.EARTH_CABLE, Finish.UNKNOWN)


class SiteSurface:
    """Samples of the installed parts within `radius` of `centre`."""

    def __init__(self, site: Worksite, centre: Floats, radius: float) -> None:
        wires = {each.name for each in conductors_in(site)}
        names, meshes, firm = [], [], []
        for part in installed_parts(site):
            for xyz, is_firm in triangles_of(part):
                outside = np.maximum(np.maximum(xyz.min(axis=1) - centre, centre - xyz.max(axis=1)), 0)
                names.append(part.name)
                meshes.append(xyz[np.linalg.norm(outside, axis=1) < radius])
                firm.append(is_firm and part.name not in wires)
        xyz = np.concatenate([np.empty((0, 3, 3)), *meshes])
        areas = np.cross(xyz[:, 1] - xyz[:, 0], xyz[:, 2] - xyz[:, 0]) / 2
        sizes = np.linalg.norm(areas, axis=1)
        count = min(int(sizes.sum() / SPACING**2), _MOST_SAMPLES)
        points, on = sample_surface(xyz, count, np.random.default_rng(0)) if count else (xyz[:0, 0], np.arange(0))
        near = np.linalg.norm(points - centre, axis=1) < radius
        owner = np.repeat(np.arange(len(meshes)), [len(mesh) for mesh in meshes])[on[near]]
        self.points, self.normals = points[near], areas[on[near]] / sizes[on[near], None]
        self.firm: Bools = np.array(firm, dtype=bool)[owner]
        """Samples that keep their place on the pole, and so say where the platform is."""
        self._names, self._owner = np.array(names), owner
        self._tree = tree_of(self.points)

    def nearest(self, points: Floats, within: float) -> tuple[Floats, Ints]:
        return nearest_in(self._tree, points, within)

    def on_part(self, name: str) -> Bools:
        return np.asarray((self._names == name)[self._owner])


def tree_of(points: Floats) -> KDTree:
    return KDTree(points, leafsize=24, balanced_tree=False)


def nearest_in(tree: KDTree, points: Floats, within: float = np.inf, slack: float = 0.0) -> tuple[Floats, Ints]:
    """Return each point's distance and neighbour. Beyond `within`, the first is infinite and the second arbitrary."""
    gaps, index = tree.query(points, eps=slack, distance_upper_bound=within)
    return np.asarray(gaps), np.asarray(np.minimum(index, tree.n - 1), dtype=np.int64)


def conductors_in(site: Worksite) -> list[Conductor]:
    return conductors_of(site.scenario.spec.pole) if site.scenario.spec.pole else []


def installed_parts(site: Worksite) -> list[Part]:
    return [each.part for each in site.placements if each.standing is Standing.INSTALLED]


def robot_shapes(site: Worksite, q: Floats) -> list[Shape]:
    """Return the arms, the platform, the boom and all that they carry, in the world."""
    ends = site.geometry.limb_ends(q[None])[0]
    return [site.geometry.limb_at(index, ends) for index in range(len(site.geometry.limbs))]


def triangles_of(part: Part) -> Iterator[tuple[Floats, bool]]:
    """Yield a part's triangles in groups, and whether each group is firm."""
    for look in part.looks:
        yield transformed(look.pose, _triangles(look) * (1, 1, look.stretch)), look.model not in _FOLLOWS_A_CONDUCTOR
    for piece in part.pieces:
        if piece.finish:
            surface = shape_surface(piece.shape, FINISHES[piece.finish])
            yield surface.points[surface.triangles], piece.finish not in _FLEXIBLE


def _triangles(look: Look) -> Floats:
    return np.concatenate([each.points[each.triangles] for each in glb_surfaces(look.glb or _shipped(look.model))])


@cache
def _shipped(model: str) -> bytes:
    return (files("game.models") / f"{model}.glb").read_bytes()


def near_any(points: Floats, shapes: Iterable[Shape], within: float) -> Bools:
    """Mark the points that are inside a shape, or `within` metres of one."""
    near, tree = np.zeros(len(points), bool), tree_of(points)
    for shape in shapes:
        start, end, radius = shape.axis()
        middle, along = (start + end) / 2, end - start
        index = np.array(tree.query_ball_point(middle, np.linalg.norm(along) / 2 + radius + within), dtype=int)
        index = index[~near[index]]
        if isinstance(shape, Box):
            beyond = np.maximum(np.abs(transformed(inverted(shape.pose), points[index])) - shape.size / 2, 0)
            near[index] = np.linalg.norm(beyond, axis=1) <= within
        else:
            share = np.clip((points[index] - start) @ along / max(along @ along, 1e-18), 0, 1)
            near[index] = np.linalg.norm(points[index] - start - share[:, None] * along, axis=1) <= radius + within
    return near
