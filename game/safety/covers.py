"""What fitted covers enclose."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from game.arrays import Floats
from game.safety.measuring import capsule_gaps
from game.safety.solids import Role, Solid
from game.scenario.shapes import Capsule, Shape

Span = tuple[float, float]


def apply_covers(solids: Sequence[Solid], overlap: float) -> list[Solid]:
    """Split installed metal into covered and bare stretches.

    A cover's open end counts as bare, and so does a joint between covers that overlap by less than `overlap`.
    """
    installed = [solid for solid in solids if solid.role is Role.INSTALLED]
    covers = [solid.shape for solid in installed if solid.encloses and isinstance(solid.shape, Capsule)]
    if not covers:
        return list(solids)
    metal = [solid for solid in installed if solid.is_metal]
    touching = capsule_gaps(covers, [solid.shape for solid in metal]) < 0
    split: dict[Solid, list[Solid]] = {}
    for index in np.flatnonzero(touching.any(axis=0)):
        solid = metal[index]
        spans = {cover: span for cover in covers if (span := _enclosed_span(solid.shape, cover))}
        radius = solid.shape.axis()[2]
        open_ends = [end for cover in spans for end in (cover.start, cover.end) if not _is_sealed(end, covers, overlap)]
        split[solid] = [
            *_slices(solid, sorted(spans.values())),
            *(replace(solid, shape=Capsule(end, end, radius)) for end in open_ends),
        ]
    return [piece for solid in solids for piece in split.get(solid, (solid,))]


def _in_cover(point: Floats, cover: Capsule) -> tuple[float, float, float]:
    """Return how far a point is along a cover's axis, how far off it, and the cover's length."""
    length = max(float(np.linalg.norm(cover.end - cover.start)), 1e-9)
    axis = (cover.end - cover.start) / length
    along = float((point - cover.start) @ axis)
    return along, float(np.linalg.norm(point - cover.start - along * axis)), length


def _enclosed_span(shape: Shape, cover: Capsule) -> Span | None:
    """Return the fractions of a shape's long axis between the cover's ends, if all of that lies inside it."""
    start, end, radius = shape.axis()
    (first, _, length), (last, _, _) = _in_cover(start, cover), _in_cover(end, cover)
    low, high = np.clip(np.sort((np.array([0, length]) - first) / (last - first or 1e-12)), 0, 1)
    off_axis = max(_in_cover(start + fraction * (end - start), cover)[1] for fraction in (low, high))
    return (low, high) if high > low and off_axis + radius <= cover.radius else None


def _is_sealed(end: Floats, covers: Sequence[Capsule], overlap: float) -> bool:
    places = ((*_in_cover(end, cover), cover.radius) for cover in covers)
    return any(
        off <= radius and min(along, length - along) > max(overlap - 1e-9, 1e-9)
        for along, off, length, radius in places
    )


def _slices(solid: Solid, spans: Sequence[Span]) -> Iterator[Solid]:
    reached = 0.0
    for low, high in spans:
        if low > reached:
            yield replace(solid, shape=solid.shape.slice(reached, low))
        if high > reached:
            yield replace(solid, shape=solid.shape.slice(max(low, reached), high), covered=True)
            reached = high
    if reached < 1:
        yield replace(solid, shape=solid.shape.slice(reached, 1.0))
