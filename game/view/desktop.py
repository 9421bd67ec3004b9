"""The desktop around the scene: input from the window goes in, and the camera and the dashboard come out."""

from collections.abc import Iterator

from direct.showbase.DirectObject import DirectObject
from direct.showbase.ShowBase import ShowBase
from panda3d.core import ButtonThrower, GraphicsWindow, ModifierButtons, WindowProperties

from game.control.commands import Command, PickTarget, Stop
from game.control.snapshot import Control
from game.view.actions import Action, Page
from game.view.bindings import load_bindings
from game.view.cameras import CameraRig, viewpoints
from game.view.canvas import Rect
from game.view.console import Console
from game.view.controls import Controls, Gamepads, connected_gamepads
from game.view.convert import nodes_under
from game.view.dashboard import dashboard
from game.view.hud import Hud, areas
from game.view.labels import Labels
from game.view.mouse import Mouse, Pixel
from game.view.plots import History, Plots
from game.view.scene import Scene
from game.view.stage import ground_level

SMALLEST = 1100, 660
"""In a window smaller than this, the dashboard is shrunk."""
PANEL_PERIOD = 0.1
"""Numbers that change faster than this cannot be read."""
FLASH_PERIOD = 0.8


class Desktop:
    def __init__(self, base: ShowBase, scene: Scene, gamepads: Gamepads = connected_gamepads) -> None:
        assert base.win is not None and base.cam is not None
        self._output, self._scene, site = base.win, scene, scene.snapshot.site
        self._bindings = load_bindings()
        self.console = Console(page=Page.MOVE if scene.snapshot.control is Control.SIMULATED else Page.ARMS)
        self.controls = Controls(self._bindings, gamepads)
        region = next(each for each in base.win.display_regions if each.camera and each.camera != base.cam2d)
        self.rig = CameraRig(base.cam, region, viewpoints(site, ground_level(site)), ground_level(site))
        self._flat = base.render2d.attach_new_node("dashboard")
        self._flat.set_pos(-1, 0, 1)
        self._flat.set_bin("unsorted", 0)
        self._labels, self._plots, self.hud = Labels(self._flat), Plots(self._flat), Hud(self._flat)
        self._mouse, self._history = Mouse(self.hud, self.rig), History()
        self._events: list[tuple[bool, str]] = []
        self._panels_due = 0.0
        self._urgent: object = None
        self._focused = True
        self.closed = False
        self._listener = DirectObject()
        for thrower in [node for node in nodes_under(base.dataRoot, ButtonThrower) if not node.time_flag]:
            thrower.set_modifier_buttons(ModifierButtons())
            thrower.set_button_down_event("button-down")
            thrower.set_button_up_event("button-up")
            thrower.set_button_repeat_event("button-repeat")
        self._listener.accept("button-down", lambda name: self._events.append((True, name)))
        self._listener.accept("button-up", lambda name: self._events.append((False, name)))

    def close(self) -> None:
        self._listener.ignore_all()
        self._flat.remove_node()

    def commands(self) -> list[Command]:
        """Return what the operator has asked for since the last frame."""
        commands = [command for action in self._actions() for command in self.act(action)]
        return commands + self.console.jog(self.controls.jog())

    def act(self, action: Action) -> list[Command]:
        console = self.console
        jogged = console.arm, console.jog_frame
        commands = console.act(action, self._scene.snapshot)
        if commands or jogged != (console.arm, console.jog_frame):
            self.controls.interrupt()  # A key that is still held must not move anything that it was not pressed for.
        if Stop() in commands:
            self._mouse.let_go()
        if console.view is not self.rig.view or action in (console.view, f"{console.view}-view"):
            self.rig.choose(console.view)  # Choosing a view again undoes any turning and zooming.
        self._panels_due = 0.0
        return commands

    def draw(self) -> None:
        scene, console, snapshot = self._scene, self.console, self._scene.snapshot
        window = self._window()
        site, plots = areas(window, console.shows_plots)
        self._flat.set_scale(2 / window.width, 1, 2 / window.height)
        self.rig.place(site, window, scene.frames[console.arm, -1])
        self._labels.draw(scene.labels(), self.rig, site)
        self._history.add(snapshot)
        self._plots.draw(self._history, console.arm, snapshot.site.arms[console.arm].name, plots)
        urgent = site, snapshot.question, [state.stale for state in snapshot.arms]
        if snapshot.time >= self._panels_due or snapshot.new_events or self._urgent != urgent:
            self._panels_due, self._urgent = snapshot.time + PANEL_PERIOD, urgent
            board = dashboard(snapshot, scene.hazards, console, self._bindings)
            flash = snapshot.time % FLASH_PERIOD < 0.7 * FLASH_PERIOD
            self.hud.draw(board, window, site, self.hud.hotspot_at(*self._pointer()), flash)

    def _actions(self) -> Iterator[Action]:
        properties = self._properties()
        self.closed = not properties.open
        at, events, self._events = self._pointer(), self._events, []
        for down, name in events:
            if not name.startswith(("mouse", "wheel")):
                yield from self.controls.key(name, down)
            elif down:
                self._panels_due = 0.0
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
        pointer, scale = self._output.get_pointer(0), self._window().width / max(self._output.size[0], 1)
        return pointer.x * scale, pointer.y * scale
