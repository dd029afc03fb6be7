"""The captions, phrases and countries in `data/`."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from billsift.synth.content.habits import Habits

LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt")
DATA = files("billsift.synth") / "data"


@dataclass(frozen=True)
class Country:
    code: str
    language: str
    share: float
    locale: str
    names: list[str]
    currency: str
    symbols: list[str]
    numbers: list[str]
    dates: str
    tax_names: list[str]
    tax_rates: list[str]
    tax_id: str
    tax_id_check: str
    place: list[str]
    legal_forms: list[str]
    phone: list[str]
    bban: str = ""
    cities: tuple[str, ...] = ()


@cache
def countries() -> dict[str, Country]:
    table = tomllib.loads((DATA / "countries.toml").read_text(encoding="utf-8"))
    return {code: Country(code=code, **row) for code, row in table.items()}


@cache
def word_lists(name: str) -> dict[str, list[str]]:
    """Lines of `key = a|b|c`. A repeated key adds to its list, and `name-topic.txt` to `name.txt`."""
    lists: dict[str, list[str]] = {}
    topics = sorted(file.name for file in DATA.iterdir() if file.name.startswith(f"{name}-"))
    text = "\n".join((DATA / file).read_text(encoding="utf-8") for file in (f"{name}.txt", *topics))
    for line in text.splitlines():
        if line and not line.startswith("#"):
            key, _, entries = line.partition(" = ")
            lists.setdefault(key, []).extend(entries.split("|"))
    return lists


class Vocabulary:
    """The lists of one vendor's language. Most vendors prefer their country's `key@XX` to `key`."""

    def __init__(self, country: Country, habits: Habits) -> None:
        self._country = country.code
        self._habits = habits
        self._lists = word_lists("common") | word_lists(country.language)

    def __contains__(self, key: str) -> bool:
        return key in self._lists or f"{key}@{self._country}" in self._lists

    def __getitem__(self, key: str) -> list[str]:
        local = self._lists.get(f"{key}@{self._country}")
        if local and (key not in self._lists or self._habits.has(f"local {key}", 0.7)):
            return local
        return self._lists[key]
