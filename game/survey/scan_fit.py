"""Fitting the site to a point cloud with clutter in it."""

import math
from dataclasses import dataclass, replace

import numpy as np

from game.arrays import Floats
from game.kinematics.frames import transformed
from game.survey import wires
from game.survey.adjustment import Adjuster, Estimate, Fit, Rows, apart, cells_of, conductor_rows, on_axis, plane_rows
from game.survey.search import likely_poses, spread_sample
from game.survey.surface import SPACING, SiteSurface

LEAST_NOISE = 0.002
_SETTLING_GATES = (0.1, 0.07, 0.05, 0.04, 0.03, 0.025, 0.02, 0.02)
_WIDEST_GATE = 0.06
_CELL = 0.1
_RIVAL = 0.9


@dataclass(frozen=True, eq=False)
class ScanFitter:
    surface: SiteSurface
    adjuster: Adjuster
    eye: Floats
    """Where the sensor is. This and the cloud are in the platform's frame."""
    conductor_radius: float

    def fit(self, cloud: Floats) -> Fit:
        described, few = self.adjuster.described, spread_sample(cloud, 1200)
        poses = likely_poses(self.surface, cloud, described.world_T_platform)
        settled = sorted((self._settled(replace(described, world_T_platform=pose), few) for pose in poses), key=_score)
        best, score = settled[-1]
        rivals = tuple(
            other
            for other, own in settled[:-1]
            if own > _RIVAL * score and apart(other.world_T_platform, best.world_T_platform, few) > _CELL
        )
        return replace(self._refined(best, spread_sample(cloud, 12_000)), rivals=rivals)

    def _settled(self, estimate: Estimate, points: Floats) -> tuple[Estimate, float]:
        """Fit the pose to the firm parts alone. Returns it with the number of points that they then explain."""
        for gate in _SETTLING_GATES:
            rows = self._firm_rows(estimate, transformed(estimate.world_T_platform, points), gate, per_cell=False)
            estimate, _ = self.adjuster.improved(estimate, rows, gate)
        return estimate, float(rows.weights.sum())

    def _refined(self, estimate: Estimate, points: Floats) -> Fit:
        world = transformed(estimate.world_T_platform, points)
        noise = _noise(self._firm_rows(estimate, world, 0.04, per_cell=False))
        gaps, nearest = self.surface.nearest(world, 0.03)
        loose = np.isinf(gaps) | ~self.surface.firm[nearest]
        nearby = [loose & wires.around(each, world) for each in estimate.conductors]
        gate = self.conductor_radius + 3 * noise
        hung = (wires.found(each, world[near], gate) for each, near in zip(estimate.conductors, nearby, strict=True))
        estimate = replace(estimate, conductors=tuple(hung))
        for _ in range(8):
            world = transformed(estimate.world_T_platform, points)
            firm = self._firm_rows(estimate, world, min(4.5 * noise, _WIDEST_GATE), per_cell=True)
            noise = _noise(firm)
            on_wires = [self._wire_rows(estimate, index, world[near], noise) for index, near in enumerate(nearby)]
            rows = Rows.joined([firm, *on_wires])
            estimate, covariance = self.adjuster.improved(estimate, rows, max(rows.rms, noise))
        used = len(firm.weights) + sum(len(each.weights) for each in on_wires) // 2
        return Fit(estimate, covariance, max(rows.rms, noise), round(used / len(points) * 100))

    def _firm_rows(self, estimate: Estimate, world: Floats, gate: float, per_cell: bool) -> Rows:
        gaps, nearest = self.surface.nearest(world, math.hypot(gate, SPACING))
        near = np.flatnonzero(np.isfinite(gaps))
        near = near[self.surface.firm[nearest[near]]]
        points, on = world[near], nearest[near]
        weights = _shares(points) if per_cell else np.ones(len(points))
        rows = plane_rows(estimate, points, self.surface.points[on], self.surface.normals[on], weights)
        return replace(rows, weights=weights * np.maximum(1 - (rows.residuals / gate) ** 2, 0) ** 2)

    def _wire_rows(self, estimate: Estimate, index: int, world: Floats, noise: float) -> Rows:
        conductor = estimate.conductors[index]
        # A sensor sees the near half of a wire, whose points lie on average this far in front of its axis.
        sight = (on_axis(conductor, world[:, 1]) - transformed(estimate.world_T_platform, self.eye)) * (1, 0, 1)
        world = world + math.pi / 4 * self.conductor_radius * sight / np.linalg.norm(sight, axis=1, keepdims=True)
        points = world[wires.on_conductor(conductor, world, self.conductor_radius + 3 * noise)]
        return conductor_rows(estimate, index, points, _shares(points * (0, 1, 0)))


def _score(settled: tuple[Estimate, float]) -> float:
    return settled[1]


def _shares(points: Floats) -> Floats:
    """Neighbouring points share the model's own error, so a whole cell counts as one measurement at most."""
    return 1 / np.maximum(cells_of(points, _CELL)[1], 3)


def _noise(rows: Rows) -> float:
    return max(1.4826 * float(np.median(np.abs(rows.residuals))), LEAST_NOISE) if len(rows.residuals) else _WIDEST_GATE
