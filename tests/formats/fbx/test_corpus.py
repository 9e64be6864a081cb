import csv
import functools
import warnings

import numpy as np
import pytest
from scipy.spatial import KDTree

import supple
from supple.formats import table
from supple.formats.fbx.process import read_scene
from support import node
from support.outside import CORPUS, corpus, corpus_names

TABLE = CORPUS / "fbx/EXPECTED.tsv"
ROWS = list(csv.DictReader(TABLE.read_text().splitlines(), delimiter="\t")) if TABLE.exists() else [{"fbx": "missing"}]
DUAL_QUATERNIONS, PER_AXIS = "maya_dq_weights_7500_binary.fbx", "motionbuilder_sausage_rrss_7700_binary.fbx"


@functools.cache
def read(name):
    """In the file's own unit and axes; with its warnings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return table.read(corpus(name)), [str(warning.message) for warning in caught]


@functools.cache
def starts(name):
    return {take["name"]: take["span"][0] for take in read_scene(corpus(name))["takes"]}


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row['fbx']}-{row.get('obj')}")
def test_a_frame_matches_the_authoring_tools_own(row):
    character, messages = read(f"fbx/{row['fbx']}")
    [clip] = [clip for clip in character.clips if clip.name.endswith(row["take"])]
    pose = clip.sample(int(row["frame"]) / int(row["fps"]) - starts(f"fbx/{row['fbx']}")[clip.name])
    ours = np.concatenate([part.positions for part in character.deform(pose)])
    lines = corpus(f"fbx/{row['obj']}").read_text().splitlines()
    theirs = np.array([line.split()[1:4] for line in lines if line.startswith("v ")], float)
    error = max(KDTree(ours).query(theirs)[0].max(), KDTree(theirs).query(ours)[0].max())
    assert error < (0.1 if row["fbx"] == DUAL_QUATERNIONS else 0.001) * np.ptp(theirs, axis=0).max()
    assert len(messages) == (row["fbx"] in (DUAL_QUATERNIONS, PER_AXIS))


def test_what_is_approximated_is_named():
    assert "a mix of dual quaternion and linear skinning" in read(f"fbx/{DUAL_QUATERNIONS}")[1][0]
    assert "shear from scale" in read(f"fbx/{PER_AXIS}")[1][0]


def test_every_file_makes_a_valid_glb_that_moves_alike(tmp_path):
    names = corpus_names("**/*.fbx")
    paths = [tmp_path / f"{i}.glb" for i in range(len(names))]
    for name, path in zip(names, paths, strict=True):
        character = read(name)[0]
        supple.save(character, path)
        again = table.read(path)
        for clip in character.clips if character.meshes else ():
            ours, theirs = (
                np.concatenate([part.positions for part in one.deform(one.clips[clip.name].sample(0.6))])
                for one in (character, again)
            )
            assert KDTree(ours).query(theirs)[0].max() < 1e-4 * np.ptp(ours, axis=0).max(), name
    assert dict(zip(names, node.validate(paths), strict=True)) == {name: [] for name in names}


def test_a_file_saved_in_mid_take_rests_as_it_was_bound():
    for name in ("blender_279_sausage_7400_binary", "blender_279_sausage_6100_ascii"):
        [part] = read(f"fbx/{name}.fbx")[0].deform()
        assert np.ptp(part.positions, axis=0) == pytest.approx((1.938, 5.909, 1.938), abs=0.002)


def test_z_up_and_centimetres_come_out_in_metres_with_y_up():
    column = supple.load(corpus("fbx/max_transformed_skin_7500_binary.fbx"))
    assert (column.origin.format, column.origin.up, column.origin.guessed) == ("FBX", "z", ())
    with pytest.warns(supple.SuppleWarning, match="m006_body_color.tga.*m006_head_color.tga") as caught:
        man = supple.load(corpus("characters/rocketbox_male_adult_04.fbx"))
    assert len(caught) == 1
    assert max(part.positions[:, 1].max() for part in man.deform()) == pytest.approx(1.87, abs=0.01)
    assert man.skeleton.humanoid["leftUpperLeg"] == "Bip01 L Thigh"
    assert min(man.meshes[0].material.color) > 0.1


def test_capture_that_is_a_hundred_times_its_declared_size_has_its_unit_guessed():
    take = supple.load(corpus("fbx/cmu_91_48_daz.fbx"))
    head, foot = take.skeleton.rest.positions(["head", "leftFoot"])
    assert take.origin.guessed == ("unit",)
    assert 1.2 < head[1] - foot[1] < 1.8


@pytest.mark.parametrize("name", ["cmu_91_48_daz", "maya_kenney_character_7700_binary"])
def test_a_take_serves_as_a_motion(name):
    source = supple.load(corpus(f"fbx/{name}.fbx")).clips[0]
    result = supple.retarget(source, supple.load("mannequin"), foot_lock=False)
    times = np.linspace(0.2, source.duration, 9)
    shins = [np.diff(c.sample(times).positions(["leftLowerLeg", "leftFoot"]), axis=1)[:, 0] for c in (source, result)]
    tilts = [np.arccos(-shin[:, 1] / np.linalg.norm(shin, axis=1)) for shin in shins]
    assert np.ptp(tilts[0]) > 0.3
    assert np.abs(tilts[0] - tilts[1]).max() < 0.15
