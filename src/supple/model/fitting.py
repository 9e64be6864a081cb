"""Moving a clip between two files' versions of one rig, which differ only in the joints that they add."""

from dataclasses import replace

import numpy as np

from supple.model.clip import Clip
from supple.model.skeleton import Skeleton, same_rest


def fitted(clip: Clip, skeleton: Skeleton) -> Clip | None:
    """`clip` on `skeleton` as it is, or None unless all that it moves is there, with the same parents and rest pose."""
    source = clip.skeleton
    if source.matches(skeleton):
        return replace(clip, skeleton=skeleton)
    joints, morphs = ({name: i for i, name in enumerate(names)} for names in (skeleton.names, skeleton.morph_names))
    places = np.array([*(joints.get(name, -2) for name in source.names), -1])
    theirs = np.flatnonzero(places[:-1] >= 0)
    ours = places[theirs]
    needed = [track.target for track in clip.tracks if track.channel != "weight"]
    needed += [source.index(name) for name in source.humanoid.values()]
    if (
        not needed
        or (places[needed] < 0).any()
        or not np.array_equal(places[source.parents[theirs]], skeleton.parents[ours])
    ):
        return None
    if not same_rest(source, theirs, skeleton, ours):
        return None
    targets = [
        morphs.get(source.morph_names[track.target]) if track.channel == "weight" else places[track.target]
        for track in clip.tracks
    ]
    tracks = [replace(track, target=to) for track, to in zip(clip.tracks, targets, strict=True) if to is not None]
    return replace(clip, skeleton=skeleton, tracks=tracks)
