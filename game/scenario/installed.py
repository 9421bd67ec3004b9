"""The scenario's `equipment`: kinds from the library, and imported models."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from game.errors import InputError, unknown_name
from game.scenario import equipment
from game.scenario.catalogue import METAL
from game.scenario.files import Document, KeyPath, PlacedError, Schema
from game.scenario.geometry_schema import BoxSpec, CapsuleSpec
from game.scenario.inventory import Inventory
from game.scenario.parts import Look, Part, Piece, Potential
from game.scenario.schema import EquipmentSpec
from game.scenario.shapes import Shape
from game.storage import read_bytes

LARGEST_MESH = 50_000_000
MOST_SHAPES = 200


class ModelSpec(Schema):
    """An imported model: its mesh, and the shapes that enclose it."""

    format: Literal[1]
    mesh: str
    """A .glb file beside this one."""
    capsules: Annotated[tuple[CapsuleSpec, ...], Field(max_length=MOST_SHAPES)] = ()
    boxes: Annotated[tuple[BoxSpec, ...], Field(max_length=MOST_SHAPES)] = ()

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not (self.capsules or self.boxes):
            raise ValueError("a model needs 'capsules' or 'boxes', or nothing would keep the arms from it")
        if PurePosixPath(self.mesh).name != self.mesh or "\\" in self.mesh or not self.mesh.endswith(".glb"):
            raise ValueError("'mesh' is the name of a .glb file in the same folder")
        return self


class Installer:
    """Reads each model once: from `files` if they are given, and otherwise from the scenario's folder."""

    def __init__(self, folder: Path, files: Mapping[str, bytes] | None) -> None:
        self._folder, self._from_disk = folder, files is None
        self.files = dict(files or {})
        self._models: dict[str, ModelSpec] = {}

    def add(self, site: Inventory, place: KeyPath, spec: EquipmentSpec) -> None:
        if spec.model:
            try:
                part = self._imported(spec, spec.model.replace("\\", "/"))
            except InputError as error:
                raise PlacedError((*place, "model"), str(error)) from None
        elif spec.kind in equipment.LIBRARY:
            part = equipment.LIBRARY[spec.kind](spec.name)
            if any(piece.potential is METAL for piece in part.pieces) != (spec.potential is not None):
                needs = "is earthed or insulating, and takes no" if spec.potential else "needs a"
                raise PlacedError(place, f"the kind '{spec.kind}' {needs} 'potential'")
            part = replace(part, pieces=tuple(_energised(piece, spec) for piece in part.pieces))
        else:
            raise PlacedError((*place, "kind"), unknown_name("kind", spec.kind or "", equipment.LIBRARY))
        site.parts.append(part.moved(spec.build()))
        if spec.kind == "disconnector":
            name = blade_of(spec)
            site.switches[name] = equipment.switch(name).moved(spec.build())

    def _imported(self, spec: EquipmentSpec, name: str) -> Part:
        if name not in self._models:
            self._models[name] = Document(self._folder / name, self._read(name)).read(ModelSpec)
        model = self._models[name]
        mesh = str(PurePosixPath(name).with_name(model.mesh))
        glb = self._read(mesh)
        if not glb.startswith(b"glTF") or int.from_bytes(glb[8:12], "little") != len(glb):
            raise InputError(f"{self._folder / mesh}: is not a whole .glb file; import the model again")
        assert spec.potential is not None
        shapes: list[Shape] = [*(each.build() for each in model.capsules), *(each.build() for each in model.boxes)]
        return Part(spec.name, tuple(Piece(shape, spec.potential) for shape in shapes), (Look(name, glb=glb),))

    def _read(self, name: str) -> bytes:
        if name not in self.files:
            if not self._from_disk:
                raise InputError(f"{name}: was not stored with the scenario")
            self.files[name] = read_bytes(self._folder / name, LARGEST_MESH)
        return self.files[name]


def blade_of(disconnector: EquipmentSpec) -> str:
    return f"{disconnector.name}-blade"


def _energised(piece: Piece, spec: EquipmentSpec) -> Piece:
    """The potential goes to the side that faces the line. An arrester's foot is earthed; a blade feeds a load."""
    if spec.potential is None or piece.potential is not METAL:
        return piece
    far_sides = {"foot": Potential.EARTH, "hinge": Potential.LOAD}
    return replace(piece, potential=far_sides.get(piece.terminal, spec.potential))
