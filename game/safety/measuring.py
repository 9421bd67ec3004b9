"""Gaps between shapes that stand still."""

from collections.abc import Sequence

import numpy as np

from game.arrays import Floats
from game.safety.gap_kernel import gap_matrix, nearest
from game.scenario.shapes import Box, Capsule, Shape


def capsule_table(capsules: Sequence[Capsule]) -> Floats:
    starts = np.array([shape.start for shape in capsules]).reshape(-1, 3)
    along = np.array([shape.end for shape in capsules]).reshape(-1, 3) - starts
    squared = np.square(along).sum(axis=1)
    reciprocal = np.divide(1.0, squared, out=np.zeros(len(squared)), where=squared > 1e-24)
    return np.ascontiguousarray(np.vstack([starts.T, along.T, reciprocal, [shape.radius for shape in capsules]]))


def box_table(boxes: Sequence[Box]) -> Floats:
    rows = [np.concatenate([shape.pose[:3, 3], shape.pose[:3, :3].T.ravel(), shape.size / 2]) for shape in boxes]
    return np.ascontiguousarray(np.reshape(rows, (-1, 15)).T)


def capsule_gaps(sources: Sequence[Capsule], targets: Sequence[Shape]) -> Floats:
    """Return the surface distance from each capsule to each shape. It is negative where they overlap."""
    capsules = {k: shape for k, shape in enumerate(targets) if isinstance(shape, Capsule)}
    boxes = {k: shape for k, shape in enumerate(targets) if isinstance(shape, Box)}
    gaps = np.empty((len(sources), len(targets)))
    tables = capsule_table(list(capsules.values())), box_table(list(boxes.values()))
    gaps[:, [*capsules, *boxes]] = gap_matrix(capsule_table(sources), *tables)
    return gaps


def shape_gaps(sources: Sequence[Shape], targets: Sequence[Shape]) -> Floats:
    """Like `capsule_gaps`, for any shapes."""
    gaps = _from_wireframes(sources, targets)
    boxes = [k for k, shape in enumerate(sources) if isinstance(shape, Box)]
    if boxes:
        gaps[boxes] = np.minimum(gaps[boxes], _from_wireframes(targets, [sources[k] for k in boxes]).T)
    return gaps


def _from_wireframes(sources: Sequence[Shape], targets: Sequence[Shape]) -> Floats:
    frames = [shape.wireframe() for shape in sources]
    gaps = capsule_gaps([edge for frame in frames for edge in frame], targets)
    return np.minimum.reduceat(gaps, np.cumsum([0, *map(len, frames)])[:-1]) if frames else gaps


def nearest_points(source: Capsule, target: Shape) -> tuple[Floats, Floats]:
    """Return the point on each surface that is nearest to the other. Shapes that overlap share one point."""
    table = box_table([target]) if isinstance(target, Box) else capsule_table([target])
    gap, between, fraction = nearest(capsule_table([source]), table)
    towards = -(target.pose[:3, :3] @ between if isinstance(target, Box) else np.array(between))
    direction = towards / max(float(np.linalg.norm(towards)), 1e-12)
    on_source = source.start + fraction * (source.end - source.start) + direction * source.radius
    on_target = on_source + direction * gap
    return (on_source, on_target) if gap > 0 else (on_target, on_target)
