import csv
import random

import pytest
import segno
from selenium.webdriver import ActionChains

import core
from core.choices.marks import game_mark
from core.engine import trace_plays
from tests.browser.visitor import PHONE
from tests.choices.cases import TAKER

HARVARD = core.load("harvard")
# Replies come late and at odd times, and every third request is lost.
BAD_NETWORK = """const send = window.fetch; let count = 0;
    window.fetch = async (url, request) => {
        if (!String(url).endsWith('/rewards')) return send(url, request);
        await new Promise((resume) => setTimeout(resume, 40 * (count % 4)));
        if (++count % 3 === 0) throw new TypeError('lost');
        return send(url, request);
    }"""

PULL_AND_READ = """document.querySelector('[data-letter=A]').click();
    return document.getElementById('play-reward').textContent"""
# Collects what gives the Harvard game away in any frame, apart from its entry in the list of families.
WATCH_FRAMES = """window.leaks = new Set();
    const look = () => {
        const list = document.getElementById('choose-family');
        const chosen = list.checkVisibility({visibilityProperty: true}) ? list.value : '';
        const text = document.title + chosen + document.body.innerText.replace(list.innerText, '');
        for (const word of text.match(/harvard|invest|temptation/gi) ?? []) window.leaks.add(word);
        requestAnimationFrame(look);
    };
    look()"""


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
    handed_out = visitor.address()
    dialog = visitor.text("#share-dialog")
    assert "?mystery=80#" in handed_out and "Python" not in dialog and "scenario" not in dialog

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
    assert not visitor.serious_violations()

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
    assert not visitor.serious_violations()

    visitor.find_element("#play-nickname").send_keys("Abbé 12")  # the arms' keys are letters again
    visitor.settle()
    code = visitor.text("#play-code")
    visitor.reload()
    visitor.wait_for_text_to_equal("#play-code", code)
    code, file = visitor.text("#play-code"), visitor.download("#play-download")
    rows = list(csv.DictReader(file.read_text(encoding="utf-8-sig").splitlines()))
    assert "".join(row["button"] for row in rows).lower() == keys
    assert [float(row["reward"]) for row in rows] == expected.rewards.tolist()
    assert core.replay(HARVARD, file).players[0].plays.tolist() == plays

    visitor.click('nav a[data-page="class"]')
    visitor.find_element("#replay-upload input").send_keys(str(file))
    visitor.find_element("#replay-paste").send_keys(f"ok {code}")
    visitor.wait_for_contains_text("#replay-sentence", "2 players")
    visitor.settle()
    assert [cell.text for cell in visitor.find_elements("#replay-players tbody th")] == [
        "Abbé 12",
        "Abbé 12 (2)",
    ]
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
    assert "#v1." in visitor.address()


def test_a_player_sees_noisy_rewards_and_the_class_page_finds_the_same_ones(visitor):
    noisy = HARVARD.replace(noise={"kind": "gaussian", "sd": 3})
    visitor.open("play", noisy, open=3)
    visitor.wait_for_contains_text('[data-letter="A"]', "averages 0.67")
    seen = []
    for _ in range(3):
        # Read before the server can answer.
        seen.append(visitor.js(PULL_AND_READ).replace("−", "-"))
        visitor.wait_for_no_elements(".play-arm.stale")
    visitor.wait_for_element("#play-sentence")
    visitor.settle()
    you, *strategies = (row.text for row in visitor.find_elements("#play-reveal tbody tr"))
    average, received = (float(cell) for cell in you.replace("−", "-").split()[1:3])
    assert average == pytest.approx(TAKER, abs=1e-4) and received != average
    assert received == pytest.approx(sum(map(float, seen)) / 3, abs=0.0051)
    assert you.endswith("100% · 0%") and strategies[-1].startswith("Thompson")

    code = visitor.text("#play-code")
    visitor.open("class", noisy.replace(seed=5))
    visitor.find_element("#replay-paste").send_keys(code)
    visitor.wait_for_contains_text("#replay-players", you.removeprefix("You"))


@pytest.mark.parametrize("s", [1, 8])
def test_the_reveal_is_true_where_a_slider_changes_the_story(visitor, s):
    visitor.open("play", "stag-hunt")
    visitor.type("game.params.s.value", str(s))
    visitor.click("#play-open")
    scenario = core.load(visitor.address())
    press(visitor, "ab"[core.trace(scenario, "greedy", steps=1).plays[0]] * 60)
    assert "most like greedy" in visitor.text("#play-sentence")
    assert "Greedy earns the same" in visitor.text("#play-detail")
    stag = scenario.game.arm_names.index("Stag")
    played = visitor.text("#play-reveal tbody tr:nth-child(2) td:last-child").split(" · ")
    assert played[stag] == ("100%" if s == 8 else "0%")
    about = visitor.text(".play-about")
    assert f"s = {s}" in about and "greedy" not in about.lower()


def test_not_one_frame_shows_a_surprise_game(visitor):
    visitor.open("", "linear")
    visitor.click('nav a[data-page="play"]')
    visitor.js("document.getElementById('play-surprise').dataset.marks = arguments[0]", game_mark(HARVARD))
    visitor.js(WATCH_FRAMES)
    visitor.click("#play-surprise")
    press(visitor, "ab")
    visitor.click("#play-leave")
    visitor.click('nav a[data-page="class"]')
    visitor.js("history.go(-2)")
    wait_for_pulls(visitor, "2 of 60")
    visitor.settle()
    visitor.js("history.go(-2)")
    visitor.wait_for_element("#sentence")
    visitor.settle()
    assert visitor.js("return [...window.leaks]") == []
    assert "coach" in visitor.text("#description")


def qr_code_holds(visitor, address):
    picture = segno.make_qr(address, error="l").svg_data_uri(light="white", border=3, omitsize=True)
    return visitor.wait_for_element("#qr-code img").get_attribute("src") == picture


def test_a_mystery_from_a_link_stays_hidden_when_it_is_left(visitor):
    address = f"{visitor.site}play?mystery=9#game-{game_mark(HARVARD)}"
    visitor.visit(address)
    press(visitor, "ab")
    visitor.click("#command-share")
    assert qr_code_holds(visitor, address)
    visitor.click("#share-dialog [data-command=close]")
    visitor.reload()
    visitor.click("#play-leave")
    visitor.click("#edit-game summary")
    assert "g*x1" not in visitor.box("game.payoffs.1").get_attribute("value")
    visitor.click('nav a[data-page="class"]')
    assert "Harvard" not in visitor.text("#replay-game") + visitor.text("#description")
    visitor.back()
    visitor.back()
    wait_for_pulls(visitor, "2 of 9")


@pytest.mark.parametrize("way_out", ["leave", "back", "tab"])
def test_a_mystery_ends_once_its_game_can_be_seen(visitor, way_out):
    visitor.open("play", "harvard", **({"present": "-"} if way_out == "tab" else {}))
    visitor.click("#play-mystery")
    press(visitor, "ab")
    wait_for_pulls(visitor, "2 of 60")
    if way_out == "back":
        visitor.back()
        visitor.driver.forward()
    else:
        visitor.click("#play-leave" if way_out == "leave" else 'nav a[data-page="class"]')
        assert visitor.find_element("#choose-family").get_attribute("value") == "harvard"
        visitor.back()
    wait_for_pulls(visitor, "0 of 60")


def test_play_from_lessons_starts_a_fresh_board_and_a_reload_does_not(visitor):
    visitor.open("play", "harvard", mystery=60)
    press(visitor, "a" * 60)
    visitor.wait_for_element("#play-sentence")
    visitor.click('nav a[data-page="lessons"]')
    visitor.click("#lessons-play")
    wait_for_pulls(visitor, "0 of 60")
    press(visitor, "b")
    visitor.reload()
    wait_for_pulls(visitor, "1 of 60")


def test_a_game_with_a_typo_cannot_be_handed_out(visitor):
    visitor.open("play", "harvard")
    visitor.click("#edit-game summary")
    visitor.type("game.payoffs.1", "g*x1/")
    for button in ("#play-hand-out", "#play-mystery", "#command-share"):
        visitor.click(button)
        assert not visitor.find_elements("#play-board, dialog[open]")
    assert "Mend it first" in visitor.text("#play-blocked")
    visitor.type("game.payoffs.1", "g*x1/4")
    assert not visitor.text("#play-blocked")
    visitor.click("#play-hand-out")
    assert qr_code_holds(visitor, visitor.address())
    assert core.load(visitor.address()).game.payoffs[1] == "g*x1/4"
