"""Asking for scattered characters' data a little before it is needed, which the processor cannot foresee."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from supple.maths import simd
from supple.maths.arrays import Ints
from supple.maths.jit import inline

_LINE = 64  # bytes
_MOST_BYTES = 512  # of a row; the processor follows on from there


def _typed_prefetch(_: Any, array: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        simd._prefetch(builder, builder.bitcast(data, cgutils.voidptr_t), values[1])
        return context.get_dummy_value()

    return types.void(array, types.intp), generate


_prefetch: simd.Intrinsic = intrinsic(_typed_prefetch)  # as `simd.prefetch`, for any array and a number of bytes


@inline
def fetch(array: NDArray[Any], rows: Ints, which: int) -> None:
    """A hint that the row `rows[which]` will soon be used, if there is one."""
    if which < len(rows):
        start = rows[which] * array.strides[0]
        for offset in range(start - start % _LINE, start + min(array.strides[0], _MOST_BYTES), _LINE):
            _prefetch(array, offset)
