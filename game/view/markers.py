"""Lines drawn over the site: gaps, fault paths, a planned path, tool force and the pen's trace."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from game.arrays import Floats
from game.control.snapshot import Preview, Snapshot
from game.modelling.materials import rgb
from game.safety.events import Gap, Hazard
from game.view import theme
from game.view.convert import Node
from game.view.dashboard import tone_of
from game.view.labels import Label
from game.view.shading import Shading
from game.view.stroke import Stroke
from game.view.theme import Tone
from game.view.wording import length

METRES_PER_NEWTON = 0.005
LEAST_FORCE, LONGEST_ARROW = 3.0, 0.8
PEN_STEP = 0.001
LONGEST_STROKE = 1.0
"""Seconds between two snapshots beyond which the pen is lifted, as after a seek."""
SPARE_SCALE = (0.0, 0.05, 0.15)
"""Metres to spare at which a planned path is red, amber and green."""


class Markers:
    def __init__(self, world: Node, shading: Shading) -> None:
        self._trace = Stroke(world, shading, 3, on_top=False)
        self._path, self._gaps, self._forces, self._faults = (Stroke(world, shading, width) for width in (4, 2, 3, 5))
        self.trace = np.empty((0, 2, 3))
        self._pen: Floats | None = None
        self._steps_done, self._time = 0, 0.0
        self._preview: Preview | None = None

    def draw(self, snapshot: Snapshot, hazards: Sequence[Hazard]) -> list[Label]:
        """Draw the lines, and return their labels."""
        self._draw_trace(snapshot)
        if self._preview is not snapshot.preview:
            self._preview = snapshot.preview
            self._draw_path(snapshot.preview)
        self._draw_fault(snapshot, hazards)
        return [*self._draw_gaps(snapshot), *self._draw_forces(snapshot)]

    def _draw_fault(self, snapshot: Snapshot, hazards: Sequence[Hazard]) -> None:
        if worst := next((hazard for hazard in hazards if len(hazard.path) > 1 or hazard.kind.is_fault), None):
            colour = theme.WHITE if worst.kind.is_fault else Tone.CAUTION.value
            self._faults.draw(np.array(list(pairwise(route(snapshot, worst)))), [colour])
        else:
            self._faults.clear()

    def _draw_gaps(self, snapshot: Snapshot) -> list[Label]:
        """The nearest gap, and the tightest if that is another one and nearly used up."""
        nearest, tightest = snapshot.nearest, snapshot.tightest
        gaps = [nearest] if nearest else []
        if nearest and tightest and tone_of(tightest) is not Tone.GOOD and tightest.part != nearest.part:
            gaps.append(tightest)
        gaps = [gap for gap in gaps if gap.metres > 1e-4 and not any(arm.stale for arm in snapshot.arms)]
        lines, colours, labels = [], [], []
        for gap in gaps:
            colour = tone_of(gap).value
            one, other = gap.on_limb.tolist(), gap.on_part.tolist()
            lines += _arrow(one, other, 0.025) + _arrow(other, one, 0.025)
            colours += [colour] * 10
            labels.append(Label(length(gap.metres), (gap.on_limb + gap.on_part) / 2, colour))
        self._gaps.draw(np.array(lines), colours)
        return labels

    def _draw_forces(self, snapshot: Snapshot) -> list[Label]:
        arrows, labels = [], []
        for index, (arm, state) in enumerate(zip(snapshot.site.arms, snapshot.arms, strict=True)):
            if LEAST_FORCE < (newtons := math.hypot(*state.force[:3].tolist())) < math.inf and not state.stale:
                tip = snapshot.site.tip_pose(index, snapshot.q)[:3, 3]
                end = tip + arm.world_T_base[:3, :3] @ state.force[:3] * min(METRES_PER_NEWTON, LONGEST_ARROW / newtons)
                arrows.append(np.array(_arrow(tip.tolist(), end.tolist(), 0.04)))
                labels.append(Label(f"{newtons:.0f} N", end, Tone.ACCENT.value))
        self._forces.draw(arrows, [Tone.ACCENT.value])
        return labels

    def _draw_path(self, preview: Preview | None) -> None:
        if preview is None:
            self._path.clear()
            return
        spare = np.minimum(preview.clearance[:-1], preview.clearance[1:])
        scale = np.array([rgb(colour) for colour in (theme.ALARM, Tone.CAUTION.value, Tone.GOOD.value)])
        levels = np.column_stack([np.interp(spare, SPARE_SCALE, channel) for channel in scale.T])
        colours = ["#" + bytes(row).hex() for row in np.rint(255 * levels).astype(np.uint8)]
        segments = [np.stack([path[:-1], path[1:]], axis=1) for path in preview.tip_paths]
        self._path.draw(segments, colours * len(segments))

    def _draw_trace(self, snapshot: Snapshot) -> None:
        if snapshot.job.done < self._steps_done:
            self.trace = self.trace[:0]
        if not 0 <= snapshot.time - self._time < LONGEST_STROKE:
            self._pen = None
        self._steps_done, self._time = snapshot.job.done, snapshot.time
        tip = None if snapshot.pen is None else snapshot.site.tip_pose(snapshot.pen, snapshot.q)[:3, 3]
        if tip is None or self._pen is None:
            self._pen = tip
        elif math.dist(tip, self._pen) > PEN_STEP:
            self.trace, self._pen = np.concatenate([self.trace, [[self._pen, tip]]]), tip
        self._trace.draw(self.trace, [theme.PEN])


def route(snapshot: Snapshot, hazard: Hazard) -> Iterator[Floats]:
    """Yield the points of a fault's path: across each gap, and along the arms in between."""
    limbs = snapshot.site.geometry.limbs
    middles = snapshot.site.geometry.limb_ends(snapshot.q[None])[0].mean(axis=1)

    def from_base(gap: Gap) -> list[int]:
        arm = None if gap.arm is None else snapshot.site.scenario.arm_index(gap.arm)
        return [k for k, limb in enumerate(limbs[: gap.limb]) if limb.arm == arm and limb.moves and not limb.standing]

    yield from (hazard.path[0].on_part, hazard.path[0].on_limb)
    for one, other in pairwise(hazard.path):
        down, up = from_base(one), from_base(other)
        yield from middles[[k for k in reversed(down) if k not in up] + [k for k in up if k not in down]]
        yield from (other.on_limb, other.on_part)


def _arrow(start: list[float], tip: list[float], head: float) -> list[float]:
    """Return both ends of five lines. In plain numbers, as it is drawn anew in every frame."""
    x, y, z = start[0] - tip[0], start[1] - tip[1], start[2] - tip[2]
    length, flat = math.hypot(x, y, z), math.hypot(x, y)
    u, v = (-y / flat, x / flat) if flat else (1.0, 0.0)
    share, numbers = min(head / length, 1 / 3), [*start, *tip]
    for a, b, c in ((u * length, v * length, 0), (-z * v, z * u, x * v - y * u)):
        for side in (0.35, -0.35):
            barb = tip[0] + (x + side * a) * share, tip[1] + (y + side * b) * share, tip[2] + (z + side * c) * share
            numbers += (*barb, *tip)
    return numbers
