"""All that is drawn in three dimensions. It is given snapshots, and knows nothing of windows or input."""

import numpy as np
from direct.showbase.ShowBase import ShowBase
from panda3d.core import AntialiasAttrib

from game.arrays import Floats
from game.control.snapshot import Snapshot
from game.safety.events import Hazard
from game.view.convert import rgba
from game.view.engine import is_software
from game.view.graphics import Graphics
from game.view.highlight import Highlight, RecentHazards, highlight, reported, traversed
from game.view.labels import Label
from game.view.library import Library
from game.view.markers import Markers
from game.view.shading import EARTH, PhysicalShading, PlainShading, Shading
from game.view.stage import Stage
from game.view.theme import Tone
from game.view.traverser import Traverser
from game.view.zone import Zone


class Scene:
    def __init__(self, base: ShowBase, snapshot: Snapshot, graphics: Graphics = Graphics.AUTO) -> None:
        world, site = base.render, snapshot.site
        assert base.win is not None
        world.set_antialias(AntialiasAttrib.M_multisample)
        base.win.set_clear_stencil_active(True)
        plain = is_software(base.win) if graphics is Graphics.AUTO else graphics is Graphics.PLAIN
        focus = site.arms[0].world_T_base[:3, 3]
        self.shading: Shading = PlainShading(world) if plain else PhysicalShading(base, world, focus)
        base.win.set_clear_color(rgba(self.shading.unlit(EARTH)))
        library = Library(base.loader, self.shading)
        self.stage, self.markers = Stage(world, library, site), Markers(world, self.shading)
        self.traverser = Traverser(site)
        self._zone, self._recent = Zone(world, library), RecentHazards()
        self.snapshot = snapshot
        self.hazards: list[Hazard] = []
        self.highlight = Highlight()
        self.frames: Floats = np.empty(0)
        self._measures: list[Label] = []
        self.pose(snapshot)

    def pose(self, snapshot: Snapshot, with_zone: bool = False) -> None:
        self.snapshot, self.hazards = snapshot, self._recent.update(snapshot)
        self.frames = self.stage.pose(snapshot)
        self._measures = self.markers.draw(snapshot, self.hazards)
        self._zone.draw(snapshot.site if with_zone else None)

    def light_contacts(self) -> None:
        """Light up what the traverser finds now, and what the core has found between frames."""
        site = self.snapshot.site
        if self.traverser.site is not site:
            self.traverser = Traverser(site)
        touches = traversed(site, self.traverser.touches(self.snapshot.q))
        self.highlight = highlight(site, [*touches, *reported(self.hazards)])
        self.stage.light(self.highlight.parts, self.highlight.arms, self._stale_arms())

    def labels(self) -> list[Label]:
        names = [arm.name for arm in self.snapshot.site.arms]
        stale = [
            Label(f"STALE: {names[k]}", self.frames[k, 2, :3, 3], Tone.CAUTION.value, True) for k in self._stale_arms()
        ]
        return [*self.highlight.labels, *stale, *self._measures]

    def _stale_arms(self) -> list[int]:
        return [index for index, state in enumerate(self.snapshot.arms) if state.stale]
