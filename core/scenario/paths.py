"""The numbers of a scenario by name, as sweeps and sliders address them."""

from collections.abc import Mapping
from typing import Any

from core.errors import InputError, at, nearest, quoted
from core.scenario.fields import Model, read_number
from core.scenario.games import Param
from core.scenario.model import Scenario


def numbers(scenario: Scenario) -> dict[str, float]:
    """Every number that can be varied: params by name, the rest by dotted path."""
    found = {"steps": float(scenario.steps), "seed": float(scenario.seed)}
    found["start_weight"] = scenario.start_weight
    found |= {f"start.{arm}": share for arm, share in enumerate(scenario.start_mix)}
    found |= _numbers_of("memory", scenario.memory) | _numbers_of("noise", scenario.noise)
    for strategy in scenario.strategies:
        found |= _numbers_of(f"strategies.{strategy.id}", strategy)
    params = {name: param.value for name, param in scenario.game.params.items()}
    return params | {path: value for path, value in found.items() if path not in params}


def _numbers_of(prefix: str, part: Model | Mapping[str, Any]) -> dict[str, float]:
    found = {}
    for key, value in dict(part).items():
        if isinstance(value, int | float):
            found[f"{prefix}.{key}"] = float(value)
        elif isinstance(value, Mapping):  # a rule's params and starting values
            found |= _numbers_of(f"{prefix}.{key}", value)
    return found


def _with_value(part: Model | Mapping[str, Any], keys: list[str], value: float) -> dict[str, Any]:
    data, key = dict(part), keys[0]
    return data | {key: _with_value(data[key], keys[1:], value) if keys[1:] else value}


def check_path(scenario: Scenario, path: str) -> None:
    if path not in (known := numbers(scenario)):
        advice = f"Try “{nearest(path, known)}”."
        ids = [strategy.id for strategy in scenario.strategies]
        if path.startswith("strategies.") and path.split(".")[1] not in ids:
            advice += f" Its strategies' ids are {', '.join(ids)}."
        raise InputError(path[:80], f"The scenario has no number {quoted(path)}. {advice}")


def with_numbers(scenario: Scenario, values: Mapping[str, float]) -> Scenario:
    """A validated copy of `scenario` with other numbers. Shares of the start not given keep their ratios."""
    data: dict[str, Any] = dict(scenario)
    params, shares = {}, {}
    for path, value in values.items():
        if path in scenario.game.params:
            with at("game", "params", path, "value"):
                params[path] = scenario.game.params[path].model_copy(update={"value": read_number(value)})
            continue
        check_path(scenario, path)
        match path.split("."):
            case ["start", arm]:
                shares[int(arm)] = value
            case ["memory" | "noise" as part, *keys]:
                data[part] = _with_value(data[part], keys, value)
            case ["strategies", chosen, *keys]:
                data["strategies"] = [
                    _with_value(each, keys, value) if dict(each)["id"] == chosen else each
                    for each in data["strategies"]
                ]
            case _:
                data[path] = value
    if shares:
        data["start"] = _with_shares(scenario.start_mix, shares)
    changed = Scenario.from_data(data) if len(params) < len(values) else scenario
    return _with_params(changed, params) if params else changed


def _with_params(scenario: Scenario, params: dict[str, Param]) -> Scenario:
    """No check of a scenario reads a param's value, so none is repeated: that is most of a sweep's set-up."""
    game = scenario.game.model_copy(update={"params": frozendict({**scenario.game.params, **params})})
    return scenario.model_copy(update={"game": game})


def _with_shares(mix: tuple[float, ...], shares: dict[int, float]) -> list[float]:
    others = {arm: share for arm, share in enumerate(mix) if arm not in shares}
    if not sum(others.values()):
        others = dict.fromkeys(others, 1.0)
    left = max(1 - sum(shares.values()), 0.0)
    merged = shares | {arm: left * share / sum(others.values()) for arm, share in others.items()}
    return [merged[arm] for arm in range(len(mix))]
