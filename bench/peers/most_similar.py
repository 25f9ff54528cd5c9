"""Times gensim's most_similar, and prints the seconds and the answers as JSON.

most_similar.py VECTORS.bin WORDS.txt
"""

import json
import sys
import time
from pathlib import Path

from gensim.models import KeyedVectors
from train import checked_blas


def main(vectors_file: str, words_file: str) -> None:
    blas = checked_blas()
    vectors = KeyedVectors.load_word2vec_format(vectors_file, binary=True)
    vectors.fill_norms()
    words = Path(words_file).read_text().splitlines()
    start = time.perf_counter()
    answers = [[word for word, _ in vectors.most_similar(query)] for query in words]
    print(json.dumps({"seconds": time.perf_counter() - start, "answers": answers, "blas": blas}))


if __name__ == "__main__":
    main(*sys.argv[1:])
