"""Synthetic scans of a site whose truth is known. They share no sampling or geometry code with the fit."""

import math
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from io import BytesIO

import numpy as np
import trimesh
from scipy.spatial.transform import Rotation

from game.safety.worksite import Worksite
from game.scenario.loading import load_scenario, revised
from game.scenario.platform import platform_pose
from game.scenario.pole_schema import ConductorSpec
from game.scenario.shapes import Box

EYE = np.array([-0.3, 0.0, 0.3])
RANGE = 5.0
Z_UP = trimesh.transformations.rotation_matrix(math.pi / 2, (1, 0, 0))


@dataclass
class Scan:
    truth: Worksite
    guess: Worksite
    cloud: np.ndarray


@cache
def model(name):
    glb = name if isinstance(name, bytes) else (files("game.models") / f"{name}.glb").read_bytes()
    return trimesh.load_mesh(BytesIO(glb), "glb", process=False).apply_transform(Z_UP).triangles


def surface_of(site):
    """Return the triangles of everything installed near the pole."""
    triangles = []
    for part in (each.part for each in site.placements if each.standing.name == "INSTALLED"):
        if part.name.startswith(("next-", "previous-", "truck")):
            continue
        for look in part.looks:
            triangles.append(
                model(look.glb or look.model) * (1, 1, look.stretch) @ look.pose[:3, :3].T + look.pose[:3, 3]
            )
        for shape in (piece.shape for piece in part.pieces if piece.finish):
            if isinstance(shape, Box):
                triangles.append(trimesh.creation.box(shape.size, shape.pose).triangles)
            elif min(abs(shape.start[1]), abs(shape.end[1])) < 7:
                triangles.append(tube(shape.start, shape.end, shape.radius))
    return np.concatenate(triangles)


def tube(start, end, radius, sides=16):
    along = np.subtract(end, start) / math.dist(start, end)
    across = np.cross(along, (0.3, 0.5, 0.8))
    across *= radius / np.linalg.norm(across)
    angles = np.linspace(0, math.tau, sides + 1)[:, None]
    ring = np.cos(angles) * across + np.sin(angles) * np.cross(along, across)
    a, b, c, d = ring[:-1] + start, ring[1:] + start, ring[1:] + end, ring[:-1] + end
    return np.concatenate([np.stack([a, b, c], 1), np.stack([a, c, d], 1)])


def seen_from(eye, triangles, count, rng):
    """Return about what a scanner at `eye` returns: rays at even angles, stopped by the first surface."""
    areas = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    facing = np.einsum("nx,nx->n", eye - triangles.mean(axis=1), areas) > 0
    triangles, areas = triangles[facing], areas[facing]
    sizes = np.linalg.norm(areas, axis=1)
    on = (
        rng.choice(len(sizes), 150_000, p=sizes / sizes.sum())
        if count < 10**5
        else rng.choice(len(sizes), 3 * count, p=sizes / sizes.sum())
    )
    points = np.einsum("nc,ncx->nx", rng.dirichlet((1, 1, 1), len(on)), triangles[on])
    rays = points - eye
    ranges = np.linalg.norm(rays, axis=1)
    pixel = np.unique(np.round(rays / ranges[:, None] / 0.006) @ (1e6, 1e3, 1), return_inverse=True)[1]
    nearest = np.full(pixel.max() + 1, np.inf)
    np.minimum.at(nearest, pixel, ranges)
    chances = np.abs(np.einsum("nx,nx->n", rays, areas[on])) / sizes[on] / ranges**3
    chances *= (ranges < nearest[pixel] + 0.04) & (ranges < RANGE)
    return points[rng.choice(len(points), count, p=chances / chances.sum())]


def direction(rng):
    vector = rng.normal(size=3)
    return vector / np.linalg.norm(vector)


def true_and_guessed(rng, scenario="arrester", off=0.3, off_deg=10):
    """The true site has its conductors up to 5 cm from their description, and its platform anywhere near the job."""
    described = load_scenario(scenario)
    spec = described.spec
    conductors = {
        phase: ConductorSpec(shift=rng.uniform(-0.05, 0.05, 2).tolist(), sag=rng.uniform(0.25, 0.9, 2).tolist())
        for phase in spec.pole.phases
    }
    xyz = spec.platform.xyz + rng.uniform((-0.05, -0.4, -0.3), (0.4, 0.4, 0.3))
    turn = Rotation.from_euler("xyz", rng.uniform((-3, -3, 160), (3, 3, 200)), degrees=True)

    def platform(xyz, turn):
        roll, pitch, yaw = turn.as_euler("xyz", degrees=True).tolist()
        return spec.platform.model_copy(update={"xyz": tuple(xyz.tolist()), "tilt_deg": (roll, pitch), "yaw_deg": yaw})

    truth = revised(
        described, platform=platform(xyz, turn), pole=spec.pole.model_copy(update={"conductors": conductors})
    )
    wrong = platform(xyz + off * direction(rng), Rotation.from_rotvec(off_deg * direction(rng), degrees=True) * turn)
    return Worksite(truth), Worksite(revised(described, platform=wrong))


def in_platform_frame(site, points):
    world_T_platform = platform_pose(site.scenario.spec.platform)
    return (points - world_T_platform[:3, 3]) @ world_T_platform[:3, :3]


def scan(seed, count=20_000, clutter=0.3, noise=0.005, scenario="arrester", extra=(), bushes=3):
    """One view from the platform, with a random cone of it hidden. The clutter is half bushes and half strays."""
    rng = np.random.default_rng(seed)
    truth, guess = true_and_guessed(rng, scenario)
    eye = (platform_pose(truth.scenario.spec.platform) @ [*EYE, 1])[:3]
    wanted = round(count * (1 - clutter))
    points = seen_from(eye, np.concatenate([surface_of(truth), *extra]), 2 * wanted, rng)
    rays = (points - eye) / np.linalg.norm(points - eye, axis=1, keepdims=True)
    points = points[rays @ rays[0] < math.cos(math.radians(12))][:wanted]
    centres = rng.uniform((-2.5, -3.5, 7), (1, 2.5, 11), (bushes, 3))
    leaves = (count - len(points)) // 2 * bool(bushes)
    foliage = centres[rng.integers(max(bushes, 1), size=leaves)] + rng.normal(0, 0.15, (leaves, 3))
    strays = eye + rng.uniform(-4, 4, (count - len(points) - leaves, 3))
    cloud = np.vstack([points + rng.normal(0, noise, points.shape), foliage, strays])
    return Scan(truth, guess, in_platform_frame(truth, rng.permutation(cloud)))


def true_errors(truth, fitted, reach):
    """Return the worst misplacement within reach, as the robot sees it: of any conductor, and of anything else."""
    true_parts, fitted_parts = ({part.name: part for part in each.inventory.parts} for each in (truth.scenario, fitted))
    fitted_site, on_wires, elsewhere = Worksite(fitted), 0.0, 0.0
    for name, part in true_parts.items():
        ends = [np.array([piece.shape.axis()[:2] for piece in each.pieces]) for each in (part, fitted_parts[name])]
        true, model = in_platform_frame(truth, ends[0]), in_platform_frame(fitted_site, ends[1])
        share = np.linspace(0, 1, 21)[:, None, None]
        points = true[:, 0] + share * (true[:, 1] - true[:, 0])
        near = np.linalg.norm(points, axis=-1) < reach
        if near.any() and name.startswith("wire-"):
            along, offsets = model[:, 1] - model[:, 0], points[near][:, None] - model[:, 0]
            nearest = np.clip((offsets * along).sum(-1) / (along * along).sum(-1), 0, 1)[..., None] * along
            on_wires = max(on_wires, np.linalg.norm(offsets - nearest, axis=-1).min(axis=1).max())
        elif near.any():
            modelled = model[:, 0] + share * (model[:, 1] - model[:, 0])
            elsewhere = max(elsewhere, np.linalg.norm(points - modelled, axis=-1)[near].max())
    return on_wires, elsewhere


def touches(site, rng, noise=0.001):
    """What a careful crew would touch: the pole, several sides of the steelwork, and each conductor in three places."""
    parts, rows = {part.name: part for part in site.scenario.inventory.parts}, []
    crossarm = parts["crossarm"].origin[:3, 3]
    for z, angle in ((-1.9, 0), (-1.8, -1.3), (-1.7, 1.0), (-0.65, 0), (-0.6, -1.0), (-0.55, 1.2)):
        radius = 0.095 + (site.scenario.spec.pole.height - crossarm[2] - z) / 150
        rows.append(("pole", (radius * math.cos(angle), radius * math.sin(angle), crossarm[2] + z)))
    top, side = 0.0315, 0.0315
    for offset in ((0.75, side - 0.003, 0), (0.55, 0, top), (-0.4, 0, top), (0.6, side, 0), (-0.5, side, 0)):
        rows.append(("crossarm", crossarm + offset))
    for name in ("wire-a", "wire-b", "wire-c"):
        corners = np.array([piece.shape.start for piece in parts[name].pieces])
        for y in (-2.2, -1.0, -0.4, 0.9):
            rows.append((name, (corners[0, 0] + 0.0075, y, np.interp(y, corners[:, 1], corners[:, 2]))))
    points = in_platform_frame(site, np.array([point for _, point in rows]))
    return [name for name, _ in rows], points + rng.normal(0, noise, points.shape)
