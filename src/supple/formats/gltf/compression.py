"""The extensions that make a file's arrays smaller. All are undone in reading, and none is written."""

from supple.formats.gltf.tree import Json

DRACO = "KHR_draco_mesh_compression"
MESHOPT = ("KHR_meshopt_compression", "EXT_meshopt_compression")

# No written file needs these: its arrays are plain, and its quantised attributes have become floats.
UNDONE = (DRACO, *MESHOPT, "KHR_mesh_quantization")


def meshopt_of(spec: Json) -> Json | None:
    """What meshopt says of a compressed buffer view, or of a buffer that stands in for such views."""
    extensions = spec.get("extensions")
    return next((extensions[name] for name in MESHOPT if name in extensions), None) if extensions else None
