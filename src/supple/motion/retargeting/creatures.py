"""Retargeting between rigs of any shape, joint to joint."""

from collections.abc import Mapping

import numpy as np

from supple.maths import quaternion, vector
from supple.maths.arrays import Floats
from supple.model import Clip, Pose, Skeleton
from supple.model.posing import oriented, replaced, shifted

_ENOUGH = 0.8  # of the joints that move must have a counterpart, for names alone to be believed


def namesakes(clip: Clip, target: Skeleton) -> dict[int, int]:
    """The target's joints to the source's of the same name; none unless the two trees are mostly the same."""
    source = clip.skeleton
    indices = {_bare(name): i for i, name in enumerate(source.names)}
    pairs = {joint: indices[_bare(name)] for joint, name in enumerate(target.names) if _bare(name) in indices}
    paired = set(pairs.values())
    # A name counts only where it hangs from the same name in both.
    alike = {
        theirs
        for ours, theirs in pairs.items()
        if next((pairs[joint] for joint in target.ancestors(ours) if joint in pairs), None)
        == next((joint for joint in source.ancestors(theirs) if joint in paired), None)
    }
    moving = {track.target for track in clip.tracks if track.channel != "weight"} or set(range(len(source)))
    share = len(alike & moving) / max(len(moving), 1)
    return pairs if share >= _ENOUGH or len(alike) >= max(_ENOUGH * len(target), 3) else {}


def transfer(pose: Pose, target: Skeleton, pairs: Mapping[int, int]) -> tuple[Pose, float]:
    """The target posed as the source's `pose` (frame,), and how many times larger it is.

    `pairs` takes the target's joints to the source's. Their bones come to point the same way.
    """
    source, ours, theirs = pose.skeleton, list(pairs), list(pairs.values())
    their_rest, our_rest = (rig.rest.positions().astype(np.float64) for rig in (source, target))
    alignment, size = _alignment(our_rest[ours], their_rest[theirs])
    their_axes, our_axes = source.rest.orientations(), target.rest.orientations()
    leaders = {joint: next((above for above in target.ancestors(joint) if above in pairs), None) for joint in pairs}

    fits: dict[int | None, Floats] = {None: alignment}  # turns that lay the target's rest bones on the source's
    for joint in sorted(pairs):
        fits[joint] = fits[leaders[joint]]
        if len(children := [child for child in pairs if leaders[child] == joint]) == 1:
            our_bone = quaternion.rotate(fits[joint], our_rest[children[0]] - our_rest[joint])
            their_bone = their_rest[pairs[children[0]]] - their_rest[pairs[joint]]
            if leaders[joint] is not None and vector.angle(our_bone, their_bone) < np.radians(120):
                fits[joint] = quaternion.multiply(quaternion.between(our_bone, their_bone), fits[joint])
    # Each target joint's axes, as seen from its counterpart's.
    axes = quaternion.relative(their_axes[theirs], quaternion.multiply([fits[j] for j in ours], our_axes[ours]))
    orientations = quaternion.multiply(pose.orientations()[:, theirs], axes)
    posed = oriented(target.rest, {joint: orientations[:, i] for i, joint in enumerate(ours)})

    stretch = pose.scales[:, theirs] / np.where(source.scales[theirs] == 0, 1, source.scales[theirs])
    scales = posed.scales.copy()
    scales[:, ours] *= 1 + np.einsum("fji,jik->fjk", stretch - 1, quaternion.to_matrix(axes) ** 2)
    posed = replaced(posed, scales=scales)

    # What the source's translations add to each bone, the target's add too; the topmost joints take the travel.
    places, unshifted = pose.positions(), replaced(pose, translations=source.offsets).positions()
    moved, now = (places - unshifted) * size, posed.positions()
    shifts = {}
    for joint, leader in leaders.items():
        if leader is None:
            home = quaternion.rotate(alignment, our_rest[joint])
            shifts[joint] = home + (places[:, pairs[joint]] - their_rest[pairs[joint]]) * size - now[:, joint]
        else:
            shifts[joint] = moved[:, pairs[joint]] - moved[:, pairs[leader]]
    least = 1e-5 * np.ptp(our_rest, axis=0).max()
    return shifted(posed, {joint: shift for joint, shift in shifts.items() if np.abs(shift).max() > least}), size


def _bare(name: str) -> str:
    """Without a namespace or letter case."""
    return name.rsplit(":", 1)[-1].casefold()


def _alignment(ours: Floats, theirs: Floats) -> tuple[Floats, float]:
    """The quarter turns that best lay our rest points (n, 3) on theirs, and our size over theirs."""
    ours, theirs = ours - ours.mean(0), theirs - theirs.mean(0)
    our_size, their_size = np.linalg.norm(ours), np.linalg.norm(theirs)
    if not min(our_size, their_size) > 0:
        return quaternion.IDENTITY, 1.0
    turns = quaternion.quarter_turns()
    agreement = np.einsum("tij,nj,ni->t", quaternion.to_matrix(turns), ours / our_size, theirs / their_size)
    agreement[0] += 0.05  # when in doubt, no turn
    return turns[agreement.argmax()], float(our_size / their_size)
