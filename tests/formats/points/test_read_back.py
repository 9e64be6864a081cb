"""A rig's joints as CSV have no tree, and still joints fit any: the names must bring back the rig's roles."""

import warnings

import numpy as np
import pytest

import supple
from support.outside import corpus
from support.points import SMPL, observed, performance


def roles_before_and_after(name, folder):
    character = supple.load(name if name == "walk" else corpus(name))
    supple.save(character, folder / "joints.csv", fps=30)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", supple.SuppleWarning)  # a root that is no part of the body is left out
        return dict(character.skeleton.humanoid), dict(supple.load(folder / "joints.csv").skeleton.humanoid)


@pytest.mark.parametrize("name", ["walk", "bvh/rokoko_dance.bvh", "fbx/cmu_91_48_daz.fbx"])
def test_the_neck_and_the_fingers_keep_their_roles(name, tmp_path):
    before, after = roles_before_and_after(name, tmp_path)
    assert {role: after.get(role) for role in before} == before


@pytest.mark.parametrize("name", ["bvh/cmu_02_01_walk.bvh", "vrm/idle_loop.vrma"])
def test_the_legs_keep_their_roles(name, tmp_path):
    before, after = roles_before_and_after(name, tmp_path)
    legs = [role for role in before if role.endswith(("Leg", "Foot", "Toes"))]
    assert [after.get(role) for role in legs] == [before[role] for role in legs]


def test_points_as_the_character_take_the_rate_that_is_given(tmp_path):
    np.save(tmp_path / "points.npy", observed(performance(), SMPL))
    assert supple.animate(tmp_path / "points.npy", "walk", source_fps=30).clips.names == ("points", "walk")
