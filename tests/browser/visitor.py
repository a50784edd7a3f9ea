"""A person at the dashboard: dash[testing]'s Chromium, with the gestures that tests and benchmarks need."""

import base64
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

from dash.testing.browser import Browser
from dash.testing.wait import until
from selenium.common import TimeoutException
from selenium.webdriver import ChromeOptions, Keys
from selenium.webdriver.support.wait import WebDriverWait
from selenium_axe_python import Axe

from core.scenario import link

DESKTOP, PROJECTOR, PHONE = (1440, 900), (1024, 768), (390, 844)

# The first has no window to update, and so opens a page in two thirds of the time.
# Debian's script for it in /usr/bin would leave it running when the driver quits.
_BROWSERS = ("/usr/lib/chromium/chromium-headless-shell", "chromium", "chromium-browser")
FEATURES_OFF = (
    "disable-features=BackForwardCache,SpareRendererForSitePerProcess,ProactivelySwapBrowsingInstance"
)
_FLAGS = (
    "headless=new",
    "disable-background-networking",
    "disable-component-update",
    "no-first-run",
    # These keep one process for the site, which then need not compile Dash and Plotly again for each test.
    "process-per-site",
    FEATURES_OFF,
)

# Waits in the page, until it has been idle for a few looks in a row: work passes between its parts by timers.
_SETTLE = """const [seconds, done] = arguments, deadline = performance.now() + 1000 * seconds;
    import(document.querySelector('script[src$="shell/idle.js"]').src).then(({ isIdle }) => {
        const look = (quiet) => {
            if (quiet === 4 || performance.now() > deadline) done(quiet === 4);
            else setTimeout(() => look(isIdle() ? quiet + 1 : 0), 10);
        };
        look(0);
    })"""
_CALL = """const [name, action, args, done] = arguments;
    import(document.querySelector(`script[src$="${name}"]`).src)
        .then((module) => done(module[action](...args)))"""
_AIM = """const target = document.querySelector(arguments[0]);
    if (!target) return null;
    target.scrollIntoView({ block: "center" });
    const box = target.getClientRects()[0] ?? new DOMRect(-1, -1);
    const x = (box.left + box.right) / 2, y = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
    return { x, y, isHit: target.contains(document.elementFromPoint(x, y)) }"""

_AUDIT = """const done = arguments[0], isSerious = ({ impact }) => ["serious", "critical"].includes(impact);
    axe.run({ resultTypes: ["violations"] }).then(({ violations }) => // the passes are slow to list
        done(violations.filter(isSerious).map(({ id, nodes }) => [id, nodes[0].html.slice(0, 120)])))"""


@contextmanager
def serving(checkout=None, **environment):
    """The address of `bandit-commons serve` on a free port, run from `checkout` or from here."""
    command = [sys.executable, "-m", "dashboard", "serve", "--port", "0", "--no-browser"]
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"DATABASE_URL": f"sqlite:///{folder}/rooms.db"} | environment
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env=environment, cwd=checkout
        ) as server:
            try:
                yield re.search(r"http://\S+", server.stdout.readline())[0]
            finally:
                server.terminate()


class Visitor(Browser):
    def __init__(self, site, downloads, *flags):
        options = ChromeOptions()
        for flag in (*_FLAGS, *flags):
            options.add_argument("--" + flag)
        if found := os.environ.get("CHROME") or next(filter(None, map(shutil.which, _BROWSERS)), None):
            options.binary_location = found
        if driver := shutil.which("chromedriver"):
            os.environ.setdefault("SE_CHROMEDRIVER", driver)  # or Selenium would download one
        self.site, self.downloads = site, Path(downloads)
        super().__init__(
            "chrome",
            headless=True,
            options=[options],
            download_path=str(downloads),
            percy_run=False,
            wait_timeout=20,
        )
        self.driver.implicitly_wait(0)
        self.driver.set_script_timeout(150)
        self.resize(DESKTOP)

    def _wait_for(self, method, timeout, msg):
        """As Dash's own, which looks only twice a second."""
        try:
            return WebDriverWait(self.driver, timeout or self.wait_timeout, poll_frequency=0.03).until(method)
        except TimeoutException:
            raise TimeoutException(msg(self.driver) if callable(msg) else msg) from None

    def resize(self, size, dark=False, scale=1):
        phone = size[0] < 500
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": scale, "mobile": phone}
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.driver.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": phone})
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [scheme]})

    @contextmanager
    def at(self, site):
        """Visit another server for a while."""
        home, self.site = self.site, site
        try:
            yield self
        finally:
            self.driver.get("about:blank")
            self.site = home

    def open(self, page="", scenario="", **options):
        """Load a page afresh. `scenario` is a Scenario, a family's name or a fragment."""
        fragment = scenario if isinstance(scenario, str) else link.to_fragment(scenario)
        self.visit(f"{self.site}{page}?{urlencode(options)}#{fragment}")

    def visit(self, address):
        if "/healthz" not in self.driver.current_url:  # or an address that differs after its # would not load
            self.driver.get(self.site + "healthz")
        self.driver.get(address)
        self.settle()

    def js(self, script, *args):
        return self.driver.execute_script(script, *args)

    def call(self, module, function, *args):
        """The result of a function that one of the page's modules exports, such as shell/state.js."""
        return self.driver.execute_async_script(_CALL, module, function, args)

    def settle(self, timeout=60):
        """Wait until the page has nothing left to ask for or to draw."""
        assert self.driver.execute_async_script(_SETTLE, timeout), "the page is still busy"

    def address(self):
        """The page's address, which is otherwise written a moment after an edit."""
        return self.call("shell/address.js", "currentAddress")

    def reload(self):
        self.address()  # nobody reloads before the address is written, a moment after an edit
        self.driver.refresh()
        self.settle()

    def back(self):
        self.address()
        self.driver.execute_async_script(
            "addEventListener('popstate', () => arguments[0](), {once: true}); history.back()"
        )
        self.settle()

    def forget(self):
        """Leave the site, and become a visitor who has never seen it."""
        self.driver.get(self.site + "healthz")
        self.js("localStorage.clear(); sessionStorage.clear()")
        request = {"origin": self.js("return origin"), "storageTypes": "indexeddb"}
        self.driver.execute_cdp_cmd("Storage.clearDataForOrigin", request)

    def text(self, selector):
        return self.wait_for_element(selector).text

    def rows(self, table="#results"):
        """The texts of a table's cells below its header, with a minus sign that Python reads."""
        return self.js(
            """return [...document.querySelectorAll(`${arguments[0]} tbody tr`)]
                .map((row) => [...row.cells].map((cell) => cell.innerText.trim().replaceAll('−', '-')))""",
            table,
        )

    def unfold(self, within=""):
        """Open every folded part of the page, or those `within` a selector."""
        self.js(
            "for (const part of document.querySelectorAll(arguments[0])) part.open = true",
            f"{within} details",
        )

    def click(self, selector):
        self.point_and_click(selector)
        self.settle()

    def point_and_click(self, selector):
        """With the mouse, where nothing covers it. The driver's own click takes three times as long."""
        point = self._wait_for(lambda _: self.js(_AIM, selector), None, f"there is no {selector}")
        assert point.pop("isHit"), f"{selector} is hidden or covered"
        self.driver.execute_cdp_cmd("Input.dispatchMouseEvent", point | {"type": "mouseMoved"})
        for stage in ("mousePressed", "mouseReleased"):
            event = {"type": stage, "button": "left", "clickCount": 1}
            self.driver.execute_cdp_cmd("Input.dispatchMouseEvent", point | event)

    def box(self, field, kind="text"):
        boxes = ":is(input[type=text], textarea)" if kind == "text" else f"input[type={kind}]"
        return self.wait_for_element(f'[data-field="{field}"] {boxes}')

    def type(self, field, text):
        """Replace what is in the box of a field, such as game.payoffs.0, and leave the box."""
        box = self.box(field)
        self.js("arguments[0].focus(); arguments[0].select()", box)
        box.send_keys(text or Keys.BACKSPACE, Keys.TAB)
        self.settle()

    def choose(self, selector, value):
        """As a person does. The driver's own click on an option sends no input event."""
        self.js(
            """const [list, value] = arguments;
            list.focus();
            list.value = value;
            if (list.value !== value) throw new Error(`There is no option ${value}`);
            for (const type of ['input', 'change']) list.dispatchEvent(new Event(type, {bubbles: true}))""",
            self.wait_for_element(selector),
            value,
        )
        self.settle()

    def download(self, selector):
        """Click, and return the file that the browser saves."""
        for old in self.downloads.iterdir():
            old.unlink()
        self.click(selector)
        whole = "[!.]*.*"
        until(
            lambda: [f for f in self.downloads.glob(whole) if f.suffix != ".crdownload" and f.stat().st_size],
            20,
            poll=0.03,
        )
        return next(self.downloads.glob(whole))

    def figure(self, graph):
        """The traces of a graph as Plotly has decoded them. One that was never in sight has none."""
        return self.js(
            """const list = (v) => (v && typeof v === 'object' && v.length ? Array.from(v, list) : v);
            return (document.querySelector(`#${arguments[0]} .js-plotly-plot`)?._fullData ?? []).map(
              ({name, type, yaxis, x, y, z}) => ({name, type, yaxis, x: list(x), y: list(y), z: list(z)}))""",
            graph,
        )

    def serious_violations(self):
        """Of the rules of accessibility, by axe: each rule's name, and an element that breaks it."""
        Axe(self.driver).inject()
        return self.driver.execute_async_script(_AUDIT)

    def screenshot(self, path, whole_page=False):
        height = self.js(
            "return document.documentElement.scrollHeight" if whole_page else "return innerHeight"
        )
        area = {"x": 0, "y": 0 if whole_page else self.js("return scrollY"), "height": height, "scale": 1}
        request = {
            "clip": area | {"width": self.js("return innerWidth")},
            "captureBeyondViewport": whole_page,
        }
        Path(path).write_bytes(
            base64.b64decode(self.driver.execute_cdp_cmd("Page.captureScreenshot", request)["data"])
        )
