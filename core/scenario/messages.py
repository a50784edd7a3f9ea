"""Pydantic's validation errors, reworded for the person who typed the value."""

import re

from pydantic import ValidationError

from core.errors import InputError, nearest, quoted

_CAUSES = {
    "missing": "This is required, but missing.",
    "greater_than": "This must be above {gt}.",
    "greater_than_equal": "This must be at least {ge}.",
    "less_than_equal": "This can be at most {le}.",
    "too_short": "This is empty. Give at least one entry.",
    "too_long": "This can have at most {max_length} entries.",
    "string_too_long": "This can have at most {max_length} characters.",
    "literal_error": "{input} is not a choice here. Use {expected}.",
    "tuple_type": "This must be a list, not {input}.",
    "union_tag_not_found": "This needs a “kind”.",
    **dict.fromkeys(
        ("dict_type", "frozen_dict_type", "model_type", "model_attributes_type"),
        "This must be a table of keys and values, not {input}.",
    ),
}

# Where pydantic inserts the kind of a game, memory or strategy into an error's path.
_KIND_POSITION: dict[str | int, int] = {"game": 1, "memory": 1, "noise": 1, "strategies": 2}
# The page has one box for the whole of such a list, so a message has to say which entry it means.
_ENTRY_OF_A_LINE = re.compile(r"(?:.*\.)?(?:matrix\.\d+|routes\.\d+|offset|start|mix|plays|order)\.(\d+)")


def first_error(error: ValidationError) -> InputError:
    found = _reworded(error)
    entry = _ENTRY_OF_A_LINE.fullmatch(found.field)
    if not entry:
        return found
    return InputError(found.field, f"{_ordinal(int(entry[1]) + 1)} entry: {found.cause}", found.symbol)


def _ordinal(count: int) -> str:
    endings = {} if count % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{count}{endings.get(count % 10, 'th')}"


def _reworded(error: ValidationError) -> InputError:
    detail = error.errors(include_url=False)[0]
    path, context = list(detail["loc"]), detail.get("ctx", {})
    if path and (position := _KIND_POSITION.get(path[0])):
        del path[position : position + 1]
    path = [str(part)[:80] for part in path if part != "[key]"]

    if isinstance(context.get("error"), InputError):
        return context["error"].under(*path)
    if detail["type"] == "union_tag_invalid":
        kinds = context["expected_tags"].replace("'", "")
        advice = f"Did you mean “{nearest(context['tag'], kinds.split(', '))}”? The kinds are {kinds}."
        return InputError("kind", f"Unknown kind {quoted(context['tag'])}. {advice}").under(*path)
    if detail["type"] not in _CAUSES:
        return InputError("", detail["msg"] + ".").under(*path)
    shown = {
        key: f"{value:,.16g}" if isinstance(value, int | float) else value for key, value in context.items()
    }
    return InputError("", _CAUSES[detail["type"]].format(input=quoted(detail["input"]), **shown)).under(*path)
