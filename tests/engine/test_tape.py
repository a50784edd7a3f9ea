"""The tape and the engine's own functions, against NumPy."""

import numpy as np
import pytest

from core.engine.kernel.compiled import WIDE
from core.engine.kernel.formulas import arithmetic
from core.engine.kernel.layout import ARITHMETIC
from core.engine.native import compiler
from core.engine.native.control import dispatch, each
from core.engine.tape import Source, Stage, write_tape
from core.formula import Evaluator, parse
from core.formula.evaluate import OPERATIONS
from core.formula.tree import apply, number, symbol

A, B, C = map(symbol, "abc")
SOURCES = {
    "a": Source(0, Stage.BEFORE_CHOICE),
    "b": Source(1, Stage.AFTER_CHOICE),
    "c": Source(2, Stage.PRELUDE),
}
SPECIAL = [0, 1, 2, 3, 0.5, 1e-13, 1e-11, 5e-324, 1e-310, 709.7, 710, 745, 800, 1e15, 1e300, np.inf, np.nan]
SPECIAL = np.array([*SPECIAL, *(-value for value in SPECIAL[1:])])
ARITY = dict.fromkeys(("add", "sub", "mul", "div", "pow", "min", "max", "mul0"), 2) | {"select": 3}


def interpreter(width):
    def write(arrays, integers):
        (tape, rows), (length, lanes) = arrays.values(), integers.values()
        for first in each(lanes, by=width):
            for position in each(length):
                actions = arithmetic(tape.at(5 * position), rows.at(first).packs(width, stride=lanes))
                dispatch(tape[5 * position], {code: actions[name] for code, name in enumerate(ARITHMETIC)})

    signature = compiler.Signature({"tape": "int64", "rows": "float64"}, ("length", "lanes"))
    return compiler.Function(compiler.machine_code(write, signature), signature)


@pytest.fixture(scope="module")
def evaluate():
    """The values of `roots` at every width, which must agree, and by NumPy."""
    interpreters = [interpreter(width) for width in (1, WIDE)]

    def both(roots, *columns):
        tape = write_tape(dict(enumerate(roots, 3)), SOURCES, 3 + len(roots))
        code, lanes, results = (
            np.array([step for stage in tape.stages for step in stage]),
            len(columns[0]),
            [],
        )
        for function in interpreters:
            rows = np.zeros((tape.rows, lanes + -lanes % WIDE))
            rows[: len(columns), :lanes] = columns
            shapes = {"tape": (len(code), 5), "rows": rows.shape}
            sizes = {"length": len(code), "lanes": rows.shape[1]}
            function.bound_to({"tape": code, "rows": rows}, shapes, sizes)()
            results.append(rows[3 : 3 + len(roots), :lanes].T)
        np.testing.assert_array_equal(*results)
        return results[0], Evaluator(roots).stacked(dict(zip("abc", columns, strict=False)), (lanes,))

    return both


@pytest.mark.parametrize("operation", OPERATIONS)
def test_special_values(evaluate, operation):
    grid = [axis.ravel() for axis in np.meshgrid(SPECIAL, SPECIAL, [7.0])]
    ours, numpys = evaluate([apply(operation, *(A, B, C)[: ARITY.get(operation, 1)])], *grid)
    np.testing.assert_allclose(ours, numpys, rtol=1e-13 if operation == "pow" else 1e-15, atol=1e-323)


@pytest.mark.parametrize("function", ["exp", "log", "sin", "cos", "tan", "tanh", "xlogx", "sqrt"])
def test_functions_are_good_to_a_few_ulps(evaluate, function):
    random = np.random.default_rng(0)
    sizes = 10 ** np.r_[random.uniform(-300, 300, 20_000), random.uniform(-3, 13, 50_000)]
    points = np.r_[sizes, -sizes, random.uniform(-4, 4, 100_000), np.arange(-99, 99) * np.pi / 2]
    ours, numpys = evaluate([apply(function, A)], points)
    np.testing.assert_allclose(ours, numpys, rtol=4 * 2.0**-52, atol=1e-323)


def test_powers_are_good_to_a_few_ulps(evaluate):
    random = np.random.default_rng(0)
    ours, numpys = evaluate([A**B], 10 ** random.uniform(-10, 10, 100_000), random.uniform(-8, 8, 100_000))
    np.testing.assert_allclose(ours, numpys, rtol=4 * 2.0**-52)


def test_powers_by_a_number(evaluate):
    roots = [apply("pow", A, number(k)) for k in (*range(-17, 18), 0.5, 1.5)]
    ours, numpys = evaluate(roots, np.r_[np.linspace(-2, 2, 101), -1e-13])
    np.testing.assert_allclose(ours, numpys, rtol=3e-15)


@pytest.mark.parametrize("seed", range(30))
def test_generated_graphs_give_numpys_bits(evaluate, seed):
    random, nodes = np.random.default_rng(seed), [A, B, C, number(2), number(-0.5)]
    for operation in random.choice(["add", "add", "mul", "mul", "sub", "neg", "max", "select", "div"], 60):
        nodes.append(apply(operation, *random.choice(nodes[-12:] + nodes[:4], ARITY.get(operation, 1))))
    ours, numpys = evaluate([*random.choice(nodes, 8), nodes[-1], nodes[-1]], *random.normal(size=(3, 40)))
    np.testing.assert_array_equal(ours, numpys)


def test_what_never_changes_is_computed_once_and_rows_are_reused():
    root = parse("exp(c)*a + " + " + ".join("cos(" * k + "a + b" + ")" * k for k in range(20)), tuple("abc"))
    tape = write_tape({3: root}, SOURCES, 4)
    assert len(tape.stages[Stage.PRELUDE]) == 1 and tape.rows <= 8
