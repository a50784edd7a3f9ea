"""The names in a formula: which are known, what to suggest for the others, and renaming."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from functools import lru_cache

from core.errors import InputError, quoted
from core.formula.grammar import FUNCTION_NAMES, NAME, NUMBER, read, spelling
from core.formula.tree import CONSTANTS, Node, substitute, symbol, symbols

RESERVED = frozenset({*FUNCTION_NAMES, *CONSTANTS, "π"})


@lru_cache(maxsize=512)
def parse(text: str, variables: tuple[str, ...] = (), params: tuple[str, ...] = ()) -> Node:
    """The graph of a formula in the given names. Where the shares are just x0 and x1, x means x1."""
    two_arms = "x1" in variables and "x2" not in variables
    if clash := next((name for name in params if name in variables), None):
        raise InputError("", f"{quoted(clash)} is a variable here, so a parameter cannot have that name.")
    root = read(text)
    known = (*variables, *(["x"] if two_arms else []), *params)
    if unknown := symbols([root]).difference(known):
        raise _unknown(min(unknown, key=text.find), text, variables, known)
    return substitute([root], {"x": symbol("x1")})[0] if two_arms else root


def rename(text: str, replacements: Mapping[str, str]) -> str:
    """`text` with whole names replaced, and all else as it was typed."""
    return re.sub(f"{NUMBER}|{NAME}", lambda word: replacements.get(spelling(word[0]), word[0]), text)


def can_name_param(name: str) -> bool:
    is_share = re.fullmatch(r"x[0-9]*", name)
    return bool(re.fullmatch(NAME, name)) and spelling(name) == name and name not in RESERVED and not is_share


def _unknown(name: str, text: str, variables: tuple[str, ...], known: tuple[str, ...]) -> InputError:
    called = re.search(rf"{re.escape(name)}\s*\(", text) is not None
    close = get_close_matches(name[:40].lower(), FUNCTION_NAMES if called else known, n=1, cutoff=0.7)
    if factors := _factors(name, (*known, *CONSTANTS, *(FUNCTION_NAMES if called else ()))):
        advice = f"For a product, write {'*'.join(factors)}."
    elif close:
        advice = f"Did you mean {close[0]}?"
    elif called and len(name) > 2:
        advice = f"The functions are {', '.join(FUNCTION_NAMES)}."
    else:
        shown = variables if len(variables) <= 6 else (*variables[:2], "…", variables[-1])
        advice = f"The variables here are {', '.join(shown)}." if shown else "There are no variables here."
    return InputError("", f"Unknown name {quoted(name)}. {advice}", name if can_name_param(name) else None)


def _factors(name: str, known: tuple[str, ...]) -> list[str]:
    """`name` as known names run together, or nothing."""
    splits: dict[int, list[str]] = {0: []}
    for start in range(min(len(name), 40)):
        for part in known if start in splits else ():
            if name.startswith(part, start):
                splits.setdefault(start + len(part), [*splits[start], part])
    return splits.get(len(name), [])
