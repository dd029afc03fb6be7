"""Where an e-invoice is to be paid, and whether it still has to be."""

from collections.abc import Mapping
from decimal import Decimal

from billsift.fields import Value
from billsift.reading.einvoice.syntax import Syntax
from billsift.reading.einvoice.tree import Tree
from billsift.values.identifiers import looks_like_iban

_MOST_ACCOUNTS = 20


def _compact(account: str) -> str:
    return account.replace(" ", "").upper()


def ibans(tree: Tree) -> list[str]:
    return list(filter(looks_like_iban, dict.fromkeys(map(_compact, tree.texts("iban")))))[:_MOST_ACCOUNTS]


def bank_accounts(tree: Tree) -> list[str]:
    """The accounts that are no IBANs, each with its bank's code. A BIC has letters, and is no part of an account."""
    accounts = []
    for account in tree.parts("account")[:_MOST_ACCOUNTS]:
        number = account.text("account.number") or ""
        if any(map(str.isdigit, number)) and not looks_like_iban(_compact(number)):
            codes = [code for code in account.texts("account.bank") if not any(map(str.isalpha, code))]
            accounts.append(" ".join([*(code for code in codes if not number.startswith(code)), number]))
    return list(dict.fromkeys(accounts))


def payment_status(tree: Tree, syntax: Syntax, values: Mapping[str, Value | None]) -> str | None:
    """`paid` for a bill that is marked so or prepaid in full; else what all its means of payment agree on.

    A bill that offers a transfer beside a card is still to be paid.
    """
    total, due, prepaid = values["total"], values["amount_due"], tree.number_or_zero("prepaid")
    covered = isinstance(total, Decimal) and prepaid > 0 and (prepaid >= total if due is None else due == 0)
    if covered or tree.text("paid"):
        return "paid"
    statuses = {syntax.settling_means.get(code) for code in tree.texts("payment_means")}
    return statuses.pop() if len(statuses) == 1 else None
