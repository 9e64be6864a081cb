"""Extensions that Supple does not interpret: which may ride along, and what they refer to."""

from typing import Any

from supple.errors import InvalidValueError
from supple.formats.gltf import compression
from supple.formats.gltf.accessors import Accessors
from supple.formats.gltf.resources import Resources
from supple.formats.gltf.tree import Json, Place, is_index, mapped

POINTER = "KHR_animation_pointer"

# These sit on nodes, meshes or animations, and yet the vertices and joints are right without them.
_HARMLESS = (POINTER, "KHR_materials_", "KHR_lights_", "EXT_lights_", "KHR_node_", "KHR_xmp", "KHR_audio", "VRMC_")
_WITHOUT_INDICES = ("KHR_materials_", "KHR_lights_", "EXT_lights_", "KHR_xmp", "EXT_mesh_gpu_instancing")
_METADATA_VIEWS = ("values", "arrayOffsets", "stringOffsets")


def check_required(document: Json) -> None:
    """Refuse a required extension that is unknown and sits where it could change geometry or animation."""
    unknown = [n for n in document.get("extensionsRequired", ()) if not n.startswith(_HARMLESS + compression.UNDONE)]
    if unknown:
        shaping = {name for spec in _shaping_parts(document) for name in spec.get("extensions", ())}
        if name := next((name for name in unknown if name in shaping), None):
            raise InvalidValueError(
                f"its geometry or animation needs the extension {name!r:.80}, which Supple does not read; "
                "export it without that"
            )


def may_hold_indices(document: Json) -> bool:
    """Whether some extension of `document` may refer to a node or a mesh by its index."""
    owners = [document, *document.get("scenes", ()), *document.get("nodes", ())]
    names = {name for spec in owners for name in spec.get("extensions", ())}
    return POINTER in document.get("extensionsUsed", ()) or not all(n.startswith(_WITHOUT_INDICES) for n in names)


def with_data(value: Any, place: Place, accessors: Accessors, resources: Resources, view_count: int) -> Any:
    """A copy of `value` whose extensions hold the accessors and buffer views that they referred to."""

    def attach(part: Any, place: Place) -> Any:
        if type(part) is int and "extensions" in place and "extras" not in place:
            if _names_accessor(place) and is_index(part, len(accessors.specs)):
                return accessors.carried(part)
            if _names_view(place) and is_index(part, view_count):
                return resources.copy_of_view(part)
        return part

    return mapped(value, attach, place)


def _names_accessor(place: Place) -> bool:
    return (
        place[-1] == "accessor"
        or place[-3:-1] == ("EXT_mesh_gpu_instancing", "attributes")
        or place[-2:] == ("CESIUM_primitive_outline", "indices")
    )


def _names_view(place: Place) -> bool:
    return place[-1] == "bufferView" or ("EXT_structural_metadata" in place and place[-1] in _METADATA_VIEWS)


def _shaping_parts(document: Json) -> list[Json]:
    sections = ("buffers", "bufferViews", "accessors", "meshes", "nodes", "skins", "animations")
    parts = [spec for section in sections for spec in document.get(section, ())]
    parts += [primitive for mesh in document.get("meshes", ()) for primitive in mesh["primitives"]]
    for animation in document.get("animations", ()):
        parts += [*animation["samplers"], *animation["channels"], *(c["target"] for c in animation["channels"])]
    return parts
