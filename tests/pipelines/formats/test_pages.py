"""Markdown and HTML: their titles, their text, and their links to each other."""

import bz2
import gzip
import lzma

import dumps
import pytest
from topics import articles, lines

NOTES = {
    "README.md": "# Field notes\n\nStart with [the otter](animals/otter.md#diet) or [[reed BED]].\n",
    "animals/otter.md": (
        "---\ntitle: 'Otter: a hunter'\ntags: [mammals, rivers]\naliases:\n  - Lutra\n---\n"
        "## Diet\n\nIt *hunts* in the\n[reeds](../places/Reed%20Bed.md), &amp; [elsewhere](https://example.org/otter.md).\n\n"
        "| Prey | Share |\n|---|---|\n| Eel | ![chart](eel.png) |\n\nNo <script> hides this.\n"
    ),
    "places/Reed Bed.md": "Home of [[Lutra|otters]]. See [the log](../log.txt) and [the site](/site/).\n",
    "log.txt": "Rain.",
    "site/index.html": (
        "<!DOCTYPE html><TITLE>The\n site</TITLE><meta name=keywords content='web, rivers'><style>p {}</style>"
        "<nav><a href=../README.html>Menu</a></nav><h1>Wel<b>come</b></h1><p>Caf&eacute;<p>open<!-- not -->"
        "<script>hidden('<svg>')</script><script src=a.js /><pre>a\nb</pre>"
        "<table><svg><select><title><select><tr></svg><math><th><mi><select></math></table>"
    ),
    "site/sitemap.xml": "<urlset/>",
    "site/font.ttf": b"\x00\x01\xd8\x00\xd8\x00",
}
#: Each file's title, its text, and its tags.
SHOWN = {
    "README.md": ("Field notes", "Field notes\nStart with the otter or reed BED.", []),
    "animals/otter.md": (
        "Otter: a hunter",
        "Diet\nIt hunts in the reeds, & elsewhere.\nPrey\nShare\nEel\nNo <script> hides this.",
        ["mammals", "rivers"],
    ),
    "places/Reed Bed.md": ("Reed Bed", "Home of otters. See the log and the site.", []),
    "site/index.html": ("The site", "Welcome\nCafé\nopen\na\nb\nweb, rivers", ["rivers", "web"]),
}
LINKS = 6


@pytest.fixture(scope="module")
def notes(read):
    return read(NOTES, "--strict")


def test_a_folder_of_pages_gives_their_links(notes):
    assert (notes["articles"], notes["links"]) == (5, LINKS)
    assert "skipping site/font.ttf and 1 more" in notes["said"]


@pytest.mark.parametrize("path", SHOWN)
def test_a_page_gives_its_title_its_text_and_its_tags(freshet, notes, path):
    page = freshet.json("show", notes["store"], "--id", path)
    assert (page["title"], page["text"], sorted(page["tags"])) == SHOWN[path]


SAVINGS = {
    "Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "CR": lambda text: text.replace("\n", "\r"),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_the_way_that_pages_were_saved_leaves_no_trace(read, notes, saving):
    saved = {path: SAVINGS[saving](NOTES[path]) for path in SHOWN}
    assert read(NOTES | saved, "--strict")["fingerprint"] == notes["fingerprint"]


def test_a_link_outlasts_a_new_title_of_its_target(freshet, notes, read):
    renamed = read(NOTES | {"README.md": NOTES["README.md"].replace("Field", "Old")})
    report = freshet.json("ingest", renamed["store"], notes["store"].with_name("corpus"), "--prune")
    assert (report["stored"], report["links"], report["fingerprint"]) == (1, LINKS, notes["fingerprint"])


FRONT_PAGES = {"README.md": "# About this dump", "index.html": "<p>Its files"}
DUMP = lines(articles(3))


@pytest.mark.parametrize(
    ("content", "count"),
    [
        (FRONT_PAGES | {"dump.jsonl": DUMP}, 3),
        (FRONT_PAGES | {"part-1": DUMP}, 3),
        (FRONT_PAGES | {"dump.jsonl": DUMP, "notes/index.md": "One", "notes/a.md": "Two"}, 5),
        (dumps.tar(FRONT_PAGES | {"dump.jsonl": DUMP}), 3),
        (FRONT_PAGES | {"style.css": "p {}"}, 2),
    ],
    ids=["a dump", "a dump of any name", "a dump and notes", "an archive", "no dump"],
)
def test_a_front_page_is_passed_over_only_beside_a_corpus(read, content, count):
    assert read(content, "--strict")["articles"] == count


def test_a_web_page_in_place_of_a_dump_is_refused(freshet, read, tmp_path):
    page = "<!doctype html><title>404</title>Not found"
    assert read(page)["articles"] == 1
    assert "web page" in read(page, name="dump.xml.bz2", status=1)["said"]
    assert "--format html" in freshet.run("ingest", tmp_path, "-", stdin=page, status=1).stderr
    assert freshet.json("ingest", tmp_path, "-", "--format", "html", stdin=page)["articles"] == 1


STRAYS = {
    "NEWS.gz": gzip.compress(b"[1.0] Now with otters"),
    "changelog.Debian.bz2": bz2.compress(b"Otters"),
    "copyright": "Otters",
    "source.tar.xz": lzma.compress(b"Otters"),
}
SETTINGS = {
    "_category_.json": '{"label": "A", "link": {"text": "B"}}',
    "pom.xml": "<project/>",
    "a.log.gz": STRAYS["NEWS.gz"],
}


@pytest.mark.parametrize(
    ("content", "count"),
    [
        (STRAYS | {"index.html": "<p>One"}, 1),
        (STRAYS | SETTINGS | {"index.md": "One", "a.md": "Two"}, 2),
        (STRAYS | {"a.md": "One", "rows.gz": gzip.compress(DUMP.encode())}, 4),
        ({"NEWS.gz": STRAYS["NEWS.gz"], "a.txt": "One"}, 1),
        (dumps.tar({"NEWS.gz": STRAYS["NEWS.gz"], "a.md": "One"}), 1),
    ],
    ids=["a package", "a site", "a corpus", "texts", "an archive"],
)
def test_a_stray_file_among_pages_gets_a_warning(read, content, count):
    info = read(content)
    assert (info["articles"], info["bad"]) == (count, 0) and "NEWS.gz" in info["said"]


@pytest.mark.parametrize("files", [{"a.md": "One", "rows.jsonl.gz": None}, {"README.md": "One", "part-1.gz": None}])
def test_a_damaged_corpus_is_no_stray_file(read, files):
    files = {path: content or gzip.compress(b"Not found") for path, content in files.items()}
    assert "the format is unknown" in read(files, status=1)["said"]


def tag_with(attributes):
    return "<p " + " ".join(f"a{number}" for number in range(attributes)) + ">Text"


def test_a_page_that_cannot_be_read_is_named_and_costs_no_other(read):
    bad = {
        "a.md": ("---\ntitle: [open\n---\nText", "not valid YAML"),
        "a2.md": ("+++\ntitle = open\n+++\nText", "not valid TOML"),
        "a3.md": ("|a" * 100 + "\n" + "|---" * 100 + "\na" * 1000, "far more columns"),
        "b.html": (b"<meta charset=utf-8>Caf\xe9", "not UTF-8"),
        "b2.html": (b"<meta charset=none>Caf\xe9", "not UTF-8"),
        "b3.html": (b"<meta charset=shift_jis>Caf\xe9 au lait", "not in the encoding that it declares"),
        "c.html": (tag_with(1001), "limit of 1000 attributes"),
        "d.html": (tag_with(1_000_000), "limit of 1000 attributes"),
    }
    info = read({path: content for path, (content, _) in bad.items()} | {"e.md": "---\nA rule, and prose.\n---\n"})
    assert (info["articles"], info["bad"]) == (1, len(bad))
    for (path, (_, cause)), warning in zip(bad.items(), info["said"].splitlines(), strict=False):
        assert path in warning and cause in warning


def test_only_a_page_whose_markup_would_not_fit_the_memory_stops_the_ingest(read):
    assert read("<font>a " * 400_000, "--memory", "128M", name="a.html")["articles"] == 1
    assert "needs --memory" in read("**a** b " * 400_000, "--memory", "128M", name="a.md", status=1)["said"]
