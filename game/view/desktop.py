"""The desktop around the scene: input from the window goes in, and the camera and the dashboard come out."""

import math
from collections.abc import Iterator

from direct.showbase.DirectObject import DirectObject
from direct.showbase.ShowBase import ShowBase
from panda3d.core import ButtonThrower, GraphicsWindow, ModifierButtons, WindowProperties

from game.arrays import Floats
from game.control.commands import Command, PickTarget, Stop
from game.control.snapshot import Control
from game.view.actions import Action, View
from game.view.cameras import CameraRig
from game.view.canvas import Rect
from game.view.controls import Controls, connected_gamepads
from game.view.convert import nodes_under
from game.view.handle import REACH, Handle
from game.view.hud import Hud, areas, is_flash_lit
from game.view.inset import Inset
from game.view.labels import Labels
from game.view.mouse import Mouse, Pixel
from game.view.plots import Plots
from game.view.scene import Scene
from game.view.screen import Screen

SMALLEST = 1200, 700
"""In a window smaller than this, the dashboard is shrunk."""


class Desktop:
    def __init__(self, base: ShowBase, scene: Scene, screen: Screen) -> None:
        assert base.win is not None and base.cam is not None
        self._output, self._scene, self._screen, self.console = base.win, scene, screen, screen.console
        self.controls = Controls(screen.bindings, connected_gamepads)
        region = next(each for each in base.win.display_regions if each.camera and each.camera != base.cam2d)
        self._scenario, self.rig = scene.snapshot.site.scenario, CameraRig(base.cam, region, scene.snapshot.site)
        self._flat = base.render2d.attach_new_node("dashboard")
        self._flat.set_pos(-1, 0, 1)
        self._flat.set_bin("unsorted", 0)
        self._labels, self._inset = Labels(self._flat), Inset(self._flat)
        self._plots, self.hud = Plots(self._flat), Hud(self._flat, screen.painter)
        self._mouse = Mouse(self.hud, self.rig, self._handle_at)
        self._dragged: Handle | None = None
        self._events: list[tuple[bool, str]] = []
        self._drawn: object = None
        self._at: Pixel = -1, -1
        self._focused, self._jogged = True, (self.console.arm, self.console.jog_frame)
        self._listener = DirectObject()
        for thrower in [node for node in nodes_under(base.dataRoot, ButtonThrower) if not node.time_flag]:
            thrower.set_modifier_buttons(ModifierButtons())
            thrower.set_button_down_event("button-down")
            thrower.set_button_up_event("button-up")
            thrower.set_button_repeat_event("button-repeat")
            thrower.set_keystroke_event("keystroke")
        self._listener.accept("keystroke", self._write)
        self._listener.accept("button-down", lambda name: self._events.append((True, name)))
        self._listener.accept("button-up", lambda name: self._events.append((False, name)))

    def close(self) -> None:
        self._listener.ignore_all()
        self._flat.remove_node()

    def commands(self) -> list[Command]:
        commands = [command for action in self._actions() for command in self.act(action)]
        # A key that is still held must not move anything that it was not pressed for.
        if commands or self._jogged != (self.console.arm, self.console.jog_frame):
            self._jogged = self.console.arm, self.console.jog_frame
            self.controls.interrupt()
        jog = self.controls.jog()
        return [*commands, *self.console.jog(jog * self._screen.steers), *self._dragging()]

    def act(self, action: Action) -> list[Command]:
        console = self.console
        commands = self._screen.act(action, self._scene.snapshot)
        if Stop() in commands:
            self._mouse.let_go()
        if action in (console.view, f"{console.view}-view"):
            self.rig.choose(console.view)  # Choosing a view again undoes any turning and zooming.
        self._screen.refresh()
        return commands

    def draw(self) -> None:
        scene, screen, console, snapshot = self._scene, self._screen, self.console, self._scene.snapshot
        if self._scenario is not snapshot.site.scenario:
            self._scenario = snapshot.site.scenario
            self.rig.frame(snapshot.site)
        if console.view is not self.rig.view:
            self.rig.choose(console.view)
        window, board = self._window(), screen.board(scene)
        site, plots = areas(window, board, console.shows_plots)
        self.rig.place(
            site, window, scene.frames[console.arm, -1], screen.operator.world_T_head if screen.operator else None
        )
        screen.world_T_camera = self.rig.pose
        self._labels.draw(scene.labels(), self.rig, site, self._tips().values())
        self._inset.draw_in_corner(screen.camera, site)
        self._plots.draw(screen.history, console.arm, snapshot.site.arms[console.arm].name, plots)
        if self._drawn != (drawn := (board, window, site, self.hud.hotspot_at(*self._at), is_flash_lit())):
            self._drawn = drawn
            self._flat.set_scale(2 / window.width, 1, 2 / window.height)
            self.hud.draw(*drawn)

    def _write(self, letter: str) -> None:
        if self._screen.typing:
            self._screen.write(letter)
            self._screen.refresh()

    def _tips(self) -> dict[int, Floats]:
        """Return the tips that the mouse may take. Whoever wears a headset has the arms."""
        snapshot, screen = self._scene.snapshot, self._screen
        free = snapshot.ghost is not None or snapshot.control in (Control.SIMULATED, Control.IN_CONTROL)
        busy = screen.operator or self.console.picking or snapshot.job.running or self.rig.view is View.WRIST
        if busy or not (free and screen.steers):
            return {}
        q = snapshot.q if snapshot.ghost is None else snapshot.ghost
        return {arm: snapshot.site.tip_pose(arm, q)[:3, 3] for arm in range(len(snapshot.arms))}

    def _handle_at(self, at: Pixel) -> Handle | None:
        for arm, tip in self._tips().items():
            if (pixel := self.rig.pixel_of(tip)) and math.dist(pixel, at) <= REACH:
                self.console.arm = arm
                return Handle(arm, self.rig.pose[:3, :3], self.rig.metres_per_pixel(tip))
        return None

    def _dragging(self) -> Iterator[Command]:
        if self._mouse.handle and self._mouse.handle.arm not in self._tips():
            self._mouse.let_go()
        last, self._dragged = self._dragged, self._mouse.handle
        if last and last is not self._dragged:
            yield last.released()
        elif self._dragged:
            yield self._dragged.held(self.controls.speed < 1, self.console.lock)

    def _actions(self) -> Iterator[Action]:
        properties = self._properties()
        self._screen.closed |= not properties.open
        at = self._at = self._pointer()
        events, self._events = self._events, []
        for down, name in events:
            if not name.startswith(("mouse", "wheel")):
                if not (down and self._screen.typing) or name in ("enter", "escape"):
                    yield from self.controls.key(name, down)
            elif down:
                self._drawn = None
                yield from filter(None, [self._mouse.press(name, at)])
            else:
                yield from filter(None, [self._mouse.move(at, self.controls.speed)])
                if (click := self._mouse.release(name)) and self.console.picking:
                    yield from self._picked(click)
        if self._focused and not properties.foreground:
            self._mouse.let_go()
        self._focused = bool(properties.foreground)
        yield from filter(None, [self._mouse.move(at, self.controls.speed)])
        yield from self.controls.poll(self._focused)

    def _picked(self, at: Pixel) -> Iterator[PickTarget]:
        """A wire is only a few pixels wide, so look a little around the click too."""
        around = [(0, 0), *((r * x, r * y) for r in (2, 4, 6, 8) for x, y in ((0, 1), (0, -1), (1, 0), (-1, 0)))]
        for x, y in around:
            if hit := self._scene.traverser.pick(*self.rig.ray_through(at[0] + x, at[1] + y)):
                yield PickTarget(self.console.arm, *hit)
                return

    def _properties(self) -> WindowProperties:
        if isinstance(self._output, GraphicsWindow):
            return self._output.get_properties()
        return WindowProperties(open=True, foreground=True)

    def _window(self) -> Rect:
        width, height = (max(side, 1) for side in self._output.size)
        shrink = max(SMALLEST[0] / width, SMALLEST[1] / height, 1)
        return Rect(0, 0, width * shrink, height * shrink)

    def _pointer(self) -> Pixel:
        if not isinstance(self._output, GraphicsWindow) or not self._output.get_num_input_devices():
            return -1, -1
        # The window's own `get_pointer` would wait for the X server, which has just told the device.
        pointer = self._output.get_input_device(0).get_pointer()  # type: ignore[attr-defined]
        scale = self._window().width / max(self._output.size[0], 1)
        return pointer.x * scale, pointer.y * scale
