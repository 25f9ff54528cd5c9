"""The command `lexicon`."""

import gzip
import random

import pytest
import topics


@pytest.fixture
def store(freshet, tmp_path):
    freshet.ingest(tmp_path / "store", topics.articles(100))
    return tmp_path / "store"


@pytest.fixture
def synonyms(tmp_path):
    path = tmp_path / "mine.txt.gz"
    path.write_bytes(gzip.compress(b"Otters, violin, grand piano, one that is far too long a phrase\n"))
    return path


def closeness(freshet, store, a="otter", b="violin", space="retrofit"):
    return freshet.json("similarity", store, a, b, "--space", space)["score"]


def names(freshet, store):
    return [row["name"] for row in freshet.json("lexicon", "list", store)["lexicons"]]


def test_a_list_draws_its_words_together_until_it_is_removed(freshet, store, synonyms):
    before, dense = closeness(freshet, store), closeness(freshet, store, space="dense")
    fingerprint = freshet.fingerprint(store)
    assert "far too long" in freshet.run("lexicon", "add", store, synonyms).stderr
    assert names(freshet, store) == ["mine.txt.gz", "wordnet"]
    assert closeness(freshet, store) > before + 0.3
    assert closeness(freshet, store, space="dense") == dense
    assert freshet.fingerprint(store) == fingerprint

    synonyms.unlink()
    freshet.run("lexicon", "remove", store, synonyms)
    assert closeness(freshet, store) == pytest.approx(before, abs=0.02)


def test_adding_again_changes_the_weight_and_agrees_with_a_settle(freshet, store, synonyms):
    freshet.run("lexicon", "add", store, synonyms, "--weight", 0.1)
    weak = closeness(freshet, store)
    added = freshet.json("lexicon", "add", store, synonyms, "--weight", 2)["lexicons"][0]
    assert added == {"name": "mine.txt.gz", "weight": 2, "words": 3, "edges": 4}
    strong = closeness(freshet, store)
    assert strong > weak + 0.1
    freshet.run("settle", store)
    assert closeness(freshet, store) == pytest.approx(strong, abs=0.02)


def test_without_wordnet_the_space_is_dense_and_its_folder_brings_it_back(freshet, store):
    built_in = freshet.json("lexicon", "list", store)["lexicons"]
    before = closeness(freshet, store, "buy", "purchase")
    freshet.run("lexicon", "remove", store, "wordnet")
    dense = closeness(freshet, store, "buy", "purchase", "dense")
    assert closeness(freshet, store, "buy", "purchase") == pytest.approx(dense, abs=0.002)
    assert freshet.json("lexicon", "add", store, "/usr/share/wordnet")["lexicons"] == built_in
    assert closeness(freshet, store, "buy", "purchase") == pytest.approx(before, abs=0.02)


def test_a_refusal_names_its_cause_and_changes_nothing(freshet, store, synonyms, tmp_path):
    (tmp_path / "lonely.txt").write_text("otter\nviolin\n")
    for arguments, status, cause in [
        (("add", store, tmp_path / "absent.txt"), 1, "absent.txt"),
        (("add", store, tmp_path / "lonely.txt"), 1, "no line joins"),
        (("add", store, synonyms, "--weight", 0), 2, "--weight"),
        (("remove", store, "ppdb"), 1, "wordnet"),
        (("add", tmp_path / "nowhere", synonyms), 1, "nowhere"),
    ]:
        assert cause in freshet.run("lexicon", *arguments, status=status).stderr
    assert names(freshet, store) == ["wordnet"]
    assert not (tmp_path / "nowhere").exists()


@pytest.mark.parametrize(("name", "words"), [("ppdb-xl", 50_000), ("framenet", 5_000)])
def test_the_lexicons_of_faruqui_et_al_are_read(freshet, store, shared, name, words):
    source = shared / "eval" / "lexicons" / f"{name}.txt.gz"
    assert freshet.json("lexicon", "add", store, source)["lexicons"][0]["words"] > words
    freshet.run("lexicon", "remove", store, name)
    assert names(freshet, store) == ["wordnet"]


@pytest.mark.parametrize("entry", ["otter|1\n-|{}|{} (dated)\n", "otter|2\n-|{}\n-|{}\n"])
def test_a_marked_term_or_a_later_meaning_of_a_thesaurus_pulls_less(freshet, store, tmp_path, entry):
    def pull(*words):
        (tmp_path / "th_en.dat").write_text("UTF-8\n" + entry.format(*words))
        freshet.run("lexicon", "add", store, tmp_path / "th_en.dat")
        return closeness(freshet, store)

    assert pull("violin", "planet") > pull("planet", "violin") + 0.02


def test_a_thesaurus_draws_synonyms_together_and_not_opposites(freshet, store, tmp_path):
    (tmp_path / "th_en.dat").write_text("UTF-8\notter|1\n(noun)|violin|planet (antonym)|instrument (generic term)\n")
    before = {word: closeness(freshet, store, b=word) for word in ("violin", "planet")}
    added = freshet.json("lexicon", "add", store, tmp_path / "th_en.dat")["lexicons"][0]
    assert (added["words"], added["edges"]) == (3, 3)
    assert closeness(freshet, store) > before["violin"] + 0.1
    assert closeness(freshet, store, b="planet") < before["planet"] + 0.05


def test_a_lexicon_of_thousands_of_words_gives_what_a_settle_would_and_leaves_no_trace(freshet, tmp_path):
    chance, store, lexicon = random.Random(1), tmp_path / "store", tmp_path / "pairs.txt"
    words = [f"w{number}x" for number in range(5000)]
    texts = [" ".join(chance.sample(words, len(words))) for _ in range(5)]
    freshet.ingest(store, [{"id": id, "text": text} for id, text in enumerate(texts)], "--dimensions", 16)
    lexicon.write_text("".join(f"{word} {chance.choice(words)}\n" for word in words))

    def scores():
        pairs = "".join(lexicon.read_text().splitlines(keepends=True)[::100])
        return [row["score"] for row in freshet.json_lines("similarity", store, "--pairs", "-", stdin=pairs)]

    before = scores()
    freshet.run("lexicon", "add", store, lexicon)
    pulled = scores()
    assert sum(pulled) > sum(before) + 1
    freshet.run("lexicon", "remove", store, lexicon)
    assert scores() == pytest.approx(before, abs=0.005)
    freshet.run("lexicon", "add", store, lexicon)
    freshet.run("settle", store)
    assert scores() == pytest.approx(pulled, abs=0.005)
