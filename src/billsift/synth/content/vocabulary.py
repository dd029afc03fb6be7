"""The generator's captions, phrases and countries, from `billsift.locales`."""

from dataclasses import dataclass, replace
from functools import cache

from billsift.locales import COMMON, FOLDER, calendar, languages, load
from billsift.synth.content.habits import Habits

LANGUAGES = tuple(code for code in languages() if (FOLDER / code / "generator.txt").exists())

# Lists in which a country's own entries are a matter of fact, not of taste.
_ALWAYS_LOCAL = ("account_shape", "bank_code_", "company_id_", "payment_share")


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
    domain: str = ""
    first_tax: str = ""
    second_taxes: tuple[str, ...] = ()


@cache
def countries() -> dict[str, Country]:
    """The countries that have generated vendors."""
    table = load("countries.toml")
    return {
        code: Country(code, currency=row["currency"], **row["generator"])
        for code, row in table.items()
        if "generator" in row
    }


@cache
def word_lists(language: str) -> dict[str, list[str]]:
    """The lines `key = a|b|c` of a language's file, and its calendar. A repeated key adds to its list."""
    lists: dict[str, list[str]] = {}
    text = (FOLDER / language / "generator.txt").read_text(encoding="utf-8")
    for line in text.splitlines():
        if line and not line.startswith("#"):
            key, _, entries = line.partition(" = ")
            lists.setdefault(key, []).extend(entries.split("|"))
    return calendar(language) | lists


def in_second_language(country: Country) -> Country:
    """The country as its vendors write who use its other language, or unchanged if it has only one."""
    language = word_lists(COMMON).get(f"second_language@{country.code}", [""])[0]
    if not language:
        return country
    lists = word_lists(language)
    first_tax, *second_taxes = lists.get(f"tax_parts@{country.code}", [country.first_tax])
    return replace(
        country,
        language=language,
        dates="dmy",
        numbers=lists[f"number_marks@{country.code}"],
        tax_names=lists[f"tax_names@{country.code}"],
        first_tax=first_tax,
        second_taxes=tuple(second_taxes),
    )


class Vocabulary:
    """The lists of one vendor's language. Most vendors prefer their country's `key@XX` to `key`."""

    def __init__(self, country: Country, habits: Habits) -> None:
        self._country = country.code
        self._habits = habits
        self._lists = word_lists(COMMON) | word_lists(country.language)

    def __contains__(self, key: str) -> bool:
        return key in self._lists or f"{key}@{self._country}" in self._lists

    def __getitem__(self, key: str) -> list[str]:
        local = self._lists.get(f"{key}@{self._country}")
        if local and (key not in self._lists or key.startswith(_ALWAYS_LOCAL) or self._habits.has(f"local {key}", 0.7)):
            return local
        return self._lists[key]
