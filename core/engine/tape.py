"""Formulas as a list of instructions over rows, so that a new formula needs no compiler."""

import struct
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from core.engine.kernel.layout import OPERATIONS
from core.formula.tree import ONE, Node, apply, fold, in_order

Instruction = tuple[int, ...]  # operation, result row, three argument rows
_LARGEST_EXPANDED_POWER = 16
_FUSED = {"add": ("ab+c", "ab+c"), "sub": ("ab-c", "c-ab")}  # by the side that the product is on


@dataclass(frozen=True)
class Tape:
    """The first `prelude` instructions give the same values at every step. All use the rows below `rows`."""

    instructions: tuple[Instruction, ...]
    prelude: int
    rows: int


def write_tape(
    outputs: Mapping[int, Node], fixed: Mapping[str, int], varying: Mapping[str, int], free_row: int
) -> Tape:
    """The tape that fills the rows of `outputs`, given the rows of the `fixed` and the `varying` symbols."""
    roots = _fused(fold(list(outputs.values()), _without_powers))
    nodes = in_order(roots)
    symbols = {**fixed, **varying}
    rows = {node: symbols[node.name] for node in nodes if node.op == "symbol"}
    varies: set[Node] = set()
    for node in nodes:
        if node.name in varying or not varies.isdisjoint(node.args):
            varies.add(node)

    steps = [(node, 0) for node in nodes if node not in rows]
    for row, root in zip(outputs, roots, strict=True):
        if rows.setdefault(root, row) != row:
            steps.append((root, row))
    steps.sort(key=lambda step: step[0] in varies)

    last_user = {arg: node for node in nodes for arg in node.args if arg in varies and arg not in rows}
    instructions, spare = [], []
    for node, copy in steps:
        if copy:
            instructions.append(_instruction("copy", copy, rows[node]))
            continue
        spare += [rows[arg] for arg in dict.fromkeys(node.args) if last_user.get(arg) is node]
        if node not in rows:
            rows[node], free_row = (spare.pop(), free_row) if spare else (free_row, free_row + 1)
        arguments = [rows[arg] for arg in node.args] or struct.unpack("q", struct.pack("d", node.value))
        instructions.append(_instruction(node.op, rows[node], *arguments))
    return Tape(tuple(instructions), sum(node not in varies for node, _ in steps), free_row)


def _instruction(operation: str, *rows: int) -> Instruction:
    return (OPERATIONS.index(operation), *rows, 0, 0)[:5]


def _without_powers(node: Node, args: list[Node]) -> Node:
    """Small whole powers as products, and the power ½ as a root."""
    if node.op == "pow" and args[1].op == "number":
        base, exponent = args[0], args[1].value
        if exponent == 0.5:
            return apply("sqrt", base)
        if exponent.is_integer() and 0 < abs(exponent) <= _LARGEST_EXPANDED_POWER:
            product = base
            for bit in f"{int(abs(exponent)):b}"[1:]:
                product = apply("mul", product, product)
                product = apply("mul", product, base) if bit == "1" else product
            return product if exponent > 0 else apply("div", ONE, product)
    return apply(node.op, *args) if args else node


def _fused(roots: Sequence[Node]) -> list[Node]:
    """`roots` with a·b ± c as one instruction, where nothing else needs a·b. It still rounds twice."""
    uses = Counter([*roots, *(arg for node in in_order(roots) for arg in node.args)])

    def visit(node: Node, args: list[Node]) -> Node:
        for side in (1, 0) if node.op in _FUSED else ():
            if node.args[side].op == "mul" and uses[node.args[side]] == 1:
                return apply(_FUSED[node.op][side], *args[side].args, args[1 - side])
        return apply(node.op, *args) if args else node

    return fold(roots, visit)
