"""The rules that choose an arm from the scores."""

from collections.abc import Callable
from functools import reduce
from itertools import accumulate
from operator import or_

from core.engine.kernel.layout import Layout, Memory, Row
from core.engine.kernel.plays import MaskedPlay, Play
from core.engine.kernel.randomness import Draws
from core.engine.kernel.softmax import EarlierEdges, RoughOdds
from core.engine.native.control import Variable, each, switch
from core.engine.native.functions import LN2, quick_exp2
from core.engine.native.values import (
    INTEGER,
    REAL,
    WORD,
    Array,
    Value,
    intrinsic,
    larger,
    pack_of,
    real,
    smaller,
    spread,
    where,
    whole,
)
from core.strategies.definition import HUGE, TIE, Choice

_AT_ONCE = 8  # arms that a lone lane compares side by side
_MOST_SCANNED = 48  # with more arms, a scan skips some and then bisects
_MOST_ARMS_WITH_EARLIER_EDGES = 4  # with more, some lane is too often near an edge


def steps_can_overlap(layout: Layout) -> bool:
    """Whether a known program's play seldom waits for its scores, so the processor can start the next step.

    That holds for a fixed mix, and for a softmax that reuses its edges. Such packs draw ahead and are narrow.
    """
    if not isinstance(layout.arms, int):
        return False
    moves_slowly = layout.memory in (Memory.FULL, Memory.WEIGHTED) and not layout.watched
    keeps_edges = moves_slowly and layout.arms <= _MOST_ARMS_WITH_EARLIER_EDGES
    return layout.choice == Choice.MIX or (layout.choice == Choice.SOFTMAX and keeps_edges)


class Chooser:
    """The choices of one pack of lanes."""

    def __init__(self, layout: Layout, rows: Array) -> None:
        self.layout, self.rows, self.arms, self.scores = layout, rows, layout.arms, rows.at(layout.scores)
        self.cumulative = rows.at(layout.odds)
        self.is_unrolled = isinstance(self.arms, int)
        self.earlier_edges = EarlierEdges(self.arms, rows.width) if self._can_reuse_edges() else None

    def _can_reuse_edges(self) -> bool:
        """Whether a softmax's edges would often serve again. A pack renews them if any one lane must."""
        is_softmax = self.is_unrolled and self.layout.choice == Choice.SOFTMAX
        return is_softmax and (self.rows.width == 1 or steps_can_overlap(self.layout))

    def play(self, draws: Draws, scheduled: Array) -> Play:
        """One step's choice."""
        self.draws = draws
        rules: dict[int, Callable[[], Play]] = {
            Choice.HIGHEST_BEST: self._highest_best,
            Choice.LOWEST_BEST: self._lowest_best,
            Choice.RANDOM_BEST: self._random_best,
            Choice.EXPLORE: self._explore,
            Choice.SOFTMAX: self._softmax,
            Choice.PROPORTIONAL: lambda: self._draw(lambda score: score),
            Choice.MIX: self._mix,
            Choice.SCHEDULE: lambda: Play(self.arms, spread(scheduled[0].to(REAL), self.rows.width)),
        }
        if isinstance(self.layout.choice, int):
            return rules[self.layout.choice]()
        numbers = {choice: lambda rule=rule: rule().number for choice, rule in rules.items()}
        return Play(self.arms, switch(self.layout.choice, numbers))

    def _best(self) -> Value:
        return self._largest(lambda scores, _: scores)

    def _largest(self, measure: Callable[[Value, Value], Value]) -> Value:
        """The largest `measure(score, arm)` over the arms."""

        def in_turn() -> Value:
            found = Variable(measure(self.scores[0], real(0)))
            for arm in each(self.arms, start=1):
                found.value = larger(measure(self.scores[arm], real(arm)), found.value)
            return found.value

        def side_by_side() -> Value:
            scores, places = self.scores.packs(_AT_ONCE, stride=1), pack_of(range(_AT_ONCE), REAL)
            last = self.arms - _AT_ONCE  # these may overlap the others
            found = Variable(measure(scores[last], places + real(last)))
            for arm in each(last, by=_AT_ONCE):
                found.value = larger(measure(scores[arm], places + real(arm)), found.value)
            return reduce(larger, found.value.lanes())

        if self.is_unrolled or self.rows.width > 1:
            return in_turn()
        return switch(self.arms > 2 * _AT_ONCE, {0: in_turn, 1: side_by_side})

    def _good_enough(self) -> Value:
        """The least score that ties with the best."""
        best, slack = self._best(), self.rows[Row.SLACK]
        grown = larger(TIE * smaller(abs(best), HUGE), slack)
        return best - where(self.layout.slack_grows != 0, grown, slack)

    def _highest_best(self) -> Play:
        enough = self._good_enough()
        if not self.is_unrolled:
            return Play(self.arms, self._largest(lambda score, arm: where(score >= enough, arm, 0)))
        from_the_top = [self.scores[arm] >= enough for arm in range(self.arms - 1, 0, -1)]
        return MaskedPlay(list(accumulate(from_the_top, or_))[::-1])

    def _lowest_best(self) -> Play:
        enough, last = self._good_enough(), real(self.arms - 1)
        return Play(self.arms, last - self._largest(lambda score, arm: where(score >= enough, last - arm, 0)))

    def _random_best(self) -> Play:
        enough = self._good_enough()
        return self._draw(lambda score: where(score >= enough, 1, 0))

    def _explore(self) -> Play:
        chance, epsilon, arms = self.draws.uniform(), self.rows[Row.EPSILON], real(self.arms)
        any_arm = smaller(intrinsic("floor", chance * (arms / epsilon)), arms - 1)
        return Play(self.arms, where(chance < epsilon, any_arm, self._highest_best().number))

    def _mix(self) -> Play:
        if not self.is_unrolled:
            return self._locate(self.draws.uniform(), self.scores)
        return MaskedPlay([self.draws.reaches(self.scores[arm]) for arm in range(self.arms - 1)])

    def _softmax(self) -> Play:
        sharpness = self.rows[Row.BETA] * (1 / sum(LN2))

        def exactly() -> Value:
            best = self._best()
            return self._draw(lambda score: quick_exp2(sharpness * (score - best))).number

        def rough_odds() -> RoughOdds:
            return RoughOdds(self.arms, self.scores, sharpness, self._best(), self.cumulative)

        if self.earlier_edges:
            return self.earlier_edges.play(self.scores, self.rows[Row.BETA], self.draws, rough_odds, exactly)
        number = rough_odds().play(self.draws, exactly).to(REAL)
        return MaskedPlay.of(self.arms, whole(number)) if self.is_unrolled else Play(self.arms, number)

    def _draw(self, odds_of: Callable[[Value], Value]) -> Play:
        total = Variable(spread(-0.0, self.rows.width))
        for arm in each(self.arms):
            total.value += odds_of(self.scores[arm])
            self.cumulative[arm] = total.value
        return self._locate(self.draws.uniform() * total.value, self.cumulative)

    def _locate(self, point: Value, cumulative: Array) -> Play:
        """The arm whose stretch of `cumulative` holds `point`."""
        if self.is_unrolled:
            return MaskedPlay([cumulative[arm] <= point for arm in range(self.arms - 1)])

        def search(stride: int) -> Value:
            passed = Variable(spread(0, self.rows.width, INTEGER))
            for arm in each(self.arms, start=stride, by=stride):
                passed.value += (cumulative[arm - 1] <= point).to(INTEGER)
            found = passed.value.to(WORD) * stride
            while stride := stride // 2:
                further = smaller(found + stride, spread(self.arms - 1, kind=INTEGER).to(WORD))
                found = where(cumulative.picked(further)[-1] <= point, further, found)
            return found.to(REAL)

        return Play(
            self.arms, switch(self.arms > _MOST_SCANNED, {0: lambda: search(1), 1: lambda: search(4)})
        )
