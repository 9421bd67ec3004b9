"""One arm's kinematics."""

import math
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from game.arrays import Floats, as_floats, finite
from game.errors import InputError, UnreachableError
from game.kinematics.forward_kernel import flange_poses, place_frames
from game.kinematics.frames import pose, rotation_vector
from game.kinematics.inverse_kernel import NOT_A_POSE, solve_poses

JOINT_NAMES = ("base", "shoulder", "elbow", "wrist 1", "wrist 2", "wrist 3")
LINK_NAMES = ("base", "shoulder", "upper_arm", "forearm", "wrist_1", "wrist_2", "wrist_3")


def dh_chain(dh: Floats) -> Floats:
    """Return the (7, 4, 4) chain of a standard DH table whose rows are theta, a, d and alpha."""
    links = [pose(rpy=(0, 0, theta)) @ pose((a, 0, d), (alpha, 0, 0)) for theta, a, d, alpha in dh]
    chain = np.array([np.eye(4), *links])
    chain[np.abs(chain) < 1e-15] = 0.0
    return chain


@dataclass(frozen=True, eq=False)
class ArmModel:
    """A UR arm. Poses are `base_T_flange`, in the controller's base frame; angles are radians."""

    name: str
    dh: Floats
    """The nominal standard DH table: theta, a, d and alpha of each joint."""
    chain: Floats
    """The transforms that lead to DH frames 0 to 6, each after its joint's turn about Z."""
    joint_limits: Floats
    top_speed: Floats
    payload: float
    wrist_moment: float
    """The most that the wrist joints may carry, in N m."""
    is_calibrated: bool = False
    _lengths: Floats = field(init=False, repr=False)

    def __post_init__(self) -> None:
        a, d = self.dh[:, 1], self.dh[:, 2]
        object.__setattr__(self, "_lengths", np.array([d[0], a[1], a[2], d[3], d[4], d[5]]))

    def forward(self, q: ArrayLike) -> Floats:
        """Map joint angles to the flange's pose: (6,) to (4, 4), or (n, 6) to (n, 4, 4)."""
        angles = as_floats(q, "joint angles")
        if angles.shape[-1] != 6:
            raise InputError(f"an arm has 6 joints, but the angles have the shape {angles.shape}")
        poses = np.empty((*angles.shape[:-1], 4, 4))
        if not flange_poses(self.chain, angles.ravel(), poses.ravel()):
            raise InputError("joint angles must be finite, but hold NaN or infinity")
        return poses

    def inverse(self, base_T_flange: ArrayLike, *, free_q6: float = 0.0) -> Floats:
        """Return every exact solution, with angles in [-pi, pi].

        (4, 4) gives (k, 6), with k = 0 out of reach; (n, 4, 4) gives (n, 8, 6), NaN where a branch has none.
        At the wrist singularity, where joint 6 can take any angle, it takes `free_q6` if the elbow then reaches.
        """
        poses = as_floats(base_T_flange, "a pose")
        single = poses.shape == (4, 4)
        if not single and poses.shape[1:] != (4, 4):
            raise InputError(f"a pose is a 4 x 4 matrix, but this has the shape {poses.shape}")
        solutions = np.empty((8, 6) if single else (len(poses), 8, 6))
        count = solve_poses(self._lengths, poses.ravel(), float(free_q6), single, solutions.ravel())
        if count == NOT_A_POSE:
            raise InputError("a pose must be finite and rigid: a rotation, a translation, and a last row of 0 0 0 1")
        if self.is_calibrated:
            found = np.array([self._calibrated_inverse(one, free_q6) for one in poses.reshape(-1, 4, 4)])
            return found[0][~np.isnan(found[0, :, 0])] if single else found.reshape(-1, 8, 6)
        return solutions[:count] if single else solutions

    def solutions_near(self, base_T_flange: ArrayLike, near: ArrayLike) -> Floats:
        """Return the solutions within the joint limits, nearest to `near` first.

        Each joint takes the turn that is closest to where it stands, so none is wrapped into [-pi, pi].
        """
        present = _six_angles(near)
        solutions = self.inverse(base_T_flange, free_q6=present[5])
        low, high = self.joint_limits.T
        fewest, most = np.ceil((low - solutions) / math.tau), np.floor((high - solutions) / math.tau)
        solutions = solutions + math.tau * np.clip(np.rint((present - solutions) / math.tau), fewest, most)
        solutions = solutions[(fewest <= most).all(axis=1)]
        nearest_first: Floats = solutions[np.argsort(np.square(solutions - present).sum(axis=1))]
        return nearest_first

    def best_solution(self, base_T_flange: ArrayLike, near: ArrayLike) -> Floats:
        """Return the first of `solutions_near`, or raise UnreachableError."""
        solutions = self.solutions_near(base_T_flange, near)
        if not len(solutions):
            x, y, z = np.asarray(base_T_flange)[:3, 3]
            raise UnreachableError(
                f"the {self.name} cannot reach that pose: its flange would be at ({x:.3f}, {y:.3f}, {z:.3f}) m, "
                f"{math.hypot(x, y, z):.3f} m from its base"
            )
        best: Floats = solutions[0]
        return best

    def frames(self, q: ArrayLike) -> Floats:
        """Return DH frames 0 to 6 in the base frame, shaped (7, 4, 4)."""
        frames = np.tile(np.eye(4), (7, 1, 1))
        place_frames(self.chain, 0, _six_angles(q), frames)
        return frames

    def jacobian(self, q: ArrayLike) -> Floats:
        """Return the 6 x 6 map from joint speeds to the flange's velocity and angular velocity, in the base frame."""
        frames = self.frames(q)
        axes = frames[:6, :3, 2]
        return np.hstack([np.cross(axes, frames[6, :3, 3] - frames[:6, :3, 3]), axes]).T

    def calibrated(self, joint_origins: ArrayLike) -> "ArmModel":
        """Return this arm with measured geometry.

        `joint_origins` holds a 4 x 4 transform to apply before each joint's turn about Z, and may end in a
        seventh, to the flange. Frames are slid along their axes to where the DH frames lie, so that they still
        carry the links' shapes when a controller's table holds offsets of hundreds of metres that cancel.
        """
        chain = np.concatenate([finite(joint_origins, "a calibration"), [np.eye(4)]])[:7]
        for index, nominal in enumerate(dh_chain(self.dh)[:6]):
            slide = (nominal[:3, 3] - chain[index, :3, 3]) @ chain[index, :3, 2]
            chain[index] = chain[index] @ pose((0, 0, slide))
            chain[index + 1] = pose((0, 0, -slide)) @ chain[index + 1]
        return replace(self, chain=chain, is_calibrated=True)

    def _calibrated_inverse(self, target: Floats, free_q6: float) -> Floats:
        """Polish the nominal solutions. At the edge of reach, a pose slightly nearer to the base gives the seeds."""
        nearer = target.copy()
        nearer[:3, 3] *= 0.985
        seeds = np.empty((2, 8, 6))
        solve_poses(self._lengths, np.array([target, nearer]).ravel(), float(free_q6), False, seeds.ravel())
        return np.array([self._polished(seed, target) for seed in np.where(np.isnan(seeds[0]), seeds[1], seeds[0])])

    def _polished(self, q: Floats, target: Floats) -> Floats:
        for _ in range(0 if np.isnan(q[0]) else 30):
            reached = self.forward(q)
            miss = np.r_[target[:3, 3] - reached[:3, 3], rotation_vector(target[:3, :3] @ reached[:3, :3].T)]
            if np.abs(miss).max() < 1e-11:
                return (q + math.pi) % math.tau - math.pi
            step = np.linalg.lstsq(self.jacobian(q), miss)[0]
            q = q + step / max(1.0, np.abs(step).max() / 0.3)
        return np.full(6, np.nan)


def _six_angles(q: ArrayLike) -> Floats:
    angles = finite(q, "joint angles")
    if angles.shape != (6,):
        raise InputError(f"an arm has 6 joints, but the angles have the shape {angles.shape}")
    return angles
