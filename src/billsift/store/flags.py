"""What only other invoices can show: a second copy, or a bank account that is new for its vendor."""

from billsift.invoice import Invoice, Json
from billsift.store.database import Connection, scalar, storable, to_json
from billsift.vendors.duplicates import number_keys
from billsift.vendors.identity import Key, compact, vendor_keys

# The table `signs` holds the keys that identify each invoice and its vendor.
# Countries are compared as in `Key.matches`.
_COUNTRIES_AGREE = "(other.country = own.country OR '' IN (other.country, own.country))"
_SAME_VENDOR = f"signs other WHERE key = own.key AND {_COUNTRIES_AGREE}"
# A copy is flagged if it came later, or if the other is approved.
# An IBAN is compared with the vendor's approved ones; while there is none, with the vendor's first.
_UPDATE = f"""
UPDATE invoices SET
    duplicate_of = (
        SELECT min(other.invoice) FROM signs own JOIN signs other USING (key)
        WHERE own.invoice = invoices.id AND own.iban IS NULL AND NOT own.approved AND {_COUNTRIES_AGREE}
            AND (other.approved OR other.invoice < own.invoice)
    ),
    iban_differs_from = (
        SELECT CASE
            WHEN max(known) THEN NULL
            WHEN max(last_approved) THEN max(last_approved)
            WHEN iban != (SELECT max(iban) FROM signs WHERE invoice = first) THEN first
        END
        FROM (
            SELECT iban,
                EXISTS (SELECT 1 FROM {_SAME_VENDOR} AND approved = 1 AND iban = own.iban) AS known,
                (SELECT max(invoice) FROM {_SAME_VENDOR} AND approved = 1) AS last_approved,
                min((SELECT min(invoice) FROM {_SAME_VENDOR} AND approved = 0)) OVER () AS first
            FROM signs own WHERE invoice = invoices.id AND iban IS NOT NULL
        )
    )
WHERE id IN (SELECT value FROM json_each(?))
"""


def _keys(invoice: Invoice, file: str | None) -> dict[Key, str | None]:
    """What identifies the invoice, and what identifies its vendor, the latter with the invoice's IBAN."""
    keys: dict[Key, str | None] = dict.fromkeys(number_keys(invoice))
    if file and not invoice.error:
        keys[Key(f"file:{file}|{invoice.pages}")] = None
    if iban := compact(invoice.iban.value):
        keys |= {Key(f"vendor|{key.text}", key.country): iban for key in vendor_keys(invoice)}
    return keys


def update(db: Connection, id: int, invoice: Invoice, file: str | None, state: str) -> None:
    """Note what identifies this invoice now, and set the flags of all that it bears on."""
    keys = {} if state in ("rejected", "replaced") else _keys(invoice, file)
    new = {(storable(key.text), iban, state == "approved", key.country) for key, iban in keys.items()}
    old = set(map(tuple, db.execute("SELECT key, iban, approved, country FROM signs WHERE invoice = ?", (id,))))
    if new == old:
        return
    db.execute("DELETE FROM signs WHERE invoice = ?", (id,))
    db.executemany("INSERT INTO signs VALUES (?, ?, ?, ?, ?)", [(id, *row) for row in new])
    affected = {id}
    for key, _, approved, _ in new ^ old:
        later = "SELECT invoice FROM signs WHERE key = ? AND approved = 0 AND invoice > ?"
        affected.update(other for (other,) in db.execute(later, (key, 0 if approved else id)))
    db.execute(_UPDATE, (to_json(list(affected)),))


def flags_of(db: Connection, id: int) -> list[Json]:
    """Each flag's code, its message, and the invoice to compare with."""
    row = db.execute(
        "SELECT duplicate_of, iban_differs_from, export FROM invoices WHERE id = ? AND flagged", (id,)
    ).fetchone()
    if row is None:
        return []
    flags = []
    if other := row["duplicate_of"]:
        flags.append({"code": "duplicate", "message": f"This looks like {_describe(db, other)}.", "other": other})
    if other := row["iban_differs_from"]:
        iban = scalar(db, "SELECT upper(max(iban)) FROM signs WHERE invoice = ?", other)
        message = f"This vendor gave {iban} on {_describe(db, other)}. Confirm the account with them before paying."
        flags.append({"code": "iban_changed", "message": message, "other": other})
    if export := row["export"]:
        name = scalar(db, "SELECT name FROM exports WHERE id = ?", export)
        message = f"It went out in {name}. Approving it puts it in the next export too."
        flags.append({"code": "exported", "message": message, "other": None})
    return flags


def _describe(db: Connection, id: int) -> str:
    query = "SELECT json_extract(summary, '$.name'), state FROM invoices WHERE id = ?"
    name, state = db.execute(query, (id,)).fetchone()
    return f"the {'approved' if state == 'approved' else 'earlier'} invoice in {name}"
