"""Each lesson walked through in the browser, by pointer, by keyboard and from a projector."""

import pytest
from selenium.webdriver import ActionChains, Keys

import core
from dashboard.pages.lessons.facts import Facts
from dashboard.pages.lessons.model import lessons
from tests.browser.visitor import DESKTOP, PHONE, PROJECTOR


def press(visitor, *keys):
    for key in keys:
        ActionChains(visitor.driver).send_keys(key).perform()
        visitor.settle()


def stage(visitor):
    return visitor.js("return document.querySelector('.lesson').classList[1]")


def overflow(visitor):
    return visitor.js(
        "const page = document.documentElement;"
        "return [page.scrollWidth - page.clientWidth, page.scrollHeight - page.clientHeight]"
    )


@pytest.mark.parametrize("name", lessons())
def test_a_lesson_runs_from_the_list_to_explore(visitor, name):
    visitor.resize(PROJECTOR)
    visitor.open("lessons", present="-")
    visitor.click(f'.lesson-card[href*="lesson={name}"]')
    for number, step in enumerate(lessons()[name].steps):
        assert visitor.text(".lesson h3") == step.title
        assert visitor.figure("lessons-scene") and not visitor.figure("lessons-history")
        assert overflow(visitor) == [0, 0]
        guess = step.answer if number % 2 else next(one for one in step.letters if one != step.answer)
        visitor.click(f'#lessons-choices [value="{guess}"]')
        drawn = {trace["name"] for trace in visitor.figure("lessons-history")}
        assert {strategy.label for strategy in Facts(step).scenario.strategies} <= drawn
        assert visitor.text("#lessons-watch") and overflow(visitor) == [0, 0]
        visitor.click(".onward")
        assert ("did not hold" in visitor.text("#lessons-verdict")) == (guess != step.answer)
        assert visitor.wait_for_element("#lessons-choices .right").get_attribute("value") == step.answer
        assert overflow(visitor) == [0, 0]
        visitor.click(".onward")
    assert visitor.text(".lesson .headline") == lessons()[name].takeaway
    visitor.click("#lessons-explore")
    assert visitor.text("#sentence") and visitor.js("return document.body.matches('.presenting')")
    assert core.load(visitor.address()) == Facts(step).scenario


def test_the_slider_moves_the_words_and_the_address_keeps_it_all(visitor):
    visitor.open("lessons", lesson="melioration", step=2)
    visitor.click('#lessons-choices [value="b"]')
    assert "from press 12" in visitor.text("#lessons-watch")
    visitor.box("value", "range").send_keys(Keys.END)
    visitor.settle()
    visitor.click(".onward")
    visitor.visit(visitor.address())
    assert "from press 52" in visitor.text("#lessons-watch")
    assert "for 50 presses or fewer" in visitor.text("#lessons-outcome")
    assert "From press 12" in visitor.text("#lessons-choices .right")

    visitor.type("value", "500")
    assert "whole number from 2 to 50" in visitor.text("#problem-message")
    visitor.type("value", "20")
    assert "from press 22" in visitor.text("#lessons-watch") and not visitor.find_elements("#problem-message")
    visitor.click("#lessons-explore")
    assert core.load(visitor.address()).memory.size == 20


def test_a_link_with_a_bad_value_can_be_mended(visitor):
    visitor.open("lessons", lesson="greedy", answer="b", value="99")
    assert "from 0.2 to 5" in visitor.text("#problem-message")
    visitor.type("value", "1")
    assert "50%" in visitor.text("#lessons-watch")
    visitor.open("lessons", lesson="greedy", value="99")
    visitor.click("#lessons-choices button")
    assert "75%" in visitor.text("#lessons-watch")


def test_a_phone_scrolls_to_what_is_new(visitor):
    visitor.resize(PHONE)
    visitor.open("lessons", lesson="routing", step=3)
    for selector, new in (
        ("#lessons-choices button", "#lessons-watch"),
        (".onward", "#lessons-verdict"),
        (".onward", "h3"),
    ):
        visitor.click(selector)
        top = visitor.js(
            "return arguments[0].getBoundingClientRect().top", visitor.wait_for_element(f".lesson {new}")
        )
        assert 0 <= top < PHONE[1] - 200


def test_back_undoes_one_stage_at_a_time(visitor):
    visitor.open("lessons")
    for selector in ("a.lesson-card", "#lessons-choices button", ".onward", ".onward"):
        visitor.click(selector)
    for expected in ("explain", "watch", "predict"):
        visitor.driver.back()
        visitor.settle()
        assert (visitor.text(".lesson h3"), stage(visitor)) == (lessons()["greedy"].steps[0].title, expected)
    visitor.driver.back()
    visitor.settle()
    assert len(visitor.find_elements("a.lesson-card")) == len(lessons())


def test_the_keyboard_alone_gets_through_a_step(visitor):
    def tab_to(selector):
        for _ in range(8):
            press(visitor, Keys.TAB)
            if visitor.js("return document.activeElement.matches(arguments[0])", selector):
                return press(visitor, Keys.ENTER)
        pytest.fail(f"Tab does not lead to {selector}")

    visitor.open("lessons")
    visitor.wait_for_element("a.lesson-card").send_keys(Keys.ENTER)
    visitor.settle()
    for selector, arrival in (
        ('[value="b"]', "After 1,000"),
        (".onward", "Your prediction held"),
        (".onward", "Toss"),
    ):
        tab_to(selector)
        assert visitor.js("return document.activeElement.textContent").startswith(arrival)


def test_a_presenter_needs_only_a_clicker(visitor):
    visitor.open("lessons", lesson="liminf", present="-")
    press(visitor, Keys.PAGE_DOWN, Keys.PAGE_DOWN)
    assert visitor.text("#lessons-verdict") == "The answer is C."
    press(visitor, Keys.PAGE_UP, Keys.ARROW_LEFT, "c", Keys.SPACE)
    assert visitor.text("#lessons-verdict") == "Your prediction held."
    press(visitor, Keys.ARROW_RIGHT)
    assert visitor.text('[aria-current="step"]') == "2"
    press(visitor, "a", "r")
    assert (visitor.text('[aria-current="step"]'), stage(visitor)) == ("2", "predict")


def test_the_list_leads_to_the_mystery_game_and_its_results(visitor):
    for link, shown in (("#lessons-play", '[data-screen="mystery"]'), ("#lessons-class", "#replay-paste")):
        visitor.open("lessons")
        visitor.click(link)
        assert visitor.wait_for_element(shown)
        assert core.load(visitor.address()) == core.load("harvard")


@pytest.mark.parametrize(("size", "dark"), [(DESKTOP, False), (PHONE, True)])
def test_every_stage_is_accessible(visitor, size, dark):
    visitor.resize(size, dark)
    for place in ({}, {"answer": "a"}, {"answer": "a", "why": "1"}, {"step": "end"}):
        visitor.open("lessons", lesson="potential", **place)
        assert not visitor.serious_violations()
        assert overflow(visitor)[0] == 0
