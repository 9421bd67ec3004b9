"""The site and the robot as scene nodes, and lighting up their parts."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from game.arrays import Floats
from game.control.snapshot import Snapshot
from game.kinematics.frames import transformed
from game.modelling.materials import rgb
from game.modelling.shapes import FINISHES, bare_surfaces, shape_surface
from game.safety.worksite import Worksite
from game.scenario.animation import drawn_motions
from game.scenario.dimensions import Lead
from game.scenario.parts import Finish, Part
from game.scenario.shapes import capsule
from game.scenario.wind import swept_conductors
from game.view import theme
from game.view.backdrop import add_backdrop, ground_level
from game.view.convert import Node, matrix, point, polylines
from game.view.figure import Figure, Movables, fingerprint
from game.view.library import Library
from game.view.shading import CASTS_SHADOW, switch_lighting_off, tint

CELL = 1.5
BARE_CELL = 20.0
"""Installed parts within one cube are drawn in one call. Those with no model have no distant version to switch to."""
SMALLEST_SHADOW = 0.28
HALO = 0.004
SHIFT = 1.0
"""Metres that a part may move before the cells, and the shadows on the ground, are made anew."""
REPLAY_PAUSE, REPLAY_SPEED = 2.5, 2.0


class Stage:
    def __init__(self, world: Node, library: Library, site: Worksite) -> None:
        self._world, self._library = world, library
        inventory = site.scenario.inventory
        self._first, self._centres = site, _centres(site)
        self._cells: dict[bytes, Node] = {}
        self._wires = world.attach_new_node("wires")
        self._halos: dict[str, Node] = {}
        self._swaying: set[str] = set()
        self._swung: set[str] = set()
        self._install(inventory.parts)
        standing = [*inventory.parts, *inventory.platform]
        large = [
            part
            for part in standing
            if any(math.dist(*piece.shape.axis()[:2]) > SMALLEST_SHADOW for piece in part.pieces)
        ][:500]
        casters = library.surfaces([look for part in large for look in part.looks], fine=False)
        add_backdrop(world, library, [*casters, *bare_surfaces(large)], ground_level(site))
        self.figure = Figure(world, library, site)
        self.ghost = Figure(world, library, site)
        self.ghost.root.hide(CASTS_SHADOW)
        tint(self.ghost.root, library.shading, theme.GHOST, 0.55)
        for frames in self.ghost.frames:
            frames[0].hide()  # A base never moves, and the two would flicker through each other.
        self._movables = Movables(world, library)
        self._tethers: list[tuple[Node, int, tuple[Floats, Floats]]] = []
        self._site: Worksite | None = None
        self._lit: dict[Node, tuple[str, float]] = {}
        self._previewed: tuple[object, float] = None, 0.0

    def refit(self, site: Worksite) -> bool:
        """Take a scenario in which things have only shifted, as a vision feed shifts them. False if it is not one."""
        centres, arms = (
            _centres(site),
            [[(arm.name, arm.model.name) for arm in each.arms] for each in (site, self._first)],
        )
        if arms[0] != arms[1] or centres.shape != self._centres.shape or abs(centres - self._centres).max() > SHIFT:
            return False
        self._install(site.scenario.inventory.parts)
        self._site = None
        return True

    def pose(self, snapshot: Snapshot) -> Floats:
        """Draw a snapshot, and return each arm's frames in the world."""
        site = snapshot.site
        if self._site is None or site.state is not self._site.state:
            self._site = site
            self.figure.dress(site)
            self._show_movables(site)
            self._add_tethers(site)
        self._swing(snapshot)
        frames: Floats = site.geometry.frames(snapshot.q[None])[0]
        self.figure.pose(frames, snapshot.openings)
        self._pose_ghost(snapshot)
        for wire, arm, (anchor, held) in self._tethers:
            along = point(transformed(frames[arm, -1], held) - anchor)
            wire.look_at(wire.get_pos() + along)
            wire.set_sy(max(along.length(), 1e-6))
        return frames

    def light(self, parts: Mapping[str, str], arms: Mapping[int, str], stale: list[int]) -> None:
        """Show these parts and whole arms in these colours, and stale arms as grey shadows of themselves."""
        wanted = {self.figure.arms[arm]: (colour, 1.0) for arm, colour in arms.items()}
        wanted |= {node: (colour, 1.0) for part, colour in parts.items() for node in self._nodes_of(part)}
        wanted |= {self.figure.arms[arm]: (arms.get(arm, theme.STALE), 0.75) for arm in stale}
        for name, halo in self._halos.items():
            halo.show() if name in parts else halo.hide()
        for node in self._lit.keys() - wanted.keys():
            if not node.is_empty():
                node.clear_material()
                node.clear_color()
                node.clear_transparency()
        for node, look in wanted.items():
            if self._lit.get(node) != look:
                tint(node, self._library.shading, *look)
        self._lit = wanted

    def _show_movables(self, site: Worksite) -> None:
        """In a wind the conductors are among them, at their true thickness."""
        parts = site.scenario.inventory.parts
        if (swaying := set(swept_conductors(site.scenario, site.state.wind))) != self._swaying:
            self._swaying = swaying
            self._install(parts)
        free = (placed.part for placed in site.placements if placed.carrier is None)
        others = (part for part in free if part.name not in self._installed and part.name not in swaying)
        wires = [part for part in parts if part.name in swaying]
        self._movables.show([*others, *wires])
        for wire in wires:
            if (node := self._movables.nodes[wire.name]).find("axes").is_empty():
                self._add_axes([wire], node)

    def _add_tethers(self, site: Worksite) -> None:
        """A held lead is a metre of wire at its anchor, which each frame turns and stretches."""
        for wire, _, _ in self._tethers:
            wire.remove_node()
        self._tethers = []
        for placed in site.placements:
            if placed.tether and placed.lead and placed.carrier is not None:
                metre = capsule((0, 0, 0), (0, 1, 0), Lead.RADIUS)
                wire = self._library.node([shape_surface(metre, FINISHES[placed.lead.finish])])
                wire.reparent_to(self._world)
                wire.set_pos(point(placed.tether[0]))
                self._tethers.append((wire, placed.carrier, placed.tether))

    def _swing(self, snapshot: Snapshot) -> None:
        site, nodes = snapshot.site, self._movables.nodes
        tip_of = partial(site.tip_pose, q=snapshot.q)
        motions = drawn_motions(site.scenario, site.state, site.placements, tip_of, snapshot.time)
        for name in (motions.keys() | self._swung) & nodes.keys():
            nodes[name].set_mat(matrix(motions.get(name, np.eye(4))))
        self._swung = set(motions)

    def _install(self, parts: list[Part]) -> None:
        """Build the cells that differ from those which are there."""
        self._installed, cells = (
            {part.name: part for part in parts if part.name not in self._swaying},
            defaultdict(list),
        )
        for part, centre in zip(parts, self._centres, strict=False):
            if part.name in self._installed:
                cells[bool(part.looks), *np.rint(centre / (CELL if part.looks else BARE_CELL))].append(part)
        groups = {fingerprint(group): group for group in cells.values()}
        for key in self._cells.keys() - groups.keys():
            self._cells.pop(key).remove_node()
        for key in groups.keys() - self._cells.keys():
            looks = [look for part in groups[key] for look in part.looks]
            self._cells[key] = self._library.model(looks, bare_surfaces(groups[key]))
            self._cells[key].reparent_to(self._world)
        for halo in self._halos.values():
            halo.detach_node()
        self._halos.clear()
        self._wires.get_children().detach()
        self._add_axes(self._installed.values(), self._wires)

    def _add_axes(self, parts: Iterable[Part], parent: Node) -> None:
        """From afar a wire is thinner than a pixel, and would break up without a line along its axis."""
        pieces = (piece for part in parts for piece in part.pieces)
        if wires := [piece.shape.axis()[:2] for piece in pieces if piece.finish in (Finish.ALUMINIUM, Finish.CABLE)]:
            axes = polylines(np.array(wires), (*self._library.shading.unlit(rgb(theme.STALE)), 1))
            switch_lighting_off(axes)
            axes.name = "axes"
            axes.reparent_to(parent)

    def _nodes_of(self, name: str) -> list[Node]:
        if name in self._movables.nodes:
            return [self._movables.nodes[name], *self.figure.nodes_of(name)]
        if name not in self._installed:
            return self.figure.nodes_of(name)
        if name not in self._halos:  # It is merged with its neighbours, so a slightly larger copy lights up.
            part = self._installed[name]
            skins = [
                replace(each, points=each.points + each.normals * HALO / 2)
                for each in self._library.surfaces(part.looks)
            ]
            self._halos[name] = self._library.node([*skins, *bare_surfaces([part], HALO)])
            self._halos[name].reparent_to(self._world)
        return [self._halos[name]]

    def _pose_ghost(self, snapshot: Snapshot) -> None:
        q = snapshot.q if snapshot.ghost is None else snapshot.ghost
        if preview := snapshot.preview:  # It waits at the goal, then shows the way there, over and over.
            if self._previewed[0] is not preview:
                self._previewed = preview, snapshot.time
            duration = preview.trajectory.duration
            t = (snapshot.time - self._previewed[1]) % (REPLAY_PAUSE + duration / REPLAY_SPEED) - REPLAY_PAUSE
            q = preview.trajectory.position(duration if t < 0 else t * REPLAY_SPEED)
        apart = [False] * len(self.ghost.arms) if q is snapshot.q else abs(q - snapshot.q).reshape(-1, 6).max(1) > 1e-3
        for arm, shown in zip(self.ghost.arms, apart, strict=True):
            arm.show() if shown else arm.hide()
        if any(apart):
            self.ghost.dress(snapshot.site)
            self.ghost.pose(snapshot.site.geometry.frames(q[None])[0], snapshot.openings)


def _centres(site: Worksite) -> Floats:
    """Of the installed parts, then of the arms' bases."""
    ends = ([piece.shape.axis()[:2] for piece in part.pieces] for part in site.scenario.inventory.parts)
    return np.array([*(np.mean(each, axis=(0, 1)) for each in ends), *(arm.world_T_base[:3, 3] for arm in site.arms)])
