"""The bones of an ASF file."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from supple.errors import file_error
from supple.formats.acclaim.lines import Line, split_lines, worded
from supple.formats.files import MAX_DEPTH, MAX_JOINTS, check_limit
from supple.formats.text import quoted, read_text_bytes
from supple.maths import vector
from supple.maths.arrays import Floats

TRANSLATIONS, ROTATIONS, STRETCH = ("tx", "ty", "tz"), ("rx", "ry", "rz"), "l"
DEGREE = math.pi / 180

_ROOT = "root"
_INCH = 0.0254


@dataclass
class Bone:
    """A bone at rest, in the file's axes and unit.

    Attributes:
        reach: from its start to its end, where its children start. The root's is its position instead.
        axis: the angles about X, Y and Z, in radians, of the axes that it moves in; the root's is its orientation.
        axis_order: the order in which those apply, about fixed axes.
        freedoms: what its values in an AMC file mean, in order. Rotations apply in this order, about fixed axes.
    """

    name: str
    reach: Floats
    axis: Floats
    axis_order: str
    freedoms: tuple[str, ...]
    parent: int = -1
    children: list["Bone"] = field(default_factory=list)


@dataclass(frozen=True)
class Asf:
    """The `bones` depth first from the root, metres per `unit` if that is declared, and radians per unit of `angle`."""

    path: Path
    bones: list[Bone]
    unit: float | None
    angle: float


def parse_asf(path: Path) -> Asf:
    """The skeleton file at `path`."""
    sections = _sections(path)
    unit, angle = _units(_by_key(sections.get(":units", [])))
    bones = {_ROOT: _root(_by_key(sections[":root"]), angle)}
    for begin, lines in _blocks(sections.get(":bonedata", [])):
        check_limit(path, "joints", len(bones) + 1, MAX_JOINTS)
        bone = _bone(begin, _by_key(lines), angle)
        if bones.setdefault(bone.name.lower(), bone) is not bone:
            raise begin.error(f"a second bone is named {quoted(bone.name)}; rename it")
    _link(bones, [line for _, lines in _blocks(sections[":hierarchy"]) for line in lines])
    return Asf(path, _depth_first(path, bones), unit, angle)


def _sections(path: Path) -> dict[str, list[Line]]:
    sections: dict[str, list[Line]] = {}
    current: list[Line] = []
    for line in worded(path, split_lines(read_text_bytes(path))):
        if line.key.startswith(":"):
            current = sections.setdefault(line.key, [])
        else:
            current.append(line)
    for needed in (":root", ":hierarchy"):
        if needed not in sections:
            raise file_error(path, f"there is no {needed} section; this is no ASF skeleton, or it was cut short")
    return sections


def _blocks(lines: list[Line]) -> Iterator[tuple[Line, list[Line]]]:
    """Each `begin`, and the lines from there to its `end`."""
    block: list[Line] = []
    for line in lines:
        if (line.key == "begin") == bool(block):
            raise line.error(f"expected {'end' if block else 'begin'}, but found {quoted(line.words[0])}")
        if line.key == "end" and len(line.words) == 1:
            yield block[0], block[1:]
            block = []
        else:
            block.append(line)
    if block:
        raise block[0].error("this begin has no end; the file was cut short")


def _by_key(lines: list[Line]) -> dict[str, Line]:
    return {line.key: line for line in lines}


def _units(lines: dict[str, Line]) -> tuple[float | None, float]:
    unit, angle = None, DEGREE
    if line := lines.get("length"):
        (per_inch,) = line.numbers(1)
        if per_inch < 1e-6:
            raise line.error(f"the unit of length must be above zero, not {per_inch:g}")
        unit = _INCH / per_inch
    if line := lines.get("angle"):
        if not line.word().lower().startswith(("deg", "rad")):
            raise line.error(f"the unit of angle must be deg or rad, not {quoted(line.word())}")
        angle = DEGREE if line.word().lower().startswith("deg") else 1.0
    return unit, angle


def _root(lines: dict[str, Line], angle: float) -> Bone:
    return Bone(
        _ROOT,
        reach=_vector(lines.get("position")),
        axis=_vector(lines.get("orientation")) * angle,
        axis_order=_order(lines.get("axis"), 1),
        freedoms=_freedoms(lines["order"]) if "order" in lines else TRANSLATIONS + ROTATIONS,
    )


def _bone(begin: Line, lines: dict[str, Line], angle: float) -> Bone:
    for needed in ("name", "direction", "length"):
        if needed not in lines:
            raise begin.error(f"this bone has no {needed}; add it")
    return Bone(
        lines["name"].word(),
        reach=vector.normalize(_vector(lines["direction"])) * lines["length"].numbers(1)[0],
        axis=_vector(lines.get("axis")) * angle,
        axis_order=_order(lines.get("axis"), 4),
        freedoms=_freedoms(lines["dof"]) if "dof" in lines else (),
    )


def _vector(line: Line | None) -> Floats:
    return np.array(line.numbers(3)) if line else np.zeros(3)


def _order(line: Line | None, index: int) -> str:
    if line is None or len(line.words) <= index:
        return "XYZ"
    if sorted(order := line.words[index].upper()) != ["X", "Y", "Z"]:
        raise line.error(f"a rotation order names X, Y and Z once each, not {quoted(line.words[index])}")
    return order


def _freedoms(line: Line) -> tuple[str, ...]:
    freedoms, valid = tuple(word.lower() for word in line.words[1:]), (*TRANSLATIONS, *ROTATIONS, STRETCH)
    for i, freedom in enumerate(freedoms):
        if freedom not in valid or freedom in freedoms[:i]:
            raise line.error(f"{quoted(freedom)} is unknown or repeated; use each of {', '.join(valid)} at most once")
    return freedoms


def _link(bones: dict[str, Bone], hierarchy: list[Line]) -> None:
    placed = {_ROOT}
    for line in hierarchy:
        for name in line.words:
            if name.lower() not in bones:
                raise line.error(f"{quoted(name)} is not among the bones of :bonedata")
        for name in line.words[1:]:
            if name.lower() in placed:
                raise line.error(f"{quoted(name)} has its place in the hierarchy already; give each bone one parent")
            placed.add(name.lower())
            bones[line.key].children.append(bones[name.lower()])


def _depth_first(path: Path, bones: dict[str, Bone]) -> list[Bone]:
    ordered: list[Bone] = []
    waiting = [(bones[_ROOT], 1)]
    while waiting:
        bone, depth = waiting.pop()
        check_limit(path, "levels of joints", depth, MAX_DEPTH)
        for child in reversed(bone.children):
            child.parent = len(ordered)
            waiting.append((child, depth + 1))
        ordered.append(bone)
    if loose := [bone.name for name, bone in bones.items() if bone.parent < 0 and name != _ROOT]:
        raise file_error(path, f"bone {quoted(loose[0])} does not hang from the root; add it to :hierarchy")
    return ordered
