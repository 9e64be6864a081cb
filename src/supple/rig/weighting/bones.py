"""The line segments that stand for a skeleton's joints when skin is shared among them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from supple.maths import vector
from supple.maths.arrays import Bools, Floats, Ints
from supple.rig.rays import ENCLOSED, Rays

_STUB = 0.3  # a bone that is a smaller share of another is too short to count
_IN_THE_WAY = 0.7  # the squared cosine within which a joint is ahead
_INSET = 0.8  # of the way to the skin, to which a last bone reaches


@dataclass(frozen=True, eq=False)
class Bones:
    """Segments (segment, 3), each of one of the joints that deform; `owners` (segment,) count among those."""

    starts: Floats
    ends: Floats
    owners: Ints
    last: Bools  # (joint,): whether no other that deforms hangs from it

    @staticmethod
    def of(parents: Sequence[int], places: Floats, joints: Sequence[int], rays: Rays) -> Bones:
        """A joint's bones lead to the next joints that deform; with none, to its tip, or on to near the skin."""
        column = {joint: i for i, joint in enumerate(joints)}
        holders = list(parents)  # the nearest joint above that deforms
        for joint, parent in enumerate(parents):
            holders[joint] = parent if parent < 0 or parent in column else holders[parent]
        segments = []
        for joint in joints:
            place, below = places[joint], [other for other, holder in enumerate(holders) if holder == joint]
            below = [other for other in below if vector.length(places[other] - place) > 1e-4 * rays.size]
            ends = [places[other] for other in below if other in column]
            if not ends:
                tip = _tip(parents, places, joint, rays)
                # A child that is next to the joint is a socket or a prop, and marks no end.
                marks = [places[other] for other in below if parents[other] == joint]
                marks = [mark for mark in marks if vector.length(mark - place) > _STUB * vector.length(tip - place)]
                ends = [mark for mark in marks if rays.encloses(place, mark)] or [tip]
            segments += [(place, end, column[joint]) for end in ends]
        starts, stops, owners = map(np.array, zip(*segments, strict=True))
        return Bones(starts, stops, owners, ~np.isin(joints, [holders[joint] for joint in joints]))

    @property
    def spans(self) -> Floats:
        """(joint, 3): the mean of each one's segments."""
        sums = np.zeros((self.owners[-1] + 1, 3))
        np.add.at(sums, self.owners, self.ends - self.starts)
        means: Floats = sums / np.bincount(self.owners)[:, None]
        return means

    def nearest(self, points: Floats) -> Floats:
        """(n, segment, 3): the way from `points` (n, 1, 3) to the nearest place on each segment."""
        start, bone = self.starts, self.ends - self.starts
        share = np.clip(vector.dot(points - start, bone) / np.maximum(vector.dot(bone, bone), 1e-300), 0, 1)
        way: Floats = start + share[..., None] * bone - points
        return way


def deforming(parents: Sequence[int], places: Floats, rays: Rays) -> list[int]:
    """The joints that are inside the mesh, but for tips: last joints that have little of it beyond them."""
    ways, chosen = _sphere(60), []
    for joint, (parent, place) in enumerate(zip(parents, places, strict=True)):
        room = rays.distances(np.broadcast_to(place, ways.shape), ways)[0]
        bone = place - places[parent] if parent >= 0 and joint not in parents else None
        beyond = np.inf if bone is None else vector.length(_tip(parents, places, joint, rays) - place)
        if np.isfinite(room).mean() > ENCLOSED and (bone is None or beyond > _STUB * vector.length(bone)):
            chosen.append(joint)
    return chosen or list(range(len(parents)))


def _tip(parents: Sequence[int], places: Floats, joint: int, rays: Rays) -> Floats:
    """Where a last bone ends: in the roomiest direction that does not lead back, the straighter the better."""
    line = [joint]
    while parents[line[-1]] >= 0:
        line.append(parents[line[-1]])
    back = places[line] - places[joint]
    back = back[vector.length(back) > 1e-4 * rays.size]
    onward = -vector.normalize(back[0]) if len(back) else vector.UP
    ways = np.vstack([onward, _sphere(200)])
    # It may not run on past another joint, as a foot's could up the leg.
    others = places - places[joint]
    squares, ahead = vector.dot(others, others), ways @ others.T
    past = np.where((ahead > 1e-4 * rays.size) & (ahead**2 > _IN_THE_WAY * squares), ahead, np.inf)
    past = np.delete(past, [other for other, parent in enumerate(parents) if parent == joint], axis=1).min(1)
    room = np.minimum(rays.room(places[joint], ways), past)
    best = np.argmax(room * np.maximum(ways @ onward + 0.3, 0))
    tip: Floats = places[joint] + _INSET * room[best] * ways[best]
    return tip


def _sphere(count: int) -> Floats:
    """Evenly spread directions, the same when mirrored in X."""
    height, turn = (np.arange(count // 2) + 0.5) / (count // 2), np.arange(count // 2) * np.pi * (3 - np.sqrt(5))
    half = vector.stack(height, np.sqrt(1 - height**2) * np.cos(turn), np.sqrt(1 - height**2) * np.sin(turn))
    return np.vstack([half, half * (-1, 1, 1)])
