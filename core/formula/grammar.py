"""From text to a graph of operations. Which names are allowed is decided in `names`."""

import math
import re
from functools import cache, reduce
from itertools import accumulate, pairwise
from typing import NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from core import limits
from core.errors import InputError, quoted
from core.formula.tree import CONSTANTS, FUNCTIONS, Node, apply, number, symbol

NUMBER = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+\-−]?[0-9]+)?"
_NAME_TAIL = "[A-Za-zΑ-Ωα-ω0-9_₀-₉]"
NAME = f"[A-Za-zΑ-Ωα-ω]{_NAME_TAIL}*"
FUNCTION_NAMES = (*FUNCTIONS, "ln")

_GRAMMAR = rf"""
?sum: term | sum "+" term -> add | sum "-" term -> sub
?term: signed | term "*" signed -> mul | term "/" signed -> div
?signed: side_by_side | "-" signed -> neg | "+" signed
side_by_side: power+
?power: atom | atom ("^" | "**") exponent -> pow | atom SUPERSCRIPT -> superscript
?exponent: power | "-" exponent -> neg | "+" exponent
?atom: NUMBER -> number | NAME -> name | "(" sum ")" -> bracket | FUNCTION "(" sum ("," sum)* ")" -> call

FUNCTION.2: /({"|".join(FUNCTION_NAMES)})(?!{_NAME_TAIL})/
NUMBER: /{NUMBER}/
NAME: /{NAME}/
SUPERSCRIPT: /⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+/
%ignore /\s+/
"""

# One character for one, so that an error's position is also a position in what was typed.
_OPERATORS = str.maketrans("−–×·⋅∗÷", "--****/")
_SMALL_DIGITS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉", "-01234567890123456789")

_REMEDIES = {
    ",": "Write decimals with a point, as in 0.5",
    "|": "Write abs(…) for an absolute value",
    "√": "Write sqrt(…) for a square root",
    "=": "Give only the right-hand side",
    "%": "Write 5% as 0.05",
    ")": "Something is missing before it, or it closes no bracket",
    **dict.fromkeys("[]{}", "Use round brackets"),
}


def spelling(name: str) -> str:
    """The usual way to write a name: x_1 and x₁ are x1, and π is pi."""
    indexed = re.fullmatch(r"([xf])_?([0-9]+)", name.translate(_SMALL_DIGITS))
    return "".join(indexed.groups()) if indexed else "pi" if name == "π" else name


class _Piece(NamedTuple):
    node: Node
    text: str
    # Two spellings to offer if what comes next, or what came before, makes this piece ambiguous.
    power_parts: tuple[str, str] | None = None
    product_parts: tuple[str, str] | None = None


def _ambiguous(typed: str, one: str, other: str) -> InputError:
    return InputError("", f"{quoted(typed)} can be read in two ways. Write {quoted(one)} or {quoted(other)}.")


def _binary(op: str, sign: str, left: _Piece, right: _Piece) -> _Piece:
    return _Piece(apply(op, left.node, right.node), f"{left.text}{sign}{right.text}")


@v_args(inline=True)
class _Builder(Transformer):
    def number(self, token: str) -> _Piece:
        if math.isinf(float(token)):
            raise InputError("", f"{quoted(token)} is too large. Numbers go up to about 1e308.")
        return _Piece(number(float(token)), token)

    def name(self, token: Token) -> _Piece:
        name = spelling(str(token))
        return _Piece(CONSTANTS.get(name) or symbol(name), token)

    def bracket(self, inner: _Piece) -> _Piece:
        return _Piece(inner.node, f"({inner.text})")

    def call(self, function: Token, *args: _Piece) -> _Piece:
        op = "log" if function == "ln" else str(function)
        text = f"{function}({', '.join(arg.text for arg in args)})"
        if op in ("min", "max"):
            if len(args) < 2:
                raise InputError("", f"{op} needs two or more values, as in {op}(x, 0.5).")
            return _Piece(reduce(lambda a, b: apply(op, a, b), (arg.node for arg in args)), text)
        if len(args) > 1:
            raise InputError(
                "", f"{function} takes one value, but {quoted(text)} has more. {_REMEDIES[',']}."
            )
        return _Piece(apply(op, args[0].node), text)

    def superscript(self, base: _Piece, digits: Token) -> _Piece:
        exponent = self.number(digits.translate(_SMALL_DIGITS))
        return _Piece(apply("pow", base.node, exponent.node), base.text + digits)

    def pow(self, base: _Piece, exponent: _Piece) -> _Piece:
        closed = exponent.text.startswith("(") and not exponent.power_parts
        parts = None if closed else (base.text, exponent.text)
        return _binary("pow", "^", base, exponent)._replace(power_parts=parts)

    def side_by_side(self, *factors: _Piece) -> _Piece:
        product = factors[0]
        for before, factor in pairwise(factors):
            if factor.text[0] in "0123456789.":
                raise InputError(
                    "", f"An operator is missing between {quoted(before.text)} and {quoted(factor.text)}."
                )
            if before.power_parts:
                base, exponent = before.power_parts
                typed, right = f"{before.text}{factor.text}", factor.text
                raise _ambiguous(typed, f"({before.text})*{right}", f"{base}^({exponent}*{right})")
            product = _binary("mul", "", product, factor)
        rest = "*".join(factor.text for factor in factors[1:])
        return product._replace(product_parts=(factors[0].text, rest) if rest else None)

    def neg(self, inner: _Piece) -> _Piece:
        node = -inner.node if inner.node.op == "number" and not inner.node.name else apply("neg", inner.node)
        parts = inner.product_parts and ("-" + inner.product_parts[0], inner.product_parts[1])
        return _Piece(node, "-" + inner.text, product_parts=parts)

    def div(self, left: _Piece, right: _Piece) -> _Piece:
        if right.product_parts:
            first, rest = right.product_parts
            typed = f"{left.text}/{right.text}"
            raise _ambiguous(typed, f"({left.text}/{first})*{rest}", f"{left.text}/({first}*{rest})")
        return _binary("div", "/", left, right)

    def mul(self, left: _Piece, right: _Piece) -> _Piece:
        return _binary("mul", "*", left, right)

    def add(self, left: _Piece, right: _Piece) -> _Piece:
        return _binary("add", "+", left, right)

    def sub(self, left: _Piece, right: _Piece) -> _Piece:
        return _binary("sub", "-", left, right)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="sum", parser="lalr", lexer="basic", transformer=_Builder())


def read(text: str) -> Node:
    """The graph of `text`, with every name but pi and e left as a symbol."""
    if not text.strip():
        raise InputError("", "This is empty. Type a number or a formula.")
    if len(text) > limits.FORMULA_LENGTH:
        raise InputError("", f"A formula can have at most {limits.FORMULA_LENGTH:,} characters.")
    if max(accumulate((c == "(") - (c == ")") for c in text)) > limits.FORMULA_DEPTH:
        raise InputError("", f"Brackets can be nested at most {limits.FORMULA_DEPTH} deep.")
    try:
        return _parser().parse(text.translate(_OPERATORS)).node  # type: ignore[attr-defined]
    except UnexpectedInput as error:
        raise InputError("", _explain(text, error)) from None


def _explain(text: str, error: UnexpectedInput) -> str:
    token = getattr(error, "token", None)
    at_end = token is not None and token.type == "$END"
    position = len(text) if at_end else error.pos_in_stream or 0
    before = text[:position].rstrip()
    if function := re.search(rf"(?<![A-Za-z])({'|'.join(FUNCTION_NAMES)})$", before):
        return f"{function[1]} needs brackets, as in {function[1]}(x)."
    if at_end and text.count("(") > text.count(")") and re.search(r"[\w).]$", before):
        return "A bracket is left open. Add “)”."
    if at_end:
        return f"The formula stops after “{before[-12:]}”. A number, a name or a bracket must follow."
    found = text[position]
    place = f"at character {position + 1}" + (f", after “{before[-12:]}”" if before else "")
    remedy = _REMEDIES.get(found, "Use numbers, names and brackets, with + - * / ^ between them")
    if found == "," and re.search(r"[A-Za-z]{3}\(", before):  # as in pow(x, 2)
        remedy += ", and powers as x^2. Only min and max take several values"
    return f"Unexpected “{found}” {place}. {remedy}."
