"""Gaps between shapes that stand still."""

from collections.abc import Sequence

import numpy as np

from game.arrays import Floats
from game.safety.gap_kernel import gap_matrix
from game.scenario.shapes import Box, Capsule, Shape

_FEW = 128


def capsule_table(capsules: Sequence[Capsule]) -> Floats:
    starts = np.array([shape.start for shape in capsules]).reshape(-1, 3)
    along = np.array([shape.end for shape in capsules]).reshape(-1, 3) - starts
    squared = np.square(along).sum(axis=1)
    reciprocal = np.divide(1.0, squared, out=np.zeros(len(squared)), where=squared > 1e-24)
    return np.ascontiguousarray(np.vstack([starts.T, along.T, reciprocal, [shape.radius for shape in capsules]]))


def box_table(boxes: Sequence[Box]) -> Floats:
    poses = np.array([shape.pose for shape in boxes]).reshape(-1, 4, 4)
    halves = np.array([shape.size for shape in boxes]).reshape(-1, 3) / 2
    return np.ascontiguousarray(np.vstack([poses[:, :3, 3].T, poses[:, :3, :3].T.reshape(9, -1), halves.T]))


def capsule_gaps(sources: Sequence[Capsule], targets: Sequence[Shape]) -> Floats:
    """Return the surface distance from each capsule to each shape. It is negative where they overlap."""
    return _gaps_from(capsule_table(sources), targets)


def point_gaps(points: Floats, targets: Sequence[Shape]) -> Floats:
    """Like `capsule_gaps`, from points shaped (n, 3)."""
    table = np.zeros((8, len(points)))
    table[:3] = points.T
    return _gaps_from(table, targets)


def _gaps_from(table: Floats, targets: Sequence[Shape]) -> Floats:
    capsules = {k: shape for k, shape in enumerate(targets) if isinstance(shape, Capsule)}
    boxes = {k: shape for k, shape in enumerate(targets) if isinstance(shape, Box)}
    gaps = gap_matrix(table, capsule_table(list(capsules.values())), box_table(list(boxes.values())))
    return gaps[:, np.argsort([*capsules, *boxes])] if capsules and boxes else gaps


def shape_gaps(sources: Sequence[Shape], targets: Sequence[Shape]) -> Floats:
    """Like `capsule_gaps`, for any shapes."""
    gaps = _from_wireframes(sources, targets)
    boxes = [k for k, shape in enumerate(sources) if isinstance(shape, Box)]
    if boxes:
        gaps[boxes] = np.minimum(gaps[boxes], _from_wireframes(targets, [sources[k] for k in boxes]).T)
    return gaps


def pairs_within(sources: Sequence[Shape], targets: Sequence[Shape], reach: float) -> list[tuple[int, int, float]]:
    """Return each source and target that are at most `reach` apart, with their gap.

    Many sources are halved along their longest spread, and each half is measured only to the targets near it.
    """
    if len(sources) <= _FEW:
        gaps = shape_gaps(sources, targets)
        return [(row, column, float(gaps[row, column])) for row, column in np.argwhere(gaps <= reach).tolist()]
    (lows, highs), (target_lows, target_highs) = _extents(sources), _extents(targets)
    pairs, waiting = [], [(np.arange(len(sources)), np.arange(len(targets)))]
    while waiting:
        rows, columns = waiting.pop()
        apart = np.maximum(
            target_lows[columns] - highs[rows].max(axis=0), lows[rows].min(axis=0) - target_highs[columns]
        )
        columns = columns[apart.max(axis=1) <= reach]
        if len(rows) > _FEW:
            along = lows[rows, np.ptp(lows[rows], axis=0).argmax()]
            waiting += [(half, columns) for half in np.array_split(rows[along.argsort()], 2)]
        else:
            near = pairs_within([sources[k] for k in rows.tolist()], [targets[k] for k in columns.tolist()], reach)
            pairs += [(int(rows[row]), int(columns[column]), gap) for row, column, gap in near]
    return sorted(pairs)


def _extents(shapes: Sequence[Shape]) -> tuple[Floats, Floats]:
    starts, ends, radii = map(np.array, zip(*(shape.axis() for shape in shapes), strict=True))
    return np.minimum(starts, ends) - radii[:, None], np.maximum(starts, ends) + radii[:, None]


def _from_wireframes(sources: Sequence[Shape], targets: Sequence[Shape]) -> Floats:
    frames = [shape.wireframe() for shape in sources]
    gaps = capsule_gaps([edge for frame in frames for edge in frame], targets)
    return np.minimum.reduceat(gaps, np.cumsum([0, *map(len, frames)])[:-1]) if frames else gaps
