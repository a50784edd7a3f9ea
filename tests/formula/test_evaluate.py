"""Evaluation over arrays."""

import numpy as np
import pytest

from core.formula import Evaluator, evaluate, parse


@pytest.mark.parametrize("at_once", [1, 100, 2**21])
def test_evaluating_in_parts_changes_nothing(monkeypatch, at_once):
    monkeypatch.setattr(evaluate, "_AT_ONCE", at_once)
    s = np.arange(7.0)
    formulas = Evaluator([parse(text, ("s", "t"), ("a",)) for text in ("a*s - t", "a")])
    values = formulas.stacked({"a": 3, "s": s[:, None], "t": s}, (7, 7))
    assert (values[..., 0] == 3 * s[:, None] - s).all() and (values[..., 1] == 3).all()
