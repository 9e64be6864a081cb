"""Between a file's unit and up axis and Supple's metres with Y up."""

from dataclasses import fields, replace

import numpy as np

from supple.maths import quaternion
from supple.maths.arrays import Floats, finite
from supple.model import Character, Clips, Cone, Inertia, Mesh, Mimic, Skeleton, Slider, Track
from supple.model.fields import FrozenMap, trusted
from supple.model.limits import Limit
from supple.model.units import UNITS, file_turn, parse_unit, parse_up, turn_up
from supple.rig.guesses import BARE_FORMATS, Figure, guess_bare, guess_unit, guess_up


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
        if origin.format in BARE_FORMATS:
            likely_unit, likely_up = guess_bare(character, axis)
            metres, axis = likely_unit if "unit" in guessed else metres, likely_up if "up" in guessed else axis
        elif guessed:
            figure = Figure.of(character)
            metres = guess_unit(figure) if "unit" in guessed else metres
            axis = guess_up(figure) if "up" in guessed else axis
        character = replace(character, origin=replace(origin, unit=metres, up=axis, guessed=guessed))
    return _converted(character, metres, file_turn(origin.format if origin else "", axis))


def restored(character: Character) -> Character:
    """A character in metres with Y up, as a BVH file should hold it.

    One that came from a BVH file gets that file's unit and axes back. Any other is in centimetres with Y up:
    BVH cannot declare a unit, and that is what its readers expect.
    """
    origin = character.origin
    metres, axis = (origin.unit, origin.up) if origin and origin.format == "BVH" else (UNITS["cm"], "y")
    return _converted(character, 1 / metres, quaternion.inverse(turn_up(axis)))


def _is_robot(character: Character) -> bool:
    return character.origin is not None and character.origin.format == "URDF"


class _Conversion:
    """Scales a character by `factor` and turns it by `turn`, both about the origin, without adding a joint."""

    def __init__(self, character: Character, factor: float, turn: Floats) -> None:
        self.factor, self.turn = factor, turn
        self.matrix = np.rint(quaternion.to_matrix(turn)) * factor  # quarter turns, so rounding makes it exact
        self.is_root = character.skeleton.parents < 0
        # Vertices keep their numbers, so with meshes it is the roots that must scale. A robot's are rigid and ours to
        # change, which keeps its sliders and masses in metres.
        self.scales_roots = bool(character.meshes) and not _is_robot(character)
        self.within = 1.0 if self.scales_roots else factor  # what lengths in a joint's own space are multiplied by

    def skeleton(self, skeleton: Skeleton) -> Skeleton:
        roots, rest = self.is_root, skeleton.rest
        offsets = rest.translations * self.within
        rotations, scales = rest.rotations.copy(), rest.scales.copy()
        offsets[roots] = self._at_root("translation", rest.translations[roots])
        rotations[roots] = self._at_root("rotation", rest.rotations[roots])
        scales[roots] = self._at_root("scale", rest.scales[roots])
        changed = {"offsets": offsets, "rotations": rotations, "scales": scales}
        kept = {field.name: getattr(skeleton, field.name) for field in fields(skeleton)}
        kept["limits"] = FrozenMap({name: self._limit(skeleton, name) for name in skeleton.limits})
        kept["inertias"] = FrozenMap({name: self._inertia(inertia) for name, inertia in skeleton.inertias.items()})
        return trusted(Skeleton, **kept | {name: finite(name, values) for name, values in changed.items()})

    def mesh(self, mesh: Mesh) -> Mesh:
        return mesh if self.within == 1 else replace(mesh, positions=mesh.positions * self.within)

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

    def _limit(self, skeleton: Skeleton, name: str) -> Limit:
        """A slider's values are lengths, and a hinge's are not."""
        limit = skeleton.limits[name]
        if isinstance(limit, Cone) or self.within == 1:
            return limit
        own = self.within if isinstance(limit, Slider) else 1.0
        if mimic := limit.mimic:
            leaders = self.within if isinstance(skeleton.limits[mimic.joint], Slider) else 1.0
            mimic = Mimic(mimic.joint, mimic.factor * own / leaders, mimic.offset * own)
        return replace(limit, low=limit.low * own, high=limit.high * own, speed=limit.speed * own, mimic=mimic)

    def _inertia(self, inertia: Inertia) -> Inertia:
        return Inertia(inertia.mass, inertia.centre * self.within, inertia.moments * self.within**2)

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
    return replace(
        character, skeleton=skeleton, meshes=tuple(map(conversion.mesh, character.meshes)), clips=Clips(clips)
    )
