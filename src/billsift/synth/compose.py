"""A full-page document, from its parts."""

from billsift.synth.draft import Draft
from billsift.synth.drawing.blocks import Block, line, paragraph, stack
from billsift.synth.drawing.pages import Pages
from billsift.synth.sections import closing
from billsift.synth.sections.addresses import seller_block
from billsift.synth.sections.asides import aside, third_party
from billsift.synth.sections.columns import item_label
from billsift.synth.sections.footings import footing
from billsift.synth.sections.heading import Heading
from billsift.synth.sections.marks import currency_statement, explanations, mark
from billsift.synth.sections.notices import notices, sentences
from billsift.synth.sections.pairs import listed
from billsift.synth.sections.payment import payment_block, redirection
from billsift.synth.sections.references import References
from billsift.synth.sections.summaries import afterthoughts, has_tax_summary, other_figures, simple_table, tax_summary
from billsift.synth.sections.table import Table
from billsift.synth.sections.totals import Totals


def compose(draft: Draft) -> Pages:
    habits, gap = draft.habits, draft.theme.gap
    size = (612.0, 792.0) if draft.country.code in ("US", "CA", "MX") else (595.0, 842.0)
    if habits.has("landscape", 0.015):
        size = size[::-1]
    pages = Pages(size, habits.between("margin", 26, 66), habits.between("top", 30, 62))
    width = pages.width
    references = References(draft)
    heading = Heading(draft, references)
    named_in = "head" if heading.has_vendor else habits.weigh("named in", {"footer": 45, "imprint": 25, "remark": 30})
    if draft.anonymous or (draft.named_once and "logo" in heading.parts and not habits.has("picture logo", 0.25)):
        named_in = "head"
    if not draft.seller_heads_page and named_in == "remark":
        named_in = "footer"
    footer = closing.imprint(draft, width, named_in == "imprint")
    if named_in == "footer" or (named_in == "head" and not draft.named_once):
        footer = stack([closing.footer(draft, width, names_vendor=named_in == "footer"), footer], 2)
    footer_top = size[1] - 32 - footer.height
    pages.bottom = footer_top - 8
    pages.running_head = lambda: _running_head(draft, references, width)
    if references.number_in == "corner":
        pen = habits.pick("serial pen", [draft.theme.body, draft.theme.display.scaled(1.4)])
        pages.put(line(draft.phrase("loose_number"), pen, width, habits.favour("corner", ["right", "left"])), 4)
    pages.put(aside(draft, "top aside", width, "any", 0.08), 4)
    pages.put(mark(draft, "top", width), 4)
    for row in heading.rows(width):
        pages.put(row, gap)
    if draft.variant == "marketplace" and "from" not in heading.parts:
        pages.put(seller_block(draft, width), gap)
    payment_first = references.date_in == "payment block" or habits.has("payment block first", 0.3)
    if draft.has_payment_block and payment_first:
        pages.put(payment_block(draft, references, width), gap)
    _notes_at(draft, pages, "above items")
    if habits.has("stamped above", 0.2 if draft.typed else 0.015):
        pages.put(closing.stamp(draft, width), 4)
    pages.put(notices(draft, "opening notice", width, 0.08), gap * 0.7)
    pages.put(_introduction(draft, references, width), gap * 0.7)
    pages.put(aside(draft, "items aside", width, "any", 0.12), 4)
    if draft.subject in ("statement", "reminder"):
        pages.put(_open_invoices(draft, width), gap)
    elif draft.lone:
        pages.put(_lone_charge(draft, references, width), gap)
        pages.put(closing.payment_notes(draft, references, width), gap)
    elif draft.subject != "letter":
        _charges(draft, references, pages)
    _notes_at(draft, pages, "below sums")
    if draft.has_payment_block and not payment_first:
        pages.put(payment_block(draft, references, width), gap)
    redirected_first = habits.has("redirection first", 0.5)
    if redirected_first:
        pages.put(redirection(draft, width), gap * 0.6)
    if named_in == "remark":
        pages.put(paragraph(draft.phrase("names_vendor").replace(";", "\n"), draft.theme.body, width), gap * 0.6)
    for block in closing.remarks(draft, width):
        pages.put(block, gap * 0.6)
    if not redirected_first:
        pages.put(redirection(draft, width), gap * 0.6)
    if references.date_in == "end":
        pages.put(paragraph(draft.phrase("closing_date"), draft.theme.body, width), gap * 0.6)
    _notes_at(draft, pages, "end")
    pages.put(third_party(draft, width), gap * 0.6)
    pages.put(aside(draft, "closing aside", width, "any", 0.15), gap * 0.6)
    pages.put(notices(draft, "closing notice", width, 0.33), gap * 0.6)
    pages.put(notices(draft, "last notice", width, 0.1), gap * 0.6)
    if draft.kind == "invoice" and habits.has("slip", 0.5 if draft.trade == "utility" else 0.07):
        slip = closing.slip(draft, references, width)
        pages.y = max(pages.y, pages.bottom - slip.height - 1)
        pages.put(slip)
    if habits.has("appendix", 0.05):
        closing.appendix(draft, pages)
    elif draft.kind == "invoice" and habits.has("breakdown", 0.3 if draft.trade == "utility" else 0.015):
        closing.breakdown(draft, pages)
    _finish_sheets(draft, pages, footer, footer_top)
    return pages


def _notes_at(draft: Draft, pages: Pages, place: str) -> None:
    pages.put(mark(draft, place, pages.width), 5)
    pages.put(explanations(draft, place, pages.width), 5)
    if place == "below sums" or (place == "above items" and draft.habits.has("currency above items", 0.2)):
        pages.put(currency_statement(draft, pages.width), 5)


def _running_head(draft: Draft, references: References, width: float) -> Block:
    if references.number_in == "none" or draft.odd or draft.nameless_head or draft.habits.has("no running head", 0.3):
        return Block()
    template = draft.choose("title_number_date" if draft.habits.has("dated head", 0.5) else "title_number")
    block = line(draft.say("{vendor}"), draft.theme.display, width * 0.4)
    return block.add(width * 0.42, 0, line(draft.say(template), draft.theme.body, width * 0.58, "right"))


def _introduction(draft: Draft, references: References, width: float) -> Block:
    habits, pen = draft.habits, draft.theme.body
    blocks = []
    if (
        draft.kind == "invoice"
        and references.due_in == "pair"
        and habits.has("headline", 0.4 if draft.trade == "saas" else 0.02)
    ):
        blocks.append(line(draft.phrase("headline"), pen.bold().scaled(1.4), width))
    if habits.has("subject line", 0.14):
        blocks.append(paragraph(draft.phrase("subject_line"), pen.bold(habits.has("bold subject", 0.5)), width))
    if draft.subject in ("letter", "reminder") or (
        draft.variant != "reminder"
        and habits.has("introduction", 0.45 if draft.country.language == "de" or draft.trade == "fees" else 0.1)
    ):
        if habits.has("salutation", 0.5):
            blocks.append(paragraph(draft.phrase("salutation"), pen, width))
        key = "introduction" if draft.kind == "invoice" else "say_credit" if draft.kind == "credit_note" else "legal"
        blocks.append(paragraph(draft.phrase(key, "introduction"), pen, width))
    if draft.subject == "letter":
        blocks += [paragraph(draft.say("{say_letter} {legal} {legal}"), pen, width) for _ in range(3)]
    if references.po_in == "sentence" or (references.po_in == "item" and draft.kind == "other"):
        blocks.append(paragraph(draft.phrase("po_sentence"), pen, width))
    return stack(blocks, 5)


def _open_invoices(draft: Draft, width: float) -> Block:
    columns = {
        "number_of": "{other_number}",
        "date_of": "{past}",
        "due_of": "{recent}",
        "column_amount": "{money}",
        "balance": "{money}",
    }
    rows = [[draft.caption(key) for key in columns]]
    rows += [[draft.say(cell) for cell in columns.values()] for _ in draft.ledger.items[:12]]
    total = line(f"{draft.caption('balance')}  {draft.say('{money}')}", draft.theme.body.bold(), width, "right")
    return stack([simple_table(rows, draft.theme.body, width, draft.habits.has("ruled log", 0.5)), total], 8)


def _lone_charge(draft: Draft, references: References, width: float) -> Block:
    """A bill in prose, whose one amount is its total."""
    habits, pen = draft.habits, draft.theme.body
    text = draft.say("{item_prose}")
    draft.line_items.append(item_label(text, draft.ledger.items[0], set()))
    amount = draft.money(draft.ledger.total, "total")
    if habits.has("amount in the line", 0.4):
        joint = habits.pick("amount joint", [" ", " - ", ": ", " ........ ", " -- ", " . . . . . "])
        block = paragraph(text + joint + amount, pen, width * 0.85)
    else:
        block = paragraph(text, pen, width * habits.between("prose width", 0.5, 0.7))
        figure = line(amount, pen, width * 0.22, "right")
        block.add(width * 0.72, block.height - figure.height, figure)
    order = paragraph(draft.phrase("po_sentence"), pen, width) if references.po_in == "item" else Block()
    return stack([block, order], 14)


def _charges(draft: Draft, references: References, pages: Pages) -> None:
    habits, theme, width = draft.habits, draft.theme, pages.width
    table = Table(draft, width, po_in_item=references.po_in == "item")
    if draft.subject == "delivery":
        table.put(pages)
        pages.y += theme.gap
        return
    if draft.ledger.ends_with_column_sums:
        table.put(pages)
        pages.y += theme.gap
        if table.never_sums_tax:
            total = (draft.caption("total_of"), draft.money(draft.ledger.total, "total"))
            pages.put(listed(draft, "totals", [total], width, "right", [0]), theme.gap)
        for text in afterthoughts(draft):
            pages.put(paragraph(text, theme.body, width), 4)
        pages.put(closing.payment_notes(draft, references, width), theme.gap)
        return
    sums, free = Block() if table.has_tax_rows else footing(draft, width), 0.0
    totals = None if sums.height else Totals(draft, tax_in_table=table.has_tax_rows)
    inner = []
    if totals and habits.has("sums in table", 0.35 if draft.country.code == "IN" else 0.06):
        inner = totals.pairs
    elif totals:
        sums, free = totals.block(width)
    summary_left = bool(free) and has_tax_summary(draft) and habits.has("summary beside", 0.6)
    notes_left = bool(free) and not summary_left and habits.has("notes beside", 0.4)
    summary_width = free - 16 if summary_left else width * habits.between("summary width", 0.5, 1)
    summary = tax_summary(draft, summary_width, theme.body.scaled(0.9)) if totals else Block()
    notes = closing.payment_notes(
        draft, references, free - 16 if notes_left else width * habits.pick("notes width", [1, 1, 0.8, 0.6, 0.45])
    )
    if summary_left or notes_left:
        sums.add(0, 4, summary if summary_left else notes)
    elif free:
        sums.add(0, 4, notices(draft, "side notice", free - 16, 0.17))
    blocks = [sums] if summary_left else [summary, sums] if habits.has("summary first", 0.4) else [sums, summary]
    blocks += [paragraph(text, theme.body, width) for text in afterthoughts(draft)]
    blocks.insert(0 if habits.has("figures first", 0.4) else len(blocks), other_figures(draft, width))
    if not notes_left and habits.has("notes above items", 0.1):
        pages.put(notes, theme.gap * 0.7)
    elif not notes_left:
        blocks.append(notes)
    sums_first = not inner and habits.has("sums first", 0.45 if draft.trade in ("utility", "saas") else 0.015)
    if habits.has("long preamble", 0.05):
        for n in range(int(habits.between("preamble length", 1, 4))):
            pages.put(paragraph(" ".join(sentences(draft, f"preamble {n}", "legal", 3)), theme.body, width), theme.gap)
    if not sums_first:
        table.put(pages, inner)
        pages.y += habits.between("gap above sums", 0, 14)
        if habits.has("sums at the foot", 0.1):
            pages.y = max(pages.y, pages.bottom - sum(block.height + theme.gap for block in blocks) - 110)
    for block in blocks:
        pages.put(block, theme.gap * 0.7)
    if sums_first:
        table.put(pages)
        pages.y += theme.gap


def _finish_sheets(draft: Draft, pages: Pages, footer: Block, footer_top: float) -> None:
    habits, pen, count = draft.habits, draft.theme.small, len(pages.sheets)
    numbered = habits.has("page numbers", 0.75 if count > 1 else 0.3)
    faxed = habits.has("faxed", 0.12 if draft.typed else 0.01)
    for number, sheet in enumerate(pages.sheets, 1):
        sheet.add(pages.margin, footer_top, footer)
        if numbered:
            text = draft.phrase("page_of", page=str(number), pages=str(count))
            y = 16 if not faxed and habits.has("page number on top", 0.3) else pages.size[1] - 28
            sheet.add(
                pages.margin, y, line(text, pen, pages.width, habits.favour("page side", ["right", "centre", "left"]))
            )
        if faxed:
            sheet.add(pages.margin, 10, line(draft.say("{fax_head}"), pen, pages.width))
        if habits.has("archive number", 0.4 if draft.typed else 0.02):
            mark = line(
                draft.say("{archive_mark}"), draft.theme.display, pages.width, draft.rng.choice(["right", "left"])
            )
            sheet.add(pages.margin, pages.size[1] - 17, mark)
