"""The two places where compressed data would be decoded. Today both refuse it, unless the file has a plain copy."""

from supple.errors import InvalidValueError
from supple.formats.gltf.tree import Json

DRACO = "KHR_draco_mesh_compression"
MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")

# No written file needs these: its arrays are plain, and its quantised attributes have become floats.
UNDONE = (DRACO, *MESHOPT, "KHR_mesh_quantization")


def packs_view(spec: Json) -> bool:
    """Whether a buffer view is compressed, or a buffer stands in for compressed views."""
    return any(name in spec.get("extensions", ()) for name in MESHOPT)


def unpack_view(view: Json) -> memoryview:
    """The plain bytes of a compressed buffer view."""
    raise _refusal("meshopt", next(name for name in MESHOPT if name in view["extensions"]))


def unpack_primitive(primitive: Json, accessors: list[Json]) -> Json:
    """`primitive` with no compression left in it."""
    if DRACO not in primitive.get("extensions", ()):
        return primitive
    used = [*primitive["attributes"].values(), *([primitive["indices"]] if "indices" in primitive else [])]
    if not all("bufferView" in accessors[i] for i in used):
        raise _refusal("Draco", DRACO)
    others = {name: value for name, value in primitive["extensions"].items() if name != DRACO}
    return {**primitive, "extensions": others}


def _refusal(method: str, extension: str) -> InvalidValueError:
    return InvalidValueError(
        f"it is compressed with {method} ({extension}), which Supple does not read; export it without compression"
    )
