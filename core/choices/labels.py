"""Which arm each label in a column of choices stands for."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence

from core.choices.sheet import fold, tidy
from core.errors import InputError, quoted

SKIP = -1
_NO_CHOICE = {"", "-", "--", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none"}

LabelMap = Mapping[str, int | str]


def parse_map(text: str) -> dict[str, str]:
    """The mapping in a text such as MAX=1,MEL=0."""
    mapping: dict[str, str] = {}
    for pair in filter(str.strip, text.split(",")):
        label, equals, arm = (part.strip() for part in pair.rpartition("="))
        if not equals or not label:
            raise InputError("map", f"{quoted(pair)} is not label=arm. Write it as in MAX=1,MEL=0.")
        if mapping.setdefault(label, arm) != arm:
            raise InputError("map", f"{quoted(label)} is given two arms.")
    return mapping


def assign(labels: Collection[str], arms: Sequence[str], mapping: LabelMap) -> dict[str, int | None]:
    """Each label's arm, or SKIP if it is no choice, or None if only the user can say.

    The user's mapping comes first, then the arms' names, then numbers. Those are read only if counting from
    0 fits them all and counting from 1 does not, or the other way round.
    """
    names = _Lookup({name: arm for arm, name in enumerate(arms)})
    given = _Lookup({str(label): _target(arm, arms, names) for label, arm in mapping.items()})
    found = {label: given.get(label) for label in labels}
    numbers = {label: number for label in labels if (number := as_number(label)) is not None}
    free = {label: number for label, number in numbers.items() if found[label] is None}
    if any(names.get(label) is None for label in free):
        # A number that the user has mapped shows how the others count.
        shifts = {numbers[label] - arm for label in numbers if (arm := found[label]) not in (None, SKIP)}
        fits = [
            first
            for first in (0, 1)
            if shifts <= {first} and all(0 <= number - first < len(arms) for number in free.values())
        ]
        found |= {label: number - fits[0] for label, number in free.items() if len(fits) == 1}
    else:
        free = {}
    for label in labels:
        if found[label] is None and label not in free:
            arm = names.get(label)
            found[label] = SKIP if arm is None and fold(label) in _NO_CHOICE else arm
    return found


def as_number(label: str) -> int | None:
    return int(text) if re.fullmatch(r"-?[0-9]{1,9}", text := fold(label)) else None


class UnknownLabels(InputError):
    """Only the user can say which arms some labels are. `example` shows how, as label=arm."""

    example = ""


def question(unknown: Sequence[str], arms: Sequence[str], places: Mapping[str, str]) -> UnknownLabels:
    """Why the `unknown` labels were not read. `places` says where each is first seen."""
    numbers = [number for label in unknown if (number := as_number(label)) is not None]
    strange = [label for label in unknown if as_number(label) not in range(len(arms) + 1)]
    label = (strange or unknown)[0]
    example = f"{label[:40]}=0, or {label[:40]}=skip to leave its rows out"
    if strange:
        cause = f"No arm is called {listed(strange, 'or')}. The arms are {listed(arms, 'and')}."
    elif all(0 < number < len(arms) for number in numbers):
        readings = f"{quoted(arms[numbers[0]])} or {quoted(arms[numbers[0] - 1])}"
        cause = f"The arms may be counted from 0 or from 1, so {quoted(label)} is either {readings}."
        example = f"{label}={numbers[0]} or {label}={numbers[0] - 1}"
    else:
        cause = f"The numbers {listed(unknown, 'and')} fit neither counting from 0 nor counting from 1."
    error = UnknownLabels(places[label], cause)
    error.example = example
    return error


def listed(words: Sequence[str], last: str, most: int = 6) -> str:
    shown = [quoted(word) for word in words[:most]] + [f"{len(words) - most:,} more"] * (len(words) > most)
    return f" {last} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


class _Lookup:
    """Finds a label as it is spelled, or else loosely if that leaves no doubt."""

    def __init__(self, arms: Mapping[str, int]) -> None:
        self.exact, self.loose = (self._unique(arms, spelling) for spelling in (tidy, fold))

    @staticmethod
    def _unique(arms: Mapping[str, int], spelling: Callable[[str], str]) -> dict[str, int]:
        pairs = {(spelling(label), arm) for label, arm in arms.items()}
        counts = Counter(label for label, _ in pairs)
        return {label: arm for label, arm in pairs if counts[label] == 1 and label}

    def get(self, label: str) -> int | None:
        return self.exact.get(label, self.loose.get(fold(label)))


def _target(value: int | str, arms: Sequence[str], names: _Lookup) -> int:
    text = tidy(str(value))
    arm = number if (number := as_number(text)) in range(len(arms)) else names.get(text)
    if arm is None and fold(text) != "skip":
        choices = f"an arm's name, its number from 0 to {len(arms) - 1}, or skip"
        raise InputError("map", f"There is no arm {quoted(text)}. Give {choices}.")
    return SKIP if arm is None else arm
