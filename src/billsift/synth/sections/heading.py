"""Everything above the items: letterhead, title, addresses and references."""

from billsift.synth.draft import Draft
from billsift.synth.drawing.blocks import Block, Pen, Shape, line, paragraph, rule, shifted, stack
from billsift.synth.sections.addresses import address_block, has_party_boxes, vendor_details
from billsift.synth.sections.asides import aside, aside_text
from billsift.synth.sections.marks import mark
from billsift.synth.sections.pairs import arranged
from billsift.synth.sections.references import References


class Heading:
    """The head of a document, laid out by a plan of rows (`/`) of columns (`;`) of stacked parts."""

    def __init__(self, draft: Draft, references: References) -> None:
        self.draft, self.references = draft, references
        self.habits, self.theme = draft.habits, draft.theme
        key = "arrangement" if draft.country.language == "en" or self.habits.has("any plan", 0.45) else "window"
        self.plan = self.habits.pick("plan", draft.words["party_boxes" if has_party_boxes(draft) else key])
        self.parts = self.plan.replace("/", " ").replace(";", " ").split()
        # On a marketplace's invoice, `from` holds the seller.
        sender = "from" in self.parts and draft.variant != "marketplace"
        self.has_vendor = not draft.nameless_head and ("vendor" in self.parts or sender)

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
                if number < 3:
                    place = int(self.habits.between(f"aside place {number} {index}", 0, len(parts) + 1))
                    parts.insert(place, aside(self.draft, f"aside {number} {index}", room, align, 0.09))
                block.add(x, 0, stack(parts, self.theme.gap * 0.6))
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
        if name == "from" and self.draft.nameless_head:
            return Block()
        if name in ("customer", "ship", "from"):
            return address_block(
                self.draft,
                name,
                width,
                "right" if align == "right" and self.habits.has("flush address", 0.4) else "left",
                "from" in self.parts,
            )
        return {"vendor": self._letterhead, "logo": self._logo, "title": self._title}[name](width, align)

    def _main(self, width: float, align: str) -> Block:
        draft, references = self.draft, self.references
        pairs = references.main if "rest" in self.parts else references.main + references.rest
        dateline = Block()
        if references.date_in == "line":
            side = "right" if self.habits.has("dateline right", 0.5) else align
            dateline = paragraph(draft.phrase("dateline"), self.theme.body, width, side)
        side = "right" if width > 380 and self.habits.has("main right", 0.3) else align.replace("centre", "left")
        return stack([dateline, arranged(draft, "main", pairs, width, side)], 8)

    def _logo(self, width: float, align: str) -> Block:
        draft, habits = self.draft, self.habits
        pen = self.theme.display.scaled(habits.between("logo size", 1.2, 2.6)).inked(self.theme.accent)
        if draft.nameless_head or (habits.has("picture logo", 0.25) and ("from" in self.parts or not self.has_vendor)):
            return shifted(Block().add(0, 0, Shape(44, 30, self.theme.accent)), (width - 44) * (align == "right"))
        name = draft.vendor.brand if habits.has("short logo", 0.5) else draft.vendor.name
        name = draft.printed("vendor_name", name.upper() if habits.has("capital logo", 0.35) else name)
        first, _, rest = name.partition(" ")
        if draft.varies("name as picture", 0.05):
            blocks = [line(name, pen._replace(size=max(pen.size, 18), as_picture=True), width, align)]
        elif rest and draft.varies("stacked name", 0.45 if len(name) > 28 else 0.1):
            blocks = self._stacked_name(name, pen, width, align)
        elif rest and habits.has("logo in two lines", 0.16):
            second = pen.scaled(habits.pick("second logo line", [1, 1, 0.7, 0.55]))
            blocks = [line(first, pen, width, align), line(rest, second, width, align)]
        else:
            blocks = [
                (paragraph if habits.has("logo wraps", 0.6 if len(name) > 30 else 0.25) else line)(
                    name, pen, width, align
                )
            ]
        taken = pen.width(name) + habits.between("slogan gap", 10, 60)
        if len(blocks) == 1 and align == "left" and width - taken > 90 and habits.has("slogan beside", 0.15):
            blocks[0].add(
                taken, pen.size * 0.3, line(aside_text(draft, "slogan beside"), self.theme.body, width - taken)
            )
        elif habits.has("aside by logo", 0.14):
            blocks.insert(len(blocks) * habits.has("aside below", 0.75), aside(draft, "logo aside", width, align, 1))
        elif habits.has("tagline", 0.24):
            slogan = paragraph(
                draft.own("tagline"), habits.pick("tagline pen", [self.theme.small, self.theme.body]), width, align
            )
            blocks.insert(0 if habits.has("tagline above", 0.2) else len(blocks), slogan)
        return stack(blocks)

    def _stacked_name(self, name: str, pen: Pen, width: float, align: str) -> list[Block]:
        """A name over two or three lines, often with its legal form on the last."""
        habits, brand = self.habits, self.draft.vendor.brand
        has_form = name.casefold().startswith(f"{brand.casefold()} ") and habits.has("form on its own line", 0.6)
        words, form = (name[: len(brand)].split(), [name[len(brand) + 1 :]]) if has_form else (name.split(), [])
        count = min(len(words), habits.pick("name lines", [2, 2, 3]) - len(form))
        texts = [" ".join(words[n * len(words) // count : (n + 1) * len(words) // count]) for n in range(count)]
        lower = pen.scaled(max(habits.pick("lower name lines", [1, 1, 1, 0.75, 0.55]), 7 / pen.size))
        return [line(text, lower if n else pen, width, align) for n, text in enumerate(texts + form)]

    def _logo_word_and_name(self, width: float, align: str) -> Block:
        """One word of the name, or its initials, as a logo beside or above the whole name."""
        draft, habits, theme = self.draft, self.habits, self.theme
        words = [word.strip(",") for word in draft.vendor.brand.split() if word[0].isalpha()] or [draft.vendor.brand]
        initials = "".join(word[0] for word in words) if len(words) > 1 else words[0]
        word = habits.pick("logo word", [words[0], words[0], words[-1], initials])
        word = habits.pick("logo word case", [word.upper(), word.upper(), word, word.lower()])
        if word.casefold() == draft.vendor.brand.casefold():
            draft.record("vendor_name", word)
        large = theme.display.scaled(habits.between("logo size", 1.6, 3)).inked(theme.accent)
        large = large._replace(as_picture=habits.has("logo word as picture", 0.1))
        pen = theme.body.bold(habits.has("bold name", 0.75)).scaled(habits.pick("name size", [1, 1, 1.2]))
        logo, taken = line(word, large, width, align), large.width(word) + habits.between("logo gap", 6, 24)
        if align == "left" and width - taken > 90 and habits.has("name beside logo", 0.55):
            return logo.add(taken, large.size * 0.15, paragraph(draft.vendor_line(), pen, min(width - taken, 170)))
        return stack([logo, paragraph(draft.vendor_line(), pen, width, align)])

    def _letterhead(self, width: float, align: str) -> Block:
        draft, habits, theme = self.draft, self.habits, self.theme
        pen = theme.small if habits.has("small letterhead", 0.4) else theme.body
        blocks = []
        logo = "logo" not in self.parts and habits.has("logo", 0.6)
        logo_word = logo and not draft.nameless_head and draft.varies("logo word and name", 0.2)
        if logo:
            blocks.append(self._logo_word_and_name(width, align) if logo_word else self._logo(width, align))
        if draft.nameless_head:
            if habits.has("picture only", 0.5):
                return stack(blocks)
        elif not logo_word and (not logo or habits.has("name under logo", 0.7 if draft.trades_as else 0.25)):
            name, name_pen = draft.vendor_line(), theme.body.bold(habits.has("bold name", 0.75))
            if " " in name and draft.varies("stacked plain name", 0.35 if len(name) > 28 else 0.05):
                blocks += self._stacked_name(name, name_pen, width, align)
            else:
                blocks.append(paragraph(name, name_pen, width, align))
            if not logo and habits.has("plain tagline", 0.12):
                blocks.append(paragraph(draft.own("tagline"), pen, width, align))
        if draft.named_once and habits.has("name alone", 0.5):
            return stack(blocks)
        blocks.append(aside(draft, "letterhead aside", width, align, 0.05))
        joint = "\n"
        if habits.has("flat letterhead", 0.7 if width > 380 else 0.15):
            joint = habits.pick("joint", [", ", " · ", " • ", " | ", " - "])
        blocks.append(paragraph(draft.address(joint), pen, width, align))
        if details := vendor_details(draft, "head"):
            blocks.append(paragraph(joint.join(details), pen, width, align))
        return stack(blocks)

    def _title(self, width: float, align: str) -> Block:
        draft, habits, references = self.draft, self.habits, self.references
        pen = self.theme.display.scaled(habits.between("title size", 1.1, 2.9)).inked(self.theme.accent)
        if draft.varies("small title", 0.3 if draft.variant or draft.kind != "invoice" else 0.12):
            pen = self.theme.body.bold(habits.has("bold small title", 0.6)).scaled(habits.pick("small", [1, 1, 1.2]))
        title = draft.fill("{title}")
        title = title.upper() if habits.has("capital title", 0.55) else title
        if references.number_in == "title":
            template = draft.choose("title_number_date" if references.date_in == "title" else "title_number")
            pen = pen._replace(size=min(pen.size, habits.between("numbered title size", 10, 19)))
            blocks = [line(draft.say(template, title=title), pen, width, align)]
        elif (
            draft.title_key == "title_invoice" and references.number_in != "under title" and habits.has("untitled", 0.1)
        ):
            blocks = []
        else:
            blocks = [line(" ".join(title.upper()) if habits.has("spaced title", 0.04) else title, pen, width, align)]
        blocks.append(aside(draft, "title aside", width, align, 0.06))
        if (
            draft.seller_heads_page
            and not draft.anonymous
            and draft.varies("name under title", 0.025 if self.has_vendor else 0.15)
        ):
            blocks.append(line(draft.say("{vendor}"), self.theme.body.scaled(1.3), width, align))
        if references.number_in == "under title":
            blocks.append(line(draft.phrase("bare_number"), self.theme.body.scaled(1.15), width, align))
        if references.number_in == "loose":
            blocks.insert(0, line(draft.phrase("loose_number"), self.theme.display.scaled(1.3), width, "right"))
        if habits.has("copy mark", 0.45 if draft.country.code == "IN" else 0.08):
            blocks.append(line(draft.phrase("copy_mark"), self.theme.small, width, align))
        return stack([*blocks, mark(draft, "title", width)], 2)
