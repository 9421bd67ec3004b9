"""What the operator has chosen, and the commands that each action then means. It holds nothing of the engine."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar, assert_never

from game.arrays import Floats
from game.control import commands as c
from game.control.commands import Command, JogFrame, Lock
from game.control.snapshot import Snapshot
from game.language.choice import Language
from game.language.phrases import language, use_language
from game.view.actions import Action, ChooseArm, ChooseWaypoint, Do, Page, Request, View

Option = TypeVar("Option")


@dataclass
class Console:
    arm: int = 0
    jog_frame: JogFrame = JogFrame.JOINTS
    lock: Lock = Lock.NONE
    page: Page = Page.MOVE
    view: View = View.ORBIT
    waypoint: int = 0
    picking: bool = False
    shows_zone: bool = False
    shows_plots: bool = False
    shows_help: bool = False
    muted: bool = False
    _jog: c.Jog | None = None

    def act(self, action: Action, snapshot: Snapshot) -> list[Command]:
        match action:
            case Do():
                meant = self._meaning(action, snapshot)
                return [] if meant is None else self.act(meant, snapshot)
            case View():
                self.view = action
            case Page():
                self.page = action
            case JogFrame():
                self.jog_frame = action
            case Lock():
                self.lock = action
            case Request():
                pass
            case ChooseArm(index):
                self.arm = index
            case ChooseWaypoint(index):
                self.page, self.waypoint = Page.WAYPOINTS, max(index, 0)
            case _:
                self._follow(action, snapshot)
                return [action]
        return []

    def jog(self, velocity: Floats) -> list[Command]:
        """Return the jog while one is asked for, and its end once."""
        last, self._jog = self._jog, c.Jog(self.arm, self.jog_frame, tuple(velocity)) if velocity.any() else None
        return [self._jog] if self._jog else [c.Jog(last.arm, last.frame, (0.0,) * 6)] if last else []

    def chosen_waypoint(self, snapshot: Snapshot) -> int | None:
        return min(self.waypoint, len(snapshot.waypoints) - 1) if snapshot.waypoints else None

    def _follow(self, command: Command, snapshot: Snapshot) -> None:
        """Show the place where a command takes effect."""
        match command:
            case c.Stop() | c.Cancel() | c.PickTarget():
                self.picking = self.shows_help = False
            case c.Teach(index=None):
                self.page, self.waypoint = Page.WAYPOINTS, len(snapshot.waypoints)
            case c.EditWaypoint(new_index=int(index)):
                self.waypoint = index
            case c.RunJob():
                self.page = Page.JOB

    def _meaning(self, do: Do, snapshot: Snapshot) -> Action | None:
        chosen = self.chosen_waypoint(snapshot)
        match do:
            case Do.STOP:
                return c.Stop()
            case Do.RETREAT:
                return c.Retreat()
            case Do.GUARD:
                return c.SetGuard(not snapshot.guard)
            case Do.NEXT_ARM:
                return ChooseArm((self.arm + 1) % len(snapshot.arms))
            case Do.JOG_MODE:
                return after(self.jog_frame, list(JogFrame))
            case Do.TRIGGER:
                return c.PullTrigger(self.arm)
            case Do.LOCK:
                return after(self.lock, list(Lock))
            case Do.GHOST:
                return c.UseGhost(snapshot.ghost is None)
            case Do.CONFIRM:
                return c.Confirm() if snapshot.question else None
            case Do.CANCEL:
                return c.Cancel()
            case Do.TEACH:
                return c.Teach()
            case Do.PREVIOUS_WAYPOINT | Do.NEXT_WAYPOINT:
                return ChooseWaypoint((chosen or 0) + (1 if do is Do.NEXT_WAYPOINT else -1))
            case Do.DELETE_WAYPOINT:  # Only one that can be seen.
                return c.DeleteWaypoint(chosen) if chosen is not None and self.page is Page.WAYPOINTS else None
            case Do.PLAY:
                return c.PlayWaypoints()
            case Do.SAVE:
                return c.SaveWaypoints()
            case Do.RUN_JOB:
                return c.RunJob()
            case Do.ORBIT_VIEW | Do.OPERATOR_VIEW | Do.TOP_VIEW | Do.WRIST_VIEW | Do.GROUND_VIEW:
                return View(do.removesuffix("-view"))
            case Do.NEXT_VIEW:
                return after(self.view, list(View)[:-1]) if self.view is not View.HEAD else View.ORBIT
            case Do.PICK:
                self.picking = not self.picking
            case Do.ZONE:
                self.shows_zone = not self.shows_zone
            case Do.PLOTS:
                self.shows_plots = not self.shows_plots
            case Do.HELP:
                self.shows_help = not self.shows_help
            case Do.MUTE:
                self.muted = not self.muted
            case Do.LANGUAGE:
                use_language(after(language(), list(Language)))
            case Do.FINE | Do.ENABLE | Do.BOOKMARK | Do.MENU:
                pass
            case _:
                assert_never(do)
        return None


def after(present: Option, options: Sequence[Option]) -> Option:
    return options[(options.index(present) + 1) % len(options)]
