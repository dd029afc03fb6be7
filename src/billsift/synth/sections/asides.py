"""Short phrases that stand out as a name does, and name no issuer: slogans, departments, banners, places."""

from billsift.synth.draft import Draft
from billsift.synth.drawing.blocks import Block, line, paragraph, stack


def aside_text(draft: Draft, name: str) -> str:
    """The vendor's slogan, department or similar phrase for the place `name`."""
    habits = draft.habits
    kinds = {"banner": 26, "motto": 22, "department": 16, "offering": 14, "locality": 12, "tagline": 10}
    text = draft.own(habits.weigh(f"{name} kind", kinds), name)
    case = habits.weigh(f"{name} case", {"given": 55, "upper": 30, "title": 15})
    return text.upper() if case == "upper" or draft.capitals else text.title() if case == "title" else text


def aside(draft: Draft, name: str, width: float, align: str, share: float) -> Block:
    """One phrase in any size, for the `share` of vendors that print one at the place `name`."""
    habits, theme = draft.habits, draft.theme
    if not habits.has(name, share):
        return Block()
    large = theme.display.scaled(habits.between(f"{name} size", 1, 1.4 if name == "closing aside" else 2.2))
    pen = habits.pick(f"{name} pen", [theme.small, theme.body, theme.body.bold(), large, large.inked(theme.accent)])
    side = habits.pick(f"{name} side", ["left", "centre", "right"]) if align == "any" else align
    return line(aside_text(draft, name), pen, width, side)


def third_party(draft: Draft, width: float) -> Block:
    """A bank, carrier or finance house, with a name and a place like the issuer's."""
    if not draft.habits.has("third party", 0.13):
        return Block()
    head, *rows = draft.own("third_party").split(";")
    return stack([line(head, draft.theme.caption, width), paragraph("\n".join(rows), draft.theme.body, width)])
