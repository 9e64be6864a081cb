"""What a document would cost to read, worked out from its JSON before any array is made."""

from pathlib import Path

from supple.formats.files import MAX_DECODED_BYTES, MAX_JOINTS, check_limit
from supple.formats.gltf.accessors import SHAPES
from supple.formats.gltf.tree import Json

MAX_MESHES = 250_000  # primitives, counted once for each node that shows them
MAX_MORPHS = 250_000  # targets, counted likewise
MAX_TRACKS = 2_000_000

_NUMBER_BYTES = 4
_BYTES = {kind: _NUMBER_BYTES * columns * rows for kind, (columns, rows) in SHAPES.items()}


def check(path: Path, document: Json) -> None:
    """Refuse a document over the limits. What is shared counts at each use, as deforming and sampling pay for each."""
    nodes, meshes = document.get("nodes", []), document.get("meshes", [])
    check_limit(path, "nodes", len(nodes), MAX_JOINTS)
    shown = [node["mesh"] for node in nodes if "mesh" in node]
    check_limit(path, "mesh instances", sum(len(meshes[i]["primitives"]) for i in shown), MAX_MESHES)
    targets = [target_count(mesh) for mesh in meshes]
    check_limit(path, "morph targets", sum(targets[i] for i in shown), MAX_MORPHS)
    accessors = document.get("accessors", [])
    sizes = [accessor["count"] * _BYTES[accessor["type"]] for accessor in accessors]
    mesh_sizes = [sum(_primitive_bytes(p, accessors, sizes) for p in mesh["primitives"]) for mesh in meshes]
    total = sum(sizes) + sum(mesh_sizes[i] for i in shown)
    total += sum(_animation_bytes(animation, sizes) for animation in document.get("animations", []))
    check_limit(path, "bytes of decoded arrays", total, MAX_DECODED_BYTES)


def target_count(mesh: Json) -> int:
    """How many morph targets a mesh has."""
    return max((len(primitive.get("targets", ())) for primitive in mesh["primitives"]), default=0)


def _primitive_bytes(primitive: Json, accessors: list[Json], sizes: list[int]) -> int:
    attributes, targets = primitive["attributes"], primitive.get("targets", [])
    vertices = accessors[attributes["POSITION"]]["count"] if "POSITION" in attributes else 0
    corners = accessors[primitive["indices"]]["count"] if "indices" in primitive else vertices
    # A strip makes a triangle of each corner, and a target holds positions and normals even where the file has none.
    made: int = (corners + 2 * vertices * len(targets)) * _BYTES["VEC3"]
    return made + sum(sizes[i] for i in attributes.values())


def _animation_bytes(animation: Json, sizes: list[int]) -> int:
    costs = [sizes[sampler["input"]] + sizes[sampler["output"]] for sampler in animation["samplers"]]
    return sum(costs[i] for channel in animation["channels"] if (i := channel["sampler"]) < len(costs))
