"""Correcting a retargeted pose's arms for the target's bulk, and for the width of its shoulders."""

import numpy as np

from supple.maths import curves, vector
from supple.maths.arrays import Floats
from supple.model import Pose
from supple.model.anatomy import ARMS, Anatomy
from supple.motion.hands.arms import PALM, Arms
from supple.motion.hands.correction import Demands, corrected
from supple.motion.hands.figure import Figure, Posed
from supple.motion.hands.steps import Steps
from supple.motion.performance import Performance

_TOUCHING, _APART = 0.25, 0.5  # between the source's palms, in arms
_WRISTS_APART = 0.8  # arms; then so are the palms, however the hands are turned
_SLACK = 0.025  # arms; a solid stands a little proud of the skin
_HOLD = 0.06  # seconds by which a touch is drawn out, so that a quick clap is met in full


def keep_hands(pose: Pose, figure: Figure, source: Performance) -> Pose:
    """`pose` (frame,) with its arms no deeper in its body than the source's were, and its hands together as they were.

    The hands keep their orientations. Frames that are not near to one in need are left exactly as they are.
    """
    steps = Steps(source)
    ours, length = figure.posed(pose[steps.frames]), figure.arms.length
    depths, may_touch = ours.depths(), _has_hands(figure.anatomy) and _wrists_meet(source)
    if not may_touch and depths.max() <= _SLACK * length:
        return pose
    performer = Figure(source.anatomy)
    theirs = performer.posed(source.pose[steps.frames])
    allowed = (theirs.depths() / performer.arms.length + _SLACK) * length
    their_gaps, gaps = _gaps(theirs), _gaps(ours)
    closeness = curves.smoothstep(vector.length(their_gaps) / performer.arms.length, _APART, _TOUCHING) * may_touch
    if closeness.any():
        closeness = steps.covered(closeness, _HOLD)
        gaps += closeness[:, None] * (_scaled(their_gaps, performer.arms, figure.arms) - gaps)
    unmet = (depths > allowed).any((1, 2)) | (closeness > 0)
    return corrected(pose, figure, ours, Demands(allowed, gaps, closeness, unmet), steps) if unmet.any() else pose


def _has_hands(anatomy: Anatomy) -> bool:
    return all(arm.end in anatomy.joints for arm in ARMS)


def _wrists_meet(source: Performance) -> bool:
    """A quick test of whether the hands may ever touch."""
    if not _has_hands(source.anatomy):
        return False
    joints, (left, right) = source.anatomy.joints, ARMS
    arm = np.diff(source.places[0, [joints[left.upper], joints[left.lower], joints[left.end]]], axis=0)
    gaps = source.places[:, joints[left.end]] - source.places[:, joints[right.end]]
    return bool(vector.length(gaps).min() < _WRISTS_APART * vector.length(arm).sum())


def _gaps(figure: Posed) -> Floats:
    """(step, 3): from the right palm to the left."""
    return figure.points[:, 0, PALM].astype(np.float64) - figure.points[:, 1, PALM]


def _scaled(gaps: Floats, theirs: Arms, ours: Arms) -> Floats:
    """Their `gaps` (step, 3) between palms, for hands as long and as thick as ours."""
    scale, their_radius = ours.hand / theirs.hand, theirs.radii[:, PALM].mean()
    padding = max(2 * (ours.radii[:, PALM].mean() - scale * their_radius), 0)
    scaled: Floats = gaps * (scale + padding / np.hypot(vector.length(gaps), their_radius))[:, None]
    return scaled
