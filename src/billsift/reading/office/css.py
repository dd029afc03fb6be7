"""The CSS that decides what of an HTML page is seen, and roughly where. Nothing is ever fetched."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import cssselect2
import tinycss2
from tinycss2.color3 import parse_color

from billsift.reading import limits
from billsift.reading.office.package import points

Style = dict[str, str]
PIXEL = 0.75  # points
BASE_SIZE = 12.0
_BROWSER_RULES = """
html, body, div, p, h1, h2, h3, h4, h5, h6, ul, ol, li, dl, dt, dd, address, article, aside, blockquote, center,
details, summary, fieldset, legend, figure, figcaption, footer, form, header, hr, main, nav, pre, section,
caption { display: block }
head, script, style, template, title, svg, iframe, object, datalist, dialog:not([open]), [hidden], input[type=hidden],
details:not([open]) > :not(summary), option:not([selected]) { display: none }
table { display: table; text-align: left } tr { display: table-row } td, th { display: table-cell }
thead { display: table-header-group } tbody { display: table-row-group } tfoot { display: table-footer-group }
b, strong, th, h1, h2, h3, h4, h5, h6 { font-weight: bold } th, center, caption { text-align: center }
h1 { font-size: 2em } h2 { font-size: 1.5em } h3 { font-size: 1.17em } small { font-size: 0.83em }
p, ul, ol, dl, pre, blockquote, hr { margin: 0.8em 0 } h1, h2, h3, h4, h5, h6 { margin: 0.6em 0 }
pre, textarea { white-space: pre } nobr, [nowrap] { white-space: nowrap }
s, del, strike { text-decoration: line-through }
"""
_INHERITED = ("font-size", "font-weight", "text-align", "white-space", "visibility", "color", "background-color")
_ATTRIBUTES = {"width": "width", "height": "height", "bgcolor": "background-color", "color": "color"}
_NAMED_SIZES = {"xx-small": 7, "x-small": 7.5, "small": 10, "medium": 12, "large": 13.5, "x-large": 18, "xx-large": 24}
_SIDES = ("top", "right", "bottom", "left")
_FONT_SIZE = re.compile(r"(?<![\d./])[\d.]{1,9}(?:px|pt|r?em|%)")
_OTHER_MEDIA = re.compile(r"print|max-(?:device-)?width|prefers-|-ms-|not ")  # than a wide screen
_UNKNOWN_BACKGROUND = "picture"
_FAR_OUTSIDE = -500.0


def length(text: str | None, size: float, whole: float = 0.0) -> float:
    """A length in points, where the font has this size. A percentage is of `whole`."""
    if text and text.endswith("em"):
        return points(text.removesuffix("em").removesuffix("r")) * (BASE_SIZE if text.endswith("rem") else size)
    return points(text, PIXEL, whole)


def font_size(style: Style) -> float:
    return float(style["font-size"])


def is_removed(style: Style) -> bool:
    """Whether the element and all in it cannot be seen."""
    size = font_size(style)
    clipped = "hidden" in style.get("overflow", "") and any(
        style.get(key, "x")[:1].isdigit() and length(style[key], size, 100) <= 1
        for key in ("height", "max-height", "width", "max-width")
    )
    outside = any(length(style.get(key), size) < _FAR_OUTSIDE for key in ("left", "top", "text-indent", "margin-left"))
    clear = style.get("opacity", "1") in ("0", "0.0", "0%")
    return style.get("display") == "none" or clipped or outside or clear


def is_text_seen(style: Style) -> bool:
    """Struck text is left out too: it is a price that no longer applies."""
    colour, background = parse_color(style.get("color", "black")), parse_color(style.get("background-color", "white"))
    blends_in = colour is not None and (colour == background or getattr(colour, "alpha", 1) == 0)
    hidden = style.get("visibility") in ("hidden", "collapse") or style.get("struck")
    return not (blends_in or hidden or font_size(style) < 2)


class Cascade:
    """The rules of a page's style elements, on top of a browser's own."""

    def __init__(self, sheets: Iterable[str], *, has_unseen_sheets: bool) -> None:
        """With sheets that we cannot see, any text may have a background, so none is taken to blend in."""
        self._browser, self._page = cssselect2.Matcher(), cssselect2.Matcher()
        self._selectors = 0
        self.root: Style = {"font-size": str(BASE_SIZE)}
        if has_unseen_sheets:
            self.root["background-color"] = _UNKNOWN_BACKGROUND
        self._add(self._browser, tinycss2.parse_stylesheet(_BROWSER_RULES, True, True))
        text = "\n".join(sheets)
        limits.check(len(text), limits.MAX_TEXT_CHARACTERS, "characters of CSS")
        self._add(self._page, tinycss2.parse_stylesheet(text, True, True))

    def _add(self, matcher: cssselect2.Matcher, rules: list[Any]) -> None:
        for rule in rules:
            if rule.type == "qualified-rule":
                with suppress(cssselect2.SelectorError):
                    declarations = list(_declarations(rule.content))
                    for selector in cssselect2.compile_selector_list(rule.prelude):
                        matcher.add_selector(selector, declarations)
            elif _applies_on_screen(rule):
                self._add(matcher, tinycss2.parse_rule_list(rule.content, True, True))

    def style(self, element: cssselect2.ElementWrapper, parent: Style) -> Style:
        """The element's style. Text that is generated before and after it is under `before` and `after`."""
        attributes = element.etree_element.attrib
        own = {name: value for *_, found in self._browser.match(element) for name, value, _ in found}
        own |= {name: attributes[key].lower() for key, name in _ATTRIBUTES.items() if key in attributes}
        if "align" in attributes:
            own["align" if element.local_name in ("table", "img") else "text-align"] = attributes["align"].lower()
        if "background" in attributes:
            own["background-image"] = _UNKNOWN_BACKGROUND
        declarations = []
        for _, _, pseudo, found in self._page.match(element):
            if pseudo is None:
                declarations += found
            else:
                own |= [(pseudo, value) for name, value, _ in found if name == "content"]
        declarations += _declarations(attributes.get("style", ""))
        own |= {name: value for name, value, _ in sorted(declarations, key=lambda found: found[2])}
        return _computed({name: value for name, value in own.items() if value != "inherit"}, parent)


def _applies_on_screen(rule: Any) -> bool:
    """Whether this is a group of rules that a wide screen follows."""
    is_group = rule.type == "at-rule" and rule.lower_at_keyword in ("media", "layer") and rule.content
    return bool(is_group) and not _OTHER_MEDIA.search(tinycss2.serialize(rule.prelude).lower())


def _computed(own: Style, parent: Style) -> Style:
    if getattr(parse_color(own.get("background-color", "")), "alpha", 1) == 0:
        del own["background-color"]
    style = {name: parent[name] for name in (*_INHERITED, "struck") if name in parent} | own
    if own.get("background-image", "none") != "none" or own.get("position") in ("absolute", "fixed"):
        style["background-color"] = _UNKNOWN_BACKGROUND
    if "line-through" in own.get("text-decoration", ""):
        style["struck"] = "yes"
    stated, inherited = own.get("font-size", ""), font_size(parent)
    is_length = stated.lstrip(".")[:1].isdigit()
    style["font-size"] = str(length(stated, inherited, inherited) if is_length else _NAMED_SIZES.get(stated, inherited))
    return style


def _declarations(source: Any) -> Iterator[tuple[str, str, bool]]:
    """Each name, value and whether it is important, with shorthands spelt out."""
    for found in tinycss2.parse_declaration_list(source, True, True):
        if found.type != "declaration":
            continue
        name, value = found.lower_name, tinycss2.serialize(found.value).strip().lower()
        spelt = {name: value}
        if name in ("margin", "padding") and (parts := value.split()):
            order = {1: "0000", 2: "0101", 3: "0121"}.get(len(parts), "0123")
            spelt = {f"{name}-{side}": parts[int(index)] for side, index in zip(_SIDES, order, strict=True)}
        elif name == "font":
            spelt = {"font-size": size[0]} if (size := _FONT_SIZE.search(value)) else {}
            spelt["font-weight"] = "bold" if re.search(r"\b(?:bold|[6-9]00)\b", value) else "normal"
        elif name == "background":
            spelt = {"background-color": "transparent" if value == "none" else value}
        elif name == "content":
            spelt = {name: "".join(token.value for token in found.value if token.type == "string")}
        yield from ((key, text, found.important) for key, text in spelt.items())
