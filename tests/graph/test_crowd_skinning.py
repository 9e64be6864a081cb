import gc
import tracemalloc
import weakref
from dataclasses import replace

import numpy as np
import pytest

import supple
from supple import Character, Clip, Mesh, SuppleError
from supple.graph import Animator
from supple.graph.skinning import TILE
from supple.model import Morphs, Skin
from support import outside, random_rigs, reference
from support.graphs import wobbling

RIG = random_rigs.skeleton(np.random.default_rng(0), joints=11, morphs=3)
GUARD = 0xA5


def random_mesh(vertices, weights=4, morphs=True, morph_normals=True):
    """Slots repeat within a vertex, joints repeat among the slots, and many weights are zero."""
    rng, each = np.random.default_rng(vertices), (vertices, weights)
    binds = reference.matrices(random_rigs.pose(rng, RIG, (), even=True))[rng.integers(0, len(RIG), 14)]
    shares = rng.random(each) * (rng.random(each) < 0.6)
    skin = Skin(rng.integers(0, len(RIG), 14), binds, rng.integers(1, 14, each), shares)
    shifts = 0.1 * rng.normal(size=(2, 2, vertices, 3))
    targets = Morphs([2, 0], shifts[0], shifts[1] if morph_normals else None) if morphs else None
    normals = random_rigs.rotations(rng, vertices)[:, :3] + np.array([0, 2, 0])
    return Mesh(rng.normal(size=(vertices, 3)), np.empty((0, 3), int), normals=normals, skin=skin, morphs=targets)


def scattered(count, threads=1, even=True):
    """Characters at their own phases and places."""
    rng = np.random.default_rng(1)
    clip = wobbling(rng, 1, rig=RIG)
    if even:
        pose = clip.sample(clip.times)
        arrays = {name: getattr(pose, name) for name in ("translations", "rotations", "weights")}
        clip = Clip.from_arrays(RIG, times=clip.times, scales=pose.scales[..., [0, 0, 0]], **arrays)
    animator = Animator(RIG, clip, count=count, threads=threads)
    animator.seek(rng.random(count))
    animator.place(rng.normal(size=(count, 3)), rng.uniform(-3, 3, count))
    return animator


def guarded(*shape):
    """An array in the middle of a larger one, off any vector's alignment; and a check that the rest is untouched."""
    room = np.full(4 * int(np.prod(shape)) + 264, GUARD, np.uint8)
    return room[132:-132].view(np.float32).reshape(shape), lambda: (np.r_[room[:132], room[-132:]] == GUARD).all()


def assert_near(got, expected):
    np.testing.assert_allclose(got[0], expected[0], atol=3e-5)
    np.testing.assert_allclose(got[1], expected[1], atol=5e-4)


@pytest.mark.parametrize("weights", [1, 2, 4, 9])
@pytest.mark.parametrize("vertices", [1, 7, 8, 9, TILE - 1, TILE, TILE + 1, 2 * TILE + 13])
def test_skinning_equals_plain_numpy_and_stays_in_its_buffers(vertices, weights):
    mesh, frame = random_mesh(vertices, weights, morphs=weights > 1, morph_normals=weights > 2), scattered(3).step(0.1)
    (positions, positions_safe), (normals, normals_safe) = guarded(3, vertices, 3), guarded(3, vertices, 3)
    got = frame.skin(mesh, positions, normals)
    assert got[0] is positions
    assert got[1] is normals
    assert_near(got, reference.deform(mesh, frame.pose))
    assert positions_safe()
    assert normals_safe()


@pytest.mark.parametrize(("count", "vertices"), [(0, 9), (2, 0), (0, 0)])
def test_nothing_to_skin_writes_nothing(count, vertices):
    mesh, frame = random_mesh(vertices), scattered(count).step(0.1)
    buffers, safe = zip(guarded(count, vertices, 3), guarded(count, vertices, 3), strict=True)
    assert [array.shape for array in frame.skin(mesh, *buffers, world=True)] == [(count, vertices, 3)] * 2
    assert frame.palette(mesh).shape == (count, 14, 4, 4)
    assert all(check() for check in safe)


@pytest.mark.parametrize("mirror", [1, -1])
def test_normals_under_uneven_scale_are_those_of_deform(mirror):
    mesh, frame = random_mesh(TILE + 50), scattered(4, even=False).step(0.1)
    mesh = replace(mesh, skin=replace(mesh.skin, bind_matrices=mesh.skin.bind_matrices * (mirror, 1, 1, 1)))
    (expected,) = Character(RIG, [mesh]).deform(frame.pose)
    assert_near(frame.skin(mesh), (expected.positions, expected.normals))
    assert np.abs(expected.normals - reference.deform(mesh, frame.pose)[1]).max() > 0.1


@pytest.mark.parametrize("name", outside.corpus_names("characters/m2m_male.glb", "characters/*.vrm")[:3])
def test_real_characters_equal_deform(name):
    hero = supple.load(outside.corpus(name))
    walk = supple.retarget(supple.load(outside.corpus("bvh/cmu_02_01_walk.bvh")).clips[0], hero)
    frame = Animator(hero, walk, count=2).step(0.4)
    for expected in hero.deform(frame.pose):
        assert_near(frame.skin(expected.mesh), (expected.positions, expected.normals))


def test_a_rigid_mesh_follows_its_joint():
    mesh, frame = replace(random_mesh(21), skin=None, joint=7), scattered(2).step(0.1)
    assert_near(frame.skin(mesh), reference.deform(mesh, frame.pose))
    np.testing.assert_array_equal(frame.palette(mesh), frame.matrices[:, [7]])


def test_the_world_is_model_space_placed():
    mesh, frame = random_mesh(30), scattered(5).step(0.1)
    placed = frame.placement.matrices()
    positions, normals = (array @ placed[:, :3, :3].swapaxes(1, 2) for array in reference.deform(mesh, frame.pose))
    assert_near(frame.skin(mesh, world=True), (positions + placed[:, None, :3, 3], normals))


@pytest.mark.parametrize("by_rows", [False, True])
def test_the_palette_is_joints_times_bind_matrices_however_it_is_stored(by_rows):
    mesh, frame = random_mesh(5), scattered(3, even=False).step(0.1)
    out, safe = guarded(3, 14, 4, 4)
    out = out if by_rows else out.swapaxes(2, 3)
    assert frame.palette(mesh, out) is out
    assert safe()
    expected = reference.matrices(frame.pose)[:, mesh.skin.joints] @ mesh.skin.bind_matrices
    np.testing.assert_allclose(out, expected, atol=3e-5)
    np.testing.assert_array_equal(frame.palette(mesh), out)
    assert frame.palette(mesh).swapaxes(2, 3).flags.c_contiguous


@pytest.mark.parametrize(("count", "vertices"), [(1, 100_003), (3, 40_001), (5000, 27)])
def test_threads_change_no_bit(count, vertices):
    mesh = random_mesh(vertices)
    frames = [scattered(count, threads, even=False).step(0.1) for threads in (1, 2, 5)]
    alone, *others = [(*frame.skin(mesh, world=True), frame.palette(mesh)) for frame in frames]
    for other in others:
        assert [array.tobytes() for array in other] == [array.tobytes() for array in alone]


def test_a_copied_frame_skins_as_it_did_and_a_stale_one_refuses():
    mesh, animator = random_mesh(30), scattered(3)
    unread = animator.step(0.1)
    frame = animator.step(0.1)
    kept, then = frame.copy().copy(), (*frame.skin(mesh, world=True), frame.palette(mesh))
    animator.place((9, 9, 9))
    animator.step(0.3)
    for got, expected in zip((*kept.skin(mesh, world=True), kept.palette(mesh)), then, strict=True):
        np.testing.assert_array_equal(got, expected)
    for method in (unread.skin, unread.palette, frame.skin, frame.palette):
        with pytest.raises(SuppleError, match="stale"):
            method(mesh)


def test_a_call_allocates_nothing_that_grows_with_the_crowd():
    mesh, animator = random_mesh(9), scattered(20_000)
    frame = animator.step(0.1)
    buffers, palette = frame.skin(mesh), frame.palette(mesh)
    frame = animator.step(0.1)
    tracemalloc.start()
    frame.skin(mesh, *buffers, world=True)
    frame.palette(mesh, palette)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < animator.count


def test_skinning_does_not_keep_a_mesh_alive():
    mesh = random_mesh(9)
    scattered(1).step(0.1).skin(mesh)
    watch = weakref.ref(mesh)
    del mesh
    gc.collect()
    assert watch() is None


@pytest.mark.parametrize(
    ("make", "problem"),
    [
        (lambda shape: np.zeros(shape), "float64"),
        (lambda shape: np.zeros(shape, ">f4"), ">f4"),
        (lambda shape: np.zeros(shape, np.float32)[1:], "of shape"),
        (lambda shape: np.zeros(shape, np.float32).ravel(), "of shape"),
        (lambda shape: np.zeros(shape, np.float32)[::-1], "not contiguous"),
        (lambda shape: np.broadcast_to(np.zeros(shape, np.float32), shape), "read-only"),
        (lambda shape: np.zeros(shape).tolist(), "a list"),
    ],
)
def test_a_wrong_buffer_is_refused(make, problem):
    mesh, frame = random_mesh(9), scattered(2).step(0.1)
    for name in ("positions", "normals"):
        with pytest.raises(SuppleError, match=f"{name} is .*{problem}"):
            frame.skin(mesh, **{name: make((2, 9, 3))})
    with pytest.raises(SuppleError, match=f"out is .*{problem}"):
        frame.palette(mesh, make((2, 14, 4, 4)))


def test_overlapping_buffers_and_strange_meshes_are_refused():
    mesh, frame, room = random_mesh(9), scattered(2).step(0.1), np.empty((3, 9, 3), np.float32)
    with pytest.raises(SuppleError, match="overlap"):
        frame.skin(mesh, room[:2], room[1:])
    for index in (-1, 3):
        with pytest.raises(SuppleError, match=f"needs morph {index}"):
            frame.skin(replace(mesh, morphs=replace(mesh.morphs, indices=[0, index])))
    for method in (frame.skin, frame.palette):
        for joint in (-1, len(RIG)):
            with pytest.raises(SuppleError, match=f"needs joint {joint}"):
                method(replace(mesh, skin=None, joint=joint))
        with pytest.raises(SuppleError, match="expected a Mesh"):
            method("body")
