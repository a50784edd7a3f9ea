"""Explore and its sidebar, from the first screen to the downloads."""

import csv
import json
import subprocess
import sys

import pytest
from selenium.webdriver import ActionChains, Keys

import core
from core.scenario import catalogue
from tests.browser.visitor import PHONE

LINEAR = core.load("linear")
MARKUP = '<a href="https://example.com">$x$ %{y}</a>'


def shown_scenario(visitor):
    return core.load(visitor.address())


def test_it_opens_on_the_papers_example_within_the_window(visitor):
    visitor.open()
    assert visitor.text("#sentence").startswith(
        "Greedy settles at 75% on Player 1 and earns 0.751 a step, 25% below Q* = 1."
    )
    ends = {(trace["name"], trace["yaxis"]): trace["y"][-1] for trace in visitor.figure("time-plots")}
    assert [ends["Greedy", axis] for axis in ("y", "y2", "y3")] == pytest.approx([0.75, 0.75, 0.25], abs=1e-3)
    assert [ends["Optimal i.i.d.", axis] for axis in ("y", "y2", "y3")] == pytest.approx(
        [0.5, 1, 0], abs=5e-3
    )
    visitor.wait_for_element("#typeset math")
    requested = visitor.js("return performance.getEntriesByType('resource').map((entry) => entry.name)")
    assert requested and all(address.startswith(visitor.site) for address in requested)


def test_every_family_draws_and_fits(visitor):
    visitor.open()
    for name in catalogue.names()[1:]:
        visitor.choose("#choose-family", name)
        column = [heading.text for heading in visitor.find_elements("#results thead th")].index("Average")
        expected = core.simulate(core.load(name)).strategies[0].average.mean[-1]
        assert float(visitor.rows()[0][column]) == pytest.approx(expected, abs=1e-3)
        assert visitor.js("return document.documentElement.scrollHeight <= innerHeight"), name
    assert shown_scenario(visitor) == core.load(name)


def test_a_typed_game_gives_the_numbers_of_its_downloaded_file(visitor, tmp_path):
    visitor.open()
    visitor.click("#edit-game summary")
    visitor.type("game.payoffs.0", "2x(1 - x)")
    visitor.click("[data-action*=add_arm]")
    assert visitor.box("game.payoffs.0").get_attribute("value") == "2x1(1 - x1)"
    visitor.type("game.payoffs.2", "k*exp(-3x2) + sqrt(x0)")
    visitor.click("#problem-message button")
    visitor.type("game.params.k.value", "1.5")
    visitor.choose("#add-strategy", "logit")
    assert visitor.find_element("#choose-family").get_attribute("value") == ""
    assert visitor.text("#description") == ""
    visitor.wait_for_element("#typeset msqrt")
    assert "does not cover" in visitor.text("#coverage")
    shown = visitor.rows()

    with visitor.download("#download-finals").open(encoding="utf-8-sig") as file:
        finals = [float(row["average"]) for row in csv.DictReader(file) if row["id"] == "logit"]
    from_page = visitor.download("#download-curves").read_bytes()
    rows = csv.DictReader(from_page.decode("utf-8-sig").splitlines())
    curves = [float(row["average"]) for row in rows if row["step"] == "10000"]
    visitor.click("#command-share")
    command = [sys.executable, "-m", "dashboard", "run", visitor.download("#download-scenario"), "--json"]
    printed = subprocess.check_output([*command, "--out", tmp_path / "curves.csv"])
    assert (tmp_path / "curves.csv").read_bytes() == from_page
    averages = [one["average"] for one in json.loads(printed)["strategies"]]
    assert curves == averages and len(finals) == 64
    assert sum(finals) / 64 == pytest.approx(averages[2], rel=1e-12)
    assert [float(row[2]) for row in shown] == pytest.approx(averages, abs=5e-5)
    snippet = visitor.js("return document.getElementById('python-snippet').textContent")
    assert repr(averages[2]) in subprocess.check_output([sys.executable, "-c", snippet], encoding="utf-8")


def test_the_address_restores_the_scenario_and_a_drag_is_one_step_back(visitor):
    visitor.open()
    visitor.driver.execute_cdp_cmd("Page.resetNavigationHistory", {})  # a browser keeps only 50 entries
    entries = visitor.js("return history.length")
    drag = ActionChains(visitor.driver).click_and_hold(visitor.box("game.params.a.value", "range"))
    for _ in range(6):
        drag.move_by_offset(15, 0).pause(0.05)
    drag.release().perform()
    visitor.settle()
    a = float(visitor.box("game.params.a.value").get_attribute("value"))
    assert a > 4 and shown_scenario(visitor) == core.with_numbers(LINEAR, {"a": a})
    assert visitor.js("return history.length") == entries + 1
    visitor.click("#toggle-gap")
    moved = visitor.rows()
    assert float(moved[0][2]) == pytest.approx(3 * a / (3 + a), abs=2e-3)

    visitor.reload()
    assert visitor.rows() == moved
    assert visitor.find_element("#toggle-gap").get_attribute("aria-pressed") == "true"
    visitor.js("history.go(-2)")
    visitor.wait_for_contains_text("#sentence", "0.751")
    assert visitor.box("game.params.a.value").get_attribute("value") == "1"


@pytest.mark.parametrize(
    ("family", "field", "text", "cause"),
    [
        ("linear", "game.payoffs.0", "a*(x1", "bracket"),
        ("linear", "game.payoffs.1", "1/(x - 0.3)", "not finite"),
        ("linear", "game.params.a.value", "0,5", "comma"),
        ("linear", "strategies.1.mix", "0.5, 0.6", "sum to 1"),
        ("linear", "steps", "", "empty"),
        ("stag-hunt", "game.matrix.1", "1, 2, 3", "square"),
        (LINEAR.replace(memory={"kind": "weighted", "weights": "n"}), "memory.weights", "2^n", "n = "),
    ],
)
def test_a_bad_entry_is_explained_beside_its_field_and_stays(visitor, family, field, text, cause):
    visitor.open("", family)
    visitor.unfold("aside")
    before, good = visitor.rows(), visitor.box(field).get_attribute("value")
    visitor.type(field, text)
    assert cause in visitor.text("#problem-message")
    assert visitor.box(field).get_attribute("aria-invalid") == "true"
    assert visitor.find_elements(".out-of-date") and visitor.rows() == before
    visitor.choose("#add-strategy", "ucb")
    assert visitor.box(field).get_attribute("value") == text and cause in visitor.text("#problem-message")
    visitor.type(field, good)
    assert (
        not visitor.find_elements("#problem-message, .out-of-date") and len(visitor.rows()) == len(before) + 1
    )


def test_a_cut_off_link_says_so(visitor):
    visitor.open()
    visitor.visit(visitor.driver.current_url[:-20])
    assert "cut off" in visitor.text("#notice")


def test_a_file_is_uploaded_and_its_text_stays_text(visitor, tmp_path):
    scenario = core.load("stag-hunt").to_data() | {"title": MARKUP, "description": MARKUP}
    scenario["game"]["arms"][1] = scenario["strategies"][0]["name"] = MARKUP[:35]
    (tmp_path / "good.toml").write_text(core.to_toml(core.load(scenario)), encoding="utf-8")
    (tmp_path / "bad.toml").write_text("step = 3")
    visitor.open()
    visitor.find_element("#upload-scenario input").send_keys(str(tmp_path / "bad.toml"))
    visitor.wait_for_contains_text("#notice", "“steps”")
    assert shown_scenario(visitor) == LINEAR
    visitor.find_element("#upload-scenario input").send_keys(str(tmp_path / "good.toml"))
    visitor.wait_for_text_to_equal("#description", MARKUP)
    visitor.settle()
    assert shown_scenario(visitor) == core.load(scenario)
    assert MARKUP[:35] in visitor.text("#landscape .xtitle") and not visitor.find_elements("main a")

    visitor.driver.get(visitor.download("#download-report").as_uri())
    assert len(visitor.find_elements(".js-plotly-plot")) == 2 and visitor.text("h1") == MARKUP
    assert not visitor.find_elements("a[href^=http], svg a")
    assert core.loads(visitor.text("#scenario")) == core.load(scenario)


def test_a_click_in_the_triangle_starts_the_run_there(visitor):
    visitor.open("", core.load("coordination").replace(start_weight=0))
    x, y = visitor.js(
        """const plot = document.querySelector('#landscape .js-plotly-plot')._fullLayout;
        const pixel = (axis, value) => axis._offset + axis.d2p(value);
        return [pixel(plot.xaxis, 0.15) - plot.width / 2, pixel(plot.yaxis, 0.0866) - plot.height / 2]"""
    )
    ActionChains(visitor.driver).move_to_element_with_offset(visitor.find_element("#landscape"), x, y).pause(
        0.2
    ).click().perform()
    visitor.wait_for_contains_text("#sentence", "on Old")
    visitor.settle()
    assert shown_scenario(visitor).start == pytest.approx((0.8, 0.1, 0.1), abs=0.015)
    assert shown_scenario(visitor).start_weight > 0


def test_a_narrow_peak_is_drawn_once_the_proof_finds_it(visitor):
    peak = "1 + 5exp(-((x0 - 0.2371)^2 + (x1 - 0.4123)^2)/0.0005^2)"
    visitor.open("", core.load({"game": {"kind": "formula", "payoffs": [peak, peak, f"{peak} - x2/10"]}}))
    assert visitor.rows()[1][1] == "24% · 41% · 35%"
    visitor.click("#analysis summary")
    assert "5.9877" in visitor.text("#findings")


def test_figures_download_as_svg_and_png(visitor):
    visitor.open()
    assert "Optimal i.i.d." in visitor.download(".explore-time [data-save=svg]").read_text(encoding="utf-8")
    assert visitor.download(".explore-landscape [data-save=png]").read_bytes().startswith(b"\x89PNG")


def test_a_phone_needs_no_sideways_scrolling(visitor):
    visitor.resize(PHONE)
    for name in ("linear", "braess", "cafes", "beach"):
        visitor.open("", name)
        visitor.unfold()
        assert visitor.js("return document.documentElement.scrollWidth") == PHONE[0]


def test_of_many_arms_those_in_use_are_drawn(visitor):
    visitor.open(
        "", core.load({"game": {"kind": "formula", "payoffs": [f"{i} - 8x{i}" for i in range(100)]}})
    )
    best = next(trace for trace in visitor.figure("landscape") if trace["type"] == "bar")
    # The marginal payoffs i - 16·xᵢ are level across the six best arms.
    assert best["y"] == pytest.approx([(i - 96.5 + 16 / 6) / 16 for i in range(94, 100)])
    assert "not shown: 94" in visitor.text("#landscape-caption")


def test_what_is_typed_while_an_action_is_under_way_is_kept(visitor):
    visitor.open()
    visitor.click("#edit-game summary")
    visitor.js(
        """const send = window.fetch, released = new Promise((resolve) => (window.release = resolve));
        window.fetch = async (url, request) => {
            const reply = await send(url, request);
            if (request?.body?.includes('acted.data')) await released;
            return reply;
        }"""
    )
    visitor.find_element("[data-action*=add_arm]").click()
    visitor.box("game.payoffs.0").send_keys(Keys.HOME, "2")
    visitor.js("release()")
    visitor.settle()
    ActionChains(visitor.driver).send_keys("+").perform()  # the caret is where it was
    visitor.settle()
    assert shown_scenario(visitor).game.payoffs == ("2+a*x1", "b*(1 - x1)", "1 - x2")


def test_an_arrow_key_opens_a_list_and_adds_nothing(visitor):
    visitor.open()
    visitor.find_element("#add-strategy").send_keys(Keys.DOWN)
    visitor.settle()
    assert shown_scenario(visitor) == LINEAR


def test_a_bad_entry_is_not_shared_and_does_not_dim_the_lessons(visitor):
    visitor.open()
    visitor.type("game.params.a.value", "(")
    visitor.click("#command-share")
    assert not visitor.find_elements("dialog[open]") and visitor.text("#problem-message")
    visitor.click("nav [data-page=lessons]")
    assert not visitor.find_elements(".out-of-date")
    visitor.click("nav [data-page='']")
    assert visitor.text("#problem-message") and visitor.find_elements(".out-of-date")
