"""A character's meshes, gathered into glTF's meshes and hung on its nodes."""

from collections.abc import Sequence

import numpy as np

from supple.errors import warn
from supple.formats.gltf.carried import FileData, MeshData, carried_by
from supple.formats.gltf.slots import Slots
from supple.formats.gltf.store import Store
from supple.formats.gltf.tree import Json, put, without
from supple.formats.gltf.write_materials import Materials
from supple.formats.gltf.write_nodes import Nodes
from supple.formats.gltf.write_primitive import primitive
from supple.formats.gltf.write_skins import Skins
from supple.model import Mesh, Skeleton


class Meshes:
    """The meshes and skins of a file that is being written.

    Attributes:
        morphs: for each node that has morph targets, their places among the skeleton's morphs.
    """

    def __init__(
        self, skeleton: Skeleton, source: FileData | None, nodes: Nodes, materials: Materials, store: Store
    ) -> None:
        self._skeleton, self._nodes, self._materials, self._store = skeleton, nodes, materials, store
        self._document = source.document if source else {}
        self._token = source.token if source else None
        self._pinned = bool(source and source.pinned)
        self._slots = Slots(len(self._document.get("meshes", ())))
        self._skins = Skins(self._document, nodes, store)
        self.morphs: dict[int, list[int]] = {}

    def write(self, meshes: Sequence[Mesh]) -> Json:
        """The document's `meshes` and `skins`."""
        self._skins.keep_unused()
        for (joint, skin), group in self._grouped(meshes).items():
            node = self._nodes.of_joint[joint]
            if "mesh" in self._nodes.specs[node]:  # a node has one skin or none, so a second kind needs another node
                node = self._nodes.add(node, name=group[0].name)
            self._hang(group, node)
            if skin is not None:
                self._nodes.specs[node]["skin"] = skin
        if not meshes and not any(self._skins.slots.specs):
            self._skins.add_bare(self._skeleton)
        self._keep_unused()
        return {"meshes": self._closed(self._slots, "mesh"), "skins": self._closed(self._skins.slots, "skin")}

    def _grouped(self, meshes: Sequence[Mesh]) -> dict[tuple[int, int | None], list[Mesh]]:
        groups: dict[tuple[int, int | None], list[Mesh]] = {}
        for mesh in meshes:
            if not len(mesh.positions):
                warn(f"dropped mesh {mesh.name!r}, which has no vertices")
                continue
            data = self._own_data(mesh)
            skin = self._skins.index(mesh.skin, data.skin if data else None) if mesh.skin else None
            groups.setdefault((int(mesh.joint), skin), []).append(mesh)
        return groups

    def _own_data(self, mesh: Mesh) -> MeshData | None:
        data = carried_by(mesh.carried, MeshData)
        return data if data and data.token == self._token else None

    def _hang(self, group: list[Mesh], node: int) -> None:
        morphs = list(dict.fromkeys(i for mesh in group if mesh.morphs for i in mesh.morphs.indices.tolist()))
        weights = self._skeleton.morph_weights[morphs].tolist()
        spec = self._heading(group[0], [self._skeleton.morph_names[i] for i in morphs], weights)
        resolved = self._store.resolved  # one primitive at a time, so that its copies are soon let go
        primitives = [resolved(primitive(mesh, morphs, self._materials, self._token)) for mesh in group]
        own = self._own_data(group[0])
        index = self._slots.claim(own.index if own else None, resolved(spec) | {"primitives": primitives})
        self._nodes.specs[node]["mesh"] = index
        if morphs:
            self.morphs[node] = morphs
            if not np.array_equal(weights, np.array(spec.get("weights", [0] * len(morphs)), np.float32)):
                self._nodes.specs[node]["weights"] = weights

    def _heading(self, first: Mesh, morph_names: list[str], weights: list[float]) -> Json:
        """All of a glTF mesh but its primitives."""
        data = carried_by(first.carried, MeshData)
        spec = without(data.mesh, "primitives") if data else {}
        if not self._own_data(first):
            spec.pop("extensions", None)  # they hold the indices of another file
        if not data or first.name != data.name:
            spec["name"] = first.name
        if tuple(morph_names) != (data.morph_names if data else ()):
            extras = dict(spec["extras"]) if isinstance(spec.get("extras"), dict) else {}
            put(extras, "targetNames", morph_names)
            put(spec, "extras", extras)
            put(spec, "weights", weights)
        elif not weights or len(spec.get("weights", ())) != len(weights):
            spec.pop("weights", None)
        return spec

    def _keep_unused(self) -> None:
        """Meshes that no node showed ride along. Removed ones do too, where something may count on their indices."""
        shown = {node.get("mesh") for node in self._document.get("nodes", ())}
        for i, mesh in enumerate(self._document.get("meshes", ())):
            if self._slots.specs[i] is None and (self._pinned or i not in shown):
                self._slots.claim(i, self._store.resolved(mesh))

    def _closed(self, slots: Slots, key: str) -> list[Json]:
        specs, moved = slots.closed()
        for node in self._nodes.specs:
            if key in node:
                node[key] = moved[node[key]]
        return specs
