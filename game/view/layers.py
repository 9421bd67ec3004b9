"""Sheets that are drawn again only when what they show has changed."""

from collections.abc import Callable

from game.view.convert import Node
from game.view.hotspots import Hotspot
from game.view.sheet import Sheet


class Painter:
    """Holds the layers that wait to be drawn. All of them in one frame would cost a headset that frame."""

    def __init__(self) -> None:
        self.waiting: dict[Layer, Callable[[], None]] = {}
        self.one_a_frame = False
        self.turn_taken = False
        """Other work on the panels has had this frame's turn."""

    def paint(self) -> None:
        most, self.turn_taken = int(not self.turn_taken) if self.one_a_frame else None, False
        for layer in list(self.waiting)[:most]:
            self.waiting.pop(layer)()


class Layer:
    def __init__(self, parent: Node, painter: Painter) -> None:
        self.sheet = Sheet()
        self._root, self._painter = parent.attach_new_node("layer"), painter
        self._shown: object = None

    def show(
        self, content: object, hovered: Hotspot | None, paint: Callable[[Sheet], None], at_once: bool = False
    ) -> None:
        """What is shown `at_once` never waits for its turn, as befits an alarm or a question."""
        own = next((spot.rect for spot in self.sheet.hotspots if spot.rect == hovered.rect), None) if hovered else None

        def draw() -> None:
            self.sheet = Sheet(own, self.sheet)
            paint(self.sheet)
            self._shown = content, own, self.sheet.scroll
            self._root.node().remove_all_children()
            self.sheet.canvas.node().reparent_to(self._root)

        if self._shown == (content, own, self.sheet.scroll):
            self._painter.waiting.pop(self, None)
        elif at_once:
            self._painter.waiting.pop(self, None)
            draw()
        else:
            self._painter.waiting[self] = draw
