"""The blocks that name the vendor, the customer and the place of delivery."""

from billsift.synth.content import parties
from billsift.synth.draft import Draft
from billsift.synth.drawing.blocks import Block, Shape, framed, line, paragraph, stack
from billsift.synth.sections.pairs import listed, with_colon


def vendor_details(draft: Draft, place: str) -> list[str]:
    """The lines of contact and registration that the vendor prints at this place."""
    shares = {"phone_line": 0.65, "fax_line": 0.18, "email_line": 0.45, "web_line": 0.3, "register_line": 0.12}
    lines = [draft.own(key) for key, share in shares.items() if draft.habits.has(f"{place} {key}", share)]
    if draft.habits.has(f"{place} tax id", 0.12 if draft.country.code == "US" else 0.55):
        lines.append(tax_id_line(draft, "{tax_id}"))
    return lines


def tax_id_line(draft: Draft, value: str) -> str:
    return draft.say(f"{with_colon(draft, 'tax id', draft.choose('tax_id_of'), 0.7)} {value}")


def address_block(draft: Draft, role: str, width: float, align: str, beside_vendor: bool) -> Block:
    """The name and address of one party. `role` is `from`, `customer` or `ship`."""
    habits, theme, rng = draft.habits, draft.theme, draft.rng
    if role == "ship" and not habits.has("ship to", 0.75 if draft.trade == "goods" else 0.25):
        return Block()
    if role != "ship" and habits.has("parties as forms", 0.27 if beside_vendor else 0.06):
        return _as_form(draft, role, width)
    if role == "from":
        lines = [draft.say("{vendor}"), draft.address(), *vendor_details(draft, "head")]
        if habits.has("person in sender", 0.1):
            lines.insert(1, draft.own("contact_line"))
    else:
        party = draft.customer
        if role == "ship" and rng.random() < 0.4:
            party = parties.party(draft.country, draft.words, rng, 0.4)
        lines = [draft.say("{customer}") if role == "customer" else draft.cased(party.name)]
        if habits.has(f"{role} attention", 0.3):
            lines.insert(int(habits.has("attention second", 0.7)), draft.phrase("attention"))
        if role == "ship" or not habits.has("customer by name only", 0.07):
            lines += map(draft.cased, party.address)
        if role == "customer" and habits.has("customer tax id", 0.02 if draft.country.code == "US" else 0.3):
            lines.append(tax_id_line(draft, "{other_tax_id}"))
        if habits.has(f"{role} contact", 0.2):
            lines.append(draft.phrase("customer_line"))
    captioned = role == "ship" or habits.has(
        "address captions", 0.82 if draft.country.language == "en" or beside_vendor else 0.4
    )
    caption = with_colon(draft, "address", draft.caption(f"{role}_party")) if captioned else ""
    boxed = habits.has("boxed addresses", 0.18)
    width = min(width, 270)
    inner = width - 10 * boxed
    beside = caption and habits.has("caption beside address", 0.12 + 0.4 * draft.typed) and align == "left"
    indent = min(theme.caption.width(caption) + 10, 58) if beside else 0
    first = theme.body.bold(habits.has("bold addressee", 0.4))
    if role == "customer" and habits.has("large addressee", 0.12):
        first = first.bold().scaled(habits.between("addressee size", 1.15, 1.6))
    body = stack(paragraph(text, theme.body if n else first, inner - indent, align) for n, text in enumerate(lines))
    if beside:
        body = Block().add(0, 0, paragraph(caption, theme.caption, indent - 6)).add(indent, 0, body)
    elif caption:
        banded = theme.shade is not None and habits.has("address band", 0.4)
        head = line(caption, theme.shaded_caption if banded else theme.caption, inner, align)
        if banded:
            head.behind(-2, 0, Shape(inner + 4, head.height, theme.shade))
        body = stack([head, body], 2)
    elif role == "customer" and habits.has("sender line", 0.7 if draft.country.language == "de" else 0.1):
        joint = habits.pick("joint", [", ", " · ", " • ", " | ", " - "])
        body = stack([line(draft.say("{vendor}") + joint + draft.address(joint), theme.small, inner), body], 6)
    return framed(body, width, 5) if boxed else body


def _as_form(draft: Draft, role: str, width: float) -> Block:
    """A party as a list of captioned fields."""
    habits, own = draft.habits, role == "from"
    joint = "\n" if habits.has("form address lines", 0.6) else ", "
    pairs = [
        (draft.caption("name_of"), draft.say("{vendor}" if own else "{customer}")),
        (draft.caption("address_of"), draft.address(joint) if own else draft.cased(joint.join(draft.customer.address))),
    ]
    if habits.has("form party number", 0.4):
        pairs.insert(0, (draft.caption("party_number"), draft.say("{id}")))
    if habits.has("form tax id", 0.65):
        pairs.append((draft.caption("tax_id_of"), draft.say("{tax_id}" if own else "{other_tax_id}")))
    if habits.has("form contact", 0.4):
        pairs.append((draft.caption("contact"), draft.say("{person}")))
    head = line(draft.caption(f"{role}_party"), draft.theme.caption.bold(), width)
    return stack([head, listed(draft, "party", pairs, min(width, 300))], 2)
