import re
import textwrap
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from supple.errors import FileError, SuppleWarning
from supple.formats import table
from supple.formats.files import MAX_DEPTH, MAX_JOINTS
from support import outside
from support.mocap import BVH, HIERARCHY, ROWS, assert_agrees_with_oracle, frames, loaded, written

ARM_CHANNELS = "CHANNELS 3 Zrotation Yrotation Xrotation"


def take(hierarchy, rows):
    text = "".join(" ".join(map(str, row)) + "\n" for row in np.asarray(rows).tolist())
    return f"{hierarchy}MOTION\nFrames: {len(rows)}\nFrame Time: 0.04\n{text}"


def with_arm_positions(offset, positions):
    hierarchy = HIERARCHY.replace(ARM_CHANNELS, "CHANNELS 3 Xposition Yposition Zposition")
    return take(hierarchy.replace("0.0 10.5 0.0", offset), [[0] * 6 + position for position in positions])


@pytest.mark.parametrize("name", outside.corpus_names("bvh/*.bvh"))
def test_the_corpus_reads_as_an_independent_reader_has_it(name):
    path = outside.corpus(name)
    assert_agrees_with_oracle(table.read(path), path)


def test_a_small_file_by_hand(tmp_path):
    character = loaded(tmp_path, BVH)
    (clip,) = character.clips
    assert character.skeleton.names == ("Hips", "Arm", "Arm_end")
    assert (clip.name, character.origin.format, character.origin.guessed) == ("take", "BVH", ("unit", "up"))
    np.testing.assert_allclose(clip.times, [0, 0.0083333, 0.0166666])
    np.testing.assert_allclose(character.skeleton.rest.positions(), [[1, 2, 3], [1, 12.5, 3], [5.25, 12.5, 3]])
    np.testing.assert_allclose(clip.sample(0).positions(), [[0.5, 90, 0], [0.5, 100.5, 0], [0.5, 104.75, 0]], atol=1e-5)


@pytest.mark.parametrize(
    "channels",
    [
        "Yrotation Xrotation Zrotation",
        "Xrotation Yrotation Zrotation Xposition Yposition Zposition",
        "Zposition Yrotation Xposition Zrotation Yposition Xrotation",
        "Yposition Xrotation",
        "Zrotation Xrotation Zrotation",
        "",
    ],
)
def test_each_joint_has_its_own_channels_in_its_own_order(tmp_path, channels):
    count = len(channels.split())
    rows = np.random.default_rng(0).uniform(-80, 80, (4, 6 + count))
    path = written(tmp_path, take(HIERARCHY.replace(ARM_CHANNELS, f"CHANNELS {count} {channels}"), rows))
    assert_agrees_with_oracle(table.read(path), path)


def test_a_position_channel_replaces_only_its_part_of_the_offset(tmp_path):
    character = loaded(tmp_path, take(HIERARCHY.replace(ARM_CHANNELS, "CHANNELS 1 Xposition"), [[0] * 6 + [7]]))
    np.testing.assert_allclose(frames(character)[0, :2, :3, 3], [[0, 0, 0], [7, 10.5, 0]])


def test_scale_channels_scale(tmp_path):
    hierarchy = HIERARCHY.replace(ARM_CHANNELS, "CHANNELS 3 Xscale Yscale Zscale")
    np.testing.assert_allclose(frames(loaded(tmp_path, take(hierarchy, [[0] * 6 + [2, 1, 1]])))[0, 2, 0, 3], 8.5)


@pytest.mark.parametrize(
    ("offset", "positions", "rest"),
    [
        ("0 0 0", [[0, 8, 0]] * 3, [0, 8, 0]),
        ("0 0 0", [[0, 7.5, 0], [0, 8, 0], [0, 8.5, 0]], [0, 8, 0]),
        ("3 0 0", [[0, 8, 0]] * 3, [0, 8, 0]),
        ("0 8 0", [[0, 0, 0.00002]] * 3, [0, 8, 0]),
        ("0 8 0", [[0, 8, 0], [0, 8, 50], [0, 8, 100]], [0, 8, 0]),
        ("0 0 0", [[0, 8, 0], [0, 8, 50], [0, 8, 100]], [0, 0, 0]),
    ],
    ids=["no offset", "stretchy", "wrong offset", "channels of zeros", "travel", "travel and no offset"],
)
def test_bone_lengths_in_the_channels_make_the_rest_pose(tmp_path, offset, positions, rest):
    character = loaded(tmp_path, with_arm_positions(offset, positions))
    assert character.skeleton.offsets[1].tolist() == rest
    np.testing.assert_allclose(character.clips[0].sample([0, 0.04, 0.08]).positions()[:, 1], positions, atol=1e-5)


@pytest.mark.parametrize(
    "name", ["Left Upper Arm", "rig:Arm", "Épaule", "左腕", "End", "End Site", "ArmEnd", "MOTION", "a{b}", "#2", "7"]
)
@pytest.mark.parametrize("before_brace", ["\n", " ", ""])
def test_names_may_be_anything(tmp_path, name, before_brace):
    character = loaded(tmp_path, BVH.replace("Arm\n  {", name + before_brace + "{"))
    assert character.skeleton.names == ("Hips", name, f"{name}_end")


def test_a_name_in_the_windows_code_page(tmp_path):
    assert loaded(tmp_path, BVH.replace("Arm", "Épaule").encode("cp1252")).skeleton.names[1] == "Épaule"


def test_repeated_and_missing_names_are_told_apart(tmp_path):
    skeleton = loaded(tmp_path, BVH.replace("Arm", "Hips")).skeleton
    assert skeleton.names[:2] == ("Hips", "Hips_2")
    assert skeleton.original_names[:2] == ("Hips", "Hips")
    assert loaded(tmp_path, BVH.replace(" Arm", "")).skeleton.names[1] == "joint_1"


def test_several_roots(tmp_path):
    second = HIERARCHY.removeprefix("HIERARCHY\n").replace("Hips", "Other").replace("Arm", "Leg")
    path = written(tmp_path, take(HIERARCHY + second, np.arange(36).reshape(2, 18)))
    assert table.read(path).skeleton.parents.tolist() == [-1, 0, 1, -1, 3, 4]
    assert_agrees_with_oracle(table.read(path), path)


SPELLINGS = {
    "crlf": BVH.replace("\n", "\r\n"),
    "cr": BVH.replace("\n", "\r"),
    "mixed line ends": BVH.replace("\n", "\r\n", 19),
    "tabs": BVH.replace(" ", "\t"),
    "no-break spaces": BVH.replace(" ", "\N{NO-BREAK SPACE}"),
    "typeset minus": BVH.replace("-", "\N{MINUS SIGN}"),
    "byte-order mark": BVH.encode("utf-8-sig"),
    "utf-16": BVH.encode("utf-16"),
    "blank lines": "\n" + BVH.replace("\n", " \n\n"),
    "no last line end": BVH.rstrip(),
    "padding at the end": BVH + "\x1a\0\0",
    "brace on the name's line": re.sub(r"\n *\{", " {", BVH),
    "one line": " ".join(BVH.split()),
    "lower case": BVH.lower(),
    "upper case": BVH.upper(),
    "no leading zeros": re.sub(r"\b0\.", ".", BVH),
    "exponents": BVH.replace("0.00001", "1e-05").replace("10.5", "+1.05E+001").replace("0.0083333", "8.3333e-3"),
    "decimal commas": BVH.replace(".", ","),
    "commas between values": BVH.replace(ROWS, ROWS.replace(" ", ",")),
    "wrapped rows": BVH.replace(ROWS, "".join(textwrap.fill(row, 14) + "\n" for row in ROWS.splitlines())),
    "wrapped regardless of rows": BVH.replace(ROWS, textwrap.fill(ROWS, 23)),
    "comments": "# exported\n" + BVH.replace("3.0\n", "3.0 // hips\n").replace("60.0\n", "60.0 # second\n"),
    "tight colons": BVH.replace(": ", ":"),
    "loose colons": BVH.replace(":", " :"),
}


@pytest.mark.parametrize("content", SPELLINGS.values(), ids=SPELLINGS)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, content):
    clean, found = loaded(tmp_path, BVH), loaded(tmp_path, content)
    assert [name.lower() for name in found.skeleton.names] == ["hips", "arm", "arm_end"]
    np.testing.assert_array_equal(found.clips[0].times, clean.clips[0].times)
    np.testing.assert_array_equal(frames(found), frames(clean))


@pytest.mark.parametrize("declared", [0, 2, 4, 10**11])
def test_a_wrong_frame_count_keeps_the_rows_that_are_there(tmp_path, declared):
    with pytest.warns(SuppleWarning, match=f"line 17: Frames says {declared}, but the file holds 3"):
        character = loaded(tmp_path, BVH.replace("Frames: 3", f"Frames: {declared}"))
    np.testing.assert_array_equal(frames(character), frames(loaded(tmp_path, BVH)))


@pytest.mark.parametrize("ending", ["", " -", " 1e-"])
def test_a_short_last_row_is_dropped(tmp_path, ending):
    with pytest.warns(SuppleWarning, match="line 21: the last row has 7 of 9 values; kept 2 whole frames"):
        character = loaded(tmp_path, BVH.removesuffix(" -50.0 7.5\n") + ending)
    np.testing.assert_array_equal(frames(character), frames(loaded(tmp_path, BVH))[:2])


def test_no_frames_is_a_skeleton_alone(tmp_path):
    character = loaded(tmp_path, take(HIERARCHY, []))
    assert (len(character.skeleton), len(character.clips)) == (3, 0)


def test_one_frame_needs_no_frame_time(tmp_path):
    assert loaded(tmp_path, take(HIERARCHY, [[1] * 9]).replace("0.04", "0")).clips[0].duration == 0


def test_tracks_share_their_times_and_still_ones_have_two_keys(tmp_path):
    rows = [[x, 0, 0, 0, 0, 10 * x, 0, 45, 0] for x in range(5)]
    moving, turning, still = loaded(tmp_path, take(HIERARCHY, rows)).clips[0].tracks
    assert moving.times is turning.times
    assert still.times.tolist() == [0, 0.16]


def test_a_take_at_rest_keeps_its_duration(tmp_path):
    assert loaded(tmp_path, take(HIERARCHY, [[1, 2, 3] + [0] * 6] * 5)).clips[0].duration == 0.16


def test_rotation_keys_keep_their_sign_where_angles_wrap(tmp_path):
    rows = [[1, 2, 3, 0, 0, angle, 0, 0, 0] for angle in (170, 179, -179, -170)]
    (track,) = loaded(tmp_path, take(HIERARCHY, rows)).clips[0].tracks
    assert np.abs(np.diff(track.values, axis=0)).max() < 0.1


FAULTS = [
    (BVH.replace("91.0", "NaN"), "line 20: 'NaN' is not a finite number"),
    (BVH.replace("91.0", "-1.#IND"), "line 20: '-1.#IND' is not a finite number"),
    (BVH.replace("91.0", "inf").replace("\n", "\r\n"), "line 20: 'inf' is not a finite number"),
    (BVH.replace("91.0", "1e40"), "line 20: '1e40' is too large"),
    (BVH.replace("10.5", "1.#QNAN"), "line 8: .*'1.#QNAN' is not a finite number"),
    (BVH.replace("10.5", "nan"), "line 8: .*'nan' is not a finite number"),
    (BVH.replace("91.0 ", ""), "line 20: this row has 8 values, but the joints have 9"),
    (BVH.replace("91.0", "91.0 5.0"), "line 20: this row has 10 values"),
    (BVH.replace("91.0 ", "").replace("92.0", "92.0 1.0"), "line 20: this row has 8 values"),
    (BVH.replace(ROWS, "1 2 3"), "line 17: there is no whole row"),
    (BVH.replace(ROWS, ""), "line 17: there is no whole row"),
    (BVH.replace("0.0083333", "0"), "line 18: Frame Time is 0"),
    (BVH.replace("0.0083333", "-0.1"), "line 18: Frame Time is -0.1"),
    (BVH.replace("Frame Time: 0.0083333\n", ""), "line 18: expected Frame Time"),
    (BVH.replace("CHANNELS 3", "CHANNELS 4"), "line 9: CHANNELS says 4, but names 3"),
    (BVH.replace("Yrotation Xrotation", "Yrotation Wrotation"), "line 9: 'Wrotation' is no channel"),
    (BVH.replace("Yposition", "Xposition"), "line 5: CHANNELS names one channel twice"),
    (BVH.replace("    OFFSET 0.0 10.5 0.0\n", ""), "line 13: 'Arm' has no OFFSET"),
    (BVH.replace("0.0 10.5 0.0", "0.0 10.5"), "line 9: expected three numbers after OFFSET"),
    (BVH.replace("}\nMOTION", "MOTION"), "line 15: expected .* that closes 'Hips', but found 'MOTION'"),
    (BVH.replace("}\nMOTION", "}\n}\nMOTION"), "line 16: expected MOTION, but found '}'"),
    (BVH.replace("Arm\n  {", "Arm"), "line 7: expected { after 'Arm'"),
    (HIERARCHY, "line 15: the file ends where MOTION should follow"),
    (b"glTF\x02\0\0\0\xff\xfe", "line 1: expected HIERARCHY"),
    (" \n", "line 1: the file ends where HIERARCHY"),
    ("", "the file is empty"),
]


@pytest.mark.parametrize(("content", "message"), FAULTS, ids=[message for _, message in FAULTS])
def test_a_fault_is_refused_with_its_line(tmp_path, content, message):
    with pytest.raises(FileError, match=f"take.bvh: {message}") as caught:
        loaded(tmp_path, content)
    assert "\n" not in str(caught.value)


def test_limits_on_depth_and_joints(tmp_path):
    with pytest.raises(FileError, match="deeper than the limit"):
        loaded(tmp_path, "HIERARCHY\n" + "JOINT a\n{\n" * (MAX_DEPTH + 1))
    with pytest.raises(FileError, match="over the limit of 65,535 joints"):
        loaded(tmp_path, "HIERARCHY\n" + "ROOT a\n{ OFFSET 0 0 0 }\n" * (MAX_JOINTS + 1))


@settings(max_examples=150)
@given(st.integers(0, len(BVH)), st.integers(0, len(BVH)), st.text("{}\n -.e9,#", max_size=3))
def test_a_damaged_file_is_read_or_refused_and_never_gains_frames(tmp_path_factory, start, length, patch):
    with warnings.catch_warnings(action="ignore", category=SuppleWarning):
        try:
            character = loaded(tmp_path_factory.getbasetemp(), BVH[:start] + patch + BVH[start + length :])
        except FileError:
            return
    assert all(len(clip.times) <= 3 and np.isfinite(frames(character)).all() for clip in character.clips)


def test_a_file_of_positions_alone(tmp_path):
    text = take("HIERARCHY\nROOT marker\n{\nOFFSET 0 0 0\nCHANNELS 1 Yposition\n}\n", [[1], [2]])
    assert frames(loaded(tmp_path, text))[:, 0, 1, 3].tolist() == [1, 2]
