"""The pieces of the HTML report. Every text is escaped here, since features and file names come from documents."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path


def _cell(value: object) -> str:
    return "–" if value is None else f"{value:.3f}" if isinstance(value, float) else escape(str(value))


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], style: str = "") -> str:
    head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
    body = "".join(
        f"<tr><th>{_cell(first)}</th>{''.join(f'<td>{_cell(value)}</td>' for value in rest)}</tr>\n"
        for first, *rest in rows
    )
    return f'<div class="scrolls"><table class="{style}"><thead><tr>{head}</thead><tbody>{body}</tbody></table></div>'


def heading(text: str) -> str:
    return f"<h2>{escape(text)}</h2>"


def paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def bullets(texts: Sequence[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(text)}</li>' for text in texts)}</ul>" if texts else ""


def folded(summary: str, markup: str) -> str:
    """A section that opens on a click. `markup` is HTML already, and is not escaped."""
    return f"<details><summary>{escape(summary)}</summary>{markup}</details>"


def picture(png: bytes, description: str) -> str:
    return f'<img alt="{escape(description)}" src="data:image/png;base64,{b64encode(png).decode()}">'


def page(title: str, parts: Iterable[str]) -> str:
    style = Path(__file__).with_name("report.css").read_text(encoding="utf-8")
    head = (
        '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f"<title>{escape(title)}</title><style>{style}</style><h1>{escape(title)}</h1>"
    )
    return "\n".join([head, *parts, "</html>\n"])
