"""A scenario in one state, ready to be measured and judged."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from math import isnan
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from game.arrays import Floats, Ints, as_floats, finite
from game.errors import InputError
from game.kinematics.arm import ArmModel
from game.safety.covers import apply_covers
from game.safety.geometry import IGNORED, Geometry
from game.safety.potentials import Circuit, Permit
from game.safety.requirements import Requirements
from game.safety.scene_kernel import least_gap, least_gaps
from game.safety.solids import build_solids
from game.safety.sweep_kernel import Checks
from game.scenario.layout import Placement, flange_T_tip, lay_out
from game.scenario.loading import load_scenario
from game.scenario.movables import SiteState
from game.scenario.scenario import Scenario


class _Arrangement(NamedTuple):
    """What no permit changes."""

    scenario: Scenario
    state: SiteState
    placements: tuple[Placement, ...]
    geometry: Geometry
    circuit: Circuit


class Worksite:
    """It never changes: gripping, fitting, switching and permitting each give a new one.

    Joint vectors hold six angles in radians for each arm, in the scenario's order.
    """

    def __init__(self, scenario: Scenario, state: SiteState | None = None, permits: Iterable[Permit] = ()) -> None:
        state = state or scenario.initial_state
        placements = tuple(lay_out(scenario, state))
        solids = apply_covers(build_solids(scenario, state, placements), scenario.rules.cover_overlap)
        geometry = Geometry(scenario.arms, solids)
        self._begin(
            _Arrangement(scenario, state, placements, geometry, Circuit(scenario, state, geometry.solids)), permits
        )

    def _begin(self, arrangement: _Arrangement, permits: Iterable[Permit]) -> None:
        self._arrangement, self.permits = arrangement, tuple(permits)
        self.scenario, self.state, self.placements, self.geometry, self.circuit = arrangement
        self.arms, self.solids = self.scenario.arms, self.geometry.solids
        self.requirements = Requirements(self.scenario, self.geometry, self.circuit, self.permits)
        self.joint_limits = np.concatenate([arm.model.joint_limits for arm in self.arms])
        self.top_speeds = np.concatenate([arm.model.top_speed for arm in self.arms])
        self._joint_shape = (len(self.joint_limits),)

    @classmethod
    def load(cls, name: str | Path, rules: str | Path | None = None) -> "Worksite":
        """Load a shipped scenario by name, or a file. `rules` replaces the rule set that it names."""
        return cls(load_scenario(name, rules))

    @property
    def start(self) -> Floats:
        """The joints at which the scenario starts."""
        return self.scenario.start

    def changed(self, state: SiteState | None = None, permits: Iterable[Permit] = ()) -> "Worksite":
        """Return the site in another state, or the same one, with just these permits."""
        if state and state is not self.state:
            return Worksite(self.scenario, state, permits)
        site = Worksite.__new__(Worksite)
        site._begin(self._arrangement, permits)
        return site

    def with_models(self, models: Sequence[ArmModel]) -> "Worksite":
        """Return the site with each arm's kinematics replaced, by its calibration for one."""
        arms = tuple(replace(arm, model=model) for arm, model in zip(self.arms, models, strict=True))
        return Worksite(replace(self.scenario, arms=arms), self.state, self.permits)

    def joints(self, q: ArrayLike, what: str = "joint angles", batch: bool = False) -> Floats:
        """Return `q` as a joint vector of this site, or as rows of them, or else say what is wrong with it."""
        angles, count = finite(q, what), len(self.joint_limits)
        if angles.shape[-1] != count or angles.ndim > 1 + batch:
            given = angles.size if angles.ndim == 1 else f"the shape {angles.shape}"
            names = ", ".join(arm.name for arm in self.arms)
            raise InputError(f"{what} must hold {count} angles, 6 for each arm ({names}), not {given}")
        return angles

    def gap(self, q: ArrayLike) -> float | Floats:
        """Return the least surface distance in metres from the arms, and what they carry, to any installed part.

        It is negative for an overlap, and infinite with no parts. Rows of joints give an array.
        """
        angles = as_floats(q, "joint angles")
        if angles.shape == self._joint_shape and not isnan(gap := self._gap_at(angles)):
            return gap
        return self._least(self.gap_floors, self.joints(angles, batch=True))

    def clearance(self, q: Floats) -> Floats:
        """For rows of joints, return by how much the tightest gap to an installed part exceeds what is required."""
        return self._least(self.requirements.floors, q)

    def _least(self, floors: Floats, q: Floats) -> Floats:
        return least_gaps(self.geometry.scene, self.arm_limbs, floors, q) if len(q) else np.empty(0)

    @cached_property
    def _gap_at(self) -> Callable[[Floats], float]:
        return partial(least_gap, *self.geometry.scene, self.arm_limbs, self.gap_floors)

    def flange_T_tip(self, arm: int) -> Floats:
        return self._flange_T_tips[arm]

    def tip_pose(self, arm: int, q: Floats) -> Floats:
        """Return `world_T_tip` of one arm's tool."""
        mount = self.arms[arm]
        return mount.world_T_base @ mount.model.forward(q[..., 6 * arm : 6 * arm + 6]) @ self.flange_T_tip(arm)

    @cached_property
    def _flange_T_tips(self) -> list[Floats]:
        return [flange_T_tip(self.scenario, self.state, arm) for arm in range(len(self.arms))]

    @cached_property
    def arm_limbs(self) -> Ints:
        """The limbs that belong to an arm, or that one carries."""
        return np.flatnonzero([limb.arm is not None for limb in self.geometry.limbs])

    @cached_property
    def gap_floors(self) -> Floats:
        """0 for the pairs that `gap` measures, and IGNORED for the rest."""
        floors = np.full(self.requirements.touch.shape, IGNORED)
        floors[self.arm_limbs, len(floors) :] = 0.0
        return np.where(self.requirements.touch > IGNORED, floors, IGNORED)

    @cached_property
    def gap_requirements(self) -> Floats:
        """The floors of the pairs that `gap` measures."""
        return np.where(self.gap_floors > IGNORED, self.requirements.floors, IGNORED)

    @cached_property
    def checks(self) -> Checks:
        return self.geometry.checks(self.requirements.floors)
