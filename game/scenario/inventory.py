"""Everything on a site, collected while a scenario is built."""

from dataclasses import dataclass, field, replace

from game.arrays import Floats
from game.kinematics.frames import inverted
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

    def origins(self) -> dict[str, Floats]:
        """Return the pose of each installed part, switch and seat that is not on the platform."""
        origins = {name: seat.pose for name, seat in self.seats.items() if not seat.on_platform}
        origins |= {name: switch.closed.origin for name, switch in self.switches.items()}
        return origins | {part.name: part.origin for part in self.parts}

    def move(self, name: str, world_T_part: Floats) -> None:
        """Put one of `origins` somewhere else, with the seats that rest on it."""
        motion = world_T_part @ inverted(self.origins()[name])
        self.parts = [part.moved(motion) if part.name == name else part for part in self.parts]
        if switch := self.switches.get(name):
            self.switches[name] = switch.moved(motion)
        carried = {name}
        while more := {seat.name for seat in self.seats.values() if seat.rests_on in carried} - carried:
            carried |= more
        for seat in [self.seats[each] for each in carried & self.seats.keys()]:
            nut, lift = None if seat.nut is None else motion @ seat.nut, motion[:3, :3] @ seat.lift
            self.seats[seat.name] = replace(seat, pose=motion @ seat.pose, lift=lift, nut=nut)
