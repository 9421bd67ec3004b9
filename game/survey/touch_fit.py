"""Fitting the site to a few points, each touched on a named part."""

import math
from dataclasses import replace

import numpy as np

from game.errors import InputError
from game.kinematics.frames import transformed
from game.survey.adjustment import Adjuster, Estimate, Fit, Rows, conductor_rows, plane_rows, starts_around
from game.survey.clouds import Touches
from game.survey.surface import SPACING, SiteSurface, tree_of

LEAST_NOISE = 0.003
_STARTS = 24
_STEPS = 20


class TouchFitter:
    """A point does not say which face of its part it is on, so the fit is tried from many starts."""

    def __init__(self, surface: SiteSurface, adjuster: Adjuster, touches: Touches) -> None:
        self._surface, self._adjuster, self._touches = surface, adjuster, touches
        self._wires = [each.name for each in adjuster.described.conductors]
        self._members = {part: np.array(touches.parts) == part for part in dict.fromkeys(touches.parts)}
        self._samples = {part: np.flatnonzero(surface.on_part(part)) for part in self._members}
        for part, samples in self._samples.items():
            if part not in self._wires and not surface.firm[samples].any():
                raise InputError(
                    f"a touch on {part} cannot place the platform: touch the pole, its steelwork, "
                    "installed equipment near the platform, or a conductor"
                )
        self._trees = {part: tree_of(surface.points[samples]) for part, samples in self._samples.items()}

    def fit(self) -> Fit:
        described = self._adjuster.described
        starts = starts_around(described.world_T_platform, _STARTS, 0.25, math.radians(8))
        best, *others = sorted(
            (self._from(replace(described, world_T_platform=start)) for start in starts), key=lambda fit: fit.residual
        )
        # An answer is ruled out once its squared residuals exceed the best one's by a point that is 4 sigma off.
        worst = best.residual * math.sqrt(1 + 16 / len(self._touches.parts))
        return replace(best, rivals=tuple(other.estimate for other in others if other.residual < worst))

    def _from(self, estimate: Estimate) -> Fit:
        for step in range(_STEPS):
            damping = 0.1 * 0.5**step
            estimate, _ = self._adjuster.improved(estimate, self._rows(estimate), max(damping, LEAST_NOISE))
        rows = self._rows(estimate)
        # With few points to spare, the residuals understate the noise.
        spare = max(len(rows.residuals) - np.linalg.matrix_rank(rows.slopes), 1)
        noise = max(math.sqrt(rows.residuals @ rows.residuals / spare), LEAST_NOISE)
        return Fit(estimate, self._adjuster.improved(estimate, rows, noise)[1], noise, 100)

    def _rows(self, estimate: Estimate) -> Rows:
        world, groups = transformed(estimate.world_T_platform, self._touches.points), []
        for part, members in self._members.items():
            points, weights = world[members], np.ones(members.sum())
            if part in self._wires:
                groups.append(conductor_rows(estimate, self._wires.index(part), points, weights))
                continue
            on = self._samples[part][self._trees[part].query(points)[1]]
            anchors, normals = self._surface.points[on], self._surface.normals[on]
            gaps = np.linalg.norm(points - anchors, axis=1, keepdims=True)
            # Beyond a face's edge, its plane says nothing.
            normals = np.where(gaps > 1.5 * SPACING, (points - anchors) / np.maximum(gaps, 1e-9), normals)
            groups.append(plane_rows(estimate, points, anchors, normals, weights))
        return Rows.joined(groups)
