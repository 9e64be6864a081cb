"""Synthetic rigs, whose maps are known by construction."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from supple.errors import NotHumanoidError
from supple.model import Character, Clip, Skeleton
from supple.model.roles import REQUIRED, ROLES
from supple.rig.humanoid import detect_humanoid
from support.rig_conventions import CONVENTIONS
from support.zoo import EXTRAS, beast, nameless, person

# With neither names nor skin, nothing tells these rigs' controls from their bones.
AMBIGUOUS = ("rigify_full", "detached_feet")


def detected(character, *, named=True):
    rig = character if named else nameless(character)
    return {role: character.skeleton.names[rig.skeleton.index(joint)] for role, joint in detect_humanoid(rig).items()}


def mistakes(sketch, **options):
    found = detected(sketch.character(skinned=options.pop("skinned", True)), **options)
    return {role: found.get(role) for role, joint in sketch.roles.items() if found.get(role) != joint}


@pytest.mark.parametrize("skinned", [True, False])
@pytest.mark.parametrize("convention", CONVENTIONS)
def test_every_role_with_names_and_random_extras(convention, skinned):
    for seed in range(4):
        assert not mistakes(person(convention, seed, digitigrade=seed == 3), skinned=skinned)


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_every_role_without_names(convention):
    for seed in range(4):
        sketch = person(convention, seed, extras=("tail", "skirt", "sword"), digitigrade=seed == 3)
        assert not mistakes(sketch, named=False, skinned=seed % 2 or convention in AMBIGUOUS)


@pytest.mark.parametrize("extra", EXTRAS)
def test_unnamed_appendages_are_not_limbs(extra):
    for seed, convention in enumerate(("mixamo", "biped", "smpl", "xsens")):
        assert not mistakes(person(convention, seed, extras=[extra]), named=False, skinned=False)


@pytest.mark.parametrize("convention", ["roblox", "minimal", "xsens"])
def test_no_role_is_invented_and_roles_come_in_order(convention):
    sketch = person(convention, 0, extras=())
    assert list(detected(sketch.character())) == [role for role in ROLES if role in sketch.roles]


@pytest.mark.parametrize(
    ("kind", "reason"),
    [
        ("quadruped", "stands on four legs"),
        ("centaur", "four legs|six limbs"),
        ("lizard", "four legs|level"),
        ("bird", "wings|level"),
        ("dinosaur", "level"),
        ("insect", "six limbs"),
        ("spider", "eight limbs"),
    ],
)
def test_beasts_are_refused(kind, reason):
    for seed in range(8):
        with pytest.raises(NotHumanoidError, match=reason):
            detected(beast(kind, seed).character(skinned=seed % 2), named=seed < 4)


def test_feet_outvote_mirrored_names():
    sketch = person("xsens", 0, extras=())
    sketch.points = {name: point * (-1, 1, 1) for name, point in sketch.points.items()}
    assert detected(sketch.character(skinned=False))["leftUpperLeg"] == "RightUpperLeg"


def flat_person():
    """With all its joints in one plane, so that the skeleton alone cannot show which way it faces."""
    sketch = person("minimal", 0, extras=())
    sketch.points = {name: point * (1, 1, 0) for name, point in sketch.points.items()}
    return sketch


def test_the_mesh_of_the_feet_or_else_the_names_give_the_sides_of_a_flat_skeleton():
    sketch = flat_person()
    for _ in range(6):
        assert not mistakes(sketch, named=False)
        assert not mistakes(sketch, skinned=False)


@pytest.mark.parametrize(("fold", "left"), [(1, "leg1_l"), (-1, "leg1_r")])
def test_knees_in_motion_give_the_sides(fold, left):
    skeleton = flat_person().character(skinned=False).skeleton
    hips = skeleton.rest.positions()[[skeleton.index("leg1_l"), skeleton.index("leg1_r")]]
    across = (hips[0] - hips[1]) / np.linalg.norm(hips[0] - hips[1])
    bent = skeleton.rest.turned("leg2_l", across, fold).turned("leg2_r", across, fold)
    clip = Clip.from_poses({0: skeleton.rest, 1: bent})
    assert detected(Character(skeleton, clips=[clip]))["leftUpperLeg"] == left


@pytest.mark.parametrize("bones", ["along one axis", "of no length"])
def test_frames_stand_in_for_a_rest_pose_that_is_no_pose(bones):
    sketch = person("xsens", 1, extras=())
    standing = sketch.character(skinned=False).skeleton
    lengths = np.linalg.norm(standing.offsets, axis=1) * (bones == "along one axis")
    skeleton = Skeleton(standing.names, standing.parents, np.outer(lengths, (1, 0, 0)))
    frames = {"translations": np.stack([standing.offsets] * 2), "rotations": np.stack([standing.rotations] * 2)}
    found = detected(Character(skeleton, clips=[Clip.from_arrays(skeleton, fps=30, **frames)]), named=False)
    assert all(found[role] == sketch.roles[role] for role in REQUIRED)


@pytest.mark.parametrize("scales", [(0.5, 1), (1, 0.7, 0.8), (0.9, 0.9, 1, *[0.9] * 20)])
@pytest.mark.parametrize("common_root", [True, False])
def test_the_largest_of_several_figures_is_taken(scales, common_root):
    sketch = person("mixamo", 2, extras=())
    parents, points = sketch.parents, sketch.points
    sketch.parents, sketch.points = ({"scene": None}, {"scene": np.zeros(3)}) if common_root else ({}, {})
    for i, scale in enumerate(scales):
        turn = Rotation.from_euler("y", i % 2)
        for name, parent in parents.items():
            if i < 3 or "Hand" not in (parent or ""):
                above = f"{i}:{parent}" if parent else "scene" if common_root else None
                sketch.add(f"{i}:{name}", above, scale * turn.apply(points[name]) + (1.5 * i - 1, 0, 0))
    expected = {role: f"{scales.index(1)}:{joint}" for role, joint in sketch.roles.items()}
    assert detected(sketch.character(skinned=False), named=False) == expected


def test_identical_figures_are_not_mixed():
    sketch = person("xsens", 0, extras=())
    for name, parent in list(sketch.parents.items()):
        sketch.points[name] = sketch.points[name] + (1, 0, 0)
        sketch.add(f"twin:{name}", parent and f"twin:{parent}", sketch.points[name] - (2, 0, 0))
    found = detected(sketch.character(skinned=False), named=False)
    assert len({joint.startswith("twin:") for joint in found.values()}) == 1
    assert all(found[role].removeprefix("twin:") == sketch.roles[role] for role in REQUIRED)


@pytest.mark.parametrize("children", [1, 2, 10, 3000])
@pytest.mark.parametrize("size", [0, 1])
def test_large_trees_of_any_shape_are_refused(children, size):
    count = 3000
    offsets = size * np.random.default_rng(0).normal(size=(count, 3))
    with pytest.raises(NotHumanoidError):
        detect_humanoid(Skeleton([f"n{i}" for i in range(count)], (np.arange(count) - 1) // children, offsets))


def test_an_empty_skeleton_is_refused():
    with pytest.raises(NotHumanoidError):
        detect_humanoid(Skeleton([], np.zeros(0, int), np.zeros((0, 3))))
