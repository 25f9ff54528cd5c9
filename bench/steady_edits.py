#!/usr/bin/env python3
"""Posts edits one after another while readers ask questions, and watches the slowest edits and `staleness`.

Each edit cuts a random article short by a third, or puts it back in full. It fails if `staleness` reaches 0.3, or if
the store then differs from a fresh one.
"""

import argparse
import http.client
import json
import random
import statistics
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import harness
from live_edits import Record, ingest, serving

MOST_STALENESS = 0.3
READERS_PAUSE = 0.01  # Seconds between one reader's questions.


def read_until(done: threading.Event, port: int, records: Sequence[Record], seed: int) -> list[Any]:
    """Asks for related articles, and returns what `info` said on the way."""
    connection = http.client.HTTPConnection("127.0.0.1", port)
    chance = random.Random(seed)

    def get(path: str) -> Any:
        connection.request("GET", path)
        response = connection.getresponse()
        answer = json.load(response)
        harness.require(response.status == 200, f"{path} was refused: {answer}")
        return answer

    infos = []
    while not done.wait(READERS_PAUSE):
        get(f"/v1/related?id={chance.choice(records)['id']}")
        infos.append(get("/v1/info"))
    return infos


def draw_edits(records: Sequence[Record], count: int) -> tuple[list[Record], list[Record]]:
    """The edits, and the records as they leave them."""
    chance = random.Random(0)
    current = list(records)
    edits = []
    for place in chance.choices(range(len(records)), k=count):
        full = records[place]
        current[place] = (
            {**full, "text": full["text"][: 2 * len(full["text"]) // 3 + 1]} if current[place] is full else full
        )
        edits.append(current[place])
    return edits, current


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=harness.corpus, default="simplewiki", help="JSON Lines with ids")
    parser.add_argument("--edits", type=int, default=150_000)
    parser.add_argument("--readers", type=int, default=2)
    options = parser.parse_args()

    records = [record for record in harness.articles(options.corpus) if record["text"].strip()]
    edits, final = draw_edits(records, options.edits)
    with harness.scratch() as folder:
        store = ingest(folder / "edited", records)
        done = threading.Event()
        with serving(store) as server, ThreadPoolExecutor(options.readers) as pool:
            readers = [pool.submit(read_until, done, server.port, records, seed) for seed in range(options.readers)]
            start = time.perf_counter()
            try:
                milliseconds = sorted(1000 * seconds for seconds in server.post_each(edits))
            finally:
                done.set()
            rate = len(edits) / (time.perf_counter() - start)
            infos = [info for reader in readers for info in reader.result()]
            cpu_milliseconds = 1000 * server.cpu_seconds() / len(edits)

        median, slow = statistics.median(milliseconds), milliseconds[int(0.999 * len(milliseconds))]
        staleness = max(info["staleness"] for info in infos)
        refits = len({info["basis"] for info in infos}) - 1
        harness.print_table(
            ["Edits", "A second", "CPU ms", "Median ms", "99.9% ms", "× median", "Slowest ms", "Refits", "Staleness"],
            [
                [
                    len(edits),
                    rate,
                    cpu_milliseconds,
                    median,
                    slow,
                    slow / median,
                    milliseconds[-1],
                    refits,
                    f"{staleness:.3f}",
                ]
            ],
        )
        harness.require(staleness < MOST_STALENESS, "the basis was refitted too late")
        harness.freshet("check", store)
        ours, fresh = (
            harness.freshet("info", each, "--json").json() for each in (store, ingest(folder / "fresh", final))
        )
        harness.require(ours["fingerprint"] == fresh["fingerprint"], "the edited store differs from a fresh one")


if __name__ == "__main__":
    main()
