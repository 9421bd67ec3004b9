"""Telling when the twin is about to believe that the site has become safer."""

from game.safety.solids import Role
from game.safety.worksite import Worksite


def safer_in(before: Worksite, after: Worksite) -> str | None:
    """Say what `after` no longer treats as bare or live, if anything."""
    covered = sorted(_covered(after) - _covered(before))
    if covered:
        return f"{covered[0][1]} is fitted over {', '.join(part for part, _ in covered)}"
    if dead := sorted(_live(before) - _live(after)):
        return f"{', '.join(dead)} {'is' if len(dead) == 1 else 'are'} clear of the line and dead"
    return None


def _covered(site: Worksite) -> set[tuple[str, str]]:
    covers = [solid.part for solid in site.solids if solid.encloses and solid.role is Role.INSTALLED]
    return {(solid.part, cover) for solid in site.solids if solid.covered for cover in covers}


def _live(site: Worksite) -> set[str]:
    leads = {lead.name for lead in site.scenario.inventory.leads}
    solids = zip(site.solids, site.circuit.assumed, strict=True)
    return {
        solid.part
        for solid, potential in solids
        if potential.is_live and (solid.role is Role.INSTALLED or solid.part in leads)
    }
