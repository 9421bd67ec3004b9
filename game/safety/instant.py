"""The robot at one set of joint angles, with every gap measured."""

from functools import cached_property

from game.arrays import Floats
from game.safety.events import Gap
from game.safety.geometry import IGNORED
from game.safety.instant_kernel import limb_table, nearest_points, pairs_below, tightest_pair
from game.safety.worksite import Worksite


class Instant:
    def __init__(self, site: Worksite, q: Floats) -> None:
        self.site, self.q = site, q
        self.gaps = site.geometry.gaps(q)

    @cached_property
    def limb_ends(self) -> Floats:
        ends: Floats = self.site.geometry.limb_ends(self.q[None])[0]
        return ends

    @cached_property
    def _limb_table(self) -> Floats:
        return limb_table(self.site.geometry.scene, self.q)

    def pairs_within(self, distances: Floats, tolerance: float = 0.0) -> list[tuple[int, int]]:
        """Return each limb and solid whose gap is less than their entry in `distances`, plus `tolerance`."""
        return [(limb, target) for limb, target in pairs_below(self.gaps, distances, tolerance).tolist()]

    def gap(self, limb: int, target: int, required: float) -> Gap:
        site = self.site
        one, other = site.solids[limb], site.solids[target]
        arm = None if one.arm is None else site.arms[one.arm].name
        metres, potential = float(self.gaps[limb, target]), site.circuit.potentials[target]
        points = nearest_points(self._limb_table, limb, *self._table_of(target))
        return Gap(limb, target, arm, one.link, other.part, potential, metres, float(required), points[0], points[1])

    def nearest(self) -> Gap | None:
        """Return the gap that `Worksite.gap` measures."""
        return self._least_above(self.site.gap_floors)

    def tightest(self) -> Gap | None:
        """Return the gap from an arm to an installed part that has the least to spare."""
        return self._least_above(self.site.gap_requirements)

    def _table_of(self, solid: int) -> tuple[Floats, int]:
        """Return the table that holds a solid, and its column there."""
        scene, installed = self.site.geometry.scene, solid - len(self.gaps)
        if installed < 0:
            return self._limb_table, solid
        box = installed - scene.capsules.shape[1]
        return (scene.capsules, installed) if box < 0 else (scene.boxes, box)

    def _least_above(self, floors: Floats) -> Gap | None:
        limb, target = tightest_pair(self.gaps, floors, self.site.arm_limbs)
        if floors[limb, target] == IGNORED:
            return None
        return self.gap(limb, target, max(self.site.requirements.floors[limb, target], 0.0))
