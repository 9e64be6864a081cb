import json
import math
from dataclasses import replace

import numpy as np
import pytest

import supple
from supple.errors import FileError, SuppleWarning
from supple.model import Character, Cone, Hinge, Inertia, Mesh, Mimic, Skeleton, Slider
from support import node

LIMITS = {
    "a": Hinge((0, 0, 1), -math.inf, 2, speed=np.float32(3), name="first"),
    "b": Slider((0, 1, 0), 0, 0.5, mimic=Mimic("a", -2, 0.25)),
    "c": Cone((0, 1, 0), -1, 1, (0.5, 0.25), across=(1, 0, 0), centre=(0, 1, 0, 0), speed=2),
    "d": Cone((1, 0, 0), 0, 0, 0.5),
}


@pytest.fixture
def path(tmp_path):
    inertias = {"b": Inertia(2, (1, 2, 3), np.diag([4, 5, 6]))}
    skeleton = Skeleton([*"abcde"], [-1, 0, 1, 2, 3], np.ones((5, 3)), limits=LIMITS, inertias=inertias)
    supple.save(Character(skeleton, [Mesh(np.eye(3), [[0, 1, 2]])]), tmp_path / "arm.gltf")
    return tmp_path / "arm.gltf"


def edit(path, change):
    document = json.loads(path.read_text())
    change(document["nodes"])
    path.write_text(json.dumps(document))


def test_limits_and_masses_come_back_from_a_valid_file(path):
    skeleton = supple.load(path).skeleton
    assert dict(skeleton.limits) == LIMITS
    ((name, inertia),) = skeleton.inertias.items()
    assert (name, inertia.mass, *inertia.centre, *inertia.moments.diagonal()) == ("b", 2, 1, 2, 3, 4, 5, 6)
    assert node.validate([path]) == [[]]


def test_the_skeleton_is_the_truth_and_other_extras_stay(path):
    edit(path, lambda nodes: nodes[2]["extras"].update(colour="red"))
    arm, changes = supple.load(path), {"c": None, "d": None, "e": Hinge((1, 0, 0), 0, 1)}
    supple.save(replace(arm, skeleton=arm.skeleton.with_limits(changes)), path)
    assert list(supple.load(path).skeleton.limits) == ["a", "b", "e"]
    assert [spec.get("extras") for spec in json.loads(path.read_text())["nodes"][2:4]] == [{"colour": "red"}, None]


def test_a_later_version_rides_along_unread(path):
    edit(path, lambda nodes: nodes[3]["extras"].update(supple={"version": 2, "limit": "new"}))
    with pytest.warns(SuppleWarning, match="version 2, and are not read"):
        arm = supple.load(path)
    supple.save(arm, path)
    assert "d" not in arm.skeleton.limits
    assert json.loads(path.read_text())["nodes"][3]["extras"] == {"supple": {"version": 2, "limit": "new"}}


def test_a_mimic_of_a_renamed_node_is_dropped(path):
    edit(path, lambda nodes: nodes[0].update(name="z"))
    with pytest.warns(SuppleWarning, match="'b' no longer mimics 'a'"):
        assert supple.load(path).skeleton.limits["b"] == Slider((0, 1, 0), 0, 0.5)


@pytest.mark.parametrize(
    "damage",
    [
        {"limit": []},
        {"limit": {"type": "screw", "axis": [1, 0, 0]}},
        {"limit": {"type": "hinge", "axis": "x"}},
        {"limit": {"type": "hinge", "axis": [1, 0, 0], "low": "a"}},
        {"limit": {"type": "hinge", "axis": [1, 0, 0], "mimic": 3}},
        {"limit": {"type": "cone", "axis": [1, 0, 0]}},
        {"inertia": {"mass": -1, "centre": [0, 0, 0], "moments": None}},
    ],
)
def test_damage_is_refused_with_its_place(path, damage):
    edit(path, lambda nodes: nodes[3]["extras"]["supple"].update(damage))
    with pytest.raises(FileError, match=r"nodes\[3\]\.extras\.supple is damaged"):
        supple.load(path)


def test_a_slider_goes_half_as_far_in_a_model_of_half_the_size(path):
    def travel(skeleton):
        return skeleton.limits["b"].high * np.linalg.norm(skeleton.rest.matrices()[0, :3, 1])

    assert travel(supple.load(path, unit=0.5).skeleton) == travel(supple.load(path).skeleton) / 2 == 0.25
