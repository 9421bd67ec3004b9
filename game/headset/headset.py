"""The headset as one more presenter of the screen. Whatever becomes of its runtime, the desktop goes on."""

import math
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import TypeVar

from direct.showbase.ShowBase import ShowBase
from direct.task.Task import Task
from panda3d.core import NodePath

from game.arrays import Floats
from game.control.commands import Command, Stop
from game.headset.choice import Backend
from game.headset.cockpit import Cockpit
from game.headset.eyes import SORT, Viewer
from game.headset.hand import Press
from game.headset.menu import hands_panel, menu
from game.headset.pointers import Ray, Tags
from game.headset.runtime import HeadsetError, Runtime, Tracking, start_runtime
from game.headset.wearer import Wearer
from game.view import inset, theme
from game.view.actions import View
from game.view.avatar import Operator
from game.view.cameras import FLANGE_T_CAMERA, WRIST_ANGLE
from game.view.convert import Node, matrix
from game.view.inset import Inset
from game.view.panels import Dashboard
from game.view.scene import Scene
from game.view.screen import Screen
from game.view.theme import Tone
from game.view.wording import say, translated

WRIST_SIZE = 400, 300
PULSE = 0.05
"""Seconds from one order to vibrate to the next."""

Answer = TypeVar("Answer")


def put_on(backends: Sequence[Backend], base: ShowBase, scene: Scene, screen: Screen) -> "Headset | None":
    """Start the first runtime that is there. With none, say what is missing."""
    base.graphics_engine.render_frame()  # A runtime takes the OpenGL context that this leaves current.
    try:
        return Headset(base, scene, screen, start_runtime(backends))
    except HeadsetError as error:
        _tell(screen, say("No headset: {cause} Going on at the desktop.", cause=error))
        return None


class Headset:
    def __init__(self, base: ShowBase, scene: Scene, screen: Screen, runtime: Runtime) -> None:
        self._scene, self._screen, self._runtime = scene, screen, runtime
        overlay: Node = NodePath("overlay")
        overlay.set_bin("unsorted", 0)
        overlay.set_depth_test(False)
        overlay.set_depth_write(False)
        overlay.set_two_sided(True)
        self._tags, self._room = Tags(overlay), overlay.attach_new_node("room")
        self.cockpit = Cockpit(self._room, screen.painter)
        self._rays = Ray(self._room), Ray(self._room)
        self._insets = Inset(self.cockpit.wrist_picture), Inset(self.cockpit.camera_picture)
        for each in self._insets:
            each.root.set_pos(-inset.WIDTH / 2, 0, inset.WIDTH * 0.4)
        self.wearer, self.tracking = Wearer(scene, screen, self.cockpit), Tracking()
        self._pulsed = [-math.inf, -math.inf]
        self._drawn: object = None
        self._board: Dashboard | None = None
        self.ended, self._stopped = False, False
        with ExitStack() as parts:
            parts.callback(runtime.close)
            self._eyes = []
            for _ in range(2):
                self._eyes.append(Viewer(base, scene, runtime.eye_size, overlay))
                parts.callback(self._eyes[-1].close)
            self._wrist = Viewer(base, scene, WRIST_SIZE, sort=SORT - 10)
            parts.callback(self._wrist.close)
            parts.callback(base.task_mgr.add(self._submit, "headset", sort=55).remove)
            screen.painter.one_a_frame = True
            parts.callback(setattr, screen.painter, "one_a_frame", False)
            self._parts = parts.pop_all()
        if screen.steers:
            screen.console.view = View.HEAD

    def commands(self) -> list[Command]:
        self.tracking = self._ask(self._runtime.wait) or self.tracking
        if self.ended:
            return self._after_the_end()
        commands = self.wearer.commands(self.tracking)
        if self._screen.steers:
            self._screen.operator = self._operator() if self.tracking.attended and self.tracking.eyes else None
        return commands

    def draw(self) -> None:
        if self.ended:
            return
        world_T_room, eyes = self.wearer.stance.world_T_room, self.tracking.eyes
        if not eyes:
            for viewer in (*self._eyes, self._wrist):
                viewer.rest()
            return
        for viewer, eye in zip(self._eyes, eyes, strict=True):
            viewer.place(world_T_room @ eye.room_T_eye, eye.tangents)
        self._room.set_mat(matrix(world_T_room))
        self._tags.draw(self._scene.labels(), (world_T_room @ self.tracking.room_T_head)[:3, 3])
        self._draw_panels()
        self.cockpit.keep_alarms_off_tabs(self.tracking.room_T_head)
        self._draw_pictures()
        self._draw_rays()
        self._ask(self._vibrate)

    def close(self) -> None:
        self._parts.close()

    def _ask(self, runtime_call: Callable[[], Answer]) -> Answer | None:
        """None once the runtime has ended."""
        try:
            return None if self.ended else runtime_call()
        except HeadsetError as error:
            self.ended = True
            _tell(self._screen, say("{cause} The arms are stopped. Going on at the desktop.", cause=error))
            return None

    def _after_the_end(self) -> list[Command]:
        """Order the stop first, and only then leave the runtime, which may be slow to let go."""
        if self._stopped:
            self.close()
            return []
        self._stopped = True
        if self._screen.steers:
            self._screen.operator, self._screen.console.view = None, View.ORBIT
        return [Stop()]

    def _submit(self, task: Task) -> int:
        self._ask(lambda: self._runtime.submit([eye.native_id() for eye in self._eyes] if self.tracking.eyes else []))
        return Task.DS_cont

    def _operator(self) -> Operator:
        world_T_room = self.wearer.stance.world_T_room
        left, right = (
            None if hand.room_T_hand is None else world_T_room @ hand.room_T_hand for hand in self.wearer.hands
        )
        return Operator(world_T_room @ self.tracking.room_T_head, (left, right))

    def _draw_panels(self) -> None:
        screen, wearer = self._screen, self.wearer
        board = screen.board(self._scene)
        hovered = next((aim.panel for aim in reversed(wearer.aims) if aim.panel), None)
        tracked = [hand.room_T_hand is not None for hand in wearer.hands]
        drawn = hovered and hovered.hotspot, tracked
        if board is not self._board or self._drawn != drawn:
            self._drawn, self._board = drawn, board
            hands = hands_panel(wearer.choices, screen, self._scene.snapshot, tracked)
            steering = screen.steers and any(Press.CLUTCH in hand.held for hand in wearer.hands)
            own_menu = menu(wearer.choices, screen) if wearer.choices.menus and not steering else None
            self.cockpit.draw(board, hands, own_menu, wearer.choices.help, hovered, steering)

    def _draw_pictures(self) -> None:
        (wrist, real), camera, arm = self._insets, self._screen.camera, self._screen.console.arm
        shown = self.wearer.choices.pictures
        wrist.root.show() if shown else wrist.root.hide()
        real.root.show() if shown and camera else real.root.hide()
        if shown:
            up, aspect = math.tan(WRIST_ANGLE / 2), WRIST_SIZE[1] / WRIST_SIZE[0]
            self._wrist.place(self._scene.frames[arm, -1] @ FLANGE_T_CAMERA, (-up / aspect, up / aspect, -up, up))
            name = self._scene.snapshot.site.arms[arm].name
            wrist.draw_texture(self._wrist.texture, aspect, say("Twin's wrist camera"), translated(name))
        else:
            self._wrist.rest()
        if shown and camera:
            real.draw_camera(camera)

    def _draw_rays(self) -> None:
        for ray, hand, aim in zip(self._rays, self.wearer.hands, self.wearer.aims, strict=True):
            at = hand.room_T_hand
            if at is None or (Press.CLUTCH in hand.held and self._screen.steers):
                ray.draw(None, 0, theme.WHITE, 0)
            elif aim.panel:
                ray.draw(at, aim.panel.distance, theme.WHITE, 0.005)
            elif aim.landing is not None:
                ray.draw(at, self._distance(at, aim.landing), Tone.GOOD.value, 0.03)
            elif aim.part:
                ray.draw(at, self._distance(at, aim.part[0]), theme.GHOST, 0.012)
            else:
                ray.draw(at, 3.0 if self._screen.console.picking else 0.2, Tone.DIM.value, 0.002)

    def _distance(self, room_T_hand: Floats, point: Floats) -> float:
        return math.dist((self.wearer.stance.world_T_room @ room_T_hand)[:3, 3], point)

    def _vibrate(self) -> None:
        """A hand feels its own arm while it steers it. Both feel a fault."""
        snapshot, now = self._scene.snapshot, time.monotonic()
        fault = any(hazard.kind.is_fault for hazard in self._scene.hazards)
        for side, arm in enumerate(self.wearer.choices.arms(snapshot) if self._screen.steers else ()):
            own = snapshot.feedback[arm].alarm if arm is not None and snapshot.feedback[arm].engaged else 0.0
            if (level := max(own, float(fault))) > 0 and now - self._pulsed[side] >= PULSE:
                self._pulsed[side] = now
                self._runtime.vibrate(side, level, 2 * PULSE)


def _tell(screen: Screen, text: str) -> None:
    print(f"liveline: {text}", file=sys.stderr)
    screen.remark(text)
