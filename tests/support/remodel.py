"""The same character or motion on another rig: what retargeting must not notice."""

from dataclasses import replace

import numpy as np

from supple import Character, Clip, Pose, Skeleton
from supple.maths import quaternion, transform
from supple.model import Skin
from support import random_rigs


def rebuilt(character, rest=None, rolls=None):
    """With another `rest` pose, and each joint's axes turned by `rolls`. Its skin and clips look as they did."""
    old = character.skeleton
    rest = old.rest if rest is None else rest
    rolls = np.tile([0.0, 0, 0, 1], (len(old), 1)) if rolls is None else rolls
    undo = quaternion.inverse(np.vstack([rolls, [0, 0, 0, 1]])[old.parents])

    def local(pose):
        rotations = quaternion.multiply(undo, quaternion.multiply(pose.rotations, rolls))
        return quaternion.rotate(undo, pose.translations), rotations

    offsets, rotations = local(rest)
    new = Skeleton(old.names, old.parents, offsets, rotations=rotations, scales=old.scales, humanoid=old.humanoid)
    unroll = transform.compose(np.zeros(3), quaternion.inverse(rolls), np.ones(3))
    meshes = [
        replace(mesh, morphs=None, skin=replace(skin, bind_matrices=unroll[skin.joints] @ skin.bind_matrices))
        for mesh in character.meshes
        for skin in [mesh.binding]
    ]
    clips = [from_pose(Pose(new, *local(clip.sample(clip.times))), clip.times, clip.name) for clip in character.clips]
    return Character(new, meshes, clips)


def rerolled(character, seed=0):
    return rebuilt(character, rolls=random_rigs.rotations(np.random.default_rng(seed), len(character.skeleton)))


def arms_lowered(character, degrees):
    rest = character.skeleton.rest.turned("leftUpperArm", (0, 0, 1), -np.radians(degrees))
    return rebuilt(character, rest.turned("rightUpperArm", (0, 0, 1), np.radians(degrees)))


def wrapped(character, rotation=(0, 0, 0, 1), scale=1.0):
    """Under a new root that turns and scales it."""
    old = character.skeleton
    new = Skeleton(
        ["wrapper", *old.names],
        [-1, *(old.parents + 1)],
        np.vstack([np.zeros(3), old.offsets]),
        rotations=np.vstack([rotation, old.rotations]),
        scales=np.vstack([np.ones(3) * scale, old.scales]),
    )
    meshes = [
        replace(mesh, morphs=None, skin=Skin(skin.joints + 1, skin.bind_matrices, skin.slots, skin.weights))
        for mesh in character.meshes
        for skin in [mesh.binding]
    ]
    clips = [
        Clip(new, [replace(t, target=t.target + 1) for t in clip.tracks if t.channel != "weight"], clip.name)
        for clip in character.clips
    ]
    return Character(new, meshes, clips)


def from_pose(pose, times, name="clip"):
    return Clip.from_arrays(
        pose.skeleton, times=times, translations=pose.translations, rotations=pose.rotations, name=name
    )


def moved(clip, shift):
    """With its first root carried by `shift`, (3,) or (key, 3)."""
    pose = clip.sample(clip.times)
    return from_pose(pose.with_joint(0, translation=pose.translations[:, 0] + shift), clip.times, clip.name)
