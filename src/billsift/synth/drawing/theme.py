"""One vendor's type and colours."""

from billsift.synth.content.habits import Habits
from billsift.synth.drawing.blocks import BLACK, WHITE, Colour, Pen

_ACCENTS: list[Colour] = [
    BLACK,
    (0.2, 0.2, 0.2),
    (0.1, 0.2, 0.45),
    (0.15, 0.4, 0.7),
    (0.05, 0.4, 0.3),
    (0.6, 0.1, 0.1),
    (0.75, 0.35, 0.05),
    (0.35, 0.2, 0.5),
]


class Theme:
    """The pens, colours and spacing of one vendor's documents.

    `typed` documents are filled in on a typewriter or line printer, often on a preprinted form.
    """

    def __init__(self, habits: Habits, typed: bool) -> None:
        font = "Courier" if typed else habits.weigh("font", {"Helvetica": 78, "Times-Roman": 18, "Courier": 4})
        size = habits.between("size", 7.6, 10.4) + (0.7 if font == "Times-Roman" else 0)
        stretch = habits.weigh("stretch", {1.0: 60, 0.9: 25, 0.82: 7, 1.08: 8})
        self.accent = BLACK if typed else habits.pick("accent", _ACCENTS)
        self.body = Pen(font, size, BLACK, stretch, habits.between("leading", 1.15, 1.45))
        printed = self.body
        if typed and habits.has("preprinted", 0.7):
            printed = Pen(habits.pick("form font", ["Helvetica", "Helvetica", "Times-Roman"]), size * 0.8)
        self.small = printed._replace(size=habits.between("small", 6, 7.8), leading=1.2)
        self.display = printed._replace(size=size, leading=1.2).bold(habits.has("bold display", 0.8))
        colour = habits.weigh("caption colour", {BLACK: 6, self.accent: 2, (0.4, 0.4, 0.4): 2})
        self.caption = printed.bold(habits.has("bold captions", 0.5)).inked(colour)
        self.caption = self.caption.scaled(habits.weigh("caption size", {1.0: 7, 0.88: 3}))
        shade = habits.weigh("shade", {"none": 45 + 200 * typed, "light": 35, "dark": 20})
        self.shade: Colour | None = {"none": None, "light": (0.9, 0.9, 0.92), "dark": self.accent}[shade]
        self.shaded_caption = self.caption.inked(WHITE) if shade == "dark" else self.caption
        self.gap = habits.between("gap", 7, 22)
        self.rule_grey = 0 if typed else habits.pick("rule grey", [0, 0, 0.4, 0.7])
