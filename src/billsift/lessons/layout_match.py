"""How alike two pages are in their fixed words and the places of those."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache
from itertools import combinations, compress, pairwise, takewhile
from statistics import median
from typing import NamedTuple

import numpy as np

from billsift.candidates.page_layout import PageLayout
from billsift.fields import DOCUMENT_TYPES
from billsift.locales import word_set

# How far apart two places may be and still count as one. Both are in page widths, as all places are.
X_TOLERANCE = 0.008
Y_TOLERANCE = 0.012
_PHRASE_WORDS = 4
_FIRST_PHRASES = 60  # kept from the top of a page
_LAST_PHRASES = 25  # kept from its bottom
_LONG_PHRASE = 10  # letters
_PHRASES_TO_FIT = 20
_FEWEST_PHRASES = 16
_MANY_PHRASES = 18  # long ones in common, at which wording alone counts in full
_TITLE_ROWS = 12
_TITLE_WORDS = 5
_TITLE_NEIGHBOURS = 3  # the most other groups in the row of a title in ordinary type


class Place(NamedTuple):
    """Where something stands on its page, in page widths."""

    left: float
    right: float
    top: float


PhrasePlaces = dict[str, Place]


class Fit(NamedTuple):
    """The scale and shift that move the places of one page to those of another, which may be a scan of it."""

    scale: float = 1.0
    across: float = 0.0
    down: float = 0.0

    def move(self, place: Place) -> Place:
        scale, across, down = self
        return Place(place.left * scale + across, place.right * scale + across, place.top * scale + down)


def group_tokens(layout: PageLayout, group: int) -> list[str]:
    return layout.tokens[layout.group_starts[group] : layout.group_ends[group]]


def fixed_phrases(layout: PageLayout) -> PhrasePlaces:
    """The words that open each group, up to a figure or colon, with their places.

    Rows that are mostly figures are passed over.
    """
    rows = layout.rows[:-1]
    figures = np.bincount(rows, ~layout.has_words[:-1]) > np.bincount(rows, layout.has_words[:-1])
    places: PhrasePlaces = {}
    for index in np.flatnonzero(layout.has_words[:-1] & ~figures[rows]).tolist():
        phrase = "".join(takewhile(str.isalpha, group_tokens(layout, index)[:_PHRASE_WORDS]))
        if len(phrase) > 2 and phrase not in places:
            group, width = layout.groups[index], layout.page.width
            places[phrase] = Place(group.left / width, group.right / width, group.top / width)
    found = list(places.items())
    return dict(found[:_FIRST_PHRASES] + found[-_LAST_PHRASES:])


@cache
def title_kinds() -> dict[str, str]:
    """The document type that each title word names."""
    return {word: kind for kind in DOCUMENT_TYPES for word in word_set(f"titles.{kind}")}


def title_words(layout: PageLayout) -> frozenset[str]:
    """The words that name a kind of document, in short groups that stand near the top or in large type."""
    boxes = layout.group_boxes
    uncrowded = np.bincount(layout.rows[:-1])[layout.rows] <= _TITLE_NEIGHBOURS + 1
    prominent = ((layout.rows < _TITLE_ROWS) & uncrowded) | (boxes[:, 3] - boxes[:, 1] > 1.3 * layout.line_height)
    short = layout.words_before[layout.group_ends] - layout.words_before[layout.group_starts] <= _TITLE_WORDS
    in_title = np.repeat(prominent & short, layout.group_ends - layout.group_starts)
    pairs = compress(pairwise([*layout.tokens, ""]), in_title.tolist())
    endings = word_set("titles.caption_endings")  # `Bill to` is a caption, and no title
    return frozenset(title_kinds().keys() & {word for word, following in pairs if following not in endings})


def _shortened(text: str) -> list[str]:
    """The text, and each form of it with one letter left out."""
    return [text, *(text[:cut] + text[cut + 1 :] for cut in range(len(text)))]


def misreadings(known: Iterable[str], seen: Collection[str]) -> dict[str, str]:
    """For known phrases that are not seen, the new phrase that is one letter away: OCR may have erred in either."""
    known = set(known)
    missing = {form: text for text in sorted(known) if len(text) > 4 and text not in seen for form in _shortened(text)}
    new = (text for text in seen if len(text) > 4 and text not in known)
    return {missing[form]: text for text in new for form in _shortened(text) if form in missing}


def _fitted(pairs: list[tuple[Place, Place]]) -> Fit:
    """The scale and shift that move each pair's first place to its second, from medians."""
    upper = pairs[:_PHRASES_TO_FIT]
    ratios = [
        (b.left - d.left) / (a.left - c.left) for (a, b), (c, d) in combinations(upper, 2) if abs(a.left - c.left) > 0.2
    ]
    scale = min(max(median(ratios), 0.5), 2.0) if ratios else 1.0
    across = median(b.left - scale * a.left for a, b in upper)
    return Fit(scale, across, median(b.top - scale * a.top for a, b in upper[: _PHRASES_TO_FIT // 2]))


def _weight(phrase: str, first: Place, second: Place) -> float:
    """How much a shared phrase counts: more if it is long or in the same place, as that is seldom chance."""
    long = len(phrase) >= _LONG_PHRASE
    if min(abs(first.left - second.left), abs(first.right - second.right)) > X_TOLERANCE:
        return 0.5 if long else 0.1
    return 1.0 if abs(first.top - second.top) < Y_TOLERANCE else 0.9 if long else 0.5


def likeness(first: Mapping[str, Place], second: Mapping[str, Place], scanned: bool) -> tuple[float, Fit]:
    """How alike two pages are, from 0 to about 1, and the fit that moves the first page's places to the second's."""
    spellings = misreadings(first, second) if scanned else {}
    shared = {
        text: (place, second[seen]) for text, place in first.items() if (seen := spellings.get(text, text)) in second
    }
    if not shared:
        return 0.0, Fit()
    fits = [Fit(), _fitted(list(shared.values()))] if scanned else [Fit()]
    weights = [sum(_weight(text, fit.move(a), b) for text, (a, b) in shared.items()) for fit in fits]
    # A few words in common prove little, however few the pages have.
    size = max((len(first) * len(second)) ** 0.5, _FEWEST_PHRASES)
    # One program may print the same captions in other places, as on portrait and landscape paper.
    wording = len(shared) / size * min(sum(len(text) >= _LONG_PHRASE for text in shared) / _MANY_PHRASES, 1)
    return max(max(weights) / size, wording), fits[weights.index(max(weights))]
