"""Measuring feet on the whole deformed mesh, without the product's own idea of a sole."""

import numpy as np


def foot_points(character, pose, side):
    """(frame, vertex, 3): every vertex whose heaviest joint is the "left" or "right" foot or below it."""
    family, parts = character.skeleton.subtree(f"{side}Foot"), []
    for part in character.deform(pose):
        skin = part.mesh.binding
        heaviest = skin.joints[skin.slots[np.arange(len(skin.slots)), skin.weights.argmax(1)]]
        parts.append(part.positions[:, np.isin(heaviest, family)])
    return np.concatenate(parts, axis=1)


def heights_and_slides(character, clip, side, fps=30, ground_velocity=(0, 0, 0)):
    """Per step: the sole's lowest height, and the least speed over the ground among its lowest vertices."""
    points = foot_points(character, clip.sample(np.arange(0, clip.duration, 1 / fps)), side)
    lowest = points[..., 1].min(1)
    speeds = np.linalg.norm((np.diff(points, axis=0) * fps - ground_velocity)[..., ::2], axis=-1)
    low = points[1:, :, 1] < lowest[1:, None] + 0.02 * leg_length(character.skeleton)
    return np.maximum(lowest[1:], lowest[:-1]), np.where(low, speeds, np.inf).min(1)


def leg_length(skeleton):
    places = skeleton.rest.positions(
        ["leftUpperLeg", "leftLowerLeg", "leftFoot", "rightUpperLeg", "rightLowerLeg", "rightFoot"]
    )
    return float(np.linalg.norm(np.diff(places.reshape(2, 3, 3), axis=1), axis=-1).sum() / 2)
