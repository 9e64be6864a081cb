"""Measuring hands against the skin itself, with none of the solids that retargeting uses."""

from dataclasses import replace

import numpy as np

import supple
from supple.maths import vector


def fattened(girth=1.9):
    """The mannequin, with its belly and hips this many times as wide and deep."""
    hero = supple.load("mannequin")
    rig = hero.skeleton
    arms, middle = (
        [j for side in ("left", "right") for j in rig.subtree(f"{side}UpperArm")],
        rig.rest.positions(["spine"])[0],
    )
    meshes = []
    for mesh in hero.meshes:
        swell = (girth - 1) * np.exp(-(((mesh.positions[:, 1] - middle[1]) / 0.27) ** 2)) * ~moved_by(mesh, arms)
        meshes.append(replace(mesh, positions=mesh.positions + swell[:, None] * (mesh.positions - middle) * (1, 0, 1)))
    return replace(hero, meshes=meshes)


def moved_by(mesh, joints):
    """(vertex,): whether each vertex's heaviest joint is one of these."""
    skin = mesh.binding
    return np.isin(skin.joints[skin.slots[np.arange(len(skin.slots)), skin.weights.argmax(1)]], joints)


def hand_skins(hero, pose):
    """The left and the right hand's vertices (frame, vertex, 3), less any props."""
    parts = [part for part in hero.deform(pose) if part.mesh.skin]
    hands = (hero.skeleton.subtree(f"{side}Hand") for side in ("left", "right"))
    return [np.hstack([part.positions[:, moved_by(part.mesh, hand)] for part in parts]) for hand in hands]


def buried(hero, clip, frames=12):
    """The share of the hands' vertices that the skin of the trunk, the legs and the head winds around."""
    pose, rig = clip.sample(np.linspace(0, clip.duration, frames)), hero.skeleton
    arms = rig.subtree(rig.index("leftUpperArm")), rig.subtree(rig.index("rightUpperArm"))
    triangles = np.hstack(
        [
            part.positions[
                :, part.mesh.triangles[~moved_by(part.mesh, np.concatenate(arms))[part.mesh.triangles].any(1)]
            ]
            for part in hero.deform(pose)
            if part.mesh.skin
        ]
    )
    points = np.hstack(hand_skins(hero, pose))
    points = points[:, np.random.default_rng(0).permutation(points.shape[1])[:30]]
    return np.mean([np.abs(_winding(*frame)) > 0.5 for frame in zip(points, triangles, strict=True)])


def _winding(points, triangles):
    """The solid angle of the triangles from each point, in whole spheres."""
    a, b, c = (vector.normalize(triangles[:, corner] - points[:, None]) for corner in range(3))
    halves = np.arctan2(vector.dot(a, vector.cross(b, c)), 1 + vector.dot(a, b) + vector.dot(b, c) + vector.dot(c, a))
    return halves.sum(1) / (2 * np.pi)
