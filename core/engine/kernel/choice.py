"""The rules that choose an arm. Arms are numbered by reals, which share registers with the scores."""

from collections.abc import Callable
from dataclasses import dataclass

from core.engine.kernel.layout import Layout, Row, Rule
from core.engine.native.control import Variable, each, switch
from core.engine.native.functions import LN2, quick_exp2
from core.engine.native.values import (
    INTEGER,
    REAL,
    Array,
    Value,
    intrinsic,
    larger,
    real,
    smaller,
    spread,
    where,
)

_MOST_SCANNED = 48  # with more arms, a scan skips some and then bisects


def _scrambled(bits: Value) -> Value:
    """The output function of SplitMix64, without its first and last shifts."""
    bits *= 0xBF58476D1CE4E5B9
    return (bits ^ (bits >> 27)) * 0x94D049BB133111EB


@dataclass
class Choice:
    """One step's choice. `alarm` becomes NaN in the lanes where a score is."""

    layout: Layout
    rows: Array
    key: Value
    step: Value
    scheduled: Array
    alarm: Variable

    def play(self) -> Value:
        rules = {
            Rule.HIGHEST_BEST: self._highest_best,
            Rule.LOWEST_BEST: lambda: self._last_best(lambda index: self.layout.arms - 1 - index),
            Rule.RANDOM_BEST: self._random_best,
            Rule.EXPLORE: self._explore,
            Rule.SOFTMAX: self._softmax,
            Rule.MIX: lambda: self._locate(self._uniform(), self.rows.at(self.layout.mix)),
            Rule.SCHEDULE: lambda: spread(self.scheduled[0].to(REAL), self.rows.width),
        }
        return switch(self.layout.rule, rules)

    def _uniform(self) -> Value:
        """A number in [0, 1) that depends on the lane's key and the step alone, so there is no state."""
        moment = self.step * 0x9E3779B97F4A7C15
        moment = _scrambled(moment ^ (moment >> 30))
        # Both inputs are random already, and only the high bits matter, so the lanes can skip those shifts.
        bits = _scrambled(self.key ^ (moment ^ (moment >> 31)))
        return ((bits >> 12) | 0x3FF << 52).bits_as(REAL) - 1

    def _score(self, arm: int) -> Value:
        return self.rows[self.layout.scores + arm]

    def _best(self) -> Value:
        best = Variable(self._score(0))  # a NaN here stays
        for arm in each(self.layout.arms, start=1):
            score = self._score(arm)
            best.value = larger(score, best.value)
            self.alarm.value = where(score != score, score, self.alarm.value)
        self.alarm.value = where(best.value != best.value, best.value, self.alarm.value)
        return best.value

    def _last_best(self, order: Callable[[int], int]) -> Value:
        enough = self._best() - self.rows[Row.SLACK]
        play = Variable(spread(real(order(0)), self.rows.width))
        for index in each(self.layout.arms, start=1):
            play.value = where(self._score(order(index)) >= enough, real(order(index)), play.value)
        return play.value

    def _highest_best(self) -> Value:
        return self._last_best(lambda index: index)

    def _random_best(self) -> Value:
        enough = self._best() - self.rows[Row.SLACK]
        return self._draw(lambda score: where(score >= enough, 1, 0))

    def _explore(self) -> Value:
        chance, epsilon, arms = self._uniform(), self.rows[Row.KNOB], real(self.layout.arms)
        any_arm = smaller(intrinsic("floor", chance * (arms / epsilon)), arms - 1)
        return where(chance < epsilon, any_arm, self._highest_best())

    def _softmax(self) -> Value:
        best, sharpness = self._best(), self.rows[Row.KNOB] * (1 / sum(LN2))
        return self._draw(lambda score: quick_exp2(sharpness * (score - best)))

    def _draw(self, odds_of: Callable[[Value], Value]) -> Value:
        cumulative, total = self.rows.at(self.layout.odds), Variable(spread(-0.0, self.rows.width))
        for arm in each(self.layout.arms):
            total.value += odds_of(self._score(arm))
            cumulative[arm] = total.value
        return self._locate(self._uniform() * total.value, cumulative)

    def _locate(self, point: Value, cumulative: Array) -> Value:
        """The arm whose stretch of `cumulative` holds `point`."""
        arms = self.layout.arms

        def search(stride: int) -> Value:
            found = Variable(spread(0, self.rows.width))
            for arm in each(arms, start=stride, by=stride):
                found.value = where(cumulative[arm - 1] <= point, real(arm), found.value)
            while stride := stride // 2:
                further = smaller(found.value + stride, real(arms - 1))
                found.value = where(cumulative.picked(further.to(INTEGER))[-1] <= point, further, found.value)
            return found.value

        return switch(arms > _MOST_SCANNED, {0: lambda: search(1), 1: lambda: search(4)})
