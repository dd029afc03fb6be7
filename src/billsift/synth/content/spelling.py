"""How one vendor writes amounts, dates and identifiers."""

import re
from datetime import date
from decimal import Decimal
from random import Random

from billsift.locales import COMMON
from billsift.synth.content.habits import Habits
from billsift.synth.content.vocabulary import Country, Vocabulary, word_lists
from billsift.values.currencies import minor_units

_LETTERS = "ABCDEFGHJKLMNPRSTUVWXZ"
_WILDCARDS = {"#": "0123456789", "%": "123456789", "?": _LETTERS, "*": _LETTERS + "0123456789" * 2}


def fill_shape(shape: str, rng: Random) -> str:
    """Replace the wildcards of a shape: `#` is a digit, `%` a digit above zero, `?` a capital and `*` either."""
    return "".join(rng.choice(_WILDCARDS[c]) if c in _WILDCARDS else c for c in shape)


def dated_shape(shape: str, day: date) -> str:
    year = day.year
    return shape.format(
        Y=year, y=f"{year % 100:02}", z=f"{(year + 1) % 100:02}", m=f"{day.month:02}", d=f"{day.day:02}"
    )


def misprint(caption: str, rng: Random) -> str:
    """Now and then lose, change or join letters, as worn type and OCR do. Figures are left alone."""
    places = [match.start() for match in re.finditer(r"(?<=[^\W\d])[a-z ](?=[^\W\d])", caption)]
    if len(places) < 3 or rng.random() < 0.6 or re.search(r"\d", caption):
        return caption
    at = rng.choice(places)
    alike = {"i": "l", "l": "i", "o": "c", "e": "c", "c": "e", "n": "m", "m": "rn", "t": "l", "a": "o", "v": "y"}
    return caption[:at] + rng.choice(["", alike.get(caption[at], "")]) + caption[at + 1 :]


def plain(number: Decimal) -> str:
    return f"{number.normalize():f}"


def in_words(number: int) -> str:
    """A number spelled out in English. Other languages' invoices seldom spell out their totals."""
    lists = word_lists(COMMON)
    if number < 20:
        return lists["ones"][number]
    if number < 100:
        head, rest = lists["tens"][number // 10 - 2], number % 10
    else:
        powers = zip((10**6, 1000, 100), lists["powers"], strict=True)
        size, name = next(power for power in powers if number >= power[0])
        head, rest = f"{in_words(number // size)} {name}", number % size
    return f"{head} {in_words(rest)}" if rest else head


class Spelling:
    def __init__(self, country: Country, words: Vocabulary, habits: Habits, *, stated: bool = False) -> None:
        """A `stated` currency is one that neither the country nor the symbol need give away."""
        self._habits = habits
        self._words = words
        self._country = country
        self.currency, self.symbol = country.currency, habits.favour("symbol", country.symbols)
        if stated:
            self.currency, _, self.symbol = habits.pick("stated currency", words["stated"]).partition(" ")
        elif habits.has("foreign currency", 0.06):
            self.currency, _, self.symbol = habits.favour("currency", words["foreign"]).partition(" ")
        self.places = minor_units(self.currency)
        if self.places == 2 and habits.has("no cents", 0.025):
            self.places = 0
        marks = habits.favour("number marks", country.numbers)
        self._group, self.point = marks[:-1], marks[-1]
        self.till_dates = False
        leads = 0.93 if country.language == "en" or country.code in ("NL", "CH", "BR", "MX") else 0.15
        self._symbol_leads = habits.has("symbol leads", 0.6 if self.symbol == self.currency else leads)
        spaced = 0.9 if self.symbol[-1].isalpha() or not self._symbol_leads else 0.25
        self._space = " " if habits.has("symbol spaced", spaced) else ""
        self._whole = habits.weigh("whole amounts", {"": 92, "bare": 6, "dash": 2})

    def figure(self, value: Decimal, places: int | None = None) -> str:
        """The amount without its sign or currency."""
        exponent = -int(value.as_tuple().exponent)
        digits = max(self.places, exponent) if places is None else places
        whole, _, cents = f"{abs(value):,.{digits}f}".partition(".")
        if self._country.code == "IN" and self._habits.has("lakhs", 0.8):
            whole = re.sub(r"(?<=\d)(?=(\d\d)*\d{3}$)", ",", whole.replace(",", ""))
        whole = whole.replace(",", self._group)
        if places is None and self._whole and not cents.strip("0"):
            if self._whole == "dash" and self._country.code == "IN":
                return whole + "/-"
            if self._whole == "dash" and self._country.language in ("de", "nl", "cs", "sk", "da", "nb"):
                return whole + self.point + self._habits.pick("dash", ["-", "\u2013", "--"])
            return whole
        if whole == "0" and cents and self._habits.has("no leading zero", 0.08):
            whole = ""
        return whole + self.point + cents if cents else whole

    def amount(self, value: Decimal, symbol: bool = False) -> str:
        english = self._country.language == "en"
        credit = f"x {self._words['credit_mark'][0]}"
        signs = {"-x": 60, "x-": 10, "\u2212x": 3, "- x": 4, "inner": 6, "(x)": 20 * english, credit: 6 * english}
        sign = self._habits.weigh("minus", signs) if value < 0 else "x"
        text = self.figure(value)
        if sign == "inner" or (sign == "x-" and not self._symbol_leads):
            text, sign = (f"-{text}" if sign == "inner" else f"{text}-"), "x"
        if symbol:
            text = self._space.join((self.symbol, text) if self._symbol_leads else (text, self.symbol))
        return sign.replace("x", text)

    def count(self, value: Decimal, places: int = 0) -> str:
        text = f"{value:.{places}f}" if places else plain(value)
        return text.replace(".", self.point)

    def rate(self, value: Decimal) -> str:
        places = self._habits.weigh("rate places", {0: 65, 2: 28, 1: 7})
        places *= value == round(value, places)
        return self.count(value, places) + self._habits.weigh("percent", {"%": 7, " %": 3})

    def day(self, day: date, second_style: bool = False) -> str:
        patterns = self._words["till_dates" if self.till_dates else self._country.dates]
        pattern = self._habits.favour(f"date style {second_style}", patterns)
        month = self._words["months"][day.month - 1]
        ending = self._words["ordinals"][0 if day.day in (11, 12, 13) else day.day % 10]
        short = self._words["short_months"][day.month - 1]
        return pattern.format(
            Y=day.year,
            y=f"{day.year % 100:02}",
            m=day.month,
            mm=f"{day.month:02}",
            d=day.day,
            dd=f"{day.day:02}",
            th=ending,
            month=month,
            mon=short,
            MON=short.upper().rstrip("."),
            weekday=self._words["weekdays"][day.weekday()],
        )
