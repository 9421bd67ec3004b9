"""Everything on a site, collected while a scenario is built."""

from dataclasses import dataclass, field

from game.scenario.movables import Item, Lead, Place, Seat, Switch
from game.scenario.parts import Part


@dataclass
class Inventory:
    parts: list[Part] = field(default_factory=list)
    """Installed, and never moved."""
    platform: list[Part] = field(default_factory=list)
    """The robot's own fixed structure."""
    items: dict[str, Item] = field(default_factory=dict)
    leads: list[Lead] = field(default_factory=list)
    switches: dict[str, Switch] = field(default_factory=dict)
    seats: dict[str, Seat] = field(default_factory=dict)
    places: dict[str, Place] = field(default_factory=dict)
    open_switches: set[str] = field(default_factory=set)

    def part_names(self) -> set[str]:
        fixed = {part.name for part in (*self.parts, *self.platform)}
        return fixed | {lead.name for lead in self.leads} | set(self.items) | set(self.switches)
