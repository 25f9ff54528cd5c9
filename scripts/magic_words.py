#!/usr/bin/env python3
"""Prints pipelines/wikitext/magic_words.inc from a MediaWiki, such as the one that `scripts/install test` unpacks."""

import argparse
import json
import subprocess
from pathlib import Path
from typing import Any

# Runs one file of messages, whose namespaces are PHP's constants, and prints what it sets.
PHP = """
function read_messages($path) {
    preg_match_all('/NS_[A-Z_]+/', file_get_contents($path), $names);
    foreach ($names[0] as $name) defined($name) || define($name, $name);
    require $path;
    return compact(array_intersect(['fallback', 'magicWords', 'namespaceNames', 'namespaceAliases'],
                                   array_keys(get_defined_vars())));
}
echo json_encode(array_map('read_messages', array_slice($argv, 1)));
"""


def rows(mediawiki: Path) -> list[list[str]]:
    """For each language: its code, those that it falls back on, picture options, and names for files and categories."""
    paths = sorted((mediawiki / "languages" / "messages").glob("Messages*.php"))
    printed = subprocess.run(["php", "-r", PHP, "--", *paths], capture_output=True, check=True).stdout
    languages: dict[str, dict[str, Any]] = {
        path.stem.removeprefix("Messages").lower().replace("_", "-"): messages or {}
        for path, messages in zip(paths, json.loads(printed), strict=True)
    }

    def words(messages: dict[str, Any]) -> list[set[str]]:
        magic = messages.get("magicWords") or {}
        names = dict(messages.get("namespaceAliases") or {})
        names |= {name: space for space, name in (messages.get("namespaceNames") or {}).items()}
        return [
            {word for name, entry in magic.items() if name.startswith("img_") for word in entry[1:]},
            {name for name, space in names.items() if space == "NS_FILE"},
            {name for name, space in names.items() if space == "NS_CATEGORY"},
        ]

    english = words(languages["en"])
    table = []
    for code, messages in languages.items():
        own = english if code == "en" else [its - common for its, common in zip(words(messages), english, strict=True)]
        fallbacks = [other for other in (messages.get("fallback") or "").replace(",", " ").split() if other != "en"]
        if fallbacks or any(own):
            table.append([code, "|".join(fallbacks), *("|".join(sorted(each)) for each in own)])
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mediawiki", type=Path, help="such as build/debian/usr/share/mediawiki")
    print("// The keywords that MediaWiki accepts in each language. Made by scripts/magic_words.py.")
    for row in rows(parser.parse_args().mediawiki):
        print("{" + ", ".join(json.dumps(field, ensure_ascii=False) for field in row) + "},")


if __name__ == "__main__":
    main()
