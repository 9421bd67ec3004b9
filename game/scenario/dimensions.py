"""The dimensions of each piece of equipment, in metres. Meshes and collision shapes are both built from these.

Each class states its own frame. Z is up unless it says otherwise.
"""


class Pole:
    """A 12 m concrete pole, buried 1.9 m. Origin: its axis at ground level."""

    HEIGHT = 10.1
    TOP_DIAMETER = 0.19
    TAPER = 1 / 75

    @classmethod
    def radius(cls, height: float) -> float:
        return (cls.TOP_DIAMETER + (cls.HEIGHT - height) * cls.TAPER) / 2


class Crossarm:
    """A steel angle along X, strapped to the pole, whose axis is at y = STANDOFF. Origin: the angle's centre."""

    LENGTH = 1.5
    FLANGE = 0.063
    THICKNESS = 0.006
    STANDOFF = 0.14
    STRAP_RADIUS = 0.125


class TopBracket:
    """The steel cap that carries the middle insulator. Origin: the centre of the pole's top face."""

    HEIGHT = 0.10
    DEPTH = 0.20  # how far it reaches down the pole
    RADIUS = 0.11


class Insulator:
    """A porcelain post insulator. Origin: the centre of its foot. The conductor's axis lies at HEIGHT."""

    HEIGHT = 0.28
    SHED_RADIUS = 0.07
    SHEDS = 4
    FOOT_HEIGHT = 0.035  # steel
    FOOT_RADIUS = 0.045


class Conductor:
    """LGJ-120/20 steel-cored aluminium."""

    RADIUS = 0.0075


class Stirrup:
    """A bail clamped under a conductor that runs along Y. Origin: on the conductor's axis."""

    DROP = 0.12
    WIDTH = 0.10
    RADIUS = 0.012  # covers the bail and its two clamps


class Arrester:
    """An HY5WS-17/50 polymer arrester. Origin: the centre of its foot."""

    HEIGHT = 0.29  # to the tip of the top stud
    SHED_RADIUS = 0.05
    SHEDS = 6
    CAP_HEIGHT = 0.04  # the metal at each end, studs included
    CAP_RADIUS = 0.028
    LUG_LENGTH = 0.07  # the earth lug, along +X at half the lower cap's height
    LUG_RADIUS = 0.01
    MASS = 1.6


class Outrigger:
    """A steel channel from a crossarm, along -Y, that carries an arrester. Origin: its top face, at the crossarm."""

    LENGTH = 1.0
    WIDTH = 0.06
    HEIGHT = 0.04
    ARRESTER_AT = 0.58
    NUT_RADIUS = 0.014  # the arrester's nut, on the underside
    NUT_DROP = 0.045  # how far the stud and nut reach below the channel


class Standoff:
    """An insulated stud on which a lead's clamp is parked. Origin: the centre of its foot."""

    HEIGHT = 0.13
    RADIUS = 0.02


class Disconnector:
    """A single-pole GW9 disconnector along +Y. Origin: the near end of its base channel, on the underside.

    The blade is a model of its own. Its origin is the hinge and its +Z axis points at its tip; -X is the outer
    side, which is up when the blade is closed, and carries the latch and the ring.
    """

    BASE_LENGTH = 0.76
    BASE_WIDTH = 0.08
    BASE_HEIGHT = 0.04
    JAW_AT = 0.28
    HINGE_AT = 0.68
    POST_RADIUS = 0.055
    POST_HEIGHT = 0.24
    BLADE_AT = 0.33  # height of the hinge and the jaw
    CONTACT_RADIUS = 0.05  # covers the jaw, or the hinge, with its terminal
    BLADE_RADIUS = 0.022
    RING_AT = 0.33  # from the hinge
    RING_RISE = 0.055  # from the blade's axis to the ring's centre
    RING_RADIUS = 0.035
    OPEN_DEG = 80


class Termination:
    """A cold-shrink cable termination with sheds, along +Z. Origin: its earthed end; the lug is at LENGTH."""

    LENGTH = 0.45
    SHED_RADIUS = 0.04


class Lead:
    """A coiled lead, straight between its two clamps.

    A clamp's origin is where it grips a terminal; its eye, which a tool holds, lies along -Z.
    """

    RADIUS = 0.012
    CLAMP_RADIUS = 0.016
    CLAMP_LENGTH = 0.11


class LineCover:
    """A rigid insulating cover for a conductor along Y. Origin: its centre. The handle points along +X."""

    LENGTH = 0.9
    RADIUS = 0.04
    HANDLE_LENGTH = 0.32  # from the centre to the knob that the rod holds
    HANDLE_RADIUS = 0.014
    MASS = 0.9


class Coupler:
    """The tool changer's half that stays on the arm. Origin: the flange; +Z points away from the arm."""

    LENGTH = 0.045
    RADIUS = 0.036


class Gripper:
    """A two-finger gripper. Origin: the coupler's face; +Z points at the work; the fingers move along Y."""

    BODY_LENGTH = 0.085
    BODY_RADIUS = 0.042
    TIP_AT = 0.15  # the middle of the pads
    LENGTH = 0.17
    OPENING = 0.11  # between the pads, fully open
    FINGER_RADIUS = 0.018  # an open finger lies within this of the line y = +-(OPENING / 2 + FINGER_RADIUS / 2)
    MASS = 1.0


class Rod:
    """An insulating operating rod. Origin: the coupler's face; +Z points at the work.

    It ends in a clamp head, a stripper, or a socket head whose socket points along -X.
    """

    FERRULE_LENGTH = 0.07  # metal, at the arm
    FERRULE_RADIUS = 0.034
    INSULATION = 0.78
    RADIUS = 0.016
    HEAD_LENGTH = 0.09  # metal; the clamp's jaws, or the socket's axis, lie at its end
    HEAD_RADIUS = 0.024
    SOCKET_LENGTH = 0.05
    MASS = 1.3


class HookRod:
    """A longer rod, for switching. Its head carries a thin finger along -X, which goes through a blade's ring."""

    INSULATION = 1.2
    FINGER_LENGTH = 0.11  # from the rod's axis to where the ring rests
    FINGER_RADIUS = 0.006
    MASS = 1.4


class Stripper:
    """The head of a rod that turns round a conductor along Y and peels its sheath off. Origin: on the conductor."""

    RADIUS = 0.045
    WIDTH = 0.07
    BARED_LENGTH = 0.18
    MASS = 2.0


class TapClamp:
    """A clamp that hangs on a conductor along Y, and joins a branch lead to it. Origin: on the conductor's axis.

    Its lower bar has the mouth for the lead at +Y, and the bolt that tightens both jaws at -Y.
    """

    DROP = 0.1
    HALF_LENGTH = 0.07
    RADIUS = 0.018
    MASS = 0.5


class Platform:
    """The robot's platform. Origin: midway between the arms' mounting faces; +X faces the work."""

    DECK_TOP = -0.30
    DECK_THICKNESS = 0.10
    DECK_FRONT = 0.15
    DECK_BACK = -0.85
    DECK_WIDTH = 1.2
    PEDESTAL_RADIUS = 0.08  # one under each arm, a model of its own whose origin is its top face
    BOOM_AT = (-0.55, 0.0, -0.50)  # the pivot that the boom's tip carries
    BOOM_MOUNT_RADIUS = 0.14


class Boom:
    """A straight telescopic boom. Each section's model is 1 m long, along +Z, and is stretched to fit."""

    STEEL_RADIUS = 0.19
    INSULATED_RADIUS = 0.13
    INSULATED_LENGTH = 3.0


class Truck:
    """An aerial work truck on its outriggers, facing +X. Origin: on the ground under the turret."""

    FRONT = 5.0
    BACK = -1.5
    WIDTH = 2.2
    HEIGHT = 2.5
    BOOM_PIVOT_HEIGHT = 2.7
