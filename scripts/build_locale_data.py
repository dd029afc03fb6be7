"""Write the JSON files of billsift/locales, so that billsift starts without Babel. Run it after adding a language.

Names and marks come from the Unicode CLDR, through Babel. Current codes and their minor units come from the list that
the keepers of ISO 4217 publish, through the iso4217 package: CLDR gives the decimals in everyday use instead, which
are 0 for the Iraqi dinar where ISO has 3.
"""

import json
import re
import unicodedata
from collections import defaultdict
from pathlib import Path

import iso4217
from babel import Locale
from babel.core import get_global, parse_locale
from babel.localedata import locale_identifiers
from babel.numbers import get_currency_name, get_currency_precision

from billsift.locales import languages
from billsift.values.currency_names import name_key, plain_words

FOLDER = Path(__file__).parents[1] / "src" / "billsift" / "locales"
# Currencies that were withdrawn before this year are left out.
WITHDRAWN_SINCE = 1999


def in_order(names):
    return [names[number] for number in sorted(names)]


def calendars():
    """The months and weekdays of every language that has a two-letter code and is written in Latin letters."""
    table = {}
    for code in locale_identifiers():
        if len(code) != 2 or parse_locale(get_global("likely_subtags").get(code, code))[2] != "Latn":
            continue
        locale = Locale(code)
        months = in_order(locale.months["format"]["wide"])
        if any(map(str.isdigit, months[0])):  # it numbers its months, or CLDR has no names for them
            continue
        table[code] = {
            "months": months,
            "short_months": in_order(locale.months["format"]["abbreviated"]),
            "lone_months": in_order(locale.months["stand-alone"]["wide"]),
            "weekdays": in_order(locale.days["format"]["wide"]),
        }
    return table


def is_mark(symbol):
    """Whether a symbol is a currency sign, perhaps after capitals, or an abbreviation in Latin letters."""
    signed = unicodedata.category(symbol[-1]) == "Sc" and re.fullmatch("[A-Z]{0,3}", symbol[:-1])
    return bool(signed or re.fullmatch("[A-Z][a-z]{1,2}|kr", symbol))


def currency_marks():
    """For each currency, its marks at home, and the signs with a prefix that any language gives it."""
    marks = defaultdict(set)
    for identifier in locale_identifiers():
        locale = Locale.parse(identifier)
        at_home = {code for code, _, end, _ in get_global("territory_currencies").get(locale.territory, ()) if not end}
        for code, symbol in locale.currency_symbols.items():
            prefixed = symbol.endswith("$") and symbol != "$"
            if (code in at_home or prefixed) and is_mark(symbol.rstrip(".") or symbol):
                marks[code].add(symbol.rstrip("."))
                if symbol == "$":  # abroad, a dollar sign is told apart by its country's code: TT$
                    marks[code].add(f"{code[:2]}$")
    return marks


def currencies():
    """Every code. Funds, metals and withdrawn currencies are not `in_use`."""
    periods = [period for periods in get_global("territory_currencies").values() for period in periods]
    withdrawn = {code for code, _, end, _ in periods if end and end[0] >= WITHDRAWN_SINCE}
    tender = {code for code, _, end, is_tender in periods if is_tender and not end}
    units = {code: get_currency_precision(code) for code in withdrawn}
    listed = {code: row["CcyMnrUnts"] for code, row in iso4217.raw_table.items() if code}
    units |= {code: int(digits) if digits.isdigit() else None for code, digits in listed.items()}
    marks = currency_marks()
    return {
        code: {"minor_units": digits, "in_use": code in tender and code in listed, "marks": sorted(marks[code])}
        for code, digits in units.items()
    }


def currency_names():
    """The keys of each current currency's names in billsift's languages, less those that two currencies share."""
    codes = defaultdict(set)
    for code in (code for code, row in currencies().items() if row["in_use"]):
        for language in languages():
            for count in (None, 1, 2, 5):
                words = plain_words(re.sub(r"\(.*\)", "", get_currency_name(code, count, language)))
                # Single words such as real, sol or won mean other things too.
                if len(words) > 1 or code == "EUR":
                    codes[name_key(words)].add(code)
    keys = defaultdict(list)
    for key in sorted(codes):
        if len(codes[key]) == 1:
            keys[min(codes[key])].append(key)
    return {code: "|".join(of_code) for code, of_code in keys.items()}


def as_json(table):
    """One entry a line, so that an update is easy to review."""
    lines = (f'"{key}": {json.dumps(table[key], ensure_ascii=False)}' for key in sorted(table))
    return "{\n" + ",\n".join(lines) + "\n}\n"


def files():
    tables = {"calendars.json": calendars(), "currencies.json": currencies(), "currency_names.json": currency_names()}
    return {name: as_json(table) for name, table in tables.items()}


if __name__ == "__main__":
    for name, text in files().items():
        (FOLDER / name).write_text(text, encoding="utf-8", newline="\n")
