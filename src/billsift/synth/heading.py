"""Everything above the items: letterhead, title, addresses and references."""

from billsift.synth import parties
from billsift.synth.blocks import Block, Shape, framed, line, paragraph, rule, shifted, stack
from billsift.synth.draft import Draft
from billsift.synth.pairs import arranged, with_colon
from billsift.synth.references import References


def vendor_details(draft: Draft, place: str) -> list[str]:
    shares = {"phone_line": 0.65, "fax_line": 0.18, "email_line": 0.45, "web_line": 0.3, "register_line": 0.12}
    lines = [draft.phrase(key) for key, share in shares.items() if draft.habits.has(f"{place} {key}", share)]
    if draft.habits.has(f"{place} tax id", 0.12 if draft.country.code == "US" else 0.55):
        lines.append(tax_id_line(draft, "{tax_id}"))
    return lines


def tax_id_line(draft: Draft, value: str) -> str:
    return draft.say(f"{with_colon(draft, 'tax id', draft.choose('tax_id_of'), 0.7)} {value}")


class Heading:
    """Fills one of the `arrangement`s: rows (`/`) of columns (`;`) of stacked parts."""

    def __init__(self, draft: Draft, references: References) -> None:
        self.draft, self.references = draft, references
        self.habits, self.look = draft.habits, draft.look
        key = "arrangement" if draft.country.language == "en" or self.habits.has("any plan", 0.45) else "window"
        self.plan = self.habits.pick("plan", draft.words[key])
        self.parts = self.plan.replace("/", " ").replace(";", " ").split()
        self.has_vendor = "vendor" in self.parts or "from" in self.parts

    def rows(self, width: float) -> list[Block]:
        blocks = []
        for number, row in enumerate(self.plan.split("/")):
            columns = row.split(";")
            if self.habits.has(f"mirror {number}", 0.15):
                columns.reverse()
            spans = [width / len(columns)] * len(columns)
            if len(columns) == 2:
                first = width * self.habits.between(f"split {number}", 0.44, 0.58)
                spans = [first, width - first]
            block, x = Block(), 0.0
            for index, (column, span) in enumerate(zip(columns, spans, strict=True)):
                last = index == len(columns) - 1
                if len(columns) == 1:
                    centred = 0.45 if column.split()[0] in ("vendor", "logo", "title") and number < 2 else 0
                    align = "centre" if self.habits.has(f"centre {number}", centred) else "left"
                else:
                    align = (
                        "right"
                        if last and self.habits.has(f"flush {number}", 0.65 if number == 0 else 0.35)
                        else "left"
                    )
                room = span if last else span - 14
                parts = [self._part(name, room, align) for name in column.split()]
                block.add(x, 0, stack(parts, self.look.gap * 0.6))
                x += span
            if block.height and number == 0 and self.habits.has("head rule", 0.25):
                block = stack([block, rule(width)], 4)
            blocks.append(block)
        return blocks

    def _part(self, name: str, width: float, align: str) -> Block:
        if name == "main":
            return self._main(width, align)
        if name == "rest":
            return arranged(self.draft, "rest", self.references.rest, width, align.replace("centre", "left"))
        if name in ("customer", "ship", "from"):
            return self._address(
                name, width, "right" if align == "right" and self.habits.has("flush address", 0.4) else "left"
            )
        return {"vendor": self._letterhead, "logo": self._logo, "title": self._title}[name](width, align)

    def _main(self, width: float, align: str) -> Block:
        draft, references = self.draft, self.references
        pairs = references.main if "rest" in self.parts else references.main + references.rest
        dateline = Block()
        if references.date_in == "line":
            side = "right" if self.habits.has("dateline right", 0.5) else align
            dateline = paragraph(draft.phrase("dateline"), self.look.body, width, side)
        side = "right" if width > 380 and self.habits.has("main right", 0.3) else align.replace("centre", "left")
        return stack([dateline, arranged(draft, "main", pairs, width, side)], 8)

    def _logo(self, width: float, align: str) -> Block:
        draft, habits = self.draft, self.habits
        pen = self.look.display.scaled(habits.between("logo size", 1.2, 2.6)).inked(self.look.accent)
        if habits.has("picture logo", 0.25) and ("from" in self.parts or not self.has_vendor):
            return shifted(Block().add(0, 0, Shape(44, 30, self.look.accent)), (width - 44) * (align == "right"))
        name = draft.vendor.brand if habits.has("short logo", 0.5) else draft.vendor.name
        name = draft.printed("vendor_name", name.upper() if habits.has("capital logo", 0.35) else name)
        blocks = [(paragraph if habits.has("logo wraps", 0.25) else line)(name, pen, width, align)]
        if habits.has("tagline", 0.22):
            blocks.append(paragraph(draft.phrase("tagline"), self.look.small, width, align))
        return stack(blocks)

    def _letterhead(self, width: float, align: str) -> Block:
        draft, habits, look = self.draft, self.habits, self.look
        pen = look.small if habits.has("small letterhead", 0.4) else look.body
        blocks = []
        logo = "logo" not in self.parts and habits.has("logo", 0.6)
        if logo:
            blocks.append(self._logo(width, align))
        if not logo or habits.has("name under logo", 0.25):
            blocks.append(paragraph(draft.say("{vendor}"), look.body.bold(habits.has("bold name", 0.75)), width, align))
        joint = "\n"
        if habits.has("flat letterhead", 0.7 if width > 380 else 0.15):
            joint = habits.pick("joint", [", ", " · ", " • ", " | ", " - "])
        blocks.append(paragraph(draft.address(joint), pen, width, align))
        if details := vendor_details(draft, "head"):
            blocks.append(paragraph(joint.join(details), pen, width, align))
        return stack(blocks)

    def _title(self, width: float, align: str) -> Block:
        draft, habits, references = self.draft, self.habits, self.references
        pen = self.look.display.scaled(habits.between("title size", 1.1, 2.9)).inked(self.look.accent)
        title = draft.fill("{title}")
        title = title.upper() if habits.has("capital title", 0.55) else title
        if references.number_in == "title":
            template = draft.choose("title_number_date" if references.date_in == "title" else "title_number")
            pen = pen._replace(size=min(pen.size, habits.between("numbered title size", 10, 19)))
            blocks = [line(draft.say(template, title=title), pen, width, align)]
        elif draft.kind == "invoice" and references.number_in != "under title" and habits.has("untitled", 0.1):
            blocks = []
        else:
            blocks = [line(" ".join(title.upper()) if habits.has("spaced title", 0.04) else title, pen, width, align)]
        if references.number_in == "under title":
            blocks.append(line(draft.phrase("bare_number"), self.look.body.scaled(1.15), width, align))
        if habits.has("copy mark", 0.45 if draft.country.code == "IN" else 0.08):
            blocks.append(line(draft.phrase("copy_mark"), self.look.small, width, align))
        return stack(blocks, 2)

    def _address(self, role: str, width: float, align: str) -> Block:
        draft, habits, look, rng = self.draft, self.habits, self.look, self.draft.rng
        if role == "ship" and not habits.has("ship to", 0.75 if draft.trade == "goods" else 0.25):
            return Block()
        if role == "from":
            lines = [draft.say("{vendor}"), draft.address(), *vendor_details(draft, "head")]
        else:
            party = draft.customer
            if role == "ship" and rng.random() < 0.4:
                party = parties.party(draft.country, draft.words, rng, 0.4)
            lines = [draft.say("{customer}") if role == "customer" else draft.cased(party.name)]
            if habits.has(f"{role} attention", 0.3):
                lines.insert(int(habits.has("attention second", 0.7)), draft.phrase("attention"))
            lines += map(draft.cased, party.address)
            if role == "customer" and habits.has("customer tax id", 0.02 if draft.country.code == "US" else 0.3):
                lines.append(tax_id_line(draft, "{other_tax_id}"))
            if habits.has(f"{role} contact", 0.2):
                lines.append(draft.phrase("customer_line"))
        captioned = role == "ship" or habits.has(
            "address captions", 0.82 if draft.country.language == "en" or "from" in self.parts else 0.4
        )
        caption = with_colon(draft, "address", draft.caption(f"{role}_party")) if captioned else ""
        boxed = habits.has("boxed addresses", 0.18)
        width = min(width, 270)
        inner = width - 10 * boxed
        beside = caption and habits.has("caption beside address", 0.12 + 0.4 * draft.typed) and align == "left"
        indent = min(look.caption.width(caption) + 10, 58) if beside else 0
        first = look.body.bold(habits.has("bold addressee", 0.4))
        body = stack(paragraph(text, look.body if n else first, inner - indent, align) for n, text in enumerate(lines))
        if beside:
            body = Block().add(0, 0, paragraph(caption, look.caption, indent - 6)).add(indent, 0, body)
        elif caption:
            banded = look.shade is not None and habits.has("address band", 0.4)
            head = line(caption, look.shaded_caption if banded else look.caption, inner, align)
            if banded:
                head.behind(-2, 0, Shape(inner + 4, head.height, look.shade))
            body = stack([head, body], 2)
        elif role == "customer" and habits.has("sender line", 0.7 if draft.country.language == "de" else 0.1):
            joint = habits.pick("joint", [", ", " · ", " • ", " | ", " - "])
            body = stack([line(draft.say("{vendor}") + joint + draft.address(joint), look.small, inner), body], 6)
        return framed(body, width, 5) if boxed else body
