"""Which kind of VRM a file is, and which of its nodes plays which role."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from supple.errors import warn
from supple.formats.gltf.tree import Json, dig, is_index, objects, without
from supple.model.roles import ROLES, SIDES

OLD, NEW, ANIMATION = "VRM", "VRMC_vrm", "VRMC_vrm_animation"

_FORMATS = {NEW: "VRM 1.0", OLD: "VRM 0.x", ANIMATION: "VRMA"}
_FROM_OLD = {
    f"{side}Thumb{old}": f"{side}Thumb{new}"
    for side in SIDES
    for old, new in (("Proximal", "Metacarpal"), ("Intermediate", "Proximal"))
}
_TO_OLD = {new: old for old, new in _FROM_OLD.items()}


def format_name(document: Json) -> str:
    """One of "VRM 1.0", "VRM 0.x", "VRMA" and "glTF"."""
    return next((name for key, name in _FORMATS.items() if key in document.get("extensions", ())), "glTF")


def read_roles(path: Path, document: Json, node_names: Sequence[str]) -> dict[str, str]:
    """The file's own map from VRM 1.0's roles to joint names, given the joint name of each node."""
    roles: dict[str, str] = {}
    for role, node in _entries(document):
        if node == -1:  # how some exporters say that a role is not filled
            continue
        if role not in ROLES:
            problem = "it is no role that VRM has"
        elif not is_index(node, len(node_names)):
            problem = "it names no node of the file"
        elif role in roles or node_names[node] in roles.values():
            problem = "the role or its node is in the map already"
        else:
            roles[role] = node_names[node]
            continue
        warn(f"{path}: left {role!r:.60} out of the VRM's humanoid map: {problem}")
    if not roles and format_name(document) not in ("glTF", "VRMA"):  # an animation may be of a face alone
        warn(f"{path}: the VRM has no humanoid map that can be used")
    return roles


def write_roles(document: Json, nodes: Mapping[str, int]) -> None:
    """Put the `nodes` of the roles into the VRM maps that `document` has. What else an entry says stays."""
    for key in (NEW, ANIMATION):
        if isinstance(humanoid := dig(document, "extensions", key, "humanoid"), dict):
            bones = humanoid.get("humanBones")
            humanoid["humanBones"] = {role: {**_object(dig(bones, role)), "node": node} for role, node in nodes.items()}
    if isinstance(humanoid := dig(document, "extensions", OLD, "humanoid"), dict):
        bones = {str(bone.get("bone")): without(bone, "node") for bone in objects(humanoid.get("humanBones"))}
        renamed = {_TO_OLD.get(role, role): node for role, node in nodes.items()}
        humanoid["humanBones"] = [{**bones.get(role, {}), "bone": role, "node": node} for role, node in renamed.items()]


def describe_new_materials(document: Json, first_new: int) -> None:
    """VRM 0.x keeps a list beside the materials, which must stay as long as theirs."""
    properties = dig(document, "extensions", OLD, "materialProperties")
    if isinstance(properties, list) and len(properties) == first_new:
        tables = ("floatProperties", "vectorProperties", "textureProperties", "keywordMap", "tagMap")
        for material in document["materials"][first_new:]:
            entry = {"name": material.get("name", ""), "shader": "VRM_USE_GLTFSHADER", "renderQueue": -1}
            properties.append(entry | {table: {} for table in tables})


def _entries(document: Json) -> list[tuple[Any, Any]]:
    for key in (NEW, ANIMATION):
        if isinstance(bones := dig(document, "extensions", key, "humanoid", "humanBones"), dict):
            return [(role, dig(bone, "node")) for role, bone in bones.items()]
    bones = objects(dig(document, "extensions", OLD, "humanoid", "humanBones"))
    return [(_FROM_OLD.get(role := str(bone.get("bone")), role), bone.get("node")) for bone in bones]


def _object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}
