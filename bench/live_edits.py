#!/usr/bin/env python3
"""Edits over HTTP: how soon one is durable and visible, how many a store takes, and what they leave behind.

The stores start with some articles cut short by a third, and each edit posts one in full. So the large store must end
with the fingerprint of the corpus itself.
"""

import argparse
import http.client
import json
import os
import random
import re
import statistics
import subprocess
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import harness

Record = dict[str, Any]

SMALL_SHARE = 10  # The small store has every tenth article.
STRETCHES = 10  # Rate and memory are shown for each.


class Server:
    def __init__(self, port: int, process_id: int) -> None:
        self.port = port
        self.process_id = process_id

    def post_each(self, records: Sequence[Record]) -> list[float]:
        """Posts the records one by one on one connection, and returns the seconds that each took."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        seconds = []
        for record in records:
            start = time.perf_counter()
            connection.request("POST", "/v1/articles", json.dumps(record), {"Content-Type": "application/x-ndjson"})
            response = connection.getresponse()
            answer = response.read()
            seconds.append(time.perf_counter() - start)
            harness.require(response.status == 200, f"an edit was refused: {answer!r}")
        return seconds

    def cpu_seconds(self) -> float:
        user, system = Path(f"/proc/{self.process_id}/stat").read_text().rsplit(")", 1)[1].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def anonymous_mib(self) -> float:
        return harness.anonymous_bytes(self.process_id) / (1 << 20)


@contextmanager
def serving(store: Path) -> Iterator[Server]:
    command = [str(harness.FRESHET), "serve", str(store), "--listen", "0", "--writable"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr is not None
            said = process.stderr.readline()
            ports = re.findall(r":(\d+)/", said)
            harness.require(ports, f"the server did not start: {said}")
            yield Server(int(ports[0]), process.pid)
        finally:
            process.terminate()
    harness.require(process.returncode == 0, f"the server exited with {process.returncode}")


def ingest(store: Path, records: Sequence[Record], cut: Sequence[Record] = ()) -> Path:
    shortened = {record["id"]: {**record, "text": record["text"][: 2 * len(record["text"]) // 3]} for record in cut}
    source = store.with_suffix(".jsonl")
    harness.write_articles(source, (shortened.get(record["id"], record) for record in records))
    harness.freshet("ingest", store, source)
    return store


def compare_latency(stores: Sequence[Path], edits: Sequence[Record]) -> None:
    """The same edits go to each store in turn, so that both meet the same disk and the same load."""
    small, large = stores
    with serving(small) as first, serving(large) as second:
        before = [harness.freshet("info", store, "--json").json() for store in stores]
        cpu_before = [first.cpu_seconds(), second.cpu_seconds()]
        turns = [first.post_each([edit]) + second.post_each([edit]) for edit in edits]
        cpu_seconds = [first.cpu_seconds() - cpu_before[0], second.cpu_seconds() - cpu_before[1]]
        after = [harness.freshet("info", store, "--json").json() for store in stores]
    growth = [new["tokens"] - old["tokens"] for old, new in zip(before, after, strict=True)]
    harness.require(growth[0] == growth[1] > 0, f"another process does not see the edits: {growth}")

    milliseconds = [[1000 * turn[side] for turn in turns] for side in (0, 1)]
    medians = [statistics.median(times) for times in milliseconds]
    harness.print_table(
        ["Articles", "Median ms", "95th percentile ms", "Slowest ms", "CPU ms an edit"],
        [
            [
                f"{info['articles']:,}",
                median,
                statistics.quantiles(times, n=20)[-1],
                max(times),
                1000 * cpu / len(times),
            ]
            for info, median, times, cpu in zip(after, medians, milliseconds, cpu_seconds, strict=True)
        ],
    )
    print(f"An edit takes {medians[1] / medians[0]:.2f} times as long in the large store.\n")


def stream_edits(store: Path, edits: Sequence[Record], connections: int) -> None:
    rows: list[list[object]] = []
    total = 0.0
    with serving(store) as server, ThreadPoolExecutor(connections) as pool:
        for stretch in range(STRETCHES):
            end = (stretch + 1) * len(edits) // STRETCHES
            part = edits[stretch * len(edits) // STRETCHES : end]
            start, cpu_before = time.perf_counter(), server.cpu_seconds()
            list(pool.map(server.post_each, [part[i::connections] for i in range(connections)]))
            seconds = time.perf_counter() - start
            total += seconds
            cpu_milliseconds = 1000 * (server.cpu_seconds() - cpu_before)
            rows.append([f"{end:,}", len(part) / seconds, cpu_milliseconds / len(part), server.anonymous_mib()])
    harness.print_table(["Edits", "Edits a second", "CPU ms an edit", "Anonymous MiB"], rows)
    print(f"{len(edits) / total:,.0f} edits a second over all, one to a request on {connections} connections.\n")


def compare_with_settled(store: Path, fresh: Path) -> None:
    harness.freshet("check", store)
    infos = [harness.freshet("info", each, "--json").json() for each in (store, fresh)]
    harness.require(infos[0]["fingerprint"] == infos[1]["fingerprint"], "the edited store differs from a fresh one")
    rows = []
    for space in ("dense", "retrofit"):
        live, settled = (statistics.mean(harness.similarity_scores(each, "--space", space)) for each in (store, fresh))
        rows.append([space, live, settled, live - settled])
    harness.print_table(["Mean Spearman", "As the edits left it", "Settled", "Difference"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=harness.corpus, default="simplewiki", help="JSON Lines with ids")
    parser.add_argument("--timed", type=int, default=500, help="edits that are timed one by one")
    parser.add_argument("--edits", type=int, default=50_000, help="edits that are then streamed")
    parser.add_argument("--connections", type=int, default=16)
    options = parser.parse_args()

    records = list(harness.articles(options.corpus))
    few = records[::SMALL_SHARE]
    chance = random.Random(0)
    timed = chance.sample(few, options.timed)
    streamed = chance.sample([record for i, record in enumerate(records) if i % SMALL_SHARE], options.edits)
    with harness.scratch() as folder:
        large = ingest(folder / "large", records, cut=timed + streamed)
        compare_latency([ingest(folder / "small", few, cut=timed), large], timed)
        stream_edits(large, streamed, options.connections)
        compare_with_settled(large, ingest(folder / "fresh", records))


if __name__ == "__main__":
    main()
