"""The operator's own control of the arms, frame by frame: hands go to the guard, and feedback comes back."""

import math

from game.control.clutch import SILENCE
from game.control.dialogue import Say
from game.control.driver import Driver
from game.control.guard import Guard
from game.control.hands import Hand
from game.control.snapshot import Feedback
from game.errors import PlanningError
from game.planning.steering import Aim, Steering, ToolAim
from game.planning.steps import require_free

FELT_WITHIN = 0.1
"""Metres from a limit at which the hand begins to feel it."""
_BEHIND, _TURNED = 0.015, math.radians(5)
"""How far the tool may be from the hand's aim before the ghost is shown."""
_WOUND_UP = math.radians(120)
"""Past half a turn the shortest way to the hand is the other way round, and the tool would spin."""
_SIMULATED_FULL_LOAD = 80.0
"""Newtons at which the hand feels the most of a simulated arm's force."""
_CRAWLING = 0.02
"""Rad/s below which an arm that is held back is said to go no further."""


class Teleoperation:
    def __init__(self, driver: Driver, say: Say) -> None:
        self._driver, self._say = driver, say
        self.guard = Guard(driver)
        self.hands = [Hand() for _ in driver.site.arms]
        self._aims: list[Aim | None] = [None] * len(self.hands)
        self._tied = [""] * len(self.hands)
        self._said = [""] * len(self.hands)
        self._steered = False

    @property
    def engaged(self) -> bool:
        return any(hand.engaged for hand in self.hands)

    def forget(self) -> None:
        for hand in self.hands:
            hand.forget()

    def end_frame(self, time: float) -> None:
        paused = self.guard.count_frame(time) > SILENCE and self._driver.real
        self._steered = False
        for arm, hand in enumerate(self.hands):
            if paused:
                hand.forget_sliders()  # Real arms must not set off again after a frozen window.
            if lost := hand.end_frame(time):
                self._say_lost(arm, lost)

    def wait(self) -> None:
        """Let a frame pass. The guard's motion runs out, and the hands go on from wherever the arms are left."""
        for hand in self.hands:
            hand.take_hold_again()

    def steer(self, late: float, proving: bool) -> None:
        guard = self.guard
        guard.steer(late, self._aims_for, proving)
        self._steered = True
        for arm, hand in enumerate(self.hands):
            if guard.steering.misses[arm][1] > _WOUND_UP:
                hand.forget()
                self._say_lost(arm, "its hand has turned too far ahead of the tool")
            speed = guard.speed(arm)
            reason = self._held_back(arm) if hand.engaged else ""
            if reason != self._said[arm] and speed < _CRAWLING:
                self._said[arm] = reason
                if reason:
                    self._say(f"No further: {reason}", True)
            if not (speed or guard.is_moving(arm)):
                hand.forget_sliders()  # An old request must not set off when the way comes free.

    def feedback(self) -> tuple[Feedback, ...]:
        driver, steering, found = self._driver, self.guard.steering, []
        full_load = driver.real.limits.force if driver.real else _SIMULATED_FULL_LOAD
        for arm, (hand, aim, state) in enumerate(zip(self.hands, self._aims, driver.reading.arms, strict=True)):
            load = min(math.hypot(*state.force[:3].tolist()) / full_load, 1.0)
            if not (hand.engaged and self._steered):
                found.append(Feedback(hand.engaged, load=load))
                continue
            distance, angle = steering.misses[arm]
            asked = aim.world_T_tip if isinstance(aim, ToolAim) and (distance > _BEHIND or angle > _TURNED) else None
            reason = self._held_back(arm) or ("" if asked is None else "the arm cannot move that fast")
            closeness = min(max(1 - steering.room(arm) / FELT_WITHIN, 0.0), 1.0)
            found.append(Feedback(True, asked, reason, closeness, load))
        return tuple(found)

    def _say_lost(self, arm: int, reason: str) -> None:
        name = self._driver.site.arms[arm].name
        self._say(f"The {name} arm holds still: {reason}. Let go of the clutch, and take it again", True)

    def _held_back(self, arm: int) -> str:
        return self._tied[arm] or self.guard.refusal or self.guard.steering.obstacle(arm)

    def _aims_for(self, steering: Steering) -> list[Aim | None]:
        for arm, hand in enumerate(self.hands):
            self._aims[arm], self._tied[arm] = None, ""
            if hand.engaged:
                try:
                    self._driver.require_connected(arm)
                    self._driver.require_grip_known(arm)
                    require_free(steering.site, arm)
                    self._aims[arm] = hand.aim(steering.tip(arm))
                except PlanningError as error:
                    self._tied[arm] = str(error)
                    hand.take_hold_again()
        return self._aims
