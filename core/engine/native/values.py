"""Numbers, packs of numbers and arrays in the code being written. Arithmetic is strictly IEEE 754."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any

from llvmlite import ir

REAL, SINGLE = ir.DoubleType(), ir.FloatType()
INTEGER, WORD, BYTE, FLAG = ir.IntType(64), ir.IntType(32), ir.IntType(8), ir.IntType(1)
_REALS = (REAL, SINGLE)

builder: ContextVar[ir.IRBuilder] = ContextVar("builder")
type Kind = ir.Type
type Operand = Value | float


@contextmanager
def writing(function: ir.Function) -> Iterator[ir.IRBuilder]:
    """Send the code that is written inside to `function`. Its first block is kept for `local` arrays."""
    function.attributes.add("nounwind")
    entry, body = function.append_basic_block(), function.append_basic_block()
    ir.IRBuilder(entry).branch(body)
    token = builder.set(ir.IRBuilder(body))
    try:
        yield builder.get()
    finally:
        builder.reset(token)


def packed(kind: Kind, width: int) -> Kind:
    return kind if width == 1 else ir.VectorType(kind, width)


def _operator(real: str, integer: str, swap: bool = False) -> Callable[[Value, Operand], Value]:
    def operator(self: Value, other: Operand) -> Value:
        operands = alike(other, self) if swap else alike(self, other)
        return Value(getattr(builder.get(), real if self.kind in _REALS else integer)(*operands))

    return operator


def _comparison(sign: str) -> Callable[[Value, Any], Any]:
    def comparison(self: Value, other: Operand) -> Value:
        code = builder.get()
        of_reals = code.fcmp_unordered if sign == "!=" else code.fcmp_ordered
        return Value((of_reals if self.kind in _REALS else code.icmp_signed)(sign, *alike(self, other)))

    return comparison


class Value:
    """A real, an integer or a flag, or a pack of them. A single value spreads over the lanes of a pack."""

    def __init__(self, code: ir.Value) -> None:
        self.code = code
        is_pack = isinstance(code.type, ir.VectorType)
        self.kind: Kind = code.type.element if is_pack else code.type
        self.width: int = code.type.count if is_pack else 1

    __add__, __radd__ = _operator("fadd", "add"), _operator("fadd", "add", swap=True)
    __sub__, __rsub__ = _operator("fsub", "sub"), _operator("fsub", "sub", swap=True)
    __mul__, __rmul__ = _operator("fmul", "mul"), _operator("fmul", "mul", swap=True)
    __truediv__, __rtruediv__ = _operator("fdiv", ""), _operator("fdiv", "", swap=True)
    __and__, __or__, __xor__ = _operator("", "and_"), _operator("", "or_"), _operator("", "xor")
    __lshift__, __rshift__, __mod__ = _operator("", "shl"), _operator("", "lshr"), _operator("", "urem")
    __lt__, __le__, __gt__, __ge__, __eq__, __ne__ = map(_comparison, ("<", "<=", ">", ">=", "==", "!="))

    def __neg__(self) -> Value:
        return Value(builder.get().fneg(self.code))

    def __invert__(self) -> Value:
        return self ^ -1

    def __abs__(self) -> Value:
        return intrinsic("fabs", self)

    def __bool__(self) -> bool:
        raise TypeError("This is not known until the code runs: use `when` or `where`.")

    def to(self, kind: Kind) -> Value:
        """The number as another `kind`. A real must fit an integer; an integer loses its high bits."""
        if kind == self.kind:
            return self
        code, is_signed = builder.get(), self.kind not in (BYTE, FLAG)
        if self.kind in _REALS and kind in _REALS:
            convert = code.fpext if kind == REAL else code.fptrunc
        elif self.kind in _REALS:
            convert = code.fptosi
        elif kind in _REALS:
            convert = code.sitofp if is_signed else code.uitofp
        elif kind.width < self.kind.width:
            convert = code.trunc
        else:
            convert = code.sext if is_signed else code.zext
        return Value(convert(self.code, packed(kind, self.width)))

    def bits_as(self, kind: Kind) -> Value:
        return Value(builder.get().bitcast(self.code, packed(kind, self.width)))

    def lane(self, index: int) -> Value:
        return self if self.width == 1 else Value(builder.get().extract_element(self.code, WORD(index)))

    def lanes(self) -> list[Value]:
        return [self.lane(index) for index in range(self.width)]

    def first(self, lanes: int) -> Value:
        return self if lanes == self.width else shuffle(self, self, range(lanes))

    def any(self) -> Value:
        """Whether any lane holds a flag that is set, or an integer other than 0."""
        return Value(builder.get().bitcast(self.code, ir.IntType(self.width * self.kind.width))) != 0


def spread(value: Operand, width: int = 1, kind: Kind = REAL) -> Value:
    """`value` in each of `width` lanes. A Python number becomes a constant of that `kind`."""
    if not isinstance(value, Value):
        value = Value(kind(float(value) if kind in _REALS else int(value)))
    if value.width == width:
        return value
    code, empty = builder.get(), packed(value.kind, width)(ir.Undefined)
    first = code.insert_element(empty, value.code, WORD(0))
    return Value(code.shuffle_vector(first, empty, packed(WORD, width)(None)))


def pack_of(numbers: Sequence[float], kind: Kind) -> Value:
    return Value(packed(kind, len(numbers))([float(n) if kind == REAL else n for n in numbers]))


def alike(*operands: Operand, width: int = 1) -> list[ir.Value]:
    """The code of `operands`, all of one kind and width."""
    values = [operand for operand in operands if isinstance(operand, Value)]
    width = max([width, *(value.width for value in values)])
    return [spread(operand, width, values[0].kind if values else REAL).code for operand in operands]


def real(integer: Value | int) -> Value:
    return integer.to(REAL) if isinstance(integer, Value) else spread(integer)


def where(condition: Value | bool, yes: Operand, no: Operand) -> Value:
    condition = spread(condition, kind=FLAG) if isinstance(condition, bool) else condition
    return Value(builder.get().select(condition.code, *alike(yes, no, width=condition.width)))


def larger(a: Value, b: Operand) -> Value:
    """The larger of the two, or `b` if either is NaN: a single instruction."""
    return where(a > b, a, b)


def smaller(a: Value, b: Operand) -> Value:
    return where(a < b, a, b)


def intrinsic(name: str, *operands: Operand) -> Value:
    """One of LLVM's own functions of reals."""
    code, arguments = builder.get(), alike(*operands)
    result = Value(arguments[0])
    kind = result.kind.intrinsic_name
    name = f"llvm.{name}.{kind}" if result.width == 1 else f"llvm.{name}.v{result.width}{kind}"
    signature = ir.FunctionType(result.code.type, [result.code.type] * len(arguments))
    function = code.module.globals.get(name) or ir.Function(code.module, signature, name)
    return Value(code.call(function, arguments))


def whole(value: Value) -> Value:
    """`value` as a whole pack, with its making hidden from LLVM.

    LLVM would store just the lanes that change, which is slow on AMD. It would also compare a converted
    integer before converting it, and then widen each flag at more cost.
    """
    return value if value.width == 1 else intrinsic("arithmetic.fence", value)


def shuffle(a: Value, b: Value, lanes: Sequence[int]) -> Value:
    """The given `lanes` of `a` followed by `b`."""
    return Value(builder.get().shuffle_vector(a.code, b.code, packed(WORD, len(lanes))(list(lanes))))


@dataclass(frozen=True, eq=False)
class Array:
    """Memory, unchecked. Entry i is a pack of `width` numbers that starts at number i·`stride`."""

    pointer: ir.Value
    kind: Kind
    width: int = 1
    stride: Value | int = 1

    def at(self, index: Value | int) -> Array:
        """The entries from `index` on."""
        offset = spread(index * self.stride, kind=INTEGER).code
        return replace(self, pointer=builder.get().gep(self.pointer, [offset], True, source_etype=self.kind))

    def packs(self, width: int, stride: Value | int | None = None) -> Array:
        """The same memory, read `width` numbers at a time."""
        return replace(self, width=width, stride=width if stride is None else stride)

    def holding(self, kind: Kind) -> Array:
        """The same memory, for numbers of a `kind` that is no larger."""
        return replace(self, kind=kind)

    def picked(self, index: Value) -> Array:
        """The entries from `index` on, where each lane has an index of its own."""
        index = index.to(WORD).to(INTEGER)  # AVX2 cannot convert a real to 64 bits directly
        if self.width == 1:
            return self.at(index)
        lanes = pack_of(range(self.width), INTEGER)
        return _Picked(self.pointer, self.kind, self.width, self.stride, index * self.stride + lanes)

    def __getitem__(self, index: Value | int) -> Value:
        return Value(builder.get().load(self.at(index).pointer, align=1, typ=packed(self.kind, self.width)))

    def __setitem__(self, index: Value | int, value: Operand) -> None:
        builder.get().store(spread(value, self.width, self.kind).code, self.at(index).pointer, align=1)


@dataclass(frozen=True, eq=False)
class _Picked(Array):
    offsets: Any = None

    def _cells(self, index: Value | int) -> Iterator[Array]:
        numbers = Array(self.at(index).pointer, self.kind)
        return (numbers.at(self.offsets.lane(lane)) for lane in range(self.width))

    def __getitem__(self, index: Value | int) -> Value:
        pack = packed(self.kind, self.width)(ir.Undefined)
        for lane, cell in enumerate(self._cells(index)):
            pack = builder.get().insert_element(pack, cell[0].code, WORD(lane))
        return Value(pack)

    def __setitem__(self, index: Value | int, value: Operand) -> None:
        pack = spread(value, self.width, self.kind)
        for lane, cell in enumerate(self._cells(index)):
            cell[0] = pack.lane(lane)


def local(size: int, width: int = 1, kind: Kind = REAL) -> Array:
    """A small array of the function's own. It lives in registers if every index is a Python number."""
    entry = ir.IRBuilder()
    entry.position_at_start(builder.get().function.entry_basic_block)
    pointer = entry.alloca(ir.ArrayType(packed(kind, width), size))
    pointer.type = ir.PointerType()
    return Array(pointer, kind, width, width)
