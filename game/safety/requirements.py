"""The gap that each limb must keep from each solid. Hazards, proofs and plans all read these tables."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import product

import numpy as np

from game.arrays import Bools, Floats
from game.safety.geometry import IGNORED, Geometry
from game.safety.potentials import Circuit, Permit, differ, is_permitted_tool
from game.safety.solids import FLANGE, ROBOT, Role, Solid
from game.scenario.catalogue import HEAD
from game.scenario.layout import Standing
from game.scenario.parts import Potential
from game.scenario.platform import TRUCK
from game.scenario.scenario import Scenario
from game.scenario.shapes import Capsule

_POTENTIALS = list(Potential)
_DIFFER = np.array([[differ(one, other) for other in Potential] for one in Potential])
_LIVE = np.array([potential.is_live for potential in Potential])
_FLOATING = _POTENTIALS.index(Potential.FLOATING)


class Requirements:
    """Each table is shaped (limb, solid), in metres with the margin included, and IGNORED where nothing is asked."""

    def __init__(self, scenario: Scenario, geometry: Geometry, circuit: Circuit, permits: Sequence[Permit]) -> None:
        self._scenario, self._solids, self._circuit = scenario, geometry.solids, circuit
        self._count = len(geometry.limbs)
        self.assumed = circuit.assuming(permits)
        """Each solid's potential if every permitted contact were made."""
        self._potential = np.array([_POTENTIALS.index(potential) for potential in self.assumed])
        self._role = np.array([solid.role for solid in self._solids], int)
        self._arm = np.array([-1 if solid.arm is None else solid.arm for solid in self._solids])
        self._moves = np.array([solid.moves for solid in self._solids])
        rules = scenario.rules
        judged = self._judged_pairs()
        self.margins = self._margins()
        self.touch = np.where(judged & ~self._attached_pairs(), self.margins, IGNORED)
        self._bare = np.array([not solid.covered for solid in self._solids])
        bare = judged & self._bare
        flashover = self._by_potentials(rules.flashover_to_earth, rules.flashover_to_phase)
        self.flashover = self._with_margin(bare, self._across_floating_metal(flashover))
        self.approach = np.maximum(self._with_margin(bare, self._approach_distances()), self._insulation_lengths())
        self.permitted = self._permitted_pairs(permits)
        """Pairs whose touch is no hazard."""
        electrical = np.maximum(self.flashover, self.approach)
        self.floors = np.maximum(np.where(self.permitted, IGNORED, self.touch), electrical)
        """A motion is clear if no gap reaches these."""
        self.watched = np.maximum(self.touch, electrical)
        """Like `floors`, and also the permitted touches."""

    @cached_property
    def arc_range(self) -> Floats:
        """The gap within which each pair can be a step in a fault path."""
        rules, metal = self._scenario.rules, np.array([solid.is_metal for solid in self._solids])
        conducts = metal[: self._count, None] & metal & (self.watched > IGNORED)
        longest_arc = self._bare * max(rules.flashover_to_earth, rules.flashover_to_phase)
        return np.where(conducts, self.margins + longest_arc, IGNORED)

    def _is(self, role: Role) -> Bools:
        has_role: Bools = self._role == int(role)
        return has_role

    def _named(self, *parts: str) -> Bools:
        return np.array([solid.part in parts for solid in self._solids])

    def _pairs(self, one: Bools, other: Bools) -> Bools:
        """Mark every pair with a member in each set, whichever of the two is the limb that is measured from."""
        pairs = np.zeros((self._count, len(one)), bool)
        pairs[one[: self._count]] = other
        pairs[other[: self._count]] |= one
        return pairs

    def _judged_pairs(self) -> Bools:
        everything = np.ones(len(self._solids), bool)
        loose = np.array([solid.standing is Standing.LOOSE for solid in self._solids])
        judged = self._pairs(self._moves | loose | self._is(Role.INSTALLED), everything)
        judged[:, : self._count] &= np.tri(self._count, k=-1, dtype=bool)
        for arm, mounts in enumerate(self._circuit.mounts):
            judged &= ~self._pairs(
                np.array([solid.arm == arm and _stays_at_base(self._scenario, solid) for solid in self._solids]), mounts
            )
        return judged

    def _margins(self) -> Floats:
        """Two arms can each be off by the margin. Within one arm the error cancels."""
        arm, moves = self._arm, self._moves
        same_arm = (arm[: self._count, None] == arm) & (arm >= 0)
        tethered = np.array([solid.tethered for solid in self._solids])
        both_move = moves[: self._count, None] & moves
        shares = np.where(same_arm, self._pairs(tethered, arm >= 0), 1.0 + both_move)
        return shares * self._scenario.margin

    def _attached_pairs(self) -> Bools:
        """Mark what touches by construction. Such pairs still keep the distances that their potentials need."""
        solids = self._solids
        attached = self._pairs(self._named(TRUCK), self._is(Role.STEEL_BOOM))
        rigid = np.array([not solid.tethered for solid in solids])
        frame = np.array([solid.frame for solid in solids])
        carried = np.array([solid.standing is Standing.HELD for solid in solids])
        apart = np.zeros((FLANGE + 1, len(solids)), bool)
        for k, limb in enumerate(solids[: self._count]):
            if limb.arm is not None:
                apart[self._scenario.arms[limb.arm].type.never_touches.get(limb.shape, []), k] = True
        for index, arm in enumerate(self._scenario.arms):
            own = (self._arm == index) & rigid
            links = own & ~carried
            for link in range(FLANGE + 1):
                attached |= self._pairs(links & (apart[link] | (frame == link - 1)), links & (frame == link))
            attached |= self._pairs(own, own) & (frame[: self._count, None] == frame)
            # An item held by the bare flange sits against the wrist.
            attached |= self._pairs(own & carried & (not arm.has_coupler), own & (frame == FLANGE - 1))
            attached |= self._pairs((self._arm == index) & ~rigid, own & (frame == FLANGE) & ~self._is(Role.ROD))
        free = np.array([solid.tethered or solid.standing is Standing.LOOSE for solid in solids])
        for lead in {solids[k].part for k in np.flatnonzero(free)}:
            anchors = [other for one, other in self._circuit.touching if one == lead]
            attached |= self._pairs(self._named(lead) & free, self._named(lead, *anchors))
        return attached

    def _by_potentials(self, to_earth: float, to_phase: float) -> Floats:
        """Return the distance for each pair of potentials, or 0."""
        return np.where(_DIFFER, np.where(_LIVE[:, None] & _LIVE, to_phase, to_earth), 0.0)

    def _for_pairs(self, distances: Floats) -> Floats:
        result: Floats = distances[:, self._potential][self._potential[: self._count]]
        result[:, self._is(Role.INSTALLED) & (self._potential == _FLOATING)] = 0.0
        return result

    def _with_margin(self, applies: Bools, distances: Floats) -> Floats:
        return np.where(applies & (distances > 0), distances + self.margins, IGNORED)

    def _across_floating_metal(self, flashover: Floats) -> Floats:
        """Installed floating metal is a stepping stone: the gaps on its two sides must add up to the distance."""
        circuit = self._circuit
        owed = {circuit.nets[one]: np.zeros(len(Potential)) for one, _, _ in circuit.air_gaps}
        settled = False
        while not settled:
            settled = True
            for one, other, gap in circuit.air_gaps:
                floats = self._potential[other] == _FLOATING
                beyond = owed.get(circuit.nets[other], 0.0) if floats else flashover[:, self._potential[other]]
                if (beyond - gap > owed[circuit.nets[one]]).any():
                    owed[circuit.nets[one]], settled = np.maximum(owed[circuit.nets[one]], beyond - gap), False
        distances = self._for_pairs(flashover)
        for index in range(self._count, len(self._solids)):
            if circuit.nets[index] in owed and self._potential[index] == _FLOATING:
                distances[:, index] = owed[circuit.nets[index]][self._potential[: self._count]]
        return distances

    def _approach_distances(self) -> Floats:
        rules = self._scenario.rules
        everything = np.ones(len(self._solids), bool)
        of_body = self._for_pairs(self._by_potentials(rules.approach_to_earth, rules.approach_to_phase))
        of_boom = self._pairs(self._is(Role.STEEL_BOOM), _LIVE[self._potential]) * rules.steel_boom
        distances: Floats = np.maximum(of_body * self._pairs(self._is(Role.BODY), everything), of_boom)
        return distances

    def _insulation_lengths(self) -> Floats:
        """The metal at the two ends of a live rod, or of the boom, is as far apart as its insulation must be long."""
        rules, solids = self._scenario.rules, self._solids
        lengths = np.full(self.touch.shape, IGNORED)
        if rules.boom_insulation:
            platform = np.array([solid.conductor == ROBOT and solid.arm is None for solid in solids])
            lengths[self._pairs(self._is(Role.STEEL_BOOM), platform)] = rules.boom_insulation
        ferrules = [
            k for k in range(self._count) if solids[k].standing is Standing.TOOL and solids[k].role is Role.BODY
        ]
        heads = [k for k in range(self._count) if solids[k].conductor[1] == HEAD and _LIVE[self._potential[k]]]
        for ferrule, head in product(ferrules, heads):
            if solids[ferrule].part == solids[head].part and rules.rod_insulation:
                lengths[max(ferrule, head), min(ferrule, head)] = rules.rod_insulation
        return lengths

    def _permitted_pairs(self, permits: Sequence[Permit]) -> Bools:
        permitted = np.zeros(self.touch.shape, bool)
        for permit in permits:
            tool = np.array([is_permitted_tool(permit, solid) for solid in self._solids])
            permitted |= self._pairs(tool, self._named(permit.part))
        # Neither a fault nor a live part against a rod's insulation can be permitted.
        voltage = _DIFFER[:, self._potential][self._potential[: self._count]]
        voltage[:, self._is(Role.INSTALLED) & (self._potential == _FLOATING)] = False
        permitted &= ~voltage & ~self._pairs(self._is(Role.ROD), _LIVE[self._potential])
        return permitted


def _stays_at_base(scenario: Scenario, solid: Solid) -> bool:
    """Tell whether a link's capsule keeps its height above the mount, whatever the joints do."""
    if solid.frame != 2 or solid.arm is None or not isinstance(solid.shape, Capsule):
        return solid.frame < 2
    shoulder_x = -scenario.arms[solid.arm].model.dh[1, 1]
    return all(math.dist(end[:2], (shoulder_x, 0)) < 1e-6 for end in (solid.shape.start, solid.shape.end))
