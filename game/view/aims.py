"""Ghosts of the tools: where a hand asks one to be, and the mark to which the job wants one brought."""

from functools import lru_cache

from game.arrays import Floats
from game.control.snapshot import Snapshot
from game.kinematics.frames import inverted
from game.safety.worksite import Worksite
from game.view import theme
from game.view.convert import Node, matrix
from game.view.figure import Figure
from game.view.labels import Label
from game.view.library import Library
from game.view.shading import CASTS_SHADOW, tint
from game.view.stroke import Stroke
from game.view.theme import Tone
from game.view.wording import say


class Aims:
    def __init__(self, parent: Node, library: Library, site: Worksite) -> None:
        self._asked, self._marked = (_Tools(parent, library, site) for _ in range(2))
        self._tethers = Stroke(parent, library.shading, 2)

    def draw(self, snapshot: Snapshot, world_T_frames: Floats, with_mark: bool) -> list[Label]:
        asked = {arm: each.asked for arm, each in enumerate(snapshot.feedback) if each.asked is not None}
        self._asked.draw(snapshot, asked, theme.GHOST)
        tips = {arm: world_T_frames[arm, -1] @ snapshot.site.flange_T_tip(arm) for arm in asked}
        self._tethers.draw([at[:3, 3] for arm in asked for at in (tips[arm], asked[arm])], [theme.GHOST])
        task = snapshot.task
        if not (with_mark and task and task.mark is not None):
            self._marked.draw(snapshot, {}, theme.GHOST)
            return []
        colour = (Tone.GOOD if task.ready else Tone.CAUTION).value
        self._marked.draw(snapshot, {task.arm: task.mark}, colour)
        return [Label(say("Pull the trigger") if task.ready else say("Mark"), task.mark[:3, 3], colour, task.ready)]


@lru_cache(maxsize=8)
def _tip_T_flange(site: Worksite, arm: int) -> Floats:
    return inverted(site.flange_T_tip(arm))


class _Tools:
    """A figure of which only the flanges, with what they carry, are ever shown."""

    def __init__(self, parent: Node, library: Library, site: Worksite) -> None:
        self._figure, self._shading = Figure(parent, library, site), library.shading
        self._figure.root.hide(CASTS_SHADOW)
        for frames in self._figure.frames:
            for frame in frames[:-1]:
                frame.detach_node()
        self._colour = ""

    def draw(self, snapshot: Snapshot, world_T_tips: dict[int, Floats], colour: str) -> None:
        site, figure = snapshot.site, self._figure
        for arm, node in enumerate(figure.arms):
            node.show() if arm in world_T_tips else node.hide()
        if not world_T_tips:
            return
        figure.dress(site)
        if self._colour != colour:
            self._colour = colour
            tint(figure.root, self._shading, colour, 0.5)
        figure.open_grippers(snapshot.openings)
        for arm, world_T_tip in world_T_tips.items():
            figure.frames[arm][-1].set_mat(matrix(world_T_tip @ _tip_T_flange(site, arm)))
