"""Left for right."""

from dataclasses import replace

import numpy as np

from supple.maths import quaternion, vector
from supple.maths.arrays import Floats
from supple.maths.vector import FORWARD, LEFT
from supple.model import Clip, Event, Skeleton, Track, Trajectory
from supple.model.anatomy import Anatomy
from supple.model.roles import is_humanoid
from supple.model.stance import standing_pose
from supple.motion.edits.counterparts import joint_counterparts, morph_counterparts, other_side_of_event
from supple.motion.edits.frames import edit

_EVEN_ENOUGH = np.radians(8)  # a rest pose that is this near to symmetric is taken to be so


@edit
def mirror(clip: Clip) -> Clip:
    """The clip as in a mirror, with the author's keys. Morphs and events named for a side change sides too."""
    skeleton, path = clip.skeleton, clip.root_motion
    anatomy = Anatomy(standing_pose(skeleton, clip)) if is_humanoid(skeleton.humanoid) else None
    normal = _normal(skeleton, anatomy)
    images, morphs = joint_counterparts(skeleton, normal), morph_counterparts(skeleton)
    reflection = _Reflection(skeleton, images, _flips(skeleton, images, normal, anatomy))

    # A joint at rest needs a track where its image would not be at rest.
    keyed = {track.target for track in clip.tracks if track.channel == "rotation"}
    held = [
        Track("rotation", j, np.unique([0, clip.duration]), [skeleton.rotations[j]] * (1 + bool(clip.duration)))
        for j in images
        if j not in keyed
    ]
    held = [
        track
        for track in map(reflection.track, held)
        if abs(vector.dot(track.values[0], skeleton.rotations[track.target])) < 1 - 1e-6
    ]
    tracks = [
        replace(track, target=morphs[track.target]) if track.channel == "weight" else reflection.track(track)
        for track in clip.tracks
    ]
    return replace(
        clip,
        tracks=tracks + held,
        events=[Event(event.time, other_side_of_event(event.name)) for event in clip.events],
        root_motion=path and Trajectory(path.times, path.translations * (1 - 2 * normal), -path.headings),
    )


class _Reflection:
    """A reflection is a half turn about the mirror's normal with every vector negated, so quaternions can do it.

    `flips[joint]` is that half turn as it takes the image's axes to the joint's. The last is for the roots' parent.
    """

    def __init__(self, skeleton: Skeleton, images: dict[int, int], flips: Floats) -> None:
        self._skeleton, self._images, self._flips = skeleton, images, flips

    def track(self, track: Track) -> Track:
        """The track that a joint's image gets. Every step is linear, so tangents go the way of values."""
        skeleton, joint = self._skeleton, track.target
        if (image := self._images.get(joint)) is None:
            return track
        own, parents = self._flips[joint], quaternion.inverse(self._flips[skeleton.parents[joint]])

        def mapped(values: Floats) -> Floats:
            if track.channel == "rotation":
                turns = quaternion.multiply(parents, quaternion.multiply(values * skeleton._mirroring[joint], own))
                turns *= skeleton._mirroring[image]
                return turns
            if track.channel == "translation":
                return -quaternion.rotate(parents, values)
            return values[..., np.abs(quaternion.to_matrix(own)).argmax(0)]

        values = mapped(track.values)
        if track.channel != "rotation" and skeleton.parents[joint] >= 0:  # bones keep their own lengths
            rest = skeleton.offsets if track.channel == "translation" else skeleton.scales
            values = values - mapped(rest[joint]) + rest[image]
        tangents = None if track.tangents is None else mapped(track.tangents)
        return Track(track.channel, image, track.times, values, track.interpolation, tangents)


def _normal(skeleton: Skeleton, anatomy: Anatomy | None) -> Floats:
    """The axis across the figure at rest: X, unless it is plainly Z."""
    if anatomy:
        across = np.abs(np.subtract(*anatomy.both("UpperLeg")))
        return FORWARD if anatomy.standing is skeleton.rest and across[2] > across[0] else LEFT
    places = skeleton.rest.positions()[:1000]
    places = places - np.median(places, axis=0)
    x, z = (vector.length(places[:, None] - places * (1 - 2 * axis)).min(1).mean() for axis in (LEFT, FORWARD))
    return FORWARD if z < 0.3 * x else LEFT


def _flips(skeleton: Skeleton, images: dict[int, int], normal: Floats, anatomy: Anatomy | None) -> Floats:
    """(joint + 1, 4): from the rest pose where that is symmetric, and else from the T-pose."""
    others = [images.get(joint, joint) for joint in range(len(skeleton))]

    def across(orientations: Floats, axis: Floats) -> Floats:
        return quaternion.relative(orientations, quaternion.multiply([*axis, 0], orientations[others]))

    flips = across(skeleton.rest.orientations().astype(np.float64), normal)
    if anatomy:
        body = skeleton.subtree(anatomy.joints["hips"])
        measured = across(anatomy.t_pose, LEFT)[body]
        if anatomy.standing is skeleton.rest:
            uneven = quaternion.angle(quaternion.relative(flips[body], measured)) > _EVEN_ENOUGH
            flips[body] = np.where(uneven[:, None], measured, flips[body])
        else:  # measured in the motion, so roughly; such rigs lay their bones along axes
            turns = quaternion.quarter_turns()
            flips[body] = turns[np.abs(measured @ turns.T).argmax(1)]
    return np.vstack([flips, [*normal, 0]])
