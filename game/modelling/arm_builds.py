"""The dimensions of each arm's castings and tubes, in metres."""

from dataclasses import dataclass

from game.modelling.mesh import Profile

LARGE, SMALL = 0.058, 0.0375
"""The radii of the two sizes of joint on a UR5."""


@dataclass(frozen=True)
class Joint:
    """A joint's housing, measured from where its axis meets that of its side branch."""

    radius: float
    foot: float
    top: float
    branch: float


@dataclass(frozen=True)
class Build:
    """What differs between the models, as measured on their surfaces."""

    base: Profile
    shoulder: Joint
    upper_arm_ends: tuple[Joint, Joint]  # at the elbow, then at the shoulder
    upper_arm_height: float
    upper_arm_radius: float
    forearm_height: float
    elbow_collar: tuple[float, float]  # its radius, and how far it reaches from the elbow's axis
    wrists: tuple[Joint, Joint, Joint]
    flange_length: float
    forearm_radius: float = SMALL
    cable_reach: float = 0.072
    """How far the base's cable gland is from the axis."""


BUILDS = {
    "ur5": Build(
        base=[(0.0735, 0), (0.0735, 0.015), (0.0715, 0.017), (LARGE, 0.017), (LARGE, 0.024)],
        shoulder=Joint(LARGE, 0.0652, 0.062, 0.0705),
        upper_arm_ends=(Joint(LARGE, 0.0652, 0.062, 0.071), Joint(LARGE, 0.0652, 0.062, 0.071)),
        upper_arm_height=0.1358,
        upper_arm_radius=0.05,
        forearm_height=0.0162,
        elbow_collar=(0.0395, 0.074),
        wrists=(
            Joint(SMALL, 0.0473, 0.0573, 0.046),
            Joint(SMALL, 0.0473, 0.0573, 0.046),
            Joint(SMALL, 0.0478, 0.0573, 0.0474),
        ),
        flange_length=0.0345,
        cable_reach=0.108,
    ),
    "ur5e": Build(
        base=[(0.0755, 0), (0.0755, 0.02), (LARGE, 0.075), (LARGE, 0.099)],
        shoulder=Joint(LARGE, 0.0635, 0.065, 0.074),
        upper_arm_ends=(Joint(LARGE, 0.078, 0.064, 0.074), Joint(LARGE, 0.064, 0.064, 0.074)),
        upper_arm_height=0.138,
        upper_arm_radius=0.043,
        forearm_height=0.007,
        elbow_collar=(0.048, 0.08),
        wrists=(
            Joint(SMALL, 0.053, 0.0565, 0.046),
            Joint(SMALL, 0.0535, 0.0565, 0.0735),
            Joint(SMALL, 0.0536, 0.0565, 0.0463),
        ),
        flange_length=0.046,
    ),
    "ur3": Build(
        base=[(0.064, 0), (0.064, 0.02), (0.045, 0.076), (0.045, 0.086)],
        shoulder=Joint(0.045, 0.0659, 0.051, 0.054),
        upper_arm_ends=(Joint(0.0375, 0.042, 0.052, 0.046), Joint(0.045, 0.066, 0.051, 0.054)),
        upper_arm_height=0.12,
        upper_arm_radius=0.0332,
        forearm_height=0.0272,
        elbow_collar=(0.029, 0.062),
        wrists=(
            Joint(0.0315, 0.0426, 0.0455, 0.04),
            Joint(0.0315, 0.0424, 0.0455, 0.0455),
            Joint(0.0315, 0.04, 0.0455, 0.0415),
        ),
        flange_length=0.0405,
        forearm_radius=0.027,
        cable_reach=0.098,
    ),
    "ur3e": Build(
        base=[(0.064, 0), (0.064, 0.02), (0.045, 0.076), (0.045, 0.0949)],
        shoulder=Joint(0.045, 0.057, 0.052, 0.0629),
        upper_arm_ends=(Joint(0.0375, 0.054, 0.052, 0.046), Joint(0.045, 0.057, 0.052, 0.054)),
        upper_arm_height=0.12,
        upper_arm_radius=0.0331,
        forearm_height=0.027,
        elbow_collar=(0.029, 0.062),
        wrists=(
            Joint(0.0315, 0.0503, 0.0455, 0.04),
            Joint(0.0315, 0.05, 0.0455, 0.0537),
            Joint(0.0315, 0.05, 0.0455, 0.0354),
        ),
        flange_length=0.0417,
        forearm_radius=0.027,
        cable_reach=0.062,
    ),
    "ur10": Build(
        base=[(0.075, 0), (0.075, 0.038)],
        shoulder=Joint(0.075, 0.089, 0.08, 0.086),
        upper_arm_ends=(Joint(0.06, 0.0597, 0.061, 0.07), Joint(0.075, 0.09, 0.079, 0.09)),
        upper_arm_height=0.176,
        upper_arm_radius=0.054,
        forearm_height=0.0482,
        elbow_collar=(0.045, 0.075),
        wrists=(
            Joint(0.045, 0.0617, 0.056, 0.056),
            Joint(0.045, 0.0617, 0.056, 0.054),
            Joint(0.045, 0.0617, 0.056, 0.054),
        ),
        flange_length=0.0306,
        forearm_radius=0.043,
        cable_reach=0.09,
    ),
    "ur10e": Build(
        base=[(0.095, 0), (0.095, 0.021), (0.075, 0.076), (0.075, 0.0993)],
        shoulder=Joint(0.075, 0.0817, 0.085, 0.0946),
        upper_arm_ends=(Joint(0.058, 0.0776, 0.064, 0.07), Joint(0.075, 0.0814, 0.085, 0.095)),
        upper_arm_height=0.1762,
        upper_arm_radius=0.0552,
        forearm_height=0.039,
        elbow_collar=(0.055, 0.085),
        wrists=(
            Joint(0.045, 0.067, 0.056, 0.056),
            Joint(0.045, 0.0666, 0.056, 0.0683),
            Joint(0.045, 0.0679, 0.056, 0.0534),
        ),
        flange_length=0.0489,
        forearm_radius=0.0425,
        cable_reach=0.09,
    ),
}
