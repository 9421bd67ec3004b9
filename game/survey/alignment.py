"""Aligning a scenario to measurements: the fit, the margin that it earns, and the refusal of one that is not sure."""

import math
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from game.arrays import Floats, finite
from game.errors import InputError, LivelineError
from game.kinematics.frames import inverted, rotation_vector, transformed
from game.modelling.enclosing import as_spec
from game.safety.worksite import Worksite
from game.scenario.conductors import CHORD_ERROR
from game.scenario.geometry_schema import BoxSpec, PoseSpec
from game.scenario.loading import revised
from game.scenario.parts import Potential
from game.scenario.platform import platform_pose
from game.scenario.pole_schema import ConductorSpec
from game.scenario.scenario import Scenario
from game.scenario.schema import PartSpec
from game.scenario.shapes import Shape
from game.survey.adjustment import Adjuster, Estimate, Fit, conductor_rows, on_axis, plane_rows, uncertainty
from game.survey.clouds import Touches
from game.survey.obstacles import Obstacles, find_obstacles
from game.survey.scan_fit import ScanFitter
from game.survey.surface import SiteSurface, conductors_in, near_any, robot_shapes
from game.survey.touch_fit import TouchFitter

FITTED_BEYOND_REACH = 2.0
WORST_UNCERTAINTY = 0.05
WORST_RESIDUAL = 0.02
FARTHEST_MOVE, WIDEST_TURN = 0.8, math.radians(25)
LEAST_SHARE_USED = 15
_FEWEST_POINTS = 200
_MOST_FITTED = 60_000
_ON_ROBOT = 0.03
_DIRECTIONS = ("across the line (X)", "along the line (Y)", "in height (Z)")


class UndeterminedError(LivelineError):
    """The measurements do not say where the site is. The message says what is missing."""


@dataclass(frozen=True, eq=False)
class Alignment:
    scenario: Scenario
    """With the fitted platform and conductors, the added margin and the obstacles."""
    residual: float
    uncertainty: float
    margin: float
    moved: float
    turned: float
    """How far the platform is from the first guess, in metres and radians."""
    fitted: tuple[str, ...]
    """The phases within reach. The margin holds for these, and for all else within reach."""
    points: Floats
    """The measurements near the platform, in the world."""
    obstacles: Obstacles


def align_to_cloud(
    site: Worksite,
    cloud: ArrayLike,
    eye: ArrayLike = (0, 0, 0),
    q: Floats | None = None,
    tolerance: float | None = None,
) -> Alignment:
    """Fit to points in the platform's frame, seen from `eye` while the arms stood at `q`.

    With a `tolerance` in metres, conductors are known to be that near to their description, and need not be seen.
    """
    survey, points = _Survey(site, tolerance), finite(cloud, "the cloud").reshape(-1, 3)
    points = points[np.einsum("nx,nx->n", points, points) < survey.range**2]
    q, guess = site.start if q is None else q, survey.guess.world_T_platform
    some = points[np.random.default_rng(0).permutation(len(points))[:_MOST_FITTED]]
    some = some[~near_any(transformed(guess, some), robot_shapes(site, q), _ON_ROBOT)]
    if len(some) < _FEWEST_POINTS:
        raise UndeterminedError(
            f"only {len(some)} points lie within {survey.range:.1f} m of the platform; "
            "the cloud must be in the platform's frame, or in that of --sensor, and in the right --units"
        )
    fit = ScanFitter(survey.surface, survey.adjuster, finite(eye, "the eye"), survey.conductor_radius).fit(some)
    aligned = survey.accepted(fit, points)
    obstacles = _obstacles(Worksite(aligned.scenario), aligned, q)
    return replace(aligned, scenario=_with_obstacles(aligned.scenario, obstacles.shapes), obstacles=obstacles)


def align_to_touches(site: Worksite, touches: Touches, tolerance: float | None = None) -> Alignment:
    survey = _Survey(site, tolerance)
    return survey.accepted(TouchFitter(survey.surface, survey.adjuster, touches).fit(), touches.points)


def require_platform(scenario: Scenario) -> Floats:
    if scenario.spec.platform is None:
        raise InputError(f"{scenario.path}: has no 'platform', whose pose is what an alignment finds")
    return platform_pose(scenario.spec.platform)


def reach_of(site: Worksite) -> float:
    """Return how far from the platform's origin a part can be and still limit a motion."""
    scenario, origin = site.scenario, require_platform(site.scenario)[:3, 3]
    tools = [np.linalg.norm(item.tip[:3, 3]) for item in scenario.inventory.items.values() if item.tip is not None]
    arms = (math.dist(arm.world_T_base[:3, 3], origin) + np.abs(arm.model.dh[1:, 1:3]).sum() for arm in site.arms)
    rules = scenario.rules
    return float(max(arms) + max(max(tools, default=0) + rules.flashover_to_phase, rules.approach_to_phase + 0.2))


class _Survey:
    def __init__(self, site: Worksite, tolerance: float | None) -> None:
        self.scenario, self.reach = site.scenario, reach_of(site)
        self.range = self.reach + FITTED_BEYOND_REACH
        self.guess = Estimate(require_platform(site.scenario), tuple(conductors_in(site)))
        self.adjuster = Adjuster(self.guess, tolerance, self.reach)
        self.surface = SiteSurface(site, self.guess.world_T_platform[:3, 3], self.range + FARTHEST_MOVE)
        self.conductor_radius = site.scenario.spec.pole.conductor_radius if site.scenario.spec.pole else 0.0
        if not self.surface.firm.any():
            raise InputError(f"{site.scenario.path}: has no installed part within {self.range:.1f} m of the platform")

    def accepted(self, fit: Fit, points: Floats) -> Alignment:
        found, guess = fit.estimate.world_T_platform, self.guess.world_T_platform
        moved = math.dist(found[:3, 3], guess[:3, 3])
        turned = float(np.linalg.norm(rotation_vector(inverted(guess) @ found)))
        if fit.residual > WORST_RESIDUAL or fit.percent_used < LEAST_SHARE_USED:
            raise UndeterminedError(
                f"the points do not look like this scenario: {fit.percent_used} % of them lie on it, with a residual "
                f"of {fit.residual * 1000:.0f} mm; check the pole's dimensions and the platform's first guess"
            )
        doubts = self._doubts(fit)
        if moved > FARTHEST_MOVE or turned > WIDEST_TURN:
            raise UndeterminedError(
                f"the best fit is {moved:.2f} m and {math.degrees(turned):.0f}° from the first guess, "
                "too far to trust; give the platform a better one"
            )
        # Where on a wire's girth a point lies is unknown, however many there are.
        margin = fit.residual + max(doubts.values()) + self.conductor_radius + CHORD_ERROR
        margin, phases = math.ceil(margin * 1e4) / 1e4, tuple(phase for phase in doubts if phase)
        scenario, nothing = self._revised(fit.estimate, margin), Obstacles([], np.empty((0, 3)), 0)
        world = transformed(found, points)
        return Alignment(scenario, fit.residual, max(doubts.values()), margin, moved, turned, phases, world, nothing)

    def _doubts(self, fit: Fit) -> dict[str, float]:
        """Return how far off each phase within reach may be, and under "" the rest of the site. Or refuse."""
        estimate, origin = fit.estimate, fit.estimate.world_T_platform[:3, 3]
        distances = np.linalg.norm(self.surface.points - origin, axis=1)
        probes = self.surface.points[distances <= max(self.reach, distances.min())]
        probes = probes[:: len(probes) // 2000 + 1]
        rows = (plane_rows(estimate, probes, probes, np.tile(n, (len(probes), 1)), probes[:, 0]) for n in np.eye(3))
        spreads = np.array([uncertainty(each, fit.covariance) for each in rows])
        doubts = {"": float(np.linalg.norm(spreads, axis=0).max())}
        if doubts[""] > WORST_UNCERTAINTY:
            raise UndeterminedError(
                f"the points leave the platform's pose open by {doubts[''] * 1000:.0f} mm, most of all "
                f"{_DIRECTIONS[int(spreads.max(axis=1).argmax())]}; measure more of the pole and of its crossarms"
            )
        on_platform = transformed(inverted(estimate.world_T_platform), probes)
        for rival in fit.rivals:
            apart = np.linalg.norm(transformed(rival.world_T_platform, on_platform) - probes, axis=1).max()
            if apart > WORST_UNCERTAINTY:
                raise UndeterminedError(
                    f"the points fit two places about equally well, {apart * 1000:.0f} mm apart; "
                    "measure more parts, and more sides of each"
                )
            doubts[""] = max(doubts[""], float(apart))
        for index, conductor in enumerate(estimate.conductors):
            axis = on_axis(conductor, origin[1] + np.linspace(-self.reach, self.reach, 81))
            if len(axis := axis[np.linalg.norm(axis - origin, axis=1) < self.reach]):
                spreads = uncertainty(conductor_rows(estimate, index, axis, axis[:, 0]), fit.covariance).reshape(2, -1)
                doubts[conductor.phase] = doubt = float(np.hypot(*spreads).max())
                if doubt > WORST_UNCERTAINTY:
                    raise UndeterminedError(
                        f"the points leave {conductor.name} open by {doubt * 1000:.0f} mm at "
                        f"y = {axis[np.hypot(*spreads).argmax(), 1]:.1f} m, which is within reach; measure it on both "
                        "sides of the pole, or state how well it is known with --conductor-tolerance-mm"
                    )
        return doubts

    def _revised(self, estimate: Estimate, margin: float) -> Scenario:
        spec = self.scenario.spec
        assert spec.platform is not None
        for each in estimate.conductors:
            if max(map(abs, each.shift)) > 0.5 or not -3 <= min(each.sag) <= max(each.sag) <= 6:
                raise UndeterminedError(f"the points put {each.name} far from where the pole's dimensions have it")
        conductors = {
            each.phase: ConductorSpec(shift=np.round(each.shift, 4).tolist(), sag=np.round(each.sag, 4).tolist())
            for each in estimate.conductors
        }
        return revised(
            self.scenario,
            platform=spec.platform.at(PoseSpec.of(estimate.world_T_platform)),
            pole=spec.pole and spec.pole.model_copy(update={"conductors": conductors}),
            margin=spec.margin.model_copy(update={"alignment": margin}),
        )


def _obstacles(site: Worksite, aligned: Alignment, q: Floats) -> Obstacles:
    origin, reach = require_platform(site.scenario)[:3, 3], reach_of(site)
    points = aligned.points[np.linalg.norm(aligned.points - origin, axis=1) < reach]
    surface = SiteSurface(site, origin, reach + aligned.margin)
    # Sampling only ever overstates a distance, so this leaves too much, and the shapes decide.
    points = points[np.isinf(surface.nearest(points, aligned.margin)[0])]
    points = points[~near_any(points, robot_shapes(site, q), _ON_ROBOT)]
    space = np.random.default_rng(0).uniform(-reach, reach, (8000, 3))
    installed = [solid.shape for solid in site.solids[len(site.geometry.limbs) :]]
    return find_obstacles(points, origin + space[np.linalg.norm(space, axis=1) < reach], installed, aligned.margin)


def _with_obstacles(scenario: Scenario, shapes: list[Shape]) -> Scenario:
    taken = scenario.inventory.part_names()
    names = (name for number in count(1) if (name := f"obstacle-{number}") not in taken)
    parts = [
        PartSpec.model_validate(
            {"name": name, "potential": Potential.LIVE, "box" if isinstance(spec, BoxSpec) else "capsule": spec}
        )
        for spec, name in zip(map(as_spec, shapes), names, strict=False)
    ]
    return revised(scenario, parts=(*scenario.spec.parts, *parts)) if parts else scenario
