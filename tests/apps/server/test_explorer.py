"""The explorer in headless Chromium, during an ingest."""

import os
import shutil

import pytest
import topics
from served import PATIENCE_SECONDS, ingesting

webdriver = pytest.importorskip("selenium.webdriver")

MARKUP = "<img src=x onerror=document.title='run'><b>bold</b>"
QUIET = ["--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
OFFLINE = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


class Page:
    def __init__(self, driver):
        self.driver = driver

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(element => element.textContent)"
        return self.driver.execute_script(script, selector)

    def wait_for(self, selector, condition=bool):
        """Until the texts of the selected elements meet the condition."""
        from selenium.webdriver.support.wait import WebDriverWait

        WebDriverWait(self, PATIENCE_SECONDS, 0.1).until(lambda _: condition(self.texts(selector)), selector)
        return self.texts(selector)

    def click(self, selector, text):
        self.wait_for(selector, lambda texts: text in texts)
        next(each for each in self.driver.find_elements("css selector", selector) if each.text == text).click()

    def type(self, field, text):
        self.driver.find_element("id", field).send_keys(webdriver.Keys.CONTROL, "a", webdriver.Keys.NULL, text)

    def value(self, field):
        return self.driver.find_element("id", field).get_property("value")


@pytest.fixture(scope="module")
def page():
    browser, driver_program = shutil.which("chromium"), shutil.which("chromedriver")
    if not browser or not driver_program:
        pytest.skip("chromium and chromedriver are not installed")
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
    for flag in ["--headless", "--disable-gpu", "--force-prefers-reduced-motion", *QUIET, *OFFLINE, *sandbox]:
        options.add_argument(flag)
    with webdriver.Chrome(service=webdriver.chrome.service.Service(driver_program), options=options) as driver:
        driver.set_window_size(1400, 1200)
        yield Page(driver)


@pytest.fixture(scope="module")
def server(freshet, tmp_path_factory):
    with ingesting(freshet, tmp_path_factory.mktemp("explorer") / "store") as server:
        yield server


@pytest.fixture
def filled(page, server):
    """The page, freshly opened on a store with articles."""
    server.feed(topics.articles(200))
    page.driver.get(server.url)
    page.wait_for("#related li")
    return page


def all_of(topic):
    return lambda words: len(words) >= 5 and set(words[:5]) <= set(topics.WORDS[topic])


def test_the_page_fills_and_changes_as_the_corpus_streams_in(freshet, page, tmp_path):
    with ingesting(freshet, tmp_path) as server:
        page.driver.get(server.url)
        page.wait_for("#state", lambda texts: "connecting" not in texts)
        assert page.texts("#counters dd")[0] == "0"
        assert page.texts(".stage h3") == [stage["name"] for stage in server.client().ask("/v1/flow")["stages"]] != []

        server.feed(topics.articles(200))
        page.wait_for("#flow .moving .unit", lambda units: any(unit.endswith("/s") for unit in units))
        page.wait_for("#counters dd", lambda counts: counts[0] == "200")
        page.type("word", "violin")
        page.wait_for(".map .centre", lambda words: words == ["violin"])
        page.wait_for("#neighbors li button", all_of("Music"))

        music = [record for record in topics.articles(1000, first=201) if record["title"].startswith("Music")]
        server.feed({**record, "text": record["text"].replace("drum", "narwhal")} for record in music)
        page.wait_for("#neighbors li button", lambda words: "narwhal" in words)
        page.wait_for(".map button", lambda words: "narwhal" in words)
    page.wait_for("#state", lambda texts: texts == ["the server does not answer"])


def test_a_click_on_the_map_moves_to_that_word_and_the_address_keeps_it(filled):
    filled.type("word", "rocket")
    filled.wait_for("#neighbors li button", all_of("Space"))
    filled.click(".map button", "comet")
    filled.wait_for(".map .centre", lambda words: words == ["comet"])
    filled.driver.refresh()
    filled.wait_for(".map .centre", lambda words: words == ["comet"])


def test_a_misspelt_word_offers_the_right_one(filled):
    filled.type("word", "violim")
    filled.click("#neighbors .note button", "violin")
    filled.wait_for(".map .centre", lambda words: words == ["violin"])


def test_a_concept_leads_to_related_articles_with_and_without_links(filled):
    filled.type("text", "a merchant and his coin")
    titles = filled.wait_for("#concepts li button", lambda titles: titles and titles[0].startswith("Market"))
    assert "merchant" in filled.texts("#concepts .remark")[0]
    filled.click("#concepts li button", titles[0])
    filled.wait_for("#related li button", lambda found: [title[:6] for title in found] == ["Market"] * 16)
    assert filled.value("title") == titles[0]


def test_a_click_on_a_word_offers_substitutes_that_rewrite_the_sentence(filled):
    filled.type("sentence", "Zoë bought a coin.")
    filled.click(".sentence button", "bought")
    filled.click(".chips button", "purchased")
    assert filled.value("sentence") == "Zoë purchased a coin."


def test_markup_in_a_title_or_a_word_shows_as_text(filled, server):
    server.feed([{"id": 9000, "title": MARKUP, "text": "axolotl violin piano"}])
    filled.type("text", "axolotl")
    filled.click("#concepts li button", MARKUP)
    filled.type("word", MARKUP)
    filled.type("sentence", MARKUP)
    filled.wait_for("#neighbors .note", lambda notes: "<b>bold</b>" in notes[0])
    filled.wait_for(".sentence", lambda sentences: sentences == [MARKUP])
    assert filled.texts("main img, .card b") == []
    assert filled.driver.title == "freshet"


def test_it_fits_a_phone_and_loads_nothing_from_elsewhere(filled, server):
    phone = {"width": 375, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    filled.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    assert filled.driver.execute_script("return document.documentElement.scrollWidth") <= 375
    filled.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    loaded = filled.driver.execute_script("return performance.getEntriesByType('resource').map(entry => entry.name)")
    assert loaded and all(address.startswith(server.url) for address in loaded)
