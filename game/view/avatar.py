"""The headset and the controllers, as others see them in the site."""

from dataclasses import dataclass

from panda3d.core import LODNode, NodePath

from game.arrays import Floats
from game.modelling.materials import Material
from game.modelling.mesh import Mesh
from game.view import theme
from game.view.convert import Node, matrix
from game.view.library import Library
from game.view.shading import CASTS_SHADOW

_SHELL, _TRIM = Material("shell", theme.RAISED), Material("trim", theme.CHOSEN)
_TOO_NEAR = 1.0
"""Metres from a camera within which the head is not drawn."""


@dataclass(frozen=True, eq=False)
class Operator:
    """Each pose looks or points along its +Y, with +Z up."""

    world_T_head: Floats
    world_T_hands: tuple[Floats | None, Floats | None] = None, None
    """Left and right; None while not tracked."""


class Avatar:
    def __init__(self, parent: Node, library: Library) -> None:
        visor, controller = Mesh(), Mesh()
        visor.block(_TRIM, (-0.095, -0.04, -0.05), (0.095, 0.07, 0.05), bevel=0.015)
        controller.rod(_SHELL, (0, -0.11, -0.055), (0, -0.02, -0.01), 0.016)
        controller.ball(_TRIM, (0, -0.02, -0.01), 0.022)
        from_afar = LODNode("visor")  # A replay's camera often starts just behind the recorded one.
        from_afar.add_switch(1e6, _TOO_NEAR)
        self._nodes: list[Node] = [NodePath(from_afar), *(library.node(controller.surfaces()) for _ in range(2))]
        library.node(visor.surfaces()).reparent_to(self._nodes[0])
        for node in self._nodes:
            node.reparent_to(parent)
            node.hide(CASTS_SHADOW)

    def pose(self, operator: Operator | None) -> None:
        poses = (operator.world_T_head, *operator.world_T_hands) if operator else (None,) * 3
        for node, world_T_part in zip(self._nodes, poses, strict=True):
            if world_T_part is None:
                node.stash()
            else:
                node.unstash()
                node.set_mat(matrix(world_T_part))
