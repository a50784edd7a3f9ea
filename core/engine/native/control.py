"""Loops, branches and variables in the code being written."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from llvmlite import ir

from core.engine.native.values import INTEGER, Value, builder, local, spread


class Variable:
    """A value that a loop or a branch may change."""

    def __init__(self, initial: Value) -> None:
        self._cell = local(1, initial.width, initial.kind)
        self.value = initial

    @property
    def value(self) -> Value:
        return self._cell[0]

    @value.setter
    def value(self, value: Value) -> None:
        self._cell[0] = value


def each(stop: Value | int, start: Value | int = 0, by: int = 1) -> Iterator[Any]:
    """Loop over `range(start, stop, by)`. A loop between Python numbers is unrolled."""
    if isinstance(start, int) and isinstance(stop, int):
        yield from range(start, stop, by)
        return
    code, counter = builder.get(), Variable(spread(start, kind=INTEGER))
    test, body, after = (code.append_basic_block() for _ in range(3))
    code.branch(test)
    code.position_at_end(test)
    index = counter.value
    code.cbranch((index < stop).code, body, after)
    code.position_at_end(body)
    yield index
    counter.value = index + by
    code.branch(test)
    code.position_at_end(after)


def when(
    condition: Value | bool, action: Callable[..., object], *arguments: object, rare: bool = False
) -> None:
    """Do `action(*arguments)` if `condition`, which is one flag for all lanes, holds."""
    if isinstance(condition, Value):
        with builder.get().if_then(condition.code, likely=False if rare else None):
            action(*arguments)
    elif condition:
        action(*arguments)


def switch(key: Value | int, cases: Mapping[Any, Callable[..., Value]], *arguments: object) -> Value:
    """`cases[key](*arguments)`. The key must be among the cases."""
    if isinstance(key, int):
        return cases[key](*arguments)
    code = builder.get()
    never, after = code.append_basic_block(), code.append_basic_block()
    ir.IRBuilder(never).unreachable()
    jump, results = code.switch(key.code, never), []
    for case, action in cases.items():
        code.position_at_end(code.append_basic_block())
        jump.add_case(int(case), code.block)
        results.append((action(*arguments).code, code.block))
        code.branch(after)
    code.position_at_end(after)
    result = code.phi(results[0][0].type)
    for value, block in results:
        result.add_incoming(value, block)
    return Value(result)
