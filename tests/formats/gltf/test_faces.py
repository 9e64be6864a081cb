"""Expressions and gaze: read from VRM and VRMA, saved, and played on another face."""

from dataclasses import replace

import numpy as np
import pytest
from formats.gltf.documents import Document, json_of, refusal
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

import supple
from supple.cli.app import run
from supple.errors import SuppleWarning
from supple.formats import table
from supple.model import Expression, Gaze, Skeleton
from supple.motion import mirror
from supple.pipeline.description import describe
from support import node, outside

TIMES = np.linspace(0, 1, 7)


def head(data):
    """Two nodes show one mesh that has two targets. Its humanoid map has one role."""
    d = Document(nodes=[{"mesh": 0}, {"mesh": 0}], extensionsUsed=list(data), extensions=data)
    d.mesh(targets=[{"POSITION": d.array(np.eye(3) * i)} for i in (1, 2)])
    d["meshes"][0]["extras"] = {"targetNames": ["lips", "lids"]}
    return d


def new(binds=({"node": 1, "index": 0, "weight": 0.5},)):
    happy = {"morphTargetBinds": list(binds), "overrideBlink": "blend", "overrideLookAt": "block"}
    expressions = {"preset": {"happy": happy, "blink": {"overrideBlink": "block"}}, "custom": {"é": {"isBinary": True}}}
    look = {"type": "bone", "rangeMapHorizontalInner": {"inputMaxValue": 45, "outputScale": 9}}
    return head(
        {"VRMC_vrm": {"humanoid": {"humanBones": {"head": {"node": 0}}}, "expressions": expressions, "lookAt": look}}
    )


def old():
    groups = [
        {"name": "Joy", "presetName": "joy", "binds": [{"mesh": 0, "index": 1, "weight": 25}]},
        {"name": "Smug", "presetName": "unknown", "isBinary": True},
    ]
    humanoid, look = {"humanBones": [{"bone": "head", "node": 0}]}, {"lookAtTypeName": "BlendShape"}
    return head({"VRM": {"humanoid": humanoid, "blendShapeMaster": {"blendShapeGroups": groups}, "firstPerson": look}})


def test_new_expressions_bind_nodes(tmp_path):
    skeleton = new().load(tmp_path).skeleton
    looks, blinks = ("lookLeft", "lookRight", "lookDown", "lookUp"), ("blink", "blinkLeft", "blinkRight")
    assert dict(skeleton.expressions) == {
        "happy": Expression({"lips_2": 0.5}, blocks=looks, fades=blinks),
        "blink": Expression({}),
        "é": Expression({}, binary=True),
    }
    assert_allclose(np.degrees([skeleton.gaze.inward, skeleton.gaze.up]), [(45, 9), (90, 10)])


def test_old_expressions_bind_meshes_and_take_the_new_names(tmp_path):
    character = old().load(tmp_path)
    assert describe(character)["expressions"] == {"happy": {"lids": 0.25, "lids_2": 0.25}, "Smug": {}}
    assert character.skeleton.expressions["Smug"].binary
    assert character.skeleton.gaze.by_expressions


@pytest.mark.parametrize(
    "bind", [{"node": 9, "index": 0}, {"node": 0, "index": 2}, {"node": 0, "index": 0, "weight": "a"}, 3]
)
def test_a_broken_bind_is_left_out_with_a_warning(tmp_path, bind):
    with pytest.warns(SuppleWarning, match="expression 'happy' lost the parts"):
        assert new([bind, {"node": 0, "index": 1}]).load(tmp_path).skeleton.expressions["happy"].morphs == {"lids": 1}


@pytest.mark.parametrize("make", [new, old, lambda: head({})])
def test_expressions_survive_saving_whether_changed_or_not(tmp_path, make):
    character, out = make().load(tmp_path), tmp_path / "out.glb"
    table.write(character, out)
    assert "extras" not in json_of(out)
    assert table.read(out).skeleton.expressions == character.skeleton.expressions
    character = character.with_expressions({"happy": None, "sly": Expression({"lids_2": 0.3}, fades=["blink"])})
    for _ in range(2):
        table.write(character, out)
        before, character = character.skeleton, table.read(out)
        assert (character.skeleton.expressions, character.skeleton.gaze) == (before.expressions, before.gaze)


@pytest.mark.parametrize("ours", [{"expressions": {"a": 1}}, {"expressions": 4}, {"gaze": {"up": 1}}])
def test_damaged_extras_are_refused(tmp_path, ours):
    d = head({})
    d["extras"] = {"supple": {"version": 1, **ours}}
    assert "extras.supple is damaged" in refusal(d.save(tmp_path / "bad.glb"))


@pytest.fixture
def glance(tmp_path):
    """A face alone: it smiles, and looks from 60 degrees right and 20 up to 30 left and 40 down."""
    face = {"expressions": {"preset": {"happy": {"node": 0}}}, "lookAt": {"node": 1}}
    d = Document(nodes=[{}, {}], extensionsUsed=["VRMC_vrm_animation"], extensions={"VRMC_vrm_animation": face})
    d.channel((0, "translation"), [0, 1], [[0, 0, 0], [1.5, 0, 0]])
    d.channel((1, "rotation"), [0, 1], gazes([0, 1]).as_quat())
    return supple.load(d.save(tmp_path / "glance.vrma"))


def gazes(times):
    first, last = Rotation.from_euler("YX", [(-60, -20), (30, 40)], degrees=True)
    return first * Rotation.from_rotvec(np.outer(times, (first.inv() * last).as_rotvec()))


def yaw_and_pitch(rotations):
    x, y, z = rotations.apply([0, 0, 1]).T
    return np.degrees([np.arctan2(x, z), -np.arcsin(y)])


def test_an_animations_face_is_in_morphs_and_goes_back_to_its_nodes(glance, tmp_path):
    happy, left, right, down, up = glance.clips[0].sample(TIMES).weights.T
    assert_allclose(happy, 1.5 * TIMES, atol=1e-6)
    assert_allclose(90 * np.array([left - right, down - up]), yaw_and_pitch(gazes(TIMES)), atol=0.05)
    supple.save(glance, tmp_path / "out.glb")
    assert "extras" not in json_of(tmp_path / "out.glb")
    again = supple.load(tmp_path / "out.glb").clips[0].sample(TIMES)
    assert_allclose(again.weights, glance.clips[0].sample(TIMES).weights, atol=1e-4)


def test_a_face_plays_on_a_vrm_through_its_expressions_and_ranges(glance):
    godette = supple.load(outside.corpus("vrm/godette_vrm0.vrm"))
    weights = dict(
        zip(
            godette.skeleton.morph_names, supple.retarget(glance.clips[0], godette).sample(TIMES).weights.T, strict=True
        )
    )
    happy, (yaw, pitch) = np.minimum(1.5 * TIMES, 1), yaw_and_pitch(gazes(TIMES)) / 90
    assert_allclose(weights["oh"], 0.5 * happy, atol=1e-5)  # these numbers are in her file
    assert_allclose(weights["look_up"], 0.25 * happy + np.clip(-2.9 * pitch, 0, 1), atol=0.01)
    assert_allclose(weights["look_right"], np.clip(-7.1 * yaw, 0, 1), atol=0.01)
    assert_allclose(weights["look_down"], np.clip(3.9 * pitch, 0, 1), atol=0.01)


@pytest.mark.parametrize("facing", [0, 180])
def test_eyes_turn_within_their_ranges_however_they_are_built(glance, facing):
    rig, rolls = supple.load("mannequin").skeleton, Rotation.random(2, random_state=1).as_quat()
    for eye, x, roll in zip(("leftEye", "rightEye"), (0.03, -0.03), rolls, strict=True):
        rig = rig.with_new_joint(f"{eye}Ball", "head", offset=(x, 0.1, 0.1), rotation=roll)
        rig = rig.with_humanoid({**rig.humanoid, eye: f"{eye}Ball"})
    about, rotations = Rotation.from_euler("Y", facing, degrees=True), rig.rotations.copy()
    rotations[0] = (about * Rotation.from_quat(rotations[0])).as_quat()
    inward, outward, down, up = map(tuple, np.radians([(30, 6), (90, 30), (20, 20), (90, 9)]))
    rig = replace(rig, rotations=rotations, gaze=Gaze(inward=inward, outward=outward, down=down, up=up))
    pose = supple.retarget(glance.clips[0], rig).sample([0, 1])
    for eye, expected in (("leftEye", [(-6, 10), (-2, 20)]), ("rightEye", [(-20, 6), (-2, 20)])):
        now, rest = (Rotation.from_quat(one.orientations([eye])[..., 0, :]) for one in (pose, rig.rest))
        assert_allclose(yaw_and_pitch(about.inv() * now * rest.inv() * about), expected, atol=0.01)


def test_what_a_face_cannot_show_gets_a_warning(glance):
    face = Skeleton(["head"], [None], [(0, 0, 0)], morph_names=["lids"], expressions={"blink": Expression({"lids": 1})})
    with pytest.warns(SuppleWarning, match="dropped 'happy', its gaze"):
        assert supple.retarget(glance.clips[0], face).duration == 1


def test_a_real_animation_moves_body_and_face_and_mirrors(tmp_path):
    path = outside.corpus("vrm/test.vrma")
    motion = supple.load(path)
    bones = json_of(path)["extensions"]["VRMC_vrm_animation"]["humanoid"]["humanBones"]
    assert (motion.origin.format, set(motion.skeleton.humanoid)) == ("VRMA", set(bones))
    assert max(describe(motion)["size"]) < 2
    times = np.linspace(0, 3, 31)
    weights = motion.clips[0].sample(times).weights
    assert weights[:, 0].max() > 0.9
    assert weights[:, 1:3].max() > 0.1
    assert_allclose(mirror(motion.clips[0]).sample(times).weights, weights[:, [0, 2, 1, 3, 4]], atol=1e-6)
    supple.save(supple.animate(outside.corpus("vrm/godette_vrm0.vrm"), path), tmp_path / "out.glb")
    godette = supple.load(tmp_path / "out.glb")
    played = godette.clips[-1].sample(times)
    assert_allclose(played.weights[:, godette.skeleton.morph_index("oh")], weights[:, 0] / 2, atol=1e-4)
    assert np.ptp(played.positions(["rightHand"]), axis=0).max() > 0.2
    before, after = node.validate([outside.corpus("vrm/godette_vrm0.vrm"), tmp_path / "out.glb"])
    assert set(after) <= set(before)


def test_info_lists_the_expressions(tmp_path, capsys):
    assert run(["info", str(old().save(tmp_path / "head.vrm"))]) == 0
    assert "expressions happy, Smug" in capsys.readouterr().out
