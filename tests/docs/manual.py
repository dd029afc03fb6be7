"""The pages of the manual, and the code blocks in them."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    page: Path
    line: int
    language: str
    code: str

    def __str__(self):
        return f"{self.page.name}:{self.line}"


def text_of(page):
    return page.read_text(encoding="utf-8")


def prose_of(page):
    return FENCE.sub("", text_of(page))


def blocks(language=None):
    return [
        Block(page, match.string.count("\n", 0, match.start()) + 1, *match.groups())
        for page in PAGES
        for match in FENCE.finditer(text_of(page))
        if language in (None, match[1])
    ]


def section(page, heading):
    """The text under a second-level heading of a page in docs/."""
    return prose_of(ROOT / "docs" / page).split(f"\n## {heading}\n")[1].split("\n## ")[0]


def first_column(text):
    """The names in backticks in the first column of a table."""
    cells = re.findall(r"^\| (.*?) \|", text, re.MULTILINE)
    return [name for cell in cells for name in re.findall(r"`(.+?)`", cell)]
