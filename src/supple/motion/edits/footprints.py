"""Keeping a humanoid's feet planted while its travel is warped.

A planted foot keeps the warp of one moment for as long as it is down, and catches up in the air. So it is exactly as
still as it was, whatever the shape of its sole, and nothing changes outside the window.
"""

import numpy as np

from supple.ik import two_bone
from supple.maths import curves, quaternion, vector
from supple.maths.arrays import Bools, Floats
from supple.maths.vector import FORWARD, LEFT, LEVEL, UP
from supple.model import Clip, Placement, Pose, Trajectory
from supple.model.posing import oriented, positioned, shifted
from supple.model.stance import pair
from supple.motion.feet.contacts import Footing
from supple.motion.feet.legs import Legs
from supple.motion.performance import Performance

_CATCHING_UP = 0.25  # seconds
_SINKING = 0.05  # seconds
_STRAIGHTEST = 0.997  # of a leg's full reach
# In legs:
_MOST_SINK = 0.25
_ANKLE_HEIGHT = 0.085
_SOLE = np.linspace(-0.3, 0.9, 25)  # ahead of the ankle: wherever a foot's heel or toes might be
_STILL = 0.4  # a second


class Footprints:
    """When a clip's feet are down.

    Attributes:
        contacts: for each side, (contact, 2) the times at which the foot is put down and lifted.
        joints: those whose keys `kept` changes.
        on_the_spot: whether they slide back under a body that stays.
    """

    def __init__(self, clip: Clip) -> None:
        performance = Performance(clip)
        footing, self._anatomy = Footing.of(performance), performance.anatomy
        self.contacts = [
            _contacts(performance, side, planted) for side, planted in enumerate(footing.planted[footing.own].T)
        ]
        self._legs = [joint for part in ("UpperLeg", "LowerLeg", "Foot") for joint in pair(clip.skeleton, part)]
        self._riders = [self._anatomy.joints["hips"], *self._anatomy.loose_ends()]
        self.joints, self.on_the_spot = {*self._legs, *self._riders}, footing.on_the_spot

    def airborne(self, times: Floats) -> Floats:
        """(step,): 1 for each step between `times` in which neither foot is down, and else 0."""
        middles, (down, up) = (times[:-1] + times[1:]) / 2, np.sort(np.concatenate(self.contacts), axis=0).T
        aloft: Floats = np.searchsorted(down, middles) == np.searchsorted(up, middles)
        return aloft.astype(float)

    def stays(self, start: float, end: float) -> bool:
        """Whether a foot is down for all of this time."""
        return any(down <= start and up >= end for down, up in np.concatenate(self.contacts))

    def kept(self, poses: Pose, times: Floats, path: Placement, warp: Placement, start: float, end: float) -> Pose:
        """`poses` at `times`, stepping so as to stay planted when `warp @ path` carries them in place of `path`."""
        holds = np.stack([_holds(contacts, times, start, end) for contacts in self.contacts], axis=-1)
        own = Trajectory(times, warp.translation, warp.heading).sample(holds[0])
        moves = (warp @ path).inverse()[:, None] @ own @ path[:, None]  # (frame, side)

        legs, anatomy = Legs.of(poses), self._anatomy
        spans = moves.to_world(legs.ankles) - legs.hips
        reach = _reach(legs, vector.length(spans))
        room = np.sqrt(np.maximum(reach**2 - vector.length(spans * LEVEL) ** 2, 0))
        sink = np.clip((-spans[..., 1] - room) * curves.smoothstep(holds[1], 0.9, 1), 0, _MOST_SINK * anatomy.leg).max(
            1
        )
        edges = curves.smoothstep(np.minimum(times - start, end - times), 0, 3 * _SINKING)
        sink += edges * (curves.cover(sink, _SINKING * len(times) / times[-1]) - sink)
        spans += sink[:, None, None] * UP
        goals = legs.hips + vector.normalize(spans) * np.minimum(vector.length(spans), reach)[..., None]

        before = poses.orientations(self._legs)
        hinges = quaternion.rotate(quaternion.change(anatomy.t_pose[self._legs[:2]], before[:, :2]), LEFT)
        upper, lower = two_bone.turns(legs.hips, legs.knees, legs.ankles, goals, legs.hinges(hinges))
        after = quaternion.multiply(np.hstack([upper, lower, moves.rotation]), before)
        shift = -sink[:, None] * UP
        poses = oriented(poses, dict(zip(self._legs, after.swapaxes(0, 1), strict=True)))
        poses = shifted(poses, dict.fromkeys(self._riders, shift))
        feet = enumerate(self._legs[4:])
        return positioned(poses, {foot: goals[:, side] + shift for side, foot in feet if foot in self._riders})


def _contacts(performance: Performance, side: int, planted: Bools) -> Floats:
    """(contact, 2): the times of the `planted` frames, and of those around in which the foot rolls on heel or toe."""
    anatomy = performance.anatomy
    foot, depth = pair(anatomy.skeleton, "Foot")[side], anatomy.ankle_height() or _ANKLE_HEIGHT * anatomy.leg
    sole = _SOLE[:, None] * anatomy.leg * FORWARD - depth * UP
    points = performance.places[:, foot, None] + quaternion.rotate(performance.turn(foot)[:, None], sole)
    rolls = vector.length(np.diff(points, axis=0)).min(1) * performance.rate < _STILL * anatomy.leg
    runs = curves.runs(planted | np.append(rolls, False) | np.append(False, rolls))
    so_far = np.append(0, np.cumsum(planted))
    first, after = runs[so_far[runs[:, 1]] > so_far[runs[:, 0]]].T
    return vector.stack(performance.times[first], performance.times[after - 1])


def _holds(contacts: Floats, times: Floats, start: float, end: float) -> Floats:
    """(2, frame): the moment whose warp a foot has at `times`, and how firmly it is held to that."""
    contacts = np.clip(contacts[(contacts[:, 1] > start) & (contacts[:, 0] < end)], start, end)
    gaps = np.diff(np.concatenate([[start], contacts.ravel(), [end]]))[::2]
    fades = np.clip(gaps, 1e-9, _CATCHING_UP)
    moments, firmness = times.copy(), np.zeros(len(times))
    for (down, up), before, after in zip(contacts, fades[:-1], fades[1:], strict=True):
        if down > start or up < end:  # else it has no chance to catch up, and goes with the body
            # The middle of the contact; but nearer to the end at which there is less time to make up the difference.
            moment = down + (up - down) * before / (before + after)
            held = curves.smoothstep(times, down - before, down) * curves.smoothstep(times, up + after, up)
            moments, firmness = moments + held * (moment - times), firmness + held
    return np.stack([moments, firmness])


def _reach(legs: Legs, wanted: Floats) -> Floats:
    """(frame, side): as much of the `wanted` reach as a leg gives without its knee snapping straight."""
    full = vector.length(legs.knees - legs.hips) + vector.length(legs.ankles - legs.knees)
    now = vector.length(legs.ankles - legs.hips)
    room = np.maximum(_STRAIGHTEST * full - now, 1e-9)
    reach: Floats = now + room * np.tanh(np.maximum(wanted - now, 0) / room)
    return reach
