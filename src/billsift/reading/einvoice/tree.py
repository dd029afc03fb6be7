"""An e-invoice's XML, with its values looked up by name in either syntax."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import cache
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from billsift.errors import NotADocumentError, UnreadableError
from billsift.reading import limits
from billsift.reading.einvoice.syntaxes import CII, RENAMED, UBL
from billsift.values.amounts import as_money

MAX_TAGS = 2_000_000  # some 40,000 line items
_DECIMAL = re.compile(r"[+-]?(?:[0-9]{1,15}(?:\.[0-9]{0,30})?|\.[0-9]{1,30})")
_DAY = re.compile(r"\d{4}-\d\d-\d\d|\d{8}")  # a time or a time zone may follow


def _parse(xml: bytes) -> Element:
    limits.check(len(xml), limits.MAX_XML_BYTES, "bytes of XML")
    limits.check(xml.count(b"<"), MAX_TAGS, "XML tags")
    try:
        return fromstring(xml.lstrip(), forbid_dtd=True)
    except DefusedXmlException as error:
        raise UnreadableError("the XML declares a DTD or entities, which e-invoices may not") from error
    except (ParseError, ValueError, LookupError) as error:
        raise UnreadableError(f"the XML is damaged ({error}). Ask the sender for a new copy") from error


class Tree:
    def __init__(self, xml: bytes) -> None:
        self.root = _parse(xml)
        namespace = self.root.tag
        local = cache(lambda tag: RENAMED.get(name := tag.rpartition("}")[2], name))
        for element in self.root.iter():
            element.tag = local(element.tag)
        if self.root.find("ExchangedDocument") is not None and "Order" not in self.root.tag:
            self._syntax = CII
        elif self.root.tag in ("Invoice", "CreditNote") and ":ubl:" in namespace:
            self._syntax = UBL
        else:
            raise NotADocumentError("the XML is not a CII or UBL invoice")
        self.malformed: dict[str, str] = {}
        self.currency = ""
        self.currency = (self.text("currency") or "").upper()

    def elements(self, name: str, within: Element | None = None) -> list[Element]:
        """Amounts that are stated again in the currency of the tax office are left out."""
        parent = self.root if within is None else within
        found = [element for path in self._syntax.get(name, "").split("|") if path for element in parent.findall(path)]
        return [e for e in found if not self.currency or e.get("currencyID", self.currency).upper() == self.currency]

    def texts(self, name: str, within: Element | None = None) -> list[str]:
        # CII wraps dates and indicators in one more element.
        texts = (((element[0] if len(element) else element).text or "") for element in self.elements(name, within))
        return [" ".join(text.split()) for text in texts if text.strip()]

    def text(self, name: str, within: Element | None = None) -> str | None:
        return next(iter(self.texts(name, within)), None)

    def numbers(self, name: str, within: Element | None = None) -> list[Decimal]:
        """Without trailing zeros, on which the syntaxes differ."""
        numbers = []
        for text in self.texts(name, within):
            if _DECIMAL.fullmatch(text):
                numbers.append(Decimal(f"{Decimal(text).normalize() + 0:f}"))
            else:
                self.malformed[name] = text
        return numbers

    def number(self, name: str, within: Element | None = None) -> Decimal | None:
        return next(iter(self.numbers(name, within)), None)

    def money(self, name: str, within: Element | None = None) -> Decimal | None:
        number = self.number(name, within)
        return None if number is None else as_money(number)

    def dates(self, name: str) -> list[date]:
        days = []
        for text in self.texts(name):
            day = None
            if match := _DAY.match(text):
                with suppress(ValueError):
                    day = date.fromisoformat(match[0])
            if day and 1900 < day.year < 2200:
                days.append(day)
            else:
                self.malformed[name] = text
        return days
