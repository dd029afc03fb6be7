"""What follows the sums: notes, bank details, footers, payment slips and appendices."""

from billsift.synth.draft import Draft
from billsift.synth.drawing.blocks import Block, framed, line, paragraph, rule, stack
from billsift.synth.drawing.pages import Pages
from billsift.synth.sections.addresses import tax_id_line, vendor_details
from billsift.synth.sections.notices import sentences
from billsift.synth.sections.pairs import arranged, gridded, listed, with_colon
from billsift.synth.sections.payment import bank_block, bank_lines, discount_table, payment_sentences
from billsift.synth.sections.references import References
from billsift.synth.sections.summaries import simple_table


def payment_notes(draft: Draft, references: References, width: float) -> Block:
    """When to pay, where the heading has not said it, and sentences that only seem to say it."""
    habits, theme = draft.habits, draft.theme
    pairs, said = [], []
    if references.terms_in == "closing pair":
        pairs.append((draft.caption("terms_of"), draft.phrase("terms_value")))
    if references.due_in == "closing pair":
        pairs.append((draft.caption("due_of"), draft.say("{due}")))
    if habits.has("closing method", 0.3 if pairs else 0.06):
        pairs.insert(int(habits.between("method place", 0, 3)), (draft.caption("method_of"), draft.say("{method}")))
    with_terms, with_due = references.terms_in in ("sentence", "both"), references.due_in in ("sentence", "both")
    if (
        with_terms
        and draft.terms_kind == "net"
        and references.due_in != "none"
        and (with_due or habits.has("due with terms", 0.15))
    ):
        said.append(draft.phrase("say_net_due"))
    else:
        if with_terms:
            said.append(draft.phrase(f"say_{draft.terms_kind}"))
        if with_due:
            said.append(draft.phrase("say_due"))
    if draft.kind == "invoice":
        if draft.terms_kind == "discount" and habits.has("early offer", 0.5):
            said.append(draft.phrase("say_early"))
        said += payment_sentences(draft, references)
    if references.due_in == "closing pair" and habits.has("closing amount", 0.5):
        pairs.append((draft.caption("balance", "closing"), draft.say("{to_pay}")))
    if len(pairs) > 1 and habits.has("closing grid", 0.4):
        blocks = [gridded(draft, "closing", pairs, min(width, 380), 4)]
    else:
        blocks = [listed(draft, "closing", pairs, min(width, 380))]
    if references.due_in == "discount table":
        blocks.append(discount_table(draft, width))
    if said:
        if habits.has("notes caption", 0.35):
            blocks.append(line(with_colon(draft, "notes", draft.caption("notes")), theme.caption, width))
        pen = theme.small if habits.has("small notes", 0.25) else theme.body
        if habits.has("numbered notes", 0.08):
            said = [f"{number}. {text}" for number, text in enumerate(said, 1)]
        joint = " " if habits.has("notes run on", 0.45) else "\n"
        if habits.has("notes among conditions", 0.15):
            said = sentences(draft, "around notes", "legal", 2) + said
            said.append(said.pop(0))
        blocks.append(
            paragraph(joint.join(said), pen, width, "centre" if habits.has("centred notes", 0.12) else "left")
        )
    return stack(blocks, 3)


def remarks(draft: Draft, width: float) -> list[Block]:
    """The notes that a vendor may print after the sums: bank details, legal text, thanks, a signature."""
    habits, theme = draft.habits, draft.theme
    blocks = []
    if not draft.ledger.taxed and draft.country.code != "US" and habits.has("why no tax", 0.6):
        blocks.append(paragraph(draft.phrase("say_untaxed"), theme.body, width))
    if draft.kind == "credit_note" and habits.has("credit note", 0.6):
        blocks.append(paragraph(draft.phrase("say_credit"), theme.body, width))
    if draft.kind == "other":
        blocks.append(paragraph(draft.phrase(f"say_{draft.subject}"), theme.body, width))
    bank_share = 0.7 if draft.redirect else 0.2 if draft.country.code in ("US", "CA") else 0.42
    if draft.variant != "self_billed" and habits.has(
        "bank block", bank_share * (0.3 if draft.has_payment_block else 1)
    ):
        blocks.append(bank_block(draft, width))
    if (
        draft.country.language == "en"
        and draft.kind == "invoice"
        and habits.has("remit block", 0.17 * (draft.seller_heads_page and not draft.named_once))
    ):
        text = f"{draft.caption('remit')}\n{draft.say('{vendor}')}\n{draft.address()}"
        blocks.append(paragraph(text, theme.body, width))
    if legal := [draft.phrase("legal", n) for n in range(3) if habits.has(f"legal {n}", 0.2)]:
        blocks.append(paragraph(" ".join(dict.fromkeys(legal)), theme.small, width))
    if habits.has("link", 0.06):
        blocks.append(line(draft.fill("{link}"), theme.small, width))
    if habits.has("thanks", 0.45):
        blocks.append(
            paragraph(
                draft.phrase("thanks"), theme.body, width, "centre" if habits.has("centred thanks", 0.4) else "left"
            )
        )
    if habits.has("signed", 0.7 if draft.country.code == "IN" else 0.16):
        text = draft.own("signature").replace(";", "\n")
        blocks.append(paragraph(text, theme.body, width, "right" if habits.has("signed right", 0.4) else "left"))
    if habits.has("stamped", 0.4 if draft.typed else 0.03):
        blocks.append(stamp(draft, width))
    return blocks


def stamp(draft: Draft, width: float) -> Block:
    """The text of a stamp, often framed, at a random place across the page."""
    block = paragraph(draft.say("{stamp}").replace(";", "\n"), draft.theme.display, 120, "centre")
    return Block().add(
        draft.rng.uniform(0, width - 130), 0, framed(block, 130, 5) if draft.rng.random() < 0.6 else block
    )


def imprint(draft: Draft, width: float, names_vendor: bool) -> Block:
    """The last lines of a page: who issued it, and which program wrote it."""
    habits = draft.habits
    keys = ["imprint"] * (names_vendor or habits.has("imprint", 0.07))
    keys += ["program_credit"] * (not draft.typed and habits.has("program credit", 0.11))
    side = habits.pick("imprint side", ["centre", "centre", "left", "right"])
    return stack(paragraph(draft.own(key), draft.theme.small, width, side) for key in keys)


def footer(draft: Draft, width: float, names_vendor: bool) -> Block:
    """The vendor's details at the foot of a page, if it prints any. `names_vendor` forces them."""
    habits, pen = draft.habits, draft.theme.small
    continental = draft.country.language != "en"
    style = habits.weigh(
        "footer",
        {"none": 0 if names_vendor else 18 if continental else 65, "line": 25, "columns": 40 if continental else 8},
    )
    if style == "none":
        return Block()
    if names_vendor and habits.has("signs off", 0.3):
        return paragraph(
            f"{draft.say('{vendor}')}\n{draft.address()}",
            draft.theme.body,
            width,
            habits.pick("sign-off side", ["left", "right"]),
        )
    if style == "line":
        joint = habits.pick("footer joint", [" · ", " | ", " - ", ", ", "   "])
        parts = [draft.vendor_line(), draft.address(joint), *vendor_details(draft, "foot")]
        if habits.has("bank in footer", 0.4 if continental else 0.1):
            parts += bank_lines(draft)
        block = paragraph(joint.join(parts), pen, width, "centre" if habits.has("centred footer", 0.7) else "left")
    else:
        columns = [
            [draft.vendor_line(), draft.address()],
            [draft.phrase(key) for key in ("phone_line", "email_line", "web_line")],
            [tax_id_line(draft, "{tax_id}"), draft.own("register_line")],
            bank_lines(draft),
        ]
        if habits.has("three footer columns", 0.5):
            columns[1:3] = [columns[1] + columns[2]]
        block, x = Block(), 0.0
        span = width / (len(columns) + 0.35)
        for column in columns:
            room = (width - x if column is columns[-1] else span) - 8
            block.add(x, 0, stack(line(text, pen, room) for text in "\n".join(column).split("\n")))
            x += span
    return stack([rule(width), block]) if habits.has("footer rule", 0.55) else block


def slip(draft: Draft, references: References, width: float) -> Block:
    """The part that is torn off and sent back with the payment."""
    theme = draft.theme
    templates = [("customer_no", "{id}"), ("balance", "{to_pay}")]
    templates += [("number_of", "{number}")] * (references.number_in != "none")
    templates += [("date_of", "{date}")] * draft.habits.has("date in slip", 0.5)
    templates += [("due_of", "{due}")] * (references.due_in != "none")
    templates += [("reference_of", "{reference}")] * draft.has_payment_block
    templates += [("after_due", "{late_total}")] * draft.habits.has("late amount", 0.2)
    values = dict(templates)
    pairs = [
        (draft.caption(key, "slip"), draft.say(values[key])) for key in draft.habits.shuffled("slip", list(values))
    ]
    pairs.append((draft.caption("enclosed"), draft.habits.pick("enclosed", ["", "__________"])))
    address = paragraph(
        f"{draft.caption('remit')}\n{draft.say('{vendor}')}\n{draft.address()}", theme.body, width * 0.42
    )
    body = Block().add(0, 0, address).add(width * 0.46, 0, arranged(draft, "slip", pairs, width * 0.54, "right"))
    return stack(
        [line("- " * 70, theme.small, width), line(draft.phrase("detach"), theme.small, width, "centre"), body], 5
    )


def breakdown(draft: Draft, pages: Pages) -> None:
    """A later page that splits the bill by site or meter, each part with a total of its own."""
    theme, rng = draft.theme, draft.rng
    pages.turn()
    weights = [rng.randint(1, 20) for _ in range(rng.randint(2, 5))]
    for weight in weights:
        part = draft.ledger.cents(draft.ledger.total * weight / sum(weights))
        first = draft.ledger.cents(part * rng.randint(20, 90) / 100)
        pairs = [(draft.say("{service}"), draft.money(amount)) for amount in (first, part - first)]
        pairs.append((draft.caption("sum", "breakdown"), draft.money(part)))
        head = line(draft.say("{street} - {id}"), theme.body.bold(), pages.width)
        pages.put(stack([head, listed(draft, "totals", pairs, pages.width, "right", [2])], 3), theme.gap)


def appendix(draft: Draft, pages: Pages) -> None:
    """A page of conditions, or a log that looks like items but is not charged again."""
    theme, rng = draft.theme, draft.rng
    pages.turn()
    if draft.habits.has("conditions page", 0.5):
        pages.put(line(draft.caption("conditions"), theme.display.scaled(1.3), pages.width), 8)
        clauses = sentences(draft, "conditions", "legal", 21)
        for start in range(0, len(clauses), 3):
            text = f"{start // 3 + 1}. " + " ".join(clauses[start : start + 3])
            pages.put(paragraph(text, theme.small, pages.width), 5)
        return
    title, *columns = draft.choose("log").split(";")
    heads, cells = zip(*(column.split("~") for column in columns), strict=True)
    rows = [list(heads)] + [[draft.say(cell) for cell in cells] for _ in range(rng.randint(4, 16))]
    pages.put(line(title, theme.display.scaled(1.3), pages.width), 8)
    pages.put(simple_table(rows, theme.body, pages.width, draft.habits.has("ruled log", 0.5)))
