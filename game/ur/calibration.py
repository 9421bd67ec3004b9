"""An arm's factory calibration, from its controller or from a ROS calibration file, and whether it fits the model."""

import math
from pathlib import Path

import numpy as np
import yaml

from game.arrays import Floats
from game.errors import InputError
from game.kinematics.arm import ArmModel
from game.kinematics.frames import inverted, pose, rotation_vector

ROS_JOINTS = ("shoulder", "upper_arm", "forearm", "wrist_1", "wrist_2", "wrist_3")
ROS_KEYS = ("x", "y", "z", "roll", "pitch", "yaw")
LARGEST_CORRECTION = 0.02
"""Metres. Published calibrations move the flange by up to 8 mm; the nearest other model is 70 mm off."""
LEVER = 0.25
"""Metres at which a turn of the flange is counted as a distance."""

_PROBES = np.random.default_rng(0).uniform(-math.pi, math.pi, (64, 6))


def origins_from_file(path: Path) -> Floats:
    """Read what ROS's `ur_calibration` writes."""
    try:
        document = yaml.safe_load(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{path}: not YAML: {' '.join(str(error).split())}") from None

    def number(joint: str, key: str) -> float:
        try:
            if abs(value := float(document["kinematics"][joint][key])) < 1e6:
                return value
        except (LookupError, TypeError, ValueError, OverflowError):
            pass
        raise InputError(f"{path}: kinematics.{joint}.{key} must be a number, as ur_calibration writes it")

    rows = [[number(joint, key) for key in ROS_KEYS] for joint in ROS_JOINTS]
    return np.array([pose(row[:3], row[3:]) for row in rows])


def calibrate(model: ArmModel, origins: Floats, source: str) -> ArmModel:
    """Return the model with a calibration, or refuse one that belongs to another kind of arm."""
    calibrated = model.calibrated(origins)
    worst = max(map(mismatch, model.forward(_PROBES), calibrated.forward(_PROBES)))
    if not worst <= LARGEST_CORRECTION:
        raise InputError(
            f"{source} does not fit a {model.name}: it moves the flange by up to {worst * 1000:.0f} mm, "
            f"and a factory calibration by at most {LARGEST_CORRECTION * 1000:.0f} mm; check the arm's model"
        )
    return calibrated


def mismatch(ours: Floats, theirs: Floats) -> float:
    """Return how far two poses are apart in metres, be it by position or by orientation."""
    difference = inverted(ours) @ theirs
    return float(max(np.linalg.norm(difference[:3, 3]), LEVER * np.linalg.norm(rotation_vector(difference))))
