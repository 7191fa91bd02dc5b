"""A row of numbers that lives in vector registers, for use inside kernels.

numba vectorizes single loops, but does not keep a tile of sums in registers, which is where the speed is. Lanes take
`+ - * /` with each other and with plain numbers; LLVM maps them to whatever the processor has.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic, models, overload, register_model

# Four tiles of sums must fit the registers: AVX-512 has 32 of 64 bytes, and other processors far less.
BYTES = 256 if "+avx512f" in cpu_target.target_context.codegen().magic_tuple()[2] else 64
DOUBLES, SINGLES = BYTES // 8, BYTES // 4


class Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype, self.count = dtype, BYTES * 8 // dtype.bitwidth
        super().__init__(f"Lanes({dtype})")


@register_model(Lanes)
class _InRegisters(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(manager.lookup(lanes.dtype).get_value_type(), lanes.count))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = signature.args[0]
    data = context.make_array(array)(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(data, [arguments[1]]), context.get_value_type(Lanes(array.dtype)).as_pointer())


@intrinsic
def load(_: Any, array: Any, start: Any) -> Any:
    """The lanes of a contiguous array from the flat position `start` on. Nothing checks the bounds."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return Lanes(array.dtype)(array, types.intp), generate


@intrinsic
def store(_: Any, array: Any, start: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)

    return types.void(array, types.intp, lanes), generate


def _lanewise(emit: Any, operands: tuple[Any, ...], result: Any = None) -> Any:
    """Type an operation on lanes. A plain number among its operands is repeated in every lane."""
    lanes = next(operand for operand in operands if isinstance(operand, Lanes))

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector, indices = context.get_value_type(lanes), ir.VectorType(ir.IntType(32), lanes.count)

        def spread(value: Any, given: Any) -> Any:
            number = context.cast(builder, value, given, lanes.dtype)
            first = builder.insert_element(vector(ir.Undefined), number, ir.IntType(32)(0))
            return builder.shuffle_vector(first, first, indices(None))

        pairs = zip(arguments, signature.args, strict=True)
        return emit(builder, *(value if given == lanes else spread(value, given) for value, given in pairs))

    return (result or lanes)(*operands), generate


def _llvm(name: str) -> Any:
    def emit(builder: Any, *vectors: Any) -> Any:
        vector = vectors[0].type
        declared = ir.FunctionType(vector, [vector] * len(vectors))
        full_name = f"llvm.{name}.v{vector.count}{vector.element.intrinsic_name}"
        return builder.call(cgutils.get_or_insert_function(builder.module, declared, full_name), vectors)

    return emit


def _define_operator(function: Any, emit: Any) -> None:
    apply = intrinsic(lambda _, left, right: _lanewise(emit, (left, right)))

    @overload(function, jit_options={"forceinline": True, "_nrt": False}, strict=False)
    def _(left: Any, right: Any) -> Any:
        on_lanes = isinstance(left, Lanes) or isinstance(right, Lanes)
        return (lambda left, right: apply(left, right)) if on_lanes else None


@intrinsic
def multiply_add(_: Any, left: Any, right: Any, addend: Any) -> Any:
    return _lanewise(_llvm("fmuladd"), (left, right, addend))


@intrinsic
def magnitude(_: Any, lanes: Any) -> Any:
    return _lanewise(_llvm("fabs"), (lanes,))


@intrinsic
def root(_: Any, lanes: Any) -> Any:
    return _lanewise(_llvm("sqrt"), (lanes,))


@intrinsic
def filled(_: Any, like: Any, number: Any) -> Any:
    """Lanes of an array's type, all holding one number."""
    signature, spread = _lanewise(lambda builder, value, _: value, (number, Lanes(like.dtype)))

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return spread(context, builder, signature, [arguments[1], None])

    return signature.return_type(like, number), generate


@intrinsic
def if_below(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    def emit(builder: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", left, right), then, otherwise)

    return _lanewise(emit, (left, right, then, otherwise))


@intrinsic
def below(_: Any, left: Any, right: Any) -> Any:
    """One bit for each lane in which `left` is less than `right`."""

    def emit(builder: Any, left: Any, right: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("<", left, right), ir.IntType(left.type.count))
        return builder.zext(bits, ir.IntType(64))

    return _lanewise(emit, (left, right), types.int64)


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = arguments[0].type
        name = f"llvm.vector.reduce.fadd.v{vector.count}{vector.element.intrinsic_name}"
        declared = ir.FunctionType(vector.element, [vector.element, vector])
        reduce = cgutils.get_or_insert_function(builder.module, declared, name)
        return builder.call(reduce, [vector.element(-0.0), arguments[0]], fastmath=["reassoc"])

    return lanes.dtype(lanes), generate


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(1))

    return types.int64(types.int64), generate


@intrinsic
def bit_count(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


_define_operator(operator.add, ir.IRBuilder.fadd)
_define_operator(operator.sub, ir.IRBuilder.fsub)
_define_operator(operator.mul, ir.IRBuilder.fmul)
_define_operator(operator.truediv, ir.IRBuilder.fdiv)
