"""Lemmas and stop words, as a store counts and shows them."""

import random

import pytest


def store_of(freshet, tmp_path, text, *options):
    store = tmp_path / "store"
    freshet.ingest(store, [{"id": 1, "text": text}], "--min-count", 1, *options)
    return store


def count(freshet, store, word):
    done = freshet.run("word", store, word, "--json", status=None)
    return freshet.json("word", store, word)["count"] if done.returncode == 0 else 0


def counted_words(freshet, store):
    return freshet.run("export", store, "tokens", "-o", "-").stdout.lower().split()


def test_words_that_look_like_others_are_counted_apart(freshet, tmp_path):
    text = "James and the US wrote C++ in bed, in a building. Give us jam, an MP3 and C. They build, and built."
    store = store_of(freshet, tmp_path, text)
    words = ["James", "jam", "US", "C++", "bed", "building", "MP3", "build"]
    assert [count(freshet, store, word) for word in words] == [1, 1, 1, 1, 1, 1, 1, 2]


@pytest.mark.parametrize(
    ("language", "text", "word", "stop_word"),
    [
        ("it", "Il gatto della nonna e i gatti dell'isola", "gatto", "della"),
        ("de", "Das Haus und die Häuser der Städte", "Haus", "und"),
        ("fr", "Les chevaux de l'école et un cheval", "cheval", "les"),
        ("es", "Los libros y el libro de las ciudades", "libro", "los"),
        ("ru", "Книга на столе и книги в шкафах", "книга", "на"),
    ],
)
def test_forms_count_together_and_answers_are_real_words(freshet, tmp_path, language, text, word, stop_word):
    store = store_of(freshet, tmp_path, text, "--language", language)
    assert count(freshet, store, word) == 2
    assert stop_word not in counted_words(freshet, store)
    shown = {row["word"].lower() for row in freshet.json("neighbors", store, word)["results"]}
    assert shown and shown <= set(text.lower().replace("'", " ").split())


def test_a_store_keeps_the_users_tables_once_the_files_are_gone(freshet, tmp_path):
    lemmas, stop_words = tmp_path / "lemmas.tsv", tmp_path / "stop.txt"
    lemmas.write_text("va\tandare\tVERB\nandò\tandare\tVERB\n", encoding="utf-8")
    stop_words.write_text("casa\n")
    options = ["--language", "it", "--lemmas", lemmas, "--stop-words", stop_words]
    store = store_of(freshet, tmp_path, "Lui va alla casa", *options)
    lemmas.unlink()
    stop_words.unlink()
    freshet.ingest(store, [{"id": 2, "text": "Lei andò alla casa"}])
    assert [count(freshet, store, word) for word in ("andare", "alla")] == [2, 2]
    assert "casa" not in counted_words(freshet, store)
    freshet.run("check", store)


@pytest.mark.parametrize("option", ["--lemmas", "--stop-words", "--language"])
def test_a_mistyped_setting_is_a_wrong_call(freshet, tmp_path, option):
    assert "mistyped" in freshet.run("ingest", tmp_path / "store", "-", option, "mistyped", stdin="", status=2).stderr


@pytest.mark.parametrize(
    ("option", "text", "advice"),
    [
        ("--stop-words", "", "--stop-words none"),
        ("--lemmas", "VERB va andare\nNOUN case casa\n", "pos form lemma"),
        ("--lemmas", "1 va andare VERB\n2 case casa NOUN\n", "id form lemma pos"),
    ],
)
def test_a_table_that_would_be_misread_is_refused_with_advice(freshet, tmp_path, option, text, advice):
    (tmp_path / "table").write_text(text)
    done = freshet.run("ingest", tmp_path / "store", "-", option, tmp_path / "table", stdin="", status=1)
    assert advice in done.stderr


def test_without_a_list_of_stop_words_the_commonest_words_count_for_less(freshet, tmp_path):
    def text(number):
        chance = random.Random(number)
        particle, topic = ["na", "kwa", "ya", "wa"][number % 4], number // 4 % 10
        words = [f"{particle}{topic}", *(f"mada{topic}neno{word}" for word in range(8))]
        return " ".join(f"{particle} {chance.choice(words)}" for _ in range(100))

    def closeness(*options):
        store = tmp_path / f"store{len(options)}"
        freshet.ingest(
            store, [{"id": n, "text": text(n)} for n in range(400)], "--language", "sw", "--dimensions", 12, *options
        )
        return freshet.json("similarity", store, "na0", "kwa0")["score"]

    # The two have one topic, and differ only in the particle beside them.
    assert closeness() > closeness("--stop-words", "none") + 0.1
