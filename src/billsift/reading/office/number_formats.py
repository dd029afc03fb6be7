"""Show a spreadsheet's number as its cell's format does."""

import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from billsift.locales import calendar

# The formats that a workbook need not spell out. The short date follows the reader's computer, so ours is ISO.
BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    14: "yyyy-mm-dd",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    **dict.fromkeys((18, 20), "h:mm"),
    **dict.fromkeys((19, 21, 46), "h:mm:ss"),
    22: "yyyy-mm-dd h:mm",
    **dict.fromkeys((5, 6, 37, 38, 41, 42), "#,##0;(#,##0)"),
    **dict.fromkeys((7, 8, 39, 40, 43, 44), "#,##0.00;(#,##0.00)"),
    **dict.fromkeys((*range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd"),
}
EPOCH_1900 = datetime(1899, 12, 30)
EPOCH_1904 = datetime(1904, 1, 1)
_LONGEST_FORMAT = 255
_LAST_DAY = 2_900_000
_TOKEN = re.compile(r'"[^"]*"?|[\\_*].|\[[^\]]*\]|general|am/pm|y+|m+|d+|h+|s+|e[+-]|.', re.I | re.S)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_LOCALE = re.compile(r"\[\$[^\]-]*-[0-9a-f]*([0-9a-f]{2})\]", re.I)
_LANGUAGES = {"07": "de", "0a": "es", "0c": "fr", "10": "it", "13": "nl", "16": "pt"}  # by the end of Windows' code
_DIGITS = ("0", "#", "?")
_PRECISE = Context(prec=700, rounding=ROUND_HALF_UP)


def shown(number: float, format: str, epoch: datetime = EPOCH_1900) -> str:
    value = Decimal(f"{number:.15g}")  # a spreadsheet's own precision, without the noise of binary fractions
    tokens, signed = _section_for(value, _sections(format))
    if any(token[0].lower() in "ymdhs" for token in tokens) and 0 <= value < _LAST_DAY:
        return _date(epoch + timedelta(seconds=round(number * 86_400)), tokens)
    text = _number(abs(value), tokens)
    return "-" + text if signed and value < 0 and re.search("[1-9]", text) else text


@lru_cache(maxsize=500)
def _sections(format: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(format[:_LONGEST_FORMAT] or "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return [tokens for tokens in sections[:3] if "@" not in tokens] or [["General"]]


def _section_for(value: Decimal, sections: list[list[str]]) -> tuple[list[str], bool]:
    """The section that applies, and whether a minus sign has to be added to it."""
    conditions = [_CONDITION.search("".join(tokens)) for tokens in sections]
    if any(conditions):
        for tokens, condition in zip(sections, conditions, strict=True):
            if not condition or "<=>"[int(value.compare(Decimal(condition[2]))) + 1] in condition[1]:
                return tokens, not {"-", "\\-", "("}.intersection(tokens)
    if value < 0 and len(sections) > 1:
        # Where only red print tells a negative amount from a positive one, the sign must say it.
        return sections[1], not re.search(r"[-−(]|CR", "".join(map(_literal, sections[1])), re.I)
    return sections[2] if value == 0 and len(sections) > 2 else sections[0], True


def _literal(token: str) -> str:
    if token[0] == "[":
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    return (
        token.strip('"') if token[0] == '"' else token[1:] if token[0] == "\\" else " " if token[0] in "_*" else token
    )


def _number(value: Decimal, tokens: list[str]) -> str:
    places = [index for index, token in enumerate(tokens) if token in _DIGITS]
    general = f"{Decimal(f'{value:.11g}' if value % 1 else value).normalize():f}" if value < 10**20 else str(value)
    if not places:
        return _tidy("".join(general if token.lower() == "general" else _literal(token) for token in tokens))
    if ("/" in tokens and "?" in tokens) or any(token.lower() in ("e+", "e-") for token in tokens):
        return general
    point = tokens.index(".") if "." in tokens else places[-1] + 1
    whole, decimals = [index for index in places if index < point], [index for index in places if index > point]
    last_whole = max(whole, default=0)
    thousands = tokens[last_whole:point].count(",") + len(re.findall(r"^,*", "".join(tokens[places[-1] + 1 :]))[0])
    value = value.scaleb(2 * tokens.count("%") - 3 * thousands)
    digits, _, fraction = f"{_PRECISE.quantize(value, Decimal(1).scaleb(-len(decimals))):f}".partition(".")
    digits = digits.lstrip("0").zfill(sum(tokens[index] == "0" for index in whole))
    fraction = fraction.rstrip("0").ljust(sum(tokens[index] == "0" for index in decimals), "0")
    parts = ["" if token in (*_DIGITS, ",") else _literal(token) for token in tokens]
    if whole and "," in tokens[whole[0] : last_whole]:
        parts[last_whole] = f"{int(digits or 0):,}"
    else:
        for index in reversed(whole[1:]):
            digits, parts[index] = digits[:-1], digits[-1:]
        parts[min([*whole, point])] = digits + ("" if whole else ".")
    for index, digit in zip(decimals, fraction, strict=False):
        parts[index] = digit
    if decimals and not fraction:
        parts[point] = parts[point].removesuffix(".")
    return _tidy("".join(parts))


def _tidy(text: str) -> str:
    return " ".join(text.split())


def _date(moment: datetime, tokens: list[str]) -> str:
    locale = _LOCALE.search("".join(tokens))
    names = calendar(_LANGUAGES.get(locale[1].lower(), "en") if locale else "en")
    codes = [(index, token[0].lower()) for index, token in enumerate(tokens) if token[0].lower() in "ymdhs"]
    has_half_days = any(token.lower() == "am/pm" for token in tokens)
    parts = [("AM", "PM")[moment.hour > 11] if token.lower() == "am/pm" else _literal(token) for token in tokens]
    for position, (index, code) in enumerate(codes):
        length = len(tokens[index])
        before, after = codes[max(position - 1, 0)][1], codes[min(position + 1, len(codes) - 1)][1]
        if code == "y":
            parts[index] = str(moment.year)[2 if length < 3 else 0 :]
        elif code == "m" and length > 2:
            parts[index] = names["short_months" if length == 3 else "months"][moment.month - 1]
        elif code == "d" and length > 2:
            parts[index] = names["weekdays"][moment.weekday()][: 3 if length == 3 else None]
        else:
            hour = (moment.hour - 1) % 12 + 1 if has_half_days else moment.hour
            month_or_minute = moment.minute if before == "h" or after == "s" else moment.month
            number = {"m": month_or_minute, "d": moment.day, "h": hour, "s": moment.second}[code]
            parts[index] = str(number).zfill(min(length, 2))
    return _tidy("".join(parts))
