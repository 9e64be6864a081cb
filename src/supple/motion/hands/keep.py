"""Correcting a retargeted pose's arms for the target's bulk, and for the width of its shoulders."""

import numpy as np

from supple.maths import curves, vector
from supple.maths.arrays import Floats
from supple.model import Pose
from supple.model.anatomy import ARMS, Anatomy
from supple.motion.hands.arms import PALM, Arms
from supple.motion.hands.correction import Demands, corrected
from supple.motion.hands.figure import Figure, Posed
from supple.motion.performance import Performance

_TOUCHING, _APART = 0.25, 0.5  # between the source's palms, in arms
_WRISTS_APART = 0.8  # arms; then so are the palms, however the hands are turned
_SLACK = 0.015  # arms; a solid stands a little proud of the skin
_HOLD = 0.04  # seconds


def keep_hands(pose: Pose, figure: Figure, source: Performance) -> Pose:
    """`pose` (frame,) with its arms no deeper in its body than the source's were, and its hands together as they were.

    The hands keep their orientations. Frames that are not near to one in need are left exactly as they are.
    """
    ours, length = figure.posed(pose), figure.arms.length
    depths, may_touch = ours.depths(), _has_hands(figure.anatomy) and _wrists_meet(source)
    if not may_touch and depths.max() <= _SLACK * length:
        return pose
    performer = Figure(source.anatomy)
    theirs = performer.posed(source.pose)
    allowed = (theirs.depths() / performer.arms.length + _SLACK) * length
    their_gaps, gaps = _gaps(theirs), _gaps(ours)
    closeness = _closeness(vector.length(their_gaps) / performer.arms.length, source) * may_touch
    gaps += closeness[:, None] * (_scaled(their_gaps, performer.arms, figure.arms) - gaps)
    needy = (depths > allowed).any((1, 2)) | (closeness > 0)
    return corrected(pose, figure, ours, Demands(allowed, gaps, closeness, needy), source) if needy.any() else pose


def _has_hands(anatomy: Anatomy) -> bool:
    return all(arm.end in anatomy.joints for arm in ARMS)


def _wrists_meet(source: Performance) -> bool:
    """A quick test of whether the hands may ever touch."""
    if not _has_hands(source.anatomy):
        return False
    arm, wrists = (
        source.places[0, [source.anatomy.joints[role] for role in (ARMS[0].upper, ARMS[0].lower, ARMS[0].end)]],
        source.both("Hand"),
    )
    return bool(
        vector.length(wrists[:, 0] - wrists[:, 1]).min() < _WRISTS_APART * vector.length(np.diff(arm, axis=0)).sum()
    )


def _gaps(figure: Posed) -> Floats:
    """(frame, 3): from the right palm to the left."""
    return figure.points[:, 0, PALM].astype(np.float64) - figure.points[:, 1, PALM]


def _closeness(distances: Floats, source: Performance) -> Floats:
    """(frame,): 1 where the hands touch and 0 where they are apart; widened, so that a quick clap is met in full."""
    closeness = curves.smoothstep(distances, _APART, _TOUCHING)
    if not closeness.any():
        return closeness
    lap = 0 if source.cycle_travel is None else len(closeness) - 1
    laps = np.concatenate([closeness[:lap], closeness, closeness[1 : lap + 1]])
    return curves.cover(laps, _HOLD * source.rate)[lap : lap + len(closeness)]


def _scaled(gaps: Floats, theirs: Arms, ours: Arms) -> Floats:
    """Their `gaps` (frame, 3) between palms, for hands as long and as thick as ours."""
    scale, their_radius = ours.hand / theirs.hand, theirs.radii[:, PALM].mean()
    padding = max(2 * (ours.radii[:, PALM].mean() - scale * their_radius), 0)
    scaled: Floats = gaps * (scale + padding / np.hypot(vector.length(gaps), their_radius))[:, None]
    return scaled
