"""The types of the arguments that several functions share. Options are named as on the command line."""

import os
from collections.abc import Iterable, Sequence
from typing import Literal, TypeAlias, TypedDict
from uuid import UUID

Path: TypeAlias = str | os.PathLike[str]
Id: TypeAlias = str | int | UUID
#: One, or any number of them.
Texts: TypeAlias = str | Iterable[str]

WordSpace: TypeAlias = Literal["retrofit", "dense", "ri", "llr", "esa", "esa-graph", "nesa"]
ArticleSpace: TypeAlias = Literal["graph", "dense", "tfidf"]
PartOfSpeech: TypeAlias = Literal["n", "v", "a", "r"]
Method: TypeAlias = Literal["ranked", "pucci"]
VectorFormat: TypeAlias = Literal["text", "binary", "glove", "npy"]


class Resources(TypedDict, total=False):
    threads: int
    memory: int  # In bytes.
    keep_basis: bool


class StoreOptions(Resources, total=False):
    """But for the resources, these are fixed when a store is made."""

    language: str
    lemmas: Path
    stop_words: Path
    preset: Literal["default", "esa", "pucci"]
    window: int  # 0 is the whole sentence.
    slots: int
    dimensions: int
    min_count: int


class IngestOptions(StoreOptions, total=False):
    format: str
    namespaces: Sequence[int]
    wiki_id: str
    text_field: Texts
    id_field: str
    title_field: str
    links_field: str
    tags_field: str
    tag: Texts
    templates: Path
    shard: tuple[int, int]
    strict: bool
    prune: bool
    force_prune: bool
    id_prefix: str
    settle: bool
    contact: str
    ca_file: Path


class FollowOptions(StoreOptions, total=False):
    stream: str
    since: str
    namespaces: Sequence[int]
    tag: Texts
    templates: Path
    once: bool
    interval: float
    rate: int
    credentials: Path
    ca_file: Path


def encode_paths(paths: Path | Iterable[Path]) -> list[bytes]:
    return [os.fsencode(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
