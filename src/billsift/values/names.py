"""Spans that can be a name or a line of an address."""

import re
from collections.abc import Iterator
from functools import lru_cache

from billsift.locales import word_set, word_table, words
from billsift.values.text import any_of, fold, letters, spans_between

LEGAL_FORMS = word_set("names.legal_forms")
LONG_LEGAL_FORMS: dict[str, str] = word_table("names.long_legal_forms")
NAME_FILLERS = word_set("names.fillers")
_SEPARATOR = re.compile(r"\s?[|•·●▪]\s?|\s[-–—/*]\s|:\s?")
_COPYRIGHT = rf"(?:{any_of(words('names.copyright'))})"
_LEAD_IN = re.compile(
    rf"(?i:(?:{any_of(words('names.lead_ins'))}|(?:{_COPYRIGHT} )?©(?: ?\d{{4}})?|{_COPYRIGHT} \d{{4}})"
    rf"|.*\b(?:{any_of(words('names.lead_ins_in_prose'))}))\s+"
)
_WORD = re.compile(r"[^\s,]+")
_LETTERS = re.compile(r"[^\W\d_]\.?[^\W\d_]")
_ONLY_WORDS = re.compile(r"(?:[^\W\d_]|[ &.,'’-])+")
_CAPITALISED = re.compile(
    r"(?<!\S)[A-ZÀ-Ý][\w.&'’-]*(?: (?:& )?[A-ZÀ-Ý][\w.&'’-]*){1,5}"
    rf"(?:, (?:{any_of(words('names.forms_after_comma'))})\.?| (?:{any_of(words('names.lower_case_forms'))}))?"
)
_MAX_NAME = 80


@lru_cache(maxsize=20_000)
def is_legal_form(word: str) -> bool:
    return fold(word).replace(".", "").strip(",()") in LEGAL_FORMS


@lru_cache(maxsize=20_000)
def _word_key(word: str) -> str:
    return "" if is_legal_form(word) else letters(word)


def name_key(name: str) -> str:
    """What two spellings of one name share."""
    return "".join(map(_word_key, name.split()))


def _names_in_prose(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Capitalised words that end in a legal form, or that open the line."""
    for run in _CAPITALISED.finditer(text, start, end):
        if " " in run[0] and (is_legal_form(run[0].rpartition(" ")[2]) or (run.start() == 0 and run[0].count(" ") < 4)):
            yield run.span()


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
        name_ends = []
        if any(map(is_legal_form, _WORD.findall(*head)[1:])):
            name_ends = [word.end() for word in _WORD.finditer(*head) if is_legal_form(word[0])][-1:]
        if not name_ends and (comma := text.find(", ", start, end)) > 0 and any(map(str.isdigit, text[comma:end])):
            name_ends = [comma]
        for name_end in name_ends:
            yield start, name_end
            if text[name_end : name_end + 2] == ", " and end - name_end > 8:
                yield name_end + 2, end


def name_runs_on(line: str, following: str) -> bool:
    """Whether two lines can be one name: both are short and hold only words, and the first is not complete."""
    if len(line) + len(following) > _MAX_NAME or not (_ONLY_WORDS.fullmatch(line) and _ONLY_WORDS.fullmatch(following)):
        return False
    same_case = line.isupper() == following.isupper() or is_legal_form(following.rpartition(" ")[2])
    return line[0].isupper() and same_case and not is_legal_form(line.rpartition(" ")[2])
