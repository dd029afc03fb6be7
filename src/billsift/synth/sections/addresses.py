"""The blocks that name the vendor, the customer and the place of delivery."""

from billsift.synth.content import parties
from billsift.synth.content.spelling import fill_shape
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


def has_party_boxes(draft: Draft) -> bool:
    """Whether supplier and customer stand side by side, each above its registration numbers."""
    share = 0.04 + 0.55 * float(draft.words["payment_share"][0]) * (draft.country.language != "en")
    return not draft.nameless_head and draft.varies("party boxes", share)


def _registration(draft: Draft, party: str) -> list[str]:
    """The company number and the tax id of the `vendor` or the `customer`."""
    habits, lines = draft.habits, []
    if draft.does("company_id_of", 0.75):
        rng = habits.random("company id") if party == "vendor" else draft.rng
        number = fill_shape(habits.favour("company id shape", draft.words["company_id_shape"]), rng)
        caption = with_colon(draft, "tax id", draft.phrase("company_id_of"), 0.7)
        lines.append(f"{caption} {draft.printed(f'{party}_company_id', number)}")
    if habits.has(f"{party} is registered", 0.85):
        lines.append(tax_id_line(draft, "{tax_id}" if party == "vendor" else "{customer_tax_id}"))
    return ["    ".join(lines)] if lines and habits.has("ids on one line", 0.25) else lines


def seller_block(draft: Draft, width: float) -> Block:
    """The seller, on a page that a marketplace or billing agent heads."""
    habits, theme = draft.habits, draft.theme
    seller = parties.party(draft.country, draft.words, habits.random("seller"), 0.1)
    name = draft.printed("seller_name", seller.name)
    if "say_agent" in draft.words and habits.has("seller in a sentence", 0.25):
        return paragraph(draft.phrase("say_agent", agent=draft.vendor.brand, vendor=name), theme.body, width)
    lines = [name]
    if habits.has("seller address", 0.75):
        draft.printed("seller_address", ", ".join(seller.address))
        lines += map(draft.cased, seller.address)
    if habits.has("seller tax id", 0.55):
        number = parties.tax_id(draft.country, habits.random("seller tax id"))
        lines.append(tax_id_line(draft, draft.printed("seller_tax_id", number)))
    caption = with_colon(draft, "seller", draft.caption("sold_by"))
    if habits.has("seller on one line", 0.35):
        return paragraph(f"{caption} {', '.join(lines)}", theme.body, width)
    return stack([line(caption, theme.caption, width), paragraph("\n".join(lines), theme.body, width)], 2)


def address_block(draft: Draft, role: str, width: float, align: str, beside_vendor: bool) -> Block:
    """The name and address of one party. `role` is `from`, `customer` or `ship`."""
    habits, theme, rng = draft.habits, draft.theme, draft.rng
    if role == "ship" and not habits.has("ship to", 0.75 if draft.trade == "goods" else 0.25):
        return Block()
    if role == "from" and draft.variant == "marketplace":
        return seller_block(draft, width)
    if role != "ship" and habits.has("parties as forms", 0.27 if beside_vendor else 0.06):
        return _as_form(draft, role, width)
    if role == "from":
        lines = [draft.vendor_line(), draft.address()]
        lines += _registration(draft, "vendor") if has_party_boxes(draft) else vendor_details(draft, "head")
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
            if role == "customer":
                draft.record("customer_address", draft.cased(", ".join(party.address)))
        if role == "ship" and draft.varies("ships abroad", 0.12):
            lines[-1] = draft.say("{abroad}")
        id_share = 0.8 if draft.variant == "self_billed" else 0.02 if draft.country.code == "US" else 0.3
        if role == "customer" and has_party_boxes(draft):
            lines += _registration(draft, "customer")
        elif role == "customer" and habits.has("customer tax id", id_share):
            lines.append(tax_id_line(draft, "{customer_tax_id}"))
        if habits.has(f"{role} contact", 0.2):
            lines.append(draft.phrase("customer_line"))
    needs_caption = role == "ship" or draft.variant == "self_billed" or has_party_boxes(draft)
    captioned = needs_caption or habits.has(
        "address captions", 0.82 if draft.country.language == "en" or beside_vendor else 0.4
    )
    caption = with_colon(draft, "address", draft.caption(f"{role}_party")) if captioned else ""
    boxed = habits.has("boxed addresses", 0.5 if has_party_boxes(draft) else 0.18)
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
    if not own:
        draft.record("customer_address", draft.cased(", ".join(draft.customer.address)))
    if habits.has("form party number", 0.4):
        pairs.insert(0, (draft.caption("party_number"), draft.say("{id}")))
    if habits.has("form tax id", 0.65):
        pairs.append((draft.caption("tax_id_of"), draft.say("{tax_id}" if own else "{customer_tax_id}")))
    if habits.has("form contact", 0.4):
        pairs.append((draft.caption("contact"), draft.say("{person}")))
    head = line(draft.caption(f"{role}_party"), draft.theme.caption.bold(), width)
    return stack([head, listed(draft, "party", pairs, min(width, 300))], 2)
