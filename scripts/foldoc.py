#!/usr/bin/env python3
"""Writes the Free On-line Dictionary of Computing as JSON Lines, with its cross-references as links.

It reads the copy that `scripts/install demo` unpacks. The dictionary is edited by Denis Howe, under the GNU FDL.
"""

import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path

DICTIONARY = Path(__file__).resolve().parent.parent / "build/debian/usr/share/dictd/foldoc.dict.dz"

# Headwords stand at the margin after a blank line, one a line, above a definition whose paragraphs start indented.
ENTRY_START = re.compile(r"\n\n(?=\S)")
# {term}, or {label (address)} for a link that leaves the dictionary.
REFERENCE = re.compile(r"\{([^{}]*?)\s*(\([^{}()]*[./:][^{}()]*\))?\}")
DATE = re.compile(r"\(\d{4}-\d\d-\d\d\)")


def entries(dictionary: str) -> Iterator[tuple[list[str], str]]:
    """The headwords of each entry, and its definition with a paragraph on each line."""
    for entry in ENTRY_START.split(dictionary):
        headwords, *paragraphs = DATE.sub("", entry).split("\n\n")
        if definition := "\n".join(" ".join(paragraph.split()) for paragraph in paragraphs if paragraph.strip()):
            yield re.split("\n|%%%", headwords.strip()), definition


def cross_references(definition: str, titles: dict[str, str]) -> list[str]:
    """The titles that a definition refers to, in any letter case or in the plural."""
    terms = (term.lower() for term, address in REFERENCE.findall(definition) if not address)
    found = (titles.get(term) or titles.get(term.removesuffix("s")) for term in terms)
    return sorted(set(filter(None, found)))


def main() -> None:
    dictionary = list(entries(gzip.decompress(DICTIONARY.read_bytes()).decode()))
    titles = {name.lower(): names[0] for names, _ in dictionary for name in names}
    titles |= {names[0].lower(): names[0] for names, _ in dictionary}
    for number, (names, definition) in enumerate(dictionary, start=1):
        text = REFERENCE.sub(r"\1", definition)
        links = cross_references(definition, titles)
        print(json.dumps({"id": number, "title": names[0], "text": text, "links_out": links}))


if __name__ == "__main__":
    main()
