"""The explorer in headless Chromium."""

import gzip
import itertools
import random
import resource
import shlex
import signal
import string
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import dumps
import pytest
import topics
from browser import BOXES, VISIBLE, Keys, all_of, chromium, webdriver
from faulty_proxy import FaultyProxy
from pipelines.follow.following import EAGER, SMALL
from pipelines.follow.mock_wiki import MockWiki
from served import PATIENCE_SECONDS, ingesting, running, serving

MARKUP = "<img src=x onerror=document.title='run'><b>bold</b>"
LONG_TITLE = "A list of the longest rivers, creeks and streams in the Donaudampfschifffahrtsgesellschaftskapitän's care"
PARAGRAPH = "The otter and the beaver watched a salmon.\nA heron stood in the reeds of the delta after the flood."
PASSAGE = "At last Zoë 😀 saw a puffin on the cliff."
LOG_BOOK = "Zoë's log 🌊 is dull and the sea is grey.\n" * 60
ODD_TAG = ' walruses, "seals" & 😀 '
LONG_WORDS = "electromagnetism telecommunications photosynthesis thermodynamics crystallography radioactivity"
ODD_RECORDS = [
    {"id": 9000, "title": MARKUP, "text": f"axolotl violin piano {MARKUP}", "tags": [MARKUP]},
    {"id": "nameless", "text": "A narwhal and a narwhal met an otter."},
    {"id": 9002, "title": LONG_TITLE, "text": PARAGRAPH, "tags": ["Lists"]},
    {"id": 9003, "title": "Zoë's café", "text": "Zoë 😀 served gâteau to a walrus.", "tags": ["Lists", ODD_TAG]},
    {"id": 9004, "title": "Voyage", "text": f"{LOG_BOOK}{PASSAGE}\n{LOG_BOOK}A gannet dived in 1914 and 1918."},
    *(
        {"id": 9010 + i, "title": word, "text": f"{LONG_WORDS}. " * 3, "tags": ["Long"]}
        for i, word in enumerate(LONG_WORDS.split())
    ),
    *({"id": 9100 + i, "text": "C++ and Java compile code. Java and C++ link code. " * 3} for i in range(5)),
]
NEIGHBORS, CENTRE, PICKED = "#neighbors li button", ".map .centre", ".sentence [aria-pressed=true]"
HITS = "#hits li > button"
#: Of the typing, after which the history has a new step.
PAUSE_SECONDS = 1.5


@pytest.fixture(scope="module")
def browser():
    with chromium() as page:
        yield page


@pytest.fixture
def page(browser):
    browser.resize(1280)
    yield browser
    browser.driver.get("about:blank")
    assert [entry for entry in browser.driver.get_log("browser") if entry["source"] != "network"] == []


@pytest.fixture(scope="module")
def server(freshet, tmp_path_factory):
    """Of a settled store. It is the writer, and so has a flow graph."""
    store = tmp_path_factory.mktemp("explorer") / "store"
    tagged = [record | {"tags": record["title"].split()[:1]} for record in topics.articles(200)]
    freshet.ingest(store, tagged + ODD_RECORDS)
    with serving(freshet, store, "--writable") as server:
        yield server


@pytest.fixture
def proxy(server):
    with FaultyProxy(server.port) as proxy:
        yield proxy


def saying(words):
    return lambda texts: any(words in text for text in texts)


def test_what_is_typed_without_a_pause_is_one_step(page, server):
    page.open(server.url, word="otter")
    steps, start = page.run("return navigation.entries().length"), time.monotonic()
    page.type("word", "astronaut")
    # A busy machine may pause between two keys.
    pauses = (time.monotonic() - start) // PAUSE_SECONDS
    assert 1 <= page.run("return navigation.entries().length") - steps <= 1 + pauses


def test_back_returns_to_the_last_word(page, server):
    page.open(server.url, word="otter")
    page.paste("word", "rocket")
    page.choose(".map button", "comet")
    page.wait_for(CENTRE, ["comet"])
    # The pointer may rest on the new centre.
    webdriver.ActionChains(page.driver, duration=0).move_to_element(page.find(CENTRE)).perform()
    assert page.find(CENTRE).value_of_css_property("background-color") == "rgba(230, 240, 248, 1)"
    for word in ("rocket", "otter"):
        page.driver.back()
        page.wait_for(CENTRE, [word])
        assert page.value("word") == word


def test_a_replaced_text_or_a_pause_ends_a_step_and_each_step_has_its_title(page, server):
    page.open(server.url)
    for word in ("bank", "coin", "violin"):
        page.paste("word", word)
    time.sleep(PAUSE_SECONDS + 0.1)
    page.press("s")
    assert page.driver.title == "Words near violins – freshet"
    for word in ("violin", "coin", "bank"):
        page.driver.back()
        page.wait_for(CENTRE, [word])
        assert page.driver.title == f"Words near {word} – freshet"
    page.paste("search", "otter")
    assert page.driver.title == "Search: otter – freshet"


def test_the_address_gives_the_same_view_afresh_and_in_an_open_tab(page, server):
    def view():
        page.rest()
        return page.texts(f"label:has(:checked), {PICKED}, .ranking li, .chips button, .pager span"), [
            *map(page.value, BOXES)
        ]

    page.open(server.url, word="coin", sentence="The bright student solved it.", search="otter")
    first, first_address = view(), page.driver.current_url
    page.choose("fieldset label", "corpus alone")
    page.choose(".sentence button", "student")
    page.choose(".pager button", "Next results")
    page.choose(HITS)
    chosen, address = view(), page.driver.current_url
    assert page.texts(f"label:has(:checked), {PICKED}") == ["corpus alone", "student"]
    assert "Page 2" in chosen[0] and page.value("title").startswith("River")

    page.load(address)
    assert view() == chosen
    page.driver.get(first_address)
    page.wait_for(PICKED, ["bright"])
    assert view() == first


@pytest.mark.parametrize(("fault", "message"), [("drop", "does not answer"), ("502", "failed with status 502")])
def test_a_failed_request_hides_the_old_answer_and_is_made_again(page, proxy, fault, message):
    page.open(proxy.url, word="violin")
    page.wait_for("#state", ["settled"])
    proxy.faults["/v1/neighbors"] = fault
    page.type("word", "rocket")
    page.wait_for("#neighbors .note", saying(message))
    assert page.texts(f"{NEIGHBORS}, .map button") == []
    proxy.faults.clear()
    page.wait_for(NEIGHBORS, all_of("Space"))
    assert page.texts("#neighbors .note") == [""]


def test_a_hanging_request_is_told_of_and_its_late_answer_changes_nothing(page, proxy):
    page.open(proxy.url, sentence="They bought a coin.")
    old = page.find(".instead button")
    proxy.faults["/v1/substitute"] = "hang"
    page.type("sentence", "A big coin.")
    page.run("arguments[0].click()", old)
    page.wait_for("#substitutes .note", saying("has not answered yet. Try again"))
    assert page.value("sentence") == "A big coin." and page.texts("#substitutes .answer button") == []

    proxy.faults.clear()
    page.click("#substitutes .note button", "Try again")
    page.wait_for(".sentence", ["A big coin."])
    page.paste("sentence", "A clever pupil.")
    page.rest()
    substitutes = page.wait_for(".instead button")
    proxy.release()
    assert proxy.late_answer.wait(PATIENCE_SECONDS)
    assert page.texts(PICKED) == ["clever"] and page.texts(".instead button") == substitutes


def test_a_suspended_server_and_a_store_that_has_moved_are_told_apart(freshet, page, tmp_path):
    freshet.ingest(tmp_path / "store", topics.articles(20), *SMALL)
    with serving(freshet, tmp_path / "store") as server:
        page.open(server.url)
        page.wait_for("#state", ["settled"])
        server.process.send_signal(signal.SIGSTOP)
        page.wait_for(".warning #state", ["the server does not answer"])
        server.process.send_signal(signal.SIGCONT)
        page.wait_for("#state", ["settled"])

        (tmp_path / "store").rename(tmp_path / "elsewhere")
        error = server.client().call("GET", "/v1/flow").json["error"]
        page.wait_for(".warning #meaning", saying(error[1:]))


def test_the_servers_words_are_the_ones_to_pick(page, server):
    text = "Zoë 😀 wrote C++ code."
    page.open(server.url, sentence=text)
    assert page.texts(".sentence button") == ["Zoë", "wrote", "C++", "code"]
    page.choose(".sentence button", "C++")
    answer = server.client().ask("/v1/substitute", {"text": text.replace("C++", "[C++]"), "n": 8})
    assert page.texts(".instead button") == [result["word"] for result in answer["results"]] != []


def test_the_mark_stays_on_its_word_and_a_substitute_can_be_undone(page, server):
    page.open(server.url, sentence="She is a bright student.")
    page.choose(".sentence button", "student")
    page.run("arguments[0].focus(); arguments[0].setSelectionRange(16, 16)", page.find("#sentence"))
    page.press("shy ")
    page.wait_for(".sentence", ["She is a bright shy student."])
    assert page.texts(PICKED) == ["student"]

    page.choose(".sentence button", "bright")
    assert all_of("School")(page.texts(".near button"))
    after_an = next(each for each in page.texts(".instead button") if each[0] in "aei")
    page.choose(".instead button", after_an)
    assert page.value("sentence") == f"She is an {after_an} shy student." and page.texts(PICKED) == [after_an]
    page.choose(".undo")
    assert page.value("sentence") == "She is a bright shy student." and page.texts(PICKED) == ["bright"]


def test_a_sentence_pasted_over_another_has_one_marked_word(page, server):
    page.open(server.url, sentence="A bright student solved the hard problem.", mark="2-8")
    page.paste("sentence", "A boy kicked the ball over the fence.")
    page.rest()
    assert page.texts(PICKED) == ["boy"]


def test_a_double_click_takes_one_substitute(page, server):
    page.open(server.url, sentence="They bought a coin.")
    first = page.texts(".instead button")[0]
    page.double_click(".instead button")
    assert page.value("sentence") == f"They {first} a coin."


def test_a_substitute_of_two_words_is_replaced_whole(page, server):
    page.open(server.url, sentence="They solved the problem.")
    phrase = next(each for each in page.texts(".instead button") if " " in each)
    page.choose(".instead button", phrase)
    assert page.texts(PICKED) == phrase.split()
    successor = page.texts(".instead button")[0]
    page.choose(".instead button", successor)
    assert page.value("sentence") == f"They {successor} the problem."


def test_an_empty_box_has_a_hint_and_a_word_without_a_vector_has_plain_words(page, server):
    page.open(server.url, sentence="A bright student.", word="narwhal")
    [note] = page.texts("#neighbors .note span")
    assert "occurs only 2 times" in note and "--" not in "".join(page.texts(".note"))
    page.choose("#neighbors .note button", "Guess its meaning")
    assert page.texts(CENTRE) == ["narwhal"] and saying("a guess")(page.texts("#neighbors .note"))

    page.type("word", "violin concert")
    page.wait_for(CENTRE, ["violin concert"])
    assert set(" ".join(page.texts(NEIGHBORS)[:3]).split()) <= set(topics.WORDS["Music"])

    page.type("word", "violim")
    page.choose("#neighbors .note button", "violin")
    assert page.texts(CENTRE) == ["violin"]

    page.type("sentence", "")
    page.wait_for("#substitutes .note", saying("Type a sentence"))
    assert page.texts(".sentence") == []


def test_a_phrase_with_a_typo_has_a_note_and_a_suggestion(page, server):
    page.open(server.url, word="violim concert", left="Music")
    for card in ("#neighbors", "#tagged"):
        page.wait_for(f"{card} .note", saying('leaves out "violim"'))
    page.choose("#neighbors .note button", "violin concert")
    assert page.texts(CENTRE) == ["violin concert"] and page.texts("#neighbors .note") == [""]


@pytest.mark.parametrize("width", [320, 1280])
def test_no_label_on_the_map_covers_another(page, server, width):
    page.resize(width)
    page.open(server.url, word="photosynthesis")
    labels = page.run("return [...document.querySelectorAll('.map button')].map(e => e.getBoundingClientRect())")
    assert len(labels) > 10
    for a, b in itertools.combinations(labels, 2):
        assert a["right"] <= b["left"] or b["right"] <= a["left"] or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]


def test_a_words_neighbours_in_two_tags_are_side_by_side(page, server):
    page.open(server.url, word="quokka", left="River")
    page.click("#right")
    page.choose("#tagged [role=option] bdi", "Space")
    for place, tag in enumerate(["River", "Space"], 1):
        answer = server.client().ask(f"/v1/neighbors?word=quokka&tag={tag}&n=9")
        side = f"#tagged .comparison > div:nth-of-type({place})"
        assert page.texts(f"{side} button") == [result["word"] for result in answer["results"]] != []
        assert page.texts(f"{side} h3") == [f"From {answer['occurrences']} uses"]
    page.paste("word", "otter")
    page.wait_for("#tagged .note", saying('in no article tagged "Space"'))
    assert all_of("River")(page.texts("#tagged li button"))


def test_a_word_has_senses_with_examples(page, server):
    page.open(server.url, word="otter")
    senses = server.client().ask("/v1/senses?word=otter&n=5")["senses"]
    assert page.texts("#senses q") == [sense["example"].strip() for sense in senses] != []
    page.choose("#senses li button", senses[0]["words"][0])
    assert page.value("word") == senses[0]["words"][0]


def test_a_search_marks_its_matches_and_leads_to_an_article_and_its_tags(page, server):
    page.open(server.url, search="walrus gâteau")
    assert page.texts("#hits li:first-child mark") == ["gâteau", "walrus"]
    page.choose(HITS, "Zoë's café")
    assert page.texts(".reading p") == ["Zoë 😀 served gâteau to a walrus."]
    page.choose(".tags button", "Lists")
    page.type("search", "otter")
    page.wait_for(HITS, [LONG_TITLE])


def test_tags_are_offered_and_a_filter_is_told_of_and_can_be_cleared(page, server):
    options = "#hits [role=option]"
    page.open(server.url, search="otter")
    page.click("#tag")
    page.wait_for(options, lambda tags: "River40" in tags and "Lists2" in tags)
    assert page.axe_violations() == []
    page.press("mu")
    page.wait_for(options, ["Music40"])
    page.wait_for("#hits .note", saying('No article is tagged "mu"'))
    page.press(Keys.DOWN, Keys.ENTER)
    page.wait_for("#hits .note span", ['Nothing was found in the articles tagged "Music".'])
    assert page.value("tag") == "Music" and page.texts(options) == []
    page.choose("#hits .tag-box button")
    assert page.value("tag") == "" and len(page.texts(HITS)) == 5


def test_a_tag_that_is_typed_and_then_chosen_is_one_step(page, server):
    page.open(server.url, search="violin", tag="River")
    page.find("#tag")
    page.paste("tag", "mu")
    page.wait_for("#hits [role=option] bdi", ["Music"])
    page.press(Keys.DOWN, Keys.ENTER)
    page.driver.back()
    page.wait_for("#hits .note span", ['Nothing was found in the articles tagged "River".'])
    page.driver.forward()
    page.wait_for(HITS)
    assert page.value("tag") == "Music"


def test_a_tag_keeps_its_spaces_and_punctuation(page, server):
    page.open(server.url, search="otter walrus")
    page.click("#tag")
    page.choose("#hits [role=option] bdi", ODD_TAG.strip())
    assert page.value("tag") == ODD_TAG and page.texts(HITS) == ["Zoë's café"]
    page.paste("tag", "Lists ")
    page.choose("#hits .note button", "Lists")
    assert len(page.texts(HITS)) == 2


def test_a_correction_is_above_the_results(page, server):
    page.open(server.url, search="violim")
    assert (
        page.find("#hits .note span", 'Searched for "violin" in place of "violim".').rect["y"]
        < page.find(HITS).rect["y"]
    )


def test_next_twice_gives_the_third_page_and_keeps_the_focus(page, server):
    page.open(server.url, search="otter")
    page.double_click(".pager button", "Next results")
    third = server.client().ask("/v1/search?text=otter&offset=10&n=5")["results"]
    assert page.texts(HITS) == [hit["title"] for hit in third] and page.texts(".pager span") == ["Page 3"]
    assert page.driver.switch_to.active_element.text == "Next results"


def test_a_cut_off_answer_says_so_and_a_new_one_starts_at_its_top(page, server):
    page.resize(320)
    page.open(server.url, search="otter")
    pane = page.find("#hits .more")
    page.run("arguments[0].scrollIntoView({block: 'center'})", pane)
    strip = webdriver.ActionChains(page.driver, duration=0).move_to_element_with_offset(
        pane, 0, pane.rect["height"] / 2 - 9
    )
    strip.click().perform()
    assert pane.get_property("scrollTop") > 0
    page.run("arguments[0].scrollTop = 1e6", pane)
    page.wait_for("#hits .more", [])
    page.paste("search", "violin")
    page.rest()
    assert pane.get_property("scrollTop") == 0 and page.texts("#hits .more")


@pytest.mark.parametrize("width", [390, 1280])
def test_a_search_result_opens_at_its_passage(page, server, width):
    page.resize(width)
    page.open(server.url, search="puffin")
    assert page.texts("#hits mark") == ["puffin"]
    page.choose(HITS, "Voyage")
    assert saying(PASSAGE)(page.texts(".reading mark")) and page.in_sight(".reading mark")
    assert page.find(".reading").rect["height"] > 350
    page.run("arguments[0].scrollTop = 0", page.find(".reading"))
    page.choose(HITS, "Voyage")
    assert page.in_sight(".reading mark")

    page.paste("search", "puffin gannet")
    passages = page.wait_for("#hits .remark button", saying("gannet"))
    assert len(passages) == 2
    for passage in passages:
        page.choose("#hits .remark button", passage)
        assert page.texts(".reading mark") == [passage] and page.in_sight(".reading mark")


def test_a_search_result_links_to_its_page_on_the_wiki(freshet, page, tmp_path):
    pages = [dumps.page({"id": 1, "title": "Reeds & marsh?", "text": "The kingfisher passes."})]
    freshet.run("ingest", tmp_path, "-", *SMALL, stdin=dumps.xml(pages, base="https://wiki.test/wiki/Main_Page"))
    with serving(freshet, tmp_path) as server:
        page.open(server.url, search="kingfisher")
        assert page.find("#hits a", "On the wiki").get_property("href") == "https://wiki.test/wiki/Reeds_%26_marsh%3F"


def test_a_store_without_tags_or_links_shows_neither(freshet, page, tmp_path):
    freshet.ingest(tmp_path, [record | {"links_out": []} for record in topics.articles(20)], *SMALL)
    with serving(freshet, tmp_path) as server:
        page.load(server.url)
        page.wait_for("#article li")
        assert page.texts("#tagged, .tag-box") == [] and page.texts(".related h3") == ["By words"]


def test_a_link_with_only_an_id_opens_that_article(page, server):
    page.load(f"{server.url}#id=9003")
    page.wait_for("#concepts li")
    page.wait_for(".reading h3", ["Zoë's café"])
    assert page.value("title") == "Zoë's café" and page.in_sight(".reading h3")
    page.load(f"{server.url}#id=404404")
    page.wait_for("#article .note", saying("No article has the id"))
    assert page.driver.title == "Article 404404 – freshet"


def test_an_article_that_is_deleted_and_posted_anew_is_found_by_its_title(freshet, page, tmp_path):
    freshet.ingest(tmp_path, topics.articles(5), *SMALL)
    with serving(freshet, tmp_path, "--writable") as server:
        page.open(server.url, id=1)
        assert server.client().call("DELETE", "/v1/articles/1").status == 200
        page.wait_for("#article .note", saying('Unknown title "Music 1"'))
        assert server.client().post_articles([{"id": 77, "title": "Music 1", "text": "Anew."}]).status == 200
        page.wait_for(".reading p", ["Anew."])


def test_search_is_a_few_keys_away_and_a_shared_link_opens_there(page, server):
    page.resize(390)
    page.load(server.url)
    page.wait_for("#concepts li")
    page.press(Keys.TAB * 4, Keys.ENTER, "walrus")
    page.wait_for(HITS, ["Zoë's café"])
    assert page.in_sight(HITS)
    page.press(Keys.TAB)
    page.load(page.driver.current_url)
    page.wait_for("#tagged li")
    assert page.in_sight(HITS, "Zoë's café")


def test_numbers_have_no_concepts_but_can_be_searched_for(page, server):
    page.open(server.url, text="1914 1918")
    assert saying("numbers")(page.texts("#concepts .note"))
    page.choose("#concepts .note button", "Search for it")
    assert page.texts(HITS) == ["Voyage"]


def test_a_concept_leads_to_its_article_even_without_a_title(page, server):
    page.open(server.url, text="a merchant and his coin")
    assert "merchant" in page.texts("#concepts .remark")[0]
    page.choose("#concepts li button")
    assert [title[:6] for title in page.texts(".comparison button")] == ["Market"] * 12
    page.type("text", "narwhal")
    page.choose("#concepts li button", "Untitled, id nameless")
    assert page.texts(".reading p") == ["A narwhal and a narwhal met an otter."]


def test_markup_shows_as_text_and_nothing_is_loaded_from_elsewhere(page, server):
    page.open(server.url, word=MARKUP, sentence=MARKUP, text="axolotl", search="axolotl", title=MARKUP)
    for part in (".sentence", "#concepts li button", HITS, ".reading h3", ".tags button", "#senses bdi"):
        assert page.texts(part)[0] == MARKUP
    assert (
        page.texts("main img, .card b:not(#senses li > b)") == []
        and page.driver.title == f"Words near {MARKUP} – freshet"
    )
    loaded = page.run("return performance.getEntriesByType('resource').map(entry => entry.name)")
    assert loaded and all(address.startswith(server.url) for address in loaded)


def test_the_examples_are_all_answered_and_typing_replaces_one(page, server):
    page.load(server.url)
    page.wait_for("[data-status=answered]", lambda cards: len(cards) == 7)
    assert page.texts(PICKED) == ["hard"]
    assert page.texts(".instead button") and page.texts("#concepts li") and page.texts(".comparison li")
    page.click("#word")
    page.press("coin")
    assert page.value("word") == "coin"


@pytest.mark.parametrize("width", [320, 390, 1024, 1280])
def test_all_can_be_read_and_axe_finds_nothing(page, server, width):
    page.resize(width)
    view = {"sentence": "A bright student.", "text": PARAGRAPH, "search": "heron delta", "title": LONG_TITLE}
    page.open(server.url, word="crystallography", left="Long", **view)
    page.wait_for(".stage")
    assert LONG_TITLE in page.texts("#concepts li button") and all(page.texts("#concepts .remark"))
    assert page.cut_texts() == [] and page.broken_words() == []
    assert page.run("return document.documentElement.scrollWidth") <= width
    assert page.axe_violations() == []


def test_the_keyboard_reaches_every_control_and_enter_keeps_the_focus(page, server):
    page.resize(390)
    page.open(server.url, word="otter", sentence="A bright student.", text="walrus", search="walrus", id=9003)
    page.run("window.reached = new Set(); addEventListener('focusin', (event) => reached.add(event.target))")
    page.wait_for("#tagged")
    page.driver.find_element("css selector", "nav button").send_keys("")
    controls = "button, a, textarea, input:not([type=radio]), :checked, .reading"
    page.press(Keys.TAB * (len(page.texts(controls)) + 2))
    missed = f"return {VISIBLE}.filter(e => !reached.has(e)).map(e => e.outerHTML)"
    assert page.run(missed, controls) == []

    for result, place in [
        (NEIGHBORS, "#neighbors"),
        (".instead button", "#substitutes"),
        (HITS, "#article"),
        (".comparison button", "#article"),
    ]:
        page.tab_to(result)
        page.press(Keys.ENTER)
        page.rest()
        assert page.has_focus(f"{place} :focus-visible:not(.gone, .gone *)")


def test_back_from_an_article_takes_the_keyboard_to_the_results(page, server):
    page.open(server.url, search="walrus", at="hits")
    page.tab_to(HITS)
    page.press(Keys.ENTER)
    page.wait_for(".reading h3")
    page.driver.back()
    page.wait_for("#article .note", saying("Type a title"))
    page.press(Keys.TAB)
    assert page.has_focus(HITS)


def test_the_graph_has_the_servers_stages_and_edges(page, server):
    page.open(server.url)
    stages = server.client().ask("/v1/flow")["stages"]
    page.wait_for(".stage h3", lambda names: sorted(names) == sorted(stage["name"] for stage in stages))
    drawn = page.run("""
        const origin = document.querySelector(".graph").getBoundingClientRect();
        const stageAt = ({x, y}, dx) =>
          document.elementFromPoint(origin.x + x + dx, origin.y + y).closest(".stage").querySelector("h3").textContent;
        return [...document.querySelectorAll(".graph > svg path")].map((edge) =>
          [stageAt(edge.getPointAtLength(0), -4), stageAt(edge.getPointAtLength(edge.getTotalLength()), 4)]);""")
    assert sorted(drawn) == sorted([feeder, stage["name"]] for stage in stages for feeder in stage["after"])
    assert (page.texts("#counters dt") + page.texts(".unit")).count("tokens") == 1


def test_the_api_page_has_every_route_with_an_example_that_works(page, server):
    page.resize(390)
    page.open(server.url)
    page.click("footer a", "API")
    paths = server.client().ask("/openapi.json")["paths"]
    page.wait_for(".route h2", lambda names: {name.split()[-1] for name in names} == set(paths))
    examples = page.texts(".example a")
    assert {example.split("?")[0] for example in examples} == {path for path in paths if "get" in paths[path]}
    assert [example for example in examples if server.client().call("GET", example).status != 200] == []
    page.click(".example a", "/v1/info")
    page.wait_for(".route pre", saying('{\n  "articles": 216,\n'))
    assert page.cut_texts() == [] and page.axe_violations() == []


def test_the_page_fills_as_a_corpus_streams_in_and_leaves_the_users_box_alone(freshet, page, tmp_path):
    with ingesting(freshet, tmp_path, *SMALL) as server:
        page.load(server.url)
        page.wait_for("#state", ["waiting for articles"])
        page.click("#word")
        server.feed(topics.articles(1))
        page.wait_for("#counters div", saying("article1"))
        page.wait_for(".stage p", lambda figures: "1 record" in figures)

        server.feed(topics.articles(199, first=2))
        page.wait_for("#flow .moving .unit", lambda units: any(unit.endswith("/s") for unit in units))
        page.wait_for("#concepts li")
        page.press("violin")
        page.wait_for(NEIGHBORS, all_of("Music"))
        assert page.value("word") == "violin"

        music = [record for record in topics.articles(1000, first=201) if record["title"].startswith("Music")]
        server.feed({**record, "text": record["text"].replace("drum", "narwhal")} for record in music)
        page.wait_for(NEIGHBORS, lambda words: "narwhal" in words)
        page.wait_for(".map button", lambda words: "narwhal" in words)
        page.driver.get("about:blank")


def test_epochs_take_neither_the_focus_nor_a_click_and_move_no_card(freshet, page, tmp_path):
    def pass_an_epoch(records):
        assert server.client().post_articles(records).status == 200
        epoch = server.client().ask("/v1/info")["epoch"]
        page.wait_for("#counters dd", lambda figures: figures[-1] == str(epoch))

    def about_walruses(number, count):
        return {"id": number, "title": f"Walrus {number}", "text": "walrus " * count + "otter"}

    def card_places():
        return page.run("return [...document.querySelectorAll('.card')].map(e => [e.offsetTop, e.offsetHeight])")

    freshet.ingest(tmp_path, [*topics.articles(50), about_walruses(1000, 1)], *SMALL)
    with serving(freshet, tmp_path, "--writable") as server:
        page.open(server.url, word="violim", sentence="They bought a coin.", text="walrus")
        page.wait_for(".stage")
        places = card_places()
        for number, control in enumerate(["#neighbors .note button", ".instead button", "#concepts li button"], 1001):
            page.tab_to(control)
            focused = page.driver.switch_to.active_element
            pass_an_epoch([about_walruses(number, 2 ** (number - 1000))])
            page.find("#concepts li button", f"Walrus {number}")
            assert page.driver.switch_to.active_element == focused
        pass_an_epoch([{"id": int(focused.text.split()[1]), "deleted": True}])
        page.wait_for("#concepts .gone button", [focused.text])
        assert page.driver.switch_to.active_element == focused and card_places() == places

        pressed = page.find("#concepts li button", "Walrus 1000")
        webdriver.ActionChains(page.driver, duration=0).click_and_hold(pressed).perform()
        pass_an_epoch([about_walruses(number, 20) for number in range(2000, 2010)])
        webdriver.ActionChains(page.driver, duration=0).pause(0.5).release().perform()
        page.wait_for(".reading h3", ["Walrus 1000"])


class HalvedDownload(BaseHTTPRequestHandler):
    """Sends half of the server's `content`, and the rest once its `resume` is set."""

    def do_GET(self):
        content = self.server.content
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[: len(content) // 2])
        self.server.resume.wait(PATIENCE_SECONDS)
        self.wfile.write(content[len(content) // 2 :])

    def log_message(self, *_):
        pass


def slow_to_settle():
    """Articles with so many words that the final vectors take long enough for a page to see them being computed."""
    chance = random.Random(1)
    words = ["".join(chance.choices(string.ascii_lowercase, k=7)) for _ in range(6000)]
    return [{"id": f"filler {i}", "text": " ".join(chance.choices(words, k=200))} for i in range(300)]


def test_an_ingest_from_a_url_is_shown_to_its_end_and_how_to_go_on(freshet, page, tmp_path):
    store = tmp_path / "Zoë's store"
    with HTTPServer(("127.0.0.1", 0), HalvedDownload) as mirror:
        mirror.content, mirror.resume = (
            topics.lines(topics.articles(200) + slow_to_settle()).encode(),
            threading.Event(),
        )
        threading.Thread(target=mirror.handle_request, daemon=True).start()
        url = f"http://127.0.0.1:{mirror.server_port}/dump.jsonl"
        with running(freshet, "ingest", store, url, "--serve", 0, "--threads", 1, "--dimensions", 600) as server:
            page.open(server.url, word="violin")
            page.wait_for("#progress", lambda shares: shares[0] in ("49% read", "50% read"))
            page.wait_for(NEIGHBORS, all_of("Music"))
            page.record("#state")
            mirror.resume.set()

    page.type("text", "violin")
    page.wait_for("#concepts .note", saying("does not answer"))
    assert page.recorded()[-2:] == ["settling", "finished"]
    assert page.texts("#flow .moving") == [] and not saying("/s")(page.texts(".unit"))
    settled = freshet.json("neighbors", store, "violin", "-n", 14)["results"]
    assert page.texts("#neighbors li") == [f"{each['word']}{each['score']:.2f}" for each in settled]

    with running(freshet, *shlex.split(page.texts("#meaning code")[0])[1:]):
        page.wait_for("#state", ["settled"])
        page.wait_for("#concepts li")


def test_an_ingest_that_fails_says_why(freshet, page, tmp_path):
    with ingesting(freshet, tmp_path, "--strict", *SMALL, status=1) as server:
        page.open(server.url)
        server.feed(topics.articles(3))
        page.wait_for("#counters dd", lambda figures: figures[:1] == ["3"])
        server.feed([{"id": 4, "text": 5}])
    assert page.texts(".warning #state") == ["the ingest failed"]
    assert saying("4")(page.texts("#meaning")) and saying("text")(page.texts("#meaning"))


def test_a_truncated_input_is_never_said_to_be_all_read(freshet, page, tmp_path):
    with ingesting(freshet, tmp_path, "--threads", 1, "--dimensions", 600, status=1) as server:
        page.open(server.url)
        page.wait_for("#state", ["waiting for articles"])
        page.record("#meaning")
        server.process.stdin.buffer.write(gzip.compress(topics.lines(slow_to_settle()).encode())[:-500])
    assert page.texts(".warning #state") == ["the ingest failed"] and saying("gzip")(page.texts("#meaning"))
    assert not saying("All is read")(page.recorded())
    assert page.texts("#counters dd")[0] == str(freshet.json("info", tmp_path)["articles"]) != "0"


def test_an_interrupted_ingest_says_so_and_offers_the_same_server(freshet, page, tmp_path):
    (tmp_path / "blocked words").write_text("piano\n")
    (tmp_path / "token").write_text("sesame\n")
    options = ["--writable", "--token-file", tmp_path / "token", "--allow-origin", "*", "--allow-host", "wiki.test"]
    options += ["--block", tmp_path / "blocked words"]
    with ingesting(freshet, tmp_path / "store", *SMALL, *options, status=1) as server:
        page.open(server.url)
        server.feed(topics.articles(20))
        page.wait_for("#counters dd", lambda figures: figures[:1] == ["20"])
        server.process.send_signal(signal.SIGINT)
        page.wait_for(".warning #state", ["the ingest was stopped"])
    command = ["freshet", "serve", tmp_path / "store", "--listen", f"127.0.0.1:{server.port}", *options]
    assert shlex.split(page.texts("#meaning code")[0]) == [str(word) for word in command]

    # On a phone, so long a message takes many lines of the bar at the top.
    page.resize(320)
    page.run("return new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
    page.click("nav button", "Search")
    assert page.in_sight("#search")


def test_an_ingest_that_cannot_write_says_why(freshet, page, tmp_path):
    with ingesting(freshet, tmp_path, *SMALL, status=1) as server:
        page.open(server.url)
        server.feed(topics.articles(3))
        page.wait_for("#counters dd", lambda figures: figures[:1] == ["3"])
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1000, 1000))
        server.feed(topics.articles(30, first=4))
    assert page.texts(".warning #state") == ["the ingest failed"] and saying("No space left")(page.texts("#meaning"))
    assert page.texts("#counters dd")[0] == "3"


def test_a_server_that_only_reads_does_not_vouch_for_the_writer(freshet, page, tmp_path):
    freshet.ingest(tmp_path, topics.articles(5), "--no-settle", *SMALL)
    with serving(freshet, tmp_path) as server:
        page.open(server.url)
        page.wait_for("#state", ["not settled"])


def test_a_followed_wikis_edit_appears(freshet, page, tmp_path):
    freshet.ingest(tmp_path, topics.articles(20), *SMALL)
    with MockWiki() as wiki:
        options = ["--wiki", wiki.api, *map(str, EAGER), "--since", "2026-01-01T00:00:00Z", "--serve", 0]
        with running(freshet, "follow", tmp_path, *options) as server:
            page.open(server.url, search="kingfisher")
            assert saying("Nothing was found")(page.texts("#hits .note"))
            wiki.put(99, "Marsh", "The kingfisher passes.")
            wiki.rows = [{"type": "new", "ns": 0, "title": "Marsh", "rcid": 1, "timestamp": "2026-01-01T00:00:59Z"}]
            page.wait_for(HITS, ["Marsh"])
            page.wait_for("#progress", saying("behind its wiki"))
