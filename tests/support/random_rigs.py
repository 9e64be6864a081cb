"""Seeded random skeletons and poses."""

import numpy as np

from supple import Pose, Skeleton


def rotations(rng, *shape):
    q = rng.normal(size=(*shape, 4))
    return q / np.linalg.norm(q, axis=-1, keepdims=True)


def skeleton(rng, joints=11, morphs=0):
    parents = [int(rng.integers(-1, joint)) if joint else -1 for joint in range(joints)]
    return Skeleton(
        [f"j{i}" for i in range(joints)],
        parents,
        rng.normal(size=(joints, 3)),
        rotations=rotations(rng, joints),
        morph_names=[f"m{i}" for i in range(morphs)],
    )


def pose(rng, rig, shape, even=False):
    each = (*shape, len(rig))
    scales = rng.uniform(0.7, 1.3, (*each, 1 if even else 3)) * np.ones(3)
    weights = rng.random((*shape, len(rig.morph_names)))
    return Pose(rig, rng.normal(size=(*each, 3)), rotations(rng, *each), scales, weights)
