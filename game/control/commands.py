"""Everything that an operator can ask for. An arm is named by its index in the scenario."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto

from game.arrays import Floats
from game.scenario.movables import SiteState


@dataclass(frozen=True)
class Stop:
    """Slow to rest along the path. A job is paused; anything else that was under way or proposed is dropped."""


class JogFrame(Enum):
    JOINTS = auto()
    WORLD = auto()
    """The tool's tip, along and then about the world's X, Y and Z."""
    TOOL = auto()


@dataclass(frozen=True)
class Jog:
    """Move while this comes with every frame. All zeros, or a frame without it, ends it."""

    arm: int
    frame: JogFrame
    velocity: tuple[float, ...]
    """Six shares of the jogging speed, from -1 to 1."""


@dataclass(frozen=True)
class MoveJoint:
    """Turn one joint to an angle, or as far towards it as is clear. Send it again as a slider is dragged."""

    arm: int
    joint: int
    angle: float


class Lock(Enum):
    NONE = auto()
    POSITION = auto()
    """The tool moves with the hand, and does not turn."""
    X = auto()
    """The tool moves along this axis of the world only."""
    Y = auto()
    Z = auto()


@dataclass(frozen=True, eq=False)
class MoveHand:
    """A tracked hand, or a mouse that stands in for one. It comes with every frame, clutch held or not.

    While the clutch is held, the tool moves as the hand has moved since it took hold. A frame without this command
    disengages, and so does a pose that is missing or jumps. The clutch must then be seen open before it takes again.
    """

    arm: int
    room_T_hand: Floats | None
    """In the tracking space, with Z up, which neither head nor viewpoint moves. None if the pose cannot be trusted."""
    clutch: bool
    heading: float = 0.0
    """Radians about Z by which the viewpoint turns the room in the world."""
    fine: bool = False
    lock: Lock = Lock.NONE


@dataclass(frozen=True)
class PullTrigger:
    """Do the snapshot's task if this arm's tool is at its mark. Otherwise open or close an empty gripper."""

    arm: int


@dataclass(frozen=True, eq=False)
class PickTarget:
    """Propose a plan that points the tool at a spot on a surface, from as near as the rules allow."""

    arm: int
    point: Floats
    normal: Floats


@dataclass(frozen=True)
class Confirm:
    """Say yes to the snapshot's question."""


@dataclass(frozen=True)
class Cancel:
    """Say no to the snapshot's question."""


@dataclass(frozen=True)
class Retreat:
    """Back slowly out of a required distance."""


@dataclass(frozen=True)
class SetGuard:
    """With the guard off, simulated arms follow hands, jogs and sliders into a hazard. Real arms refuse this."""

    on: bool


@dataclass(frozen=True)
class RunJob:
    """Start the scenario's job, or go on with it."""


@dataclass(frozen=True)
class Reset:
    """Put simulated arms, the site and the job back to the start."""


@dataclass(frozen=True)
class Teach:
    """Add a waypoint where the arms stand or, with an index, move that waypoint there."""

    index: int | None = None


@dataclass(frozen=True)
class EditWaypoint:
    index: int
    name: str | None = None
    seconds: float | None = None
    new_index: int | None = None


@dataclass(frozen=True)
class DeleteWaypoint:
    index: int


@dataclass(frozen=True)
class SaveWaypoints:
    pass


@dataclass(frozen=True)
class PlayWaypoints:
    """Go through all the waypoints or, with an index, to that one. Real arms first ask for confirmation."""

    index: int | None = None


@dataclass(frozen=True)
class UseGhost:
    """While on, hands, jogs, sliders, teaching and playing act on a ghost, and the arms stay as they are."""

    on: bool


@dataclass(frozen=True)
class TakeControl:
    """Start commanding real arms, from where they stand. It is needed again after any stop."""

    then_run_job: bool = False


@dataclass(frozen=True)
class ReleaseControl:
    pass


class ControllerAction(Enum):
    POWER_ON = auto()
    RELEASE_BRAKES = auto()
    RELEASE_PROTECTIVE_STOP = auto()


@dataclass(frozen=True)
class AskController:
    arm: int
    action: ControllerAction


@dataclass(frozen=True)
class SetGripper:
    """Open (1) or close (0) an empty gripper."""

    arm: int
    opening: float


@dataclass(frozen=True)
class SetSwitch:
    """Tell the twin that someone has opened or closed one of `site.scenario.inventory.switches`."""

    switch: str
    open: bool


@dataclass(frozen=True, eq=False)
class MoveParts:
    """Where a vision feed sees parts. The motion under way is proved again, or else stopped."""

    poses: Mapping[str, Floats]
    """`world_T_part` by name. The key "platform" moves the platform."""


@dataclass(frozen=True)
class FeedFault:
    """Stop, and refuse every motion but a retreat until this comes again with no problem."""

    problem: str | None


@dataclass(frozen=True)
class SetFreeWork:
    """Let a trainee do any possible work in any order, and drop things. Real arms refuse this and all that follow."""

    on: bool


@dataclass(frozen=True, eq=False)
class Restore:
    """Put the site and the arms back as they were after `done` steps. The guard and the disturbances stay."""

    state: SiteState
    q: Floats
    done: int


@dataclass(frozen=True)
class SetWind:
    """Across the line, in m/s."""

    speed: float


@dataclass(frozen=True)
class SetLink:
    """Have the hands' commands arrive `delay` seconds late or, while `down`, not at all."""

    delay: float = 0.0
    down: bool = False


@dataclass(frozen=True)
class SeizeBolt:
    """Have the next `tries` at undoing one seat's nut, or every seat's, fail."""

    seat: str | None = None
    tries: int = 2


@dataclass(frozen=True)
class Misalign:
    """Show the marks this far from the real parts, in metres along the world's axes."""

    shift: tuple[float, float, float] = (0.0, 0.0, 0.0)


Instruction = SetFreeWork | Restore | SetWind | SetLink | SeizeBolt | Misalign
Teaching = Teach | EditWaypoint | DeleteWaypoint | SaveWaypoints
Command = (
    Stop
    | Jog
    | MoveJoint
    | MoveHand
    | PullTrigger
    | PickTarget
    | Confirm
    | Cancel
    | Retreat
    | SetGuard
    | RunJob
    | Reset
    | Teaching
    | PlayWaypoints
    | UseGhost
    | TakeControl
    | ReleaseControl
    | AskController
    | SetGripper
    | SetSwitch
    | MoveParts
    | FeedFault
    | Instruction
)
