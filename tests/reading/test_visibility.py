"""Only the text that a person sees is read."""

import numpy as np
import pytest
from reading.specimens import HELVETICA, form, handmade, page_of, shown, stream, texts

from billsift.layout.groups import group_words
from billsift.reading.pdf import visibility
from billsift.reading.render import render_page

CAPTION = shown("Total", 20)
OLD = shown("1,195.00")
NEW = shown("1,095.00")
BOX = b" 95 95 70 18 re "
COVER = b" q 1 g" + BOX + b"f Q "
ROUNDED = b" 95 92 m 165 92 l 170 92 170 116 165 116 c 95 116 l 90 116 90 92 95 92 c "
PIXEL = b" q 70 0 0 18 95 95 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID %s> EI Q "
STATES = b"""/ExtGState<</None<</ca 0>>/Half<</ca 0.4>>/Multiply<</BM/Multiply>>>>
/Shading<</S<</ShadingType 2/ColorSpace/DeviceGray/Coords[0 0 320 0]
/Function<</FunctionType 2/Domain[0 1]/N 1/C0[0]/C1[.3]>>>>>>"""
SHADING = b" q" + BOX + b"W n /S sh Q "

HIDDEN = {
    "white": b"1 g" + OLD,
    "nearly white": b"0.98 g" + OLD,
    "white in CMYK": b"0 0 0 0 k" + OLD,
    "the colour of its band": b"0.1 0.2 0.6 rg" + BOX + b"f" + OLD,
    "black on a black picture": PIXEL % b"00" + OLD,
    "white in a dark frame": b"90 90 80 30 re 92 92 76 26 re f* 1 g" + OLD,
    "white beside a clipped band": b"q 0 0 10 240 re W n" + BOX + b"f Q 1 g" + OLD,
    "unpainted": b"3 Tr" + OLD,
    "stroked in white": b"1 Tr 1 G" + OLD,
    "alpha 0": b"/None gs" + OLD,
    "tiny": shown("1,195.00", size=0.5),
    "off the page": shown("1,195.00", 400),
    "clipped": b"0 0 10 10 re W n" + OLD,
    "under a box": OLD + COVER,
    "under a black bar": OLD + BOX + b"f",
    "under a rounded box": OLD + b"1 g" + ROUNDED + b"f",
    "under a wide stroke": OLD + b"1 G 16 w 95 104 m 165 104 l S",
    "under a picture": OLD + PIXEL % b"FF",
    "under a shading": OLD + SHADING,
}
VISIBLE = {
    "white on a band": BOX + b"f 1 g" + OLD,
    "white on a rounded band": ROUNDED + b"f 1 g" + OLD,
    "white on a picture": PIXEL % b"20" + b"1 g" + OLD,
    "white on a shading": SHADING + b"1 g" + OLD,
    "on a white cell of a dark table": b"90 90 90 40 re f" + COVER + OLD,
    "pale": b"0.88 g" + OLD,
    "red on green": b"0 0.5 0 rg" + BOX + b"f 1 0 0 rg" + OLD,
    "stroked": b"1 Tr 1 g" + OLD,
    "under a see-through highlight": OLD + b"/Half gs 1 1 0 rg" + BOX + b"f",
    "under a multiplied highlight": OLD + b"/Multiply gs 1 1 0 rg" + BOX + b"f",
    "in a frame drawn later": OLD + b"90 90 80 30 re 92 92 76 26 re f*",
    "in a rounded clip": ROUNDED + b"W n" + OLD,
    "printed twice on a picture": PIXEL % b"E0" + OLD + OLD,
    "underlined": OLD + b"100 98 m 147 98 l S",
    "crossed by a long line": OLD + b"0 104 m 320 104 l S",
}


def drawn(content, *more, **options):
    resources = STATES + options.pop("resources", b"")
    return page_of(handmade(CAPTION + b"q " + content + b" Q", *more, resources=resources, **options))


def annotation(subtype, entries=b"", rectangle=b"95 95 165 113"):
    return b"/Annots[<</Type/Annot/Subtype/%s/Rect[%s]%s>>]" % (subtype, rectangle, entries)


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
@pytest.mark.parametrize("way", HIDDEN)
def test_hidden_text_is_not_read(way, turn):
    assert texts(drawn(HIDDEN[way], page=b"/Rotate %d/CropBox[10 20 300 230]" % turn)) == ["Total"]


@pytest.mark.parametrize("turn", [0, 90])
@pytest.mark.parametrize("way", VISIBLE)
def test_visible_text_is_read(way, turn):
    page = drawn(VISIBLE[way], page=b"/Rotate %d/CropBox[10 20 300 230]" % turn)
    assert (texts(page), page.used_ocr) == (["Total", "1,195.00"], False)


@pytest.mark.parametrize(
    "way", ["white on a band", "white on a rounded band", "in a frame drawn later", "in a rounded clip"]
)
def test_common_designs_need_no_rendering(way, monkeypatch):
    monkeypatch.delattr(visibility, "_render_in_doubt")
    assert texts(drawn(VISIBLE[way])) == ["Total", "1,195.00"]


@pytest.mark.parametrize(
    "content",
    [OLD + COVER + NEW, b"q 1 g" + OLD + b"Q" + NEW, NEW + b"1 g" + OLD, NEW + b"3 Tr" + OLD, NEW + COVER + NEW],
    ids=["covered", "white beneath", "white on top", "unpainted", "the same again"],
)
def test_a_correction_keeps_the_digits_that_it_shares_with_the_old_figure(content):
    assert texts(drawn(content)) == ["Total", "1,095.00"]


def test_a_part_of_a_line_is_corrected():
    assert texts(drawn(shown("Due 1,195.00", 74.65) + b"q 1 g 99 95 70 18 re f Q" + NEW)) == [
        "Total",
        "Due",
        "1,095.00",
    ]


def test_one_digit_is_corrected():
    assert texts(drawn(OLD + b"q 1 g 110 95 6.6 18 re f Q" + shown("0", 110))) == ["Total", "1,095.00"]


def test_text_cut_off_at_a_cell_stays_apart_from_the_next_cell():
    page = drawn(b"q 95 95 50 18 re W n" + shown("East wing rooftop") + b"Q" + shown("20946", 148))
    assert [group.text for group in group_words(page.words, page.rules)] == ["Total", "East win", "20946"]


@pytest.mark.parametrize(
    ("content", "box", "expected"),
    [
        (b"/X Do", b"0 0 320 240", ["1,195.00"]),
        (b"/X Do", b"0 0 20 20", []),
        (b"0 0 10 10 re W n /X Do", b"0 0 320 240", []),
        (b"/None gs /X Do", b"0 0 320 240", []),
        (b"/X Do" + COVER, b"0 0 320 240", []),
        (b"q 1 0 0 1 0 50 cm /X Do Q" + COVER, b"0 0 320 240", ["1,195.00"]),
    ],
)
def test_text_in_a_form(content, box, expected):
    inner = form(shown("1,195.00", 25, 25, 6), b"/BBox[%s]/Matrix[2 0 0 2 50 50]" % box)
    assert sorted(texts(drawn(content, inner, resources=b"/XObject<</X 5 0 R>>"))) == [*expected, "Total"]


@pytest.mark.parametrize(("state", "expected"), [(b"ON", ["1,195.00"]), (b"OFF", [])])
@pytest.mark.parametrize("content", [b"/OC /L BDC" + OLD + b"EMC", b"/X Do"], ids=["marked", "form"])
def test_layers(content, state, expected):
    page = drawn(
        content,
        b"<</Type/OCG/Name(old)>>",
        form(OLD, b"/BBox[0 0 320 240]/OC 5 0 R"),
        resources=b"/Properties<</L 5 0 R>>/XObject<</X 6 0 R>>",
        catalog=b"/OCProperties<</OCGs[5 0 R]/D<</%s[5 0 R]>>>>" % state,
    )
    assert texts(page) == ["Total", *expected]


def blended(content, state, mask=b""):
    """The page, where /E is the graphics state, /X a form with the old figure, and object 6 the mask."""
    group = b"/BBox[0 0 320 240]/Group<</S/Transparency/CS/DeviceGray>>"
    resources = b"/XObject<</X 5 0 R>>/ExtGState<</E<<%s>>>>" % state
    return page_of(handmade(CAPTION + content, form(OLD, group), form(mask, group), resources=resources))


BY_LIGHT = b"/SMask<</S/Luminosity/G 6 0 R>>"
BY_ALPHA = b"/SMask<</S/Alpha/G 6 0 R>>"


@pytest.mark.parametrize("content", [OLD, b"/X Do"], ids=["text", "form"])
@pytest.mark.parametrize(
    ("state", "mask", "expected"),
    [
        (BY_LIGHT, BOX + b"f", []),
        (BY_LIGHT, COVER, ["1,195.00"]),
        (BY_ALPHA, b"0 0 9 9 re f", []),
        (BY_ALPHA, BOX + b"f", ["1,195.00"]),
        (b"/BM/Screen", b"", []),
        (b"/BM[/Difference]", b"", []),
        (b"/BM/Multiply", b"", ["1,195.00"]),
    ],
)
def test_masks_and_blend_modes(content, state, mask, expected):
    assert texts(blended(COVER + b"/E gs " + content, state, mask)) == ["Total", *expected]


def test_white_text_on_a_band_that_is_masked_away():
    assert texts(blended(b"q /E gs" + BOX + b"f Q 1 g" + OLD, BY_LIGHT)) == ["Total"]


def test_text_that_shows_as_the_mask_of_a_fill():
    page = blended(b"q /E gs 0 0 1 rg" + BOX + b"f Q 3 Tr" + OLD, BY_ALPHA, OLD)
    assert texts(page) == ["Total", "1,195.00"]


def test_text_that_shows_as_the_clip_of_a_shading():
    assert texts(drawn(b"7 Tr" + OLD + b"/S sh")) == ["Total", "1,195.00"]


def test_an_annotated_page_keeps_its_layers_and_what_it_inherits():
    resources = HELVETICA + b"/Properties<</L 5 0 R>>/XObject<</X 6 0 R>>"
    data = handmade(
        b"/X Do /OC /L BDC" + shown("Draft", 20, 150) + b"EMC" + OLD,
        b"<</Type/OCG/Name(old)>>",
        form(CAPTION),
        form(COVER + NEW, b"/BBox[95 95 165 113]"),
        tree=b"/MediaBox[0 0 320 240]/Resources<<%s>>" % resources,
        page=annotation(b"FreeText", b"/AP<</N 7 0 R>>"),
        catalog=b"/OCProperties<</OCGs[5 0 R]/D<</OFF[5 0 R]>>>>",
    )
    assert texts(page_of(data)) == ["Total", "1,095.00"]


@pytest.mark.parametrize("subtype", [b"FreeText", b"Stamp", b"Widget"])
@pytest.mark.parametrize(("flags", "expected"), [(4, "1,095.00"), (1, "1,195.00"), (2, "1,195.00"), (32, "1,195.00")])
def test_a_correction_by_annotation(subtype, flags, expected):
    appearance = form(COVER + NEW, b"/BBox[95 95 165 113]")
    page = drawn(OLD, appearance, page=annotation(subtype, b"/F %d/AP<</N 5 0 R>>" % flags))
    assert texts(page) == ["Total", expected]


def test_a_text_box_that_was_saved_without_an_appearance():
    entries = b"/Contents(1,095.00)/DA(/Helv 12 Tf 0 g)/C[1 1 1]"
    assert texts(drawn(OLD, page=annotation(b"FreeText", entries))) == ["Total", "1,095.00"]


QUAD = b"/QuadPoints[98 110 150 110 98 98 150 98]"


@pytest.mark.parametrize(
    ("subtype", "entries", "expected"),
    [
        (b"Square", b"/IC[1 1 1]/C[1 1 1]", []),
        (b"Square", b"/C[1 0 0]", ["1,195.00"]),
        (b"Highlight", b"/C[1 1 0]" + QUAD, ["1,195.00"]),
        (b"StrikeOut", b"/C[1 0 0]" + QUAD, []),
        (b"Text", b"/Contents(check this)", ["1,195.00"]),
    ],
)
def test_markup(subtype, entries, expected):
    assert texts(drawn(OLD, page=annotation(subtype, entries, b"98 98 150 110"))) == ["Total", *expected]


def test_crosses_that_lie_on_nothing_are_text():
    assert texts(drawn(shown("XXXX XXXX 4417"))) == ["Total", "XXXX", "XXXX", "4417"]


@pytest.mark.parametrize("strike", [b"99 104 m 148 104 l S", shown("X" * 6), shown("/" * 14)], ids=["line", "X", "/"])
def test_a_struck_out_value_is_an_aside(strike):
    page = drawn(OLD + strike + shown("1,095.00", 170))
    assert texts(page) == ["Total", "1,095.00"]
    assert [(aside.text, aside.kind) for aside in page.asides] == [("1,195.00", "struck")]


@pytest.mark.parametrize(
    "tree",
    [
        b"/MediaBox[0 0 595 842]",
        b"/MediaBox[0 0 595 842]/Rotate 90",
        b"/MediaBox[0 0 700 900]/CropBox[10 30 605 872]",
        b"/MediaBox[0 0 595 842]/Resources<<%s/XObject<</X 6 0 R>>>>" % HELVETICA.replace(b"Helvetica", b"Courier"),
    ],
    ids=["media box", "rotation", "crop box", "resources"],
)
def test_a_signed_page_keeps_what_it_inherits(tree):
    content, more = shown("Credit note", 50, 820) + CAPTION + b"/X Do", (stream(b"", b"/BBox[0 0 1 1]"), form(OLD))
    signature = annotation(b"Widget", b"/FT/Sig/F 4/AP<</N 5 0 R>>", b"300 50 400 80")
    unsigned, signed = (handmade(content, *more, tree=tree, page=page) for page in (b"", signature))
    assert texts(page_of(signed))[:2] == ["Credit", "note"]
    assert page_of(signed) == page_of(unsigned)
    assert np.array_equal(render_page(signed, 1, long_side=300), render_page(unsigned, 1, long_side=300))
