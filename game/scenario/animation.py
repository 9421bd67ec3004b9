"""Motion that is only drawn. What is judged is all the room that it takes."""

from collections.abc import Callable, Sequence

from game.arrays import Floats
from game.kinematics.frames import inverted, pose
from game.scenario.layout import Placement, Standing
from game.scenario.movables import SiteState
from game.scenario.scenario import Scenario
from game.scenario.wind import sway, swept_conductors


def drawn_motions(
    scenario: Scenario, state: SiteState, placements: Sequence[Placement], tip_of: Callable[[int], Floats], time: float
) -> dict[str, Floats]:
    """Return how far each part that swings is from where it is laid out, as a motion of the world."""
    motions = {}
    for name, arm in state.swinging.items():
        if switch := scenario.inventory.switches.get(name):
            motions[name] = switch.turned(switch.angle_at(tip_of(arm)[:3, 3]))
    if state.wind:
        pivots = {name: part.origin[:3, 3] for name, part in swept_conductors(scenario, state.wind).items()}
        loose = (placed.part for placed in placements if placed.standing is Standing.LOOSE)
        pivots |= {part.name: part.pieces[0].shape.axis()[0] for part in loose}
        for number, (name, pivot) in enumerate(pivots.items()):
            motions[name] = pose(pivot, (0, sway(state.wind, time, 0.7 * number), 0)) @ inverted(pose(pivot))
    return motions
