"""Vectors with their labels, from a store or from any program's file."""

import os
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from freshet import _core
from freshet._options import Path, VectorFormat, encode_paths
from freshet._reference import OwnMembers
from freshet._results import Result


class _Pair(NamedTuple):
    labels: list[str]
    array: NDArray[np.float32]


class Vectors(_Pair, metaclass=OwnMembers):
    """A named tuple of `labels`, and a float32 `array` with a row for each."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"<freshet.Vectors: {len(self.labels):,} rows of {self.array.shape[1]:,}>"

    def to_gensim(self) -> Any:
        """The same as gensim's KeyedVectors, with underscores for the blanks in a label, as its files need.

        Only this call needs gensim.
        """
        from gensim.models import KeyedVectors

        keyed = KeyedVectors(self.array.shape[1])
        if self.labels:
            keyed.add_vectors(_without_blanks(self.labels), self.array)
        return keyed


def _without_blanks(labels: list[str]) -> list[str]:
    """A label that would become another gets one more underscore at its end."""
    taken = set(labels)
    keys = []
    for label in labels:
        key = re.sub(r"[\x00-\x20]", "_", label)
        while key != label and key in taken:
            key += "_"
        taken.add(key)
        keys.append(key)
    return keys


def read_vectors(path: Path) -> Vectors:
    """Reads a file of GloVe, word2vec or fastText, compressed or not."""
    return Vectors(*_core.read_vectors(os.fsencode(path)))


def retrofit(
    vectors: Path,
    lexicons: Path | Iterable[Path],
    output: Path,
    *,
    alpha: float = 1,
    beta: float = 1,
    sweeps: int = 10,
    format: VectorFormat | None = None,
) -> Result:
    """Draws a file's word vectors toward their neighbours in the lexicons, of which "wordnet" is built in."""
    options = {"alpha": alpha, "beta": beta, "sweeps": sweeps, "format": format}
    return Result(_core.retrofit(os.fsencode(vectors), encode_paths(lexicons), os.fsencode(output), options))
