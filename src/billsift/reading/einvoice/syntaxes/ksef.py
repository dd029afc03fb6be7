"""Poland's KSeF invoice, FA(2) and FA(3).

A correction states only the difference, and a final invoice only what its advance invoices left. So each total can be
booked as it stands, while the rows of these two need not add up to it.
"""

from collections.abc import Iterator
from decimal import Decimal

from billsift.invoice import TaxLine
from billsift.reading.einvoice.meanings import INVOICE, POSITIVE_CORRECTION, SELF_BILLED, Meaning, not_booked
from billsift.reading.einvoice.syntax import TAG_START, Syntax
from billsift.reading.einvoice.tree import Entry, Joined, Paths, Sum, Tree
from billsift.values.checksums import iban_is_valid

_CORRECTIONS = ("KOR", "KOR_ZAL", "KOR_ROZ")
_NET_GROUPS = ("1", "2", "3", "4", "5", "6_1", "6_2", "6_3", "7", "8", "9", "10", "11")
# The rates that each group of tax can have, today's first. The fifth is for other countries' rates.
_RATES = {"1": (23, 22), "2": (8, 7), "3": (5,), "4": (4, 3), "5": ()}
_BUYER = "Podmiot2/DaneIdentyfikacyjne"
_TERM = "Fa/Platnosc/TerminPlatnosci"


def _tax_lines(tree: Tree) -> Iterator[TaxLine]:
    used = {row.number("row.tax_rate") for row in tree.parts("row")}
    for group, rates in _RATES.items():
        if (amount := tree.money(f"tax.{group}")) is not None:
            possible = [Decimal(rate) for rate in rates]
            yield TaxLine(
                min(possible, key=lambda rate: rate not in used, default=None), amount, tree.money(f"base.{group}")
            )


def _rows_total(tree: Tree) -> Decimal | None:
    """The sum of the rows, where they must come to the subtotal: on a plain invoice with net prices."""
    amounts = [row.number("row.net_amount") for row in tree.parts("row")]
    if tree.text("type") != "VAT" or not amounts or None in amounts:
        return None
    return sum(filter(None, amounts), Decimal())


def _signed(name: str) -> Entry:
    """A cell that counts against the invoice in a row that shows the state before a correction."""

    def cell(row: Tree) -> Decimal | None:
        number = row.number(name)
        return -number if number and row.is_true("row.is_before") else number

    return cell


def _tax_rate(row: Tree) -> str | None:
    """The rate without the letters that follow a zero. Letters alone name an exemption."""
    rate = (row.text("row.tax_code") or "").partition(" ")[0]
    return rate if rate.isdecimal() else None


def _iban(tree: Tree) -> str | None:
    """The account. A Polish account number is its IBAN without the country."""
    account = (tree.text("stated_account") or "").replace(" ", "")
    return f"PL{account}" if account.isdecimal() and iban_is_valid(f"PL{account}") else account or None


def _meanings(tree: Tree) -> Iterator[Meaning]:
    if tree.is_true("self_billed"):
        yield SELF_BILLED
    if tree.text("type") not in _CORRECTIONS or (total := tree.number("total")) is None:
        return
    if not total and not any(line.amount for line in _tax_lines(tree)):
        yield not_booked("a correction that changes no amount")
    elif total > 0 and not any(row.is_true("row.is_before") for row in tree.parts("row")):
        yield POSITIVE_CORRECTION  # no rows of the earlier state show that the amount really rose


_PATHS: Paths = {
    "type": "Fa/RodzajFaktury",
    "self_billed": "Fa/Adnotacje/P_17",
    "invoice_number": "Fa/P_2",
    "invoice_date": "Fa/P_1",
    "due_date": f"{_TERM}/Termin",
    "payment_terms": (Joined(f"{_TERM}/TerminOpis/*"), f"{_TERM}/TerminOpis"),  # FA(3) has it in parts
    "po_number": "Fa/WarunkiTransakcji/Zamowienia/NrZamowienia",
    "currency": "Fa/KodWaluty",
    "vendor_name": "Podmiot1/DaneIdentyfikacyjne/Nazwa",
    "customer_name": f"{_BUYER}/Nazwa",
    "vendor_tax_id": "Podmiot1/DaneIdentyfikacyjne/NIP",
    "customer_tax_id": (f"{_BUYER}/NIP", Joined(f"{_BUYER}/KodUE|{_BUYER}/NrVatUE", by=""), f"{_BUYER}/NrID"),
    "iban": _iban,
    "account": ".",
    "account.number": _iban,
    "paid": "Fa/Platnosc/Zaplacono[.='1']|Fa/Platnosc/ZnacznikZaplatyCzesciowej[.='2']",  # at once, or in parts
    "payment_means": "Fa/Platnosc/FormaPlatnosci",
    "stated_account": "Fa/Platnosc/RachunekBankowyFaktora/NrRB|Fa/Platnosc/RachunekBankowy/NrRB",
    "total": "Fa/P_15",
    **{f"tax.{group}": f"Fa/P_14_{group}" for group in _RATES},
    **{f"base.{group}": f"Fa/P_13_{group}" for group in _RATES},
    "subtotal": Sum("|".join(f"Fa/P_13_{group}" for group in _NET_GROUPS)),
    "amount_due": ("Fa/Rozliczenie/DoZaplaty", Sum(less="Fa/Rozliczenie/DoRozliczenia")),
    "added_to_due": (
        Sum("Fa/Rozliczenie/Obciazenia/Kwota", less="Fa/Rozliczenie/Odliczenia/Kwota"),
        Sum("Fa/Rozliczenie/SumaObciazen", less="Fa/Rozliczenie/SumaOdliczen"),
    ),
    "part_payments": Sum("Fa/Platnosc/ZaplataCzesciowa/KwotaZaplatyCzesciowej"),
    "rows_total": _rows_total,
    "vendor_address": "Podmiot1/Adres",
    "address.lines": "AdresL1|AdresL2",
    "address.region": "KodKraju",
    "row": "Fa/FaWiersz",
    "row.is_before": "StanPrzed",
    "row.description": "P_7",
    "row.product_code": "Indeks|GTIN",
    "row.quantity": _signed("row.stated_quantity"),
    "row.stated_quantity": "P_8B",
    "row.price": "P_9A|P_9B",
    "row.discount": _signed("row.stated_discount"),
    "row.stated_discount": "P_10",
    "row.amount": _signed("row.stated_amount"),
    "row.stated_amount": "P_11|P_11A",
    "row.net_amount": "P_11",
    "row.tax_rate": ("P_12_XII", _tax_rate),
    "row.tax_code": "P_12",
}

SYNTAX = Syntax(
    mark=TAG_START + rb"Faktura\s[^<>]{0,2000}crd\.gov\.pl/wzor/",
    roots=("Faktura",),
    namespace="crd.gov.pl/wzor/",
    paths=_PATHS,
    types=dict.fromkeys(("VAT", "ZAL", "ROZ", "UPR", *_CORRECTIONS), INVOICE),  # plain, advance, final, simplified
    meanings=_meanings,
    settling_means={"2": "collected"},  # card
    tax_lines=_tax_lines,
    optional_deductions=("part_payments",),
    states_prepayments=False,
    row_tolerance=Decimal(1),
)
