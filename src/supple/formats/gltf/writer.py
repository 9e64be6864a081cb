"""From a character to a file. The model is the truth for what it holds, and what it carried fills in the rest."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from supple.errors import InvalidValueError, file_error
from supple.formats.files import MAX_FILE_BYTES, check_limit
from supple.formats.gltf import compression, container, vrm, vrm_face, vrma
from supple.formats.gltf.carried import FileData, carried_by
from supple.formats.gltf.store import Store
from supple.formats.gltf.tree import Json, Place, mapped, put, without
from supple.formats.gltf.write_clips import Animations
from supple.formats.gltf.write_materials import Materials
from supple.formats.gltf.write_meshes import Meshes
from supple.formats.gltf.write_nodes import Nodes
from supple.model import Character

_REBUILT = ("scene", "scenes", "nodes", "meshes", "skins", "materials", "textures", "samplers", "images")
_MAY_BE_EMPTY = (*_REBUILT[1:], "cameras", "animations", "accessors", "bufferViews")


def encode(character: Character, path: Path) -> dict[Path, bytes]:
    """A .glb, or a .gltf and the .bin that goes beside it."""
    try:
        return _encode(character, path)
    except InvalidValueError as error:
        raise file_error(path, f"cannot be written: {error}") from None


def _encode(character: Character, path: Path) -> dict[Path, bytes]:
    store = Store()
    document = _document(vrma.as_nodes(character), store) | {"accessors": store.accessors, "bufferViews": store.views}
    for section in _MAY_BE_EMPTY:
        put(document, section, document.get(section))
    binary, beside = store.binary(), path.with_suffix(".bin")
    check_limit(path, "bytes", len(binary), MAX_FILE_BYTES)
    if path.suffix.lower() != ".gltf":
        put(document, "buffers", binary and [{"byteLength": len(binary)}])
        return {path: container.join(container.dump(document), binary)}
    put(
        document,
        "buffers",
        binary and [{"uri": quote(beside.name, errors="surrogateescape"), "byteLength": len(binary)}],
    )
    return {path: container.dump(document)} | ({beside: binary} if binary else {})


def _document(character: Character, store: Store) -> Json:
    skeleton, source = character.skeleton, carried_by(character.carried, FileData)
    old = source.document if source else {}
    nodes, materials = Nodes(skeleton, source), Materials(source)
    meshes = Meshes(skeleton, source, nodes, materials, store)
    geometry = meshes.write(character.meshes)
    asset = {**old.get("asset", {}), "version": "2.0", "generator": "Supple"}
    parts = {"asset": asset, **without(old, "asset", *_REBUILT), **nodes.finish(), **geometry, **materials.finish()}
    document: Json = store.resolved(vrm_face.with_face(parts, skeleton, source, meshes.morphs))  # ours to change

    if source and skeleton.humanoid and skeleton.humanoid != source.skeleton.humanoid:
        joints = {name: joint for joint, name in enumerate(skeleton.names)}
        vrm.write_roles(document, {role: nodes.of_joint[joints[name]] for role, name in skeleton.humanoid.items()})
    vrm.describe_new_materials(document, len(old.get("materials", ())))
    _declare_extensions(document, materials.required)

    animations = Animations(document, source.token if source else None, nodes, meshes.morphs, store)
    document["animations"] = [spec for clip in character.clips if (spec := animations.animation(clip))]
    return document


def _declare_extensions(document: Json, newly_required: list[str]) -> None:
    found: list[str] = []

    def note(part: Any, place: Place) -> None:
        if place[-2:-1] == ("extensions",) and "extras" not in place and isinstance(place[-1], str):
            found.append(place[-1])

    mapped(document, note)
    required = [*document.get("extensionsRequired", ()), *newly_required]
    used = [*document.get("extensionsUsed", ()), *found, *required]
    for key, names in (("extensionsUsed", used), ("extensionsRequired", required)):
        put(document, key, [name for name in dict.fromkeys(names) if name not in compression.UNDONE])
