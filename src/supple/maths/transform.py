"""Affine transforms as matrices (..., 4, 4), for column vectors."""

import numpy as np

from supple.maths import quaternion, vector
from supple.maths.arrays import Floats


def compose(translation: Floats, rotation: Floats, scale: Floats) -> Floats:
    """The matrix that scales (..., 3), then rotates (..., 4), then translates (..., 3)."""
    linear = quaternion.to_matrix(rotation) * scale[..., None, :]
    matrix = np.zeros((*np.broadcast_shapes(linear.shape[:-2], translation.shape[:-1]), 4, 4), linear.dtype)
    matrix[..., :3, :3], matrix[..., :3, 3], matrix[..., 3, 3] = linear, translation, 1
    return matrix


def decompose(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """(translation, rotation, scale). A reflection becomes a negative X scale, and shear is lost."""
    columns = np.swapaxes(matrix[..., :3, :3], -1, -2)
    scale = vector.length(columns)
    scale[..., 0] *= np.where(np.linalg.det(columns) < 0, -1, 1)
    axes = columns / np.where(scale == 0, 1, scale)[..., None]
    for i in range(3):  # a flattened axis follows from the other two
        missing = vector.cross(axes[..., (i + 1) % 3, :], axes[..., (i + 2) % 3, :])
        axes[..., i, :] = np.where(scale[..., i, None] == 0, missing, axes[..., i, :])
    return matrix[..., :3, 3], quaternion.from_matrix(np.swapaxes(axes, -1, -2)), scale


def apply(matrix: Floats, points: Floats) -> Floats:
    """`points` (..., 3), moved by `matrix`."""
    moved: Floats = np.einsum("...ij,...j->...i", matrix[..., :3, :3], points) + matrix[..., :3, 3]
    return moved
