"""What a document would cost to read, worked out from its JSON before any array is made."""

from collections import Counter
from pathlib import Path

from supple.formats.files import MAX_DECODED_BYTES, MAX_JOINTS, check_limit
from supple.formats.gltf.accessors import SHAPES
from supple.formats.gltf.tree import Json

MAX_MESHES = 250_000  # primitives, counted once for each node that shows them
MAX_MORPHS = 250_000  # targets, counted once for each of those primitives
MAX_TRACKS = 2_000_000

_NUMBER_BYTES = 4
_BYTES = {kind: _NUMBER_BYTES * columns * rows for kind, (columns, rows) in SHAPES.items()}


def check(path: Path, document: Json) -> None:
    """Refuse a document over the limits. What is shared counts at each use, as deforming and sampling pay for each."""
    nodes, meshes = document.get("nodes", []), document.get("meshes", [])
    check_limit(path, "nodes", len(nodes), MAX_JOINTS)
    uses = Counter(node["mesh"] for node in nodes if "mesh" in node)
    instances = [uses[i] * len(mesh["primitives"]) for i, mesh in enumerate(meshes)]
    check_limit(path, "mesh instances", sum(instances), MAX_MESHES)
    targets = sum(count * target_count(mesh) for count, mesh in zip(instances, meshes, strict=True))
    check_limit(path, "morph targets", targets, MAX_MORPHS)
    accessors = document.get("accessors", [])
    sizes = [accessor["count"] * _BYTES[accessor["type"]] for accessor in accessors]
    total = sum(sizes) + sum(_skin_bytes(node, document) for node in nodes if "mesh" in node and "skin" in node)
    total += sum(max(uses[i], 1) * _mesh_bytes(mesh, accessors, sizes) for i, mesh in enumerate(meshes))
    total += sum(_animation_bytes(animation, sizes) for animation in document.get("animations", []))
    check_limit(path, "bytes of decoded arrays", total, MAX_DECODED_BYTES)


def target_count(mesh: Json) -> int:
    """How many morph targets a mesh has."""
    return max((len(primitive.get("targets", ())) for primitive in mesh["primitives"]), default=0)


def _mesh_bytes(mesh: Json, accessors: list[Json], sizes: list[int]) -> int:
    total, targets = 0, target_count(mesh)
    for primitive in mesh["primitives"]:
        attributes = primitive["attributes"]
        vertices = accessors[attributes["POSITION"]]["count"] if "POSITION" in attributes else 0
        corners = accessors[primitive["indices"]]["count"] if "indices" in primitive else vertices
        given = sum(sizes[i] for target in primitive.get("targets", ()) for i in target.values())
        # A strip makes a triangle of each corner. Every target gets positions and normals, even where it has none.
        total += corners * _BYTES["VEC3"] + max(given, 2 * targets * vertices * _BYTES["VEC3"])
        total += sum(sizes[i] for i in attributes.values())
    return total


def _skin_bytes(node: Json, document: Json) -> int:
    primitives, joints = document["meshes"][node["mesh"]]["primitives"], document["skins"][node["skin"]]["joints"]
    return len(primitives) * len(joints) * _BYTES["MAT4"]


def _animation_bytes(animation: Json, sizes: list[int]) -> int:
    costs = [sizes[sampler["input"]] + sizes[sampler["output"]] for sampler in animation["samplers"]]
    return sum(costs[i] for channel in animation["channels"] if (i := channel["sampler"]) < len(costs))
