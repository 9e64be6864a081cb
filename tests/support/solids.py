"""Closed meshes whose volumes are known, and the measure of any."""

import numpy as np

from supple import Character, Mesh, Skeleton
from supple.maths import quaternion
from supple.model import Skin


def volume(character, pose=None):
    """(...) by the divergence theorem."""
    corners = [part.positions.astype(float)[..., part.mesh.triangles, :] for part in character.deform(pose)]
    return sum(np.linalg.det(each).sum(-1) / 6 for each in corners)


def lathe(radii, heights, sides=32, name="solid"):
    """A profile turned about +Y. It has a seam down one side, and a vertex for each side at a pole."""
    turn = np.linspace(0, 2 * np.pi, sides + 1)
    x, y, z = np.broadcast_arrays(np.outer(radii, np.sin(turn)), np.c_[heights], np.outer(radii, np.cos(turn)))
    grid = np.arange(x.size).reshape(x.shape)
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    return Mesh(np.stack([x, y, z], -1).reshape(-1, 3), np.stack([a, b, c, a, c, d], -1).reshape(-1, 3), name=name)


def ball(rings=32):
    """Of radius 1, standing on the origin."""
    angles = np.linspace(0, np.pi, rings + 1)
    return lathe(np.sin(angles), 1 - np.cos(angles), 2 * rings, "ball")


def tube(turns=None, blend=0.3):
    """Three bones of 1 m up +Y, "a" to "c" and then "end", whose axes have these model-space `turns` (4, 4)."""
    turns = np.tile(quaternion.IDENTITY, (4, 1)) if turns is None else np.asarray(turns)
    offsets = np.vstack([np.zeros(3), quaternion.rotate(quaternion.inverse(turns[:-1]), (0, 1, 0))])
    rotations = np.vstack([turns[0], quaternion.relative(turns[:-1], turns[1:])])
    skeleton = Skeleton(["a", "b", "c", "end"], [-1, 0, 1, 2], offsets, rotations=rotations)
    mesh = lathe([0, *[0.2] * 61, 0], [0, *np.linspace(0, 3, 61), 3], 16)
    passed = np.clip((mesh.positions[:, 1:2] - [-9, 1, 2, 9]) / blend + 0.5, 0, 1)
    weights = passed[:, :-1] - passed[:, 1:]
    skin = Skin(np.arange(3), np.linalg.inv(skeleton.rest.matrices()[:3]), np.indices(weights.shape)[1], weights)
    return Character(skeleton, [Mesh(mesh.positions, mesh.triangles, skin=skin)])
