"""The arm that each lane has chosen, in the form that makes it cheapest to use."""

from collections.abc import Callable, Sequence

from core.engine.kernel.layout import MOST_VISITED_ARMS
from core.engine.native.control import Variable, each, when
from core.engine.native.values import FLAG, Array, Operand, Value, real, spread, where, whole


class Play:
    """The arm as a number. It is a real, which shares registers with the scores."""

    def __init__(self, arms: int, number: Value) -> None:
        self.arms, self.number = arms, number

    def is_arm(self, arm: int) -> Value | bool:
        return self.number == real(arm)

    def if_arm(self, arm: int, amount: Operand) -> Value:
        """A finite `amount` in the lanes that play `arm`, and 0 in the others."""
        return where(self.is_arm(arm), amount, 0)

    def pick(self, rows: Array) -> Value:
        """Each lane's value in the row of its arm."""
        found = Variable(rows[0])

        def visit_all() -> None:
            for arm in each(self.arms, start=1):
                found.value = where(self._overrides(arm), rows[arm], found.value)

        def look_up() -> None:
            found.value = rows.picked(self.number)[0]

        when(self.arms <= MOST_VISITED_ARMS, visit_all)
        when(self.arms > MOST_VISITED_ARMS, look_up)
        return found.value

    def put(self, rows: Array, value: Value) -> None:
        """Write `value` to each lane's row of its arm."""

        def visit_all() -> None:
            for arm in each(self.arms):
                rows[arm] = whole(where(self.is_arm(arm), value, rows[arm]))

        def look_up() -> None:
            rows.picked(self.number)[0] = value

        when(self.arms <= MOST_VISITED_ARMS, visit_all)
        when(self.arms > MOST_VISITED_ARMS, look_up)

    def credit(self, rows: Array, amount: Operand, add: Callable[[Array, Operand], object]) -> None:
        """Call `add` with `rows` from each lane's arm on, and `amount`. With few arms, the others get 0."""

        def visit_all() -> None:
            for arm in each(self.arms):
                add(rows.at(arm), self.if_arm(arm, amount))

        when(self.arms <= MOST_VISITED_ARMS, visit_all)
        when(self.arms > MOST_VISITED_ARMS, lambda: add(rows.picked(self.number), amount))

    def _overrides(self, arm: int) -> Value | bool:
        """True where `arm` is played, and false where a lower arm is."""
        return self.is_arm(arm)


class MaskedPlay(Play):
    """For a known number of arms: the flags "arm 1 or higher", "arm 2 or higher", and so on."""

    def __init__(self, at_least: Sequence[Value]) -> None:
        number = spread(0, at_least[0].width)
        for arm, flag in enumerate(at_least, 1):
            number = where(flag, arm, number)
        super().__init__(len(at_least) + 1, number)
        self._at_least = [spread(True, number.width, FLAG), *at_least, spread(False, number.width, FLAG)]

    @classmethod
    def of(cls, arms: int, number: Value) -> MaskedPlay:
        play = cls([number >= arm for arm in range(1, arms)])
        play.number = number
        return play

    def is_arm(self, arm: int) -> Value:
        return self._at_least[arm] ^ self._at_least[arm + 1]

    def if_arm(self, arm: int, amount: Operand) -> Value:
        """A difference, since on AVX2 LLVM packs and unpacks flags to combine them."""
        if arm == 0:
            return where(self._at_least[1], 0, amount)
        return where(self._at_least[arm], amount, 0) - where(self._at_least[arm + 1], amount, 0)

    def _overrides(self, arm: int) -> Value:
        return self._at_least[arm]


class KnownPlay(Play):
    """For a single lane, in the branch of the code that is taken when it plays `arm`."""

    def __init__(self, arms: int, arm: int) -> None:
        super().__init__(arms, real(arm))
        self.arm = arm

    def is_arm(self, arm: int) -> bool:
        return arm == self.arm
