"""The arms' fingers: what they were told, and whether real ones bear out what the twin takes them to hold."""

from concurrent.futures import Future
from typing import Any

from game.control.arms import RealArms
from game.errors import PlanningError
from game.safety.worksite import Worksite


class Fingers:
    def __init__(self, real: RealArms | None, site: Worksite) -> None:
        self._real, self._names = real, [arm.name for arm in site.arms]
        self.openings = [float(site.state.held_by(arm) is None) for arm in range(len(site.arms))]
        """Where each arm's were last told to go, from 0 (closed) to 1 (open)."""
        self._holding: list[bool | None] = [None] * len(site.arms)
        self._vouched_for: dict[int, str | None] = {}
        """What the operator has seen an arm hold, whatever its gripper feels: it can miss a thin thing."""

    def move(self, arm: int, opening: float) -> Future[Any] | None:
        future = self._real.grip(self._names[arm], opening) if self._real else None
        self.openings[arm], self._holding[arm] = opening, None
        self._vouched_for.pop(arm, None)
        return future

    def read(self) -> None:
        if self._real:
            for arm, grip in enumerate(map(self._real.grip_of, self._names)):
                self._holding[arm] = grip.holding if grip else None
                self.openings[arm] = grip.opening if grip else self.openings[arm]

    def part_between(self, site: Worksite, arm: int) -> str | None:
        """Name the part that a real arm is permitted to touch: only that can be between its empty fingers."""
        return next((permit.part for permit in site.permits if permit.arm == arm and self._real), None)

    def require_known(self, site: Worksite, arm: int) -> None:
        """Refuse to move a real arm that may carry what the twin leaves behind, or leave what the twin carries."""
        name, thing = self._names[arm], site.state.held_by(arm)
        if self._real and thing and self.openings[arm] > 0:
            raise PlanningError(f"the {name} arm's fingers have let go of {thing}; finish the step, or close them")
        if not thing and self.openings[arm] < 1 and (part := self.part_between(site, arm)):
            raise PlanningError(f"the {name} arm's fingers may be closed on {part}; finish the step, or open them")

    def doubted(self, site: Worksite, mid_step: bool) -> tuple[int, str | None] | None:
        """Return an arm whose gripper contradicts the site, and what the site takes it to hold.

        In the middle of a step, fingers that were told to take or let go are ahead of the site, and are not doubted.
        """
        for arm, holding in enumerate(self._holding):
            if holding is None or holding == bool(thing := site.state.held_by(arm)):
                continue
            is_ahead = self.part_between(site, arm) and (self.openings[arm] > 0 if thing else self.openings[arm] < 1)
            if not (mid_step and is_ahead) and (arm, thing) not in self._vouched_for.items():
                return arm, thing
        return None

    def claim(self, arm: int, thing: str | None) -> str:
        """Word a doubt as what the operator has to confirm."""
        if thing:
            return f"the {self._names[arm]} arm holds {thing}, although its gripper feels nothing"
        return f"the {self._names[arm]} arm's fingers are empty, although its gripper feels something"

    def vouch_for(self, arm: int, thing: str | None) -> None:
        self._vouched_for[arm] = thing
