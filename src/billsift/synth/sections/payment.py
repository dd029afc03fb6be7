"""How to pay: bank details, payment references, and what says that nothing is to be paid."""

from datetime import timedelta

from billsift.synth.draft import Draft
from billsift.synth.drawing.blocks import Block, framed, line, paragraph, shifted, stack
from billsift.synth.sections.pairs import Pair, arranged, listed
from billsift.synth.sections.references import References
from billsift.synth.sections.summaries import simple_table


def bank_lines(draft: Draft) -> list[str]:
    """The vendor's usual account, and now and then a second one."""
    lines = draft.own("bank_iban" if draft.country.bban else "bank_plain").split("; ")
    if draft.country.bban and "IBAN" in "".join(lines) and draft.varies("second account", 0.12):
        lines += [draft.own("bank", "second"), draft.say("IBAN {second_iban}")]
    return lines


def bank_block(draft: Draft, width: float) -> Block:
    """The bank details, at times under the bank's own name and slogan in large type."""
    habits, theme = draft.habits, draft.theme
    blocks = [line(draft.caption("bank_title"), theme.caption, width)] if habits.has("bank title", 0.65) else []
    if draft.does("bank_slogan", 0.12):
        blocks.append(line(draft.own("bank"), theme.display.scaled(habits.between("bank size", 1, 1.8)), width))
        blocks.append(line(draft.phrase("bank_slogan"), theme.small, width))
    if draft.varies("bank as a form", 0.15) and (account := _account_pairs(draft)):
        rows = [
            (draft.choose("name_of"), draft.own("bank")),
            *((caption, draft.say(text)) for caption, text in account),
        ]
        head = line(draft.caption("bank_title"), theme.caption, width)
        return stack([head, listed(draft, "bank", [(draft.styled(c), text) for c, text in rows], min(width, 330))])
    joint = "   " if habits.has("flat bank", 0.25) else "\n"
    return stack([*blocks, paragraph(joint.join(bank_lines(draft)), theme.body, width)])


def _listed_pairs(draft: Draft, key: str, shares: list[float]) -> list[Pair]:
    """Different `caption~value` entries of a list, each printed by its share of vendors."""
    entries = draft.habits.shuffled(key, list(dict.fromkeys(draft.words[key]))) if key in draft.words else []
    chosen = [entry for entry, share in zip(entries, shares, strict=False) if draft.habits.has(entry, share)]
    return [(caption, value) for caption, _, value in (entry.partition("~") for entry in chosen)]


def _account_pairs(draft: Draft) -> list[Pair]:
    habits, pairs = draft.habits, []
    has_iban = bool(draft.country.bban) and habits.has("iban in payment block", 0.7)
    own_shape = f"account_shape@{draft.country.code}" in draft.words
    if "account_of" in draft.words and (not has_iban or own_shape) and (own_shape or not draft.country.bban):
        if "bank_code_of" not in draft.words:
            pairs = [(draft.choose("account_of"), "{account}")]
        elif habits.has("one account cell", 0.2):
            pairs = [(f"{draft.choose('bank_code_of')} / {draft.choose('account_of')}", "{code_and_account}")]
        else:
            pairs = [(draft.choose("bank_code_of"), "{bank_code}"), (draft.choose("account_of"), "{account}")]
    return pairs + [("IBAN", "{iban}")] * has_iban


def payment_block(draft: Draft, references: References, width: float) -> Block:
    """The account and the reference as captioned values, among symbols and dates that are neither."""
    habits = draft.habits
    reference = [(draft.choose("reference_of"), "{reference}"), *_listed_pairs(draft, "reference_decoy", [0.55, 0.3])]
    account = _account_pairs(draft)
    payment = reference + account if habits.has("reference first", 0.35) else account + reference
    payment += [(draft.choose("balance", "block"), "{to_pay}")] * (not draft.status and habits.has("block sum", 0.3))
    dates = [(draft.choose("date_of"), "{date}")] * (references.date_in == "payment block")
    dates += [(draft.choose("due_of"), "{due}")] * (references.due_in == "payment block")
    if dates:
        dates += _listed_pairs(draft, "payment_dates", [0.75, 0.2])
        dates[1:] = dates[:0:-1] if habits.has("due last", 0.5) else dates[1:]
    groups = [dates, payment] if habits.has("dates first", 0.45) else [payment, dates]
    groups = [[(draft.styled(caption), draft.say(value)) for caption, value in group] for group in groups if group]
    if len(groups) == 2 and habits.has("payment columns", 0.65):
        block = arranged(draft, "payment", groups[0], width / 2 - 18, "left")
        block.add(width / 2, 0, arranged(draft, "payment", groups[1], width / 2 - 12, "left"))
    else:
        block = arranged(draft, "payment", [pair for group in groups for pair in group], width - 12, "left")
    return framed(block, width, 5) if habits.has("framed payment", 0.35) else block


def payment_sentences(draft: Draft, references: References) -> list[str]:
    """What an invoice says about whether, where and under which reference it is to be paid."""
    habits, said = draft.habits, []
    if draft.status == "collected":
        draft.record("payment_status", "collected")
        said.append(draft.phrase("say_collected"))
    elif draft.status == "paid":
        shown = draft.ledger.settlement == "paid" or is_stamped_paid(draft)
        said += [draft.phrase("say_paid")] * (not shown or habits.has("say_paid", 0.5))
    else:
        shares = {"say_late": 0.22, "say_pay": 0.3 * (draft.variant != "self_billed")}
        said += [draft.phrase(key) for key, share in shares.items() if habits.has(key, share)]
        said += [draft.phrase("say_offer")] if draft.does("say_offer", 0.16) else []
    if draft.status or draft.has_payment_block or "payment_reference" in draft.readings:
        return said
    if draft.does("say_payment_reference", 0.07):
        said.append(draft.phrase("say_payment_reference"))
    elif references.number_in != "none" and draft.varies("quotes number", 0.09):
        template = draft.choose("say_reference")
        # Under a caption the number is given as the reference; in a request it may be taken either way.
        draft.record("payment_reference", draft.cased(draft.number), *[None] * (": {number}" not in template))
        said.append(draft.say(template))
    return said


def is_stamped_paid(draft: Draft) -> bool:
    return draft.status == "paid" and "mark_paid" in draft.words and draft.varies("stamped paid", 0.35)


def redirection(draft: Draft, width: float) -> Block:
    """The notice that a factor or a new account is to be paid."""
    if not draft.redirect:
        return Block()
    habits, theme = draft.habits, draft.theme
    text = draft.phrase(draft.redirect)
    if habits.has("account on its own line", 0.4):
        text = text.replace(" IBAN ", "\nIBAN ")
    pen = habits.pick("redirection pen", [theme.body, theme.body, theme.body.bold(), theme.small])
    block = paragraph(text, pen, width - 10)
    return framed(block, width, 5) if habits.has("framed redirection", 0.3) else block


def discount_table(draft: Draft, width: float) -> Block:
    """Cash discounts by date. The last row, which has none, gives the due date."""
    habits, ledger, spelling = draft.habits, draft.ledger, draft.spelling
    steps = [(draft.early_days, draft.early_rate + 1), (draft.early_days + 7, draft.early_rate)]
    rows = [draft.phrase("discount_table").split(";")]
    for days, rate in [*steps[: habits.pick("discount steps", [1, 2])], (draft.days, 0)]:
        day = draft.cased(spelling.day(draft.date + timedelta(days))) if rate else draft.say("{due}")
        saving = ledger.cents(ledger.due * rate / 100)
        rows.append([day, f"{rate} %", draft.money(saving), draft.money(ledger.due - saving)])
    if habits.has("no saving column", 0.3):
        rows = [row[:2] + row[3:] for row in rows]
    span = min(width, habits.between("discount table width", 250, 400))
    table = simple_table(rows, draft.theme.body, span, habits.has("ruled discounts", 0.5))
    return shifted(table, (width - span) * habits.has("discounts right", 0.3))
