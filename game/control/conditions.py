"""What an instructor has set for simulated arms. It outlasts a reset."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from game.control import commands as ask
from game.control.arms import ArmState

LONGEST_DELAY = 2.0
_HELD = (ask.MoveHand, ask.Jog)
_OVER_THE_LINK = (*_HELD, ask.MoveJoint, ask.PullTrigger, ask.SetGripper)


class Conditions:
    def __init__(self) -> None:
        self.free_work = False
        self.model_error = (0.0, 0.0, 0.0)
        self.link = SlowLink()


class SlowLink:
    """Stands between the operator's hands and the arms. Everything else, and a stop above all, acts at once."""

    def __init__(self) -> None:
        self.delay = 0.0
        self.down_since: float | None = None
        self._under_way: deque[tuple[float, list[ask.Command]]] = deque()
        self._held: list[ask.Command] = []

    def carry(self, commands: Sequence[ask.Command], time: float) -> Sequence[ask.Command]:
        """Take one frame's commands, and return those that arrive now."""
        if not (self.delay or self._under_way or self.down_since is not None):
            self._held = [command for command in commands if isinstance(command, _HELD)]
            return commands
        # While nothing arrives, what was held stays held: a gap must not read as letting go, and then as a new press.
        arriving: list[ask.Command] = []
        if self.down_since is None:
            self._under_way.append((time, [command for command in commands if isinstance(command, _OVER_THE_LINK)]))
            while self._under_way and self._under_way[0][0] + self.delay <= time + 1e-9:
                frame = self._under_way.popleft()[1]
                self._held = [command for command in frame if isinstance(command, _HELD)]
                arriving += [command for command in frame if not isinstance(command, _HELD)]
        return [*self._held, *arriving, *(command for command in commands if not isinstance(command, _OVER_THE_LINK))]

    def forget(self) -> None:
        """Lose what is under way, so that nothing sets off after a stop."""
        self._under_way.clear()

    def as_seen(self, arms: tuple[ArmState, ...], time: float) -> tuple[ArmState, ...]:
        if self.down_since is not None:
            return tuple(replace(arm, age=time - self.down_since, stale=True) for arm in arms)
        return tuple(replace(arm, age=self.delay) for arm in arms) if self.delay else arms
