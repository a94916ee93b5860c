"""Vectors of floats for numba kernels, so that one instruction handles whole RGBA pixels.

Numba leaves arithmetic across channels scalar, which is several times slower. LLVM fits these
vectors to whatever registers the machine has. They take +, - and *, also with a number.
Unlike `fastmath`, they leave the compiler no choice of how to round, so results are reproducible.
"""

import operator
from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

CHANNELS = 4
BLOCK = 4  # texels read at once
FLOAT, INDEX = ir.FloatType(), ir.IntType(32)


class Lanes(types.Type):
    def __init__(self, count: int, number: Any = types.float32) -> None:
        self.count, self.number = count, number
        super().__init__(f"Lanes({count}, {number})")


PIXEL, PIXELS = Lanes(CHANNELS), Lanes(CHANNELS * BLOCK)


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        number = manager.lookup(lanes.number).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(number, lanes.count))


def _pick(builder: Any, vector: Any, lanes: Sequence[int]) -> Any:
    order = ir.Constant(ir.VectorType(INDEX, len(lanes)), [INDEX(lane) for lane in lanes])
    return builder.shuffle_vector(vector, vector, order)


def _operands(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    """Return the arguments as vectors, with each number copied to every lane."""
    vectors = []
    for kind, value in zip(signature.args, values, strict=True):
        if not isinstance(kind, Lanes):
            number = context.cast(builder, value, kind, signature.return_type.number)
            single = builder.insert_element(ir.VectorType(number.type, 1)(None), number, INDEX(0))
            value = _pick(builder, single, [0] * signature.return_type.count)
        vectors.append(value)
    return vectors


def _define(function: Any, emit: Any) -> None:
    @type_callable(function)
    def result(_: Any) -> Any:
        return lambda a, b: next((kind for kind in (a, b) if isinstance(kind, Lanes)), None)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, *_operands(context, builder, signature, values))

    for kinds in ((Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes)):
        lower_builtin(function, *kinds)(lower)


def least(a: Any, b: Any) -> Any:
    """Lane by lane; like all that follows, for use in kernels only."""


def most(a: Any, b: Any) -> Any:
    """Lane by lane."""


_define(operator.add, lambda builder, a, b: builder.fadd(a, b))
_define(operator.sub, lambda builder, a, b: builder.fsub(a, b))
_define(operator.mul, lambda builder, a, b: builder.fmul(a, b))
_define(least, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
_define(most, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, total: Any) -> Any:
    """Return a * b + total, in one instruction where the processor has it."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector, name = values[2].type, f"llvm.fmuladd.v{total.count}f{total.number.bitwidth}"
        fuse = get_or_insert_function(builder.module, ir.FunctionType(vector, [vector] * 3), name)
        return builder.call(fuse, _operands(context, builder, signature, values))

    return total(a, b, total), emit


def _address(
    context: Any, builder: Any, signature: Any, values: Any, vector: Any, stride: int = CHANNELS
) -> Any:
    """Point at a pixel of a contiguous array. Nothing checks that the array has it."""
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    first = builder.mul(values[1], values[1].type(stride))
    return builder.bitcast(builder.gep(data, [first]), vector.as_pointer())


@intrinsic
def load_four(_: Any, array: Any, index: Any) -> Any:
    """Read one row of an array of floats, taken as (n, 4): a pixel, for one."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = context.get_value_type(signature.return_type)
        return builder.load(_address(context, builder, signature, values, vector), align=4)

    return Lanes(CHANNELS, array.dtype)(array, types.intp), emit


@intrinsic
def store_four(_: Any, array: Any, index: Any, four: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values, values[2].type), 4)

    return types.void(array, types.intp, Lanes(CHANNELS, array.dtype)), emit


@intrinsic
def load_block(_: Any, array: Any, index: Any) -> Any:
    """Read BLOCK pixels of uint8."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = ir.VectorType(ir.IntType(8), PIXELS.count)
        block = builder.load(_address(context, builder, signature, values, vector), align=1)
        return builder.uitofp(block, ir.VectorType(FLOAT, PIXELS.count))

    return PIXELS(array, types.intp), emit


@intrinsic
def load_run(_: Any, array: Any, index: Any) -> Any:
    """Read as many float32 numbers as a block has lanes, from any place in a flat array."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = ir.VectorType(FLOAT, PIXELS.count)
        return builder.load(_address(context, builder, signature, values, vector, 1), align=4)

    return PIXELS(array, types.intp), emit


@intrinsic
def store_run(_: Any, array: Any, index: Any, run: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature, values, values[2].type, 1)
        builder.store(values[2], address, 4)

    return types.void(array, types.intp, PIXELS), emit


@intrinsic
def channels(_: Any, pixel: Any) -> Any:
    """Return four lanes as a tuple of numbers."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        numbers = [builder.extract_element(values[0], INDEX(lane)) for lane in range(CHANNELS)]
        return context.make_tuple(builder, signature.return_type, numbers)

    return types.UniTuple(pixel.number, CHANNELS)(pixel), emit


@intrinsic
def lanes_of(_: Any, numbers: Any) -> Any:
    """Make a vector from a tuple."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        block = ir.VectorType(FLOAT, len(numbers))(None)
        for lane, kind in enumerate(numbers):
            number = context.cast(builder, builder.extract_value(values[0], lane), kind, types.f4)
            block = builder.insert_element(block, number, INDEX(lane))
        return block

    return Lanes(len(numbers))(numbers), emit


@intrinsic
def alphas(_: Any, pixels: Any) -> Any:
    """Copy each pixel's alpha over its other channels."""
    lanes = [lane - lane % CHANNELS + CHANNELS - 1 for lane in range(pixels.count)]
    return pixels(pixels), lambda _, builder, __, values: _pick(builder, values[0], lanes)


@intrinsic
def summed(_: Any, block: Any) -> Any:
    """Add a block's pixels together."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        total = values[0]
        while (half := total.type.count // 2) >= CHANNELS:
            halves = (_pick(builder, total, range(start, start + half)) for start in (0, half))
            total = builder.fadd(*halves)
        return total

    return PIXEL(block), emit


@intrinsic
def unpacked(_: Any, word: Any) -> Any:
    """Return the four bytes of a uint32 as a pixel, from 0 to 255."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        four = builder.bitcast(values[0], ir.VectorType(ir.IntType(8), CHANNELS))
        return builder.uitofp(four, ir.VectorType(FLOAT, CHANNELS))

    return PIXEL(types.uint32), emit


@intrinsic
def packed(_: Any, pixel: Any) -> Any:
    """Return a pixel as a uint32. Its lanes must be from 0 to 255, and are rounded down."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        whole = builder.fptosi(values[0], ir.VectorType(INDEX, CHANNELS))
        return builder.bitcast(builder.trunc(whole, ir.VectorType(ir.IntType(8), CHANNELS)), INDEX)

    return types.uint32(PIXEL), emit


@intrinsic
def load_pair(_: Any, words: Any, index: Any) -> Any:
    """Read two pixels side by side, from any item of an array taken as flat."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = ir.VectorType(ir.IntType(8), 2 * CHANNELS)
        pair = builder.load(_address(context, builder, signature, values, vector, 1), align=1)
        return builder.uitofp(pair, ir.VectorType(FLOAT, 2 * CHANNELS))

    return Lanes(2 * CHANNELS)(words, types.intp), emit


@intrinsic
def halves(_: Any, pair: Any) -> Any:
    """Return a pair's two pixels."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        both = [_pick(builder, values[0], range(at, at + CHANNELS)) for at in (0, CHANNELS)]
        return context.make_tuple(builder, signature.return_type, both)

    return types.UniTuple(PIXEL, 2)(pair), emit
