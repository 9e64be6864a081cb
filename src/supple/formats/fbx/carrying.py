"""Skinned meshes that their own node moves as well. Maya shows both motions; glTF, and so Supple, only the bones'."""

import numpy as np

from supple.formats.fbx.process import Record, matrix
from supple.maths import transform

_STILL = 1e-4


def hang_bones_from_meshes(scene: Record) -> list[int]:
    """Put the bones of each such mesh below its node, in place. Returns the nodes for which that cannot be done."""
    if "maya" not in scene["application"].lower():
        return []
    nodes, tops = scene["nodes"], _tops(scene["nodes"])
    clusters = {
        number: [c for skin in scene["meshes"][node["mesh"]]["skins"][:1] for c in skin["clusters"] if c["node"]]
        for number, node in enumerate(nodes)
        if node["mesh"] is not None
    }
    trees = {number: {tops[cluster["node"]] for cluster in own} for number, own in clusters.items() if own}
    moving = {
        number
        for take in scene["takes"]
        for number, _, rows in take["nodes"]
        if number in trees and (np.abs(rows[:, 1:] - rows[:1, 1:]) > _STILL).any()
    }
    refused = []
    for number in sorted(moving):
        cluster, roots = clusters[number][0], trees[number]
        bound = matrix(cluster["world"]) @ matrix(cluster["bind"]) @ np.linalg.pinv(matrix(nodes[number]["geometry"]))
        is_shared = any(roots & theirs for other, theirs in trees.items() if other != number)
        if is_shared or roots & {tops[other] for other in moving} or not np.isfinite(bound).all():
            refused.append(number)
            continue
        own = {"name": f"{nodes[number]['name']}_bones", "parent": number, "kind": "EMPTY", "mesh": None, "bind": None}
        nodes.append(nodes[number] | own | {"local": transform.decompose(np.linalg.pinv(bound)), "inherit": "NORMAL"})
        for root in roots:
            nodes[root] |= {"parent": len(nodes) - 1, "inherit": "NORMAL"}
    return refused


def _tops(nodes: list[Record]) -> list[int]:
    """The topmost node above each, but for the scene's root. ufbx lists parents first."""
    tops: list[int] = []
    for number, node in enumerate(nodes):
        tops.append(tops[node["parent"]] if node["parent"] else number)
    return tops
