"""glTF's typed arrays, and reading them: strided, sparse, normalised or filled with zeros."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from supple.errors import InvalidValueError
from supple.formats.gltf.resources import Resources
from supple.formats.gltf.tree import Json
from supple.maths.arrays import Floats, frozen

FLOAT = 5126
COMPONENTS: dict[int, np.dtype[Any]] = {
    5120: np.dtype("i1"),
    5121: np.dtype("u1"),
    5122: np.dtype("<i2"),
    5123: np.dtype("<u2"),
    5125: np.dtype("<u4"),
    FLOAT: np.dtype("<f4"),
}
SHAPES = {  # columns and rows
    "SCALAR": (1, 1),
    **{f"VEC{n}": (1, n) for n in (2, 3, 4)},
    **{f"MAT{n}": (n, n) for n in (2, 3, 4)},
}
VERTEX_DATA, INDEX_DATA = 34962, 34963  # what a buffer view is bound to

# The components in an element. Each column of a matrix is padded to four bytes, and the padding is kept.
_WIDTHS = {
    (kind, code): rows if columns == 1 else columns * (rows + -rows * dtype.itemsize % 4 // dtype.itemsize)
    for kind, (columns, rows) in SHAPES.items()
    for code, dtype in COMPONENTS.items()
}


@dataclass(frozen=True, eq=False)
class Accessor:
    """An array that stands in JSON in place of its index, so that it can go into any file.

    Attributes:
        values: (element, component) in one of glTF's component types.
        kind: such as "VEC3".
        target: VERTEX_DATA, INDEX_DATA or None.
        bounded: it needs its `min` and `max` written.
        thin: it may be written sparse, if it is mostly zero.
    """

    values: NDArray[Any]
    kind: str
    normalized: bool = False
    target: int | None = None
    bounded: bool = False
    thin: bool = False

    def floats(self) -> Floats:
        """(element, component) float32: the numbers that the values stand for."""
        return as_floats(self.values, self.normalized)


class Accessors:
    """The arrays of a document that has passed the schema and the limits."""

    def __init__(self, document: Json, resources: Resources) -> None:
        self.specs: list[Json] = list(document.get("accessors", ()))
        self._views: list[Json] = document.get("bufferViews", [])
        self._resources = resources
        self._arrays: dict[int, NDArray[Any]] = {}

    def add(self, values: NDArray[Any], like: Json) -> int:
        """The index of a new accessor for `values` (element, component), of the type of the one that it is `like`."""
        code = next(code for code, dtype in COMPONENTS.items() if dtype == values.dtype)
        normalized = like.get("normalized", False) and code != FLOAT
        self._arrays[len(self.specs)] = frozen(values, values.dtype)
        self.specs.append({"type": like["type"], "componentType": code, "count": len(values), "normalized": normalized})
        return len(self.specs) - 1

    def carried(self, index: int, *, target: int | None = None) -> Accessor:
        """An accessor as it is in the file."""
        spec = self.specs[index]
        return Accessor(self._array(index), spec["type"], spec.get("normalized", False), target)

    def floats(self, index: int, kind: str, what: str) -> Floats:
        """(element, component) read-only float32, from an accessor that must be of this `kind` to hold `what`."""
        spec = self.specs[index]
        if spec["type"] != kind:
            raise InvalidValueError(f"accessors[{index}] holds {what}, so it must be {kind}, not {spec['type']}")
        values = self._array(index)
        return values if spec["componentType"] == FLOAT else as_floats(values, spec.get("normalized", False))

    def _array(self, index: int) -> NDArray[Any]:
        if (array := self._arrays.get(index)) is None:
            spec = self.specs[index]
            dtype, shape = (
                COMPONENTS[spec["componentType"]],
                (spec["count"], _WIDTHS[spec["type"], spec["componentType"]]),
            )
            if "bufferView" in spec:
                array = self._from_view(index, spec, shape, dtype)
            else:
                array = frozen(np.zeros(shape, dtype), dtype)
            if "sparse" in spec:
                array = self._patched(index, array, spec["sparse"])
            self._arrays[index] = array
        return array

    def _from_view(self, index: int, where: Json, shape: tuple[int, int], dtype: np.dtype[Any]) -> NDArray[Any]:
        view, start, size = (
            self._resources.view(where["bufferView"]),
            where.get("byteOffset", 0),
            shape[1] * dtype.itemsize,
        )
        stride = self._views[where["bufferView"]].get("byteStride") or size
        if stride < size:
            raise InvalidValueError(f"accessors[{index}] has elements of {size} bytes, but a stride of only {stride}")
        if (end := start + max(stride * (shape[0] - 1) + size, 0)) > len(view):
            raise InvalidValueError(
                f"accessors[{index}] ends at byte {end:,} of a buffer view of {len(view):,}; export the file again"
            )
        if stride == size:
            return np.ndarray(shape, dtype, view, start)
        return frozen(np.ndarray(shape, dtype, view, start, (stride, dtype.itemsize)), dtype)

    def _patched(self, index: int, base: NDArray[Any], sparse: Json) -> NDArray[Any]:
        count, indices = sparse["count"], sparse["indices"]
        if count > len(base):
            raise InvalidValueError(f"accessors[{index}] has {count:,} sparse values for only {len(base):,} elements")
        rows = self._from_view(index, indices, (count, 1), COMPONENTS[indices["componentType"]])[:, 0]
        if count and rows.max() >= len(base):
            raise InvalidValueError(f"accessors[{index}] has a sparse value for element {rows.max()} of {len(base):,}")
        patched = base.copy()
        patched[rows] = self._from_view(index, sparse["values"], (count, base.shape[1]), base.dtype)
        return frozen(patched, base.dtype)


def as_floats(values: NDArray[Any], normalized: bool) -> Floats:
    """Read-only float32; `normalized` integers span 0 to 1, or -1 to 1."""
    if normalized and values.dtype.kind != "f":
        values = np.maximum(values.astype(np.float32) / np.float32(np.iinfo(values.dtype).max), -1)
    return frozen(values, np.float32)
