"""The ghost that demonstrates a step, over and over, with what it carries and the way that its tool takes."""

import numpy as np

from game.training.demonstration import Showing
from game.view import theme
from game.view.figure import Figure
from game.view.scene import Scene
from game.view.shading import CASTS_SHADOW, tint
from game.view.stroke import Stroke

PAUSE = 1.0
"""Seconds that it rests at each end."""


class Ghost:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.figure = Figure(scene.root, scene.library, scene.snapshot.site)
        self.figure.root.hide(CASTS_SHADOW)
        tint(self.figure.root, scene.shading, theme.GHOST, 0.5)
        for frames in self.figure.frames:
            frames[0].hide()
        self._way = Stroke(scene.root, scene.shading, 3, on_top=False)
        self._showing: Showing | None = None
        self._since = 0.0

    def draw(self, showing: Showing | None, arm: int, time: float) -> None:
        if showing is not self._showing:
            self._showing, self._since = showing, time
            self._draw_way(showing, arm)
        for index, node in enumerate(self.figure.arms):
            node.show() if showing and index == arm else node.hide()
        if showing is None:
            return
        site, q = showing.at((time - self._since) % (showing.seconds + 2 * PAUSE) - PAUSE)
        self.figure.dress(site)
        openings = [float(site.state.held_by(each) is None) for each in range(len(site.arms))]
        self.figure.pose(site.geometry.frames(q[None])[0], openings)

    def _draw_way(self, showing: Showing | None, arm: int) -> None:
        tips = [each.site.tip_pose(arm, each.q[::8])[:, :3, 3] for each in showing.stretches()] if showing else []
        segments = [np.stack([way[:-1], way[1:]], axis=1) for way in tips]
        self._way.draw(np.concatenate([np.empty((0, 2, 3)), *segments]), [theme.GHOST])
