"""Real files, against three readers that share no code with Supple."""

import numpy as np
import pytest
from formats.gltf.documents import json_of, oracle, vertices
from formats.gltf.packing import assert_same_meshes, unpacked

from supple.formats import table
from support import node, outside

ALL = outside.corpus_names("**/*.glb", "**/*.gltf", "**/*.vrm", "**/*.vrma")


def is_compressed(name):
    path = outside.CORPUS / name
    required = json_of(path).get("extensionsRequired", ()) if path.exists() else ()
    return any(extension.endswith("_compression") for extension in required)


COMPRESSED = [name for name in ALL if is_compressed(name)]


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """Each file's path; for a compressed one, that of a copy which three.js's or Google's decoder has unpacked."""
    folder, found = tmp_path_factory.mktemp("plain"), {name: outside.corpus(name) for name in ALL}
    copies = unpacked([found[name] for name in COMPRESSED], folder)
    return found | dict(zip(COMPRESSED, copies, strict=True))


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """Each file's character and the path that it was saved at, half as .glb and half as .gltf."""
    folder, found = tmp_path_factory.mktemp("saved"), {}
    for i, name in enumerate(ALL):
        found[name] = table.read(outside.corpus(name)), folder / f"{i}.{('glb', 'gltf')[i % 2]}"
        table.write(*found[name])
    return found


@pytest.mark.parametrize("name", ALL)
def test_vertices_agree_with_the_oracle_before_and_after_saving(name, saved, plain):
    character, copy = saved[name]
    again = table.read(copy)
    rest = oracle(plain[name]).vertices()[0]
    tolerance = 1e-4 * np.ptp(rest, axis=0).max() if len(rest) else 0
    np.testing.assert_allclose(vertices(character), rest, atol=tolerance, rtol=0)
    np.testing.assert_allclose(oracle(copy).vertices()[0], rest, atol=tolerance, rtol=0)
    count = len(character.clips)
    for clip in range(count) if count < 10 else (0, count - 1):
        times = character.clips[clip].duration * np.array([0, 0.31, 0.77, 1.1])
        expected = oracle(plain[name], clip).vertices(times)
        np.testing.assert_allclose(oracle(copy, clip).vertices(times), expected, atol=tolerance, rtol=0)
        for one in (character, again):
            np.testing.assert_allclose(vertices(one, one.clips[clip].sample(times)), expected, atol=tolerance, rtol=0)


@pytest.mark.parametrize("name", ALL)
def test_what_is_not_interpreted_comes_back(name, saved):
    before, after = json_of(outside.corpus(name)), json_of(saved[name][1])
    for section in ("materials", "textures", "samplers", "cameras", "extensions", "extras"):
        assert (after.get(section) or None) == (before.get(section) or None)
    is_united = "Animation_Skin_06" in name  # its joints have no common root, so the scene gets one
    for section in ("nodes", "meshes", "skins", "images", "animations", *["scenes"] * (not is_united)):
        for key in ("name", "extras", "extensions", "children", "mesh", "skin", "camera", "joints", "nodes"):
            old = [spec.get(key) or None for spec in before.get(section, ())]
            assert [spec.get(key) or None for spec in after.get(section, ())][: len(old)] == old


def test_the_validator_passes_what_is_saved(saved):
    reports = zip(ALL, node.validate(saved[name][1] for name in ALL), strict=True)
    assert {name: errors for name, errors in reports if errors} == {}


def test_three_plays_the_saved_files_to_the_same_places(saved, plain):
    jobs = [
        (copy, -1, character.clips[-1].duration * np.array([0, 0.31, 0.77]))
        for character, copy in saved.values()
        if character.clips
    ]
    names = [name for name, (character, _) in saved.items() if character.clips]
    for name, (copy, _, times), played in zip(names, jobs, node.three_play(jobs), strict=True):
        expected = oracle(plain[name]).world(times)[..., :3, 3]
        tolerance = 1e-4 * max(np.abs(expected).max(), 1)
        np.testing.assert_allclose(played.positions, expected, atol=tolerance, err_msg=f"{name} in {copy}")


@pytest.mark.parametrize("name", COMPRESSED or ["missing"])
def test_all_of_a_compressed_mesh_is_as_another_decoder_has_it(name, saved, plain):
    assert_same_meshes(saved[name][0], table.read(plain[name]))
    assert not any("compression" in used for used in json_of(saved[name][1]).get("extensionsUsed", ()))


@pytest.mark.parametrize("name", outside.corpus_names("vrm/*.vrm"))
def test_a_vrm_has_its_own_map_and_faces_as_its_version_says(name):
    character = table.read(outside.corpus(name))
    places = character.skeleton.rest.positions()
    left, right = (places[character.skeleton.index(f"{side}UpperLeg"), 0] for side in ("left", "right"))
    assert character.origin.format == ("VRM 1.0" if left > right else "VRM 0.x")
