"""A lecture hall in one browser: the teacher and each phone have a window, with storage of its own."""

import os
import socket
import subprocess
import sys
from urllib.parse import urlsplit

from dash.testing.wait import until

from tests.browser.visitor import PHONE, PROJECTOR

_TEXT = """return [...document.querySelectorAll(arguments[0])]
    .filter((one) => one.checkVisibility()).map((one) => one.textContent)"""


class Server:
    """`bandit-commons serve`, which can be killed and started again at the same address."""

    def __init__(self, **environment):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.environment = os.environ | environment
        self.prefix = environment.get("BANDIT_PATH_PREFIX", "/")
        self.start()

    def start(self, **changes):
        command = [sys.executable, "-m", "dashboard", "serve", "--port", str(self.port), "--no-browser"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, env=self.environment | changes)
        self.process.stdout.readline()

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def site(self, device):
        """Chromium takes every name under localhost for loopback, and gives each its own storage."""
        return f"http://{device}.localhost:{self.port}{self.prefix}"


class Device:
    def __init__(self, visitor, address, size=PHONE):
        self.visitor, self.driver = visitor, visitor.driver
        self.driver.switch_to.new_window("window")
        self.window = self.driver.current_window_handle
        visitor.resize(size)
        still = {"name": "prefers-reduced-motion", "value": "reduce"}  # animations would keep a core busy
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [still]})
        self.driver.get(address)

    def focus(self):
        self.driver.switch_to.window(self.window)
        return self.visitor

    def texts(self, selector):
        """Of the elements that can be seen."""
        return self.focus().js(_TEXT, selector)

    def wait_for(self, selector, text=""):
        """The first visible element's text, once it holds `text`."""
        try:
            return until(lambda: [t for t in self.texts(selector)[:1] if text in t], 60, poll=0.05)[0]
        except Exception as error:
            raise AssertionError(f"No {text!r} in {selector}: {self.focus().text('body')}") from error

    def click(self, selector):
        self.wait_for(selector)
        self.visitor.point_and_click(selector)

    def type(self, selector, text):
        self.wait_for(selector)
        self.visitor.js("document.querySelector(arguments[0]).select()", selector)
        self.visitor.wait_for_element(selector).send_keys(text)

    def reload(self):
        self.focus().driver.refresh()

    def close(self):
        self.focus().driver.close()


class Phone(Device):
    def join(self, nickname):
        self.type("#nickname", nickname)
        self.click("#join")
        self.wait_for("#me", nickname)

    def transferred(self):
        """The bytes of this page's files, and of the replies to its requests."""
        entries = self.focus().js(
            "return performance.getEntries().map((e) => [e.initiatorType, e.transferSize ?? 0])"
        )
        requests = sum(size for kind, size in entries if kind == "fetch")
        return sum(size for _, size in entries) - requests, requests

    def count(self):
        return int(self.wait_for("#count", " of ").split()[0])

    def press(self, letter):
        self.click(f"#arms:not(.resting) [value={letter}]")

    def pull(self, letters):
        for letter in letters:
            before = self.count()
            self.press(letter)
            self.wait_for("#count", f"{before + 1} of")


class Projector(Device):
    def __init__(self, visitor, address):
        super().__init__(visitor, address, PROJECTOR)

    def start(self, kind, pulls):
        if self.wait_for("#again, #start") != "Start":
            self.click("#again")
        self.click(f"[name=kind][value={kind}]")
        self.type("#pulls-each", str(pulls))
        if kind != "solo":
            self.type("#pace", "0.1")
        self.click("#start")
        self.wait_for("#reveal")

    def key(self):
        code = urlsplit(self.focus().driver.current_url).path.rpartition("/")[2]
        return self.visitor.js("return JSON.parse(localStorage['room-key:' + arguments[0]]).key", code)

    def ranking(self):
        names, scores = self.texts("#ranking bdi"), self.texts("#ranking .score")
        return dict(zip(names, scores, strict=True))

    def download(self):
        folder = self.focus().downloads
        for old in folder.iterdir():
            old.unlink()
        self.driver.execute_cdp_cmd(
            "Page.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(folder)}
        )
        self.click("#download")
        return until(lambda: [file for file in folder.glob("room-*.csv") if file.stat().st_size], 20)[0]
