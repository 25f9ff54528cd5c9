"""Trains one peer on a text of one article a line, and prints as JSON how long the training alone took.

train.py skipgram|cbow|fasttext|subwords|lsi TEXT OUTPUT THREADS EPOCHS [centre]

Word vectors are written in word2vec's binary format. LSI writes the numbers of each line's ten nearest lines.
"""

import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gensim
import numpy as np
from threadpoolctl import threadpool_info

DIMENSIONS = 300
MIN_COUNT = 5
RELATED = 10
OPENBLAS_AVX2_KERNELS = {"Haswell", "Zen", "SkylakeX", "Cooperlake", "SapphireRapids"}


def checked_blas() -> str:
    """Names the BLAS, and refuses one that would flatter freshet."""
    if gensim.models.word2vec_inner.FAST_VERSION not in (0, 1):
        sys.exit("this gensim does not use BLAS")
    libraries = [library for library in threadpool_info() if library["user_api"] == "blas"]
    if not libraries:
        sys.exit("no optimised BLAS is loaded; install OpenBLAS")
    has_avx2 = "avx2" in Path("/proc/cpuinfo").read_text()
    for library in libraries:
        if has_avx2 and library["internal_api"] == "openblas" and library["architecture"] not in OPENBLAS_AVX2_KERNELS:
            sys.exit(f"OpenBLAS runs its {library['architecture']} kernels, which leave out this processor's AVX2")
    return " ".join(str(libraries[0].get(key, "")) for key in ("internal_api", "version", "architecture"))


def word2vec(text: str, threads: int, epochs: int, skip_gram: bool) -> tuple[Any, float]:
    """The vectors, and the seconds spent on the vocabulary, which do not grow with the epochs."""
    start = time.perf_counter()
    model = gensim.models.Word2Vec(vector_size=DIMENSIONS, min_count=MIN_COUNT, sg=skip_gram, workers=threads)
    # Of gensim's two ways to read, this is the faster: it takes no lock.
    model.build_vocab(corpus_file=text)
    setup = time.perf_counter() - start
    model.train(corpus_file=text, total_words=model.corpus_total_words, epochs=epochs)
    return model.wv, setup


def fasttext_skip_gram(text: str, threads: int, epochs: int, subwords: bool) -> tuple[Any, float]:
    """As word2vec(). fastText has no call for the vocabulary alone, so a run of no epochs tells what that takes."""
    import fasttext

    settings = {"dim": DIMENSIONS, "minCount": MIN_COUNT, "thread": threads, "verbose": 0}
    if not subwords:
        settings |= {"minn": 0, "maxn": 0, "bucket": 0}
    start = time.perf_counter()
    fasttext.train_unsupervised(text, epoch=0, **settings)
    setup = time.perf_counter() - start
    return fasttext.train_unsupervised(text, epoch=epochs, **settings), 2 * setup


def fasttext_vectors(model: Any) -> Any:
    vectors = gensim.models.KeyedVectors(DIMENSIONS)
    vectors.add_vectors(model.words, [model.get_word_vector(word) for word in model.words])
    return vectors


def lsi(text: str) -> Any:
    """A unit vector for each line."""

    def documents() -> Iterator[list[str]]:
        with open(text, encoding="utf-8") as lines:
            yield from (line.split() for line in lines)

    dictionary = gensim.corpora.Dictionary()
    counts = [dictionary.doc2bow(document, allow_update=True) for document in documents()]
    weighted = list(gensim.models.TfidfModel(counts, smartirs="lfc")[counts])
    model = gensim.models.LsiModel(weighted, id2word=dictionary, num_topics=DIMENSIONS, random_seed=1)
    rows = gensim.matutils.corpus2dense(model[weighted], DIMENSIONS, len(counts)).T
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)


def nearest_lines(rows: Any) -> Iterator[list[int]]:
    for number, row in enumerate(rows):
        cosines = rows @ row
        cosines[number] = -np.inf
        yield np.argsort(-cosines)[:RELATED].tolist()


def main(method: str, text: str, output: str, threads: str, epochs: str, centre: str = "") -> None:
    blas = checked_blas()
    start, setup = time.perf_counter(), 0.0
    is_fasttext = method in ("fasttext", "subwords")
    if method == "lsi":
        result = lsi(text)
    elif is_fasttext:
        result, setup = fasttext_skip_gram(text, int(threads), int(epochs), subwords=method == "subwords")
    else:
        result, setup = word2vec(text, int(threads), int(epochs), skip_gram=method == "skipgram")
    seconds = time.perf_counter() - start - setup
    print(json.dumps({"seconds": seconds, "blas": blas, "gensim": gensim.__version__}))

    if method == "lsi":
        if output:
            Path(output).write_text(json.dumps(list(nearest_lines(result))))
        return
    vectors = fasttext_vectors(result) if is_fasttext else result
    if centre:
        vectors.vectors -= vectors.vectors.mean(axis=0)
    vectors.save_word2vec_format(output, binary=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
