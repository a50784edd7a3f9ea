import math

import numpy as np
import pytest

from core.analysis import analyze
from core.theory.edges import edge_cases
from core.theory.run import follow


def played(name, **changes):
    scenario = edge_cases()[name].replace(**changes)
    return follow(scenario, scenario.strategies[0]), analyze(scenario)


def test_doubling_blocks_pass_q_star_again_and_again_but_their_liminf_stays_below():
    run, analysis = played("doubling-blocks")
    assert analysis.bound_applies
    assert (run.limits.low, run.limits.high) == pytest.approx((0.7702, 1.0814), abs=5e-4)
    above = run.trace.average[100:] > analysis.q_star
    assert np.count_nonzero(above[1:] & ~above[:-1]) >= 5


@pytest.mark.parametrize("ratio", [1.5, 2, 3])
def test_blocks_beat_q_star_for_ever_in_rock_paper_scissors(ratio):
    run, analysis = played("no-potential", strategies=[{"kind": "blocks", "ratio": ratio}])
    assert (analysis.has_potential, analysis.q_star) == (False, pytest.approx(0))
    assert run.limits.low == pytest.approx(ratio * math.log(ratio) / (1 + ratio + ratio**2), abs=1e-3)


def test_a_window_of_ten_lets_a_cycle_beat_q_star():
    run, analysis = played("short-memory")
    assert (analysis.bound_applies, analysis.q_star) == (False, pytest.approx(0.5))
    assert run.trace.average[-1] == pytest.approx(0.614175, abs=1e-12)
    assert run.limits.low > 0.61
