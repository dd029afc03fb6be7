import numpy as np
import pytest
from bills import page, pdf
from hypothesis import given, settings
from hypothesis import strategies as st

from billsift.candidates.invoice_context import InvoiceContext
from billsift.candidates.page_layout import PageLayout
from billsift.document import Document, Page, Word
from billsift.extraction.extractor import Extractor
from billsift.features.bag import invoice_bag, page_bag
from billsift.features.context import RULES
from billsift.reading.reader import read_document
from billsift.values.ocr_slips import mend


def test_each_rule_holds_the_words_in_its_direction():
    layout = PageLayout(read_document(pdf(page())).pages[0])
    bag, whole = page_bag(layout), invoice_bag(InvoiceContext([layout]))
    texts = [candidate.text for candidate in layout.candidates]

    def words(text, rule):
        return " ".join(bag.tokens[slice(*bag.ranges[texts.index(text), list(RULES).index(rule)])])

    def number(text, name):
        return whole.numbers.values[texts.index(text), whole.numbers.names.index(name)]

    assert (words("108.00", "before"), words("108.00", "caption")) == ("¤", "total")
    assert (words("30.00", "heading"), words("30.00", "caption")) == ("amount", "copy paper")
    assert words("9 Elm Road", "block") == "bill to"
    assert number("108.00", "is_sum") and number("70.00", "is_product") and number("100.00", "sums_those_above")
    assert not number("8.00", "is_sum")


@pytest.mark.parametrize(
    ("read", "mended"),
    [("1O8.5O", "108.50"), ("2lst", "21st"), ("10/02192", "10/02/92"), ("wlthin", "within"), ("INV-1O5", "INV-1O5")],
)
def test_ocr_slips(read, mended):
    assert mend(read, unsure=True) == mended


PIECES = [
    "Total",
    "Net",
    "30",
    "days",
    "1,234.50",
    "0.00",
    "5/6/25",
    "May",
    "%",
    "$",
    "-",
    ":",
    "²",
    "½",
    "٣",
    "İ",
    "Inc.",
]
WORDS = st.tuples(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=2).map("".join),
    st.integers(0, 8),
    st.integers(0, 3),
    st.sampled_from([0, 10, 10, 10]),
)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(WORDS, max_size=14), st.sampled_from(["text", "ocr"]))
def test_any_page_gives_a_result_with_sound_confidences(specs, source):
    words = tuple(Word(text, 24 * x, 11 * y, 24 * x + 2 * size, 11 * y + size, 0.9) for text, x, y, size in specs)
    with np.errstate(invalid="raise", divide="raise"):
        (invoice,) = Extractor().extract_document(Document((Page(1, 300, 100, words, source),)))
    assert all(0 <= field.confidence <= 1 for field in invoice.fields.values())


def test_a_line_that_recurs_takes_its_own_following_line():
    def texts(following):
        words = (Word("Harbor", 0, 0, 30, 10), Word("Tools", 33, 0, 58, 10), Word(following, 0, 11, 40, 21))
        return {candidate.text for candidate in PageLayout(Page(1, 600, 800, words)).candidates}

    assert texts("Trading") == {"Harbor Tools", "Harbor Tools Trading", "Trading"}
    assert texts("Limited") == {"Harbor Tools", "Harbor Tools Limited", "Limited"}


def test_scoring_in_parts_changes_nothing(monkeypatch):
    document = read_document(pdf(page()))
    whole = Extractor().analyse(document).scores
    monkeypatch.setattr("billsift.model.neural._CANDIDATES_AT_ONCE", 7)
    np.testing.assert_allclose(Extractor().analyse(document).scores.choices, whole.choices, atol=1e-3)
