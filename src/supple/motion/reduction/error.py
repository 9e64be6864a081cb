"""The error of a reduced clip: how far any point of the skin lies from where the original has it, in model space."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from supple.maths import transform, vector
from supple.maths.arrays import Floats, Ints, frozen
from supple.model import Character, Clip, Mesh, Pose, Track
from supple.motion.reduction.shells import Shells
from supple.motion.reduction.storage import as_stored
from supple.motion.reduction.times import sample_times

_MATRICES_AT_ONCE, _VERTICES_AT_ONCE = 100_000, 1_000_000
_LERP_COSINE = 0.9995  # between keys nearer than this, three.js blends linearly and normalises


def worst_error(clip: Clip, reduced: Clip, character: Character | None = None) -> float:
    """The furthest, in metres, that `reduced`, once saved, puts a point of the skin from where `clip` has it."""
    return float(errors(clip, reduced, character).max(initial=0))


def errors(clip: Clip, reduced: Clip, character: Character | None = None) -> Floats:
    """(time,) the greatest error at each of `sample_times`: of any vertex, or else any point 3 cm from a joint."""
    times, stored = sample_times(clip), as_stored(reduced)
    meshes = [mesh for mesh in character.meshes if len(mesh.positions)] if character else []
    shells = None if meshes else Shells.around(clip, None)
    vertices = max((len(mesh.positions) for mesh in meshes), default=1)
    size = min(_MATRICES_AT_ONCE // max(len(clip.skeleton), 1), _VERTICES_AT_ONCE // vertices)
    found = []
    for part in _parts(times, size):
        before, after = clip.sample(part), stored.sample(part)
        worlds = world_matrices(before), world_matrices(after)
        if shells:
            found.append(_shell_errors(worlds[1] - worlds[0], shells).max(0, initial=0))
        else:
            found.append(np.max([_vertex_errors(mesh, before, after, *worlds) for mesh in meshes], axis=0))
    return np.concatenate(found)


def error_bound(clip: Clip, reduced: Clip, shells: Shells, times: Floats) -> Floats:
    """(time,) no less than the error of the saved file, whether or not its player normalises rotations."""
    stored, found = as_stored(reduced), []
    for part in _parts(times, _MATRICES_AT_ONCE // max(len(clip.skeleton), 1)):
        before, after = clip.sample(part), stored.sample(part)
        wanted, strict = world_matrices(before), world_matrices(after)
        lax = world_matrices(after, _squared_lengths(stored, part))
        moved = np.maximum(_shell_errors(strict - wanted, shells), _shell_errors(lax - wanted, shells))
        if shells.morph_reach.any():
            moved += stretch(strict) * (shells.morph_reach @ np.abs(after.weights - before.weights).T)
        found.append(moved.max(0, initial=0))
    return np.concatenate(found)


def world_matrices(poses: Pose, squared_lengths: Floats | None = None) -> Floats:
    """(joint, time, 4, 4) float64 for `poses` (time,); with rotations of these lengths, not normalised, if given."""
    parts = [part.swapaxes(0, 1).astype(np.float64) for part in (poses.translations, poses.rotations, poses.scales)]
    matrices = transform.compose(*parts)
    if squared_lengths is not None:
        excess = squared_lengths[..., None, None] - 1
        matrices[..., :3, :3] += excess * (matrices[..., :3, :3] - np.eye(3) * parts[2][..., None, :])
    for joint, parent in enumerate(poses.skeleton.parents.tolist()):
        if parent >= 0:
            matrices[joint] = matrices[parent] @ matrices[joint]
    return matrices


def stretch(matrices: Floats) -> Floats:
    """(...) no less than the most that each matrix (..., 4, 4) lengthens a vector; exact for even scale."""
    linear = matrices[..., :3, :3]
    most: Floats = np.sqrt(np.abs(linear.swapaxes(-1, -2) @ linear).sum(-1).max(-1))
    return most


def ball_errors(differences: Floats, balls: Floats) -> Floats:
    """(time, ball) how far the worst point of each ball (time or 1, ball, 4) moves, for matrices that differ so."""
    from supple.motion.reduction import kernels

    out = np.empty((len(differences), balls.shape[1]))
    kernels.ball_errors(frozen(differences, np.float64), frozen(balls, np.float64), out)
    return out


def _parts(times: Floats, size: int) -> Iterator[Floats]:
    size = max(size, 1)
    return (times[start : start + size] for start in range(0, len(times), size))


def _shell_errors(differences: Floats, shells: Shells) -> Floats:
    """(joint, time)."""
    found = [ball_errors(own, balls[None]).max(1) for own, balls in zip(differences, shells.tight, strict=True)]
    return np.reshape(found, differences.shape[:2])


def _vertex_errors(mesh: Mesh, before: Pose, after: Pose, wanted: Floats, got: Floats) -> Floats:
    """(time,). The difference is skinned, not each pose, which keeps the digits far from the origin."""
    skin = mesh.binding
    points = np.repeat(np.pad(mesh.positions, ((0, 0), (0, 1)), constant_values=1).T[None], len(before), axis=0)
    if mesh.morphs:
        targets, indices = mesh.morphs.positions.swapaxes(1, 2), mesh.morphs.indices
        points[:, :3] += np.tensordot(before.weights[:, indices], targets, 1)
        shifts = np.tensordot((after.weights - before.weights)[:, indices], targets, 1)
    moved = np.zeros((len(before), 3, len(mesh.positions)))
    for slot in np.unique(skin.slots[skin.weights > 0]).tolist():
        shares = (skin.weights * (skin.slots == slot)).sum(1)
        vertices: Ints = np.flatnonzero(shares)
        joint, bind = skin.joints[slot], skin.bind_matrices[slot]
        own = ((got[joint] - wanted[joint]) @ bind)[:, :3] @ points[..., vertices]
        if mesh.morphs:
            own += (got[joint] @ bind)[:, :3, :3] @ shifts[..., vertices]
        moved[..., vertices] += own * shares[vertices]
    worst: Floats = vector.length(moved.swapaxes(1, 2)).max(1)
    return worst


def _squared_lengths(clip: Clip, times: Floats) -> Floats:
    """(joint, time) of the rotations as three.js has them. Quantised keys are not quite unit, and it leaves them so."""
    squares = np.ones((len(clip.skeleton), len(times)))
    for track in clip.tracks:
        if track.channel == "rotation" and track.interpolation != "cubic":
            squares[track.target] = _blended_squares(track, times)
    return squares


def _blended_squares(track: Track, times: Floats) -> Floats:
    values, last = track.values.astype(np.float64), len(track.times) - 1
    squares = vector.dot(values, values)
    squares[np.abs(squares - 1) > 1e-3] = 1  # these are normalised as they are written
    after = np.searchsorted(track.times, times, side="right")
    low, high = np.maximum(after - 1, 0), np.minimum(after, last)
    if track.interpolation == "step":
        return squares[low]
    near = np.abs(vector.dot(values[low], values[high])) >= _LERP_COSINE
    return np.where(near & (values[low] != values[high]).any(1), 1, np.interp(times, track.times, squares))
