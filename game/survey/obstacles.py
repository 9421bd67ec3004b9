"""What a scan shows within reach and the model does not."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.special import pdtrc

from game.arrays import Bools, Floats
from game.modelling.enclosing import enclose
from game.scenario.shapes import Shape
from game.survey.adjustment import cells_of
from game.survey.surface import near_any, nearest_in, tree_of

NEIGHBOURHOOD = 0.05
FEWEST_POINTS = 4
_UNSEEN = 0.025
"""A thing reaches further than its outermost point, by about the gap between points."""
_JOINED = 0.15
_SHAPE_LENGTH = 0.3


@dataclass(frozen=True, eq=False)
class Obstacles:
    shapes: list[Shape]
    points: Floats
    strays: int
    """Unexplained points that lie no thicker than the scan's scatter, and were left out."""


def find_obstacles(unexplained: Floats, within_reach: Floats, known: list[Shape], margin: float) -> Obstacles:
    """`within_reach` is a sample of the whole space, by which the scatter is judged."""
    if not len(unexplained):
        return Obstacles([], unexplained, 0)
    tree = tree_of(unexplained)
    scatter = tree.query_ball_point(within_reach, NEIGHBOURHOOD, return_length=True)
    usual = np.minimum(scatter, np.percentile(scatter, 80) + 1).mean()
    # So many neighbours that scatter alone would give them to a point in about one scan out of a hundred.
    needed = FEWEST_POINTS - 1
    while len(unexplained) * pdtrc(needed - 1, usual) > 0.01:
        needed += 1
    cores = np.empty(len(unexplained), bool)
    # In the tree's own order, each query finds its leaves still in the processor's cache.
    farthest = tree.query(unexplained[tree.indices], [needed + 1], distance_upper_bound=NEIGHBOURHOOD)[0]
    cores[tree.indices] = np.isfinite(np.ravel(farthest))
    thick, new = _with_neighbours(unexplained, cores), cores.copy()
    new[cores] = ~near_any(unexplained[cores], known, margin)
    points = unexplained[_with_neighbours(unexplained, new)]
    points = points[~near_any(points, known, margin)]
    shapes = [
        shape
        for cluster in _clusters(points)
        for shape in enclose(
            cluster[:, None], min(1 + int(np.ptp(cluster, axis=0).sum() / _SHAPE_LENGTH), 12), grown=_UNSEEN
        )
    ]
    return Obstacles(shapes, points, int((~thick).sum()))


def _with_neighbours(points: Floats, marked: Bools) -> Bools:
    grown = marked.copy()
    grown[~marked] = np.isfinite(nearest_in(tree_of(points[marked]), points[~marked], NEIGHBOURHOOD)[0])
    return grown


def _clusters(points: Floats) -> list[Floats]:
    if not len(points):
        return []
    cell = cells_of(points, _JOINED / 3)[0]
    deputies = points[np.unique(cell, return_index=True)[1]]
    pairs = tree_of(deputies).query_pairs(_JOINED, output_type="ndarray")
    count, labels = connected_components(coo_array((np.ones(len(pairs)), pairs.T), shape=(len(deputies),) * 2), False)
    return [points[labels[cell] == label] for label in range(count)]
