import pytest
from selenium.webdriver import Keys

from core.scenario import Scenario
from tests.browser.visitor import PHONE


def last_value(visitor, graph, name):
    return next(trace for trace in visitor.figure(f"theorem-{graph}") if trace["name"].startswith(name))["y"][
        -1
    ]


def test_the_proof_follows_a_game_as_it_is_typed(visitor):
    visitor.open("theorem", "linear")
    visitor.wait_for_element(".statement math")
    assert "Q* = 1, proved" in visitor.text("#theorem-verdict")
    assert last_value(visitor, "mixes", "M") == pytest.approx(0.75, abs=1e-3)

    visitor.click("#edit-game summary")
    visitor.type("game.payoffs.0", "x^2")
    visitor.type("game.payoffs.1", "1/4")
    m, k, r = (last_value(visitor, term, term[0].upper()) for term in ("mixes", "kronecker", "remainder"))
    assert last_value(visitor, "average", "A") == pytest.approx(m + k - r, abs=1e-6)
    assert m == pytest.approx(1 / 4, abs=1e-2)
    assert not visitor.find_elements(".temml-error")


def test_a_proof_arrives_after_the_page_is_drawn(visitor):
    game = {"kind": "formula", "payoffs": ["sin(3x1)", "x2^2 + x0", "1 - sqrt(x2)"]}
    visitor.open("theorem", Scenario.from_data({"game": game}))
    visitor.wait_for_contains_text("#theorem-verdict", ", proved.")
    visitor.click("#edit-game summary")
    visitor.type("game.payoffs.0", "2 + sin(3x1)")
    visitor.wait_for_contains_text("#theorem-verdict", "Q* = 2.")
    visitor.wait_for_contains_text("#theorem-verdict", ", proved.")


def test_the_followed_strategy_survives_a_reload(visitor):
    visitor.open("theorem", "linear")
    visitor.choose("#theorem-picker select", "iid")
    visitor.visit(visitor.address())
    assert visitor.text("#theorem-estimate").startswith("Optimal i.i.d.")
    assert last_value(visitor, "average", "A") == pytest.approx(1, abs=0.02)


def test_the_lemma_takes_presets_and_typed_sequences(visitor):
    visitor.open("theorem", "linear")
    visitor.click('#theorem-presets [data-a="1"]')
    assert visitor.box("a").get_attribute("value") == "1"
    assert visitor.js("return document.activeElement.textContent") == "The series diverges"
    assert last_value(visitor, "ratio", "ratio") == 1

    visitor.type("b", "n -")
    assert "The formula stops" in visitor.text("#theorem-lemma-problem")
    assert last_value(visitor, "ratio", "ratio") == 1

    visitor.type("b", "2n")
    assert visitor.text("#theorem-lemma-problem") == ""
    assert last_value(visitor, "ratio", "ratio") == 0.5


def test_greedys_time_gathers_as_the_slider_moves(visitor):
    visitor.open("theorem", "linear")
    assert max(visitor.figure("theorem-measure")[0]["y"]) < 0.5
    visitor.box("time", "range").send_keys(Keys.END)
    visitor.settle()
    bars = visitor.figure("theorem-measure")[0]
    assert max(zip(bars["y"], bars["x"], strict=True)) == pytest.approx((1, 0.75), abs=0.01)


def test_the_best_sequence_follows_the_last_step(visitor):
    visitor.open("theorem", "linear")
    visitor.type("horizon", "1000")
    assert last_value(visitor, "best-average", "A") == pytest.approx(1.1589124668125752, abs=1e-6)
    visitor.type("horizon", "30000")
    assert "at most 20,000 steps" in visitor.text("#theorem-best-problem")


@pytest.mark.parametrize(
    ("case", "verdict", "estimate"),
    [
        ("doubling-blocks", "theorem covers", "liminf Aₙ ≈ 0.7704 and limsup Aₙ ≈ 1.082"),
        ("no-potential", "does not cover", "liminf Aₙ ≈ 0.198"),
        ("short-memory", "does not cover", "liminf Aₙ ≈ 0.613"),
    ],
)
def test_one_click_loads_a_case_and_back_returns(visitor, case, verdict, estimate):
    visitor.open("theorem", "pigou", follow="iid")
    before = visitor.text("#theorem-estimate")
    visitor.click(f'[data-case="{case}"]')
    assert verdict in visitor.text("#theorem-verdict")
    assert estimate in visitor.text("#theorem-estimate")
    assert (
        0 < visitor.js("return document.querySelector('#theorem-verdict').getBoundingClientRect().top") < 900
    )
    visitor.driver.back()
    visitor.wait_for_text_to_equal("#theorem-estimate", before)


def test_the_article_fits_a_phone_and_is_accessible_in_the_dark(visitor):
    visitor.resize(PHONE, dark=True)
    visitor.open("theorem", "rock-paper-scissors")
    visitor.wait_for_element(".statement math")
    assert visitor.js("return document.documentElement.scrollWidth") == PHONE[0]
    assert not visitor.serious_violations()
