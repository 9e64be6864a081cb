import pytest

from supple.rig.humanoid.names import hint


@pytest.mark.parametrize(
    ("name", "part", "side"),
    [
        ("mixamorig:LeftUpLeg", "UpperLeg", 1),
        ("Bip01 R Calf", "LowerLeg", -1),
        ("lfemur", "UpperLeg", 1),
        ("rShldrBend", "UpperArm", -1),
        ("LeftHandThumb1", "Thumb", 1),
        ("J_Bip_R_LowerArm", "LowerArm", -1),
        ("左足首", "Foot", 1),
        ("右ひじ", "LowerArm", -1),
        ("Tête", "head", 0),
        ("Fuß_links", "Foot", 1),
        ("Голень.R", "LowerLeg", -1),
    ],
)
def test_parts_and_sides(name, part, side):
    assert hint(name)[:2] == ({part}, side)


@pytest.mark.parametrize("name", ["Armature", "spring", "Knight", "j12", "", "🙂"])
def test_a_word_inside_another_says_nothing(name):
    assert hint(name) == (set(), 0, False, False)


@pytest.mark.parametrize("name", ["kneeIK.l", "lThighTwist", "MCH-shin.L", "左腕捩", "右足\uff29\uff2b"])
def test_helpers(name):
    assert hint(name).helper
