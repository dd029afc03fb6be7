"""The record that describes a syntax: how it is recognised, where it keeps each value, and what its types mean.

The table `paths` is keyed by the names of the fields, and by these. A name that a syntax lacks is absent.

    type, test            the code of the document type; "true" or "1" for a test
    trading_name          another name of the vendor
    net_days              the days to pay, where they are a number and no text
    rows_total            the sum of the rows
    charges_total         charges between the rows and the subtotal
    late_discount         the part of the discount that does not come between the rows and the subtotal
    added_to_total        what comes between subtotal plus tax and the total, negative for a deduction
    added_to_due          the same between the total and the amount due, besides `prepaid` and `rounding`
    withheld              tax that the customer pays to the tax office, and not to the vendor
    paid                  a mark that the bill is paid in full
    payment_means         the codes of the ways in which it is paid
    account, account.*    each account to pay to, with its number and the codes of its bank
    address.*             the parts of an address
    tax_line, tax_line.*  each tax rate, and its parts
    row, row.*            each line item, and its cells
    adjustment, adjustment.*  each allowance or charge, and its parts

A syntax may add names for its own functions to look up.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from xml.etree.ElementTree import Element

from billsift.invoice import TaxLine
from billsift.reading.einvoice.meanings import Meaning
from billsift.reading.einvoice.tree import Paths, Tree

TAG_START = rb"<(?:[\w.-]{1,40}:)?"  # for a `mark`: any prefix, or none


@dataclass(frozen=True)
class Syntax:
    mark: bytes  # a pattern that is found near the start of its files
    roots: tuple[str, ...]  # the names of the element that holds a document
    paths: Paths
    types: Mapping[str, Meaning]  # by the code under `type`
    namespace: str = ""  # a part of the root's namespace, where the root's name does not tell the syntax
    repeated: str | None = None  # the path of the element of which a batch has one for each invoice
    prepare: Callable[[Element], Element] = lambda root: root  # evens out variants, and gives where the paths start
    meanings: Callable[[Tree], Iterable[Meaning]] = lambda _tree: ()  # what else decides how the document is booked
    tax_lines: Callable[[Tree], Iterable[TaxLine]] | None = None  # where they are not one element each
    settling_means: Mapping[str, str] = field(default_factory=dict)  # the payment status that a means implies
    optional_charges: tuple[str, ...] = ()  # issuers add these to the total, to the amount due, or to neither
    optional_deductions: tuple[str, ...] = ("withheld",)  # and take these off in the same way
    states_prepayments: bool = True  # if not, an amount due below the total means that the rest is settled
    row_tolerance: Decimal | None = None  # by how much rounding lets the rows miss their sum, if more than a cent


def number_in_series(tree: Tree) -> str | None:
    """The invoice number of a syntax that keeps `series` and `number` apart. Some issuers repeat the series in it."""
    series, number = tree.text("series"), tree.text("number")
    return f"{series}-{number}" if series and number and not number.startswith(series) else number
