"""Works a web page in Chromium, as a finger does on a phone."""

import os
import shutil
import time

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser")
DRIVER = shutil.which("chromedriver")
_FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage"),
)


class Phone:
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = BROWSER
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        for flag in (*_FLAGS, *["--no-sandbox"] * is_root):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.browser = webdriver.Chrome(options, webdriver.ChromeService(DRIVER))
        self.command = self.browser.execute_cdp_cmd
        self.resize(390, 750)
        self.command("Emulation.setTouchEmulationEnabled", {"enabled": True})
        self._size = None

    def resize(self, width, height, *, mobile=True):
        screen = {"width": width, "height": height, "deviceScaleFactor": 1 + mobile, "mobile": mobile}
        self.command("Emulation.setDeviceMetricsOverride", screen)

    def open(self, path, board, *, scripts=True):
        self.command("Emulation.setScriptExecutionDisabled", {"value": not scripts})
        self.browser.get(path.as_uri())
        self._size = board.size
        return self

    @property
    def complaints(self):
        """Errors in the script, and whatever the page was refused."""
        return [entry["message"] for entry in self.browser.get_log("browser") if entry["level"] == "SEVERE"]

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def shown(self, selector):
        return [one for one in self.browser.find_elements(By.CSS_SELECTOR, selector) if one.is_displayed()]

    def text(self, selector):
        return self.find(selector).text

    def pixel(self, at):
        """Where a place in metres is on the screen, going by the picture of the table."""
        box = self.browser.execute_script(
            "return document.querySelector('g[data-turn]:not([display]) use').getBoundingClientRect()"
        )
        return box["x"] + at[0] / self._size[0] * box["width"], box["y"] + at[1] / self._size[1] * box[
            "height"
        ]

    def touch(self, *strokes):
        """Each stroke is one finger's first pixel and its last."""

        def fingers(kind, share):
            points = [
                {"x": x + share * (x2 - x), "y": y + share * (y2 - y), "id": finger}
                for finger, ((x, y), (x2, y2)) in enumerate(strokes)
            ]
            self.command("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

        fingers("touchStart", 0)
        for share in (0.25, 0.5, 0.75, 1) if any(start != end for start, end in strokes) else ():
            fingers("touchMove", share)
        self.command("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        self.browser.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")

    def flick(self, start, end):
        """A stroke of 50 ms, which its time stamps keep quick however busy the machine is."""
        now = time.time()
        for step, kind in enumerate(("touchStart", *["touchMove"] * 4, "touchEnd")):
            x, y = (one + step / 4 * (other - one) for one, other in zip(start, end, strict=True))
            points = [] if kind == "touchEnd" else [{"x": x, "y": y}]
            event = {"type": kind, "touchPoints": points, "timestamp": now + step / 100}
            self.command("Input.dispatchTouchEvent", event)

    def tap(self, *places):
        for at in places:
            self.touch((self.pixel(at),) * 2)

    def press(self, name):
        """The button that has, or starts with, those words."""
        [button] = self.browser.execute_script(
            """return [...document.querySelectorAll("button")].filter((one) => one.offsetWidth &&
                (one.ariaLabel ?? one.innerText).split("\\n")[0] === arguments[0])""",
            name,
        )
        box = self.browser.execute_script(
            "arguments[0].scrollIntoView({block: 'nearest'}); return arguments[0].getBoundingClientRect()",
            button,
        )
        self.touch(((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2),) * 2)

    def pick(self, menu, value):
        Select(self.find(f"select[aria-label={menu}]")).select_by_value(value)

    @property
    def orders(self):
        return self.find("#order-text").get_property("value")
