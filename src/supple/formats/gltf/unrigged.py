"""What may still ride along once a character's vertices are baked, and its nodes are gone."""

from dataclasses import replace
from typing import Any

import numpy as np

from supple.errors import warn
from supple.formats.gltf.carried import KEY, ClipData, FileData, MeshData, carried_by
from supple.formats.gltf.tree import without
from supple.model import Character, Mesh, Skeleton


def unrigged_mesh(mesh: Mesh) -> dict[str, Any]:
    """Further sets of UVs and colours stay. Tangents would not turn with the surface, so a renderer makes its own."""
    if (data := carried_by(mesh.carried, MeshData)) is None:
        return {}
    primitive = without(data.primitive, "targets") | {"attributes": without(data.primitive["attributes"], "TANGENT")}
    return {KEY: replace(data, name=mesh.name, mesh={"name": mesh.name}, primitive=primitive, morph_names=())}


def unrigged_file(character: Character) -> dict[str, Any]:
    """The copyright and the like stay."""
    if (data := carried_by(character.carried, FileData)) is None:
        return {}
    lost = ["cameras"] * bool(data.document.get("cameras")) + list(data.document.get("extensions", ()))
    if any((own := carried_by(clip.carried, ClipData)) and own.others for clip in character.clips):
        lost.append("animated materials and the like")
    if lost:
        warn(f"the vertex frames of {character.name!r} leave out its {', '.join(lost)}")
    asset = without(data.document.get("asset", {}), "extensions")
    return {KEY: FileData("", {"asset": asset}, Skeleton([], [], np.zeros((0, 3))), (), pinned=False)}
