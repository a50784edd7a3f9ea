"""Random numbers that depend on a lane's key, the step and the stream alone, so there is no state to keep."""

from collections.abc import Sequence
from math import factorial, pi

from core.engine.native.control import each
from core.engine.native.functions import polynomial, quick_log
from core.engine.native.fused import fast_fma
from core.engine.native.values import INTEGER, REAL, SINGLE, WORD, Array, Value, intrinsic, local, spread

STEPS_AHEAD = 4  # a power of two
_STREAM_SPACING = 2**40  # more than the steps of any run
_ONE_BITS = 0x3FF << 52


def _scrambled(bits: Value) -> Value:
    """The output function of SplitMix64, without its first and last shifts."""
    bits *= 0xBF58476D1CE4E5B9
    return (bits ^ (bits >> 27)) * 0x94D049BB133111EB


def shared_bits(step: Value, stream: Value | int) -> Value:
    """The part of a draw that is the same for all lanes: SplitMix64 of the step and the stream."""
    bits = (step + stream * _STREAM_SPACING) * 0x9E3779B97F4A7C15
    bits = _scrambled(bits ^ (bits >> 30))
    return bits ^ (bits >> 31)


def _numerator(key: Value, shared: Value) -> Value:
    """A uniform draw times 2⁵². These high bits need no last shift."""
    return _scrambled(key ^ shared) >> 12  # both are random already, so the first shift can be skipped


class Lookahead:
    """The draws of a pack's choices, made `STEPS_AHEAD` early so that no step waits for its own.

    Half of the lanes are hashed one by one, on the integer units that a step otherwise leaves idle.
    `shared` holds the `shared_bits` of each step of the block.
    """

    def __init__(self, keys: Array, width: int, shared: Array) -> None:
        self._keys, self._shared, self._ring = keys, shared, local(2 * STEPS_AHEAD, width, INTEGER)
        for index in each(spread(STEPS_AHEAD, kind=INTEGER)):
            self._draw(index)

    def take(self, index: Value) -> Value:
        """The `_numerator` of this step of the block. Steps must be taken in order."""
        numerator = self._slot(index)[0]
        self._draw(index + STEPS_AHEAD)
        return numerator

    def _slot(self, index: Value) -> Array:
        return self._ring.at(index % (2 * STEPS_AHEAD))

    def _draw(self, index: Value) -> None:
        half, slot, shared = self._ring.width // 2, self._slot(index), self._shared[index]
        slot.packs(half)[0] = _numerator(self._keys.packs(half)[0], shared)
        for lane in range(half, 2 * half):
            slot.packs(1)[lane] = _numerator(self._keys[lane], shared)


class Draws:
    """One step's draws. Stream 0 is the choice's.

    `ready` has the `shared_bits` of the first streams, and `of_choice` is from a `Lookahead`.
    """

    def __init__(self, key: Value, step: Value, ready: Sequence[Value], of_choice: Value | None) -> None:
        self._key, self._step, self._ready, self._of_choice = key, step, ready, of_choice

    def _shared(self, stream: Value | int) -> Value:
        if isinstance(stream, int) and stream < len(self._ready):
            return self._ready[stream]
        return shared_bits(self._step, stream)

    def _numerator(self, stream: Value | int) -> Value:
        if self._of_choice is not None and isinstance(stream, int) and stream == 0:
            return self._of_choice
        return _numerator(self._key, self._shared(stream))

    def uniform(self, stream: Value | int = 0) -> Value:
        """A multiple of 2⁻⁵² in [0, 1)."""
        return self.uniform_plus_one(stream) - 1

    def uniform_plus_one(self, stream: Value | int = 0) -> Value:
        return (self._numerator(stream) | _ONE_BITS).bits_as(REAL)

    def reaches(self, edge: Value) -> Value:
        """Whether `uniform()` ≥ `edge`. It compares integers, which is quicker if the edge stays the same."""
        return self._numerator(0) > intrinsic("ceil", edge * 2.0**52).to(INTEGER) - 1

    def rough_uniform(self, shift: Value) -> Value:
        """`uniform()` + `shift`, in single precision."""
        first_bits = (self._numerator(0) >> 21).to(WORD)
        return fast_fma(first_bits.to(SINGLE), 2.0**-31, shift)

    def normal(self, stream: Value | int) -> Value:
        """Box and Muller's method, with 40 bits for the radius and 24 for the angle: within ±7.5."""
        bits = _scrambled(self._key ^ self._shared(stream))
        bits ^= bits >> 31
        for_radius = ((bits >> 12) | (_ONE_BITS | 0xFFF)).bits_as(REAL) - (1 + 2.0**-41 - 2.0**-52)
        for_angle = (((bits << 40) >> 12) | _ONE_BITS).bits_as(REAL) - (1.5 - 2.0**-25)  # in (−½, ½)
        taylor = [(-1) ** (n // 2) * pi**n / factorial(n) for n in range(1, 19, 2)]
        sine = for_angle * polynomial(for_angle * for_angle, taylor)
        return intrinsic("sqrt", -2 * quick_log(for_radius)) * sine
