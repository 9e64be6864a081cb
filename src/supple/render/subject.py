"""A character in a clip, as a photographer sizes it up: where it goes, which way it faces, and what it stands on."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import ArrayLike

from supple.maths import curves, vector
from supple.maths.arrays import Floats
from supple.maths.vector import LEVEL, UP
from supple.model import Character, Clip, Mesh, Morphs, Placement, Pose
from supple.model.deform import deform, picked
from supple.model.roles import is_humanoid
from supple.model.stance import pair
from supple.render.sticks import Bones, has_surface
from supple.render.things import Figure

_RATE = 30  # looks a second
_MOST_LOOKS = 100_000
_CHUNK = 128
_LANDSCAPE = 3  # times the size of what moves
_FOLLOW, _CLIMB = 0.45, 1.2  # seconds over which the path is smoothed, along the ground and upward
_AXES = np.concatenate([np.eye(3), -np.eye(3)])
_PROBES = np.concatenate([_AXES, np.array(np.meshgrid(*[(-1, 1)] * 3)).reshape(3, -1).T])


class Subject:
    """A character that plays a clip, or stands at rest. Places are in the world, into which root motion carries it.

    Attributes:
        times: (look,) seconds at which it was looked at.
        low: (look, 3) the least corner of the box round it.
        high: (look, 3) the opposite one.
        size: the usual length of that box's longest side, by which all thresholds scale.
    """

    def __init__(self, character: Character, clip: Clip | None) -> None:
        self.character, self.clip, self.duration = character, clip, clip.duration if clip else 0.0
        self.bones = Bones.of(character)
        self._samples = [_outermost(mesh) for mesh in character.meshes if len(mesh.triangles)]
        self._samples = _without_landscape(self._samples, self.pose(np.linspace(0, self.duration, 16))[0])
        self.times = np.linspace(0, self.duration, min(math.ceil(self.duration * _RATE), _MOST_LOOKS) + 1)
        measures = [[points.min(1), points.max(1), points.mean(1)] for points in self._outlines(self.times)]
        self.low, self.high, self._middles = np.concatenate(measures, axis=1)
        self.size = float(np.median((self.high - self.low).max(1)) or (self.high - self.low).max() or 1)

    def pose(self, times: ArrayLike) -> tuple[Pose, Placement]:
        """At `times` within the clip."""
        clip, rest = self.clip or Clip(self.character.skeleton, ()), Placement(heading=np.zeros(np.shape(times)))
        return clip.sample(times), clip.root_motion.sample(times) if clip.root_motion else rest

    def figure(self, time: float) -> Figure:
        """At any time: a cycle goes on past its ends, and any other clip holds them."""
        within, shift = self._wrapped(time)
        pose, placement = self.pose(within)
        return Figure(self.character, pose, Placement(placement.translation + shift, placement.heading))

    def places(self, times: ArrayLike, joints: list[int]) -> Floats:
        """(..., joint, 3): where some joints are at any `times` (...)."""
        within, shift = self._wrapped(times)
        return self._places(within, joints) + shift[..., None, :]

    def reach(self, directions: Floats, times: Floats) -> Floats:
        """(time, n): how far from the origin it reaches along each of `directions` (n, 3)."""
        return np.concatenate([(directions @ points.swapaxes(1, 2)).max(2) for points in self._outlines(times)])

    def track(self, times: ArrayLike) -> Floats:
        """(..., 3): a point that goes along with it, without its bobbing and swaying."""
        within, shift = self._wrapped(times)
        return vector.stack(*(np.interp(within, self.times, axis) for axis in self._path.T)) + shift

    @cached_property
    def lap(self) -> Floats | None:
        """(3,): how far it travels, if the clip ends in the pose in which it began; otherwise None."""
        first, last = next(self._outlines(self.times[[0, -1]]))
        travel: Floats = (last - first).mean(0) * LEVEL
        closed = self.duration > 0 and vector.length(last - first - travel).max() < 0.02 * self.size
        return travel * (vector.length(travel) > 0.02 * self.size) if closed else None

    @cached_property
    def facing(self) -> float:
        """The heading of its front. A humanoid's is where it mostly faces, or first faces if it turns right round."""
        skeleton = self.character.skeleton
        if not is_humanoid(skeleton.humanoid):
            return float(self.pose(0.0)[1].heading)
        times = np.linspace(0, self.duration, 64)
        places = self._places(times, pair(skeleton, "UpperLeg") + pair(skeleton, "UpperArm"))
        lefts = vector.normalize((places[:, 0::2] - places[:, 1::2]).sum(1)) * LEVEL
        left = lefts.mean(0) if vector.length(lefts.mean(0)) > 0.5 else lefts[:4].mean(0)
        heading = math.atan2(-left[2], left[0])
        square = round(heading / (math.pi / 2)) * math.pi / 2
        return square if abs(heading - square) < math.radians(15) else heading

    @cached_property
    def ground(self) -> float:
        """Zero; or the lowest that it goes, if it is plainly not made to stand at that height."""
        lowest, near = self.low[:, 1], 0.1 * self.size
        at_rest = self._outline(self.character.skeleton.rest[None])[..., 1].min()
        hangs = lowest.min() > near and not (has_surface(self.character) and abs(at_rest) < near)
        # A humanoid that sinks a little has a fault, which should be seen.
        buried = np.median(lowest) < -near * (1 if is_humanoid(self.character.skeleton.humanoid) else 0.3)
        return float(lowest.min()) if hangs or buried else 0.0

    @cached_property
    def _path(self) -> Floats:
        skeleton = self.character.skeleton
        body = self._middles
        if is_humanoid(skeleton.humanoid):
            hips = [skeleton.index(skeleton.humanoid["hips"])]
            body = np.concatenate([self._places(times, hips)[:, 0] for times in _chunks(self.times)])
        if self.lap is not None:
            steady = np.linspace(0, 1, len(body))[:, None] * self.lap
            if np.ptp((body - steady) * LEVEL, axis=0).max() < self.size:
                through: Floats = steady + (body - steady).mean(0)
                return through
        rate = (len(body) - 1) / (self.duration or 1)
        along, upward = curves.smooth(body, _FOLLOW * rate), curves.smooth(body, _CLIMB * rate, level=True)
        travels, climbs = np.ptp(along * LEVEL, axis=0).max() > 0.4 * self.size, np.ptp(upward[:, 1]) > 0.6 * self.size
        still = np.broadcast_to(body.mean(0), body.shape)
        path: Floats = (along if travels else still) * LEVEL + (upward if climbs else still) * UP
        return path

    def _wrapped(self, times: ArrayLike) -> tuple[Floats, Floats]:
        """Times within the clip, and how far the laps before them have gone (..., 3)."""
        times = np.asarray(times, np.float64)
        within = np.clip(times, 0, self.duration)
        if self.lap is None:
            return within, np.zeros((*times.shape, 3))
        laps = np.where(within == times, 0, np.floor(times / self.duration))
        return times - laps * self.duration, laps[..., None] * self.lap

    def _places(self, times: Floats, joints: list[int]) -> Floats:
        pose, placement = self.pose(times)
        return placement[..., None].to_world(pose.positions(joints).astype(np.float64))

    def _outlines(self, times: Floats) -> Iterator[Floats]:
        """(time, point, 3) for a few of `times` at once, so that a long clip takes little memory."""
        for chunk in _chunks(times):
            pose, placement = self.pose(chunk)
            matrices = placement.matrices()
            yield self._outline(pose) @ matrices[:, :3, :3].swapaxes(1, 2) + matrices[:, None, :3, 3]

    def _outline(self, pose: Pose) -> Floats:
        """(pose, point, 3): enough points in model space to show how far it reaches."""
        if self._samples:
            return np.concatenate([deform(mesh, pose).positions for mesh in self._samples], axis=1)
        if not len(self.bones.joints):
            return np.zeros((len(pose), 1, 3))
        centres, radii = self.bones.balls(pose.positions())
        points: Floats = centres[:, :, None] + radii[..., None, None] * _AXES
        return points.reshape(len(pose), -1, 3)


def _chunks(times: Floats) -> list[Floats]:
    return [times[start : start + _CHUNK] for start in range(0, len(times), _CHUNK)]


def _without_landscape(meshes: list[Mesh], poses: Pose) -> list[Mesh]:
    """What stands still is left out, if something far smaller travels over it."""
    outlines = [deform(mesh, poses).positions for mesh in meshes]
    moves = [bool(np.ptp(points, axis=0).any()) for points in outlines]
    if all(moves) or not any(moves):
        return meshes
    mover, everything = np.hstack(list(compress(outlines, moves))), np.hstack(outlines)
    size, travel = np.ptp(mover[0], axis=0).max(), np.ptp(mover.mean(1), axis=0).max()
    is_lost = travel > size and np.ptp(everything[0], axis=0).max() > _LANDSCAPE * size
    return list(compress(meshes, moves)) if is_lost else meshes


def _outermost(mesh: Mesh) -> Mesh:
    """The vertices that stick out most on each joint, and those that each morph target pushes furthest."""
    drawn, morphs = np.unique(mesh.triangles), mesh.morphs
    slots, points = mesh.binding._heaviest_slots[drawn], mesh.positions[drawn]
    groups = [np.flatnonzero(slots == slot) for slot in np.unique(slots)]
    found = [group[(_PROBES @ points[group].T).argmax(1)] for group in groups]
    for target in morphs.positions if morphs else ():
        found += [(_PROBES @ (points + target[drawn]).T).argmax(1), (_PROBES @ target[drawn].T).argmax(1)]
    chosen = drawn[np.unique(found)]
    return replace(picked(mesh, chosen), morphs=morphs and Morphs(morphs.indices, morphs.positions[:, chosen]))
