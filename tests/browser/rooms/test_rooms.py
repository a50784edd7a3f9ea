"""A teacher and their students, from the Class page to the downloaded results."""

import json
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest
import segno
from selenium.webdriver.support.select import Select

import core
from core.scenario import link
from tests.browser.rooms.hall import Phone, Projector, Server
from tests.rooms.classroom import VERSION_1, PatientSite, Teacher, fresh_database

MARKUP = "<b>Cy</b> =1"
RECORD_REPLIES = """window.replies = []; const send = fetch;
    window.fetch = async (...request) => {
        const reply = await send(...request);
        replies.push(await reply.clone().text());
        return reply;
    }"""
STORE = """const [stored, done] = arguments, request = indexedDB.open("rooms", 1);
    Object.assign(localStorage, stored.localStorage);
    request.onupgradeneeded = () =>
        request.result.createObjectStore("results").put(stored.results.BCDFGH, "BCDFGH");
    request.onsuccess = () => done(request.result.close())"""
COUNT_COPIES = """indexedDB.open("rooms").onsuccess = ({ target }) => {
        const counting = target.result.transaction("results").objectStore("results").count();
        counting.onsuccess = () => arguments[0](counting.result);
    }"""


@pytest.fixture
def hall(visitor):
    """Makes a device, such as `hall(Phone, address)`. Its window is closed when the test ends."""
    first_window = visitor.driver.current_window_handle
    with ExitStack() as devices:
        yield lambda kind, address: devices.enter_context(closing(kind(visitor, address)))
    visitor.driver.switch_to.window(first_window)
    # A server that is down, or that says no, is logged by the browser and handled by the pages.
    assert [entry for entry in visitor.get_logs() if entry["source"] != "network"] == []


@pytest.fixture
def server(tmp_path):
    with fresh_database(tmp_path) as url:
        started = Server(DATABASE_URL=url, BANDIT_PATH_PREFIX="/bandit/")
        yield started
        started.kill()


def site_of(visitor, device):
    return visitor.site.replace("127.0.0.1", f"{device}.localhost")


def open_room(hall, address):
    teacher = hall(Projector, address)
    teacher.focus().settle()
    teacher.click("#room-open")
    return teacher, teacher.wait_for("#room-code")


def shown(number):
    return f"{number:.3f}".replace("-", "−")


def test_a_class_plays_both_kinds_of_round_across_a_restart(hall, server, tmp_path):
    teacher, code = open_room(hall, f"{server.site('teacher')}class#fishery")
    ann, bo = (hall(Phone, f"{server.site(name)}join/{code}") for name in ("ann", "bo"))
    cy = hall(Phone, f"{server.site('cy')}join")
    cy.type("#code", f"{code[:3]} {code[3:]}".lower())
    phones = {"Ann": ann, "Zoë": bo, MARKUP: cy}
    for nickname, phone in phones.items():
        phone.join(nickname)
    teacher.wait_for("#head-count", "3 players")
    assert teacher.texts("#names bdi") == list(phones)
    qr = segno.make_qr(f"{server.site('teacher')}join/{code}", error="m")
    picture = teacher.focus().js("return document.querySelector('.qr').src")
    assert picture == qr.svg_data_uri(light="white", border=3, omitsize=True)
    assert teacher.key() not in teacher.driver.current_url + teacher.driver.page_source

    # Each alone, in a mystery.
    ann.focus().js(RECORD_REPLIES)
    teacher.start("solo", pulls=3)
    for phone, letters in zip(phones.values(), ("AAB", "BCC", "CA"), strict=True):
        phone.pull(letters)
    teacher.wait_for("#sentence", "2 of 3 finished")
    told = ann.focus().js("return replies.join() + document.body.textContent") + teacher.focus().text("body")
    assert '"reward"' in told and not any(word in told for word in ("fishery", "Open sea", "q_star", "Q*"))
    teacher.click("#reveal")
    for phone in phones.values():
        phone.wait_for("#game-title", "The fishery")
    teacher.wait_for("#sentence", "Q*")
    solo = teacher.ranking()

    # The commons. The server dies with a pull on its way, and a phone and the projector are reloaded.
    teacher.start("commons", pulls=4)
    for phone in phones.values():
        phone.wait_for("#count", "0 of 4")
        phone.pull("AB")
    server.kill()
    ann.press("C")
    ann.wait_for("#connection", "out of reach")
    server.start()
    ann.wait_for("#count", "3 of 4")
    cy.reload()
    teacher.reload()
    assert cy.count() == 2 and MARKUP in cy.wait_for("#me")
    for phone, letters in zip(phones.values(), ("A", "AA", "BA"), strict=True):
        phone.pull(letters)
    projected = {}

    def reveal(number, steps):
        teacher.wait_for("#steps", str(steps))
        teacher.click("#reveal")
        teacher.wait_for("#again")
        assert "The class earned" in bo.wait_for("#others", "toll" if number == 3 else "")
        figures = [teacher.wait_for(part) for part in ("#average", "#gap")]
        projected[f"The class (round {number})"] = figures, sorted(teacher.texts("#shares-chart .label"))

    reveal(2, steps=12)
    teacher.start("toll", pulls=1)
    for phone in phones.values():
        phone.wait_for("#count", "0 of 1")  # it may still show the last round
        phone.pull("A")
    assert "less a toll of" in ann.wait_for("#what")
    reveal(3, steps=3)
    assert "without the toll" in teacher.wait_for("#sentence")
    teacher.click("#show-landscape")
    teacher.wait_for("#landscape svg")

    results = teacher.download()
    command = [sys.executable, "-m", "dashboard", "replay", "fishery", str(results), "--json"]
    replayed = {one["name"]: one for one in json.loads(subprocess.check_output(command))["strategies"]}
    assert {name: shown(replayed[name]["average"]) for name in phones} == solo
    for name, (figures, labels) in projected.items():
        commons, arms = replayed[name], core.load("fishery").game.arm_names
        assert figures == [shown(commons["average"]), shown(commons["gap"])]
        assert labels == sorted(
            f"{share:.0%} {arm}" for share, arm in zip(commons["shares"], arms, strict=True)
        )

    # The host wipes its disk.
    kept = results.read_bytes()
    server.kill()
    server.start(DATABASE_URL=f"sqlite:///{tmp_path}/empty.sqlite")
    ann.wait_for("#refusal", "has closed")
    teacher.reload()
    teacher.wait_for("#refusal", "this browser kept")
    assert teacher.wait_for("#steps") == "3" and teacher.download().read_bytes() == kept


def test_the_teachers_controls(hall, visitor):
    noisy = link.to_fragment(core.load("harvard").replace(noise={"kind": "bernoulli"}))
    teacher, code = open_room(hall, f"{visitor.site}class#{noisy}")
    assert "Phones cannot reach this server" in teacher.wait_for(".unreachable") and not teacher.texts(".qr")
    ann, rude = (hall(Phone, f"{site_of(visitor, name)}join/{code}") for name in ("ann", "rude"))
    ann.join("Ann")
    rude.type("#nickname", "ann\n")
    rude.wait_for("#refusal", "already called")
    assert not rude.focus().serious_violations()
    rude.join("Rude")

    teacher.click("#hide-names")
    teacher.wait_for("#names bdi", "Player 1")
    teacher.click("#lock")
    teacher.click("#names li[data-seat='2'] .remove")
    teacher.click("#confirm")
    rude.wait_for("#refusal", "removed you")
    rude.click("#join")
    rude.wait_for("#refusal", "locked")
    assert not teacher.focus().serious_violations()

    teacher.type("#pulls-each", "0\n")
    teacher.wait_for("#refusal", "from 1 to 1,000")
    teacher.type("#bots", "2")
    teacher.start("commons", pulls=2)
    ann.pull("AB")
    assert ann.wait_for("#reward") in ("0.00", "1.00")
    teacher.wait_for("#steps", "6")
    assert set(teacher.ranking()) == {"Player 1", "Bot 1", "Bot 2"}
    assert not ann.focus().serious_violations()
    assert not teacher.focus().serious_violations()

    remote = hall(Projector, f"{site_of(visitor, 'remote')}room/{code}")
    remote.wait_for("#no-entry-reason", "not known")
    address = f"{site_of(visitor, 'remote')}room/{code}#{teacher.key()}"
    remote.focus().driver.get(address)
    remote.click("#reveal")
    assert "#" not in remote.driver.current_url
    ann.wait_for("#game-title", "Harvard")

    teacher.focus().driver.get(f"{visitor.site}class#fishery")
    teacher.focus().settle()
    teacher.click("#room-list button")
    teacher.start("solo", pulls=1)
    ann.wait_for("#count", "0 of 1")
    ann.pull("C")  # the Harvard game has no third button

    teacher.click("#more")
    teacher.click("#delete")
    teacher.click("#confirm")
    ann.wait_for("#refusal", "has closed")
    teacher.wait_for("#refusal", "this browser kept")
    teacher.driver.get(f"{visitor.site}class")
    teacher.wait_for("#room-list", f"Results of room {code}")


def test_a_hurried_teacher_sees_the_reveal_and_keeps_the_next_game_a_mystery(hall, visitor):
    teacher, code = open_room(hall, f"{visitor.site}class#harvard")
    ann = hall(Phone, f"{site_of(visitor, 'ann')}join/{code}")
    ann.join("W" * 24)
    assert ann.wait_for("#me").startswith("Player 1")
    teacher.type("#bots", "1")
    teacher.start("solo", pulls=3)
    ann.pull("A")
    teacher.wait_for("#behind-note")
    assert teacher.texts("#ranking .behind bdi") == ["W" * 24]

    teacher.click("#reveal")
    teacher.wait_for("#again")
    second_click = "new MouseEvent('click', { bubbles: true, detail: 2 })"
    teacher.focus().js(f"document.querySelector('#again').dispatchEvent({second_click})")
    assert teacher.texts("#about-title") == ["The Harvard game"]

    teacher.click("#again")
    teacher.wait_for("#arms-named:checked")
    teacher.click("#change-game")
    Select(visitor.find_element("#family")).select_by_value("fishery")
    teacher.wait_for("#arms-named:not(:checked)")


def test_a_phone_downloads_little_and_then_almost_nothing(hall, visitor):
    teacher = Teacher(PatientSite(visitor.site), "fishery")
    teacher.start("solo", pulls_each=10)
    address = f"{site_of(visitor, teacher.code.lower())}join/{teacher.code}"  # an origin with nothing cached
    phone = hall(Phone, address)
    phone.join("Ann")
    phone.pull("ABCABCABCA")
    teacher.reveal()
    phone.wait_for("#game-title", "The fishery")
    files, requests = phone.transferred()
    assert 10_000 < files < 50_000 and files + requests < 450_000
    phone.driver.get("about:blank")
    phone.driver.get(address)
    phone.wait_for("#game-title", "The fishery")
    assert phone.transferred()[0] < 3_000


def test_results_that_a_browser_stored_in_version_1_open_without_the_room(hall, visitor):
    """The files stand for what browsers hold. A new format needs an upgrade, never a change to them."""
    site = site_of(visitor, "version1")
    teacher = hall(Projector, f"{site}join")
    teacher.driver.execute_async_script(STORE, json.loads((VERSION_1 / "browser.json").read_bytes()))
    teacher.driver.get(f"{site}class")
    teacher.click("#room-list a")
    teacher.wait_for("#refusal", "this browser kept")
    # The commons played 1, 0, 1 and was paid 3/2, 1, 3/2. Ann paid two tolls of 1.
    assert teacher.texts("#figures dd") == ["3", "1.333", "1.000", "−0.333"]
    assert teacher.ranking() == {"Ann": "0.500", "Bø": "1.000"}
    assert sorted(teacher.texts("#shares-chart .label")) == ["33% Player 0", "67% Player 1"]
    assert teacher.download().read_text(encoding="utf-8-sig") == (VERSION_1 / "room.csv").read_text(
        encoding="utf-8"
    )
    teacher.click("#show-landscape")
    teacher.wait_for("#landscape svg")

    teacher.click("#more")
    teacher.click("#forget")
    teacher.click("#confirm")
    teacher.wait_for("#room-open")
    assert teacher.focus().js("return localStorage['room-key:BCDFGH']") is None
    assert teacher.visitor.driver.execute_async_script(COUNT_COPIES) == 0


def test_a_lessons_question_is_put_to_the_room(hall, visitor):
    teacher = hall(Projector, f"{site_of(visitor, 'teacher')}lessons?lesson=melioration&step=1")
    teacher.focus().settle()
    teacher.click("#room-ask")
    ann = hall(Phone, f"{site_of(visitor, 'ann')}join/{teacher.wait_for('.room-code')}")
    ann.join("Ann")
    assert ann.wait_for("#question-text") == teacher.wait_for("#lessons-ask")
    ann.click("#answers button:nth-child(3)")
    teacher.wait_for("#room-count", "1 of 1 have voted")
    assert not teacher.texts(".room-bar")
    teacher.click("#room-show-votes")
    teacher.wait_for(".room-bar:last-child", "1 (100%)")
    ann.wait_for("#verdict", "The votes are in")
    teacher.click("#lessons-choices button")
    teacher.click(".lesson .onward")
    ann.wait_for("#verdict", "The answer is C. You had it right.")


def test_a_game_with_a_typo_opens_no_room(visitor):
    visitor.open("class", "linear")
    visitor.click("#edit-game summary")
    visitor.type("game.payoffs.0", "a*x1 +")
    visitor.click("#room-open")
    visitor.wait_for_contains_text("#room-problem", "cannot be handed out")
    assert all("status of 400" in entry["message"] for entry in visitor.get_logs())
