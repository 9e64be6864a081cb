"""Dual quaternions on the GPU, against pictures of what the processor skinned."""

from dataclasses import replace

import numpy as np
import pytest

from supple import Character
from supple.render import Camera, Figure
from support.tubes import posed, tube

CAMERA = Camera((1, 1.5, 6), (0, 0.8, 0), fov=0.5)
LINEAR = tube()


@pytest.mark.parametrize(
    "joints",
    [
        {"root": ((0, 150, 0), 1), "lower": ((0, 170, 0), 1)},
        {"lower": ((20, 40, 110), (1.4, 0.8, 1.2))},
        {"root": ((0, 0, 0), (-1, 1, 1)), "lower": ((0, 60, 120), 1)},
    ],
    ids=["twisted", "stretched", "mirrored"],
)
def test_the_picture_is_that_of_the_deformed_mesh(cutout, joints):
    dual, pose = LINEAR.with_skinning("dual-quaternion"), posed(LINEAR, **joints)
    [part] = dual.deform(pose)
    triangles = part.mesh.triangles[:, :: int(np.sign(pose.scales[0].prod()))]
    solid = replace(part.mesh, positions=part.positions, normals=part.normals, triangles=triangles, skin=None)
    expected = cutout.draw([Figure(Character(dual.skeleton, [solid]))], CAMERA).astype(int)

    def wrong_pixels(character):
        return (np.abs(cutout.draw([Figure(character, pose)], CAMERA) - expected).max(-1) > 24).sum()

    assert wrong_pixels(dual) < 20
    assert wrong_pixels(LINEAR) > 300
