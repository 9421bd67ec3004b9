"""Eight single-precision numbers that compiled code treats as one, in vector registers.

Arithmetic, `min`, `max`, `abs` and a few functions take lanes and plain numbers alike, so a kernel that is written
for one configuration also serves eight. To a type checker, lanes are a float.
"""

import math
import operator
from collections.abc import Callable
from itertools import product
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

WIDTH = 8
Lanes = float
Singles = NDArray[Any]
"""An array of float32. It passes for `Floats`, since the kernels compile for either."""

_VECTOR, _INDICES = ir.VectorType(ir.FloatType(), WIDTH), ir.VectorType(ir.IntType(32), WIDTH)
LanesType: Any = type("LanesType", (types.Type,), {"__module__": __name__})
_LANES = LanesType("lanes")
register_model(LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))

Emit = Callable[..., Any]
"""Takes an LLVM builder and vectors, and returns the result's value."""


def _spread(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == _LANES:
        return value
    first = builder.insert_element(
        _VECTOR(ir.Undefined), context.cast(builder, value, kind, types.float32), ir.IntType(32)(0)
    )
    return builder.shuffle_vector(first, first, _INDICES(None))


def _define(function: Any, arity: int, emit: Emit, result: Any = _LANES) -> None:
    """Let compiled code call `function` with any mix of lanes and numbers."""

    def typed(*kinds: Any) -> Any:
        return result if _LANES in kinds and all(isinstance(kind, LanesType | types.Number) for kind in kinds) else None

    def lowered(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, *(_spread(context, builder, *pair) for pair in zip(values, signature.args, strict=True)))

    type_callable(function)(lambda _: (lambda a: typed(a)) if arity == 1 else (lambda a, b: typed(a, b)))
    for kinds in product((LanesType, types.Number), repeat=arity):
        if LanesType in kinds:
            lower_builtin(function, *kinds)(lowered)


def _llvm(name: str, result: Any = _VECTOR) -> Emit:
    def emit(builder: Any, *values: Any) -> Any:
        kind = ir.FunctionType(result, [_VECTOR] * len(values))
        return builder.call(get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f32"), values)

    return emit


def _if_less(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)


def _bits_below(builder: Any, a: Any, b: Any) -> Any:
    return builder.zext(builder.bitcast(builder.fcmp_ordered("<", a, b), ir.IntType(WIDTH)), ir.IntType(64))


def below(values: Lanes, limit: Lanes) -> int:
    """Return a bit for each lane that is less than `limit`."""
    return int(values < limit)


def least(values: Lanes) -> float:
    """Return the least of the lanes."""
    return values


def following(values: Lanes) -> Lanes:
    """Return for each lane the value of the next one. The last keeps its own."""
    return values


_define(following, 1, lambda builder, a: builder.shuffle_vector(a, a, _INDICES([*range(1, WIDTH), WIDTH - 1])))
_define(operator.add, 2, ir.IRBuilder.fadd)
_define(operator.sub, 2, ir.IRBuilder.fsub)
_define(operator.mul, 2, ir.IRBuilder.fmul)
_define(operator.truediv, 2, ir.IRBuilder.fdiv)
_define(operator.neg, 1, ir.IRBuilder.fneg)
_define(min, 2, lambda builder, a, b: _if_less(builder, a, b, a, b))
_define(max, 2, lambda builder, a, b: _if_less(builder, b, a, a, b))
_define(abs, 1, _llvm("fabs"))
_define(math.sqrt, 1, _llvm("sqrt"))
_define(math.copysign, 2, _llvm("copysign"))
_define(np.rint, 1, _llvm("rint"))
_define(np.floor, 1, _llvm("floor"))
_define(below, 2, _bits_below, types.int64)
_define(least, 1, _llvm("vector.reduce.fmin", ir.FloatType()), types.float32)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    rows = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.gep(builder.bitcast(rows, _VECTOR.as_pointer()), [values[1]])


def _load(_: Any, rows: Any, row: Any) -> Any:
    return _LANES(rows, types.int64), lambda *call: call[1].load(_address(*call), align=4)


def _store(_: Any, rows: Any, row: Any, lanes: Any) -> Any:
    def lowered(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vector = _spread(context, builder, values[2], lanes)
        builder.store(vector, _address(context, builder, signature, values), align=4)

    return types.none(rows, types.int64, lanes), lowered


def _if_negative(_: Any, value: Any, then: Any, otherwise: Any) -> Any:
    def lowered(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if value == _LANES:
            values = [_spread(context, builder, *pair) for pair in zip(values, signature.args, strict=True)]
        return _if_less(builder, values[0], values[0].type(None), *values[1:])

    return value(value, then, otherwise), lowered


def _lane_numbers(_: Any) -> Any:
    return _LANES(), lambda *_: _VECTOR([float(lane) for lane in range(WIDTH)])


def _in_each_lane(_: Any, value: Any) -> Any:
    return _LANES(value), lambda context, builder, _, values: _spread(context, builder, values[0], value)


in_each_lane = cast(Callable[[float], Lanes], intrinsic(_in_each_lane))
lane_numbers = cast(Callable[[], Lanes], intrinsic(_lane_numbers))
"""0, 1, 2 and so on."""
if_negative = cast(Callable[[Lanes, Lanes, Lanes], Lanes], intrinsic(_if_negative))
"""Choose the second or else the third argument, for each lane or for plain numbers."""
load = cast(Callable[[Singles, int], Lanes], intrinsic(_load))
"""Read the given run of WIDTH numbers from a C-ordered array, whatever its shape."""
store = cast(Callable[[Singles, int, Lanes], None], intrinsic(_store))
