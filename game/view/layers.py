"""Sheets that are drawn again only when what they show has changed."""

from collections.abc import Callable

from game.view.convert import Node
from game.view.sheet import Hotspot, Sheet


class Painter:
    """Holds the layers that wait to be drawn. All of them in one frame would cost a headset that frame."""

    def __init__(self) -> None:
        self.waiting: dict[Layer, Callable[[], None]] = {}
        self.one_a_frame = False

    def paint(self) -> None:
        for layer in list(self.waiting)[: 1 if self.one_a_frame else None]:
            self.waiting.pop(layer)()


class Layer:
    def __init__(self, parent: Node, painter: Painter | None = None) -> None:
        """With no painter it never waits, as befits an alarm or a question."""
        self.sheet = Sheet()
        self._root, self._painter = parent.attach_new_node("layer"), painter
        self._shown: object = None

    def show(self, content: object, hovered: Hotspot | None, paint: Callable[[Sheet], None]) -> None:
        own = next((spot.rect for spot in self.sheet.hotspots if hovered and spot.rect == hovered.rect), None)

        def draw() -> None:
            self.sheet = Sheet(own, self.sheet.scroll)
            paint(self.sheet)
            self._shown = content, own, self.sheet.scroll
            self._root.get_children().detach()
            self.sheet.canvas.node().reparent_to(self._root)

        is_current = self._shown == (content, own, self.sheet.scroll)
        if self._painter and is_current:
            self._painter.waiting.pop(self, None)
        elif self._painter:
            self._painter.waiting[self] = draw
        elif not is_current:
            draw()
