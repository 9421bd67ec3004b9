"""A moment drawn from the shapes that were judged, with no OpenGL."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from game.arrays import Floats
from game.control.snapshot import Snapshot
from game.language.phrases import say, translated
from game.reports.figures import INK, RED, new_figure, printable
from game.safety.events import Gap
from game.scenario.parts import Potential
from game.scenario.shapes import Capsule, Shape
from game.view.theme import colour_of

ROBOT, OTHER, INSULATION = "#8f9bab", "#d5dae0", "#ecd9b8"
_ARC = np.linspace(-np.pi / 2, np.pi / 2, 7)


def diagram(snapshot: Snapshot, gaps: tuple[Gap, ...], route: Floats) -> Figure:
    """Draw the site from above and from the side, with a route through the gaps."""
    site = snapshot.site
    ends = site.geometry.limb_ends(snapshot.q[None])[0]
    shown = np.vstack([route, ends[site.arm_limbs].reshape(-1, 3)])
    centre, reach = (shown.min(axis=0) + shown.max(axis=0)) / 2, np.ptp(shown, axis=0).max() / 2 + 0.25
    across = route[-1] - route[0] if len(route) else np.array([1.0, 0, 0])
    side = int(abs(across[1]) > abs(across[0]))
    solids = [
        (shape, _colour(snapshot, index))
        for index in range(len(site.solids))
        if _distance(shape := site.geometry.shape_at(index, ends), centre) < 1.6 * reach
    ]
    figure = new_figure(4.0)
    margins: Any = {"left": 0.06, "right": 0.99, "top": 0.93, "bottom": 0.19, "wspace": 0.16}
    views = ((say("From above"), [0, 1]), (say("From the side"), [side, 2]))
    for axes, (title, plane) in zip(figure.subplots(1, 2, gridspec_kw=margins), views, strict=True):
        depth = 3 - sum(plane)
        ordered = sorted(solids, key=lambda solid: solid[0].axis()[0][depth] * (-1 if depth == 1 else 1))
        outlines = [
            (_outline(edge, plane, reach / 250), colour) for shape, colour in ordered for edge in shape.wireframe()
        ]
        shapes, colours = [outline for outline, _ in outlines], [colour for _, colour in outlines]
        axes.add_collection(PolyCollection(shapes, facecolors=colours, edgecolors="#00000040", linewidths=0.4))
        _draw_route(axes, gaps, route, plane)
        x, y = centre[plane]
        axes.set(title=title, xlim=(x - 1.3 * reach, x + 1.3 * reach), ylim=(y - reach, y + reach), aspect="equal")
        axes.set(xlabel=f"{'XYZ'[plane[0]]}, m", ylabel=f"{'XYZ'[plane[1]]}, m", axisbelow=True)
    names = {
        ROBOT: say("robot"),
        INSULATION: say("insulation"),
        colour_of(Potential.EARTH): say("earth"),
        OTHER: say("other metal"),
    }
    names |= {colour_of(each): say("phase {phase}", phase=each) for each in (Potential.A, Potential.B, Potential.C)}
    used = {colour for _, colour in solids}
    figure.legend(
        handles=[Patch(color=c, label=name) for c, name in names.items() if c in used], loc="lower center", ncols=7
    )
    return figure


def _draw_route(axes: Axes, gaps: tuple[Gap, ...], route: Floats, plane: list[int]) -> None:
    axes.plot(*route[:, plane].T, color="white", linewidth=4.5)
    axes.plot(*route[:, plane].T, color=RED, linewidth=2)
    for number, gap in enumerate(gaps):
        axes.plot(*gap.on_part[plane], "o", color=RED, markeredgecolor="white", markersize=7)
        axes.annotate(
            printable(
                f"{translated(gap.part)[:40]}: "
                + (f"{gap.metres * 1000:.0f} mm" if gap.metres > 5e-4 else say("touched"))
            ),
            (gap.on_part[plane[0]], gap.on_part[plane[1]]),
            (0, 26 * (-1) ** number),
            textcoords="offset points",
            ha="center",
            va="center",
            bbox={"boxstyle": "round", "facecolor": "white", "edgecolor": RED},
            arrowprops={"arrowstyle": "-", "color": INK, "linewidth": 0.7},
        )


def _colour(snapshot: Snapshot, index: int) -> str:
    solid, potential = snapshot.site.solids[index], snapshot.site.circuit.potentials[index]
    if not solid.is_metal:
        return INSULATION
    if potential.is_live or potential is Potential.EARTH:
        return colour_of(potential)
    return OTHER if solid.arm is None else ROBOT


def _distance(shape: Shape, point: Floats) -> float:
    start, end, radius = shape.axis()
    along = end - start
    share = np.clip((point - start) @ along / max(float(along @ along), 1e-12), 0, 1)
    return float(np.linalg.norm(start + share * along - point)) - radius


def _outline(capsule: Capsule, plane: list[int], thinnest: float) -> Floats:
    start, end = capsule.start[plane], capsule.end[plane]
    angles = np.arctan2(*(end - start)[::-1]) + _ARC
    cap = max(capsule.radius, thinnest) * np.column_stack([np.cos(angles), np.sin(angles)])
    return np.vstack([end + cap, start - cap])
