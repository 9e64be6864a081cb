"""What a file held beside the model, kept under one key in the model's `carried` mappings.

The JSON here has an `Accessor` in place of each index of an accessor, and `bytes` in place of each index of a buffer
view. All its other indices are the file's, and so mean something only among things with the same `token`.
Nothing here changes once the file is read.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from supple.formats.gltf.tree import Json
from supple.model import Skeleton

KEY = "gltf"

Record = TypeVar("Record")


@dataclass(frozen=True, eq=False)
class FileData:
    """For a `Character`.

    Attributes:
        token: a digest of the file.
        document: all but its buffers, buffer views, accessors and animations.
        skeleton: as it was read.
        nodes: the node of each of that skeleton's joints.
        pinned: something that Supple does not interpret may hold the index of a node or a mesh.
    """

    token: str
    document: Json
    skeleton: Skeleton
    nodes: tuple[int, ...]
    pinned: bool


@dataclass(frozen=True, eq=False)
class MaterialData:
    """For a `Material`: its `index`, and in `library` the file's materials, textures, samplers and images."""

    token: str
    library: Json
    index: int


@dataclass(frozen=True, eq=False)
class MeshData:
    """For a `Mesh`.

    Attributes:
        name: what the `Mesh` was called when it was read.
        index: of the file's mesh.
        mesh: that mesh.
        primitive: the one of its primitives that became this `Mesh`.
        skin: the index of its skin, if it had one.
        morph_names: what the skeleton called the mesh's targets.
    """

    token: str
    name: str
    index: int
    mesh: Json
    primitive: Json
    skin: int | None
    morph_names: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class ClipData:
    """For a `Clip`.

    Attributes:
        name: what the clip was called when it was read.
        animation: the file's, less its channels and samplers.
        others: the channels that move neither a node nor its morphs, each with its sampler.
        notes: the extras and extensions of the rest: those of the channel and of the sampler, by node and path.
    """

    token: str
    name: str
    animation: Json
    others: tuple[tuple[Json, Json], ...]
    notes: Mapping[tuple[int, str], tuple[Json, Json]]


def carried_by(carried: Mapping[str, Any], kind: type[Record]) -> Record | None:
    """The glTF part of a `carried` mapping, if it has one."""
    data = carried.get(KEY)
    return data if isinstance(data, kind) else None
