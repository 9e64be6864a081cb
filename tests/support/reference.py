"""Plain NumPy and SciPy versions of the kernels, in float64."""

import numpy as np
from scipy.spatial.transform import Rotation


def sample_track(track, times):
    """(time, n), by the glTF specification's formulae."""
    keys, values = track.times, track.values.astype(float)
    before = np.clip(np.searchsorted(keys, times, side="right") - 1, 0, len(keys) - 1)
    after = np.where(times < keys[0], 0, np.minimum(before + 1, len(keys) - 1))
    span = (keys[after] - keys[before])[:, None]
    u = np.divide((times - keys[before])[:, None], span, out=np.zeros_like(span), where=span > 0)
    a, b = values[before], values[after]
    if track.interpolation == "step":
        out = a
    elif track.interpolation == "cubic":
        leaving, arriving = track.tangents[before, 1] * span, track.tangents[after, 0] * span
        out = (2 * u**3 - 3 * u**2 + 1) * a + (u**3 - 2 * u**2 + u) * leaving
        out += (3 * u**2 - 2 * u**3) * b + (u**3 - u**2) * arriving
    elif track.channel == "rotation":
        a, b = Rotation.from_quat(a), Rotation.from_quat(b)
        out = (a * Rotation.from_rotvec((a.inv() * b).as_rotvec() * u)).as_quat()
    else:
        out = a + (b - a) * u
    return out / np.linalg.norm(out, axis=1, keepdims=True) if track.channel == "rotation" else out


def matrices(pose):
    """(..., joint, 4, 4)."""
    out = np.zeros((*pose.rotations.shape[:-1], 4, 4))
    turns = Rotation.from_quat(pose.rotations.reshape(-1, 4).copy()).as_matrix().reshape(*out.shape[:-2], 3, 3)
    out[..., :3, :3], out[..., :3, 3], out[..., 3, 3] = turns * pose.scales[..., None, :], pose.translations, 1
    for joint, parent in enumerate(pose.skeleton.parents):
        if parent >= 0:
            out[..., joint, :, :] = out[..., parent, :, :] @ out[..., joint, :, :]
    return out


def deform(mesh, pose):
    """(positions, normals); the normals are right only where scales are even."""
    points, normals, skin = mesh.positions.astype(float), mesh.vertex_normals.astype(float), mesh.binding
    if mesh.morphs:
        amounts = pose.weights[..., mesh.morphs.indices]
        points = points + np.einsum("...t,tvi->...vi", amounts, mesh.morphs.positions)
        if mesh.morphs.normals is not None:
            normals = normals + np.einsum("...t,tvi->...vi", amounts, mesh.morphs.normals)
    palette = matrices(pose)[..., skin.joints, :, :] @ skin.bind_matrices
    blended = np.einsum("vk,...vkij->...vij", skin.weights, palette[..., skin.slots, :3, :])
    normals = (blended[..., :3] @ normals[..., None])[..., 0]
    points = (blended[..., :3] @ points[..., None])[..., 0] + blended[..., 3]
    return points, normals / np.linalg.norm(normals, axis=-1, keepdims=True)


def degrees_apart(a, b):
    """Between quaternions (..., 4), whatever their signs."""
    a, b = np.broadcast_arrays(np.asarray(a, float), np.asarray(b, float))
    turns = Rotation.from_quat(a.reshape(-1, 4).copy()).inv() * Rotation.from_quat(b.reshape(-1, 4).copy())
    return np.degrees(turns.magnitude()).reshape(a.shape[:-1])
