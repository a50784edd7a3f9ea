"""Every page, for people who use a keyboard, a screen reader, a dark theme or a phone."""

import pytest
from selenium.webdriver import ActionChains, Keys

from dashboard.navigation import PAGES
from tests.browser.visitor import DESKTOP, PHONE


@pytest.mark.parametrize(("size", "dark"), [(DESKTOP, False), (PHONE, True)], ids=["desktop", "dark phone"])
@pytest.mark.parametrize("page", PAGES)
def test_a_page_has_no_serious_violation(visitor, page, size, dark):
    visitor.resize(size, dark)
    visitor.open(page, "braess")
    visitor.unfold()
    assert not visitor.serious_violations()
    assert visitor.js("return document.documentElement.scrollWidth") <= size[0]


def test_the_audit_notices_a_violation(visitor):
    visitor.open("lessons")
    visitor.js("document.querySelector('main').append(document.createElement('button'))")
    assert [rule for rule, _ in visitor.serious_violations()] == ["button-name"]


def test_dialogs_and_messages_have_no_serious_violation(visitor):
    visitor.open()
    for dialog in ("share", "present"):
        visitor.click(f"#command-{dialog}")
        assert not visitor.serious_violations()
        visitor.click(f"#{dialog}-dialog [data-command=close]")
    visitor.type("game.params.a.value", "x")
    assert not visitor.serious_violations()


def test_the_keyboard_keeps_its_place_when_the_controls_are_rebuilt(visitor):
    visitor.open()
    visitor.find_element("#edit-game summary").send_keys(Keys.ENTER)
    visitor.find_element("[data-action*=add_arm]").send_keys(Keys.ENTER)
    visitor.settle()
    ActionChains(visitor.driver).send_keys(Keys.ENTER).perform()
    visitor.settle()
    assert len(visitor.find_elements(".arm")) == 4


def test_the_dark_theme_reaches_the_figures_and_is_remembered(visitor):
    def ink():
        colour = visitor.js("return getComputedStyle(document.querySelector('.annotation-text')).fill")
        return sum(map(int, colour[4:-1].split(",")))

    visitor.open()
    assert ink() < 200
    visitor.click("#command-theme")
    visitor.open()
    assert ink() > 600
