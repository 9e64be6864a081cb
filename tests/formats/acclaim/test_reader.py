import re
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from supple.errors import FileError, SuppleWarning
from supple.formats import table
from support import outside
from support.mocap import frames, loaded, oracle, written

ASF = """\
# a leg
:version 1.10
:units
  length 0.45
  angle deg
:documentation
  begin with the root
:root
  order TX TY TZ RX RY RZ
  axis XYZ
  position 0 0 0
  orientation 0 0 0
:bonedata
  begin
    name hip
    direction 1 0 0
    length 2.5
    axis 0 0 0 XYZ
  end
  begin
    name thigh
    direction 0 -1 0
    length 7.0
    axis 10 0 20 XYZ
    dof rx ry rz
    limits (-160.0 20.0)
           (-70.0 70.0)
           (-inf inf)
  end
  begin
    name shin
    direction 0 -0.6 0.8
    length 5.0
    axis 30 40 50 ZXY
    dof rz rx
  end
:hierarchy
  begin
    root hip
    hip thigh
    thigh shin
  end
"""
AMC = """\
#!OML:ASF C:\\Lab\\Some One.ASF
:FULLY-SPECIFIED
:DEGREES
1
root 0.5 17.0 0.0 0.0 0.0 0.0
thigh 0.0 0.0 0.0
shin 0.0 0.0
2
root 1.5 17.5 -2.0 10.0 20.0 30.0
thigh 40.0 -50.0 60.0
shin 15.0 25.0
3
root 2.5 18.0 -4.0 11.0 21.0 31.0
thigh 41.0 -51.0 61.0
shin 16.0 1e-005
"""


def take(folder, amc=AMC, asf=ASF):
    written(folder, asf, "take.asf")
    return loaded(folder, amc, "take.amc")


def fixed(order, *degrees):
    return Rotation.from_euler(order, degrees, degrees=True)


def test_an_asf_alone_is_a_skeleton_with_a_joint_at_the_start_of_each_bone(tmp_path):
    character = loaded(tmp_path, ASF, "leg.asf")
    assert (character.skeleton.names, len(character.clips)) == (("root", "hip", "thigh", "shin", "shin_end"), 0)
    expected = [[0, 0, 0], [0, 0, 0], [2.5, 0, 0], [2.5, -7, 0], [2.5, -10, 4]]
    np.testing.assert_allclose(character.skeleton.rest.positions(), expected, atol=1e-6)


def test_a_bone_turns_in_its_own_axes_in_the_order_of_its_freedoms(tmp_path):
    root, thigh_axes, shin_axes = fixed("xyz", 10, 20, 30), fixed("xyz", 10, 0, 20), fixed("zxy", 50, 30, 40)
    thigh = root * thigh_axes * fixed("xyz", 40, -50, 60) * thigh_axes.inv()
    shin = thigh * shin_axes * fixed("zx", 15, 25) * shin_axes.inv()
    steps = [(1.5, 17.5, -2), (0, 0, 0), root.apply((2.5, 0, 0)), thigh.apply((0, -7, 0)), shin.apply((0, -3, 4))]
    np.testing.assert_allclose(frames(take(tmp_path))[1, :, :3, 3], np.cumsum(steps, axis=0), atol=1e-5)


def test_the_unit_is_declared_and_the_rate_is_120_unless_stated(tmp_path):
    character = take(tmp_path)
    assert (character.origin.unit, character.origin.guessed) == (0.0254 / 0.45, ("up",))
    assert (character.clips[0].name, character.clips[0].fps) == ("take", 120)
    assert take(tmp_path, ":SAMPLES-PER-SECOND 60\n" + AMC).clips[0].fps == 60
    assert take(tmp_path, asf=ASF.replace("length 0.45", "")).origin.guessed == ("unit", "up")


def test_the_roots_position_and_orientation_move_the_whole_take(tmp_path):
    asf = ASF.replace("position 0 0 0", "position 1 2 3").replace("orientation 0 0 0", "orientation 0 90 0")
    expected = fixed("xyz", 0, 90, 0).apply(frames(take(tmp_path))[1, :, :3, 3]) + np.array((1, 2, 3))
    np.testing.assert_allclose(frames(take(tmp_path, asf=asf))[1, :, :3, 3], expected, atol=1e-5)


def test_radians(tmp_path):
    amc = f":RADIANS\n1\nroot 0 0 0 0 0 {np.pi / 2}\n"
    np.testing.assert_allclose(frames(take(tmp_path, amc))[0, 2, :3, 3], (0, 2.5, 0), atol=1e-6)


def test_a_take_agrees_with_its_conversion_by_another_tool():
    character = table.read(outside.corpus("asf/16/16_15_walk.amc"))
    truth, clip = oracle(outside.corpus("bvh/cmu_16_15_walk_asfnames.bvh")), character.clips[0]
    found = clip.sample(clip.times).positions()[:, [character.skeleton.index(name) for name in truth.names]]
    apart = np.linalg.norm(found * character.origin.unit - truth.world(clip.times)[..., :3, 3] * 0.01, axis=-1)
    assert len(clip.times) == len(truth.rows)
    assert apart.mean() < 0.003
    assert apart[10:].max() < 0.03


SPELLINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "tabs and blank lines": lambda text: text.replace(" ", "\t").replace("\n", " \n\n"),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "upper case": str.upper,
    "decimal commas": lambda text: text.replace(".", ","),
    "commas between values": lambda text: re.sub(r"(?<=\d) (?=[-\d])", ",", text),
    "comments": lambda text: text.replace("\n", " # note\n"),
    "no last line end": str.rstrip,
}


@pytest.mark.parametrize("respell", SPELLINGS.values(), ids=SPELLINGS)
def test_files_read_the_same_however_they_were_saved(tmp_path, respell):
    clean = frames(take(tmp_path))
    np.testing.assert_array_equal(frames(take(tmp_path, amc=respell(AMC))), clean)
    np.testing.assert_array_equal(frames(take(tmp_path, asf=respell(ASF))), clean)


@pytest.mark.parametrize(
    ("own", "others"),
    [
        ("16_15_WALK.ASF", ["16.asf", "some one.asf"]),
        ("16.asf", ["1.asf", "some one.asf"]),
        ("some one.asf", ["1.asf", "one.asf"]),
        ("only.asf", ["._only.asf"]),
    ],
)
def test_the_skeleton_is_found_beside_the_motion(tmp_path, own, others):
    written(tmp_path, ASF, own)
    for other in others:
        written(tmp_path, "not this one", other)
    assert len(loaded(tmp_path, AMC, "16_15_walk.amc").clips[0].times) == 3


def test_a_missing_or_doubtful_skeleton_is_refused_with_the_cure(tmp_path):
    with pytest.raises(FileError, match=r"there is no \.asf skeleton beside it; .* as take\.asf"):
        loaded(tmp_path, AMC, "take.amc")
    for name in ("a.asf", "b.asf"):
        written(tmp_path, ASF, name)
    with pytest.raises(FileError, match=r"cannot tell which skeleton is its own \(a\.asf, b\.asf\)"):
        loaded(tmp_path, AMC, "take.amc")


@pytest.mark.parametrize("rest", ["\nroot 2.5", "\nthigh 41", "\nshin 16", "in 16.0", " 1e-005", "005"])
def test_a_last_frame_that_is_cut_short_is_dropped(tmp_path, rest):
    with pytest.warns(SuppleWarning, match="line 12: the last frame is cut short; kept 2"):
        character = take(tmp_path, AMC[: AMC.rindex(rest)])
    np.testing.assert_array_equal(frames(character), frames(take(tmp_path))[:2])


def test_a_bone_that_a_frame_leaves_out_holds_still(tmp_path):
    amc = AMC.replace("thigh 40.0 -50.0 60.0\n", "")
    expected = frames(take(tmp_path, AMC.replace("40.0 -50.0 60.0", "0 0 0")))
    np.testing.assert_array_equal(frames(take(tmp_path, amc.replace(":FULLY-SPECIFIED", ""))), expected)
    with pytest.warns(SuppleWarning, match="line 8: 'thigh' is missing from 1 frames"):
        np.testing.assert_array_equal(frames(take(tmp_path, amc)), expected)


def test_frame_numbers_give_the_times(tmp_path):
    np.testing.assert_allclose(take(tmp_path, AMC.replace("\n3\n", "\n7\n")).clips[0].times * 120, [0, 1, 6])
    with pytest.warns(SuppleWarning, match="line 12: the frame numbers do not rise"):
        np.testing.assert_allclose(take(tmp_path, AMC.replace("\n3\n", "\n1\n")).clips[0].times * 120, [0, 1, 2])


def test_changes_of_length_are_dropped_with_a_warning(tmp_path):
    with pytest.warns(SuppleWarning, match="dropped the changes in length of 1 bones, such as 'shin'"):
        take(tmp_path, asf=ASF.replace("dof rz rx", "dof rz l"))


FAULTS = [
    ("amc", "-50.0", "nan", "line 10: 'nan' is not a finite number"),
    ("amc", "-50.0", "x", "line 10: 'x' is not a finite number"),
    ("amc", "-50.0", "-1.#IND", "line 10: '-1.#IND' is not a finite number"),
    ("amc", "-50.0 ", "", "line 10: 'thigh' has 2 values, but 3 degrees of freedom in take.asf"),
    ("amc", "shin 15.0", "tail 15.0", "line 11: take.asf has no bone 'tail'"),
    ("amc", "\n2\n", "\n", "line 8: 'root' comes twice in one frame"),
    ("amc", ":DEGREES", "HIERARCHY", "line 3: expected an AMC file's keywords"),
    ("amc", AMC, ":DEGREES", "there are no frames"),
    ("amc", AMC, "1\nroot 1 2", "line 1: there is no whole frame"),
    ("asf", ASF, "HIERARCHY", "there is no :root section"),
    ("asf", "shin\n  end\n", "shin\n", "line 38: this begin has no end"),
    ("asf", "length 7.0", "length nan", "line 23: 'nan' is not a finite number"),
    ("asf", "length 7.0", "", "line 20: this bone has no length"),
    ("asf", "0 -1 0", "0 -1", "line 22: 'direction' lacks a value"),
    ("asf", "length 0.45", "length 0", "line 4: the unit of length must be above zero"),
    ("asf", "angle deg", "angle gon", "line 5: the unit of angle must be deg or rad"),
    ("asf", "ZXY", "ZXX", "line 34: a rotation order names"),
    ("asf", "rz rx", "rz rw", "line 35: 'rw' is unknown or repeated"),
    ("asf", "name shin", "name thigh", "line 30: a second bone is named 'thigh'"),
    ("asf", "thigh shin", "thigh tail", "line 41: 'tail' is not among the bones"),
    ("asf", "thigh shin", "thigh shin hip", "line 41: 'hip' has its place in the hierarchy already"),
    ("asf", "hip thigh", "shin thigh", "bone 'thigh' does not hang from the root"),
]


@pytest.mark.parametrize(("kind", "old", "new", "message"), FAULTS, ids=[fault[-1] for fault in FAULTS])
def test_a_fault_is_refused_with_its_file_and_line(tmp_path, kind, old, new, message):
    with pytest.raises(FileError, match=f"take.{kind}: {message}"):
        take(tmp_path, **{kind: {"amc": AMC, "asf": ASF}[kind].replace(old, new)})


@settings(max_examples=150)
@given(st.sampled_from(["amc", "asf"]), st.integers(0, len(ASF)), st.integers(0, 99), st.text("\n -.e9,#:", max_size=3))
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, kind, start, length, patch):
    text = {"amc": AMC, "asf": ASF}[kind]
    start %= len(text)
    with warnings.catch_warnings(action="ignore", category=SuppleWarning):
        try:
            character = take(tmp_path_factory.getbasetemp(), **{kind: text[:start] + patch + text[start + length :]})
        except FileError:
            return
    assert np.isfinite(frames(character)).all()
