"""What becomes of a thing that nothing holds."""

from game.arrays import Floats
from game.scenario.movables import Dropped, Loose, Seated, SiteState
from game.scenario.scenario import Scenario


def let_fall(scenario: Scenario, state: SiteState, thing: str, point: Floats) -> SiteState:
    """An item falls from a point to the ground, and sheds what sat on it. A lead hangs by its other end, if it can."""
    seat, down = getattr(state.places[thing], "seat", None), Dropped(float(point[0]), float(point[1]))
    for lead in scenario.inventory.leads:
        if thing in lead.ends:
            (other,) = set(lead.ends) - {thing}
            hangs = isinstance(state.places[other], Seated)
            return state.with_place(thing, Loose()) if hangs else state.with_place(thing, down).with_place(other, down)
    for rider in scenario.riders(seat, state) if seat else ():
        state = let_fall(scenario, state, rider, point)
    return state.with_place(thing, down)
