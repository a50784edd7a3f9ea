import re

import pytest
from selenium.webdriver import ActionChains, Keys

import core
from core.scenario import link
from tests.browser.editor.gestures import paste, shown, unfold, value
from tests.browser.visitor import serving


def test_a_typo_and_a_reload_lose_nothing(visitor):
    visitor.open()
    unfold(visitor, "#edit-game")
    typed = {"game.payoffs.0": "a*x1 +", "game.payoffs.1": "2 - x1^2", "game.params.b.value": "4"}
    for field, text in typed.items():
        visitor.type(field, text)
    visitor.choose("#add-strategy", "logit")
    visitor.reload()
    assert {field: value(visitor, field) for field in typed} == typed
    assert "stops after" in visitor.text("#problem-message")
    visitor.type("game.payoffs.0", "a*x1")
    mended = shown(visitor)
    assert (mended.game.payoffs[1], mended.game.params["b"].value) == ("2 - x1^2", 4)
    assert mended.strategies[-1].kind == "logit"


def test_a_double_click_removes_one_arm(visitor):
    visitor.open(scenario=core.load({"game": {"kind": "formula", "payoffs": ["1", "2", "3", "4", "5"]}}))
    unfold(visitor, "#edit-game")
    ActionChains(visitor.driver).double_click(visitor.find_element("[aria-label='Remove arm 0']")).perform()
    visitor.settle()
    assert shown(visitor).game.payoffs == ("2", "3", "4", "5")
    # A slower one, whose second half lands on the × that has taken the first one's place.
    place = visitor.js("return arguments[0].getBoundingClientRect()", visitor.find_element(".arm button"))
    for clicks in (1, 2):
        for kind in ("mousePressed", "mouseReleased"):
            event = {"type": kind, "x": place["x"] + 9, "y": place["y"] + 9, "button": "left"}
            visitor.driver.execute_cdp_cmd("Input.dispatchMouseEvent", event | {"clickCount": clicks})
        visitor.settle()
    assert shown(visitor).game.payoffs == ("3", "4", "5")


def test_another_kind_of_game_converts_or_asks_first_and_can_be_undone(visitor):
    fishery = core.load("fishery")
    visitor.open(scenario="fishery")
    unfold(visitor, "#edit-game")
    visitor.choose("#change-kind", "potential")
    assert "sliders would go" in visitor.text("#kind-question") and shown(visitor) == fishery
    assert visitor.find_element("#change-kind").get_attribute("value") == "formula"
    visitor.click("[data-action*=keep_kind]")
    assert not visitor.find_elements("#kind-question") and shown(visitor) == fishery

    table = visitor.text("#results")
    visitor.choose("#change-kind", "congestion")
    assert shown(visitor).game.kind == "congestion" and visitor.text("#results") == table
    visitor.click("#undo .undo")

    visitor.choose("#change-kind", "matrix")
    visitor.click("#kind-question [data-action*=change_kind]")
    assert shown(visitor).game.kind == "matrix" and shown(visitor).game.params == fishery.game.params
    visitor.click("#undo .undo")
    assert shown(visitor) == fishery and not visitor.find_elements("#kind-question")
    assert visitor.find_element("#change-kind").get_attribute("value") == "formula"


def test_the_start_weight_comes_back_with_full_memory(visitor):
    visitor.open(scenario="braess")
    unfold(visitor, "#edit-more")
    visitor.choose("#choose-memory", "window")
    assert shown(visitor).memory.kind == "window"
    visitor.choose("#choose-memory", "full")
    assert value(visitor, "start_weight") == "20" and shown(visitor) == core.load("braess")


def test_a_slider_stops_at_its_own_ends(visitor):
    visitor.open()
    unfold(visitor, "#edit-game")
    for low, high in (("0.5", "100"), ("1/3", "7")):
        visitor.type("game.params.a.value", "1")
        visitor.type("game.params.a.min", low)
        visitor.type("game.params.a.max", high)
        ends = shown(visitor).game.params["a"]
        for key, end in ((Keys.HOME, ends.min), (Keys.END, ends.max)):
            visitor.box("game.params.a.value", "range").send_keys(key)
            visitor.settle()
            assert abs(shown(visitor).game.params["a"].value - end) < 1e-9


def test_the_title_box_shows_the_title_that_is_saved(visitor):
    visitor.open()
    unfold(visitor, "#edit-game")
    assert value(visitor, "title") == shown(visitor).title != ""
    visitor.type("game.payoffs.0", "x1^2")
    assert value(visitor, "title") == shown(visitor).title == ""
    unfold(visitor, "#edit-more")
    visitor.type("title", "Mine")
    visitor.type("game.payoffs.0", "x1^3")
    assert value(visitor, "title") == shown(visitor).title == "Mine"


def test_a_limit_is_the_servers_own_and_stands_beside_its_box(visitor):
    with serving(BANDIT_MAX_STEPS="50000", BANDIT_MAX_CHARACTERS="1200") as site:
        visitor.visit(site)
        unfold(visitor, "#edit-more")
        visitor.type("steps", "1e12")
        assert "at most 50,000 steps. Lower “Steps”" in visitor.text("#problem-message")
        visitor.type("steps", "100")
        paste(visitor, "title", "long " * 190)
        assert "1,200 characters" in visitor.text("#problem-message")
        assert visitor.box("title").get_attribute("aria-invalid")
        visitor.driver.get("about:blank")


def test_a_strategy_has_one_name_and_its_rare_settings_are_folded(visitor):
    def names_agree():
        in_sidebar = [
            box.get_attribute("placeholder") for box in visitor.find_elements(".strategy-head input")
        ]
        return in_sidebar == [item.text for item in visitor.find_elements("#time-plots-title .legend-item")]

    visitor.open()
    assert names_agree()
    ties = '[data-field="strategies.0.ties"] select'
    assert not visitor.find_element(ties).is_displayed()
    unfold(visitor, ".rare")
    visitor.choose(ties, "random")
    visitor.type("strategies.1.mix", "0.3, 0.7")
    for kind in ("logit", "logit", "tracking"):
        visitor.choose("#add-strategy", kind)
    assert names_agree()
    visitor.type("strategies.2.beta", "7")
    unfold(visitor, "#edit-more")
    visitor.choose("#choose-memory", "window")
    assert names_agree()


def test_a_link_that_would_end_in_an_underscore_survives_markdown(visitor):
    linear = core.load("linear")
    scenarios = (linear.replace(seed=seed, title="x" * (seed % 3)) for seed in range(5000))
    scenario = next(one for one in scenarios if link.to_fragment(one).endswith("%5F"))
    visitor.open(scenario=link.to_fragment(scenario).replace("%5F", "_"))
    assert shown(visitor) == scenario
    # GitHub's autolinks leave out these signs at the end.
    visitor.visit(re.sub(r"[?!.,:*_~]+$", "", visitor.address()))
    assert shown(visitor) == scenario and visitor.address()[-1].isalnum()


@pytest.mark.parametrize(("typed", "wanted"), [("2", "2"), ("", "5"), (Keys.ENTER, "5")])
def test_a_box_entered_just_after_its_slider_keeps_its_selection_and_its_number(visitor, typed, wanted):
    visitor.open()
    visitor.js("arguments[0].focus()", visitor.box("game.params.a.value", "range"))
    keys = ActionChains(visitor.driver).send_keys(Keys.END)
    keys.key_down(Keys.SHIFT).send_keys(Keys.TAB).key_up(Keys.SHIFT)
    keys.pause(0.7).send_keys(typed, Keys.TAB).pause(0.5).perform()  # Dash is told of a slider's move late
    visitor.settle()
    assert value(visitor, "game.params.a.value") == wanted
    assert shown(visitor).game.params["a"].value == float(wanted)
