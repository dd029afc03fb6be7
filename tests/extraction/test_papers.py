"""What kind of paper it is, by its titles and marks."""

from dataclasses import replace
from random import Random

import pytest
from bills import HEADER, ROWS, page, pdf, value

from billsift.document import Aside
from billsift.extraction.extractor import Extractor
from billsift.extraction.fields.paper_names import PAPERS, naming
from billsift.extraction.network_scorer import NetworkScorer
from billsift.geometry import Box
from billsift.invoice import Invoice
from billsift.locales import languages, words
from billsift.model.storage import shipped_model
from billsift.reading.reader import read_document
from billsift.validation.validator import validate
from billsift.validation.xml_comparison import merge

NEGATIVE = (("Subtotal", "-100.00"), ("Sales tax", "-8.00"), ("Total", "-$108.00"))


def titled(title, size=12, **parts):
    return [*page(title=" ", **parts), (330, 60, title, size, False)]


def result(texts, *asides, extractor=None):
    document = read_document(pdf(texts))
    marked = tuple(Aside(text, Box(100, 300, 500, 500), *rest) for text, *rest in asides)
    document = replace(document, pages=(replace(document.pages[0], asides=marked),))
    (invoice,) = (extractor or Extractor()).extract_document(document)
    return invoice


def about_type(invoice):
    return [(reason.code, reason.message) for reason in invoice.reasons if reason.field == "document_type"]


def assert_not_booked(invoice, spoken):
    assert (invoice.document_type, invoice.status, invoice.booking_total) == ("other", "review", None)
    ((code, message),) = about_type(invoice)
    assert code == "not_an_invoice"
    assert spoken in message
    assert value(invoice, "total") == "108.00"


def assert_doubted(invoice):
    assert invoice.status == "review"
    assert {code for code, _ in about_type(invoice)} & {"title_differs", "not_an_invoice"}


@pytest.mark.parametrize("kind", ["watermark", "stamp", "sideways"])
@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("CANCELLED", "cancelled"),
        ("V O I D", "void"),
        ("VOID - replaced by A-1008", "void"),
        ("STORNO 12.03.2025", "cancelled"),
        ("ANNULÉE", "cancelled"),
        ("DRAFT " * 20, "draft"),
        ("PRO-FORMA", "pro forma"),
        ("2nd REMINDER", "reminder"),
    ],
)
def test_a_marked_invoice_is_not_booked(text, spoken, kind):
    assert_not_booked(result(page(), (text, kind)), spoken)


@pytest.mark.parametrize("size", [10, 12, 20])
@pytest.mark.parametrize(
    ("title", "spoken"),
    [
        ("Pro forma invoice", "pro forma"),
        ("Proformarechnung", "pro forma"),
        ("Zálohová faktura", "pro forma"),
        ("Draft invoice", "draft"),
        ("Invoice (cancelled)", "cancelled"),
        ("Second payment reminder", "reminder"),
        ("2. Mahnung", "reminder"),
    ],
)
def test_a_title_of_any_size_says_that_it_is_not_booked(title, spoken, size):
    assert_not_booked(result(titled(title, size)), spoken)


def test_a_state_holds_beside_the_title_of_an_invoice():
    assert_not_booked(result([*page(), (200, 600, "CANCELLED", 24, False)]), "cancelled")
    assert_not_booked(result(page(header=(*HEADER, ("Status:", "Draft")))), "draft")


def test_no_weights_outweigh_a_clear_mark():
    model = shipped_model()
    weights = {"document_type": {"title": 50.0, "unclear_mark": -50.0}}
    extractor = Extractor(NetworkScorer(replace(model, calibration=replace(model.calibration, choices=weights))))
    assert_not_booked(result(page(), ("VOID", "stamp"), extractor=extractor), "void")
    assert_doubted(result(page(), ("VOID IF COPIED", "stamp"), extractor=extractor))


@pytest.mark.parametrize(
    ("texts", "asides"),
    [
        (page(), [("CANCELIED", "stamp", 0.8)]),
        (page(notes=["This invoice has been cancelled at your request."]), []),
        (page(notes=["VOID"]), []),
        ([*page(), (330, 85, "Draft", 10, False)], []),
    ],
)
def test_an_unclear_mark_is_doubted(texts, asides):
    assert_doubted(result(texts, *asides))


@pytest.mark.parametrize(
    ("texts", "stamp"),
    [(page(title="FACTURA"), "CANCELADO"), (page(issuer=("Concept Tools LLC", "120 Dock Street")), "CONCEPT")],
)
def test_a_mark_that_may_mean_paid_or_be_a_logo_is_only_doubted(texts, stamp):
    invoice = result(texts, (stamp, "stamp"))
    assert invoice.document_type == "invoice"
    assert_doubted(invoice)


@pytest.mark.parametrize(
    ("texts", "asides"),
    [
        (page(), [("COPY", "watermark"), ("RECEIVED 12 MAR 2025", "stamp", 0.9)]),
        (page(), [("Void where prohibited", "sideways"), ("Draft", "struck")]),
        (page(rows=(("Draft", *ROWS[0][1:]), ("Cancelled", *ROWS[1][1:]))), []),
        (page(notes=["This invoice replaces our pro forma 881.", "Each reminder costs $5.00."]), []),
        (page(notes=["Cancellation policy", "Orders cancelled late are void."]), []),
        (page(header=(*HEADER, ("Pro forma no.", "881"), ("Quote", "Q-77"), ("Payment:", "Draft"))), []),
        (page(issuer=("Draft House Brewing", "120 Dock Street", "Portland, OR 97201")), []),
        ([(x, y, text.replace("Description", "CONCEPT"), *rest) for x, y, text, *rest in page()], []),
    ],
)
def test_the_same_words_elsewhere_change_nothing(texts, asides):
    invoice = result(texts, *asides)
    assert (invoice.document_type, about_type(invoice)) == ("invoice", [])


@pytest.mark.parametrize(
    ("texts", "document_type"),
    [
        (titled("Credit note"), "credit_note"),
        (titled("Stornorechnung", 10), "credit_note"),
        (titled("Debit note"), "invoice"),
        (titled("Factura rectificativa", 16, notes=["Rectificación al alza."]), "invoice"),
        (titled("Factura rectificativa", 16, totals=NEGATIVE), "credit_note"),
        (titled("Rechnungskorrektur", 16, notes=["Betrag zu Ihren Gunsten."]), "credit_note"),
        (titled("Gutschrift", 16, notes=["Zu unserer Rechnung 4410."]), "credit_note"),
    ],
)
def test_which_way_the_money_goes(texts, document_type):
    invoice = result(texts)
    assert invoice.document_type == document_type
    assert "title_differs" not in dict(about_type(invoice))


@pytest.mark.parametrize("title", ["Factura rectificativa", "Gutschrift"])
def test_a_title_with_two_meanings_is_doubted_where_nothing_settles_it(title):
    texts = titled(title, 16, header=(("Nr.", "A-1007"), ("Datum", "17.03.2025")))
    assert_doubted(result([text for text in texts if text[2] != "Bill to"]))


def test_a_self_billed_invoice_is_no_credit_note_and_its_vendor_is_doubted():
    invoice = result(titled("Gutschrift", 16, notes=["Abrechnung im Gutschriftverfahren."]))
    assert invoice.document_type == "invoice"
    assert ("title_differs", "vendor_name") in {(reason.code, reason.field) for reason in invoice.reasons}


@pytest.mark.parametrize("language", languages())
def test_every_phrase_is_a_whole_title_of_its_paper(language):
    for paper in PAPERS:
        for phrase in words(f"papers.{paper.name}", language):
            named = naming(phrase.upper())
            assert named.whole, phrase
            assert paper in named.papers, phrase


def test_any_line_can_be_named():
    rng, pieces = Random(0), ["void", "pro", "forma", " - ", ", ", " ", " ", "1", "º", "/", "invoice", "é", ":"]
    for _ in range(2000):
        named = naming("".join(rng.choices(pieces, k=rng.randint(0, 14))))
        assert named.papers or not named.whole


def test_a_mark_on_the_page_holds_against_an_embedded_invoice():
    stated = Invoice(document_type="invoice", fields=result(page()).fields)
    assert_not_booked(validate(merge(stated, result(page(), ("CANCELLED", "watermark")))), "cancelled")
    assert_doubted(validate(merge(stated, result(page(), ("CANCELIED", "stamp", 0.8)))))
    assert about_type(validate(merge(stated, result(page(), ("COPY", "watermark"))))) == []
