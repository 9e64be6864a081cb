from dataclasses import replace

import pytest
from formats.gltf.documents import TRIANGLE, Document, json_of

from supple.errors import SuppleWarning
from supple.formats import table
from supple.model import Material, Mesh

OLD_THUMB = {"hips": 3, "leftThumbProximal": 0, "leftThumbIntermediate": 1, "leftThumbDistal": 2}
NEW_THUMB = {"hips": 3, "leftThumbMetacarpal": 0, "leftThumbProximal": 1, "leftThumbDistal": 2}
ROLES = {"hips": "d", "leftThumbMetacarpal": "a", "leftThumbProximal": "b", "leftThumbDistal": "c"}


def avatar(version, bones):
    nodes = [{"name": name, "translation": [1, 0, 2]} for name in "abcd"]
    nodes[3]["children"] = [2, 0, 1]
    if version == "VRM 1.0":
        data = {"VRMC_vrm": {"humanoid": {"humanBones": {role: {"node": node} for role, node in bones.items()}}}}
    else:
        listed = [{"bone": role, "node": node} for role, node in bones.items()]
        springs = {"boneGroups": [{"bones": [3], "gravityDir": {"x": 0, "y": 0, "z": -1}}]}
        data = {"VRM": {"humanoid": {"humanBones": listed}, "secondaryAnimation": springs, "materialProperties": []}}
    return Document(nodes=nodes, extensions=data, extensionsUsed=list(data))


both = pytest.mark.parametrize(("version", "bones"), [("VRM 0.x", OLD_THUMB), ("VRM 1.0", NEW_THUMB)])


@both
def test_the_map_is_in_the_new_names_and_nothing_is_turned_round(tmp_path, version, bones):
    character = (d := avatar(version, bones)).load(tmp_path)
    assert (character.origin.format, dict(character.skeleton.humanoid)) == (version, ROLES)
    assert character.skeleton.rest.positions()[0].tolist() == [1, 0, 2]
    table.write(character, tmp_path / "out.glb")
    out = json_of(tmp_path / "out.glb")
    assert (out["extensions"], out["nodes"]) == (d["extensions"], d["nodes"])


@both
@pytest.mark.parametrize("entry", [{"head": 99}, {"head": "a"}, {"head": 3}, {"tail": 1}, {"head": None}])
def test_a_broken_entry_is_left_out_with_a_warning(tmp_path, version, bones, entry):
    with pytest.warns(SuppleWarning, match="out of the VRM's humanoid map"):
        assert dict(avatar(version, bones | entry).load(tmp_path).skeleton.humanoid) == ROLES


@both
def test_a_corrected_map_is_written(tmp_path, version, bones):
    corrected = ROLES | {"leftThumbMetacarpal": "b", "leftThumbProximal": "a"}
    table.write(avatar(version, bones).load(tmp_path).with_humanoid(corrected), tmp_path / "out.glb")
    assert dict(table.read(tmp_path / "out.glb").skeleton.humanoid) == corrected


def test_a_new_material_is_listed_in_old_vrm_data(tmp_path):
    mesh = Mesh(TRIANGLE, [[0, 1, 2]], material=Material(name="steel"))
    table.write(replace(avatar("VRM 0.x", OLD_THUMB).load(tmp_path), meshes=[mesh]), tmp_path / "out.glb")
    assert [p["name"] for p in json_of(tmp_path / "out.glb")["extensions"]["VRM"]["materialProperties"]] == ["steel"]
