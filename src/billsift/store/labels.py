"""Approved invoices as training labels: a zip file of labels.jsonl and the files that it names."""

import re
import zipfile
from collections.abc import Collection
from pathlib import PurePosixPath
from typing import IO

from billsift.export.names import file_name
from billsift.fields import FIELDS, VOUCHED
from billsift.invoice import Invoice, Json
from billsift.store import history, invoices
from billsift.store.database import to_json
from billsift.store.folder import Folder
from billsift.vendors.identity import vendor_key

_CELLS = ("description", "quantity", "unit_price", "amount", "product_code", "tax_rate")


def write_labels(folder: Folder, stream: IO[bytes]) -> None:
    """Write the zip file to the stream.

    Invoices approved unseen are left out, and so is bare XML, which has no page to learn from.
    """
    names: dict[str, str] = {}
    lines = []
    with folder.database.read() as db, zipfile.ZipFile(stream, "w", strict_timestamps=False) as archive:
        seen = "SELECT id FROM invoices WHERE state = 'approved' AND NOT unseen AND pages != '[]' ORDER BY id"
        for (id,) in db.execute(seen).fetchall():
            stored = invoices.load(db, id)
            assert stored.file
            if stored.file not in names:
                names[stored.file] = f"files/{file_name(stored.invoice)}_{id}{_suffix(stored.invoice)}"
                archive.write(folder.file(stored.file), names[stored.file])
            corrected = history.corrections(history.events_of(db, id))
            lines.append(to_json({"file": names[stored.file]} | _label(stored.invoice, corrected)) + "\n")
        archive.writestr("labels.jsonl", "".join(lines), zipfile.ZIP_DEFLATED)


def _suffix(invoice: Invoice) -> str:
    suffix = PurePosixPath(invoice.member or invoice.file).suffix.lower()
    return suffix if re.fullmatch(r"\.[a-z]{3,4}", suffix) else ""


def _label(invoice: Invoice, corrected: Collection[str]) -> Json:
    """The label of an approved invoice.

    An empty minor field, or a table that fails its checks, may just have been overlooked, and is left out unless a
    person corrected it.
    """
    record = invoice.to_dict()
    values = {name: record["fields"][name]["value"] for name in FIELDS}
    fields = {name: value for name, value in values.items() if value or name in VOUCHED or name in corrected}
    fields["document_type"] = invoice.document_type
    sound = all(check.passed for check in invoice.checks) and all(
        row.adds_up is not False for row in invoice.line_items
    )
    if "line_items" in corrected or (invoice.line_items and sound):
        fields["line_items"] = [{cell: row[cell] for cell in _CELLS} for row in record["line_items"]]
    if invoice.tax_lines:
        fields["tax_lines"] = record["tax_lines"]
    return {"pages": record["pages"], "layout": vendor_key(invoice), "fields": fields}
