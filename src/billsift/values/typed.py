"""A value that a person typed or selected, as its field's kind."""

from billsift.fields import KINDS, Value
from billsift.values.amounts import as_money, find_amounts
from billsift.values.currencies import ISO_CODES, MEANINGS, RARE_MARKS
from billsift.values.dates import find_dates


def parse_value(field: str, text: str, date_order: str | None = None, decimal_mark: str | None = None) -> Value:
    """Raises ValueError, with the cause, where the text is unreadable or ambiguous."""
    text = " ".join(text.split())
    kind = KINDS[field]
    if not text:
        raise ValueError("the value is empty")
    if kind == "amount":
        amounts = list(find_amounts(text))
        amount = max(amounts, key=lambda found: found.end - found.start, default=None)
        if amount is None or any(map(str.isdigit, text[: amount.start] + text[amount.end :])):
            raise ValueError(f"'{text}' is not one amount")
        if amount.with_point != amount.with_comma and not decimal_mark:
            raise ValueError(f"'{text}' can be {amount.with_point} or {amount.with_comma}: write it with two decimals")
        return as_money(amount.read(decimal_mark or ""))
    if kind == "date":
        printed = max(find_dates(text), key=lambda found: found.end - found.start, default=None)
        if printed is None:
            raise ValueError(f"'{text}' is not a date")
        if printed.day_first != printed.month_first and not date_order and printed.mark != ".":
            raise ValueError(f"'{text}' can be {printed.day_first} or {printed.month_first}: write it as YYYY-MM-DD")
        return printed.read(date_order or "dmy")
    if kind == "code":
        codes = MEANINGS.get(text) or RARE_MARKS.get(text) or MEANINGS.get(text.upper()) or [text.upper()]
        if len(codes) > 1 or not (codes[0] in ISO_CODES or codes[0] in MEANINGS):
            raise ValueError(f"'{text}' is not one currency: write its code, such as USD")
        return codes[0]
    if field == "iban":
        return text.replace(" ", "").upper()
    return text.lstrip("# ") or text if kind == "identifier" else text
