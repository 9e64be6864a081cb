"""How skinned feet meet the ground, measured on the deformed mesh."""

import numpy as np


def soles(character, pose, feet):
    """For each foot, (frame, vertex, 3): the vertices that it and the joints below it move most."""
    found = [[] for _ in feet]
    for part in character.deform(pose):
        skin = part.mesh.binding
        heaviest = skin.joints[np.take_along_axis(skin.slots, skin.weights.argmax(1)[:, None], axis=1)[:, 0]]
        for points, foot in zip(found, feet, strict=True):
            points.append(part.positions[..., np.isin(heaviest, character.skeleton.subtree(foot)), :])
    return [np.concatenate(points, axis=-2).astype(float) for points in found]


def gaps(points, ground):
    """(..., vertex) above the ground."""
    return points[..., 1] - ground(points[..., 0], points[..., 2])


def slips(points, ground):
    """(frame - 1,): how far along the ground the vertex nearest to it goes in each step."""
    heights = gaps(points, ground)
    nearest = (heights[1:] + heights[:-1]).argmin(1)
    return np.linalg.norm(np.diff(points, axis=0)[np.arange(len(nearest)), nearest, ::2], axis=-1)
