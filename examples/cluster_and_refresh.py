#!/usr/bin/env python3
"""Clusters a table of short texts, applies edits, and refreshes only the rows that changed.

    cluster_and_refresh.py TABLE STORE

TABLE is Parquet or JSON Lines with the columns id, title and text. This needs pandas, pyarrow and SciPy.
"""

import sys

import freshet
import pandas as pd
from scipy.cluster.vq import kmeans2, vq

CLUSTERS = 8


def main(path: str, folder: str) -> None:
    table = pd.read_parquet(path) if path.endswith(".parquet") else pd.read_json(path, lines=True)
    store = freshet.ingest(folder, table)

    # A row for each text, by the label that the store gives its article.
    vectors = pd.DataFrame(store.embed(table["text"]), index=table["id"].astype(str))
    centres, clusters = kmeans2(vectors.to_numpy(), CLUSTERS, minit="++", seed=1)
    words = store.word_vectors(space="dense")
    for number, centre in enumerate(centres):
        nearest = (words.array @ centre).argsort()[::-1][:5]
        print(f"cluster {number}, {(clusters == number).sum()} texts:", *(words.labels[i] for i in nearest))

    # With the basis kept, new vectors can be compared with those that we hold.
    first, second, last = (table.iloc[row] for row in (0, 1, -1))
    with freshet.Writer(folder, keep_basis=True) as writer:
        writer.put(id=first["id"], title=first["title"], text=last["text"])
        writer.put(id="new", title="A new text", text=second["text"])
        writer.remove(id=second["id"])

    changed = store.latest().article_vectors(space="dense", after=store.epoch)
    for label, row in zip(changed.labels, changed.array, strict=True):
        if row.any():
            vectors.loc[label] = row
            print(f"{label} is now in cluster {vq([row], centres)[0][0]}")
        else:
            vectors = vectors.drop(label)
            print(f"{label} is gone")
    print(f"refreshed {len(changed.labels)} of {len(vectors)} rows")


if __name__ == "__main__":
    main(*sys.argv[1:])
