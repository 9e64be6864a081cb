"""Correcting a retargeted pose's arms for the target's bulk, and for the width of its shoulders.

The whole clip is solved at once, so every correction can ease in before it is needed.
"""

import numpy as np

from supple.maths import curves, quaternion, vector
from supple.maths.arrays import Floats, frozen
from supple.model import Pose
from supple.model.anatomy import ARMS, Anatomy
from supple.model.posing import carried_point, oriented, positioned, replaced
from supple.model.stance import pair
from supple.motion.hands.arms import PALM
from supple.motion.hands.figure import Figure, Posed
from supple.motion.performance import Performance

_TOUCHING, _APART = 0.25, 0.5  # between the source's palms, in arms
_SLACK = 0.015  # arms; a solid stands a little proud of the skin
_MOST_PUSH, _MOST_REACH = np.radians(35), np.radians(80)  # an arm's correction: to clear the body; to meet the other
_BLURS = (0.07, 0.05, 0.035)  # seconds
_HOLD = 0.04  # seconds
_NOTHING = 1e-5  # radians
_HINGES = np.array([arm.hinge for arm in ARMS])


def keep_hands(pose: Pose, figure: Figure, source: Performance) -> Pose:
    """`pose` (frame,) with its arms no deeper in its body than the source's were, and its hands together as they were.

    The hands keep their orientations. Frames that are not near to one in need are left exactly as they are.
    """
    ours, length = figure.posed(pose), figure.arms.length
    depths = ours.depths()
    if not length > 0 or (depths.max() <= _SLACK * length and not _may_touch(source)):
        return pose
    performer = Figure(source.anatomy)
    if not performer.arms.length > 0:
        return pose
    theirs = performer.posed(source.pose)
    allowed = (theirs.depths() / performer.arms.length + _SLACK) * length
    gaps, closeness = _gap(theirs), np.zeros(len(source))
    if all(arm.end in rig.joints for arm in ARMS for rig in (source.anatomy, figure.anatomy)):
        closeness = _held(curves.smoothstep(vector.length(gaps) / performer.arms.length, _APART, _TOUCHING), source)
    needy = (depths > allowed).any((1, 2)) | (closeness > 0)
    if not needy.any():
        return pose
    gaps = _gap(ours) + closeness[:, None] * (gaps * figure.arms.hand / performer.arms.hand - _gap(ours))
    return _turned(pose, figure.anatomy, _angles(pose, figure, ours, allowed, gaps, closeness, needy, source))


def _may_touch(source: Performance) -> bool:
    """A quick test, on the wrists."""
    if not all(arm.end in source.anatomy.joints for arm in ARMS):
        return False
    return bool(vector.length(np.subtract(*source.both("Hand").swapaxes(0, 1))).min() < 0.9 * source.anatomy.leg)


def _gap(figure: Posed) -> Floats:
    """(frame, 3): from the right palm to the left."""
    return figure.points[:, 0, PALM].astype(np.float64) - figure.points[:, 1, PALM]


def _held(closeness: Floats, source: Performance) -> Floats:
    """`closeness` (frame,) widened and eased, so that a clap of one frame is met in full and with no jolt."""
    if not closeness.any():
        return closeness
    lap = 0 if source.cycle_travel is None else len(closeness) - 1
    laps = np.concatenate([closeness[:lap], closeness, closeness[1 : lap + 1]])
    return curves.cover(laps, _HOLD * source.rate)[lap : lap + len(closeness)]


def _angles(
    pose: Pose,
    figure: Figure,
    body: Posed,
    allowed: Floats,
    gaps: Floats,
    closeness: Floats,
    needy: Floats,
    source: Performance,
) -> Floats:
    """(frame, side, 4): each shoulder's swing and each elbow's fold.

    Solving frame by frame meets the demands and blurring makes the result smooth. Done in turns, they give both.
    """
    from supple.motion.hands import kernels

    anatomy, angles = figure.anatomy, np.zeros((len(pose), 2, 4))
    chest = pose.orientations([anatomy.chest])
    most = _MOST_PUSH + closeness * (_MOST_REACH - _MOST_PUSH)
    demands = [frozen(array, np.float64) for array in (_hinges(pose, anatomy), allowed, gaps, closeness)]
    for blur in _BLURS:
        limits = frozen(most * (needy | angles.any((1, 2))), np.float64)
        kernels.correct(body, *demands, limits, figure.arms.length, np.empty((8, 9)), angles.reshape(-1, 8))
        angles[..., :3] = quaternion.rotate(quaternion.inverse(chest), angles[..., :3])  # so that a spin blurs nothing
        angles = np.ascontiguousarray(source.blurred(angles, blur, level=True))
        angles[np.abs(angles).max(2) < _NOTHING] = 0
        angles[..., :3] = quaternion.rotate(chest, angles[..., :3])
    return angles


def _hinges(pose: Pose, anatomy: Anatomy) -> Floats:
    """(frame, side, 3): the elbows' axes."""
    uppers = pair(anatomy.skeleton, "UpperArm")
    return quaternion.rotate(quaternion.change(anatomy.t_pose[uppers], pose.orientations(uppers)), _HINGES)


def _turned(pose: Pose, anatomy: Anatomy, angles: Floats) -> Pose:
    """`pose` with these corrections."""
    frames = np.flatnonzero(angles.any((1, 2)))
    if not len(frames):
        return pose
    part, angles = pose[frames], angles[frames]
    hands = [anatomy.joints[arm.end] for arm in ARMS if arm.end in anatomy.joints]
    joints = pair(anatomy.skeleton, "UpperArm") + pair(anatomy.skeleton, "LowerArm") + hands
    swings = quaternion.from_rotation_vector(angles[..., :3])
    folds = quaternion.multiply(swings, quaternion.from_axis_angle(_hinges(part, anatomy), angles[..., 3]))
    wanted = part.orientations(joints)
    wanted[:, :4] = quaternion.multiply(np.hstack([swings, folds]), wanted[:, :4])
    part = oriented(part, dict(zip(joints, wanted.swapaxes(0, 1), strict=True)))
    loose = {hand: bone for hand, bone in anatomy.loose_ends().items() if hand in hands}
    part = positioned(
        part, {hand: carried_point(part, anatomy.standing, bone, anatomy.places[hand]) for hand, bone in loose.items()}
    )
    translations, rotations = pose.translations.copy(), pose.rotations.copy()
    translations[frames], rotations[frames] = part.translations, part.rotations
    return replaced(pose, translations=translations, rotations=rotations)
