"""A mesh's clusters, which list vertices by bone, as a skin, which lists bones by vertex."""

from collections.abc import Callable

import numpy as np

from supple.formats.fbx.nodes import Nodes
from supple.formats.fbx.process import Record, matrix
from supple.model import Skin


def read_skin(mesh: Record, joint: int, nodes: Nodes, spend: Callable[[int], None]) -> Skin | None:
    """For the mesh's positions, on the node `joint`, which carries any that no bone does. None if no bone does any.

    `spend` is told of the bytes that it is about to take.
    """
    count = len(mesh["positions"])
    clusters = [c for skin in mesh["skins"][:1] for c in skin["clusters"] if c["node"] in nodes.joint_of]
    if not clusters:
        return None
    sizes = [min(len(cluster["vertices"]), len(cluster["weights"])) for cluster in clusters]
    vertices, weights = (
        np.concatenate([cluster[part][:size] for cluster, size in zip(clusters, sizes, strict=True)])
        for part in ("vertices", "weights")
    )
    slots = np.repeat(np.arange(len(clusters)), sizes)
    order = np.lexsort((-weights, vertices))
    if not len(order := order[(vertices[order] < count) & (weights[order] > 0)]):
        return None
    vertices, slots, weights = vertices[order], slots[order], weights[order]
    ranks = np.arange(len(vertices)) - np.searchsorted(vertices, vertices)
    shape = count, int(ranks.max()) + 1
    spend(16 * shape[0] * shape[1])
    by_vertex, shares = np.zeros(shape, np.intp), np.zeros(shape)
    by_vertex[vertices, ranks], shares[vertices, ranks] = slots, weights
    joints, binds = [nodes.carrier(c["node"]) for c in clusters], [matrix(c["bind"]) for c in clusters]
    if (loose := shares[:, 0] == 0).any():
        by_vertex[loose, 0] = len(joints)
        joints.append(joint)
        binds.append(matrix(nodes.records[joint]["geometry"]))
    is_dual = mesh["skins"][0]["dual_quaternion"]
    return Skin(np.array(joints), np.array(binds), by_vertex, shares, "dual-quaternion" if is_dual else "linear")
