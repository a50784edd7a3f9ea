"""Switching to another kind of game. Where the same payoffs can be written in the new kind, they are."""

from contextlib import suppress
from typing import Any

from core.errors import InputError
from core.formula import rename
from core.game import Game, build_game
from core.scenario.fields import show_number
from dashboard.shell import arms
from dashboard.shell.draft import Draft, scenario_of

_MOST_ARMS_KEPT = 12


def change_kind(draft: Draft, kind: str) -> None:
    old = draft["game"]
    if kind == old["kind"]:
        return
    keeps_arms = "continuum" not in (kind, old["kind"])
    count = arms.count(old) if keeps_arms else 3
    same = {}
    with suppress(InputError):  # a draft with an error has no payoffs to carry over
        if keeps_arms and count <= _MOST_ARMS_KEPT:
            same = _same_payoffs(build_game(scenario_of(draft).game), kind)
    # Sliders stay only with formulas that may use them.
    has_scores = keeps_arms and any("scores" in strategy for strategy in draft["strategies"])
    params = old["params"] if "payoffs" in same or has_scores else {}
    draft["game"] = _starter(kind, count) | same | {"kind": kind, "params": params}
    if keeps_arms:
        draft["game"]["arms"] = arms.names(old)
    else:
        fits_any_game = [s for s in draft["strategies"] if not s.keys() & {"scores", "plays", "order"}]
        draft["strategies"] = [s | {"mix": "optimal"} if "mix" in s else s for s in fits_any_game]
        draft["start"] = None


def _starter(kind: str, count: int) -> dict[str, Any]:
    each = range(count)
    starters: dict[str, dict[str, Any]] = {
        "formula": {"payoffs": [f"{i + 1} - {count}*x{i}" for i in each]},
        "matrix": {"matrix": [[(i + 1) * (i != j) for j in each] for i in each]},
        "potential": {"phi": " + ".join(f"x{i}*(1 - x{i})" for i in each[1:20]), "base": "0", "size": count},
        "congestion": {
            "links": {f"road {i}": f"{i + 1} + {count}*x" for i in each},
            "routes": [[f"road {i}"] for i in each],
            "demand": 1,
        },
        "continuum": {"space": "interval", "cells": 64, "value": "-4(s - 1/2)^2", "kernel": "abs(s - t)"},
    }
    return starters[kind]


def _same_payoffs(game: Game, kind: str) -> dict[str, Any]:
    spec = game.spec
    if kind == "matrix" and game.matrix is not None:
        return {"matrix": game.matrix.tolist()}
    if kind == "formula" and spec.kind == "matrix":
        offsets = spec.offset or (0.0,) * spec.arm_count
        rows = [[_times(entry, f"x{j}") for j, entry in enumerate(row) if entry] for row in spec.matrix]
        sums = [" + ".join(row + [_times(c)] * bool(c)) for row, c in zip(rows, offsets, strict=True)]
        return {"payoffs": [text.replace("+ -", "- ") or "0" for text in sums]}
    if kind == "formula" and spec.kind == "congestion":
        costs = {}
        for link, cost in spec.links.items():
            load = " + ".join(f"x{arm}" for arm, route in enumerate(spec.routes) if link in route)
            load = load if spec.demand == 1 else _times(spec.demand, f"({load})")
            costs[link] = rename(cost, {"x": load if load.isalnum() else f"({load})"})
        return {"payoffs": [f"-({' + '.join(costs[link] for link in route)})" for route in spec.routes]}
    return {}


def _times(entry: float | str, factor: str = "") -> str:
    text = show_number(entry) if isinstance(entry, float) else entry if entry.isalnum() else f"({entry})"
    return f"{text}*{factor}" if factor else text
