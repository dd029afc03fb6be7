"""Pages that ask for too much drawing are refused before PDFium builds them."""

import base64
import zlib

import pypdfium2 as pdfium
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading.specimens import form, handmade, page_of, shown, texts

from billsift.errors import LimitError
from billsift.reading.pdf.streams import Streams

RECTANGLE = b"0 0 1 1 re f\n"
FORMS = b"/XObject<</X 5 0 R/Y 6 0 R>>"


def in_ascii85(content):
    text = base64.a85encode(zlib.compress(content)) + b"~>"
    return b"<</Filter[/ASCII85Decode/FlateDecode]/Length %d>>stream\n%sendstream" % (len(text), text)


BOMBS = {
    "on the page": lambda: handmade(RECTANGLE * 3_000_000),
    "in a form": lambda: handmade(b"/X Do", form(RECTANGLE * 3_000_000), resources=FORMS),
    "a form many times": lambda: handmade(b"/X Do " * 4000, form(RECTANGLE * 3000), resources=FORMS),
    "forms within forms": lambda: handmade(
        b"/X Do " * 300, form(b"/Y Do " * 300, resources=FORMS), form(RECTANGLE * 300), resources=FORMS
    ),
    "in parts": lambda: handmade(b"", in_ascii85(RECTANGLE * 1_000_000), page=b"/Contents[5 0 R 5 0 R 5 0 R]"),
}


@pytest.mark.parametrize("bomb", BOMBS)
def test_refused_before_the_page_is_loaded(bomb, monkeypatch):
    monkeypatch.delattr(pdfium.PdfDocument, "get_page")
    with pytest.raises(LimitError, match="objects"):
        page_of(BOMBS[bomb]())


def test_a_large_form_beside_a_small_one_that_is_drawn_often():
    content = shown("Total") + b"/X Do " * 500 + b"/Y Do"
    assert texts(page_of(handmade(content, form(RECTANGLE), form(RECTANGLE * 20_000), resources=FORMS))) == ["Total"]


PIECES = [
    b"5 0 obj",
    b"<<",
    b">>",
    b"stream\n",
    b"endstream",
    b"/Subtype/Form",
    b"/Fl",
    b"/A85",
    b"/Length 3/",
    b"/X Do",
]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.binary(max_size=8), max_size=40))
def test_damaged_files_are_left_to_pdfium(pieces):
    streams = Streams(b"".join(pieces))
    streams.check_size()
    assert not any(streams.effects())
