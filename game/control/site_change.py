"""Telling when the twin is about to believe that the site has become safer."""

import numpy as np

from game.safety.measuring import capsule_gaps
from game.safety.solids import Role
from game.safety.worksite import Worksite
from game.scenario.shapes import Capsule


def safer_in(before: Worksite, after: Worksite) -> str | None:
    """Say what `after` no longer treats as bare or live, if anything."""
    if covered := _covered(after) - _covered(before):
        parts, covers = (", ".join(sorted(set(names))) for names in zip(*covered, strict=True))
        return f"{covers} is fitted over {parts}"
    if dead := sorted(_live(before) - _live(after)):
        return f"{', '.join(dead)} {'is' if len(dead) == 1 else 'are'} clear of the line and dead"
    if opened := after.state.open_switches - before.state.open_switches:
        return f"{', '.join(sorted(opened))} is open"
    return None


def _covered(site: Worksite) -> set[tuple[str, str]]:
    """Pair each covered part with the covers that are on it."""
    metal = [solid for solid in site.solids if solid.covered]
    covers = [
        (solid.part, solid.shape)
        for solid in site.solids
        if solid.encloses and solid.role is Role.INSTALLED and isinstance(solid.shape, Capsule)
    ]
    if not metal:
        return set()
    gaps = capsule_gaps([shape for _, shape in covers], [solid.shape for solid in metal])
    return {(metal[inner].part, covers[outer][0]) for outer, inner in np.argwhere(gaps < 0)}


def _live(site: Worksite) -> set[str]:
    leads = {lead.name for lead in site.scenario.inventory.leads}
    solids = zip(site.solids, site.requirements.assumed, strict=True)
    return {
        solid.part
        for solid, potential in solids
        if potential.is_live and (solid.role is Role.INSTALLED or solid.part in leads)
    }
