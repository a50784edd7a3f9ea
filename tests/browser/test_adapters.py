"""What the code assumes of Dash and Plotly beyond their documentation. After an upgrade, look here first.

The assumptions are made in assets/shell/dash.js, assets/shell/plotly.js, assets/libraries.css and
dashboard/server/dash_protocol.py.
"""

import json
import re
from pathlib import Path

import numpy as np
import pytest
import requests
from dash import html
from plotly.io.json import to_json_plotly

from dashboard import widgets
from dashboard.figures import style
from dashboard.server import assets

# Runs the body of an async function, in which `dash` and `plotly` are the two adapters.
_WITH_ADAPTERS = """const [given, done] = arguments;
    const load = (name) => import(document.querySelector(`script[src$="shell/${name}.js"]`).src);
    const byId = (id) => document.getElementById(id);
    Promise.all([load('dash'), load('plotly')]).then(async ([dash, plotly]) => { BODY })
        .then(done, (error) => done(String(error)))"""


def run(visitor, body, given=None):
    script = _WITH_ADAPTERS.replace("BODY", body)
    return visitor.driver.execute_async_script(script, json.loads(to_json_plotly(given)))


def test_only_the_adapters_name_the_libraries_internals():
    of_dash = r"dash_clientside|_dash-|callback_map|\.dash-"
    internals = rf"{of_dash}|_full(Layout|Data)|nsewdrag|draglayer|infolayer|\.subplot"
    sources = [*assets.folder().rglob("*.[jc]s*"), *(Path(widgets.__file__).parent.rglob("*.py"))]
    naming = [
        path
        for path in sources
        if "vendor" not in path.parts and re.search(internals, path.read_text("utf-8"))
    ]
    assert {path.name for path in naming} == {"dash.js", "plotly.js", "libraries.css", "dash_protocol.py"}


def test_children_built_without_dash_are_those_that_dash_builds(visitor):
    swatch = widgets.swatch(style.PENS[1])
    children = [
        widgets.table([["a", widgets.term("Q*", "<b>")], [[swatch, "<i>"], 1.5]], "caption"),
        html.Strong(["x", None, 0], style={"textDecorationColor": "red"}),
    ]
    visitor.open()
    by_dash, by_hand, replaced = run(
        visitor,
        """const shape = (node) => node.tagName ? [
            node.tagName, [...node.attributes].map(({ name, value }) => [name, value]).sort(),
            ...[...node.childNodes].map(shape),
        ] : node.textContent;
        const target = byId('qr-code');
        dash.setProps(target.id, { children: given.children });
        await null;
        const byDash = shape(target);
        await dash.setChildren(target, given.children);
        const byHand = shape(target);
        await dash.setChildren(target, given.button);
        return [byDash, byHand, target.textContent]""",
        {"children": children, "button": html.Button("Stateful")},
    )
    assert "TABLE" in str(by_dash) and by_hand == by_dash and replaced == "Stateful"


def test_callbacks_go_through_fetch_and_a_refusal_leaves_their_outputs(visitor):
    visitor.open()
    before = visitor.text("aside")
    was_idle, reason = run(
        visitor,
        """const refusal = new Promise((resolve) => dash.refused.listen(resolve));
        let wasIdle = null;
        const send = window.fetch;
        window.fetch = (...request) => {
            const reply = send(...request);
            wasIdle = dash.isIdle();
            return reply;
        };
        dash.setStore('action', 'no page would send this');
        const reason = await refusal;
        return [wasIdle, reason]""",
    )
    visitor.settle()
    assert was_idle is False and "does not know this request" in reason and visitor.text("aside") == before
    assert all(
        "status of 400" in entry["message"] or "503" in entry["message"] for entry in visitor.get_logs()
    )


def test_dashs_lazy_components_load_without_its_polyfill(visitor):
    visitor.open()
    visitor.wait_for_element("#upload-scenario input[type=file]")
    loaded = visitor.js("return [...document.scripts].map(({ src }) => src).join()")
    assert "dash_renderer" in loaded and "polyfill" not in loaded and "dash_table" not in loaded


def test_plotlys_geometry_labels_and_arrays_are_read_as_it_draws_them(visitor):
    rows = np.array([[0.5, 1, 2], [3, 4, 5]])
    dot = style.line([100], [0.25], style.PENS[0], "dot")
    figure = style.figure([dot], xaxis=style.step_axis(10**4), yaxis=style.axis(range=[0, 1]), hovermode="x")
    figure["data"][0]["hovertemplate"] = "at %{x}<br>is %{y}<extra></extra>"
    visitor.open()
    found = run(
        visitor,
        """const holder = byId('landscape');
        plotly.drawFigure(holder, given.figure);
        await new Promise((resolve) => plotly.onPlotted('landscape', resolve));
        const { pixel, area } = plotly.geometry(holder);
        const parts = ['.point', '.nsewdrag'].map((part) => holder.querySelector(part));
        const [frame, dot, plot] = [holder, ...parts].map((part) => part.getBoundingClientRect());
        return {
            computed: [pixel('xaxis', 100), pixel('yaxis', 0.25),
                area.left, area.top, area.width, area.height],
            drawn: [dot.x + dot.width / 2 - frame.x, dot.y + dot.height / 2 - frame.y,
                plot.x - frame.x, plot.y - frame.y, plot.width, plot.height],
            label: plotly.readOut(holder, { x: 100, y: 0.25 }, 'xy'),
            rows: given.arrays.map((array) => plotly.decodeRows(array).map((row) => [...row])),
        }""",
        {"figure": figure, "arrays": [style.typed(rows), style.typed(rows + 1e9)]},
    )
    assert found["computed"] == pytest.approx(found["drawn"], abs=0.6)
    assert found["label"] == ["at 100", "is 0.25"]
    assert found["rows"] == [rows.tolist(), (rows + 1e9).tolist()]


def test_each_style_for_the_libraries_own_elements_still_matches_one(visitor):
    sheets = "".join((assets.folder() / name).read_text("utf-8") for name in ("libraries.css", "figures.css"))
    selectors = re.findall(r"^ *([.#:][^{\n]+) \{", sheets, re.MULTILINE)
    unmatched = {one for one in selectors if re.search(r"dash-|plotly|drag|trace", one)}
    assert len(unmatched) > 10
    unmatched.remove("._dash-loading")
    assert 'class="_dash-loading"' in requests.get(visitor.site, timeout=30).text
    small_map = {"x": "a", "y": "b", "a.count": 3, "b.count": 3}
    for page, family, options in (
        ("", "linear", {"at": 5}),
        ("", "coordination", {}),
        ("", "cafes", {}),
        ("sweep", "linear", small_map),
    ):
        visitor.open(page, family, present="-", **options)
        unmatched = visitor.js(
            "return arguments[0].filter((one) => !document.querySelector(one))", list(unmatched)
        )
    assert unmatched == []


def test_no_style_makes_the_browser_restyle_the_page_around_a_figure():
    """With such a rule, on any page, a slider takes twice as long."""
    for path in assets.folder().glob("*.css"):
        assert not re.findall(
            r"(?:^|, )(?:body|html|:root|main)\S*:has\(", path.read_text("utf-8"), re.MULTILINE
        )
