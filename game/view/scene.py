"""All that is drawn in three dimensions. It is given snapshots, and knows nothing of windows or input."""

import numpy as np
from direct.showbase.ShowBase import ShowBase
from panda3d.core import AntialiasAttrib

from game.arrays import Floats
from game.control.snapshot import Snapshot
from game.safety.events import Hazard
from game.safety.worksite import Worksite
from game.view.aims import Aims
from game.view.avatar import Avatar, Operator
from game.view.engine import is_software
from game.view.graphics import Graphics
from game.view.highlight import Highlight, RecentHazards, highlight, reported, traversed
from game.view.labels import Label
from game.view.library import Library
from game.view.markers import Markers
from game.view.shading import PhysicalShading, PlainShading, Shading
from game.view.stage import Stage
from game.view.theme import Tone
from game.view.traverser import NEAR, Traverser
from game.view.wording import say
from game.view.zone import Zone


class Scene:
    def __init__(self, base: ShowBase, snapshot: Snapshot, graphics: Graphics = Graphics.AUTO) -> None:
        assert base.win is not None and base.cam is not None
        self.world = base.render.attach_new_node("world")
        self.world.set_antialias(AntialiasAttrib.M_multisample)
        plain = is_software(base.win) if graphics is Graphics.AUTO else graphics is Graphics.PLAIN
        self.shading: Shading = PlainShading(self.world) if plain else PhysicalShading(base, self.world)
        self._undo_shading = self.shading.show_through(base.win, base.cam)
        self.library = Library(base.loader, self.shading)
        self.root = self.world.attach_new_node("others")
        """For nodes that others add. It outlasts a change of scenario."""
        self._site_root = self.world.attach_new_node("site")
        self._avatar = Avatar(self.world, self.library)
        self.snapshot = snapshot
        self.hazards: list[Hazard] = []
        self.highlight = Highlight()
        self.frames: Floats = np.empty(0)
        self._measures: list[Label] = []
        self._build(snapshot.site)
        self.pose(snapshot)

    def close(self) -> None:
        self._undo_shading()
        self.world.remove_node()

    def pose(
        self, snapshot: Snapshot, with_zone: bool = False, operator: Operator | None = None, with_mark: bool = False
    ) -> None:
        if snapshot.site.scenario is not self.snapshot.site.scenario and not self.stage.refit(snapshot.site):
            self._build(snapshot.site)
        self.snapshot, self.hazards = snapshot, self._recent.update(snapshot)
        self.frames = self.stage.pose(snapshot)
        self._measures = [
            *self.markers.draw(snapshot, self.hazards),
            *self._aims.draw(snapshot, self.frames, with_mark),
        ]
        self._zone.draw(snapshot.site if with_zone else None)
        self._avatar.pose(operator)

    def _build(self, site: Worksite) -> None:
        root, library = self._site_root, self.library
        root.get_children().detach()
        self.shading.focus_on(site.arms[0].world_T_base[:3, 3])
        self.stage, self.markers = Stage(root, library, site), Markers(root, self.shading)
        self.traverser = Traverser(site)
        self._aims, self._zone, self._recent = Aims(root, library, site), Zone(root, library), RecentHazards()

    def light_contacts(self) -> None:
        """Light up what the traverser finds now, and what the core has found between frames."""
        site, nearest = self.snapshot.site, self.snapshot.nearest
        if self.traverser.site is not site:
            self.traverser = Traverser(site)
        is_near = nearest is not None and nearest.metres < site.scenario.margin + NEAR
        touches = traversed(site, self.traverser.touches(self.snapshot.q)) if is_near else []
        self.highlight = highlight(site, [*touches, *reported(self.hazards)])
        self.stage.light(self.highlight.parts, self.highlight.arms, self._stale_arms())

    def labels(self) -> list[Label]:
        names = [arm.name for arm in self.snapshot.site.arms]
        stale = [
            Label(say("STALE: {arm}", arm=names[k]), self.frames[k, 2, :3, 3], Tone.CAUTION.value, True)
            for k in self._stale_arms()
        ]
        return [*self.highlight.labels, *stale, *self._measures]

    def _stale_arms(self) -> list[int]:
        return [index for index, state in enumerate(self.snapshot.arms) if state.stale]
