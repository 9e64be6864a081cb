"""Running an example that builds a scene, and measuring its character against its boxes."""

import runpy

import numpy as np
import pytest

import supple
from support.outside import ROOT, corpus

# A 1.75 m figure; a lanky one with a huge head; and a fat one, 4 m tall, with short legs.
BUILDS = ["mannequin", "characters/m2m_zombie.glb", "characters/m2m_big_buck_bunny.glb"]


def staged(example, rig, folder):
    """The example's names, what its `main` gave, and the scene that it saved."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "examples")
        names = runpy.run_path(str(ROOT / "examples" / example))
    given = names["main"](str(folder / "scene.glb"), rig if rig == "mannequin" else str(corpus(rig)))
    return names, given, supple.load(folder / "scene.glb")


def distances(scene, times, joint=None):
    """(time, box): from the skin to each box, negative inside it; of all the skin, or of a joint's and those below."""
    boxes, skin = [], []
    for part in scene.deform(scene.clips[0].sample(times)):
        binding = part.mesh.binding
        heaviest = binding.joints[binding.slots[np.arange(len(binding.slots)), binding.weights.argmax(1)]]
        if np.isin(heaviest, scene.skeleton.subtree("scenery")).all():
            boxes.append((part.positions[0], part.normals[0]))
        else:
            skin.append(part.positions[:, np.isin(heaviest, scene.skeleton.subtree(joint)) if joint else slice(None)])
    skin = np.concatenate(skin, axis=1)
    faces = [(normals[::4], (corners * normals).sum(1)[::4]) for corners, normals in boxes]
    return np.stack([(skin @ normals.T - offsets).max(-1).min(-1) for normals, offsets in faces], axis=-1)
