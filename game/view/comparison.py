"""An imported model before and after its reduction, with a slider for the amount."""

import math
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from game.modelling import materials
from game.modelling.imported import surfaces_of
from game.modelling.reading import Triangles
from game.modelling.reduction import FEWEST, Reduced, Reducer
from game.modelling.shapes import shape_surface
from game.scenario.shapes import Shape
from game.view import theme
from game.view.actions import Action, Request
from game.view.cameras import Viewpoint
from game.view.convert import Node, triangles
from game.view.engine import running_engine
from game.view.inspection import Inspection, Toggle
from game.view.panels import Button, Heading, Row, Slider, Text, Value, buttons
from game.view.shading import switch_lighting_off, tint
from game.view.wording import say


@dataclass(frozen=True)
class Amount(Request):
    log_count: float = 0.0


def choose_reduction(reducer: Reducer, first: Reduced, shapes: Sequence[Shape]) -> Reduced | None:
    """Return the reduction that the user saves, or None."""
    low, high = reducer.original.points.min(axis=0), reducer.original.points.max(axis=0)
    viewpoint = Viewpoint((low + high) / 2, 0.9, -0.3, 1.3 * math.dist(low, high))
    with running_engine() as base, ThreadPoolExecutor(1) as worker:
        inspection = Inspection(base, viewpoint, "#c9d2db", views=2)
        comparison = _Comparison(inspection, reducer, first, shapes, worker)
        saved = inspection.run(comparison.rows, (say("Before"), say("After")), comparison.act)
    return comparison.final() if saved else None


class _Comparison:
    def __init__(
        self,
        inspection: Inspection,
        reducer: Reducer,
        first: Reduced,
        shapes: Sequence[Shape],
        worker: ThreadPoolExecutor,
    ) -> None:
        self._inspection, self._reducer, self._worker, self._reduced = inspection, reducer, worker, first
        self._wanted = self._asked = len(first.mesh)
        self._pending: Future[Reduced] | None = None
        self._shown, self._shape_count = {"edges"}, len(shapes)
        self._model(0, reducer.original)
        self._after = self._model(1, first.mesh)
        library = inspection.libraries[0]
        hull = library.node([shape_surface(shape, materials.WHITE_PAINT) for shape in shapes])
        hull.name = "shapes"
        tint(hull, library.shading, theme.GHOST, 0.3)
        for root in inspection.roots:
            hull.copy_to(root)
        self._show_layers()

    def act(self, action: Action) -> None:
        if isinstance(action, Amount):
            self._wanted = round(math.exp(action.log_count))
        elif isinstance(action, Toggle):
            self._shown ^= {action.layer}
            self._show_layers()

    def final(self) -> Reduced:
        if self._wanted != self._asked:
            return self._reducer.to_count(self._wanted)
        return self._pending.result() if self._pending else self._reduced

    def rows(self) -> list[Row]:
        self._keep_up()
        before, after = len(self._reducer.original), len(self._reduced.mesh)
        logs = math.log(self._wanted), math.log(FEWEST), math.log(max(before, FEWEST))
        layers = (("edges", say("Edges")), ("shapes", say("Collision shapes")))
        return [
            Heading(say("Triangles")),
            Value(say("Before"), f"{before:,}"),
            Value(say("After"), say("Working...") if self._pending else f"{after:,}"),
            Value(say("Error"), f"{self._reduced.error * 1000:.2f} mm", large=True),
            Slider(say("Keep"), f"{self._wanted / before:.1%}", *logs, Amount(), theme.CHOSEN, varies="log_count"),
            Heading(say("Show")),
            buttons(*(Button(label, Toggle(layer), layer in self._shown) for layer, label in layers)),
            Text(say("The collision shapes ({count}) enclose the original, at any amount.", count=self._shape_count)),
        ]

    def _keep_up(self) -> None:
        """One reduction runs at a time, and the next takes the slider's latest value."""
        if self._pending and self._pending.done():
            self._reduced, self._pending = self._pending.result(), None
            self._after.remove_node()
            self._after = self._model(1, self._reduced.mesh)
            self._show_layers()
        if not self._pending and self._wanted != self._asked:
            self._asked, self._pending = self._wanted, self._worker.submit(self._reducer.to_count, self._wanted)

    def _model(self, side: int, mesh: Triangles) -> Node:
        model = self._inspection.roots[side].attach_new_node("model")
        self._inspection.libraries[side].node(surfaces_of(mesh)).reparent_to(model)
        edges = triangles(mesh.corners, mesh.points, color=np.array([0.05, 0.07, 0.1, 1]))
        edges.name = "edges"
        edges.set_render_mode_wireframe()
        edges.set_depth_offset(1)
        switch_lighting_off(edges)
        edges.reparent_to(model)
        return model

    def _show_layers(self) -> None:
        for root in self._inspection.roots:
            for layer in ("edges", "shapes"):
                for node in root.find_all_matches(f"**/{layer}"):
                    node.show() if layer in self._shown else node.hide()
