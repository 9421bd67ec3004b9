"""Fewer triangles for the same surface, and how far the two then lie apart."""

from dataclasses import dataclass

import fast_simplification
import numpy as np
from scipy.spatial import KDTree
from trimesh.triangles import closest_point

from game.arrays import Floats, Ints
from game.errors import InputError
from game.modelling.reading import Triangles

FEWEST = 12
_SIZES = 6 * 0.75 ** np.arange(12)
_EASY_SIZE = 2
_PROBES = 10_000
_SAMPLES = 30_000
_CANDIDATES = (8, 64, 512)


@dataclass(frozen=True, eq=False)
class Reduced:
    mesh: Triangles
    error: float
    """The farthest that a probe on either surface is from the other, in metres."""


def sample_surface(xyz: Floats, count: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
    """Return points spread evenly over triangles, shaped (triangle, corner, 3), and the triangle that each is on."""
    areas = np.cumsum(np.linalg.norm(np.cross(xyz[:, 1] - xyz[:, 0], xyz[:, 2] - xyz[:, 0]), axis=1))
    chosen = np.searchsorted(areas, (np.arange(count) + rng.random(count)) / count * areas[-1])
    return np.einsum("nc,ncx->nx", rng.dirichlet((1, 1, 1), count), xyz[chosen]), chosen


class _Gauge:
    """Measures distances to one mesh."""

    def __init__(self, mesh: Triangles) -> None:
        rng = np.random.default_rng(0)
        samples, on = sample_surface(mesh.xyz, _SAMPLES, rng)
        self._xyz, self._on = mesh.xyz, np.r_[on, : len(mesh)]
        self._tree = KDTree(np.vstack([samples, mesh.xyz.mean(axis=1)]), balanced_tree=False, compact_nodes=False)
        vertices = rng.permutation(mesh.points)[:_PROBES]
        self.probes = np.vstack([vertices, rng.permutation(samples)[: _PROBES // 2]])

    def nearest_triangles(self, points: Floats) -> Ints:
        return np.asarray(self._on[self._tree.query(points)[1]])

    def farthest(self, points: Floats) -> float:
        """A distance to some nearby triangles is an upper bound, so only the largest need a closer look."""
        gaps = self._bound(points, 1)
        for count in _CANDIDATES:
            worst = np.argsort(gaps)[-len(points) * 2 // count :]
            gaps[worst] = self._bound(points[worst], count)
        return float(gaps.max())

    def _bound(self, points: Floats, count: int) -> Floats:
        near = self._on[self._tree.query(points, count)[1]].ravel()
        repeated = np.repeat(points, count, axis=0)
        with np.errstate(all="ignore"):
            gaps = np.linalg.norm(closest_point(self._xyz[near], repeated) - repeated, axis=1)
        gaps = np.fmin(gaps, np.linalg.norm(self._xyz[near, 0] - repeated, axis=1))  # A flat triangle gives NaN.
        return np.asarray(gaps.reshape(-1, count).min(axis=1))


class Reducer:
    def __init__(self, original: Triangles) -> None:
        self.original, self._gauge = original, _Gauge(original)

    def to_count(self, count: int) -> Reduced:
        """Return at most `count` triangles."""
        if count < FEWEST:
            raise InputError(f"a model needs at least {FEWEST} triangles")
        if count >= len(self.original):
            return Reduced(self.original, 0.0)
        points, corners, easily = _collapsed(self.original, count)
        results = [self._measured(points, corners)] if len(corners) <= count else []
        if not easily:
            results.append(self._measured(*_clustered(self.original, count)))
        return min(results, key=lambda result: result.error)

    def _measured(self, points: Floats, corners: Ints) -> Reduced:
        colours = self.original.colours[self._gauge.nearest_triangles(points[corners].mean(axis=1))]
        mesh = Triangles(points, corners.astype(np.int64), colours)
        gauge = _Gauge(mesh)
        return Reduced(mesh, max(gauge.farthest(self._gauge.probes), self._gauge.farthest(gauge.probes)))

    def to_error(self, error: float) -> Reduced:
        """Return about the fewest triangles that stay within `error` metres."""
        best, low, high = Reduced(self.original, 0.0), FEWEST, len(self.original)
        while high > 1.25 * low:
            count = round((low * high) ** 0.5)
            if (tried := self.to_count(count)).error <= error:
                best, high = tried, count
            else:
                low = count
        return best


def _collapsed(mesh: Triangles, count: int) -> tuple[Floats, Ints, bool]:
    """Collapse edges, and say whether that reached the count easily.

    The library's thresholds are absolute, and by default rise so fast that a stubborn mesh is wrecked. So it runs
    gently, on a model that is made smaller each time.
    """
    points, corners = mesh.points, mesh.corners
    for size in _SIZES:
        scale = size / np.ptp(mesh.points, axis=0).max()
        scaled, fewer = fast_simplification.simplify(points * scale, corners, target_count=count, agg=3)
        if not len(fewer):
            break
        points, corners = scaled / scale, fewer
        if len(corners) <= count:
            return points, corners, size > _EASY_SIZE
    return points, corners, False


def _clustered(mesh: Triangles, count: int) -> tuple[Floats, Ints]:
    """Merge the points in each cell of a grid. This reaches any count, also where no edge can be collapsed."""
    low, extent = mesh.points.min(axis=0), np.maximum(np.ptp(mesh.points, axis=0), 1e-9)
    coarse, fine = 1.0, 4096.0
    best = mesh.points, mesh.corners[np.argsort(np.linalg.norm(mesh.areas, axis=1))[-count:]]
    while fine > 1.05 * coarse:
        divisions = (coarse * fine) ** 0.5
        # Two cells each way at least, so that a thin model keeps its thickness.
        cells = np.maximum(np.ceil(divisions * extent / extent.max()), 2)
        keys = np.minimum((mesh.points - low) / extent * cells, cells - 1).astype(np.int64) @ (1 << 26, 1 << 13, 1)
        _, cell, members = np.unique(keys, return_inverse=True, return_counts=True)
        corners = cell[mesh.corners]
        corners = corners[(corners != np.roll(corners, 1, axis=1)).all(axis=1)]
        corners = corners[np.unique(np.sort(corners).view("V24"), return_index=True)[1]]
        if len(corners) > count:
            fine = divisions
            continue
        coarse = divisions
        if len(corners):
            best = np.column_stack([np.bincount(cell, each) for each in mesh.points.T]) / members[:, None], corners
    used, corners = np.unique(best[1], return_inverse=True)
    return best[0][used], corners.reshape(-1, 3)
