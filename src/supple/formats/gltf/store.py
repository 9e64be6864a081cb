"""The one buffer of a file that is being written, with its buffer views and accessors."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from supple.formats.gltf.accessors import COMPONENTS, SHAPES, VERTEX_DATA, Accessor
from supple.formats.gltf.tree import Json, Place, mapped

_CODES = {dtype: code for code, dtype in COMPONENTS.items()}
_KINDS = {rows: kind for kind, (columns, rows) in SHAPES.items() if columns == 1}
_SPARSE_SHARE = 1 / 3  # of a thin accessor's elements, above which it is written whole
_SPARSE_COUNT = 64  # elements, below which the JSON would cost more than is saved


class Store:
    """Gives out indices for arrays and bytes. Equal ones are stored once."""

    def __init__(self) -> None:
        self.accessors: list[Json] = []
        self.views: list[Json] = []
        self._parts: list[bytes] = []
        self._size = 0
        self._known: dict[object, int] = {}

    def binary(self) -> bytes:
        """The buffer."""
        return b"".join(self._parts)

    def resolved(self, value: Any) -> Any:
        """A copy of some JSON with an index in place of each `Accessor` and each `bytes`."""

        def resolve(part: Any, _: Place) -> Any:
            if isinstance(part, Accessor):
                return self.add(part)
            if isinstance(part, bytes):
                if part not in self._known:
                    self._known[part] = self._view(part)
                return self._known[part]
            return part

        return mapped(value, resolve)

    def add(self, accessor: Accessor) -> int:
        """The index of `accessor`."""
        values = accessor.values
        spec: Json = {"componentType": _CODES[values.dtype], "type": accessor.kind, "count": len(values)}
        if accessor.normalized:
            spec["normalized"] = True
        data = values.tobytes()
        key = (*spec.values(), accessor.target, accessor.bounded, accessor.thin, data)
        if key not in self._known:
            if accessor.bounded and len(values):
                columns = np.ascontiguousarray(values.T)
                spec["min"], spec["max"] = columns.min(1).tolist(), columns.max(1).tolist()
            self._known[key] = len(self.accessors)
            self.accessors.append(spec | (self._sparse(accessor) or self._dense(accessor, data)))
        return self._known[key]

    def add_together(self, arrays: Sequence[NDArray[Any]]) -> range:
        """The indices of arrays (element, component) of keys, which are many. Integers are normalised.

        Those of one component type share a buffer view.
        """
        first, starts = len(self.accessors), dict.fromkeys((array.dtype for array in arrays), 0)
        shared: dict[np.dtype[Any], Json] = {}
        for dtype in starts:
            view = self._view(b"".join(array.tobytes() for array in arrays if array.dtype == dtype))
            normalized = {} if dtype.kind == "f" else {"normalized": True}
            shared[dtype] = {"bufferView": view, "componentType": _CODES[dtype], **normalized}
        for array in arrays:
            (count, width), dtype = array.shape, array.dtype
            self.accessors.append({**shared[dtype], "byteOffset": starts[dtype], "type": _KINDS[width], "count": count})
            starts[dtype] += array.nbytes
        return range(first, len(self.accessors))

    def _dense(self, accessor: Accessor, data: bytes) -> Json:
        values = accessor.values
        binding: Json = {"target": accessor.target} if accessor.target else {}
        size = values.shape[1] * values.itemsize
        if accessor.target == VERTEX_DATA and size % 4:  # each vertex must start on a multiple of four bytes
            data = np.pad(values, ((0, 0), (0, -size % 4 // values.itemsize))).tobytes()
            binding["byteStride"] = size + -size % 4
        return {"bufferView": self._view(data, **binding)}

    def _sparse(self, accessor: Accessor) -> Json | None:
        if not accessor.thin or len(accessor.values) < _SPARSE_COUNT:
            return None
        rows: NDArray[Any] = np.flatnonzero(accessor.values.any(1))
        if len(rows) > _SPARSE_SHARE * len(accessor.values):
            return None
        rows = (rows if len(rows) else np.zeros(1)).astype(np.uint32)  # there must be one at least
        indices = {"bufferView": self._view(rows.tobytes()), "componentType": _CODES[rows.dtype]}
        values = {"bufferView": self._view(accessor.values[rows].tobytes())}
        return {"sparse": {"count": len(rows), "indices": indices, "values": values}}

    def _view(self, data: bytes, **binding: int) -> int:
        self.views.append({"buffer": 0, "byteOffset": self._size, "byteLength": len(data), **binding})
        padding = bytes(-len(data) % 4)
        self._parts += [data, padding]
        self._size += len(data) + len(padding)
        return len(self.views) - 1
