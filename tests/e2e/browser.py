"""Drives the page in headless Chromium, as a player would."""

import json
import os
import re
import shutil
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

from selenium import webdriver
from selenium.common.exceptions import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from crowd import hosted
from serving import wait_until

# Left to itself, Chromium calls Google's hosts as it starts.
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--no-proxy-server",
         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
# ChromeDriver adds these, which would keep a hidden tab running as no player's does.
UNWANTED_FLAGS = ["disable-background-timer-throttling", "disable-backgrounding-occluded-windows"]


def find_program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"{names[0]} is not on the PATH"
    return found


@contextmanager
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = find_program("chromium", "chromium-browser", "google-chrome")
    for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.add_experimental_option("excludeSwitches", UNWANTED_FLAGS)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(service=Service(find_program("chromedriver")), options=options) as driver:
        yield driver


def page_address(server):
    return server.wait_for_output(r"Play in a browser: (http://\S+)")[1]


class Tab:
    """A new tab. Using one brings it to the front, which hides the others."""

    def __init__(self, driver, address, size=(800, 500), touch=False, pixel_ratio=1):
        driver.switch_to.new_window("tab")
        self._driver, self.handle = driver, driver.current_window_handle
        self.command("Emulation.setDeviceMetricsOverride", width=size[0], height=size[1], mobile=touch,
                     deviceScaleFactor=pixel_ratio)
        self.command("Emulation.setTouchEmulationEnabled", enabled=touch, maxTouchPoints=5)
        driver.get(address)

    @property
    def driver(self):
        if self._driver.current_window_handle != self.handle:
            self._driver.switch_to.window(self.handle)
        return self._driver

    def command(self, name, **parameters):
        return self.driver.execute_cdp_cmd(name, parameters)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def texts(self, selector):
        """Of the matching elements that are in sight, with each run of white space as one space."""
        script = """return [...document.querySelectorAll(arguments[0])]
                        .filter((each) => each.checkVisibility({ visibilityProperty: true }))
                        .map((each) => each.innerText)"""
        return [" ".join(text.split()) for text in self.run(script, selector)]

    def wait_for(self, selector, *wanted):
        """Until the elements in sight have just these texts. With none given, until no element is in sight."""
        wait_until(lambda: self.texts(selector) == list(wanted),
                   lambda: f"{selector} to show {wanted}, and not {self.texts(selector)}, in {self.texts('body')}")

    def text(self, selector):
        """Waits for the element to have some."""
        return wait_until(lambda: "".join(self.texts(selector)), lambda: f"{selector} in {self.texts('body')}")

    def element(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def click(self, selector):
        def attempt():
            try:
                element = self.element(selector)
                if not (element.is_displayed() and element.is_enabled()):
                    return False
                element.click()
                return True
            except (NoSuchElementException, StaleElementReferenceException):
                return False  # a list is rebuilt whenever it changes

        wait_until(attempt, f"{selector} to be clickable")

    def type(self, selector, text):
        wait_until(lambda: self.element("#start").is_enabled(), "the menu")
        self.element(selector).clear()
        self.element(selector).send_keys(text)

    def join(self, name, button="#start"):
        """Returns the match's code."""
        self.type("#name", name)
        self.click(button)
        self.text("#round")
        return self.element("#match-code").get_property("textContent")  # a phone has no room to show it

    def hold(self, key):
        webdriver.ActionChains(self.driver, duration=0).key_down(key).perform()

    def release(self, key):
        webdriver.ActionChains(self.driver, duration=0).key_up(key).perform()

    def tap(self, key):
        webdriver.ActionChains(self.driver, duration=0).key_down(key).key_up(key).perform()

    def middle_of(self, selector, dx=0, dy=0):
        box = self.element(selector).rect
        return {"x": box["x"] + box["width"] / 2 + dx, "y": box["y"] + box["height"] / 2 + dy}

    def touch(self, *points):
        """Puts fingers on just these points."""
        fingers = [point | {"id": index} for index, point in enumerate(points)]
        self.command("Input.dispatchTouchEvent", type="touchStart" if points else "touchEnd", touchPoints=fingers)

    def count_pixels(self, color):
        """How many of the canvas's pixels are just this "#rrggbb"."""
        script = """const canvas = document.getElementById("canvas");
                    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
                    return new Uint32Array(data.buffer).filter((pixel) => pixel === arguments[0]).length"""
        return self.run(script, int.from_bytes(bytes.fromhex(color[1:] + "ff"), "little"))

    def overflowing_in_a_wide_font(self):
        """The elements whose content is then too wide for them, but for those designed to clip or scroll it.

        Every system has a monospace font. With this spacing, it is wider than Verdana or DejaVu Sans."""
        script = """const sheet = new CSSStyleSheet();
                    sheet.replaceSync("* { font-family: monospace !important; letter-spacing: 0.1em !important }");
                    document.adoptedStyleSheets = [sheet];
                    return [...document.querySelectorAll(":not(input, svg, svg *, .standings, .standings *)")]
                        .filter((each) => each.clientWidth > 0 && each.scrollWidth > each.clientWidth)
                        .filter((each) => getComputedStyle(each).textOverflow !== "ellipsis")
                        .map((each) => `${each.localName}#${each.id}.${each.className}`)"""
        return self.run(script)

    def close(self):
        self.driver.close()
        self._driver.switch_to.window(self._driver.window_handles[0])


def take_console_errors(driver):
    return [entry["message"] for entry in driver.get_log("browser") if entry["level"] == "SEVERE"]


def take_requested_addresses(driver):
    """Of every request and WebSocket since the last call."""
    messages = [json.loads(entry["message"])["message"] for entry in driver.get_log("performance")]
    return [message["params"].get("request", message["params"])["url"] for message in messages
            if message["method"] in ("Network.requestWillBeSent", "Network.webSocketCreated")]


class Site(ExitStack):
    """A server, and tabs on it. Closing it holds every test to a quiet console and to its own servers."""

    served_hosts = set()  # of earlier tests too, since a closed tab's last requests are reported late

    def __init__(self, driver, folder):
        super().__init__()
        self.driver, self.folder, self.tabs = driver, folder, []
        self.expects_failed_requests = False

    def host(self, game, *flags):
        return self.use(self.enter_context(hosted(self.folder, game, *flags)))

    def use(self, crowd):
        self.crowd = crowd
        self.address = page_address(self.crowd.server)
        self.served_hosts.add(urlsplit(self.address).netloc)
        self.callback(self.check_and_close_tabs)
        return self.crowd

    def open(self, query="", **device):
        self.tabs.append(Tab(self.driver, self.address + query, **device))
        return self.tabs[-1]

    def check_and_close_tabs(self):
        errors, addresses = take_console_errors(self.driver), take_requested_addresses(self.driver)
        while self.tabs:
            self.tabs.pop().close()
        own = urlsplit(self.address).netloc
        excused = self.served_hosts if self.expects_failed_requests else self.served_hosts - {own}
        unexpected = [each for each in errors if not (re.search("Failed to load resource|WebSocket connection", each)
                                                      and any(host in each for host in excused))]
        assert not unexpected, unexpected
        hosts = {urlsplit(each).netloc for each in addresses if each.startswith(("http", "ws"))}
        assert own in hosts and hosts <= self.served_hosts, addresses
