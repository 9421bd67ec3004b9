"""Which metal is joined to which, and so what is live."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from game.arrays import Bools
from game.errors import InputError
from game.safety.measuring import capsule_gaps, pairs_within
from game.safety.solids import ROBOT, Conductor, Role, Solid, arm_conductor, tip_conductor
from game.scenario.layout import Standing
from game.scenario.movables import SiteState
from game.scenario.parts import Potential
from game.scenario.scenario import Scenario
from game.scenario.shapes import Capsule, capsule

JOINED = 0.002
"""Installed metal this close, in metres, is joined."""
_ON_MOUNT = 0.01
_PRECEDENCE = (Potential.FLOATING, Potential.LOAD, Potential.EARTH, *(each for each in Potential if each.is_live))


@dataclass(frozen=True)
class Permit:
    """Lets one tool or held object approach and touch one part, slowly."""

    arm: int
    tool: str | None
    """The tool or the held thing's part; None for the arm's bare flange or coupler."""
    part: str


def differ(one: Potential, other: Potential) -> bool:
    """Tell whether there is a voltage between two potentials that a fault could follow."""
    return one != other and (one.is_live or other.is_live) and Potential.INSULATING not in (one, other)


def is_fault(one: Potential, other: Potential) -> bool:
    return differ(one, other) and Potential.FLOATING not in (one, other)


class Nets:
    """Conductors, joined into nets that each have one potential."""

    def __init__(self, solids: Sequence[Solid]) -> None:
        self._parents: dict[Conductor, Conductor] = {}
        self._potentials = {solid.conductor: solid.declared for solid in solids if solid.is_metal}

    def copy(self) -> "Nets":
        nets = Nets(())
        nets._parents, nets._potentials = dict(self._parents), dict(self._potentials)
        return nets

    def net(self, conductor: Conductor) -> Conductor:
        while (parent := self._parents.get(conductor)) is not None:
            self._parents[conductor] = self._parents.get(parent, parent)
            conductor = parent
        return conductor

    def potential(self, conductor: Conductor) -> Potential:
        return self._potentials.get(self.net(conductor), Potential.FLOATING)

    def join(self, one: Conductor, other: Conductor) -> bool:
        """Join two conductors, unless that would be a fault. A load takes any potential that it is joined to."""
        potentials = self.potential(one), self.potential(other)
        if is_fault(*potentials) and Potential.LOAD not in potentials:
            return False
        if self.net(one) != self.net(other):
            self._parents[self.net(one)] = self.net(other)
            self._potentials[self.net(other)] = max(potentials, key=_PRECEDENCE.index)
        return True

    def of_solids(self, solids: Sequence[Solid]) -> tuple[Potential, ...]:
        return tuple(self.potential(solid.conductor) if solid.is_metal else solid.declared for solid in solids)


class Circuit:
    """The site's potentials in one state."""

    def __init__(self, scenario: Scenario, state: SiteState, solids: Sequence[Solid]) -> None:
        self._scenario, self._state, self._solids = scenario, state, solids
        self._nets = Nets(solids)
        self.mounts = self._find_mounts()
        """(arm, solid): whether the arm's base stands on that solid."""
        fixed = [k for k, solid in enumerate(solids) if solid.role is Role.INSTALLED]
        followers = [k for k in fixed if solids[k].declared in (Potential.FLOATING, Potential.LOAD)]
        reach = max(scenario.rules.flashover_to_earth, scenario.rules.flashover_to_phase, JOINED)
        pairs = pairs_within([solids[k].shape for k in followers], [solids[k].shape for k in fixed], reach)
        near = [(followers[row], fixed[column], gap) for row, column, gap in pairs]
        self.touching = {(solids[one].part, solids[other].part) for one, other, gap in near if gap <= JOINED}
        """Pairs of installed parts that touch, where the first holds floating metal."""
        near = [(one, other, gap) for one, other, gap in near if solids[other].is_metal]
        self._join_robot()
        touches = ((solids[one].conductor, solids[other]) for one, other, gap in near if gap <= JOINED)
        joints = {(conductor, solid.conductor): solid for conductor, solid in touches if conductor != solid.conductor}
        for (conductor, _), solid in sorted(joints.items(), key=lambda joint: joint[1].declared is Potential.LIVE):
            if solid.declared is Potential.LIVE:
                # The shape around an unknown obstacle may overlap metal that has a potential of its own.
                self._nets.join(conductor, solid.conductor)
            else:
                self._must_join(conductor, solid)
        self.potentials = self._nets.of_solids(solids)
        self.nets = tuple(self._nets.net(solid.conductor) for solid in solids)
        self.air_gaps = [
            (one, other, gap)
            for one, other, gap in near
            if self.potentials[one] is Potential.FLOATING
            and self.nets[one] != self.nets[other]
            and not (solids[one].covered or solids[other].covered)
        ]
        """Floating installed metal within flashover distance of other metal: two solids and their gap."""

    def assuming(self, permits: Sequence[Permit]) -> tuple[Potential, ...]:
        """Return each solid's potential if every permitted contact were made."""
        nets = self._nets.copy()
        for permit in permits:
            self._assume(permit, nets)
        return nets.of_solids(self._solids) if permits else self.potentials

    def _find_mounts(self) -> Bools:
        bases = [arm.world_T_base[:3, 3] for arm in self._scenario.arms]
        carriers = [k for k, solid in enumerate(self._solids) if solid.arm is None and not solid.declared.is_live]
        gaps = capsule_gaps([capsule(base, base, 0.0) for base in bases], [self._solids[k].shape for k in carriers])
        mounts = np.zeros((len(bases), len(self._solids)), bool)
        mounts[:, carriers] = gaps <= _ON_MOUNT
        return mounts

    def _join_robot(self) -> None:
        for arm, index in np.argwhere(self.mounts):
            if self._solids[index].is_metal and not self._scenario.arms[arm].insulated:
                self._must_join(arm_conductor(self._scenario, arm), self._solids[index])
        for solid in self._solids:
            if solid.tethered and solid.arm is not None:
                self._must_join(tip_conductor(self._scenario, self._state, solid.arm), solid)
            elif solid.standing is Standing.PLATFORM and solid.role is Role.BODY and solid.is_metal:
                self._must_join(ROBOT, solid)

    def _must_join(self, conductor: Conductor, solid: Solid) -> None:
        if not self._nets.join(conductor, solid.conductor):
            one, other = self._nets.potential(conductor), self._nets.potential(solid.conductor)
            raise InputError(
                f"{self._scenario.path}: the site is a short circuit as it stands: {conductor[0] or 'the robot'} "
                f"touches {solid.part}, which joins {one} to {other}"
            )

    def _assume(self, permit: Permit, nets: Nets) -> None:
        """Give the tool the most dangerous potential of the part that it can take without a fault."""
        touching = [solid for solid in self._solids if is_permitted_tool(permit, solid)]
        if not any(solid.is_metal for solid in touching):
            return
        tip = tip_conductor(self._scenario, self._state, permit.arm)
        targets = {solid.conductor for solid in self._solids if solid.part == permit.part and solid.is_metal}
        for target in sorted(targets, key=lambda key: (-_PRECEDENCE.index(nets.potential(key)), key)):
            if not is_fault(nets.potential(tip), nets.potential(target)):
                nets.join(tip, target)
                return


def is_permitted_tool(permit: Permit, solid: Solid) -> bool:
    if solid.arm != permit.arm or not isinstance(solid.shape, Capsule):
        return False
    return solid.part == permit.tool if permit.tool else solid.frame == 6
