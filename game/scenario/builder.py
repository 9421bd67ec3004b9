"""Building what a scenario's file describes."""

import math
from collections.abc import Collection

import numpy as np

from game.arrays import Floats
from game.errors import InputError, unknown_name
from game.kinematics.arm import JOINT_NAMES
from game.kinematics.frames import inverted, pose, unit
from game.scenario import equipment
from game.scenario.arms import arm_type
from game.scenario.catalogue import INSULATING, KINDS, METAL
from game.scenario.files import KeyPath, PlacedError
from game.scenario.installed import Installer, blade_of
from game.scenario.inventory import Inventory
from game.scenario.movables import Held, Item, Lead, Loose, Mounted, Seat, Seated, Switch
from game.scenario.parts import Finish, Part, Piece, Potential
from game.scenario.platform import add_platform, arm_mounts, platform_pose
from game.scenario.pole import add_pole
from game.scenario.scenario import SiteArm
from game.scenario.schema import ItemSpec, PartSpec, ScenarioSpec, SeatSpec
from game.scenario.shapes import Box

_FINISHES = {
    Potential.EARTH: Finish.STEEL,
    Potential.FLOATING: Finish.STEEL,
    Potential.LIVE: Finish.UNKNOWN,
    INSULATING: Finish.INSULATION,
}


class Builder:
    """Fills an inventory, and checks every name that one entry gives to another."""

    def __init__(self, spec: ScenarioSpec, installer: Installer) -> None:
        self.spec = spec
        self.inventory = Inventory()
        if spec.pole:
            add_pole(self.inventory, spec.pole)
        self.world_T_platform = platform_pose(spec.platform) if spec.platform else np.eye(4)
        mounts = self._mounts()
        if spec.platform:
            add_platform(self.inventory, spec.platform, mounts)
        self.names = self.inventory.part_names() | set(self.inventory.seats) | set(self.inventory.places)
        self.arms = tuple(self._arm(index, mount) for index, mount in enumerate(mounts))
        self._add_parts()
        self._add_equipment(installer)
        self._add_seats()
        for name, seen in spec.moved.items():
            _expect(("moved", name), "installed part or seat", name, self.inventory.origins())
            self.inventory.move(name, seen.build())
        self._taken_seats = {place.seat for place in self.inventory.places.values() if isinstance(place, Seated)}
        self._add_items()
        self._add_leads()
        self._check_job()

    def _claim(self, place: KeyPath, name: str) -> str:
        if name in self.names:
            raise PlacedError((*place, "name"), f"the name '{name}' is already in use")
        self.names.add(name)
        return name

    def _mounts(self) -> list[Floats]:
        arms, platform = self.spec.arms, self.spec.platform
        if platform is None and len(arms) > 1 and (unplaced := [i for i, arm in enumerate(arms) if arm.base is None]):
            raise PlacedError(("arms", unplaced[0]), "'base' is missing, and there is no platform to place this arm")
        standard = arm_mounts(platform, len(arms)) if platform else [np.eye(4)] * len(arms)
        return [arm.base.build() if arm.base else mount for arm, mount in zip(arms, standard, strict=True)]

    def _arm(self, index: int, mount: Floats) -> SiteArm:
        spec, place = self.spec.arms[index], ("arms", index)
        try:
            kind = arm_type(spec.model)
        except InputError as error:
            raise PlacedError((*place, "model"), str(error)) from None
        start = np.radians(spec.start_deg)
        for joint, angle, (low, high) in zip(JOINT_NAMES, start, kind.model.joint_limits, strict=True):
            if not low <= angle <= high:
                raise PlacedError((*place, "start_deg"), f"the {joint} joint is beyond ±{math.degrees(high):g}°")
        name, world_T_base = self._claim(place, spec.name), self.world_T_platform @ mount
        return SiteArm(name, kind, kind.model, world_T_base, start, spec.tool is not None, spec.insulated)

    def _add_parts(self) -> None:
        self.inventory.parts += [self._part(("parts", index), spec) for index, spec in enumerate(self.spec.parts)]
        for index, fitting in enumerate(self.spec.platform.fittings if self.spec.platform else ()):
            place = ("platform", "fittings", index)
            if fitting.capsule is None or fitting.potential not in (METAL, INSULATING):
                raise PlacedError(place, "a fitting is a floating or insulating capsule")
            self.inventory.platform.append(self._part(place, fitting).moved(self.world_T_platform))
        for index, spec in enumerate(self.spec.switches):
            name = self._claim(("switches", index), spec.name)
            tips = (spec.closed_tip, spec.open_tip)
            closed, opened = (
                equipment.strand(name, [spec.hinge, tip], spec.radius, METAL, Finish.ALUMINIUM) for tip in tips
            )
            self.inventory.switches[name] = Switch.between(closed, opened)
            self.inventory.open_switches |= {name} if spec.open else set()

    def _part(self, place: KeyPath, spec: PartSpec) -> Part:
        shape, finish = spec.shape(), _FINISHES.get(spec.potential, Finish.ALUMINIUM)
        origin = shape.pose if isinstance(shape, Box) else pose((shape.start + shape.end) / 2)
        return Part(self._claim(place, spec.name), (Piece(shape, spec.potential, "", finish, spec.cover),), (), origin)

    def _add_equipment(self, installer: Installer) -> None:
        for index, spec in enumerate(self.spec.equipment):
            self._claim(("equipment", index), spec.name)
            if spec.kind == "disconnector":
                self._claim(("equipment", index), blade_of(spec))
            installer.add(self.inventory, ("equipment", index), spec)

    def _add_seats(self) -> None:
        entries: list[tuple[KeyPath, SeatSpec]] = [(("seats", i), seat) for i, seat in enumerate(self.spec.seats)]
        if self.spec.platform:
            entries += [(("platform", "seats", i), seat) for i, seat in enumerate(self.spec.platform.seats)]
        supports = self.inventory.part_names() | set(self.inventory.seats) | {seat.name for _, seat in entries}
        for place, spec in entries:
            _expect((*place, "rests_on"), "part", spec.rests_on, supports)
            on_platform = place[0] == "platform"
            frame = self.world_T_platform if on_platform else np.eye(4)
            nut = frame @ spec.nut.build() if spec.nut else None
            lift = frame[:3, :3] @ unit(spec.lift)
            name = self._claim(place, spec.name)
            self.inventory.seats[name] = Seat(
                name, frame @ spec.build(), spec.rests_on, lift, nut, on_platform, spec.keeps, sheathed=spec.sheathed
            )

    def _seated(self, place: KeyPath, seat: str) -> Seated:
        _expect(place, "seat", seat, self.inventory.seats)
        if seat in self._taken_seats:
            raise PlacedError(place, f"the seat '{seat}' is already taken")
        self._taken_seats.add(seat)
        return Seated(seat)

    def _add_items(self) -> None:
        items, places = self.inventory.items, self.inventory.places
        arms = [arm.name for arm in self.arms]
        for index, spec in enumerate(self.spec.items):
            place = ("items", index)
            item = items[self._claim(place, spec.name)] = _item(place, spec)
            if spec.seat:
                places[spec.name] = self._seated((*place, "seat"), spec.seat)
            elif spec.held_by:
                _expect((*place, "held_by"), "arm", spec.held_by, arms)
                if any(other.held_by == spec.held_by for other in self.spec.items[:index]):
                    raise PlacedError((*place, "held_by"), f"'{spec.held_by}' already holds something")
                places[spec.name] = Held(arms.index(spec.held_by), inverted(item.grip))
        for index, arm in enumerate(self.spec.arms):
            if arm.tool:
                places[self._tool(("arms", index), arm.name, arm.tool)] = Mounted(index)
        for index, spec in enumerate(self.spec.items):
            if spec.name not in places:
                raise PlacedError(("items", index), "needs a 'seat' or 'held_by', or must be an arm's 'tool'")

    def _tool(self, place: KeyPath, arm: str, tool: str) -> str:
        """Return the listed item that an arm's `tool` names, or else make one of that kind."""
        items, places = self.inventory.items, self.inventory.places
        free = {name for name, item in items.items() if item.tip is not None and name not in places}
        kinds = {kind for kind, make in KINDS.items() if make(kind).tip is not None}
        _expect((*place, "tool"), "tool", tool, free | kinds)
        if tool in free:
            return tool
        name = self._claim(place, f"{arm}-{tool}")
        items[name] = KINDS[tool](name)
        return name

    def _add_leads(self) -> None:
        for index, spec in enumerate(self.spec.leads):
            place = ("leads", index)
            if not any(spec.ends.values()):
                raise PlacedError((*place, "ends"), "at least one end needs a seat")
            near, far = (self._claim(place, f"{spec.name}.{end}") for end in spec.ends)
            self.inventory.leads.append(
                Lead(self._claim(place, spec.name), (near, far), spec.length, math.radians(spec.swing_deg))
            )
            for end, (key, seat) in zip((near, far), spec.ends.items(), strict=True):
                self.inventory.places[end] = self._seated((*place, "ends", key), seat) if seat else Loose()

    def _check_job(self) -> None:
        inventory = self.inventory
        bolted = [name for name, seat in inventory.seats.items() if seat.nut is not None]
        known: dict[str, tuple[str, Collection[str]]] = {
            "arm": ("arm", [arm.name for arm in self.arms]),
            "permit": ("part", inventory.part_names()),
            "hold": ("item or lead end", inventory.places),
            "take": ("item or lead end", inventory.places),
            "release": ("item or lead end", inventory.places),
            "put": ("seat", inventory.seats),
            "unbolt": ("bolted seat", bolted),
            "bolt": ("bolted seat", bolted),
            "open": ("switch", inventory.switches),
            "close": ("switch", inventory.switches),
            "strip": ("sheathed seat", [name for name, seat in inventory.seats.items() if seat.sheathed]),
            "change_tool": ("tool", [name for name, item in inventory.items.items() if item.tip is not None]),
        }
        for index, step in enumerate(self.spec.job):
            for key, (kind, names) in known.items():
                if name := getattr(step, key):
                    _expect(("job", index, key), kind, name, names)


def _expect(place: KeyPath, kind: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise PlacedError(place, unknown_name(kind, name, known))


def _item(place: KeyPath, spec: ItemSpec) -> Item:
    if spec.kind:
        _expect((*place, "kind"), "kind", spec.kind, KINDS)
        return KINDS[spec.kind](spec.name)
    assert spec.capsule and spec.mass_kg
    shape, potential = spec.capsule.build(), INSULATING if spec.insulating or spec.cover else METAL
    piece = Piece(shape, potential, finish=_FINISHES[potential], encloses=spec.cover)
    return Item(Part(spec.name, (piece,)), "item", spec.mass_kg, (shape.start + shape.end) / 2, spec.grip.build())
