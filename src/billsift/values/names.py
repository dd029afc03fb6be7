"""Spans that can be a name or a line of an address."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from billsift.locales import word_set, word_table, words
from billsift.values.text import CAPITAL, any_of, fold, letters, spans_between

LEGAL_FORMS = word_set("names.legal_forms")
LONG_LEGAL_FORMS: dict[str, str] = word_table("names.long_legal_forms")
PRINTED_LEGAL_FORMS = words("names.printed_legal_forms")
NAME_FILLERS = word_set("names.fillers")
_SEPARATOR = re.compile(rf"\s?[|•·●▪]\s?|\s[-–—/*]\s|:\s?|,? \(?(?i:{any_of(words('names.trading_as'))}):? ")
_COPYRIGHT = rf"(?:{any_of(words('names.copyright'))})"
_LEAD_IN = re.compile(
    rf"(?i:(?:{any_of(words('names.lead_ins'))}|(?:{_COPYRIGHT} )?©(?: ?\d{{4}})?|{_COPYRIGHT} \d{{4}})"
    rf"|.*\b(?:{any_of(words('names.lead_ins_in_prose'))}))\s+"
)
_WORD = re.compile(r"[^\s,]+")
_LETTERS = re.compile(r"[^\W\d_]\.?[^\W\d_]")
_ONLY_WORDS = re.compile(r"(?:[^\W\d_]|[ &+.,'’()/-])+")
# The space after a dot is optional, and so is the last dot.
_PRINTED_FORMS = any_of(form.rstrip(".") for form in PRINTED_LEGAL_FORMS).replace(r"\.\ ", r"\. ?")
_PRINTED_FORM = re.compile(rf"(?<=[ ,])(?:{_PRINTED_FORMS})(?!\.?\w)\.?")
_CAPITALISED = re.compile(
    rf"(?<!\S){CAPITAL}[\w.&'’-]*(?: (?:& )?{CAPITAL}[\w.&'’-]*){{1,5}}"
    rf"(?:, (?:{any_of(words('names.forms_after_comma'))})\.?| (?:{any_of(words('names.lower_case_forms'))}))?"
)
_BEFORE_PRINTED_FORM = re.compile(
    rf"(?<!\S){CAPITAL}[\w.&'’-]*(?: (?:& )?{CAPITAL}[\w.&'’-]*){{0,5}},? {_PRINTED_FORM.pattern}"
)
_MAX_NAME = 80
_LOGO_LINE_WORDS = 3


@lru_cache(maxsize=20_000)
def is_legal_form(word: str) -> bool:
    return fold(word).replace(".", "").strip(",()") in LEGAL_FORMS


def ends_in_legal_form(name: str) -> bool:
    """Whether a name ends in a legal form, of one word or of several."""
    printed = any(form.end() == len(name) for form in _PRINTED_FORM.finditer(name))
    return printed or is_legal_form(name.rpartition(" ")[2])


def join_legal_forms(name: str) -> str:
    """The name with each legal form as one word: `s. r. o.` becomes `sro`."""
    return _PRINTED_FORM.sub(lambda form: letters(form[0]), name)


@lru_cache(maxsize=20_000)
def _word_key(word: str) -> str:
    return "" if is_legal_form(word) else letters(word)


def name_key(name: str) -> str:
    """What two spellings of one name share."""
    return "".join(map(_word_key, _PRINTED_FORM.sub("", name).split()))


def _names_in_prose(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Capitalised words that end in a legal form, or that open the line."""
    for run in _CAPITALISED.finditer(text, start, end):
        if " " in run[0] and (is_legal_form(run[0].rpartition(" ")[2]) or (run.start() == 0 and run[0].count(" ") < 4)):
            yield run.span()
    if _PRINTED_FORM.search(text, start, end):
        yield from (run.span() for run in _BEFORE_PRINTED_FORM.finditer(text, start, end))


def find_names(text: str) -> Iterator[tuple[int, int]]:
    """The whole text, its parts between separators, and what stands before a legal form or the first comma."""
    if not _LETTERS.search(text):
        return
    yield 0, len(text)
    if " " not in text:
        return
    for start, end in spans_between(_SEPARATOR, text):
        if not _LETTERS.search(text, start, end) or end == len(text) - 1:
            continue
        yield start, end
        if (lead_in := _LEAD_IN.match(text[start:end])) and lead_in.end() < end - start:
            start += lead_in.end()
            yield start, end
        if text.count(" ", start, end) >= 4:
            yield from _names_in_prose(text, start, end)
        if not text[start : start + 1].isupper():
            continue
        head = text, start, min(end, start + _MAX_NAME)
        name_ends = [form.end() for form in _PRINTED_FORM.finditer(*head)][-1:]
        if any(map(is_legal_form, _WORD.findall(*head)[1:])):
            name_ends += [word.end() for word in _WORD.finditer(*head) if is_legal_form(word[0])][-1:]
        if not name_ends and (comma := text.find(", ", start, end)) > 0 and any(map(str.isdigit, text[comma:end])):
            name_ends = [comma]
        for name_end in dict.fromkeys(name_ends):
            yield start, name_end
            second = text.find(" ", start, name_end) + 1
            if text.count(" ", second, name_end) > 1 and text[second].isupper():  # after a caption or a logo's word
                yield second, name_end
            if text[name_end : name_end + 2] == ", " and end - name_end > 8:
                yield name_end + 2, end


def names_over_lines(line: str, below: Sequence[str]) -> Iterator[str]:
    """The line joined with one or two of those below it, as far as they can be one name.

    All must hold only words, and none but the last may end in a legal form. Lines in different letter case, or three
    of them, must be short too, as those of a logo are.
    """
    if not line[0].isupper() or not _ONLY_WORDS.fullmatch(line):
        return
    lines = [line]
    for following in below:
        name = " ".join([*lines, following])
        if ends_in_legal_form(lines[-1]) or len(name) > _MAX_NAME or not _ONLY_WORDS.fullmatch(following):
            return
        lines.append(following)
        usual = len(lines) == 2 and line.isupper() == following.isupper()
        short = all(one.count(" ") < _LOGO_LINE_WORDS for one in lines)
        if usual or short or ends_in_legal_form(name):
            yield name
