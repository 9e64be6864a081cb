"""A clip taken apart for playing: its poses, the travel that carries them, and its footfalls."""

from __future__ import annotations

import math
from collections.abc import Set
from dataclasses import dataclass, replace

import numpy as np

from supple.maths import curves, quaternion, vector
from supple.maths.arrays import Bools, Floats
from supple.model import Clip, Event, Placement, Pose
from supple.model.clip import frame_times
from supple.model.roles import SIDES, is_humanoid
from supple.model.stance import pair
from supple.motion.edits.travel import body_joint, ground_track, is_cycle, movers, with_travel
from supple.motion.feet.contacts import Footing
from supple.motion.performance import Performance

FOOTFALLS = tuple(f"{side}Foot" for side in SIDES)

_LEAST_RATE = 59.0
_SWAY = 0.25  # seconds; quicker shifts and turns of the body belong to the pose
_SLOWEST_GAIT, _SLOWEST_RUN = 0.15, 1.8  # legs a second
_LONGEST_FLIGHT = 0.6  # seconds
_TOUCH = 0.05  # legs


@dataclass(frozen=True, eq=False)
class Motion:
    """Arrays are by frame; there are two or more, evenly spaced from 0 to `duration`.

    Attributes:
        poses: without the travel.
        travel: from the origin, facing +Z.
        contacts: (frame, side), from 0 to 1.
        markers: the times by which it keeps step, rising, from a left footfall; none if it is no gait.
    """

    duration: float
    poses: Pose
    travel: Placement
    contacts: Floats
    events: tuple[Event, ...]
    markers: tuple[float, ...]

    @staticmethod
    def of(clip: Clip, axes: Set[str], *, is_take: bool = False) -> Motion:
        """With the travel along these `axes` taken out. Of a clip that `is_take`, nothing is assumed."""
        clip = with_travel(clip) if axes else clip
        times = (
            frame_times(clip.duration, clip.fps * math.ceil(_LEAST_RATE / clip.fps)) if clip.duration else np.zeros(2)
        )
        poses, feet = clip.sample(times), _Feet(clip, times)
        track = _track(poses, times, feet, axes, is_take)
        if track.translation.any() or track.heading.any():
            poses = track.inverse().carry(poses, movers(poses))
        along = np.array([axis in axes for axis in "xyz"])
        travel = track[0].inverse() @ Placement(track.translation + feet.drift * along, track.heading)
        events = tuple(clip.events)
        footfalls = [event for event in events if event.name in FOOTFALLS]
        moves = vector.length(np.diff(ground_track(clip.sample(times)).translation + feet.drift, axis=0).sum(0))
        is_gait = bool(footfalls) or moves > _SLOWEST_GAIT * feet.size * clip.duration
        events += () if footfalls else feet.footfalls
        markers = _markers(footfalls or list(feet.footfalls), clip.duration) if is_gait else ()
        return Motion(clip.duration, poses, travel, feet.contacts, events, markers)

    def backwards(self) -> Motion:
        """From its end to its start. A footfall comes as the foot is put down, so those change places with lifts."""
        events = [Event(self.duration - event.time, event.name) for event in self.events if event.time <= self.duration]
        contacts = self.contacts[::-1]
        if any(event.name in FOOTFALLS for event in events) and np.ptp(contacts, axis=0).all():
            events = [event for event in events if event.name not in FOOTFALLS]
            footfalls = _footfalls(contacts > 0.5, np.linspace(0, self.duration, len(contacts)), True)
            events += _alternating(footfalls) if self.markers else footfalls
        markers = (
            _markers([event for event in events if event.name in FOOTFALLS], self.duration) if self.markers else ()
        )
        travel = self.travel[-1].inverse() @ self.travel[::-1]
        return Motion(self.duration, self.poses[::-1], travel, contacts, tuple(events), markers)

    def there_and_back(self) -> Motion:
        """Forward and then backward. An event at either end comes once a lap."""
        frames = np.concatenate([np.arange(len(self.poses)), np.arange(len(self.poses) - 1)[::-1]])
        back = [replace(e, time=e.time + self.duration) for e in self.backwards().events if 0 < e.time < self.duration]
        return Motion(
            2 * self.duration, self.poses[frames], self.travel[frames], self.contacts[frames], (*self.events, *back), ()
        )


class _Feet:
    """What a humanoid's feet show; nothing for any other rig."""

    def __init__(self, clip: Clip, times: Floats) -> None:
        self.contacts, self.drift, self.footfalls = (
            np.zeros((len(times), 2)),
            np.zeros((len(times), 3)),
            tuple[Event, ...](),
        )
        self.extent = float(np.ptp(clip.skeleton.rest.positions(), axis=0).max())
        self.size = self.extent / 2  # or a leg's length
        if is_humanoid(clip.skeleton.humanoid):
            performance = Performance(clip)
            footing, self.size = Footing.of(performance), performance.anatomy.leg
            planted, drift = footing.planted[footing.own], footing.drift[footing.own] * self.size
            treads = _treads(footing, performance) if footing.on_the_spot else None
            if treads is not None:
                planted, self.drift = treads, drift[-1] * (times / clip.duration)[:, None]
            self.contacts = np.stack([np.interp(times, performance.times, side) for side in planted.T], axis=1)
            footfalls = _footfalls(planted, performance.times, bool(footing.own.start) or treads is not None)
            self.footfalls = tuple(footfalls if treads is None else _alternating(footfalls))


def _treads(footing: Footing, performance: Performance) -> Bools | None:
    """(frame, side): when the feet of a clip made on the spot are down; None if they do not carry it."""
    planted, heights = footing.planted[footing.own], footing.heights[footing.own]
    down = planted & (footing.ground[footing.own] == 0)
    flight = max((end - start for start, end in curves.runs(~down.any(1))), default=0) / footing.rate
    if down.any(0).all() and flight < _LONGEST_FLIGHT:
        return planted
    speed = vector.length(footing.drift[footing.own][-1]) * footing.rate / len(planted)
    falls = np.ptp(performance.both("UpperLeg")[[0, -1], :, 1].mean(1)) > 0.2 * performance.anatomy.leg
    if speed < _SLOWEST_RUN or falls or heights.min(0).max() > 2 * _TOUCH:
        return None
    return np.where(down.any(0), planted, heights < heights.min(0) + _TOUCH)  # a run may barely touch the ground


def _footfalls(planted: Floats, times: Floats, cyclic: bool) -> list[Event]:
    return sorted(
        Event(times[start], name)
        for name, flags in zip(FOOTFALLS, planted.T, strict=True)
        for start, _ in curves.runs(flags)
        if (start or (cyclic and not flags[-2])) and start < len(times) - 1
    )


def _alternating(footfalls: list[Event]) -> list[Event]:
    """Of a gait's cycle, without the second landing of a foot that scuffs or shifts."""
    return [event for i, event in enumerate(footfalls) if event.name != footfalls[i - 1].name] or footfalls


def _markers(footfalls: list[Event], duration: float) -> tuple[float, ...]:
    """Whole strides round the cycle, each a left footfall and the right one after it."""
    lefts = [event.time for event in footfalls if event.name == FOOTFALLS[0]]
    if not lefts or not duration:
        return ()
    markers = list[float]()
    for time, name in sorted(((event.time - min(lefts)) % duration, event.name) for event in footfalls):
        if name == FOOTFALLS[len(markers) % 2] and not (markers and time < markers[-1] - min(lefts) + 0.02):
            markers.append(min(lefts) + time)
    return tuple(markers[: len(markers) // 2 * 2])


def _track(poses: Pose, times: Floats, feet: _Feet, axes: Set[str], is_take: bool) -> Placement:
    """What to take out of the poses. A clip that was made at the origin facing forward is left there."""
    track, share = ground_track(poses), np.linspace(0, 1, len(times))
    rate, humanoid = (len(times) - 1) / max(times[-1], 1e-9), is_humanoid(poses.skeleton.humanoid)
    place, heading = track.translation.copy(), track.heading
    place[:, 1] = _heights(poses, humanoid)
    gone, turned = place[-1] - place[0], heading[-1] - heading[0]
    gone *= vector.length(gone) > 1e-3 * feet.size  # or an idle that all but closes would creep
    even = place[0] + share[:, None] * gone
    stays = vector.length(place - place[0]).max() < 0.6 * feet.size and vector.length(gone) < 0.05 * feet.size
    root_goes, root_turns = _root_moves(poses, feet)
    at_home = not humanoid or (not is_take and _is_at_home(track, feet, root_goes))
    settles = at_home and not (is_take or root_goes) and _changes_stance(poses, place, heading, feet)
    twists = feet.drift.any() or (root_goes and not root_turns and at_home) or _goes_straight(place, turned, feet)
    steady = not is_take and abs(turned) < np.radians(30 if twists else 5) and np.ptp(heading) < np.pi
    cyclic = steady and is_cycle(poses) and vector.length((place - even) * vector.LEVEL).max() < 0.6 * feet.size

    heading = np.full(len(times), heading.mean()) if steady or settles else curves.smooth(heading, _SWAY * rate)
    ground = (
        even
        if cyclic
        else np.broadcast_to(place[0], place.shape)
        if settles or (steady and stays)
        else curves.smooth(place, _SWAY * rate)
    )
    is_gait = cyclic and (bool(feet.drift.any()) or not stays) and np.ptp((place - even)[:, 1]) < 0.4 * feet.size
    place = ground * vector.LEVEL + (even if is_gait else place)[:, 1:2] * vector.UP
    if at_home:
        place, heading = place - place[0], heading - heading[0]
    place = (place - place[0, 1] * vector.UP) * [axis in axes for axis in "xyz"]
    return Placement(place, heading if "turn" in axes else np.zeros(len(times)))


def _is_at_home(track: Placement, feet: _Feet, root_goes: bool) -> bool:
    """Whether a clip was made about the origin, as a game's are, and not captured wherever the actor happened to be."""
    start, gone = vector.length(track.translation[0]), vector.length(track.translation[-1] - track.translation[0])
    is_near = start < (0.6 if root_goes else 0.15) * feet.size or max(start, gone) < 0.6 * feet.extent
    return bool(is_near and np.cos(track.heading[0]) > 0.3)


def _goes_straight(place: Floats, turned: float, feet: _Feet) -> bool:
    """Whether a long path bends far less than the body has `turned`, which then only swings with the stride."""
    halves = np.diff(place[[0, len(place) // 2, -1]], axis=0) * vector.LEVEL
    bend = 2 * np.angle(complex(halves[1, 2], halves[1, 0]) * complex(halves[0, 2], -halves[0, 0]))
    return bool(vector.length(halves).min() > feet.size and abs(bend) < abs(turned) / 2)


def _root_moves(poses: Pose, feet: _Feet) -> tuple[bool, bool]:
    """Whether a joint above the body ends elsewhere, and whether one ends turned, as a game's root does."""
    ends, above = poses[[0, -1]], list(poses.skeleton.ancestors(body_joint(poses.skeleton)))
    if not above:
        return False, False
    places, turns = ends.positions(above), ends.orientations(above)
    gone, turned = vector.length(places[1] - places[0]), quaternion.angle(quaternion.change(turns[0], turns[1]))
    return bool(gone.max() > 0.05 * feet.size), bool(turned.max() > np.radians(2))


def _changes_stance(poses: Pose, place: Floats, heading: Floats, feet: _Feet) -> bool:
    """Whether a clip goes to another pose on the spot, as in sitting down or taking aim, and not to another spot.

    The clip that follows such a one begins shifted and turned as this one ends, so it must not be travel as well.
    """
    if vector.length(place - place[0]).max() > 0.4 * feet.extent or np.abs(heading - heading[0]).max() > np.pi / 2:
        return False
    joints = list(poses.skeleton.humanoid.values()) or poses.skeleton.subtree(body_joint(poses.skeleton))
    first, last = poses[[0, -1]].positions(joints)
    carried = (Placement(place[-1], heading[-1]) @ Placement(place[0], heading[0]).inverse()).to_world(first)
    return bool(vector.length(last - carried).mean() > 0.4 * vector.length(carried - first).mean())


def _heights(poses: Pose, humanoid: bool) -> Floats:
    """(frame,): of a humanoid's lower ankle, so that a crouch is no descent; or else of the body."""
    joints = pair(poses.skeleton, "Foot") if humanoid else [body_joint(poses.skeleton)]
    heights: Floats = poses.positions(joints)[..., 1].min(1)
    return heights
