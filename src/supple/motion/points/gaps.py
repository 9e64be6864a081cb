"""Filling in the points that were not seen, or were seen where they cannot have been."""

import numpy as np

from supple.errors import warn
from supple.maths import curves, quaternion, vector
from supple.maths.arrays import Bools, Floats
from supple.motion.points import trees
from supple.motion.points.arrays import seen
from supple.motion.points.body import Body

_STRAY = 0.4  # of a bone's length
_STRAY_SPREADS = 6.0


def without_strays(places: Floats, body: Body) -> Floats:
    """`places` (frame, joint, 3) with gaps where a limb's bone is far from its length."""
    places = places.copy()
    for top, end in zip(*body.steady_bones(), strict=True) if body.marks else ():
        lengths = vector.length(places[:, end] - places[:, top])
        if len(known := lengths[~np.isnan(lengths)]):
            usual = curves.median(known)
            allowed = max(_STRAY * usual, _STRAY_SPREADS * curves.median(np.abs(known - usual)))
            places[np.abs(lengths - usual) > allowed, end] = np.nan
    return places


def filled(places: Floats, body: Body) -> Floats:
    """`places` with no gaps in the given joints. A lost point goes along with the trunk, and keeps to its bone."""
    given = [joint for joint, point in enumerate(body.points) if point >= 0]
    if seen(places[:, given]).all():
        return places
    places = places.copy()
    anchors = body.pair("UpperLeg") + body.pair("UpperArm") or [0]
    travel = _travel(places[:, anchors])
    for joint in anchors:
        places[:, joint] = travel + interpolated(places[:, joint] - travel)
    turn: Floats = quaternion.IDENTITY
    if body.marks:
        rise, hips, shoulders = body.trunk(places)
        turn = quaternion.from_frame(rise, hips + shoulders)
    for joint in given:
        if (known := seen(places[:, joint])).all():
            continue
        parent = next((j for j in trees.line(body.parents, joint)[1:] if body.points[j] >= 0), None)
        start = places[:, anchors].mean(1) if parent is None else places[:, parent]
        bone = quaternion.rotate(quaternion.inverse(turn), np.nan_to_num(places[:, joint] - start))
        bone = interpolated(np.where(known[:, None], np.column_stack([bone, vector.length(bone)]), np.nan))
        guess = start + quaternion.rotate(turn, vector.normalize(bone[:, :3]) * bone[:, 3:])
        places[~known, joint] = guess[~known]
    return places


def interpolated(track: Floats) -> Floats:
    """`track` (frame, n) with its NaNs bridged by a curve that does not overshoot, and its ends held."""
    known = seen(track)
    frames, values, out = np.flatnonzero(known).astype(float), track[known], track.copy()
    if len(frames) < len(track):
        slopes = np.repeat(curves.smooth_slopes(frames, values)[:, None], 2, axis=1)
        out[~known] = curves.hermite(frames, values, slopes, np.flatnonzero(~known).astype(float))[0]
    return out


def report(missing: Bools, strays: Bools, body: Body, fps: float) -> None:
    """Warn of what was filled in, given as (frame, joint)."""
    given = np.array(body.points) >= 0
    gaps = (missing | strays) & given
    if not gaps.any():
        return
    length, start, joint = max(
        (end - start, -start, -joint)
        for joint, flags in enumerate(gaps.T)
        for start, end in curves.runs(flags).tolist()
    )
    kinds = {"missing": int((missing & given).sum()), "stray": int(strays.sum())}
    counts = " and ".join(f"{count:,} {kind}" for kind, count in kinds.items() if count)
    warn(
        f"filled in {counts} of {gaps[:, given].size:,} points; the longest gap is {length / fps:.2f} s, "
        f"in {body.names[-joint]} from frame {-start}"
    )


def _travel(anchors: Floats) -> Floats:
    """(frame, 3): the summed mean steps of whichever `anchors` (frame, n, 3) are seen at both ends of each."""
    steps = np.diff(anchors, axis=0)
    counts = seen(steps).sum(1)
    if not counts.any():
        return np.zeros((len(anchors), 3))
    mean = np.nansum(steps, axis=1) / np.where(counts, counts, np.nan)[:, None]
    return np.concatenate([np.zeros((1, 3)), interpolated(mean).cumsum(0)])
