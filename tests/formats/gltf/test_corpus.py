"""Real files, against three readers that share no code with Supple."""

import numpy as np
import pytest
from formats.gltf.documents import json_of, oracle, refusal, vertices

from supple.formats import table
from support import node, outside

ALL = outside.corpus_names("**/*.glb", "**/*.gltf", "**/*.vrm")


def is_compressed(name):
    path = outside.CORPUS / name
    required = json_of(path).get("extensionsRequired", ()) if path.exists() else ()
    return any(extension.endswith("_compression") for extension in required)


COMPRESSED = [name for name in ALL if is_compressed(name)]
PLAIN = [name for name in ALL if name not in COMPRESSED]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """Each file's character and the path that it was saved at, half as .glb and half as .gltf."""
    folder, found = tmp_path_factory.mktemp("saved"), {}
    for i, name in enumerate(PLAIN):
        found[name] = table.read(outside.corpus(name)), folder / f"{i}.{('glb', 'gltf')[i % 2]}"
        table.write(*found[name])
    return found


@pytest.mark.parametrize("name", PLAIN)
def test_vertices_agree_with_the_oracle_before_and_after_saving(name, saved):
    character, copy = saved[name]
    again = table.read(copy)
    rest = oracle(outside.corpus(name)).vertices()[0]
    tolerance = 1e-4 * np.ptp(rest, axis=0).max() if len(rest) else 0
    np.testing.assert_allclose(vertices(character), rest, atol=tolerance, rtol=0)
    np.testing.assert_allclose(oracle(copy).vertices()[0], rest, atol=tolerance, rtol=0)
    count = len(character.clips)
    for clip in range(count) if count < 10 else (0, count - 1):
        times = character.clips[clip].duration * np.array([0, 0.31, 0.77, 1.1])
        expected = oracle(outside.corpus(name), clip).vertices(times)
        np.testing.assert_allclose(oracle(copy, clip).vertices(times), expected, atol=tolerance, rtol=0)
        for one in (character, again):
            np.testing.assert_allclose(vertices(one, one.clips[clip].sample(times)), expected, atol=tolerance, rtol=0)


@pytest.mark.parametrize("name", PLAIN)
def test_what_is_not_interpreted_comes_back(name, saved):
    before, after = json_of(outside.corpus(name)), json_of(saved[name][1])
    for section in ("materials", "textures", "samplers", "cameras", "extensions", "extras"):
        assert (after.get(section) or None) == (before.get(section) or None)
    for section in ("nodes", "meshes", "skins", "images", "animations", "scenes"):
        for key in ("name", "extras", "extensions", "children", "mesh", "skin", "camera", "joints", "nodes"):
            old = [spec.get(key) or None for spec in before.get(section, ())]
            assert [spec.get(key) or None for spec in after.get(section, ())][: len(old)] == old


def test_the_validator_finds_nothing_new(saved):
    reports = zip(PLAIN, node.validate(saved[name][1] for name in PLAIN), strict=True)
    faulty = {name: errors for name, errors in reports if errors}
    for name, before in zip(faulty, node.validate(map(outside.corpus, faulty)), strict=True):
        assert set(faulty[name]) <= set(before), name


def test_three_plays_the_saved_files_to_the_same_places(saved):
    jobs = [
        (copy, -1, character.clips[-1].duration * np.array([0, 0.31, 0.77]))
        for character, copy in saved.values()
        if character.clips
    ]
    characters = [character for character, _ in saved.values() if character.clips]
    for character, (copy, _, times), played in zip(characters, jobs, node.three_play(jobs), strict=True):
        expected = oracle(character.origin.path).world(times)[..., :3, 3]
        tolerance = 1e-4 * max(np.abs(expected).max(), 1)
        np.testing.assert_allclose(played.positions, expected, atol=tolerance, err_msg=f"{character} in {copy}")


@pytest.mark.parametrize("name", COMPRESSED or ["missing"])
def test_compressed_files_are_refused_with_the_cure(name):
    assert "export it without compression" in refusal(outside.corpus(name))


@pytest.mark.parametrize("name", outside.corpus_names("vrm/*.vrm"))
def test_a_vrm_has_its_own_map_and_faces_as_its_version_says(name):
    character = table.read(outside.corpus(name))
    places = character.skeleton.rest.positions()
    left, right = (places[character.skeleton.index(f"{side}UpperLeg"), 0] for side in ("left", "right"))
    assert character.origin.format == ("VRM 1.0" if left > right else "VRM 0.x")
