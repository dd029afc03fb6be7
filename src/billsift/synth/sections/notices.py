"""Running text that holds dates, day counts, amounts and names, none of which is a field."""

from billsift.synth.draft import Draft
from billsift.synth.drawing.blocks import Block, Pen, framed, line, paragraph, stack


def sentences(draft: Draft, name: str, key: str, count: int) -> list[str]:
    """Different entries of a list, the same on all of a vendor's documents."""
    entries = draft.words[key]
    return [draft.say(entry) for entry in draft.habits.random(name).sample(entries, min(count, len(entries)))]


def _notice(draft: Draft, name: str, width: float, pen: Pen) -> Block:
    habits = draft.habits
    topics = {"legal": 30, "remittance": 20, "promotion": 14, "message": 16, f"about_{draft.trade}": 45}
    topic = habits.weigh(f"{name} topic", {key: weight for key, weight in topics.items() if key in draft.words})
    texts = sentences(draft, name, topic, int(habits.between(f"{name} length", 1, 5)))
    style = habits.weigh(f"{name} style", {"run on": 55, "lines": 25, "bullets": 10, "numbers": 10})
    if style in ("bullets", "numbers"):
        texts = [f"{'•' if style == 'bullets' else f'{n}.'} {text}" for n, text in enumerate(texts, 1)]
    body = paragraph((" " if style == "run on" else "\n").join(texts), pen, width)
    if not habits.has(f"{name} titled", 0.45):
        return body
    return stack([line(draft.caption("notice_title", name), pen.bold(), width), body], 2)


def notices(draft: Draft, name: str, width: float, share: float) -> Block:
    """Up to three notices side by side, for the `share` of vendors that print any at the place `name`."""
    habits, theme = draft.habits, draft.theme
    if not habits.has(name, share * (2.2 if draft.trade in ("utility", "medical", "government") else 1)):
        return Block()
    pen = habits.pick(f"{name} pen", [theme.small, theme.small, theme.body, theme.body.scaled(0.88)])
    count = habits.weigh(f"{name} columns", {1: 70, 2: 22, 3: 8}) if width > 380 else 1
    span = width / count * (habits.pick(f"{name} width", [1, 1, 0.75, 0.55]) if count == 1 and width > 380 else 1)
    boxed, block = habits.has(f"{name} boxed", 0.18), Block()
    for column in range(count):
        notice = _notice(draft, f"{name} {column}", span - 16, pen)
        block.add(column * span, 0, framed(notice, span - 6, 5) if boxed else notice)
    return block
