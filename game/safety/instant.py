"""The robot at one set of joint angles, with every gap measured."""

from functools import cached_property

import numpy as np

from game.arrays import Floats
from game.safety.events import Gap
from game.safety.geometry import IGNORED
from game.safety.measuring import nearest_points
from game.safety.worksite import Worksite


class Instant:
    def __init__(self, site: Worksite, q: Floats) -> None:
        self.site, self.q = site, q
        self.gaps = site.geometry.gaps(q)

    @cached_property
    def limb_ends(self) -> Floats:
        ends: Floats = self.site.geometry.limb_ends(self.q[None])[0]
        return ends

    def pairs_within(self, distances: Floats) -> list[tuple[int, int]]:
        """Return each limb and solid whose gap is less than their entry in `distances`."""
        limbs, targets = np.divmod(np.flatnonzero(self.gaps < distances), self.gaps.shape[1])
        return list(zip(limbs.tolist(), targets.tolist(), strict=True))

    def gap(self, limb: int, target: int, required: float) -> Gap:
        site = self.site
        one, other = site.solids[limb], site.solids[target]
        shapes = site.geometry.limb_at(limb, self.limb_ends), site.geometry.shape_at(target, self.limb_ends)
        arm = None if one.arm is None else site.arms[one.arm].name
        metres, potential = float(self.gaps[limb, target]), site.circuit.potentials[target]
        return Gap(
            limb, target, arm, one.link, other.part, potential, metres, float(required), *nearest_points(*shapes)
        )

    def nearest(self) -> Gap | None:
        """Return the gap that `Worksite.gap` measures."""
        return self._least_above(self.site.gap_floors)

    def tightest(self) -> Gap | None:
        """Return the gap from an arm to an installed part that has the least to spare."""
        return self._least_above(self.site.gap_requirements)

    def _least_above(self, floors: Floats) -> Gap | None:
        limb, target = divmod(int((self.gaps - floors).argmin()), floors.shape[1])
        if floors[limb, target] == IGNORED:
            return None
        return self.gap(limb, target, max(self.site.requirements.floors[limb, target], 0.0))
