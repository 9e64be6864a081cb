"""Between a file's unit and up axis and Supple's metres with Y up."""

import math
from dataclasses import fields, replace

import numpy as np

from supple.errors import InvalidValueError
from supple.maths import quaternion
from supple.maths.arrays import Floats, finite
from supple.model import Character, Clips, Skeleton, Track
from supple.model.fields import trusted
from supple.pipeline.guesses import UNITS, Figure, guess_unit, guess_up

_SPELLED_OUT = {"inch": "in", "inches": "in", "foot": "ft", "feet": "ft"} | {
    prefix + metre: short
    for prefix, short in (("", "m"), ("deci", "dm"), ("centi", "cm"), ("milli", "mm"))
    for metre in ("metre", "metres", "meter", "meters")
}
_SMALLEST_UNIT, _LARGEST_UNIT = 1e-9, 1e6

# The turn that takes each axis to +Y, as an axis and quarter turns. Z-up files face -Y, which comes out as +Z.
_TURNS = {
    "x": ((0, 0, 1), 1),
    "-x": ((0, 0, 1), -1),
    "y": ((0, 0, 1), 0),
    "-y": ((0, 0, 1), 2),
    "z": ((1, 0, 0), -1),
    "-z": ((1, 0, 0), 1),
}
_FROM_FACING_X = np.array((0, -1, 0, 1)) / math.sqrt(2)  # as robots do


def standardized(character: Character, *, unit: float | str | None = None, up: str | None = None) -> Character:
    """A character as its file's reader gave it, in metres with Y up. Its `origin` says how the file was taken.

    Args:
        unit: the file's unit, by name or in metres. By default it is what the file declares, or else a guess.
        up: the file's axis that points up, such as "z" or "-y", with the same default.
    """
    origin = character.origin
    metres = parse_unit(unit) if unit is not None else origin.unit if origin else 1.0
    axis = parse_up(up) if up is not None else origin.up if origin else "y"
    if origin:
        guessed = tuple(what for what in origin.guessed if {"unit": unit, "up": up}[what] is None)
        if guessed:
            figure = Figure.of(character)
            metres = guess_unit(figure) if "unit" in guessed else metres
            axis = guess_up(figure) if "up" in guessed else axis
        character = replace(character, origin=replace(origin, unit=metres, up=axis, guessed=guessed))
    turn = _turn(axis)
    if origin and origin.format == "URDF":
        turn = quaternion.multiply(_FROM_FACING_X, turn)
    return _converted(character, metres, turn)


def restored(character: Character) -> Character:
    """A character in metres with Y up, as a BVH file should hold it.

    One that came from a BVH file gets that file's unit and axes back. Any other is in centimetres with Y up:
    BVH cannot declare a unit, and that is what its readers expect.
    """
    origin = character.origin
    metres, axis = (origin.unit, origin.up) if origin and origin.format == "BVH" else (UNITS["cm"], "y")
    return _converted(character, 1 / metres, quaternion.inverse(_turn(axis)))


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


def _turn(up: str) -> Floats:
    axis, quarters = _TURNS[up]
    return quaternion.from_axis_angle(axis, quarters * math.pi / 2)


class _Conversion:
    """Scales a character by `factor` and turns it by `turn`, both about the origin, without adding a joint."""

    def __init__(self, character: Character, factor: float, turn: Floats) -> None:
        self.factor, self.turn = factor, turn
        self.matrix = np.rint(quaternion.to_matrix(turn)) * factor  # quarter turns, so rounding makes it exact
        self.is_root = character.skeleton.parents < 0
        # Vertices keep their numbers, so with meshes it is the roots that must scale.
        self.scales_roots = bool(character.meshes)

    def skeleton(self, skeleton: Skeleton) -> Skeleton:
        roots, rest = self.is_root, skeleton.rest
        offsets = rest.translations * (1.0 if self.scales_roots else self.factor)
        rotations, scales = rest.rotations.copy(), rest.scales.copy()
        offsets[roots] = self._at_root("translation", rest.translations[roots])
        rotations[roots] = self._at_root("rotation", rest.rotations[roots])
        scales[roots] = self._at_root("scale", rest.scales[roots])
        changed = {"offsets": offsets, "rotations": rotations, "scales": scales}
        kept = {field.name: getattr(skeleton, field.name) for field in fields(skeleton)}
        return trusted(Skeleton, **kept | {name: finite(name, values) for name, values in changed.items()})

    def track(self, track: Track) -> Track:
        if track.channel != "weight" and self.is_root[track.target]:
            change = self._at_root
        elif track.channel == "translation" and not self.scales_roots:
            change = self._below_root
        else:
            return track
        values = finite(f"{track.channel} keys", change(track.channel, track.values))
        tangents = None if track.tangents is None else finite("tangents", change(track.channel, track.tangents))
        return trusted(Track, **vars(track) | {"values": values, "tangents": tangents})

    def _at_root(self, channel: str, values: Floats) -> Floats:
        """Each of these is linear, so it serves for tangents too."""
        if channel == "rotation":
            return values if self.turn[3] == 1 else quaternion.multiply(self.turn, values)
        if channel == "translation":
            moved: Floats = values @ self.matrix.T
            return moved
        return values * self.factor if self.scales_roots else values

    def _below_root(self, channel: str, values: Floats) -> Floats:
        return values * self.factor


def _converted(character: Character, factor: float, turn: Floats) -> Character:
    if factor == 1 and turn[3] == 1:
        return character
    conversion = _Conversion(character, factor, turn)
    skeleton = conversion.skeleton(character.skeleton)
    clips = [
        replace(
            clip,
            skeleton=skeleton,
            tracks=[*map(conversion.track, clip.tracks)],
            root_motion=path and path.scaled(factor),
        )
        for clip in character.clips
        for path in [clip.root_motion]
    ]
    return replace(character, skeleton=skeleton, clips=Clips(clips))
