"""Headless Chromium, used as a person would use it."""

import contextlib
import os
import shutil
import time
from urllib.parse import urlencode

import pytest
import topics
from conftest import ROOT
from served import PATIENCE_SECONDS

webdriver = pytest.importorskip("selenium.webdriver")
Keys = webdriver.Keys

QUIET = ["--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
OFFLINE = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
BOXES = ["word", "left", "right", "sentence", "text", "search", "title"]

VISIBLE = "[...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility({visibilityProperty: true}))"

#: The texts that stick out of their own element, or sideways out of any that holds it.
CUT_TEXTS = """
const cut = [];
const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
for (let node; (node = walker.nextNode()); ) {
  const parent = node.parentElement;
  if (!node.data.trim() || !parent.checkVisibility({visibilityProperty: true}) || parent.closest(".unseen")) continue;
  const range = document.createRange();
  range.setStart(node, node.data.search(/\\S/));
  range.setEnd(node, node.data.trimEnd().length);
  const text = range.getBoundingClientRect();
  for (let holder = parent; holder; holder = holder.parentElement) {
    const box = holder.getBoundingClientRect();
    if (box.height > 0 && (text.left < box.left - 1 || text.right > box.right + 1)) cut.push(node.data);
  }
}
return cut;
"""

#: The words that are broken over two lines, though they are short enough for a phone.
BROKEN_WORDS = """
const broken = [];
const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
for (let node; (node = walker.nextNode()); ) {
  if (node.parentElement.closest(".unseen")) continue;
  for (const {0: word, index} of node.data.matchAll(/\\b\\w{2,20}\\b/g)) {
    const range = document.createRange();
    range.setStart(node, index);
    range.setEnd(node, index + word.length);
    if (new Set([...range.getClientRects()].filter(r => r.width > 0).map(r => r.top)).size > 1) broken.push(word);
  }
}
return broken;
"""

#: Whether the middle of an element's first line is on the screen, with nothing over it.
IN_SIGHT = """
const {left, top, width, height} = arguments[0].getClientRects()[0];
return arguments[0].contains(document.elementFromPoint(left + width / 2, top + height / 2));
"""


class Page:
    def __init__(self, driver):
        self.driver = driver

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def load(self, url):
        """Afresh, even if only the fragment differs."""
        self.driver.get("about:blank")
        self.driver.get(url)

    def open(self, url, **view):
        """The boxes that are not named are empty, and so get no example."""
        self.load(f"{url}#{urlencode(dict.fromkeys(BOXES, '') | view)}")
        self.rest()

    def resize(self, width):
        size = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def texts(self, selector):
        """Of the elements that can be seen."""
        return self.run(f"return {VISIBLE}.map(e => e.textContent.trim())", selector)

    def wait_for(self, selector, condition=bool):
        """Until the texts meet the condition, or if that is a list, equal it."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            texts = self.texts(selector)
            if texts == condition if isinstance(condition, list) else condition(texts):
                return texts
            assert time.monotonic() < deadline, f"{selector} has {texts}"
            time.sleep(0.1)

    def rest(self):
        """Until no card waits for the answer to a new question."""
        self.wait_for(".body:not([data-status]), [data-status=asking], [data-status=waiting]", [])

    def find(self, selector, text=None):
        texts = self.wait_for(selector, lambda texts: text in texts if text else texts)
        script = f"return {VISIBLE}.find(e => e.textContent.trim() === arguments[1])"
        return self.run(script, selector, text or texts[0]) or self.find(selector, text)

    def click(self, selector, text=None):
        found = self.find(selector, text)
        self.run("arguments[0].scrollIntoView({block: 'center'})", found)
        found.click()

    def choose(self, selector, text=None):
        """Clicks an answer, and waits for what follows."""
        self.rest()
        self.click(selector, text)
        self.rest()

    def type(self, box, text):
        """In place of what the box holds."""
        self.driver.find_element("id", box).send_keys(Keys.CONTROL, "a", Keys.NULL, text or Keys.DELETE)

    def paste(self, box, text):
        """In one edit, in place of what the box holds."""
        self.driver.find_element("id", box).send_keys(Keys.CONTROL, "a")
        self.driver.execute_cdp_cmd("Input.insertText", {"text": text})

    def double_click(self, selector, text=None):
        """So slowly that the first click has been answered before the second."""
        script = "arguments[0].scrollIntoView({block: 'center'}); return arguments[0].getBoundingClientRect()"
        box = self.run(script, self.find(selector, text))
        place = {"x": box["x"] + 10, "y": box["y"] + 10, "button": "left"}
        for count in (1, 2):
            for kind in ("mousePressed", "mouseReleased"):
                self.driver.execute_cdp_cmd("Input.dispatchMouseEvent", {"type": kind, "clickCount": count, **place})
            self.rest()

    def press(self, *keys):
        webdriver.ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def tab_to(self, selector, text=None):
        """Arrives there by keyboard."""
        self.find(selector, text).send_keys(Keys.SHIFT, Keys.TAB)
        self.press(Keys.TAB)
        assert self.has_focus(selector)

    def has_focus(self, selector):
        return self.run("return document.activeElement.matches(arguments[0])", selector)

    def value(self, box):
        return self.driver.find_element("id", box).get_property("value")

    def cut_texts(self):
        return self.run(CUT_TEXTS)

    def broken_words(self):
        return self.run(BROKEN_WORDS)

    def in_sight(self, selector, text=None):
        return self.run(IN_SIGHT, self.find(selector, text))

    def record(self, selector):
        """Starts to note each text that the element is given, for recorded()."""
        script = """
            const watched = document.querySelector(arguments[0]);
            window.recorded = [];
            new MutationObserver(() => recorded.push(watched.textContent)).observe(watched, {childList: true});"""
        self.run(script, selector)

    def recorded(self):
        return self.run("return recorded")

    def axe_violations(self):
        """Of any impact."""
        if not AXE.exists():
            pytest.skip("axe-core is not installed; run scripts/install test")
        if not self.run("return 'axe' in window"):
            self.run(AXE.read_text())
        script = "return axe.run({resultTypes: ['violations']}).then(({violations}) => violations)"
        return [(each["id"], [node["html"][:120] for node in each["nodes"][:3]]) for each in self.run(script)]


@contextlib.contextmanager
def chromium():
    program, driver_program = shutil.which("chromium"), shutil.which("chromedriver")
    if not program or not driver_program:
        pytest.skip("chromium and chromedriver are not installed")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
    for flag in ["--headless", "--disable-gpu", "--force-prefers-reduced-motion", *QUIET, *OFFLINE, *sandbox]:
        options.add_argument(flag)
    with webdriver.Chrome(service=webdriver.chrome.service.Service(driver_program), options=options) as driver:
        driver.set_script_timeout(PATIENCE_SECONDS)
        yield Page(driver)


def all_of(topic):
    """A condition on a list of words."""
    return lambda words: len(words) >= 5 and set(words[:5]) <= set(topics.WORDS[topic])
