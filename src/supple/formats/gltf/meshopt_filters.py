"""The filters of KHR_meshopt_compression. Each takes (element, byte) as decoded, and gives as many bytes."""

from collections.abc import Callable, Container
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from supple.maths import vector
from supple.maths.arrays import Floats, Ints


class Filter(NamedTuple):
    """How to undo a filter, and the sizes in bytes of the elements that it can have been used on."""

    undo: Callable[[Ints], NDArray[Any]]
    strides: Container[int]


def _octahedral(data: Ints) -> Ints:
    """Unit vectors, from x and y on an unfolded octahedron, and the number that stands for 1. The fourth is kept."""
    values = data.view(f"<i{data.shape[1] // 4}")
    flat = values[:, :2] / np.maximum(values[:, 2:3], 1)
    z = 1 - np.abs(flat).sum(1, keepdims=True)
    flat -= np.copysign(np.minimum(z, 0), flat)
    values[:, :3] = _normalized(vector.normalize(np.hstack([flat, z])), values.dtype)
    return values


def _quaternion(data: Ints) -> Ints:
    """Rotations, from their three smallest components. The fourth number has the scale, and which one is left out."""
    values = data.view("<i2")
    small = values[:, :3] / (values[:, 3:] | 3) * 0.5**0.5
    largest = np.sqrt(np.maximum(1 - (small**2).sum(1, keepdims=True), 0))
    order = (np.arange(4) - (values[:, 3:] & 3)) % 4
    return _normalized(np.take_along_axis(np.hstack([largest, small]), order, 1), values.dtype)


def _exponential(data: Ints) -> Floats:
    """Floats, from an exponent of 8 bits above a mantissa of 24."""
    values = data.view("<i4")
    with np.errstate(over="ignore", under="ignore"):  # what the model holds is checked for infinity later
        floats: Floats = np.ldexp((values << 8 >> 8).astype("<f4"), values >> 24)
    return floats


def _color(data: Ints) -> Ints:
    """RGBA, from YCoCg and an alpha whose highest bit only marks how many bits the others have."""
    unsigned, signed = (data.view(f"<{kind}{data.shape[1] // 4}") for kind in "ui")
    (luma, marked), (orange, green) = unsigned[:, ::3].T.astype(np.int32), signed[:, 1:3].T.astype(np.int32)
    one = (1 << np.frexp(marked | 1)[1]) - 1
    alpha = marked & one >> 1
    rgba = np.stack([luma + orange - green, luma + green, luma - orange - green, alpha << 1 | alpha & 1], axis=1)
    return _normalized(rgba / one[:, None], unsigned.dtype)


def _normalized(values: Floats, dtype: np.dtype[Any]) -> Ints:
    whole: Ints = np.rint(values.clip(-1 if dtype.kind == "i" else 0, 1) * np.iinfo(dtype).max).astype(dtype)
    return whole


_ANY = range(4, 257, 4)
FILTERS = {
    "NONE": Filter(lambda data: data, _ANY),
    "OCTAHEDRAL": Filter(_octahedral, (4, 8)),
    "QUATERNION": Filter(_quaternion, (8,)),
    "EXPONENTIAL": Filter(_exponential, _ANY),
    "COLOR": Filter(_color, (4, 8)),
}
