"""Today's result and the stored result of each frozen document, in one compact form."""

import json
from pathlib import Path

import billsift

FOLDER = Path(__file__).parent
STORED = FOLDER / "results"
NAMES = sorted(path.name for path in (FOLDER / "documents").glob("[!.]*"))
CELLS = ("description", "quantity", "unit_price", "amount", "product_code", "tax_rate")


def is_scan(name):
    return name.startswith("scan-")


def extract(name):
    """The document's invoices. They are read in this process, so that a test can alter the extractor."""
    try:
        invoices = [billsift.extract(FOLDER / "documents" / name)]
    except billsift.SeveralInvoicesError as several:
        invoices = several.invoices
    return [_compact(invoice.to_dict()) for invoice in invoices]


def _compact(invoice):
    return {
        "pages": invoice["pages"],
        "status": invoice["status"],
        "document_type": invoice["document_type"],
        "booking_total": invoice["booking_total"],
        "reasons": sorted(f"{reason['code']} {reason['field'] or ''}".strip() for reason in invoice["reasons"]),
        "fields": {name: [field["value"], round(field["confidence"], 3)] for name, field in invoice["fields"].items()},
        "tax_lines": [[line["rate"], line["amount"]] for line in invoice["tax_lines"]],
        "line_items": [[item[cell] for cell in CELLS] for item in invoice["line_items"]],
    }


def load(name):
    """The stored invoices of a document. A new document has none."""
    path = STORED / f"{name}.json"
    return json.loads(path.read_bytes()) if path.exists() else []


def store(name, invoices):
    (STORED / f"{name}.json").write_text(_layout(invoices) + "\n", encoding="utf-8", newline="\n")


def _layout(value, indent=""):
    """JSON with one field or row a line, so that a diff shows just what changed."""
    inner = indent + " "
    if isinstance(value, dict):
        lines = [f'{inner}"{key}": {_layout(part, inner)}' for key, part in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], list | dict):
        return "[\n" + ",\n".join(inner + _layout(part, inner) for part in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False)
