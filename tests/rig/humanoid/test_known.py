"""A user's corrections."""

from dataclasses import replace

import numpy as np
import pytest

from supple.errors import InvalidValueError, NotHumanoidError, UnknownNameError
from supple.model.roles import REQUIRED, ROLES, opposite
from supple.rig.humanoid import detect_humanoid
from support.zoo import beast, person

SKETCH = person("mixamo", 0, extras=["wings"])
RIG = SKETCH.character()


@pytest.mark.parametrize("role", SKETCH.roles)
def test_a_right_answer_changes_nothing(role):
    assert detect_humanoid(RIG, {role: SKETCH.roles[role]}) == SKETCH.roles


@pytest.mark.parametrize("role", ["leftUpperLeg", "rightHand", "leftIndexDistal"])
def test_sides_follow_one_joint(role):
    mirrored = {opposite(role): joint for role, joint in SKETCH.roles.items()}
    assert detect_humanoid(RIG, {role: mirrored[role]}) == mirrored


def test_the_rest_of_both_limbs_follows_one_joint():
    found = detect_humanoid(RIG, {"leftUpperArm": "wing_L_1"})
    assert (found["leftLowerArm"], found["rightUpperArm"]) == ("wing_L_2", "wing_R_1")


def test_the_spine_keeps_its_order():
    found = detect_humanoid(RIG, {"spine": "Spine1"})
    assert [found.get(role) for role in ("spine", "chest", "upperChest")] == ["Spine1", "Spine2", None]


def test_a_joint_leaves_its_detected_role():
    found = detect_humanoid(RIG, {"head": "Neck"})
    assert found["head"] == "Neck"
    assert "neck" not in found


def test_none_removes_a_role():
    assert SKETCH.roles.keys() - detect_humanoid(RIG, {"leftToes": None}).keys() == {"leftToes"}
    with pytest.raises(NotHumanoidError, match="leftFoot"):
        detect_humanoid(RIG, {"leftFoot": None})


def test_a_joint_may_go_by_its_original_name():
    originals = [name.lower() for name in RIG.skeleton.names]
    assert detect_humanoid(replace(RIG.skeleton, original_names=originals), {"head": "neck"})["head"] == "Neck"


def test_the_skeletons_own_map_is_ignored():
    assert detect_humanoid(RIG.with_humanoid({"hips": "Head"})) == SKETCH.roles


def test_a_whole_map_makes_a_beast_a_humanoid():
    chains = {"UpperLeg": "leg_{}_0", "LowerLeg": "leg_{}_1", "Foot": "leg_{}_3"}
    chains |= {"UpperArm": "foreleg_{}_1", "LowerArm": "foreleg_{}_2"}
    known = {side + part: name.format(side[0].upper()) for side in ("left", "right") for part, name in chains.items()}
    rig = beast("quadruped", 0).character()
    with pytest.raises(NotHumanoidError):
        detect_humanoid(rig, known)
    found = detect_humanoid(rig, known | {"hips": "hips"})
    assert known.items() <= found.items()
    assert (found["spine"], found["leftHand"]) == ("spine_0", "foreleg_L_3")


def test_any_whole_map_is_kept_and_no_joint_gets_two_roles():
    rng = np.random.default_rng(0)
    for _ in range(40):
        roles = [*REQUIRED, *rng.choice(ROLES, 3).tolist()]
        known = dict(zip(roles, rng.choice(RIG.skeleton.names, len(roles), replace=False).tolist(), strict=True))
        found = detect_humanoid(RIG, known)
        assert known.items() <= found.items()
        assert len(set(found.values())) == len(found)


@pytest.mark.parametrize(
    ("known", "error", "message"),
    [
        ({"leftLeg": "LeftLeg"}, UnknownNameError, "humanoid role named 'leftLeg'"),
        ({"head": "head"}, UnknownNameError, "did you mean 'Head'"),
        ({"head": 3}, UnknownNameError, "no joint named 3"),
        ({"head": "Head", "neck": "Head"}, InvalidValueError, "both head and neck"),
        (["Head"], InvalidValueError, "from role names to joint names"),
    ],
)
def test_bad_corrections(known, error, message):
    with pytest.raises(error, match=message):
        detect_humanoid(RIG, known)
