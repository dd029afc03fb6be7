"""The ways in which captions stand with their values."""

from collections.abc import Sequence
from functools import partial

from billsift.synth.draft import Draft
from billsift.synth.drawing.blocks import Block, Pen, Shape, framed, line, paragraph, rule, shifted, stack

Pair = tuple[str, str]


def with_colon(draft: Draft, name: str, caption: str, share: float = 0.6) -> str:
    """The caption, with a colon for the `share` of vendors that print one at the place `name`."""
    if not caption or caption.endswith(":") or not draft.habits.has(f"{name} colon", share):
        return caption
    spaced = draft.habits.has("spaced colon", 0.85 if draft.country.language == "fr" else 0.13)
    return caption + (" :" if spaced else ":")


def figure_cell(draft: Draft, text: str, pen: Pen, width: float, align: str) -> Block:
    """An amount in a column. Some vendors keep the currency symbol in a column of its own."""
    symbol = draft.spelling.symbol
    figure = text.replace(symbol, "").strip()
    apart = draft.habits.has("symbol column", 0.3 if draft.typed else 0.12) and align == "right"
    if not apart or not text.startswith(symbol) or pen.width(f"{symbol} {figure}") > width:
        return line(text, pen, width, align)
    return line(symbol, pen, width).add(0, 0, line(figure, pen, width, align))


def listed(
    draft: Draft, name: str, pairs: Sequence[Pair], width: float, align: str = "left", strong: Sequence[int] = ()
) -> Block:
    """Captions to the left of their values. Lists named `totals...` are set as columns of figures."""
    if not pairs:
        return Block()
    habits, theme, figures = draft.habits, draft.theme, name.startswith("totals")
    styles = {"tight": 26, "columns": 34, "meeting": 14, "apart": 16, "leaders": 3, "colons": 7}
    style = habits.weigh(
        f"{name} style", styles | ({"tight": 4, "meeting": 50, "apart": 45, "columns": 3} if figures else {})
    )
    ruling = habits.weigh(f"{name} ruling", {"none": 66, "cells": 14, "frame": 7, "lines": 7, "values": 6})
    captions = [
        caption
        if style == "colons"
        else with_colon(draft, name, caption, 0.9 if style == "tight" else 0.4 if figures else 0.6)
        for caption, _ in pairs
    ]
    caption_pen = theme.caption if not figures or draft.typed else theme.body
    value_pen = theme.body.bold(not figures and habits.has(f"{name} bold values", 0.15))
    if style == "tight":
        rows = []
        for caption, (_, value) in zip(captions, pairs, strict=True):
            lead = caption_pen.width(caption + " ") if caption else 0
            needed = lead + value_pen.width(value)
            if needed > width or "\n" in value:
                rows.append(paragraph(f"{caption} {value}".strip(), value_pen, width, align))
                continue
            x = (width - needed) * {"left": 0, "centre": 0.5, "right": 1}[align]
            raised = (value_pen.size * value_pen.leading - caption_pen.size * caption_pen.leading) * 0.7
            row = Block().add(x, max(raised, 0), line(caption, caption_pen, width))
            rows.append(row.add(x + lead, 0, line(value, value_pen, width)))
        return stack(rows, habits.between(f"{name} spacing", 0, 4))
    grow = habits.pick(f"{name} emphasis", [1, 1, 1.1, 1.3]) if strong else 1
    gutter = habits.between(f"{name} gutter", 9, 34)
    right = min(max(value_pen.bold().width(value) for _, value in pairs) * grow + 18, width * 0.58)
    right = min(max(right, habits.between(f"{name} values", 45, 95)), width * 0.58)
    left = min(max(caption_pen.bold().width(caption) for caption in captions) * grow + gutter, width - right)
    if style in ("apart", "leaders") and habits.has(f"{name} full", 0.7):
        left = width - right
    flush = figures or style == "apart" or (style == "meeting" and habits.has(f"{name} flush", 0.5))
    padding = habits.between(f"{name} spacing", 0, 3) + (1.5 if ruling != "none" else 0)
    block = Block()
    for index, (caption, (_, value)) in enumerate(zip(captions, pairs, strict=True)):
        pens = [pen.bold().scaled(grow) if index in strong else pen for pen in (caption_pen, value_pen)]
        if style == "leaders" and caption:
            caption += " " + "." * int((left - 8 - pens[0].width(caption + " ")) / pens[0].width("."))
        shaded = theme.shade is not None and (ruling == "cells" and not figures)
        words = paragraph(
            caption, theme.shaded_caption if shaded else pens[0], left - 7, "right" if style == "meeting" else "left"
        )
        set_value = (
            partial(figure_cell, draft) if figures else line if len(value) < 22 and "\n" not in value else paragraph
        )
        cell = set_value(value, pens[1], right - 12, "right" if flush else "left")
        if figures and index in strong and draft.typed and ruling == "none" and habits.has("typed rule", 0.6):
            block.add(left + 8, block.height, line("-" * 10, value_pen, right - 12, "right"))
        y, height = block.height, max(words.height, cell.height) + 2 * padding
        if shaded:
            block.add(0, y, Shape(left, height, theme.shade))
        block.add(3, y + padding, words).add(left + 8, y + padding, cell)
        if style == "colons" and caption:
            block.add(left, y + padding, line(":", pens[1], 5))
        if ruling == "cells":
            block.add(0, y, Shape(left, height))
        if ruling in ("cells", "values"):
            block.add(left, y, Shape(right, height))
        elif ruling == "lines" or (index in strong and habits.has(f"{name} rule", 0.5)):
            block.add(0, y, Shape(left + right, 0))
        block.height = y + height
    if ruling == "frame":
        block.add(0, 0, Shape(left + right, block.height))
    return shifted(block, (width - left - right) * {"left": 0, "centre": 0.5, "right": 1}[align])


def gridded(draft: Draft, name: str, pairs: Sequence[Pair], width: float, columns: int, align: str = "left") -> Block:
    """Captions above their values (seldom below), `columns` to a row."""
    if not pairs:
        return Block()
    habits, theme = draft.habits, draft.theme
    ruling = habits.weigh(
        f"{name} grid ruling", {"none": 36 + 50 * (columns == 1), "table": 32, "boxes": 20, "band": 12}
    )
    if columns > 1 or ruling != "none":
        align = habits.weigh(
            f"{name} grid align",
            {"left": 45, "centre": 45 * (ruling != "none") + 5, "right": 25 if name == "totals" else 5},
        )
    below = ruling in ("none", "boxes") and habits.has(f"{name} below", 0.05)
    shaded = theme.shade is not None and ruling in ("table", "band")
    pen = theme.shaded_caption if shaded else theme.caption.scaled(0.85 if ruling == "boxes" else 1)
    per_row = -(-len(pairs) // -(-len(pairs) // columns))
    rows = []
    for start in range(0, len(pairs), per_row):
        group = [(with_colon(draft, name, c, 0.2), v) for c, v in pairs[start : start + per_row]]
        needs = [max(pen.width(c) * 0.75, theme.body.width(v), 35) + 14 for c, v in group]
        if max(needs) * len(group) < width and habits.has(f"{name} even", 0.6):
            needs = [1] * len(group)
        spans = [need * width / sum(needs) for need in needs]
        value_align = (
            habits.pick(f"{name} value align", [align, align, align, align, "left", "centre"])
            if ruling != "none"
            else align
        )
        if habits.has(f"{name} two lines", 0.12):
            group = [("\n".join(c.rsplit(" ", 1)) if not c.endswith(" :") else c, v) for c, v in group]
        heads = [paragraph(c, pen, span - 8, align) for (c, _), span in zip(group, spans, strict=True)]
        cells = [
            (line if len(v) < 20 and "\n" not in v else paragraph)(v, theme.body, span - 8, value_align)
            for (_, v), span in zip(group, spans, strict=True)
        ]
        if below:
            heads, cells = cells, heads
        padding = 0.5 if ruling == "none" else habits.between(f"{name} padding", 1.5, 4.5)
        upper, lower = (max(part.height for part in parts) + 2 * padding for parts in (heads, cells))
        row, x = Block(upper + lower), 0.0
        if shaded:
            row.add(0, 0, Shape(width, upper, theme.shade))
        if ruling in ("table", "band"):
            row.add(0, upper, Shape(width, 0))
        for head, cell, span in zip(heads, cells, spans, strict=True):
            row.add(x + 4, padding, head).add(x + 4, upper + padding, cell)
            if ruling in ("table", "boxes"):
                row.add(x, 0, Shape(span, upper + lower))
            x += span
        rows.append(row)
    return stack(rows, 6 if ruling in ("none", "band") else 0)


def run_on(draft: Draft, name: str, pairs: Sequence[Pair], width: float, align: str = "left") -> Block:
    """Several pairs to a line."""
    pen = draft.theme.body
    joint = draft.habits.pick(f"{name} joint", ["    ", "        ", "  |  ", " · ", ", ", " - ", "              "])
    lines: list[str] = []
    for caption, value in pairs:
        text = f"{with_colon(draft, name, caption, 0.85)} {value}".strip()
        if lines and pen.width(lines[-1] + joint + text) <= width:
            lines[-1] += joint + text
        else:
            lines.append(text)
    return stack((paragraph(text, pen, width, align) for text in lines), 2)


def arranged(draft: Draft, name: str, pairs: Sequence[Pair], width: float, align: str) -> Block:
    """Whichever arrangement the vendor uses for the group `name`, among those that suit its width."""
    if not pairs:
        return Block()
    habits = draft.habits
    if width > 380:
        style = habits.weigh(f"{name} wide", {"grid": 52, "lists": 26, "list": 14, "run": 8})
    else:
        style = habits.weigh(f"{name} narrow", {"list": 71, "grid": 19, "pile": 9 * (len(pairs) < 7), "run": 1})
    if style == "grid":
        return gridded(draft, name, pairs, width, max(1, int(width / habits.between(f"{name} cell", 68, 112))))
    if style == "pile":
        narrow = min(width, 140)
        return shifted(gridded(draft, name, pairs, narrow, 1, align), (width - narrow) * (align == "right"))
    if style == "run":
        return run_on(draft, name, pairs, width, align)
    if style == "lists":
        count = 3 if len(pairs) > 5 and habits.has(f"{name} three", 0.3) else 2
        block, span, length = Block(), width / count, -(-len(pairs) // count)
        for column in range(count):
            across = habits.has(f"{name} across", 0.4)
            part = pairs[column::count] if across else pairs[column * length : (column + 1) * length]
            block.add(column * span, 0, listed(draft, name, part, span - 10))
        if habits.has(f"{name} boxed", 0.15):
            return framed(block, width, 4)
        return stack([rule(width), block, rule(width)]) if habits.has(f"{name} ruled", 0.2) else block
    narrow = min(width, 290)
    return shifted(listed(draft, name, pairs, narrow, align), (width - narrow) * (align == "right"))
