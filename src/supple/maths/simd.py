"""Vectors of float32 lanes for kernels, where LLVM will not find the vector instructions by itself.

`+ - * /` work lane by lane, between vectors of one width or with a number, so an `inline` helper written for
numbers serves vectors too. Loads and stores take a contiguous float32 array of any shape and an index into its
flattened elements. Nothing here can be called from Python.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from supple.maths.arrays import LANES
from supple.maths.jit import FAST_MATH

Lanes: TypeAlias = Any
Intrinsic: TypeAlias = Callable[..., Any]

_FLOAT, _INT = ir.FloatType(), ir.IntType(32)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, count: int) -> None:
        self.count = count
        super().__init__(f"float32x{count}")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: _LanesType) -> None:
        super().__init__(manager, lanes, ir.VectorType(_FLOAT, lanes.count))


_X4, _X8 = _LanesType(4), _LanesType(LANES)


def _define(returns: Any, takes: Sequence[Any], emit: Callable[..., Any]) -> Intrinsic:
    """An intrinsic that runs `emit(builder, *values)`.

    In `takes`, None accepts the argument as it is, and an array arrives as a pointer to its first element.
    `returns` is a type, or None for that of the first argument.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        arguments = [
            context.make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value
            for kind, value in zip(signature.args, values, strict=True)
        ]
        result = emit(builder, *arguments)
        if isinstance(result, list):
            return context.make_tuple(builder, signature.return_type, result)
        return context.get_dummy_value() if signature.return_type is types.void else result

    def typed(*given: Any) -> Any:
        if any(isinstance(kind, types.Array) and (kind.dtype, kind.layout) != (types.float32, "C") for kind in given):
            return None
        arguments = [have if want is None else want for want, have in zip(takes, given, strict=True)]
        return (given[0] if returns is None else returns)(*arguments), generate

    # Numba reads the number of arguments from the function's signature.
    by_count = [
        lambda _, a: typed(a),
        lambda _, a, b: typed(a, b),
        lambda _, a, b, c: typed(a, b, c),
        lambda _, a, b, c, d: typed(a, b, c, d),
    ]
    defined: Intrinsic = intrinsic(by_count[len(takes) - 1])
    return defined


def _shuffle(builder: Any, a: Any, picks: Sequence[int], b: Any = None) -> Any:
    return builder.shuffle_vector(a, a if b is None else b, ir.Constant(ir.VectorType(_INT, len(picks)), list(picks)))


def _splat(builder: Any, number: Any, count: int) -> Any:
    first = builder.insert_element(ir.Constant(ir.VectorType(_FLOAT, count), None), number, _INT(0))
    return _shuffle(builder, first, [0] * count)


def _pack(builder: Any, *numbers: Any) -> Any:
    lanes = ir.Constant(ir.VectorType(_FLOAT, len(numbers)), None)
    for i, number in enumerate(numbers):
        lanes = builder.insert_element(lanes, number, _INT(i))
    return lanes


def _pointer(builder: Any, data: Any, at: Any, count: int) -> Any:
    return builder.bitcast(builder.gep(data, [at]), ir.VectorType(_FLOAT, count).as_pointer())


def _load(builder: Any, data: Any, at: Any, count: int) -> Any:
    return builder.load(_pointer(builder, data, at, count), align=4)


def _store(builder: Any, data: Any, at: Any, lanes: Any) -> None:
    builder.store(lanes, _pointer(builder, data, at, lanes.type.count), align=4)


def _stream(builder: Any, data: Any, at: Any, lanes: Any) -> None:
    stored = builder.store(lanes, _pointer(builder, data, at, LANES), align=32)
    stored.set_metadata("nontemporal", builder.module.add_metadata([_INT(1)]))


def _load_four(builder: Any, data: Any, at: Any) -> list[Any]:
    return [_load(builder, data, builder.add(at, at.type(i * LANES)), LANES) for i in range(4)]


def _store_four(builder: Any, data: Any, at: Any, vectors: Any) -> None:
    for i in range(4):
        _store(builder, data, builder.add(at, at.type(i * LANES)), builder.extract_value(vectors, i))


def _call(name: str) -> Callable[..., Any]:
    """The LLVM function `name` of vectors of one width."""

    def emit(builder: Any, *values: Any) -> Any:
        kind = values[0].type
        shape = ir.FunctionType(kind, [kind] * len(values))
        function = cgutils.get_or_insert_function(builder.module, shape, f"llvm.{name}.v{kind.count}f32")
        return builder.call(function, values, fastmath=FAST_MATH)

    return emit


def _transpose(builder: Any, *rows: Any) -> list[Any]:
    """Transposes the 4x4 block in the low halves of four vectors, and that in their high halves."""
    low, high = [0, 8, 1, 9, 4, 12, 5, 13], [2, 10, 3, 11, 6, 14, 7, 15]
    first, second = [0, 1, 8, 9, 4, 5, 12, 13], [2, 3, 10, 11, 6, 7, 14, 15]
    pairs = [[_shuffle(builder, rows[i], half, rows[i + 1]) for i in (0, 2)] for half in (low, high)]
    return [_shuffle(builder, a, picks, b) for a, b in pairs for picks in (first, second)]


def _triples(builder: Any, a: Any, b: Any, c: Any, d: Any) -> list[Any]:
    """The first three lanes of the low halves of four vectors, and then of their high halves, end to end."""
    first = _shuffle(builder, a, [0, 1, 2, 8, 4, 5, 6, 12], b)
    second = _shuffle(builder, b, [1, 2, 8, 9, 5, 6, 12, 13], c)
    third = _shuffle(builder, c, [2, 8, 9, 10, 6, 12, 13, 14], d)
    return [
        _shuffle(builder, first, [0, 1, 2, 3, 8, 9, 10, 11], second),
        _shuffle(builder, third, [0, 1, 2, 3, 12, 13, 14, 15], first),
        _shuffle(builder, second, [4, 5, 6, 7, 12, 13, 14, 15], third),
    ]


def _prefetch(builder: Any, data: Any, at: Any) -> None:
    shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
    function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
    address = builder.bitcast(builder.gep(data, [at]), cgutils.voidptr_t)
    builder.call(function, [address, _INT(1), _INT(3), _INT(1)])  # for writing, into the nearest cache, as data


def _teach(python_operator: Any, instruction: str) -> None:
    def typer(a: Any, b: Any) -> Any:
        kinds = {kind for kind in (a, b) if not isinstance(kind, types.Float | types.Integer)}
        return next(iter(kinds)) if len(kinds) == 1 and isinstance(next(iter(kinds)), _LanesType) else None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands = [
            value
            if isinstance(kind, _LanesType)
            else _splat(builder, context.cast(builder, value, kind, types.float32), signature.return_type.count)
            for kind, value in zip(signature.args, values, strict=True)
        ]
        return getattr(builder, instruction)(*operands, flags=("contract", "nsz"))

    type_callable(python_operator)(lambda _: typer)
    for kinds in ((_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType)):
        lower_builtin(python_operator, *kinds)(generate)


for _name in ("add", "sub", "mul", "truediv"):
    for _prefix in ("", "i"):
        _teach(getattr(operator, _prefix + _name), "f" + _name.removeprefix("true"))

_AT, _NUMBER = types.intp, types.float32


def _as_lanes(context: Any, builder: Any, kind: Any, value: Any) -> list[Any]:
    """A number, lanes, or a tuple of either, as a list of lanes."""
    if isinstance(kind, types.BaseTuple):
        parts = zip(kind, cgutils.unpack_tuple(builder, value), strict=True)
        return [_as_lanes(context, builder, *part)[0] for part in parts]
    return [value if kind == _X8 else _splat(builder, context.cast(builder, value, kind, types.float32), LANES)]


def _holds(builder: Any, test: Any) -> Any:
    return builder.fcmp_ordered(">", test, ir.Constant(test.type, None))


def _typed_where(_: Any, test: Any, a: Any, b: Any) -> Any:
    returns = types.UniTuple(_X8, len(a)) if isinstance(a, types.BaseTuple) else _X8

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        (tested,), first, second = (
            _as_lanes(context, builder, *each) for each in zip(signature.args, values, strict=True)
        )
        picked = [builder.select(_holds(builder, tested), x, y) for x, y in zip(first, second, strict=True)]
        return picked[0] if returns == _X8 else context.make_tuple(builder, returns, picked)

    return returns(test, a, b), generate


def _anywhere(builder: Any, test: Any) -> Any:
    bits = builder.bitcast(_holds(builder, test), ir.IntType(LANES))
    return builder.icmp_unsigned("!=", bits, bits.type(0))


load4 = _define(_X4, (None, _AT), lambda b, data, at: _load(b, data, at, 4))
load3 = _define(_X4, (None, _AT), lambda b, data, at: _shuffle(b, _load(b, data, at, 3), [0, 1, 2, 2]))
load8 = _define(_X8, (None, _AT), lambda b, data, at: _load(b, data, at, 8))
store = _define(types.void, (None, _AT, None), _store)
read = _define(_NUMBER, (None, _AT), lambda b, data, at: b.load(b.gep(data, [at])))
# Four vectors in a row, such as the components of eight quaternions.
load_quat = _define(types.UniTuple(_X8, 4), (None, _AT), _load_four)
store_quat = _define(types.void, (None, _AT, None), _store_four)
# A store, to a multiple of 32 bytes, that goes past the cache. Other threads see it only after a `fence`.
stream = _define(types.void, (None, _AT, _X8), _stream)
fence = _define(types.void, (None,), lambda b, _: b.fence("seq_cst"))
# A hint that this place will soon be written. It touches nothing, so it may lie beyond the array.
prefetch = _define(types.void, (None, _AT), _prefetch)
store3 = _define(types.void, (None, _AT, _X4), lambda b, data, at, v: _store(b, data, at, _shuffle(b, v, range(3))))

splat8 = _define(_X8, (_NUMBER,), lambda b, number: _splat(b, number, 8))
halves = _define(_X8, (_NUMBER,) * 2, lambda b, x, y: _shuffle(b, _splat(b, x, 4), range(8), _splat(b, y, 4)))
pack4 = _define(_X4, (_NUMBER,) * 4, _pack)
lane = _define(_NUMBER, (None, _AT), lambda b, v, i: b.extract_element(v, i))
low = _define(_X4, (_X8,), lambda b, v: _shuffle(b, v, range(4)))
high = _define(_X4, (_X8,), lambda b, v: _shuffle(b, v, range(4, 8)))
join = _define(_X8, (_X4, _X4), lambda b, first, second: _shuffle(b, first, range(8), second))
transpose = _define(types.UniTuple(_X8, 4), (_X8,) * 4, _transpose)
triples = _define(types.UniTuple(_X8, 3), (_X8,) * 4, _triples)

sqrt = _define(None, (None,), _call("sqrt"))
copysign = _define(None, (None, None), _call("copysign"))
maximum = _define(None, (None, None), lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y))
minimum = _define(None, (None, None), lambda b, x, y: b.select(b.fcmp_ordered("<", x, y), x, y))

# `where(test, a, b)` is `a` where the test is over zero, else `b`; they are numbers, lanes, or tuples of either.
where: Intrinsic = intrinsic(_typed_where)
anywhere = _define(types.boolean, (None,), _anywhere)
