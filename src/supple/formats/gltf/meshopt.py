"""Buffer views compressed by EXT_ or KHR_meshopt_compression: a stream's header and tail, and what must hold of it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from supple.errors import InvalidValueError
from supple.formats.gltf.meshopt_filters import FILTERS
from supple.formats.gltf.tree import Json
from supple.maths.arrays import Ints, frozen

MODES = {"ATTRIBUTES": 0xA0, "TRIANGLES": 0xE0, "INDICES": 0xD0}  # a stream's first byte, less its version

_LEAST_TAIL = (32, 24)  # bytes that end a stream of attributes, by version
_TABLE, _PADDING = 16, 4  # bytes that end a stream of triangles, and of indices
_BLOCK = 256  # elements, at the most, that share a header
_UNSET = 0xFFFFFFFF  # no mesh has this vertex, so a triangle that refers back too far is refused later


def decode(stream: memoryview, spec: Json) -> memoryview:
    """The plain bytes of a `stream`. `spec` is the extension's object, and has passed the schema."""
    mode, count, stride, name = spec["mode"], spec["count"], spec["byteStride"], spec.get("filter", "NONE")
    if mode != "ATTRIBUTES" and name != "NONE":
        raise InvalidValueError(f"mode {mode} takes no filter")
    if stride not in (FILTERS[name].strides if mode == "ATTRIBUTES" else (2, 4)):
        raise InvalidValueError(f"mode {mode} with filter {name} cannot have elements of {stride} bytes")
    if not len(stream) or (version := stream[0] - MODES[mode]) not in (0, 1):
        raise InvalidValueError(f"it does not begin as version 0 or 1 of mode {mode} does")
    data = frozen(np.frombuffer(stream, np.uint8)[1:], np.uint8)
    plain: NDArray[Any]
    if mode == "ATTRIBUTES":
        plain = FILTERS[name].undo(_attributes(data, version, count, stride))
    else:
        plain = (_triangles(data, version, count) if mode == "TRIANGLES" else _indices(data, count)).astype(
            f"<u{stride}"
        )
    return np.ravel(plain).view(np.uint8).data.toreadonly()


def _attributes(data: Ints, version: int, count: int, stride: int) -> Ints:
    from supple.formats.gltf import meshopt_kernels

    channels = stride // 4
    used = stride + version * channels
    body, tail = _split(data, max(used, _LEAST_TAIL[version]), channels * (count // _BLOCK))
    baseline, modes = tail[-used:][:stride].view("<u4"), tail[-channels:] * np.uint8(version)
    if ((modes > 1) & (modes & 15 != 2)).any():
        raise InvalidValueError("one of its channels has an unknown mode")
    out = np.empty((count, stride), np.uint8)
    _check_end(meshopt_kernels.deltas(body, version, out), body)
    meshopt_kernels.accumulate(frozen(baseline.copy(), np.uint32), frozen(modes, np.uint8), out.view("<u4"))
    return out


def _triangles(data: Ints, version: int, count: int) -> Ints:
    from supple.formats.gltf import meshopt_kernels

    if count % 3:
        raise InvalidValueError(f"{count:,} indices do not make whole triangles")
    body, table = _split(data, _TABLE, count // 3)
    edges, vertices = np.full((16, 2), _UNSET, np.uint32), np.full(16, _UNSET, np.uint32)
    out = np.empty((count // 3, 3), np.uint32)
    _check_end(meshopt_kernels.triangles(body, version, table, edges, vertices, out), body)
    return out


def _indices(data: Ints, count: int) -> Ints:
    from supple.formats.gltf import meshopt_kernels

    body, _ = _split(data, _PADDING, count)
    out = np.empty(count, np.uint32)
    _check_end(meshopt_kernels.sequence(body, out), body)
    return out


def _split(data: Ints, tail: int, least: int) -> tuple[Ints, Ints]:
    """A stream's body and its `tail`. The `least` that the body can be keeps a small file from asking for much."""
    if len(data) < least + tail:
        raise InvalidValueError("it is too short for its count")
    return data[:-tail], data[-tail:]


def _check_end(end: int, body: Ints) -> None:
    if end != len(body):
        raise InvalidValueError(f"it is too {'short' if end > len(body) else 'long'} for its count")
