"""The generated corpus has the statistics that the benchmarks count on."""

import json
import math
import statistics
import subprocess
from collections import Counter

import pytest

ARTICLES = 3000
WORDS = 1_500_000


def generate(freshet, *arguments):
    program = freshet.beside("generate-corpus")
    output = subprocess.run([program, *map(str, arguments)], capture_output=True, check=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def words_of(articles):
    return [word for article in articles for word in article["text"].lower().replace(".", "").split()]


@pytest.fixture(scope="module")
def corpus(freshet):
    return generate(freshet, ARTICLES, WORDS)


def test_it_has_the_size_asked_for(corpus):
    assert len({article["title"] for article in corpus}) == ARTICLES
    assert len(words_of(corpus)) == pytest.approx(WORDS, rel=0.1)


def test_the_seed_decides_the_text_but_not_the_titles(freshet):
    first, again, other = (generate(freshet, 20, 2000, seed) for seed in (1, 1, 2))
    assert first == again
    assert [article["title"] for article in first] == [article["title"] for article in other]
    assert all(a["text"] != b["text"] for a, b in zip(first, other, strict=True))


def test_frequencies_follow_zipfs_law(corpus):
    counts = sorted(Counter(words_of(corpus)).values(), reverse=True)
    assert math.log10(counts[300] / counts[3000]) == pytest.approx(1, abs=0.15)


def test_the_vocabulary_grows_by_heaps_law(corpus):
    words = words_of(corpus)
    assert 0.5 < math.log10(len(set(words)) / len(set(words[: len(words) // 10]))) < 0.7


def test_lengths_and_incoming_links_are_skewed(corpus):
    lengths = [len(article["text"]) for article in corpus]
    incoming = Counter(title for article in corpus for title in set(article["links_out"])).values()
    assert statistics.mean(lengths) > 1.5 * statistics.median(lengths)
    assert max(incoming) > 50 * statistics.median(incoming)


def test_articles_of_one_topic_share_more_words(corpus):
    topic, same, other = (Counter(words_of(corpus[first::128])) for first in (0, 64, 1))
    stop_words = {word for word, _ in Counter(words_of(corpus)).most_common(50)}

    def overlap(a, b):
        return sum(count for word, count in (a & b).items() if word not in stop_words) / b.total()

    assert overlap(topic, same) > 1.5 * overlap(topic, other)
