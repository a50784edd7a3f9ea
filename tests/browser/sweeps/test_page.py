"""The Sweep page in a browser."""

import numpy as np
import pytest
from dash.testing.wait import until
from selenium.webdriver import ActionChains, Keys

import core
from core.scenario import link
from dashboard.cli import sweep as command
from tests.sweeps.cases import HIDDEN_PEAK, TWIN_ARMS, twin_q_star

SMALL = {"a.count": 5, "a.from": 1, "b.count": 3, "b.from": 1}
LINEAR = core.load("linear")
_RECORDS = """const done = arguments[0];
    import(document.querySelector('script[src$="shell/store.js"]').src).then(async ({ store }) => {
        const values = await Promise.all(store.keys().map((key) => store.get(key)));
        done(values.filter((value) => value?.reasons).map((value) => value.seconds).sort());
    })"""


def state(visitor):
    return visitor.js("return document.getElementById('sweep-run')?.dataset.state")


def rest(visitor):
    until(lambda: state(visitor) in ("done", "stopped"), 30)
    visitor.settle()


def open_sweep(visitor, scenario="linear", **options):
    visitor.open("sweep", scenario, **options)
    rest(visitor)


def cells(visitor):
    return np.array(visitor.figure("sweep-plot")[0]["z"], float)


def choose(visitor, option, value):
    visitor.choose(f'[data-option="{option}"] select', value)
    rest(visitor)


def click_at(visitor, across, up):
    """Click this far across and up the plot, from 0 to 1."""
    area = visitor.wait_for_element("#sweep-plot .nsewdrag")
    x, y = (across - 0.5) * area.rect["width"], (0.5 - up) * area.rect["height"]
    ActionChains(visitor.driver).move_to_element_with_offset(area, x, y).pause(0.2).click().perform()
    visitor.settle()


def commands_file(folder, scenario, *axes):
    (folder / "scenario.toml").write_text(core.to_toml(scenario), "utf-8")
    command.sweep(str(folder / "scenario.toml"), list(axes), out=folder / "table.csv")
    return (folder / "table.csv").read_bytes()


def stop_a_large_sweep(visitor):
    """The points drawn of a sweep that was run, and stopped at once."""
    open_sweep(visitor, LINEAR.replace(steps=10**7), **{"a.count": 8, "b.count": 500})
    assert state(visitor) == "stopped" and np.isnan(cells(visitor)).all()
    visitor.wait_for_element("#sweep-button").click()
    until(lambda: not visitor.text("#sweep-count").startswith("0 "), 30)
    visitor.click("#sweep-button")
    drawn = np.isfinite(cells(visitor)).sum()
    assert 0 < drawn < 4_000 and visitor.text("#sweep-count") == f"{drawn:,} of 4,000 points"
    return drawn


def explored(visitor):
    visitor.wait_for_element(".explore")
    visitor.settle()
    return link.from_fragment(visitor.js("return location.hash.slice(1)"))


def test_the_map_follows_the_controls_and_the_address_keeps_them(visitor):
    visitor.open()
    visitor.click('nav a[data-page="sweep"]')
    rest(visitor)
    a, b = np.meshgrid(*[np.linspace(0.1, 5, 50)] * 2)
    np.testing.assert_allclose(cells(visitor), (a - b) ** 2 / (4 * (a + b)), atol=0.006)

    visitor.type("a.count", "8")
    choose(visitor, "show", "x1")
    visitor.address()
    visitor.reload()
    rest(visitor)
    np.testing.assert_allclose(cells(visitor), (b / (a + b))[:, ::7], atol=0.001)

    choose(visitor, "y", "-")
    choose(visitor, "show", "average")
    curves = {trace["name"]: trace["y"] for trace in visitor.figure("sweep-plot") if trace["yaxis"] == "y"}
    assert list(curves) == ["Greedy", "Optimal i.i.d.", "Q*", "Stable rest point"]
    np.testing.assert_allclose(curves["Q*"], (a[0, ::7] + 3) / 4, rtol=1e-6)


def test_a_click_opens_that_run_and_back_returns(visitor):
    open_sweep(visitor, **SMALL)
    click_at(visitor, 0.3, 0.85)
    assert explored(visitor) == core.with_numbers(LINEAR, {"a": 2, "b": 5})
    visitor.driver.back()
    rest(visitor)
    assert cells(visitor).shape == (3, 5)

    choose(visitor, "y", "-")
    click_at(visitor, 0.72, 0.5)
    assert explored(visitor) == core.with_numbers(LINEAR, {"a": 4})


@pytest.mark.parametrize(("y", "b"), [("b", 5), ("-", 3)])
def test_the_keyboard_reads_and_opens_a_point(visitor, y, b):
    open_sweep(visitor, y=y, **SMALL)
    picture = visitor.wait_for_element("#sweep-picture")
    picture.send_keys(Keys.LEFT, Keys.LEFT, Keys.UP, Keys.UP)
    gap = core.simulate(wanted := core.with_numbers(LINEAR, {"a": 2, "b": b})).strategies[0].gap.mean[-1]
    assert f"{gap:.5g}" in visitor.js("return document.getElementById('sweep-reading').textContent")
    picture.send_keys(Keys.ENTER)
    assert explored(visitor) == wanted


def test_a_curve_reads_out_the_chosen_point_and_no_other(visitor):
    open_sweep(visitor, x="start.1", **{"start.1.to": 2, "start.1.count": 3})
    readings = []
    for _ in range(2):
        visitor.wait_for_element("#sweep-picture").send_keys(Keys.RIGHT)
        readings.append(visitor.js("return document.getElementById('sweep-reading').textContent"))
    assert [("Greedy: 0.249" in text, "Invalid" in text) for text in readings] == [
        (True, False),
        (False, True),
    ]
    click_at(visitor, 0.8, 0.9)
    assert "invalid" in visitor.text("#notice")


def test_a_stopped_sweep_survives_whatever_does_not_change_its_numbers(visitor):
    drawn = stop_a_large_sweep(visitor)

    def is_kept():
        rest(visitor)
        shape, count = cells(visitor).shape, np.isfinite(cells(visitor)).sum()
        return (shape, count, state(visitor)) == ((500, 8), drawn, "stopped")

    click_at(visitor, 0.05, 0.01)
    assert explored(visitor).game.params["a"].value < 0.2
    visitor.back()
    assert is_kept()

    visitor.click('nav a[data-page="theorem"]')
    visitor.click('nav a[data-page="sweep"]')
    assert is_kept()

    visitor.choose("#add-strategy", "logit")
    choose(visitor, "show", "average")
    visitor.type("game.params.a.value", "2")
    assert is_kept()

    visitor.address()
    visitor.reload()
    assert is_kept()

    visitor.wait_for_element("#sweep-button").click()
    visitor.type("b.count", "2")  # while a slice of the old sweep is under way
    rest(visitor)
    assert cells(visitor).shape == (2, 8) and np.isfinite(cells(visitor)).all()


def test_a_finished_sweep_is_not_computed_again(visitor):
    """Any work on it would move the server's count of the seconds spent, which the browser keeps."""

    def kept():
        rest(visitor)
        return visitor.driver.execute_async_script(_RECORDS), cells(visitor).tolist(), state(visitor)

    open_sweep(visitor, **SMALL)
    before = kept()
    assert len(before[0]) == 2 and before[-1] == "done"
    click_at(visitor, 0.3, 0.85)
    explored(visitor)
    visitor.back()
    assert kept() == before
    visitor.reload()
    assert kept() == before
    visitor.click('nav a[data-page="theorem"]')
    visitor.click('nav a[data-page="sweep"]')
    assert kept() == before
    visitor.choose("#add-strategy", "logit")
    assert kept() == before


def test_the_download_has_every_strategy(visitor, tmp_path):
    open_sweep(visitor, **SMALL)
    assert visitor.download("#sweep-download").read_bytes() == commands_file(
        tmp_path, LINEAR, "a=1:5:5", "b=1:5:3"
    )


def test_bad_entries_and_invalid_points_give_their_reasons(visitor):
    open_sweep(visitor, x="start.1", y="a", **{"start.1.from": -1, "start.1.count": 3, "a.count": 2})
    assert "2 points are invalid" in visitor.text("#sweep-invalid")
    click_at(visitor, 0.1, 0.2)
    assert "at least 0" in visitor.text("#notice")

    visitor.type("a.to", "lots")
    assert "“lots” is not a number" in visitor.text("#sweep-form .problem")
    choose(visitor, "x", "b")
    visitor.wait_for_contains_text("#sweep-form .problem", "lots")
    assert visitor.box("a.to").get_attribute("value") == "lots"
    visitor.type("a.to", "3")
    rest(visitor)
    assert not visitor.find_elements(".problem") and np.isfinite(cells(visitor)).all()


def test_the_pitchfork_is_one_click_away_and_its_dots_sit_on_the_branches(visitor):
    open_sweep(visitor, **SMALL)
    visitor.click('.sweep-examples a[href*="beta"]')
    rest(visitor)
    traces = {trace["name"]: trace for trace in visitor.figure("sweep-plot")}
    dots = max(traces.values(), key=lambda trace: len(trace["y"] or ()))
    shares = np.reshape(dots["y"], (51, 64))
    assert np.ptp(shares[10]) < 0.05 and np.ptp(shares[-1]) > 0.95

    beta, stable = np.array([traces["Stable rest point"][axis] for axis in "xy"], float)
    for column in (10, 30, 40, 50):
        branches = stable[np.isclose(beta, column / 10)]
        assert len(branches) == (1 if column < 20 else 2)
        assert np.median(np.abs(shares[column, :, None] - branches).min(axis=1)) < 0.02
    assert np.nanmin(np.array(traces["Unstable rest point"]["x"], float)) == pytest.approx(2, abs=0.01)

    choose(visitor, "rest", "-")
    assert "rest point" not in visitor.text("#sweep-plot-title") + str(visitor.figure("sweep-plot"))


def test_a_learners_number_and_the_noise_are_swept_and_it_has_no_rest_points(visitor):
    scenario = LINEAR.replace(steps=200, strategies=[{"kind": "q_learning"}], noise={"kind": "gaussian"})
    alpha = "strategies.q_learning.alpha"
    open_sweep(
        visitor, scenario, x=alpha, y="noise.sd", **{f"{alpha}.values": "0.1,0.5", "noise.sd.values": "0,1"}
    )
    choose(visitor, "show", "received")
    result = core.sweep(scenario, {alpha: [0.1, 0.5], "noise.sd": [0, 1]})
    np.testing.assert_allclose(cells(visitor), result.grid(result["q_learning"].received).T, rtol=1e-6)
    choose(visitor, "y", "-")
    choose(visitor, "rest", "q_learning")
    assert "a learner chooses by its own state" in visitor.text("#sweep-plot-caption")


def test_the_page_is_accessible(visitor):
    open_sweep(visitor, y="-", **SMALL)
    assert not visitor.serious_violations()


def test_stop_outlasts_a_reload_of_a_sweep_that_started_by_itself(visitor):
    visitor.driver.get(f"{visitor.site}sweep?a.count=100&b.count=100#linear")
    visitor.js("""const stop = () => document.getElementById('sweep-run')?.dataset.state === 'working'
        ? document.getElementById('sweep-button').click() : setTimeout(stop); stop()""")
    rest(visitor)
    count = visitor.text("#sweep-count")
    visitor.reload()
    assert (state(visitor), visitor.text("#sweep-count")) == ("stopped", count)


def test_a_hidden_peak_is_proved_and_the_file_is_the_commands(visitor, tmp_path):
    scenario = core.load(HIDDEN_PEAK).replace(strategies=[{"kind": "iid", "name": "=Zoë"}, {"kind": "logit"}])
    open_sweep(visitor, scenario, show="average", **{"c.count": 2})
    q_star = next(trace["y"] for trace in visitor.figure("sweep-plot") if trace["name"] == "Q*")
    assert q_star[0] == pytest.approx(1.370764, abs=1e-6)
    assert "its own Q*, proved" in visitor.text("#sweep-plot-caption")
    assert visitor.download("#sweep-download").read_bytes() == commands_file(
        tmp_path, scenario, "c=0.2:0.3:2"
    )


def test_slow_proofs_can_be_stopped_and_leave_the_searchs_picture(visitor):
    visitor.driver.get(f"{visitor.site}sweep?c.count=100#{link.to_fragment(core.load(HIDDEN_PEAK))}")
    until(lambda: "final Q*" in visitor.text("#sweep-count"), 60, poll=0.02)
    visitor.click("#sweep-button")
    assert "a proof may yet change" in visitor.text("#sweep-plot-caption")
    assert np.isfinite(visitor.figure("sweep-plot")[0]["y"]).sum() == 100


def test_twin_arms_are_proved_unasked(visitor):
    open_sweep(visitor, core.load(TWIN_ARMS), show="average", **{"a.from": 0.8, "a.to": 1.5, "a.count": 100})
    q_star = next(trace["y"] for trace in visitor.figure("sweep-plot") if trace["name"] == "Q*")
    np.testing.assert_allclose(q_star, twin_q_star(np.linspace(0.8, 1.5, 100)), rtol=1e-6)
    assert "its own Q*, proved" in visitor.text("#sweep-plot-caption")


def test_the_headline_covers_the_replicas_that_have_no_dot(visitor):
    scenario, beta = core.load("conventions").replace(steps=200, replicas=1000), "strategies.logit.beta"
    open_sweep(visitor, scenario, x=beta, show="x1", dots="on", **{f"{beta}.to": 1.5, f"{beta}.count": 200})
    shares = core.sweep(scenario, f"{beta}=0:1.5:200")["logit"].final_shares[..., 1]
    widest = shares[np.ptp(shares, axis=1).argmax()]
    assert "of the first 30" in visitor.text("#sweep-plot-caption")
    assert f"from {widest.min():.0%} to {widest.max():.0%}" in visitor.text("#sweep-sentence")


def test_a_limit_is_the_pages_own_and_stands_beside_its_box(visitor):
    open_sweep(visitor, **SMALL)
    for count in ("1e6", "20000"):
        visitor.type("a.count", count)
        message = visitor.text("#sweep-form .problem")
        assert visitor.box("a.count").get_attribute("aria-invalid") == "true"
        assert "at most 40,000 points" in message and "Lower “Points”" in message


def test_an_axis_can_be_logarithmic_or_a_list(visitor):
    open_sweep(visitor, **SMALL)
    choose(visitor, "a.spacing", "log")
    visitor.type("a.to", "16")
    choose(visitor, "b.spacing", "list")
    visitor.type("b.values", "4, 1, 2")
    visitor.visit(visitor.address())
    heat = visitor.figure("sweep-plot")[0]
    assert (heat["x"], heat["y"]) == ([1, 2, 4, 8, 16], [1, 2, 4])
    click_at(visitor, 0.7, 0.9)
    assert explored(visitor) == core.with_numbers(LINEAR, {"a": 8, "b": 4})
