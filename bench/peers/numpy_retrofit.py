"""Retrofitting by the method of Faruqui et al. in plain NumPy, from file to file.

numpy_retrofit.py GLOVE.txt LEXICON.txt OUTPUT.txt
"""

import sys

import numpy as np

SWEEPS = 10


def main(vectors_file: str, lexicon_file: str, output_file: str) -> None:
    with open(vectors_file, encoding="utf-8") as lines:
        words, numbers = zip(*(line.split(" ", 1) for line in lines), strict=True)
    observed = np.loadtxt(numbers, dtype=np.float32)
    observed /= np.linalg.norm(observed, axis=1, keepdims=True)

    rows = {word: row for row, word in enumerate(words)}
    with open(lexicon_file, encoding="utf-8", newline="\n") as lines:
        entries = (line.lower().split() for line in lines if not line.startswith("# "))
        known = {rows[head]: {rows[word] for word in rest if word in rows} for head, *rest in entries if head in rows}
    graph = [(row, np.array(list(neighbours))) for row, neighbours in sorted(known.items()) if neighbours]

    vectors = observed.copy()
    for _ in range(SWEEPS):
        for row, neighbours in graph:
            vectors[row] = (observed[row] + vectors[neighbours].sum(axis=0) / len(neighbours)) / 2

    layout = "%s" + " %.6f" * vectors.shape[1] + "\n"
    with open(output_file, "w", encoding="utf-8") as output:
        output.writelines(layout % (word, *vector.tolist()) for word, vector in zip(words, vectors, strict=True))


if __name__ == "__main__":
    main(*sys.argv[1:])
