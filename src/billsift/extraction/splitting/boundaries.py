"""Where one invoice ends and the next begins."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple

from billsift.extraction.analysis import ScoredPage
from billsift.extraction.fields.paper_names import ENCLOSURES, RECEIPT, Paper
from billsift.extraction.splitting.page_facts import Guess, PageFacts, page_facts
from billsift.reasons import SPLIT_IN_DOUBT, Reason

# What each sign adds to the log odds that a page opens a new invoice. Signs run from 0 to 1.
# Fitting starts from these weights and is drawn towards them. They serve where a model file has none.
PRIOR = {
    "any_page": -4.7,
    # Page markers
    "marked_first": 4.6,
    "marked_later": -4.0,
    "marked_next": -5.0,
    "more_pages_announced": -2.0,
    "last_page_passed": 2.8,
    "continued": -2.3,
    # Its values, against those of the invoice so far
    "same_number": -6.2,
    "number_recurs": -1.7,
    "new_number": 4.0,
    "other_number": 1.3,
    "renumbered": 8.3,
    "only_renumbered": 6.0,
    "date_recurs": -2.7,
    "new_date": 2.8,
    "same_total": -2.3,
    "second_total": 1.6,
    "nothing_new": -3.5,
    # The invoice so far
    "total_to_come": -3.0,
    "nothing_before": -3.0,
    "cover_before": -16.0,
    # Its looks
    "title": 2.0,
    "title_and_total": 1.7,
    "other_title": -2.4,
    "attachment": -4.5,
    "letterhead": 2.5,
    "head_repeated": 3.0,
    "form_repeated": 0.7,
    "unrelated": 1.3,
    "other_paper": 2.3,
    "no_money": -2.8,
    "no_money_or_title": -5.8,
    "no_head": -2.0,
    "opens_with_amounts": -3.6,
}
# Between these odds a person should look. A wrong join loses a bill, so it is doubted sooner.
SURELY_JOINED = -3.5
SURELY_SPLIT = 2.0
_COPY_WORDS = 0.8
_SCANNER_SHIFT = 0.02  # of the page's width
_SURE = 0.85
_LIKELY = 0.5
_OWN_VALUES = 0.7
_MISREAD_SHARE = 0.1
_TELLING_LENGTH = 4


class Part(NamedTuple):
    pages: list[ScoredPage]
    doubts: tuple[Reason, ...] = ()


class Run:
    """The invoice so far."""

    def __init__(self, first: PageFacts) -> None:
        self.first = self.last = first
        self.count, self.has_money = 0, False
        self.values: set[Hashable] = set()
        self.number = self.date = self.total = Guess()
        self.totals: set[Hashable] = set()
        self.paper: Paper | None = None
        self.add(first)

    def add(self, page: PageFacts) -> None:
        self.last, self.count = page, self.count + 1
        if not self.has_money:  # a cover letter gives way to what it covers
            self.paper = page.paper or self.paper
        self.has_money |= page.has_money
        self.values |= page.values
        self.totals.add(page.total.key)
        self.total = max(self.total, page.total, key=lambda guess: guess.belief)
        self.number, self.date = _earlier(self.number, page.number), _earlier(self.date, page.date)

    def is_whole(self) -> bool:
        """Whether it has a total, and announces no further page."""
        return self.total.belief > _LIKELY and not self.last.is_continued and not _announces_more(self.last)

    def has_printed(self, page: PageFacts) -> bool:
        return len(page.values - self.values) <= _MISREAD_SHARE * len(page.values)


def _earlier(earlier: Guess, later: Guess) -> Guess:
    return earlier if earlier.belief >= min(later.belief, _SURE) else later


def _announces_more(page: PageFacts) -> bool:
    return page.marker is not None and page.marker.number < (page.marker.of or 0)


def _marker_features(run: Run, page: PageFacts) -> dict[str, float]:
    before, marker = run.last.marker, page.marker
    number = marker.number if marker else 0
    follows = marker and before and number == before.number + 1 and marker.of == before.of
    return {
        "marked_first": number == 1,
        "marked_later": number > 1,
        "marked_next": bool(follows or number == run.count + 1),
        "more_pages_announced": _announces_more(run.last) and number != 1,
        "last_page_passed": bool(before and before.number == before.of),
    }


def _other_paper(first: PageFacts, second: PageFacts) -> bool:
    """Scans are measured in pixels, and a page may be turned."""
    (a, b), (c, d) = sorted(first.size[:2]), sorted(second.size[:2])
    return first.size[2] != second.size[2] or abs(a / b - c / d) > 0.02


def _same_place(first: Guess, second: Guess) -> bool:
    left, right, top = (abs(a - b) for a, b in zip(first.place, second.place, strict=True))
    return max(min(left, right), top) < _SCANNER_SHIFT


def _overlap(first: set[str], second: set[str]) -> float:
    return len(first & second) / max(len(first | second), 1)


def boundary_features(run: Run, page: PageFacts) -> dict[str, float]:
    number, date, total = (
        guess.belief * (guess.key not in run.values) for guess in (page.number, page.date, page.total)
    )
    same_number = page.number.key == run.number.key
    second_total = total * run.total.belief * (run.total.key not in page.values)
    nothing_before = 1 - max(run.number.belief, run.total.belief)
    titled = bool(page.titles - {"other"})
    telling = len(str(run.number.key)) >= _TELLING_LENGTH
    renumbered = _same_place(page.number, run.number) * number * run.number.belief * page.has_money
    return _marker_features(run, page) | {
        "any_page": 1.0,
        "same_number": same_number * max(page.number.belief, run.number.belief) * (1.0 if telling else 0.5),
        "number_recurs": (telling and run.number.key in page.values) * run.number.belief,
        "new_number": number,
        "other_number": (not same_number) * page.number.belief * run.number.belief * max(date, total),
        "renumbered": renumbered,
        # As with one fee for each of a customer's sites. On a scan it may be a duplicate that was misread.
        "only_renumbered": renumbered * (page.total.key in run.totals) * (page.size[2] == "text"),
        "new_date": date,
        "same_total": (page.total.key in run.totals) * page.total.belief,
        "second_total": second_total,
        "nothing_new": run.has_printed(page) * (1 - renumbered),
        "total_to_come": 1 - run.total.belief,
        "nothing_before": nothing_before,
        "cover_before": nothing_before * (not run.has_money),
        "title": titled,
        "title_and_total": titled * total,
        "other_title": page.titles == {"other"},
        "letterhead": page.letterhead * max(number, date, total),
        "form_repeated": _overlap(page.words, run.first.words) * second_total,
        "unrelated": (1 - _overlap(page.head, run.first.head)) * min(max(number, date), total),
        "opens_with_amounts": page.opens_with_amounts,
        "date_recurs": (run.date.key in page.values) * run.date.belief,
        "no_money": not page.has_money,
        "no_money_or_title": not (page.has_money or titled),
        # Ledgers and payment lists have amounts and dates too, but no title, sender or sure number.
        "no_head": (not titled) * (1 - page.letterhead) * (page.number.belief < _SURE),
        "attachment": page.attachment,
        "continued": page.continues or run.last.is_continued,
        "head_repeated": _overlap(page.head, run.first.head) * max(number, date),
        "other_paper": _other_paper(run.last, page),
    }


def is_another_paper(run: Run, page: PageFacts) -> bool:
    """Whether the page's title parts it from the paper before, whatever numbers, dates and amounts they share.

    A credit note repeats its invoice's values, and so does an order. A receipt stays with the invoice that it settles.
    """
    if page.paper is None or not page.has_money or page.continues or (page.marker and page.marker.number > 1):
        return False
    before, kind = run.paper.document_type if run.paper else "invoice", page.paper.document_type
    if before == "other":
        return kind != "other" and run.has_money
    kinds_differ = kind != before and page.paper != RECEIPT and (kind, before) != ("invoice", "receipt")
    return kinds_differ and run.is_whole()


def _has_own_values(found: dict[str, float]) -> bool:
    """Two of a number, a date and a total. Whatever joins such a page to the last, it may be a bill that is lost."""
    own = (max(found["new_number"], found["other_number"]), found["new_date"], found["second_total"])
    return max(sorted(own)[1], found["renumbered"]) > _OWN_VALUES


def _may_be_swallowed(run: Run, page: PageFacts) -> bool:
    """Whether it is a credit note behind an invoice, or the reverse, that only running page numbers join."""
    kinds = {paper.document_type if paper else None for paper in (run.paper, page.paper)}
    return kinds == {"invoice", "credit_note"} and page.total.belief > _LIKELY and run.total.belief > _LIKELY


def _doubt(message: str) -> tuple[Reason]:
    return (SPLIT_IN_DOUBT.about(None, message),)


def split(pages: Iterable[ScoredPage], fitted: Mapping[str, float]) -> Iterator[Part]:
    """Each invoice's pages, as soon as the next invoice has begun.

    Pages without text stay with the invoice before them, or at the start with the first. `fitted` holds the model's
    weights.
    """
    pages = iter(pages)
    first = list(islice(pages, 2))
    if len(first) < 2:
        yield Part(first)
        return
    part, run, weights = Part([]), None, {**PRIOR, **fitted}
    for page in chain(first, pages):
        facts = page_facts(page.layout, page.scores.logits) if page.scores else None
        if facts and run:
            found, number = boundary_features(run, facts), page.layout.page.number
            odds = sum(weights[name] * value for name, value in found.items())
            if is_another_paper(run, facts):
                odds = max(odds, SURELY_SPLIT)
            if odds > 0:
                doubts = _doubt(f"page {number} may belong to the invoice before it") if odds < SURELY_SPLIT else ()
                yield Part(part.pages, part.doubts + doubts)
                part, run = Part([], doubts), Run(facts)
            else:
                # A bill can lack a head too, so that sign joins a page but lifts no doubt.
                odds -= weights["no_head"] * found["no_head"]
                may_be_a_bill = facts.paper not in ENCLOSURES and (odds > SURELY_JOINED or _has_own_values(found))
                if (may_be_a_bill or _may_be_swallowed(run, facts)) and not part.doubts:
                    part = Part(part.pages, _doubt(f"another invoice may start on page {number}"))
                if facts.state and not run.first.state:
                    message = f"page {number} is marked as {facts.state.spoken}, and may be a paper of its own"
                    part = Part(part.pages, part.doubts or _doubt(message))
                run.add(facts)
        elif facts:
            run = Run(facts)
        part.pages.append(page)
    yield part


def own_pages(pages: Sequence[ScoredPage]) -> list[ScoredPage]:
    """Those of an invoice's pages that its values and rows are taken from: neither duplicates nor enclosures."""
    if len(pages) < 2:
        return list(pages)
    read = [(page, page_facts(page.layout, page.scores.logits)) for page in pages if page.scores]
    return list(_without_copies(_without_enclosures(read))) or list(pages)


def _without_enclosures(read: list[tuple[ScoredPage, PageFacts]]) -> list[tuple[ScoredPage, PageFacts]]:
    """Drop each order, quote or delivery note, up to the next title, if an invoice with its total is left."""
    kept, enclosed = [], False
    for page, facts in read:
        enclosed = facts.paper in ENCLOSURES if facts.paper else enclosed
        if not enclosed:
            kept.append((page, facts))
    return kept if any(facts.total.belief > _LIKELY for _, facts in kept) else read


def _without_copies(read: list[tuple[ScoredPage, PageFacts]]) -> Iterator[ScoredPage]:
    """Drop the pages that print the invoice again as a duplicate, whose rows must not count twice."""
    run, copying = None, False
    for page, facts in read:
        if run is None:
            run = Run(facts)
        else:
            like_first = facts.marker == run.first.marker and _overlap(facts.words, run.first.words) > _COPY_WORDS
            whole = run.total.belief > _SURE or facts.marker is not None
            copying = run.has_printed(facts) and (copying or (like_first and whole))
            run.add(facts)
        if not copying:
            yield page
