"""Clips as animations."""

import re
from dataclasses import replace
from itertools import compress

import numpy as np

from supple.errors import warn
from supple.formats.gltf.carried import ClipData, carried_by
from supple.formats.gltf.clip_extras import with_extras
from supple.formats.gltf.extensions import POINTER
from supple.formats.gltf.keys import GRID, Keys, input_accessor, jumps_on_time, on_grid, track_keys, weight_keys
from supple.formats.gltf.store import Store
from supple.formats.gltf.tree import Json, dig, pointed_at, without
from supple.formats.gltf.write_nodes import Nodes
from supple.formats.gltf.write_primitive import unit_length
from supple.maths import quaternion
from supple.maths.arrays import Floats
from supple.model import Clip, Track
from supple.model.track import Interpolation

_MODES = {"step": {"interpolation": "STEP"}, "linear": {}, "cubic": {"interpolation": "CUBICSPLINE"}}
_PROPERTY = re.compile(r"/[^/]*(/[0-9]+)?$")  # the end of a pointer, such as /yfov or /weights/2


class Animations:
    """Makes the animations for a `document` that is otherwise whole. `morphs` are those of each node."""

    def __init__(
        self, document: Json, token: str | None, nodes: Nodes, morphs: dict[int, list[int]], store: Store
    ) -> None:
        self._document, self._token, self._nodes, self._morphs, self._store = document, token, nodes, morphs, store
        self._originals = {node: original for original, node in nodes.of_original.items()}
        self._inputs: dict[tuple[int, str], tuple[int, Floats]] = {}  # each array is held, so its id stays its own

    def animation(self, clip: Clip) -> Json | None:
        """The animation for `clip`, or None if there is not even a node for it to hold still."""
        data = carried_by(clip.carried, ClipData)
        own = data if data and data.token == self._token else None
        keys, others = self._joint_keys(clip) | self._weight_keys(clip), self._others(clip, data)
        if not keys and not others:  # an animation must have a channel
            if not len(clip.skeleton):
                warn(f"dropped clip {clip.name!r}: its skeleton has no joints")
                return None
            still = np.repeat(clip.skeleton.offsets[:1], 2 if clip.duration else 1, axis=0)
            keys[self._nodes.of_joint[0], "translation"] = Keys(np.unique([0, clip.duration]), still, "linear")
        channels, samplers = self._channels(keys, own)
        for channel, sampler in self._store.resolved(others):
            channels.append(channel | {"sampler": len(samplers)})
            samplers.append(sampler)
        spec = self._store.resolved(own.animation if own else without(data.animation, "extensions") if data else {})
        if not own or clip.name != own.name:
            spec["name"] = clip.name
        return {**with_extras(spec, clip), "channels": channels, "samplers": samplers}

    def _joint_keys(self, clip: Clip) -> dict[tuple[int, str], Keys]:
        tracks, of_joint = _with_unit_rotations(clip), self._nodes.of_joint
        return {(of_joint[t.target], t.channel): track_keys(t) for t in tracks if t.channel != "weight"}

    def _weight_keys(self, clip: Clip) -> dict[tuple[int, str], Keys]:
        if not (tracks := {track.target: track for track in clip.tracks if track.channel == "weight"}):
            return {}
        moved = {node: morphs for node, morphs in self._morphs.items() if not tracks.keys().isdisjoint(morphs)}
        if lost := sorted(set(tracks).difference(*moved.values())):
            name = clip.skeleton.morph_names[lost[0]]
            warn(
                f"dropped from clip {clip.name!r} the weights of {len(lost)} morphs that no mesh has, such as {name!r}"
            )
        return {(node, "weights"): weight_keys(clip, tracks, morphs) for node, morphs in moved.items()}

    def _others(self, clip: Clip, data: ClipData | None) -> list[list[Json]]:
        """The carried channels that still have something to move."""
        if data is None:
            return []
        fits = data.token == self._token
        kept = [[channel, sampler] for channel, sampler in data.others if fits and self._exists(channel["target"])]
        if lost := len(data.others) - len(kept):
            warn(f"dropped from clip {clip.name!r} {lost} channels for things that this file does not have")
        return kept

    def _exists(self, target: Json) -> bool:
        """Whether the owner of the property that `target` points at is there; the property may have its default."""
        pointer = dig(target, "extensions", POINTER, "pointer")
        if not isinstance(pointer, str):
            return "node" not in target or self._nodes.of_original.get(target["node"]) == target["node"]
        return pointed_at(self._document, _PROPERTY.sub("", pointer)) is not None

    def _channels(self, keys: dict[tuple[int, str], Keys], own: ClipData | None) -> tuple[list[Json], list[Json]]:
        outputs = self._store.add_together(_outputs(keys))
        channels = [{"sampler": i, "target": {"node": node, "path": path}} for i, (node, path) in enumerate(keys)]
        samplers = [
            {"input": self._input(times, interpolation), "output": output, **_MODES[interpolation]}
            for (times, _, interpolation), output in zip(keys.values(), outputs, strict=True)
        ]
        if own and own.notes:
            for i, (node, path) in enumerate(keys):
                for_channel, for_sampler = own.notes.get((self._originals.get(node, -1), path), ({}, {}))
                channels[i] |= self._store.resolved(for_channel)
                samplers[i] |= self._store.resolved(for_sampler)
        return channels, samplers

    def _input(self, times: Floats, interpolation: Interpolation) -> int:
        if (key := (id(times), interpolation)) not in self._inputs:
            self._inputs[key] = self._store.add(input_accessor(jumps_on_time(times, interpolation))), times
        return self._inputs[key][0]


def _outputs(keys: dict[tuple[int, str], Keys]) -> list[Floats]:
    """Each sampler's output, as int16 where glTF allows that and nothing is lost."""
    outputs = [sampler.output for sampler in keys.values()]
    allowed = [i for i, (_, path) in enumerate(keys) if path in ("rotation", "weights")]
    for i in compress(allowed, on_grid([outputs[i] for i in allowed])):
        outputs[i] = np.rint(outputs[i] * GRID).astype("<i2")
    return outputs


def _with_unit_rotations(clip: Clip) -> list[Track]:
    """Nearly always they are so already, which one look at all of them together shows."""
    rotations = [track.values for track in clip.tracks if track.channel == "rotation"]
    identity = quaternion.IDENTITY.tolist()
    if not rotations or unit_length(together := np.concatenate(rotations), identity) is together:
        return list(clip.tracks)
    return [replace(t, values=unit_length(t.values, identity)) if t.channel == "rotation" else t for t in clip.tracks]
