"""A closed tube on two bones, and dual-quaternion skinning in plain NumPy and SciPy."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from supple import Character, Clip, Mesh, Pose, Skeleton
from supple.model import Skin, Track
from support import reference


def tube(rings=41, sides=25, radius=0.25):
    """From y = 0 to 2. The weights pass from "upper" to "lower", at y = 1, along the whole of it."""
    y, angle = np.meshgrid(np.linspace(0, 2, rings), np.arange(sides) * 2 * np.pi / sides, indexing="ij")
    wall = np.stack([radius * np.sin(angle), y, radius * np.cos(angle)], axis=-1).reshape(-1, 3)
    points, here = np.vstack([wall, (0, 0, 0), (0, 2, 0)]), np.arange(len(wall)).reshape(rings, sides)
    right, bottom, top = np.roll(here, -1, axis=1), np.full(sides, len(wall)), np.full(sides, len(wall) + 1)
    faces = (here[:-1], right[:-1], right[1:]), (here[:-1], right[1:], here[1:])
    faces += (bottom, right[0], here[0]), (top, here[-1], right[-1])
    triangles = np.vstack([np.stack(corners, axis=-1).reshape(-1, 3) for corners in faces])
    rig, share = Skeleton(["root", "upper", "lower"], [-1, 0, 1], [(0, 0, 0), (0, 0, 0), (0, 1, 0)]), points[:, 1] / 2
    binds, slots = np.linalg.inv(rig.rest.matrices([1, 2])), np.tile([0, 1], (len(points), 1))
    return Character(rig, [Mesh(points, triangles, skin=Skin([1, 2], binds, slots, np.c_[1 - share, share]))])


def posed(character, **joints):
    """Each joint named is given a rotation vector in degrees, and a scale."""
    rest = character.skeleton.rest
    rotations, scales = rest.rotations.copy(), rest.scales.copy()
    for name, (turn, scale) in joints.items():
        joint = character.skeleton.index(name)
        rotations[joint], scales[joint] = Rotation.from_rotvec(turn, degrees=True).as_quat(), scale
    return Pose(character.skeleton, rest.translations, rotations, scales)


def holding(character, pose):
    """The character with one clip, which stays in `pose`."""
    channels = {"translation": pose.translations, "rotation": pose.rotations, "scale": pose.scales}
    tracks = [
        Track(channel, joint, [0, 1], [value, value])
        for channel, values in channels.items()
        for joint, value in enumerate(values)
    ]
    return replace(character, clips=[Clip(character.skeleton, tracks, "held")])


def volume(part):
    return np.linalg.det(part.positions[part.mesh.triangles].astype(float)).sum() / 6


def _product(a, b):
    (u, s), (v, t) = (a[..., :3], a[..., 3:]), (b[..., :3], b[..., 3:])
    return np.concatenate([s * v + t * u + np.cross(u, v), s * t - (u * v).sum(-1, keepdims=True)], axis=-1)


def dual_deform(mesh, pose):
    """(positions, normals) in one pose, for a skin with a slot for each joint of a single tree, in order."""
    skin = mesh.skin
    palette, pivots = reference.matrices(pose) @ skin.bind_matrices, np.linalg.inv(skin.bind_matrices)[:, :3, 3]
    u, _, vt = np.linalg.svd(palette[:, :3, :3])
    turns = u @ vt * np.sign(np.linalg.det(u @ vt))[:, None, None]
    stretches, shifts = turns.swapaxes(1, 2) @ palette[:, :3, :3], np.zeros((len(palette), 3))
    for joint, parent in list(enumerate(pose.skeleton.parents))[1:]:
        shifts[joint] = shifts[parent] + (stretches[parent] - stretches[joint]) @ pivots[joint]
    real, travel = Rotation.from_matrix(turns).as_quat(), palette[:, :3, 3] - np.einsum("sij,sj->si", turns, shifts)
    motions = np.hstack([real, _product(np.pad(travel, ((0, 0), (0, 1))), real) / 2])

    def blend(values, weights=skin.weights):
        return np.einsum("vk,vk...->v...", weights, values[skin.slots])

    points = np.einsum("vij,vj->vi", blend(stretches), mesh.positions) + blend(shifts)
    for_normals = np.linalg.inv(stretches).swapaxes(1, 2) * np.cbrt(np.linalg.det(stretches))[:, None, None] ** 2
    normals = np.einsum("vij,vj->vi", blend(for_normals), mesh.vertex_normals)
    lead = real[skin.slots[np.arange(len(points)), skin.weights.argmax(1)]]
    motion = blend(motions, skin.weights * np.sign(np.einsum("vki,vi->vk", real[skin.slots], lead)))
    real, dual = np.hsplit(motion / np.linalg.norm(motion[:, :4], axis=1, keepdims=True), 2)
    turn, travel = Rotation.from_quat(real), 2 * _product(dual, real * (-1, -1, -1, 1))[:, :3]
    return turn.apply(points) + travel, turn.apply(normals / np.linalg.norm(normals, axis=1, keepdims=True))
