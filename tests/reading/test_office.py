"""Formats without pages are laid out as a person sees them."""

import base64
import random
import socket

import pytest
from reading import parcels
from reading.parcels import docx, fill_bill, opendocument, word_paragraph, workbook
from reading.specimens import box_of, page_of, picture, saved, texts

from billsift.errors import UnreadableError
from billsift.reading.office.number_formats import shown
from billsift.reading.reader import read_document, with_pages
from billsift.reading.render import render_page

BILLS = {
    "docx": docx(),
    "xlsx": workbook(fill_bill),
    "odt": opendocument(),
    "ods": opendocument("spreadsheet"),
    "html": parcels.html().encode(),
    "html in a code page": ('<meta charset="windows-1250">' + parcels.html().replace("£", "&pound;")).encode("cp1250"),
    "txt": parcels.text().encode(),
    "utf-16": parcels.text().encode("utf-16"),
}


def html_page(markup):
    return page_of(f"<!doctype html>{markup}".encode())


@pytest.mark.parametrize("kind", BILLS)
def test_the_words_stand_in_their_rows_and_columns(kind):
    page = page_of(BILLS[kind])
    assert texts(page)[:4] == parcels.VENDOR.split()
    caption, total, subtotal = (box_of(page, text) for text in ("Total", "£1,464.00", "£1,220.00"))
    assert caption.right < total.left
    assert (caption.top, subtotal.right) == pytest.approx((total.top, total.right), abs=1)
    assert with_pages(BILLS[kind]) == with_pages(BILLS[kind])
    assert render_page(BILLS[kind], 1, long_side=200).height == 200


def test_letters_that_the_typeface_lacks_stay_in_the_text():
    assert texts(page_of("Total ₹1,200.00 請求書".encode())) == ["Total", "₹1,200.00", "請求書"]


def test_word_shows_text_boxes_and_footers_but_nothing_hidden_or_deleted():
    place = "position:absolute;margin-left:300pt;width:90pt"
    box = f'<v:shape style="{place}"><w:txbxContent>{word_paragraph("boxed")}</w:txbxContent></v:shape>'
    more = word_paragraph("hidden", font="<w:vanish/>") + "<w:p><w:del><w:r><w:t>deleted</w:t></w:r></w:del></w:p>"
    more += f'<w:p><w:r><w:pict>{box}</w:pict></w:r></w:p><w:p><w:r><w:br w:type="page"/><w:t>terms</w:t></w:r></w:p>'
    footer = '<w:p><w:r><w:t>Page-</w:t></w:r><w:fldSimple w:instr=" PAGE "><w:r><w:t>1</w:t></w:r></w:fldSimple></w:p>'
    first, second = read_document(docx(more=more, footer=footer)).pages
    assert texts(first)[-3:] == ["£1,464.00", "boxed", "Page-1"]
    assert box_of(first, "boxed").left > 300
    assert texts(second) == ["terms", "Page-2"]
    assert "white" not in texts(page_of(docx(more=word_paragraph("white", font='<w:color w:val="FFFFFF"/>'))))


def test_a_workbook_shows_text_boxes_and_footers_but_nothing_hidden():
    def fill(book, sheet):
        sheet.write_row("A1", ["seen", "column"])
        sheet.write("A2", "row")
        sheet.set_column(1, 1, None, None, {"hidden": True})
        sheet.set_row(1, None, None, {"hidden": True})
        sheet.insert_textbox("D4", "boxed")
        sheet.set_footer('&L&"Arial,Bold"&12R&&D&RPage-&P')
        other = book.add_worksheet()
        other.write("A1", "sheet")
        other.hide()

    assert texts(page_of(workbook(fill))) == ["seen", "boxed", "R&D", "Page-1"]


@pytest.mark.parametrize("saved_result", ["", 0])
def test_formulas_that_were_never_calculated_are_not_read_as_zero(saved_result):
    with pytest.raises(UnreadableError, match="no saved results"):
        read_document(workbook(lambda _, sheet: sheet.write_formula("A1", "=1+2", None, saved_result)))


@pytest.mark.parametrize(
    ("number", "format", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (202500001234, "General", "202500001234"),
        (2.675, "0.00", "2.68"),
        (-1234.5, "#,##0.00 [$€-407]", "-1,234.50 €"),
        (-84.2, r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)', "$ (84.20)"),
        (-84.2, "0.00;[Red]0.00", "-84.20"),
        (0.075, "0.0%", "7.5%"),
        (417, '"RE-"00000', "RE-00417"),
        (20250017, "0000-0000", "2025-0017"),
        (245300, r"[>=100000]##\,##\,##0.00;##,##0.00", "2,45,300.00"),
        (5, "0.##", "5"),
        (45720, "dd.mm.yyyy", "04.03.2025"),
        (45720.5, "mmm d, yy h:mm", "Mar 4, 25 12:00"),
        (45720, "[$-407]d. mmmm yyyy;@", "4. März 2025"),
    ],
)
def test_number_formats(number, format, text):
    assert shown(number, format) == text


def test_any_number_format_gives_text():
    chance = random.Random(0)
    pieces = [*'0#?.,%;"\\_*@/-ymdhsE+ ', "General", "[Red]", "[>5]", "[$€-407]", "AM/PM"]
    for _ in range(5000):
        format = "".join(chance.choices(pieces, k=chance.randrange(9)))
        assert isinstance(shown(chance.choice([0, -1.5, 45720.25, 1e300, -1e-300]), format), str)


@pytest.mark.parametrize(
    "hidden",
    [
        "<style>.a b{display:none}</style><div class=a><b>no</b></div>",
        "<p hidden>no</p><script>no</script><!-- no -->",
        '<p style="color:#fff">no</p><p style="font-size:0">no</p><p style="opacity:0">no</p>',
        '<div style="max-height:0;overflow:hidden"><p>no</div><p style="visibility:hidden">no</p><del>no</del>',
        "<style>@media (max-width:500px){p{display:none}}</style>",
    ],
)
def test_html_leaves_out_what_is_hidden(hidden):
    assert texts(html_page(f'{hidden}<p style="background:navy;color:white">yes')) == ["yes"]


@pytest.mark.parametrize(
    "row",
    [
        '<div style="display:flex;justify-content:space-between"><span>Amount due</span><span>9.50</span></div>',
        '<div>Amount due <span style="float:right">9.50</span></div>',
        '<div style="float:right">9.50</div><div style="float:left">Amount due</div>',
        '<div style="display:grid;grid-template-columns:1fr 1fr"><p>Amount due<p align=right>9.50</div>',
    ],
)
def test_html_boxes_stand_side_by_side(row):
    page = html_page(row)
    assert box_of(page, "due").top == pytest.approx(box_of(page, "9.50").top, abs=1)
    assert box_of(page, "9.50").left > 0.8 * page.width


def test_html_shows_its_own_pictures_and_fetches_none(monkeypatch, tmp_path):
    monkeypatch.delattr(socket, "socket")
    (tmp_path / "a.png").write_bytes(saved(picture()))
    outside = f'<link rel=stylesheet href="https://a.invalid/a.css"><img src="{(tmp_path / "a.png").as_uri()}">'
    assert b"/Subtype /Image" not in with_pages(outside.encode())
    inside = f'<img src="data:image/png;base64,{base64.b64encode(saved(picture())).decode()}">'
    assert b"/Subtype /Image" in with_pages(inside.encode())


def test_any_html_is_laid_out_with_every_word():
    chance = random.Random(0)
    tags = [
        "table",
        "tr",
        "td",
        "td colspan=2",
        "td rowspan=2",
        "div",
        "p",
        "span",
        "b",
        "br",
        "pre",
        "li",
        "/div",
        "/table",
    ]
    styles = [
        "",
        "",
        "display:flex",
        "display:grid",
        "float:right",
        "width:40%",
        "display:inline-block;width:9px",
        "margin:auto",
    ]
    for _ in range(60):
        markup = "".join(f'<{chance.choice(tags)} style="{chance.choice(styles)}"> w{n} ' for n in range(25))
        pages = read_document(f"<html>{markup}".encode()).pages
        assert sorted(word.text for page in pages for word in page.words) == sorted(f"w{n}" for n in range(25)), markup


def test_a_long_table_goes_on_over_pages():
    rows = "".join(f"<tr><td>item-{n}<td>{n}.00" for n in range(200))
    pages = read_document(f"<table><tr><td><table>{rows}</table></table>".encode()).pages
    assert len(pages) > 2
    assert [text for page in pages for text in texts(page)] == [t for n in range(200) for t in (f"item-{n}", f"{n}.00")]
