"""A document's animations as clips. Files hold thousands of channels, so their numbers are checked together."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from supple.errors import InvalidValueError, warn
from supple.formats.files import check_limit
from supple.formats.gltf.accessors import Accessors
from supple.formats.gltf.carried import KEY, ClipData
from supple.formats.gltf.clip_extras import read_extras
from supple.formats.gltf.extensions import POINTER
from supple.formats.gltf.keys import input_accessor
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
        times = self._from_zero({sampler["input"] for sampler in samplers}, name)
        found: dict[tuple[int, str], list[Track]] = {}
        for channel in animation["channels"]:
            if channel["sampler"] >= len(samplers):
                raise InvalidValueError(f"a channel uses sampler {channel['sampler']} of only {len(samplers)}")
            sampler = samplers[channel["sampler"]]
            if (target := self._target(channel["target"])) is None:
                arrays = {"input": input_accessor(times[sampler["input"]])}
                arrays["output"] = self._accessors.carried(sampler["output"])
                others.append((self._keep(channel, place), self._keep(sampler, place) | arrays))
                continue
            if target in found:
                warn(f"{self._path}: clip {name!r} keys the {target[1]} of nodes[{target[0]}] twice; kept the last")
            found[target] = self._tracks(*target, times[sampler["input"]], sampler)
            if len(channel) > 2 or "extras" in sampler or "extensions" in sampler:
                rest = without(channel, "sampler", "target"), without(sampler, "input", "output", "interpolation")
                notes[target] = self._keep(rest[0], place), self._keep(rest[1], place)
        tracks = tuple(track for group in found.values() for track in group)
        self._check_values(tracks)
        heading, events, root_motion = read_extras(without(animation, "channels", "samplers"), name)
        carried = {KEY: ClipData(self._token, name, self._keep(heading, place), tuple(others), notes)}
        extras = {"events": tuple(sorted(events)), "root_motion": root_motion}
        return trusted(Clip, skeleton=self._rig.skeleton, tracks=tracks, name=name, carried=carried, **extras)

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

    def _tracks(self, node: int, path: str, times: Floats, sampler: Json) -> list[Track]:
        mode = _MODES[sampler.get("interpolation", "LINEAR")]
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

    def _from_zero(self, inputs: set[int], name: str) -> dict[int, Floats]:
        """The times in each of a clip's input accessors."""
        found = {index: self._key_times(index) for index in inputs}
        if (start := min((times[0] for times in found.values()), default=0)) >= 0:
            return found
        warn(f"{self._path}: clip {name!r} began at {start:g} s, and was moved to begin at 0")
        return {index: frozen(times - start, np.float64) for index, times in found.items()}

    def _key_times(self, index: int) -> Floats:
        if (times := self._times.get(index)) is None:
            given = self._accessors.floats(index, "SCALAR", "key times")
            if (times := self._spellings.get(spelling := given.tobytes())) is None:
                times = checked(f"the key times in accessors[{index}]", given[:, 0], (None,), np.float64)
                if not len(times) or (times[1:] < times[:-1]).any():
                    raise InvalidValueError(f"accessors[{index}] must hold one key time or more, in rising order")
            self._times[index] = self._spellings[spelling] = times
        return times

    def _check_values(self, tracks: Sequence[Track]) -> None:
        try:
            _check_together(tracks)
        except InvalidValueError:
            skeleton = self._rig.skeleton
            for track in tracks:
                names = skeleton.morph_names if track.channel == "weight" else skeleton.names
                _check_together([track], f"the {track.channel} keys of {names[track.target]!r:.60}")
            raise


def _track(channel: str, target: int, times: Floats, values: Floats, mode: str) -> Track:
    tangents = None
    if mode == "cubic":
        triples = values.reshape(len(times), 3, -1)
        values, tangents = frozen(triples[:, 1], np.float32), frozen(triples[:, ::2], np.float32)
    return trusted(
        Track, channel=channel, target=target, times=times, values=values, interpolation=mode, tangents=tangents
    )


def _check_together(tracks: Sequence[Track], what: str = "keys") -> None:
    arrays = [track.values for track in tracks] + [track.tangents for track in tracks if track.tangents is not None]
    if arrays:
        finite(what, np.concatenate(arrays, axis=None))
    if rotations := [track.values for track in tracks if track.channel == "rotation"]:
        check_rotations(what, np.concatenate(rotations))
