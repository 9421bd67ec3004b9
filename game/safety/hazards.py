"""The one function that turns gaps and contacts into hazards."""

from collections.abc import Iterator

from game.safety.events import Hazard, Kind
from game.safety.fault_paths import fault_paths
from game.safety.instant import Instant
from game.safety.shorted_insulation import shorted_insulation
from game.safety.solids import Role
from game.safety.sweep_kernel import TOLERANCE
from game.safety.worksite import Worksite
from game.scenario.layout import Standing


def hazards_at(instant: Instant, tolerance: float = TOLERANCE) -> list[Hazard]:
    """Return every hazard of distance, contact and fault, the worst first. Permitted contacts come last."""
    pairs = instant.pairs_within(instant.site.requirements.watched, tolerance)
    if not pairs:
        return []
    found = [
        *_of_pairs(instant, pairs, tolerance),
        *fault_paths(instant, tolerance),
        *shorted_insulation(instant, pairs, tolerance),
    ]
    return sorted(found, key=lambda hazard: hazard.rank, reverse=True)


def _of_pairs(instant: Instant, pairs: list[tuple[int, int]], tolerance: float) -> Iterator[Hazard]:
    """Yield one hazard of each kind for each link and part, at its tightest."""
    site, needs = instant.site, instant.site.requirements
    seen = set()
    for limb, target in sorted(pairs, key=lambda pair: instant.gaps[pair]):
        permitted = bool(needs.permitted[limb, target])
        touch = Kind.CONTACT if permitted or _is_electrical(site, limb, target) else Kind.COLLISION
        for kind, table in (
            (touch, needs.touch),
            (Kind.FLASHOVER_RISK, needs.flashover),
            (Kind.BREACH, needs.approach),
        ):
            key = kind, site.solids[limb].part, site.solids[target].part, permitted
            if instant.gaps[limb, target] < table[limb, target] + tolerance and key not in seen:
                seen.add(key)
                gap = instant.gap(limb, target, table[limb, target])
                allowed = permitted and table is needs.touch
                yield Hazard(
                    kind, gap.arm, gap.link, gap.part, gap.metres, gap.required, path=(gap,), permitted=allowed
                )


def _is_electrical(site: Worksite, limb: int, target: int) -> bool:
    """Tell a contact, which involves live metal, from a collision."""
    other = site.solids[target]
    if other.role is not Role.INSTALLED and other.standing is not Standing.LOOSE:
        return False
    return site.circuit.potentials[target].is_live or (site.circuit.potentials[limb].is_live and other.is_metal)
