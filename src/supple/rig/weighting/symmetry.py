"""Making weights as symmetric as their mesh and their bones are."""

import numpy as np

from supple.maths.arrays import Floats, Ints
from supple.rig.surface import Surface
from supple.rig.weighting.bones import Bones

_SAME_POINT, _SAME_BONE = 5e-4, 2e-2  # of the mesh's size
_ENOUGH = 0.6  # of the points and of the joints must have twins


def symmetrized(weights: Floats, surface: Surface, bones: Bones) -> Floats:
    """`weights` (point, joint), each averaged with its mirror image's, if there is a mirror along some axis."""
    starts = bones.starts[np.searchsorted(bones.owners, np.arange(weights.shape[1]))]
    lines = np.stack([starts, starts + bones.spans / 20], axis=1)  # the second tells apart joints in one place
    for axis in range(3):
        middle, flip = np.median(starts[:, axis]), np.where(np.arange(3) == axis, -1, 1)
        shift = 2 * middle * (flip < 0)
        joints = _twins(lines.reshape(-1, 6), (lines * flip + shift).reshape(-1, 6), _SAME_BONE * surface.size)
        if np.mean(joints >= 0) < _ENOUGH or not (joints > np.arange(len(joints))).any():
            continue
        points = _twins(surface.points, surface.points * flip + shift, _SAME_POINT * surface.size)
        if np.mean(points >= 0) >= _ENOUGH:
            rows, columns = np.flatnonzero(points >= 0), np.flatnonzero(joints >= 0)
            weights[np.ix_(rows, columns)] += weights[np.ix_(points[rows], joints[columns])]
            weights[np.ix_(rows, columns)] /= 2
            break
    return weights


def _twins(things: Floats, mirrored: Floats, within: float) -> Ints:
    """For each, the one that is at its mirror image and has it at its own; or -1."""
    from scipy.spatial import KDTree

    distances, nearest = KDTree(things).query(mirrored, distance_upper_bound=within)
    nearest = np.where(np.isfinite(distances), nearest, -1)
    return np.where((nearest >= 0) & (nearest[nearest] == np.arange(len(things))), nearest, -1)
