"""What the wearer's head and hands mean: commands for the arms, presses on the panels, and where to stand."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from game.arrays import Floats
from game.control.commands import Command, Lock, MoveHand, PickTarget, PullTrigger, Stop
from game.headset.cockpit import Cockpit, Pointing
from game.headset.hand import Hand, Press
from game.headset.menu import Choices, Choose
from game.headset.plate import Plate
from game.headset.runtime import Tracking
from game.headset.stance import Place, Stance, heading_of, landing, standpoint
from game.kinematics.frames import pose
from game.view.actions import Action, Do
from game.view.backdrop import ground_level
from game.view.console import after
from game.view.hotspots import SliderDrag
from game.view.scene import Scene
from game.view.screen import Screen
from game.view.wording import say

STEADYING = 0.25
"""The share of a ray's movement that a dragged slider follows in fine mode."""


@dataclass
class Aim:
    """What one hand's ray is on in this frame."""

    panel: Pointing | None = None
    part: tuple[Floats, Floats] | None = None
    """A point and its normal, while a target is being picked."""
    landing: Floats | None = None
    """Where the eyes will be, while a teleport is being aimed."""


class Wearer:
    def __init__(self, scene: Scene, screen: Screen, cockpit: Cockpit) -> None:
        self._scene, self._screen, self._cockpit = scene, screen, cockpit
        self.choices, self.stance = Choices(), Stance()
        self.hands, self.aims = (Hand(), Hand()), [Aim(), Aim()]
        self._dragged: dict[int, tuple[Plate, SliderDrag]] = {}
        self._teleporting: set[int] = set()
        self._steered: set[int] = set()
        self._room_T_head: Floats | None = None
        self._attended = self._placed = False

    def commands(self, tracking: Tracking) -> list[Command]:
        commands: list[Command] = []
        if self._attended and not tracking.attended and self._screen.steers:
            commands.append(Stop())
            self._screen.remark(say("Stopped: the headset was taken off, or has lost the focus"))
        self._attended = tracking.attended
        usable = tracking.attended and tracking.head_tracked and bool(tracking.eyes)
        if tracking.eyes:
            self._room_T_head = tracking.room_T_head
            if tracking.recentred or not self._placed:
                self._placed = usable  # A headset that lies on a table says nothing about where its wearer faces.
                self._act(Choose.RECENTRE)
            self._cockpit.follow(self._room_T_head)
        for side, (hand, controller) in enumerate(zip(self.hands, tracking.controllers, strict=True)):
            hand.take(controller, usable and not tracking.recentred)
            commands += [command for action in self._actions(side, hand) for command in self._act(action)]
        if Stop() in commands:
            self._dragged.clear()
        return [*self._steering(), *commands]

    def _steering(self) -> Iterator[MoveHand]:
        """A hand that no longer has an arm lets go of it once, and then leaves it to the mouse."""
        arms = self.choices.arms(self._scene.snapshot) if self._attended and self._screen.steers else []
        by_arm = {arm: hand for arm, hand in zip(arms, self.hands, strict=False) if arm is not None}
        dropped, self._steered = self._steered - by_arm.keys(), set(by_arm)
        yield from (MoveHand(arm, None, clutch=False) for arm in dropped if arm < len(self._scene.snapshot.arms))
        heading, lock = heading_of(self.stance.world_T_room), self._screen.console.lock
        for arm, hand in by_arm.items():
            yield MoveHand(arm, hand.room_T_hand, Press.CLUTCH in hand.held, heading, self.choices.fine, lock)

    def _actions(self, side: int, hand: Hand) -> Iterator[Action]:
        arm = self.choices.arms(self._scene.snapshot)[side] if self._screen.steers else None
        self.aims[side] = Aim()
        if Press.STOP in hand.pressed:
            yield Do.STOP
        if hand.room_T_hand is not None and (arm is None or Press.CLUTCH not in hand.held):
            yield from self._pointing(side, hand, hand.room_T_hand)
            return
        self._dragged.pop(side, None)
        self._teleporting.discard(side)
        if arm is not None:
            yield from self._working(hand, arm)

    def _working(self, hand: Hand, arm: int) -> Iterator[Action]:
        console = self._screen.console
        if Press.CLUTCH in hand.pressed:
            console.arm = arm
        if Press.TRIGGER in hand.pressed and self._scene.snapshot.feedback[arm].engaged:
            yield PullTrigger(arm)
        if Press.THUMB in hand.pressed:
            yield Choose.FINE
        if hand.pressed & {Press.LEFT, Press.RIGHT}:
            yield after(console.lock, list(Lock)[:: 1 if Press.RIGHT in hand.pressed else -1])

    def _pointing(self, side: int, hand: Hand, room_T_hand: Floats) -> Iterator[Action]:
        aim, console = self.aims[side], self._screen.console
        world_T_hand = self.stance.world_T_room @ room_T_hand
        aim.panel = None if side in self._teleporting else self._cockpit.pointing(room_T_hand)
        if console.picking and not aim.panel:
            aim.part = self._part_along(world_T_hand)
        if Press.TRIGGER in hand.pressed and aim.panel and aim.panel.hotspot:
            action, drag = aim.panel.hotspot.press(aim.panel.x)
            self._dragged |= {side: (aim.panel.plate, drag)} if drag else {}
            yield from filter(None, [action])
        elif Press.TRIGGER in hand.pressed and aim.part:
            yield PickTarget(console.arm, *aim.part)
        elif Press.TRIGGER not in hand.held:
            self._dragged.pop(side, None)
        elif side in self._dragged:
            plate, drag = self._dragged[side]
            if crossing := plate.crossing(self._cockpit.cockpit_T_room @ room_T_hand):
                yield from filter(None, [drag.move(crossing[0], STEADYING if self.choices.fine else 1.0)])
        if Press.THUMB in hand.pressed:
            yield Choose.MENUS
        yield from self._stick(side, hand, world_T_hand)

    def _stick(self, side: int, hand: Hand, world_T_hand: Floats) -> Iterator[Action]:
        aim, head = self.aims[side], self._room_T_head
        assert head is not None
        if hand.pressed & {Press.LEFT, Press.RIGHT}:
            self.stance.turn(1 if Press.RIGHT in hand.pressed else -1, head)
        elif aim.panel and hand.pressed & {Press.FORWARD, Press.BACK}:
            aim.panel.plate.layer.sheet.scroll += 6 if Press.BACK in hand.pressed else -6
        elif Press.BACK in hand.pressed:
            yield Choose.RECENTRE
        elif Press.FORWARD in hand.pressed:
            self._teleporting.add(side)
        if side in self._teleporting:
            part, eye = self._part_along(world_T_hand), (self.stance.world_T_room @ head)[:3, 3]
            ground = ground_level(self._scene.snapshot.site)
            aim.landing = landing(eye, world_T_hand[:3, 3], world_T_hand[:3, 1], part[0] if part else None, ground)
            if Press.FORWARD not in hand.held:
                self._teleporting.remove(side)
                self.stance.go(aim.landing, head)

    def _part_along(self, world_T_hand: Floats) -> tuple[Floats, Floats] | None:
        """A hand cannot hold a ray on a wire, so look a little around it too."""
        around = [(0.0, 0.0), *((r * math.cos(k), r * math.sin(k)) for r in (0.005, 0.011) for k in _AROUND)]
        rays = (world_T_hand[:3, :3] @ (x, 1, z) for x, z in around)
        return next(filter(None, (self._scene.traverser.pick(world_T_hand[:3, 3], ray) for ray in rays)), None)

    def _act(self, action: Action) -> list[Command]:
        choices, snapshot, head = self.choices, self._scene.snapshot, self._room_T_head
        self._screen.refresh()
        match action:
            case Place() | Choose.RECENTRE if head is not None:
                if isinstance(action, Place):  # The head is turned to the menu, and the body still faces the work.
                    choices.place, head = action, pose(head[:3, 3], (0, 0, heading_of(self._cockpit.room_T_cockpit)))
                mark = snapshot.task.mark if snapshot.task else None
                self.stance.stand(standpoint(snapshot.site, choices.place, None if mark is None else mark[:3, 3]), head)
                self._cockpit.summon(head)
            case Choose.FOLLOW if head is not None and self._screen.operator:
                self.stance.stand(self._screen.operator.world_T_head, head)
            case Choose.FINE:
                choices.fine = not choices.fine
            case Choose.SWAP:
                # The other hand may be holding its arm, and must not be handed another with its clutch closed.
                choices.swapped = not choices.swapped
                return [MoveHand(arm, None, clutch=False) for arm in self._steered]
            case Choose.MENUS if head is not None:
                choices.menus = not choices.menus
                self._cockpit.summon(head)
            case Choose.PICTURES:
                choices.pictures = not choices.pictures
            case Choose.HELP:
                choices.help = not choices.help
            case _:
                return self._screen.act(action, snapshot)
        return []


_AROUND = [quarter * math.pi / 2 for quarter in range(4)]
