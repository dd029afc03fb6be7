"""The words of each language, and tables of countries, months and currencies.

A language is a folder named by its code, with `words.toml` for extraction and `generator.txt` for generated invoices.
`common` holds what belongs to no one language. The JSON files are written by scripts/build_locale_data.py.
"""

import json
import math
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
COMMON = "common"


@cache
def load(name: str) -> dict[str, Any]:
    """The contents of a TOML or JSON file of this folder."""
    text = (FOLDER / name).read_text(encoding="utf-8")
    return json.loads(text) if name.endswith(".json") else tomllib.loads(text)


def _words_file(language: str) -> dict[str, Any]:
    return load(f"{language}/words.toml")


@cache
def languages() -> tuple[str, ...]:
    """The codes of all languages, in order of precedence."""
    codes = sorted({path.parent.name for path in FOLDER.glob("*/words.toml")} - {COMMON})
    return tuple(sorted(codes, key=lambda code: _words_file(code).get("precedence", math.inf)))


def _entries(key: str, language: str | None = None) -> list[Any]:
    section, name = key.split(".")
    sections = (_words_file(code).get(section, {}) for code in ([language] if language else [COMMON, *languages()]))
    return [entries[name] for entries in sections if name in entries]


def words(key: str, language: str | None = None) -> tuple[str, ...]:
    """The words or phrases under a key such as `terms.days`: of one language, or of all in order of precedence."""
    lists = (entry.split() if isinstance(entry, str) else entry for entry in _entries(key, language))
    return tuple(dict.fromkeys(word for entries in lists for word in entries))


@cache
def word_set(key: str) -> frozenset[str]:
    """The words of all languages under a key."""
    return frozenset(words(key))


def word_table(key: str, language: str | None = None) -> dict[str, Any]:
    """As `words`, for a key that gives each word a value. Where languages differ, the first in precedence wins."""
    table: dict[str, Any] = {}
    for entries in _entries(key, language):
        table |= {word: value for word, value in entries.items() if word not in table}
    return table


def calendar(language: str) -> dict[str, list[str]]:
    """The `months`, `short_months`, `lone_months` (as written without a day) and `weekdays` that CLDR knows."""
    return dict(load("calendars.json").get(language, {}))


def month_names(of_languages: Iterable[str]) -> list[tuple[str, int]]:
    """Every spelling of a month in these languages, with the month's number."""
    names: list[tuple[str, int]] = []
    for language in of_languages:
        for style in ("months", "lone_months", "short_months"):
            names += [(name.rstrip("."), month) for month, name in enumerate(calendar(language).get(style, ()), 1)]
        names += word_table("dates.months", language).items()
    return names
