"""Eight rounds of edits to a few hundred articles.

`python3 long_history.py PROGRAM FOLDER LANGUAGE` applies them with a release of freshet. That made the fixtures
history-1, in Italian since an English store of format 1 holds all of WordNet, and history-2, in English. They are never
made again, so the records below must never change.
"""

import json
import random
import subprocess
import sys
from pathlib import Path

SETTINGS = ["--slots", "64", "--dimensions", "8"]
REMOVED_WORD = "otter7"
#: What the release is asked at the end. Its answers are kept in answers.json.
QUESTIONS = [
    ["info"],
    ["word", "River3"],
    ["similarity", "river", "stream"],
    ["similarity", "otter1", "run2", "--space", "dense"],
    ["similarity", "otter1", "run2", "--space", "esa"],
    ["vector", "River3"],
    ["vector", "--id", "5"],
    ["related", "--id", "5"],
    ["related", "--id", "5", "--space", "tfidf"],
]


def rounds():
    """The records of each round: all articles at first, and then a tenth of them, with a few deletions."""
    chance = random.Random(1)
    words = [f"{stem}{number}" for stem in ("otter", "River", "run") for number in range(90)]
    words += ["a", "12", "in"] * 30 + ["river", "stream", "brook"]

    def below(bound):
        return int(chance.random() * bound)  # Only random() is promised to stay the same from one Python to the next.

    def article(key, revision):
        text = "".join(words[below(len(words))] + "     ,.\n"[below(8)] + " " for _ in range(3 + below(60)))
        links = [f"T{below(300)}" for _ in range(4)]
        return {"id": key, "revision": revision, "title": f"T{key}", "text": text, "links_out": links}

    yield [article(key, 1) for key in range(300)]
    for revision in range(2, 9):
        edits = {key: article(key, revision) for key in (below(310) for _ in range(30))}
        edits |= {key: {"id": key, "revision": revision, "deleted": True} for key in (below(300) for _ in range(3))}
        yield list(edits.values())


def last_records():
    return list({record["id"]: record for records in rounds() for record in records}.values())


def write(program, folder, language):
    def run(command, *arguments, records=()):
        lines = "".join(json.dumps(record) + "\n" for record in records)
        return subprocess.check_output([program, command, folder / "store", *arguments], input=lines, text=True)

    *earlier, last = rounds()
    for records in earlier:
        run("ingest", "-", *SETTINGS, "--language", language, records=records)
    run("remove", "--word", REMOVED_WORD)
    run("ingest", "-", "--no-settle", records=last)
    answers = [json.loads(run(*question, "--json")) for question in QUESTIONS]
    (folder / "answers.json").write_text(json.dumps(answers) + "\n")


if __name__ == "__main__":
    write(sys.argv[1], Path(sys.argv[2]), sys.argv[3])
