"""How each variable of a strategy is best updated: for every arm, for the arm played, or once for all."""

from collections.abc import Collection, Mapping
from enum import Enum, auto
from typing import NamedTuple

from core.engine.expansion import outside_sums, read_for_own_arm, simplified
from core.formula.tree import ONE, ZERO, Node, apply, substitute, symbols
from core.strategies import terms
from core.strategies.terms import own


class Reach(Enum):
    EVERY_ARM = auto()
    ARM_PLAYED = auto()  # its formula leaves the other arms as they were
    SHARED = auto()  # it is the same for all arms, so it has a single row


class StateVariable(NamedTuple):
    reach: Reach
    formula: Node | None = None
    can_fail: bool = False


def plan(
    state: Collection[str], update: Mapping[str, Node], by_arm: set[str], pickable: set[str]
) -> dict[str, StateVariable]:
    """The strategy's variables, followed by those that keep the rounding errors of its sums.

    `by_arm` names the symbols that differ between arms from the start, and `pickable` those of them that
    can be read for just the arm played.
    """
    reads, by_arm = {name: read_for_own_arm(formula) for name, formula in update.items()}, set(by_arm)
    while new := {own(name).name for name in reads if reads[name] & by_arm} - by_arm:
        by_arm |= new
    pickable = pickable | {own(name).name for name in state}

    variables, errors = {}, {}
    for name in state:
        value, formula = own(name), update.get(name)
        reach = Reach.EVERY_ARM if value.name in by_arm else Reach.SHARED
        if formula is None or formula is value:
            variables[name] = StateVariable(reach)
            continue
        can_pick = reads[name] & by_arm <= pickable
        if reach == Reach.EVERY_ARM and can_pick and _if_chosen(formula, ZERO) is value:
            reach, formula = Reach.ARM_PLAYED, _if_chosen(formula, ONE)
        term = formula.args[1] if formula.op == "add" and formula.args[0] is value else None
        if term is ONE:
            variables[name] = StateVariable(reach, formula)
        elif term is not None and value.name not in symbols([term]):  # Kahan's summation
            term = apply("add", term, own(f"{name} lost"))
            variables[name] = StateVariable(reach, total := apply("add", value, term), can_fail=True)
            errors[f"{name} lost"] = StateVariable(reach, apply("sub", term, apply("sub", total, value)))
        else:  # a value that decays would end among the subnormal numbers, which are slow
            variables[name] = StateVariable(reach, apply("flush", formula), can_fail=True)
    return variables | errors


def _if_chosen(formula: Node, chosen: Node) -> Node:
    """`formula` for an arm that was played (1) or was not (0)."""
    whole, inside = outside_sums(formula)
    restored = {stand_in.name: node for stand_in, node in inside.items()}
    return substitute([simplified(whole, {terms.CHOSEN: chosen})], restored)[0]
