"""A small corpus with plain structure: each article draws its words from one topic, and links within it."""

import json
import random

TOPICS = {
    "River": "river otter beaver salmon flood stream bank reed trout heron delta creek",
    "Music": "music violin piano melody concert choir flute rhythm opera chord drum song",
    "Space": "rocket moon planet orbit comet astronaut galaxy telescope launch crater satellite star",
    "Market": "buy purchase sell price merchant coin trade profit shop customer large big",
    "School": "student teacher bright clever intelligent problem solve lesson exam hard difficult pupil",
}
WORDS = {topic: words.split() for topic, words in TOPICS.items()}
#: Each stands once in every article, so at any epoch their counts equal the number of articles.
MARKERS = ["quokka", "zebrafish"]


def article(number):
    """Article 1 is "Music 1", 2 is "Space 2", and so on round the topics."""
    topic = list(TOPICS)[number % len(TOPICS)]
    chance = random.Random(number)
    sentences = [" ".join(chance.choices(WORDS[topic], k=10)) + "." for _ in range(6)]
    return {
        "id": number,
        "title": f"{topic} {number}",
        "text": " ".join([MARKERS[0], *sentences, MARKERS[1]]),
        "links_out": [f"{topic} {number + step * len(TOPICS)}" for step in (1, 2)],
    }


def articles(count, first=1):
    return [article(number) for number in range(first, first + count)]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)
