"""The user's vendor list, and finding an invoice's vendor in it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from billsift.errors import UsageError
from billsift.invoice import Invoice
from billsift.reasons import IBAN_NOT_LISTED
from billsift.tables.table_file import cell_text, read_table
from billsift.tables.table_headings import VENDOR_HEADINGS
from billsift.vendors.identity import Key, compact, split_name, tax_key


class Vendor(NamedTuple):
    id: str
    name: str = ""
    tax_id: str = ""
    iban: str = ""


class VendorList:
    """The user's vendors, indexed by tax id, IBAN and name.

    A vendor may have several entries, one for each further name or account.
    """

    def __init__(self, vendors: Iterable[Vendor]) -> None:
        self._by_tax_id: dict[str, list[tuple[Key, str]]] = defaultdict(list)
        self._by_iban: dict[str, set[str]] = defaultdict(set)
        self._by_name: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        self._with_iban: set[str] = set()
        for vendor in vendors:
            if (key := tax_key(vendor.tax_id)).text:
                self._by_tax_id[key.text].append((key, vendor.id))
            for iban in filter(None, map(compact, re.split(r"[,;|\n]", vendor.iban))):
                self._by_iban[iban].add(vendor.id)
                self._with_iban.add(vendor.id)
            if (name := split_name(vendor.name)).core:
                self._by_name[name.core][name.legal_form].add(vendor.id)
        self._by_name = dict(self._by_name)

    @classmethod
    def load(cls, path: str | Path) -> "VendorList":
        """Read a CSV or XLSX file with a column of ids and any of name, tax id and IBAN."""
        vendors = []
        for row in read_table(Path(path), VENDOR_HEADINGS, key="id"):
            texts = {column: cell_text(cell) for column, cell in row.cells.items()}
            if "id" in texts:
                vendors.append(Vendor(**texts))
        if not vendors:
            raise UsageError(f"{path} lists no vendors")
        return cls(vendors)

    def _named(self, invoice: Invoice) -> set[str]:
        """The ids listed under the vendor's name. Acme fits Acme Ltd and Acme GmbH, but those two differ."""
        name = split_name(invoice.vendor_name.value)
        forms = self._by_name.get(name.core, {})
        if not name.legal_form:
            return set().union(*forms.values())
        return forms.get(name.legal_form) or forms.get("", set())

    def assign(self, invoice: Invoice) -> Invoice:
        """Set `vendor_id` where tax id, IBAN and name, as far as they are listed, leave exactly one vendor.

        Adds a reason for review where that vendor is listed only with other IBANs.
        """
        iban = compact(invoice.iban.value)
        by_iban = self._by_iban.get(iban)
        key = tax_key(invoice.vendor_tax_id.value)
        by_tax_id = {id for listed, id in self._by_tax_id.get(key.text, ()) if listed.matches(key)}
        evidence = [ids for ids in (by_tax_id, by_iban, self._named(invoice)) if ids]
        agreed = set.intersection(*evidence) if evidence else set()
        if len(agreed) != 1:
            return invoice
        vendor_id, reasons = agreed.pop(), invoice.reasons
        if iban and not by_iban and vendor_id in self._with_iban:
            reason = IBAN_NOT_LISTED.about("iban", f"The vendor list has another IBAN for {vendor_id}.")
            reasons = tuple(dict.fromkeys((*reasons, reason)))
        return replace(invoice, vendor_id=vendor_id, reasons=reasons)
