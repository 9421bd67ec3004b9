"""Turning a scenario file into a `Scenario`."""

import gc
import math
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from game.arrays import Floats
from game.errors import InputError, unknown_name
from game.kinematics.arm import JOINT_NAMES
from game.kinematics.frames import inverted, pose, unit
from game.scenario import equipment
from game.scenario.arms import arm_type
from game.scenario.catalogue import INSULATING, KINDS, METAL
from game.scenario.files import Document, Place, PlacedError, locate
from game.scenario.installed import Installer, blade_of
from game.scenario.inventory import Inventory
from game.scenario.movables import Held, Item, Lead, Loose, Mounted, Seat, Seated, Switch
from game.scenario.parts import Finish, Part, Piece, Potential
from game.scenario.platform import add_platform, arm_mounts, platform_pose
from game.scenario.pole import add_pole
from game.scenario.rules import Rules, load_rules
from game.scenario.scenario import Scenario, SiteArm
from game.scenario.schema import ItemSpec, PartSpec, ScenarioSpec, SeatSpec
from game.scenario.shapes import Box

DEFAULT_SCENARIO = "arrester"

_FINISHES = {
    Potential.EARTH: Finish.STEEL,
    Potential.FLOATING: Finish.STEEL,
    Potential.LIVE: Finish.UNKNOWN,
    INSULATING: Finish.INSULATION,
}


@contextmanager
def _collector_paused() -> Iterator[None]:
    """It would go through a large site's new objects again and again, which doubles the time for each part."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_collector_paused()
def load_scenario(name: str | Path, rules: str | Path | None = None) -> Scenario:
    """Load a shipped scenario by name, or a file. `rules` replaces the rule set that it names."""
    document = Document(locate("scenario", "scenarios", name))
    spec = document.read(ScenarioSpec)
    try:
        rule_set = load_rules(rules or spec.rules, spec.altitude_m, Path() if rules else document.path.parent)
    except InputError as error:
        raise (error if rules else document.complaint(("rules",), str(error))) from None
    try:
        return build_scenario(document.path, spec, rule_set)
    except PlacedError as error:
        raise document.complaint(error.place, str(error)) from None


def build_scenario(path: Path, spec: ScenarioSpec, rules: Rules, files: Mapping[str, bytes] | None = None) -> Scenario:
    """Given another scenario's `files`, it reads nothing from disk."""
    installer = Installer(path.parent, files)
    builder = _Builder(spec, installer)
    return Scenario(path, spec, rules, builder.arms, builder.site, installer.files)


class _Builder:
    """Fills an inventory, and checks every name that one entry gives to another."""

    def __init__(self, spec: ScenarioSpec, installer: Installer) -> None:
        self.spec = spec
        self.site = Inventory()
        if spec.pole:
            add_pole(self.site, spec.pole)
        self.world_T_platform = platform_pose(spec.platform) if spec.platform else np.eye(4)
        mounts = self._mounts()
        if spec.platform:
            add_platform(self.site, spec.platform, mounts)
        self.names = self.site.part_names() | set(self.site.seats) | set(self.site.places)
        self.arms = tuple(self._arm(index, mount) for index, mount in enumerate(mounts))
        self._add_parts()
        self._add_equipment(installer)
        self._add_seats()
        for name, seen in spec.moved.items():
            _expect(("moved", name), "installed part or seat", name, self.site.origins())
            self.site.move(name, seen.build())
        self._add_items()
        self._add_leads()
        self._check_job()

    def _claim(self, place: Place, name: str) -> str:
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
        self.site.parts += [self._part(("parts", index), spec) for index, spec in enumerate(self.spec.parts)]
        for index, fitting in enumerate(self.spec.platform.fittings if self.spec.platform else ()):
            place = ("platform", "fittings", index)
            if fitting.capsule is None or fitting.potential not in (METAL, INSULATING):
                raise PlacedError(place, "a fitting is a floating or insulating capsule")
            self.site.platform.append(self._part(place, fitting).moved(self.world_T_platform))
        for index, spec in enumerate(self.spec.switches):
            name = self._claim(("switches", index), spec.name)
            tips = (spec.closed_tip, spec.open_tip)
            closed, opened = (
                equipment.strand(name, [spec.hinge, tip], spec.radius, METAL, Finish.ALUMINIUM) for tip in tips
            )
            self.site.switches[name] = Switch.between(closed, opened)
            self.site.open_switches |= {name} if spec.open else set()

    def _part(self, place: Place, spec: PartSpec) -> Part:
        shape, finish = spec.shape(), _FINISHES.get(spec.potential, Finish.ALUMINIUM)
        origin = shape.pose if isinstance(shape, Box) else pose((shape.start + shape.end) / 2)
        return Part(self._claim(place, spec.name), (Piece(shape, spec.potential, "", finish, spec.cover),), (), origin)

    def _add_equipment(self, installer: Installer) -> None:
        for index, spec in enumerate(self.spec.equipment):
            self._claim(("equipment", index), spec.name)
            if spec.kind == "disconnector":
                self._claim(("equipment", index), blade_of(spec))
            installer.add(self.site, ("equipment", index), spec)

    def _add_seats(self) -> None:
        entries: list[tuple[Place, SeatSpec]] = [(("seats", i), seat) for i, seat in enumerate(self.spec.seats)]
        if self.spec.platform:
            entries += [(("platform", "seats", i), seat) for i, seat in enumerate(self.spec.platform.seats)]
        supports = self.site.part_names() | set(self.site.seats) | {seat.name for _, seat in entries}
        for place, spec in entries:
            _expect((*place, "rests_on"), "part", spec.rests_on, supports)
            on_platform = place[0] == "platform"
            frame = self.world_T_platform if on_platform else np.eye(4)
            nut = frame @ spec.nut.build() if spec.nut else None
            lift = frame[:3, :3] @ unit(spec.lift)
            name = self._claim(place, spec.name)
            self.site.seats[name] = Seat(
                name, frame @ spec.build(), spec.rests_on, lift, nut, on_platform, spec.keeps, sheathed=spec.sheathed
            )

    def _seated(self, place: Place, seat: str) -> Seated:
        _expect(place, "seat", seat, self.site.seats)
        if Seated(seat) in self.site.places.values():
            raise PlacedError(place, f"the seat '{seat}' is already taken")
        return Seated(seat)

    def _add_items(self) -> None:
        items, places = self.site.items, self.site.places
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

    def _tool(self, place: Place, arm: str, tool: str) -> str:
        """Return the listed item that an arm's `tool` names, or else make one of that kind."""
        free = {name for name, item in self.site.items.items() if item.tip is not None and name not in self.site.places}
        _expect(
            (*place, "tool"), "tool", tool, free | {kind for kind, make in KINDS.items() if make(kind).tip is not None}
        )
        if tool in free:
            return tool
        name = self._claim(place, f"{arm}-{tool}")
        self.site.items[name] = KINDS[tool](name)
        return name

    def _add_leads(self) -> None:
        for index, spec in enumerate(self.spec.leads):
            place = ("leads", index)
            if not any(spec.ends.values()):
                raise PlacedError((*place, "ends"), "at least one end needs a seat")
            near, far = (self._claim(place, f"{spec.name}.{end}") for end in spec.ends)
            self.site.leads.append(
                Lead(self._claim(place, spec.name), (near, far), spec.length, math.radians(spec.swing_deg))
            )
            for end, (key, seat) in zip((near, far), spec.ends.items(), strict=True):
                self.site.places[end] = self._seated((*place, "ends", key), seat) if seat else Loose()

    def _check_job(self) -> None:
        site = self.site
        bolted = [name for name, seat in site.seats.items() if seat.nut is not None]
        known: dict[str, tuple[str, Collection[str]]] = {
            "arm": ("arm", [arm.name for arm in self.arms]),
            "permit": ("part", site.part_names()),
            "hold": ("item or lead end", site.places),
            "take": ("item or lead end", site.places),
            "release": ("item or lead end", site.places),
            "put": ("seat", site.seats),
            "unbolt": ("bolted seat", bolted),
            "bolt": ("bolted seat", bolted),
            "open": ("switch", site.switches),
            "close": ("switch", site.switches),
            "strip": ("sheathed seat", [name for name, seat in site.seats.items() if seat.sheathed]),
            "change_tool": ("tool", [name for name, item in site.items.items() if item.tip is not None]),
        }
        for index, step in enumerate(self.spec.job):
            for key, (kind, names) in known.items():
                if name := getattr(step, key):
                    _expect(("job", index, key), kind, name, names)


def _expect(place: Place, kind: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise PlacedError(place, unknown_name(kind, name, known))


def _item(place: Place, spec: ItemSpec) -> Item:
    if spec.kind:
        _expect((*place, "kind"), "kind", spec.kind, KINDS)
        return KINDS[spec.kind](spec.name)
    assert spec.capsule and spec.mass_kg
    shape, potential = spec.capsule.build(), INSULATING if spec.insulating or spec.cover else METAL
    piece = Piece(shape, potential, finish=_FINISHES[potential], encloses=spec.cover)
    return Item(Part(spec.name, (piece,)), "item", spec.mass_kg, (shape.start + shape.end) / 2, spec.grip.build())


def revised(scenario: Scenario, **changes: object) -> Scenario:
    """Return the scenario with some of its top-level keys replaced. The arms keep their calibration."""
    try:
        new = build_scenario(scenario.path, scenario.spec.model_copy(update=changes), scenario.rules, scenario.files)
    except PlacedError as error:
        raise InputError(f"{scenario.path}: {'.'.join(map(str, error.place))}: {error}") from None
    arms = (replace(arm, model=old.model) for arm, old in zip(new.arms, scenario.arms, strict=True))
    return replace(new, arms=tuple(arms))


def with_platform_at(scenario: Scenario, xyz: tuple[float, float, float], yaw_deg: float) -> Scenario:
    """Return the same scenario with its platform, and all that it carries, somewhere else."""
    assert scenario.spec.platform is not None
    return revised(scenario, platform=scenario.spec.platform.model_copy(update={"xyz": xyz, "yaw_deg": yaw_deg}))
