"""What only a real MediaWiki shows: full replies, lost texts, restored revisions, and its own rules for titles."""

import os
import re
import time

import pytest
from following import SMALL, count, follow_once
from front import certificate_in, front_of
from mediawiki import MediaWiki

#: A reply holds 8 MiB by default. A smaller one fills in the same way, and sooner.
REPLY_BYTES = 50_000


@pytest.fixture(scope="module")
def wiki():
    with MediaWiki(language="tr", settings=f"$wgAPIMaxResultSize = {REPLY_BYTES};") as wiki:
        yield wiki


@pytest.fixture
def store(tmp_path):
    return tmp_path / "store"


def ago(hours=0, seconds=0):
    return time.strftime("%Y%m%d%H%M%S", time.gmtime(time.time() - 3600 * hours - seconds))


def test_a_link_takes_the_capital_of_the_wikis_language(freshet, wiki, store, tmp_path):
    wiki.change("edit", title="insan", text="Bir [[ırmak]] kıyısında yaşar.")
    wiki.change("edit", title="ırmak", text="Suyunu [[insan]] içer.")
    assert freshet.json("ingest", tmp_path / "dumped", wiki.dump(tmp_path / "dump.xml"), *SMALL)["links"] == 2
    follow_once(freshet, store, wiki.api, *SMALL)
    assert freshet.fingerprint(store) == freshet.fingerprint(tmp_path / "dumped")


def test_a_page_has_the_same_tags_and_address_from_a_dump_and_from_following(freshet, wiki, store, tmp_path):
    wiki.change("edit", title="Su samuru", text="Yüzer. [[Kategori:içsular]]")
    freshet.run("ingest", tmp_path / "dumped", wiki.dump(tmp_path / "dump.xml"), *SMALL, "--tag", "wiki")
    follow_once(freshet, store, wiki.api, *SMALL, "--tag", "wiki")
    (page,) = wiki.call("query", titles="Su samuru", prop="info", inprop="url")["query"]["pages"]
    for each in (store, tmp_path / "dumped"):
        assert sorted(freshet.json("show", each, "Su samuru")["tags"]) == ["wiki", "İçsular"]
        assert freshet.json("search", each, "Su samuru")["results"][0]["url"] == page["fullurl"]


def test_a_stub_dump_empties_nothing(freshet, wiki, store, tmp_path):
    before = freshet.json("ingest", store, wiki.dump(tmp_path / "dump.xml"), *SMALL)
    assert "stub" in freshet.run("ingest", store, wiki.dump(tmp_path / "stub.xml", "--stub"), status=1).stderr
    assert freshet.fingerprint(store) == before["fingerprint"]


def test_pruning_drops_a_text_whose_revision_was_not_restored(freshet, wiki, store, tmp_path):
    wiki.change("edit", title="Kunduz", text="baraj")
    wiki.date_back("Kunduz", first := ago(hours=1))
    wiki.change("edit", title="Kunduz", text="iftira")
    freshet.run("ingest", store, wiki.dump(tmp_path / "old.xml"), *SMALL)
    assert wiki.change("delete", title="Kunduz") and wiki.change("undelete", title="Kunduz", timestamps=first)
    freshet.run("ingest", store, wiki.dump(tmp_path / "new.xml"), "--prune")
    assert (count(freshet, store, "baraj"), count(freshet, store, "iftira")) == (1, 0)


def test_pruning_keeps_what_was_followed_after_the_dump_was_written(freshet, wiki, store, tmp_path):
    wiki.change("edit", title="Leylek", text="yuva")
    dump = wiki.dump(tmp_path / "old.xml")
    os.utime(dump, (time.time() - 60,) * 2)
    wiki.change("edit", title="Leylek", text="kanat")
    follow_once(freshet, store, wiki.api, *SMALL)
    assert freshet.json("ingest", store, dump, "--prune")["outdated"] == 1


def test_a_page_that_was_edited_while_the_dump_was_written_is_mended(freshet, wiki, store, tmp_path):
    wiki.change("edit", title="Samur", text="bayat")
    early = re.search(r"<page>\s*<title>Samur<.*?</page>", wiki.dump(tmp_path / "early.xml").read_text(), re.S)[0]
    wiki.change("edit", title="Samur", text="taze")
    wiki.date_back("Samur", ago(hours=20))
    wiki.change("edit", title="Turna", text="bulut")
    dump = wiki.dump(tmp_path / "trwiki-latest-pages-articles.xml")
    dump.write_text(re.sub(r"<page>\s*<title>Samur<.*?</page>", early, dump.read_text(), flags=re.S))
    freshet.run("ingest", store, dump, *SMALL)
    follow_once(freshet, store, wiki.api)
    assert (count(freshet, store, "bayat"), count(freshet, store, "taze")) == (0, 1)


def test_a_namespace_that_the_wiki_lacks_is_refused(freshet, wiki, store):
    assert "no namespace 118" in follow_once(freshet, store, wiki.api, "--namespaces", "0,118", status=2).stderr
    assert not store.exists()


def test_a_private_authority_is_trusted_only_when_it_is_named(freshet, wiki, store, tmp_path, monkeypatch):
    certificate = certificate_in(tmp_path)
    with front_of(wiki.api, certificate) as api:
        assert "--ca-file" in follow_once(freshet, store, api, status=1).stderr
        follow_once(freshet, store, api, *SMALL, "--ca-file", certificate[0])
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate[0]))
        follow_once(freshet, store, api)
    assert freshet.json("info", store)["articles"] > 0


@pytest.mark.parametrize("word", ["kaya", "orman"], ids=["as changes", "at the first reading"])
def test_pages_that_overfill_a_reply_come_in_the_next_or_are_skipped(freshet, wiki, store, word):
    if word == "kaya":
        follow_once(freshet, store, wiki.api, *SMALL)
    for number, share in enumerate([0.4, 0.4, 1.1, 0.4, 0.4]):
        wiki.change("edit", title=f"Uzun {number}", text=f"{word} <!--{'-' * int(share * REPLY_BYTES)}-->")
    wiki.date_back("Uzun_2", ago(seconds=10))  # Or the follower would wait for it to reach a replica.
    assert "wgAPIMaxResultSize" in follow_once(freshet, store, wiki.api, *SMALL).stderr
    assert count(freshet, store, word) == 4


def test_a_text_that_the_wiki_cannot_load_is_no_deletion(freshet, wiki, store):
    wiki.change("edit", title="Kirpi", text="diken")
    follow_once(freshet, store, wiki.api, *SMALL)
    wiki.change("edit", title="Kirpi", text="yitik")
    wiki.date_back("Kirpi", ago(seconds=10))
    wiki.sql("DELETE FROM text WHERE old_id = (SELECT MAX(old_id) FROM text)")
    assert "could not load" in follow_once(freshet, store, wiki.api).stderr
    assert count(freshet, store, "diken") == 1
