"""Making a cycle out of a take."""

import contextlib
from dataclasses import replace

import numpy as np

from supple.errors import NotHumanoidError, warn
from supple.maths import curves, quaternion, vector
from supple.maths.arrays import Floats, Ints
from supple.model import Character, Clip, Placement, Pose
from supple.motion.edits import planting
from supple.motion.edits.frames import changed, coasting, difference, edit, frames_of, rekeyed
from supple.motion.edits.timing import trim
from supple.motion.edits.travel import ground_track, in_place, is_cycle, movers, with_travel

_SHORTEST, _LONGEST = 0.35, 10.0  # seconds
_SEARCH_RATE = 30
_FORESIGHT = 0.08  # seconds of velocity that weigh as much as the pose
_STRAIGHT = np.radians(15)  # a cycle that turns less than this is taken to go straight
_POOR = 0.5  # a seam this share of the motion's range is no match
_EASING = 0.15  # seconds
_MOST_JOINTS = 32


@edit
def loop(clip: Clip, character: Character | None = None, *, foot_lock: bool = True) -> Clip:
    """The best cycle in the clip, closed in pose and in velocity, starting at the origin and facing +Z.

    Travel is kept. Closing the seam moves the feet a little, so a humanoid's are then locked, unless `foot_lock` is
    off or the cycle turns; the `character` gives the shape of its soles.
    """
    take = with_travel(clip)
    times, poses = frames_of(take)
    if len(times) < 4:
        return clip
    first, last = (0, len(times) - 1) if is_cycle(poses) else _best_cycle(poses, take.fps, clip.name)
    cycle, poses = trim(take, times[first], times[last]), poses[first : last + 1]
    times, track = times[first : last + 1] - times[first], ground_track(poses)
    turn = track.heading[-1] - track.heading[0]
    turn *= abs(turn) > _STRAIGHT
    facing = track.heading[0] if turn else _course(track)
    poses = Placement(track.translation[0], facing).inverse().carry(poses, movers(poses))
    cycle = rekeyed(cycle, times, _closed(poses, times, Placement(ground_track(poses).translation[-1], turn)))
    cycle = replace(cycle, events=[event for event in cycle.events if event.time < cycle.duration])
    if foot_lock and not turn:
        with contextlib.suppress(NotHumanoidError):
            cycle = planting.foot_lock(cycle, character)
    return in_place(cycle) if clip.root_motion else cycle


def _course(track: Placement) -> float:
    """The way that a figure goes, if that is plainly forward; and otherwise the way that it faces."""
    facing, travel = float(track.heading.mean()), track.translation[-1] - track.translation[0]
    x, _, z = Placement(heading=-facing).to_world(travel)
    goes_forward = abs(x) < 0.6 * z and z > 0.5 * vector.length(np.diff(track.translation, axis=0)).sum()
    return facing + float(np.arctan2(x, z)) if goes_forward else facing


def _closed(poses: Pose, times: Floats, lap: Placement) -> Pose:
    """`poses` bent so that they run into themselves when carried on by `lap`."""
    next_lap = lap.carry(poses[:2], movers(poses))
    poses = changed(poses, (times / times[-1])[:, None] * difference(poses[-1], next_lap[0]))
    next_lap = lap.carry(poses[:2], movers(poses))
    kink = (difference(next_lap[0], next_lap[1]) - difference(poses[-2], poses[-1])) / 2
    window = max(min(_EASING, times[-1] / 2), 1.5 * times[1])
    bumps = coasting(times, window) + coasting(times[-1] - times, window)
    return changed(poses, -kink * bumps / bumps[1])


def _best_cycle(poses: Pose, fps: float, name: str) -> tuple[int, int]:
    """The first and the last frame: those most alike, for how much the figure has moved in between."""
    features, stride = _features(poses, fps), max(1, round(fps / _SEARCH_RATE))
    coarse = features[::stride]
    lags = np.arange(1, min(len(coarse), round(_LONGEST * fps / stride)))
    gaps = np.full((len(lags), len(coarse)), np.nan)  # (lag, start)
    for lag in lags:
        gaps[lag - 1, :-lag] = vector.length(coarse[lag:] - coarse[:-lag])
    seconds, ranges = lags[:, None] * stride / fps, np.maximum.accumulate(gaps, axis=0)
    if seconds[-1, 0] < _SHORTEST or not np.nanmax(gaps) > 0:
        return 0, len(poses) - 1
    # Standing still matches itself well, and two cycles as well as one; neither should win.
    costs = (gaps + 0.03 * np.nanmax(gaps)) / np.maximum(ranges, 1e-12) + 0.03 * seconds
    costs += 0.2 * _worst_glitches(poses, stride, lags)
    row, start = np.unravel_index(np.nanargmin(np.where(seconds < _SHORTEST, np.nan, costs)), costs.shape)
    if gaps[row, start] > _POOR * ranges[row, start]:
        warn(f"clip {name!r} does not come back to any of its poses; all of it was bent into a cycle")
        return 0, len(poses) - 1
    near = np.arange(1 - stride, stride)
    firsts, lasts = (np.clip(frame * stride + near, 0, len(poses) - 1) for frame in (start, start + lags[row]))
    i, j = np.unravel_index(vector.length(features[firsts, None] - features[lasts]).argmin(), (len(near), len(near)))
    return int(firsts[i]), int(lasts[j])


def _worst_glitches(poses: Pose, stride: int, lags: Ints) -> Floats:
    """(lag, start): the sharpest jolt of any joint within each stretch, as a share of the sharpest of all."""
    turns = quaternion.continuous(poses.rotations)
    jolts = np.pad(vector.length(np.diff(turns, 2, axis=0)).max(1), 1)
    jolts = curves.running_max(jolts / max(float(jolts.max()), 0.05), stride)[::stride]
    ahead = np.minimum(np.arange(len(jolts)) + lags[:, None], len(jolts) - 1)
    worst: Floats = np.maximum.accumulate(np.maximum(jolts[ahead], jolts), axis=0)
    return worst


def _features(poses: Pose, fps: float) -> Floats:
    """(frame, n): joints' places and velocities from the point under the body, its heading, and the morphs."""
    skeleton, track = poses.skeleton, ground_track(poses)
    places = track.inverse()[:, None].to_world(
        poses.positions([j for top in movers(poses) for j in skeleton.subtree(top)])
    )
    places = places[:, np.linspace(0, places.shape[1] - 1, min(places.shape[1], _MOST_JOINTS)).astype(int)]
    size = max(float(np.ptp(places, axis=1).max()), float(np.ptp(places, axis=0).max()), 1e-9)
    columns = np.hstack([places.reshape(len(poses), -1) / size, poses.weights])
    columns = curves.smooth(columns, 0.015 * fps)
    travel = np.gradient(curves.smooth(track.translation, 0.05 * fps), axis=0) * fps / size
    pace = Placement(heading=-track.heading).to_world(travel)
    return np.hstack(
        [columns, _FORESIGHT * fps * np.gradient(columns, axis=0), 3 * _FORESIGHT * pace, track.heading[:, None]]
    )
