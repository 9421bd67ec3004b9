"""What the core shows of itself. Nothing in a snapshot changes afterwards."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from game.arrays import Floats
from game.control.arms import ArmState, Reading
from game.control.commands import Command
from game.kinematics.trajectory import Trajectory
from game.safety.events import Event, Gap, Hazard
from game.safety.worksite import Worksite
from game.scenario.waypoints import Waypoint


class Control(Enum):
    SIMULATED = auto()
    MIRRORING = auto()
    """Real arms that this run may never move."""
    READY = auto()
    """Real arms that are mirrored until the operator takes control."""
    IN_CONTROL = auto()


@dataclass(frozen=True)
class Message:
    time: float
    text: str
    refusal: bool = False


@dataclass(frozen=True, eq=False)
class Preview:
    """A proved motion that waits for the operator's confirmation."""

    trajectory: Trajectory
    tip_paths: tuple[Floats, ...]
    """For each arm that moves, its tip in the world at evenly spaced times, shaped (n, 3)."""
    clearance: Floats
    """At those times, how far the tightest gap exceeds what is required, in metres."""


@dataclass(frozen=True)
class JobProgress:
    steps: tuple[str, ...]
    done: int
    running: bool
    completed: tuple[int, ...] = ()
    """The steps that the site's states show to be done, in that order. In free work, `done` is only the next step."""


@dataclass(frozen=True, eq=False)
class Feedback:
    """What the hand on one arm should see and feel."""

    engaged: bool = False
    """A clutch, a jog or a slider is steering the arm."""
    asked: Floats | None = None
    """`world_T_tip` where the hand asks the tool to be, while the arm cannot follow."""
    held_back: str = ""
    """Why it cannot."""
    closeness: float = 0.0
    """From 0, well clear, to 1 at a required distance."""
    load: float = 0.0
    """From 0 to 1, at the tool force that stops the arms."""

    @property
    def alarm(self) -> float:
        """The level of haptics and sound, from 0 to 1."""
        return max(self.closeness, self.load)


@dataclass(frozen=True, eq=False)
class Task:
    """What the job's present step needs next from an operator who does it by hand."""

    arm: int
    text: str
    mark: Floats | None = None
    """`world_T_tip` to bring the tool to."""
    ready: bool = False
    """The trigger will now do the work."""


@dataclass(frozen=True, eq=False)
class Tick:
    """One fixed step, for whoever keeps a record of all of them."""

    time: float
    site: Worksite
    reading: Reading
    setpoint: Floats
    """Where the arms have been told to be; where they are, while they rest."""
    jumped: bool = False
    """The arms were put somewhere else; they do not move from here to the next tick."""


@dataclass(frozen=True, eq=False)
class Snapshot:
    time: float
    """Seconds since the core started."""
    site: Worksite
    """A new object only when its state or its permits change."""
    q: Floats
    arms: tuple[ArmState, ...]
    openings: tuple[float, ...]
    """Each arm's gripper, from 0 (closed) to 1."""
    moving: bool
    control: Control
    guard: bool
    hazards: tuple[Hazard, ...]
    """Those that hold now, the worst first."""
    new_events: tuple[Event, ...]
    """Those that began since the last snapshot, even if they have already ended."""
    nearest: Gap | None
    tightest: Gap | None
    """The gap with the least to spare over what is required."""
    job: JobProgress
    pen: int | None
    """The arm whose tip is drawing."""
    waypoints: tuple[Waypoint, ...]
    waypoints_saved: bool
    ghost: Floats | None
    """The ghost's joints, while it is in use."""
    preview: Preview | None
    question: str | None
    """Waits for `Confirm` or `Cancel`."""
    messages: tuple[Message, ...]
    """The last few, oldest first."""
    feedback: tuple[Feedback, ...] = ()
    """One for each arm."""
    task: Task | None = None
    """None while the job runs by itself, and once it is done."""
    runaway: bool = False
    """In an emergency drill, an arm is moving by itself."""


@dataclass(frozen=True, eq=False)
class Exchange:
    """One call of `advance`, for whoever keeps a record."""

    commands: tuple[Command, ...]
    snapshot: Snapshot
    events: Sequence[Event]
    """The core's own list, whose entries are replaced as their hazards go on."""


Observer = Callable[[Tick | Exchange], None]
"""Is told of every step and every exchange. A change of site comes as one more tick at the same time."""
