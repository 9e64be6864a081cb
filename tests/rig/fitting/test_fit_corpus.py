"""Fitted joints against those that the characters' makers placed."""

import warnings

import numpy as np
import pytest

import supple
from supple.errors import NotHumanoidError
from supple.maths import quaternion
from supple.rig.fitting import fit_biped
from support.bare import Bare, bare, fitted_places, limb_error, stripped
from support.outside import corpus

Z_UP = quaternion.to_matrix(quaternion.from_axis_angle((1, 0, 0), np.pi / 2))
HUMANOIDS = [
    "characters/gdquest_mannequiny.glb",
    "characters/godot_robot.glb",
    "characters/kaykit_knight.glb",
    "characters/m2m_big_buck_bunny.glb",
    "characters/m2m_zombie.glb",
    "characters/quaternius_bunny.gltf",
    "characters/quaternius_robot.glb",
    "characters/rocketbox_female_adult_05.fbx",
    "characters/rocketbox_male_adult_04.fbx",
    "characters/valid_female_meshopt.glb",
    "characters/viverse/mannequin.glb",
    "fbx/maya_kenney_character_7700_binary.fbx",
    "gltf/CesiumMan.glb",
    "gltf/RiggedFigure.glb",
    "vrm/cool_loops_vrm0.vrm",
    "vrm/cryptovoxels_vrm0.vrm",
    "vrm/godette_vrm0.vrm",
]


def load(name):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return supple.load(corpus(name))


def turned(figure):
    return figure.moved(lambda points: 100 * points @ Z_UP.T + (30, -50, 7))


def check(figure, bar):
    assert limb_error(figure) < bar
    assert limb_error(turned(figure)) < bar


@pytest.mark.parametrize("name", HUMANOIDS)
def test_a_humanoid_without_its_rig_z_up_in_centimetres(name):
    assert limb_error(turned(stripped(load(name)))) < 0.05


def test_the_unrigged_human_against_its_twin():
    truth = stripped(load("characters/m2m_male.glb")).joints
    check(bare(load("meshes/m2m_human_unrigged.glb"))._replace(joints=truth), 0.03)


def test_makehuman_against_its_joint_cubes():
    vertices, groups = [], {}
    for kind, *words in filter(None, map(str.split, corpus("meshes/makehuman_base.obj").read_text().splitlines())):
        if kind == "v":
            vertices.append(words)
        elif kind == "g":
            faces = groups.setdefault(words[0], [])
        elif kind == "f":
            faces.append([int(word.split("/")[0]) - 1 for word in words])
    vertices, quads = np.array(vertices, float), np.array(groups["body"])
    parts = {"shoulder": "UpperArm", "elbow": "LowerArm", "hand": "Hand"}
    parts |= {"upper-leg": "UpperLeg", "knee": "LowerLeg", "ankle": "Foot"}
    joints = {
        side + role: vertices[np.unique(groups[f"joint-{side[0]}-{part}"])].mean(0)
        for side in ("left", "right")
        for part, role in parts.items()
    }
    triangles = np.vstack([quads[:, :3], quads[:, [0, 2, 3]]])
    check(Bare(vertices, triangles, joints, np.ptp(vertices[quads, 1])), 0.03)


@pytest.mark.parametrize("name", ["meshes/smpl_man.obj", "meshes/smpl_woman.obj"])
def test_smpl_has_a_human_s_proportions(name):
    figure = bare(load(name))
    fit = fit_biped(figure.character())
    heights = dict(zip(fit.skeleton.names, fit.skeleton.rest.positions()[:, 1] / figure.height, strict=True))
    # Drillis and Contini's shares of stature.
    for role, share in {"leftFoot": 0.039, "leftLowerLeg": 0.285, "leftUpperLeg": 0.53, "leftUpperArm": 0.818}.items():
        assert heights[role] == pytest.approx(share, abs=0.045), role
    assert fitted_places(fit)["leftHand"][0] > 0.3 * figure.height
    assert not fit.notes


@pytest.mark.parametrize(
    "name",
    [
        "meshes/cat.obj",
        "meshes/spot_cow.obj",
        "meshes/m2m_horse_unrigged.glb",
        "characters/m2m_bird.glb",
        "characters/m2m_spider.glb",
        "gltf/Fox.glb",
    ],
)
def test_an_animal_is_refused(name):
    with pytest.raises(NotHumanoidError, match=r"too deep.*--hint.*--skeleton"):
        fit_biped(load(name))
