"""A document's animations as clips. Files hold thousands of channels, so their numbers are checked together."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from supple.errors import InvalidValueError, warn
from supple.formats.files import check_limit
from supple.formats.gltf.accessors import Accessors
from supple.formats.gltf.carried import KEY, ClipData
from supple.formats.gltf.extensions import POINTER
from supple.formats.gltf.limits import MAX_TRACKS
from supple.formats.gltf.read_nodes import Rig
from supple.formats.gltf.tree import Json, Place, dig, without
from supple.maths.arrays import Floats, check_rotations, checked, finite, frozen
from supple.model import Clip, Track
from supple.model.fields import trusted, unique_names

_KINDS = {"translation": "VEC3", "rotation": "VEC4", "scale": "VEC3", "weights": "SCALAR"}
_MODES = {"STEP": "step", "LINEAR": "linear", "CUBICSPLINE": "cubic"}
_NODE_POINTER = re.compile(r"/nodes/([0-9]{1,9})/(translation|rotation|scale|weights)")


class ClipReader:
    """Makes clips. `keep` gives the copy to carry of some JSON at some place."""

    def __init__(
        self, path: Path, accessors: Accessors, rig: Rig, token: str, keep: Callable[[Json, Place], Any]
    ) -> None:
        self._path, self._accessors, self._rig, self._token, self._keep = path, accessors, rig, token, keep
        self._times: dict[int, Floats] = {}
        self._spellings: dict[bytes, Floats] = {}  # some exporters repeat the same times for every channel
        self._track_count = 0

    def clips(self, animations: list[Json]) -> list[Clip]:
        """One for each animation."""
        found = []
        for i, name in enumerate(unique_names((animation.get("name") for animation in animations), "clip")):
            try:
                found.append(self._clip(animations[i], name, ("animations", i)))
            except InvalidValueError as error:
                raise InvalidValueError(f"animations[{i}] ({name!r:.60}): {error}") from None
        return found

    def _clip(self, animation: Json, name: str, place: Place) -> Clip:
        samplers, others, notes = animation["samplers"], [], {}
        found: dict[tuple[int, str], list[Track]] = {}
        for channel in animation["channels"]:
            if channel["sampler"] >= len(samplers):
                raise InvalidValueError(f"a channel uses sampler {channel['sampler']} of only {len(samplers)}")
            sampler = samplers[channel["sampler"]]
            if (target := self._target(channel["target"])) is None:
                others.append((self._keep(channel, place), self._carried_sampler(sampler, place)))
                continue
            if target in found:
                warn(f"{self._path}: clip {name!r} keys the {target[1]} of nodes[{target[0]}] twice; kept the last")
            found[target] = self._tracks(*target, sampler)
            if len(channel) > 2 or "extras" in sampler or "extensions" in sampler:
                rest = without(channel, "sampler", "target"), without(sampler, "input", "output", "interpolation")
                notes[target] = self._keep(rest[0], place), self._keep(rest[1], place)
        tracks = [track for group in found.values() for track in group]
        self._check_values(tracks)
        rest_of_it = self._keep(without(animation, "channels", "samplers"), place)
        carried = {KEY: ClipData(self._token, name, rest_of_it, tuple(others), notes)}
        return trusted(
            Clip, skeleton=self._rig.skeleton, tracks=self._from_zero(tracks, name), name=name, carried=carried
        )

    def _target(self, target: Json) -> tuple[int, str] | None:
        """The node and the property that a channel moves, if it is one that a `Track` can."""
        if "node" in target and target["path"] in _KINDS:
            return target["node"], target["path"]
        pointer = dig(target, "extensions", POINTER, "pointer")
        if isinstance(pointer, str) and (match := _NODE_POINTER.fullmatch(pointer)):
            if int(match[1]) >= len(self._rig.joints):
                raise InvalidValueError(f"a channel points at {pointer}, but there is no such node")
            return int(match[1]), match[2]
        return None

    def _tracks(self, node: int, path: str, sampler: Json) -> list[Track]:
        times, mode = self._key_times(sampler["input"]), _MODES[sampler.get("interpolation", "LINEAR")]
        values = self._accessors.floats(sampler["output"], _KINDS[path], path)
        morphs = self._rig.morphs[node] if path == "weights" else None
        if morphs is not None and not morphs:
            warn(f"{self._path}: dropped a channel for the morph weights of nodes[{node}], which has no morph targets")
            return []
        wanted = len(times) * (3 if mode == "cubic" else 1) * (len(morphs) if morphs else 1)
        if len(values) != wanted:
            raise InvalidValueError(
                f"the {path} of nodes[{node}] needs {wanted:,} values for its {len(times):,} keys, not {len(values):,}"
            )
        if not morphs:
            return [_track(path, self._rig.joints[node], times, values, mode)]
        self._track_count += len(morphs)
        check_limit(self._path, "morph weight tracks", self._track_count, MAX_TRACKS)
        columns = frozen(values.reshape(-1, len(morphs)).T[..., None], np.float32)
        return [_track("weight", morph, times, column, mode) for morph, column in zip(morphs, columns, strict=True)]

    def _key_times(self, index: int) -> Floats:
        if (times := self._times.get(index)) is None:
            given = self._accessors.floats(index, "SCALAR", "key times")
            if (times := self._spellings.get(spelling := given.tobytes())) is None:
                times = checked(f"the key times in accessors[{index}]", given[:, 0], (None,), np.float64)
                if not len(times) or (times[1:] < times[:-1]).any():
                    raise InvalidValueError(f"accessors[{index}] must hold one key time or more, in rising order")
            self._times[index] = self._spellings[spelling] = times
        return times

    def _carried_sampler(self, sampler: Json, place: Place) -> Json:
        self._key_times(sampler["input"])
        times = self._accessors.carried(sampler["input"], bounded=True)
        return {**self._keep(sampler, place), "input": times, "output": self._accessors.carried(sampler["output"])}

    def _check_values(self, tracks: list[Track]) -> None:
        try:
            _check_together(tracks)
        except InvalidValueError:
            skeleton = self._rig.skeleton
            for track in tracks:
                names = skeleton.morph_names if track.channel == "weight" else skeleton.names
                _check_together([track], f"the {track.channel} keys of {names[track.target]!r:.60}")
            raise

    def _from_zero(self, tracks: list[Track], name: str) -> tuple[Track, ...]:
        arrays = {id(track.times): track.times for track in tracks}
        if (start := min((times[0] for times in arrays.values()), default=0)) >= 0:
            return tuple(tracks)
        warn(f"{self._path}: clip {name!r} began at {start:g} s, and was moved to begin at 0")
        return tuple(replace(track, times=track.times - start) for track in tracks)


def _track(channel: str, target: int, times: Floats, values: Floats, mode: str) -> Track:
    tangents = None
    if mode == "cubic":
        triples = values.reshape(len(times), 3, -1)
        values, tangents = frozen(triples[:, 1], np.float32), frozen(triples[:, ::2], np.float32)
    return trusted(
        Track, channel=channel, target=target, times=times, values=values, interpolation=mode, tangents=tangents
    )


def _check_together(tracks: list[Track], what: str = "keys") -> None:
    arrays = [track.values for track in tracks] + [track.tangents for track in tracks if track.tangents is not None]
    if arrays:
        finite(what, np.concatenate(arrays, axis=None))
    if rotations := [track.values for track in tracks if track.channel == "rotation"]:
        check_rotations(what, np.concatenate(rotations))
