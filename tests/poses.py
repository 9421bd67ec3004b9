"""Joint angles at which a UR arm is singular."""

import numpy as np


def wrist_singular(rng, count):
    q = rng.uniform(-np.pi, np.pi, (count, 6))
    q[:, 4] = rng.choice([0, np.pi, -np.pi], count) + rng.choice([0, 0, 1e-13, 1e-10, -1e-8, 1e-6], count)
    return q


def elbow_singular(rng, count):
    q = rng.uniform(-np.pi, np.pi, (count, 6))
    q[:, 2] = rng.choice([0, 0, np.pi], count)
    return q


def shoulder_singular(model, rng, count):
    """The wrist's centre is in the plane of the first two joints' axes."""
    q = rng.uniform(-np.pi, np.pi, (count, 6))
    q[:, :2] = 0
    wrists = np.array([model.frames(row)[5, :3, 3] - (0, 0, model.dh[0, 2]) for row in q])
    q[:, 0], q[:, 1] = rng.uniform(-np.pi, np.pi, count), np.arctan2(wrists[:, 0], wrists[:, 2])
    return q


def on_a_grid(rng, count):
    return rng.integers(-2, 3, (count, 6)) * np.pi / 2


def singular_joints(model, rng, count):
    kinds = wrist_singular(rng, count), elbow_singular(rng, count), shoulder_singular(model, rng, count)
    return np.vstack([*kinds, on_a_grid(rng, count)])
