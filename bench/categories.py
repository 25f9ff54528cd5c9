"""The quality of related articles on Wikispeedia, whose articles have categories."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mean


def read_categories(path: Path) -> dict[str, set[str]]:
    categories: dict[str, set[str]] = defaultdict(set)
    for line in path.read_text(encoding="utf-8").splitlines():
        title, category = line.split("\t")
        categories[title].add(category)
    return dict(categories)


def shared_category_percent(categories: Mapping[str, set[str]], related: Mapping[str, Sequence[str]]) -> float:
    """Of an article's ten related titles, how many share a category with it: the mean over those that have one."""
    return 100 * mean(
        sum(not own.isdisjoint(categories.get(other, ())) for other in related[title]) / 10
        for title, own in categories.items()
    )
