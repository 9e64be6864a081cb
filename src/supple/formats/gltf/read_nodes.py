"""A document's nodes as a skeleton."""

import heapq
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from supple.errors import InvalidValueError, warn
from supple.formats.files import MAX_DEPTH, check_limit
from supple.formats.gltf import node_extras, vrm, vrm_face
from supple.formats.gltf.limits import target_count
from supple.formats.gltf.tree import Json, dig
from supple.maths import transform
from supple.maths.arrays import Floats
from supple.model import Skeleton
from supple.model.fields import unique_names

_SHEAR_TOLERANCE = 1e-4  # of the matrix's largest scale


@dataclass(frozen=True)
class Rig:
    """A skeleton, and where the file's nodes are in it.

    Attributes:
        nodes: the node of each joint.
        joints: the joint of each node.
        morphs: for each node, its targets' places among the skeleton's morphs.
    """

    skeleton: Skeleton
    nodes: tuple[int, ...]
    joints: list[int]
    morphs: list[range]


def read_rig(path: Path, document: Json) -> Rig:
    """The whole node tree, parents first and otherwise in the file's order."""
    specs = document.get("nodes")
    if not specs:
        raise InvalidValueError("it has no nodes, so there is nothing to pose; export it with its scene")
    parents = _parents(specs)
    order = _parents_first(path, specs, parents)
    joints = np.argsort(order).tolist()
    names = unique_names((spec.get("name") for spec in specs), "node")
    offsets, rotations, scales = _rest_pose(path, specs)
    morphs, given_names, morph_weights = _morphs(document, names)
    morph_names = unique_names(given_names, "morph")
    expressions, gaze = vrm_face.read_face(path, document, [morph_names[own.start : own.stop] for own in morphs])
    limits, inertias = node_extras.read_extras(path, specs, names)
    skeleton = Skeleton(
        [names[node] for node in order],
        np.array([-1 if parents[node] < 0 else joints[parents[node]] for node in order]),
        offsets[order],
        rotations=rotations[order],
        scales=scales[order],
        morph_names=morph_names,
        morph_weights=morph_weights,
        expressions=expressions,
        gaze=gaze,
        humanoid=vrm.read_roles(path, document, names),
        limits=limits,
        inertias=inertias,
        original_names=[specs[node].get("name") for node in order],
    )
    return Rig(skeleton, tuple(order), joints, morphs)


def _parents(specs: list[Json]) -> list[int]:
    parents = [-1] * len(specs)
    for node, spec in enumerate(specs):
        for child in spec.get("children", ()):
            if parents[child] not in (-1, node):
                raise InvalidValueError(
                    f"nodes[{child}] has two parents, nodes[{parents[child]}] and nodes[{node}]; it may have only one"
                )
            parents[child] = node
    return parents


def _parents_first(path: Path, specs: list[Json], parents: list[int]) -> list[int]:
    ready = [(node, 1) for node, parent in enumerate(parents) if parent < 0]
    order = []
    while ready:
        node, depth = heapq.heappop(ready)
        check_limit(path, "levels of nodes", depth, MAX_DEPTH)
        order.append(node)
        for child in set(specs[node].get("children", ())):
            heapq.heappush(ready, (child, depth + 1))
    if len(order) < len(specs):
        node = min(set(range(len(specs))).difference(order))
        for _ in specs:  # climbing for long enough ends inside the cycle
            node = parents[node]
        raise InvalidValueError(f"nodes[{node}] is its own ancestor; the nodes must form a tree with no cycle")
    return order


def _rest_pose(path: Path, specs: list[Json]) -> tuple[Floats, Floats, Floats]:
    offsets, rotations, scales = (
        np.array([spec.get(key, default) for spec in specs], np.float64)
        for key, default in (("translation", (0, 0, 0)), ("rotation", (0, 0, 0, 1)), ("scale", (1, 1, 1)))
    )
    if nodes := [node for node, spec in enumerate(specs) if "matrix" in spec]:
        matrices = np.array([specs[node]["matrix"] for node in nodes], np.float64).reshape(-1, 4, 4).swapaxes(1, 2)
        offsets[nodes], rotations[nodes], scales[nodes] = parts = transform.decompose(matrices)
        errors = np.abs(transform.compose(*parts) - matrices)[:, :3, :3].max((1, 2))
        if (sheared := np.flatnonzero(errors > _SHEAR_TOLERANCE * np.abs(parts[2]).max(1))).size:
            others = f" and {len(sheared) - 1} more" * (len(sheared) > 1)
            warn(f"{path}: dropped the shear in the matrix of nodes[{nodes[sheared[0]]}]{others}; glTF allows none")
    if (void := np.flatnonzero(~rotations.any(1))).size:
        raise InvalidValueError(f"nodes[{void[0]}].rotation is all zeros; it must be a unit quaternion")
    return offsets, rotations, scales


def _morphs(document: Json, node_names: tuple[str, ...]) -> tuple[list[range], list[str], list[float]]:
    meshes = document.get("meshes", [])
    counts = [target_count(mesh) for mesh in meshes]
    places, names, weights = [], list[str](), list[float]()
    for spec, node_name in zip(document["nodes"], node_names, strict=True):
        count = counts[spec["mesh"]] if "mesh" in spec else 0
        places.append(range(len(names), len(names) + count))
        if count:
            mesh = meshes[spec["mesh"]]
            given = _target_names(mesh, count)
            names += [name if name and isinstance(name, str) else f"{node_name}_{i}" for i, name in enumerate(given)]
            weights += (spec.get("weights", mesh.get("weights", []))[:count] + [0.0] * count)[:count]
    return places, names, weights


def _target_names(mesh: Json, count: int) -> list[object]:
    """Most exporters name the targets on the mesh, and those of VRM 0.x on its primitives."""
    lists = (dig(owner, "extras", "targetNames") for owner in (mesh, mesh["primitives"][0]))
    names = next((names for names in lists if isinstance(names, list)), [])
    return (names[:count] + [None] * count)[:count]
