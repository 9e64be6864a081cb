"""The units and the up axes that files and callers may name."""

import math

from supple.errors import InvalidValueError
from supple.maths import quaternion
from supple.maths.arrays import Floats

UNITS = {"m": 1.0, "dm": 0.1, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048, "cmu": 0.0254 / 0.45}

JOINT_LIST = "joint list"  # the format whose unit and axes are those of the mesh that it was typed for

_SPELLED_OUT = {"inch": "in", "inches": "in", "foot": "ft", "feet": "ft"} | {
    prefix + metre: short
    for prefix, short in (("", "m"), ("deci", "dm"), ("centi", "cm"), ("milli", "mm"))
    for metre in ("metre", "metres", "meter", "meters")
}
_SMALLEST_UNIT, _LARGEST_UNIT = 1e-9, 1e6
_FACING_X = ("URDF", "MD2", "MD3")

# The turn that takes each axis to +Y, as an axis and quarter turns. Z-up files face -Y, which comes out as +Z.
_TURNS = {
    "x": ((0, 0, 1), 1),
    "-x": ((0, 0, 1), -1),
    "y": ((0, 0, 1), 0),
    "-y": ((0, 0, 1), 2),
    "z": ((1, 0, 0), -1),
    "-z": ((1, 0, 0), 1),
}


def unit_name(metres: float) -> str:
    """A unit's short name, such as "cm", or its length, such as "0.04 m"."""
    return next((name for name, size in UNITS.items() if math.isclose(metres, size, rel_tol=1e-4)), f"{metres:.6g} m")


def parse_unit(unit: float | str) -> float:
    """Metres in a unit that is given by its name or as a number of metres."""
    text = str(unit).strip().lower()
    if (name := _SPELLED_OUT.get(text, text)) in UNITS:
        return UNITS[name]
    try:
        metres = float(text.removesuffix("m"))
    except ValueError:
        metres = math.nan
    if not _SMALLEST_UNIT <= metres <= _LARGEST_UNIT:
        raise InvalidValueError(
            f"the unit must be one of {', '.join(UNITS)}, or its length in metres such as 0.01, not {unit!r}"
        )
    return metres


def parse_up(up: str) -> str:
    """An axis as `Origin.up` spells it."""
    if (axis := str(up).strip().lower().removeprefix("+")) not in _TURNS:
        raise InvalidValueError(f"the up axis must be one of {', '.join(_TURNS)}, not {up!r}")
    return axis


def file_turn(kind: str, up: str) -> Floats:
    """(4,): takes the axes of a file of this `kind`, such as "URDF", with this axis `up`, to Supple's."""
    turn = turn_up(up)
    return quaternion.multiply((0, -math.sqrt(0.5), 0, math.sqrt(0.5)), turn) if kind in _FACING_X else turn


def turn_up(up: str) -> Floats:
    """(4,): takes the axis `up` to +Y."""
    axis, quarters = _TURNS[up]
    return quaternion.from_axis_angle(axis, quarters * math.pi / 2)
