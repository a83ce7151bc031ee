"""Drive headless Chromium through chromedriver on loopback."""

import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
DRIVER = shutil.which("chromedriver")
_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=1400,900",
]


class Browser:
    def __init__(self, port, profile):
        self._connection = HTTPConnection("127.0.0.1", port, timeout=60)
        self._prefix = "/session"
        flags = [*_FLAGS, f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0)]
        options = {"goog:chromeOptions": {"binary": CHROMIUM, "args": flags}}
        self._prefix += "/" + self.call("", capabilities={"alwaysMatch": options})["sessionId"]

    def call(self, path, method="POST", **body):
        self._connection.request(
            method, self._prefix + path, json.dumps(body) if method == "POST" else None
        )
        response = self._connection.getresponse()
        value = json.load(response)["value"]
        assert response.status == 200, value
        return value

    def _element(self, selector):
        (name,) = self.call("/element", using="css selector", value=selector).values()
        return f"/element/{name}"

    def click(self, selector):
        self.call(self._element(selector) + "/click")

    def type(self, selector, text):
        self.call(self._element(selector) + "/value", text=text)

    def visible(self, selector):
        """The text of each matching element that is displayed."""
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter(each => each.checkVisibility()).map(each => each.textContent)"""
        return self.call("/execute/sync", script=script, args=[selector])


@contextmanager
def open_browser(profile):
    with subprocess.Popen([DRIVER, "--port=0"], stdout=subprocess.PIPE, text=True) as driver:
        try:
            found = (re.search(r"successfully on port (\d+)", line) for line in driver.stdout)
            browser = Browser(int(next(filter(None, found))[1]), profile)
            try:
                yield browser
            finally:
                browser.call("", "DELETE")
        finally:
            driver.terminate()
