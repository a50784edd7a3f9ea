import csv
import random

import pytest
from selenium.webdriver import ActionChains

import core
from core.engine import trace_plays
from tests.browser.test_access import serious_violations
from tests.browser.visitor import PHONE

HARVARD = core.load("harvard")
# Replies come late and at odd times, and every third request is lost.
BAD_NETWORK = """const send = window.fetch; let count = 0;
    window.fetch = async (url, request) => {
        if (!String(url).endsWith('/rewards')) return send(url, request);
        await new Promise((resume) => setTimeout(resume, 40 * (count % 4)));
        if (++count % 3 === 0) throw new TypeError('lost');
        return send(url, request);
    }"""


def press(visitor, keys):
    ActionChains(visitor.driver).send_keys(keys).perform()


def wait_for_pulls(visitor, text):
    visitor.wait_for_text_to_equal("#play-count", f"{text} pulls")


def test_a_whole_mystery_game_with_its_download_and_its_replay(visitor):
    visitor.open("play", "harvard")
    visitor.clear_input("#play-pulls")
    visitor.find_element("#play-pulls").send_keys("80")
    visitor.click("#play-hand-out")
    visitor.wait_for_element("#qr-code img")
    handed_out = visitor.driver.current_url
    dialog = visitor.text("#share-dialog")
    assert "mystery=80" in handed_out and "Python" not in dialog and "scenario" not in dialog

    visitor.js("localStorage.setItem('games', localStorage.games.replace(/\"number\":\\d+/, '\"number\":1'))")
    visitor.visit(handed_out)  # an odd number swaps the two arms
    wait_for_pulls(visitor, "0 of 80")
    keys = "".join(random.Random(1).choices("ab", k=80))
    plays = [1 if key == "a" else 0 for key in keys]
    expected = trace_plays(HARVARD, plays)
    visitor.js(BAD_NETWORK)
    press(visitor, keys[:50])
    assert visitor.text("#play-count") == "50 of 80 pulls"
    visitor.wait_for_text_to_equal("#play-average", f"Your average: {expected.average[49]:.2f}")
    on_screen = (visitor.text("body") + visitor.driver.title + visitor.driver.current_url).lower()
    assert not [word for word in ("harvard", "take", "invest", "temptation", "q*") if word in on_screen]
    assert not serious_violations(visitor)

    visitor.driver.refresh()
    wait_for_pulls(visitor, "50 of 80")
    visitor.wait_for_text_to_equal("#play-reward", f"{expected.rewards[49]:.2f}")
    press(visitor, keys[50:] + "abab")  # presses after the last pull do nothing
    assert f"earned {expected.average[-1]:.3g} a step" in visitor.text("#play-sentence")
    visitor.settle()
    assert " ".join(visitor.text("#play-key").split()) == "A was Invest, arm 1 B was Take, arm 0"
    drawn = {trace["name"]: trace["y"] for trace in visitor.figure("play-time") if trace["yaxis"] == "y2"}
    assert drawn["You"] == pytest.approx(expected.average, rel=1e-6)
    assert drawn["Best sequence"][-1] >= max(drawn[name][-1] for name in ("You", "Greedy", "Optimal i.i.d."))
    assert not serious_violations(visitor)

    code, file = visitor.text("#play-code"), visitor.download("#play-download")
    rows = list(csv.DictReader(file.read_text().splitlines()))
    assert "".join(row["button"] for row in rows).lower() == keys
    assert [float(row["reward"]) for row in rows] == expected.rewards.tolist()
    assert core.replay(HARVARD, file).players[0].plays.tolist() == plays

    visitor.click('nav a[data-page="class"]')
    visitor.find_element("#replay-upload input").send_keys(str(file))
    visitor.find_element("#replay-paste").send_keys(f"10:02 Student: {code}")
    visitor.wait_for_contains_text("#replay-sentence", "2 players")
    visitor.settle()
    averages = [float(cell.text) for cell in visitor.find_elements("#replay-players td:nth-child(2)")]
    assert averages == pytest.approx([expected.average[-1]] * 2, abs=1e-4)


def test_fingers_on_a_phone_count_once_each_even_when_they_overlap(visitor):
    visitor.resize(PHONE)
    visitor.open("play", "cafes", open=5)
    visitor.wait_for_contains_text('[data-letter="A"]', "pays 5.72")
    assert visitor.js("return document.documentElement.scrollHeight <= innerHeight")

    def finger(letter):
        box = visitor.find_element(f'[data-letter="{letter}"]').rect
        return {"x": box["x"] + 30, "y": box["y"] + 30, "id": ord(letter)}

    for fingers in (["A"], [], ["F"], ["F", "B"], [], ["A"], []):
        event = {"type": "touchStart" if fingers else "touchEnd", "touchPoints": [*map(finger, fingers)]}
        visitor.driver.execute_cdp_cmd("Input.dispatchTouchEvent", event)
    visitor.wait_for_text_to_equal("#play-reward", "4.89")  # 6 − 10·(1/3)²
    visitor.settle()
    assert [dot.text for dot in visitor.find_elements(".play-dot")] == list("AFBA")

    visitor.find_element('[data-letter="C"]').send_keys(" ")
    visitor.wait_for_element("#play-sentence")
    visitor.settle()
    assert visitor.js("return document.documentElement.scrollWidth") == PHONE[0]
    visitor.click("#play-anew")
    wait_for_pulls(visitor, "0 of 5")


def test_a_bad_length_is_explained_and_a_surprise_stays_one(visitor):
    visitor.open("play", "linear", mystery="many")
    assert "not a number" in visitor.text("#play-complaint")
    visitor.clear_input("#play-pulls")
    visitor.find_element("#play-pulls").send_keys("7")
    visitor.click("#play-surprise")
    wait_for_pulls(visitor, "0 of 7")
    assert "#v1." in visitor.driver.current_url
