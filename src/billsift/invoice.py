"""The result of extraction, and its JSON form."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from billsift.fields import FIELDS, Value, from_text, to_text
from billsift.geometry import Box
from billsift.reasons import LOW_CONFIDENCE, Reason

SCHEMA_VERSION = 1
Source = Literal["text", "ocr", "xml", "derived", "corrected"]
Status = Literal["ok", "review", "error"]
Json = dict[str, Any]


def _box(edges: list[float] | None) -> Box | None:
    return Box(*edges) if edges else None


def _decimal(text: str | None) -> Decimal | None:
    return None if text is None else Decimal(text)


def page_ranges(pages: Iterable[int]) -> str:
    """Pages as in a print dialog: 1-3, 5."""
    runs: list[list[int]] = []
    for page in pages:
        if runs and page == runs[-1][1] + 1:
            runs[-1][1] = page
        else:
            runs.append([page, page])
    return ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)


@dataclass(frozen=True, slots=True)
class FieldValue:
    """A value and where it stands. An absent one has `value` None, and the confidence that it is absent."""

    value: Value | None = None
    confidence: float = 0.0
    text: str | None = None
    page: int | None = None
    box: Box | None = None
    source: Source | None = None
    alternatives: tuple["FieldValue", ...] = ()

    def to_dict(self, *, nested: bool = False) -> Json:
        record: Json = {"value": to_text(self.value), "confidence": round(self.confidence, 4)}
        if self.value is not None:
            record |= {"text": self.text, "page": self.page, "box": self.box and list(self.box), "source": self.source}
        if not nested:
            record["alternatives"] = [other.to_dict(nested=True) for other in self.alternatives]
        return record

    @classmethod
    def from_dict(cls, name: str, record: Json) -> "FieldValue":
        return cls(
            from_text(name, record["value"]),
            record["confidence"],
            record.get("text"),
            record.get("page"),
            _box(record.get("box")),
            record.get("source"),
            tuple(cls.from_dict(name, other) for other in record.get("alternatives", ())),
        )


@dataclass(frozen=True, slots=True)
class LineItem:
    description: str | None = None
    quantity: Decimal | None = None
    unit_price: Decimal | None = None
    amount: Decimal | None = None
    product_code: str | None = None
    tax_rate: Decimal | None = None  # per cent
    confidence: float = 0.0
    page: int | None = None
    box: Box | None = None
    adds_up: bool | None = None  # quantity x price = amount; None where a cell is missing

    def to_dict(self) -> Json:
        cells = ("description", "quantity", "unit_price", "amount", "product_code", "tax_rate")
        return {cell: to_text(getattr(self, cell)) for cell in cells} | {
            "confidence": round(self.confidence, 4),
            "page": self.page,
            "box": self.box and list(self.box),
            "adds_up": self.adds_up,
        }

    @classmethod
    def from_dict(cls, record: Json) -> "LineItem":
        numbers = {cell: _decimal(record.get(cell)) for cell in ("quantity", "unit_price", "amount", "tax_rate")}
        return cls(
            description=record.get("description"),
            product_code=record.get("product_code"),
            confidence=record.get("confidence", 0.0),
            page=record.get("page"),
            box=_box(record.get("box")),
            adds_up=record.get("adds_up"),
            **numbers,
        )


@dataclass(frozen=True, slots=True)
class TaxLine:
    rate: Decimal | None  # per cent
    amount: Decimal


@dataclass(frozen=True, slots=True)
class Terms:
    """What the payment terms say."""

    net_days: int | None = None
    end_of_month: bool = False
    discount_percent: Decimal | None = None
    discount_days: int | None = None

    def due_date(self, issued: date) -> date | None:
        if self.net_days is None:
            return None
        if self.end_of_month:
            issued = (issued.replace(day=28) + timedelta(4)).replace(day=1) - timedelta(1)
        return issued + timedelta(self.net_days)


class StatedSums(NamedTuple):
    """The sums that an e-invoice states beside its fields. With them its arithmetic can be checked to the cent."""

    rows: Decimal | None = None
    charges: Decimal | None = None  # between the rows and the subtotal
    prepaid: Decimal | None = None
    rounding: Decimal | None = None
    withheld: Decimal | None = None  # tax; where it is deducted, it is part of one of the two sums that are added
    late_discount: Decimal | None = None  # the part of the discount that is not between the rows and the subtotal
    added_to_total: Decimal | None = None  # to subtotal and tax: stamp duty, less a late discount or tax in the prices
    added_to_due: Decimal | None = None  # to the total: claims of third parties, less subsidies
    row_tolerance: Decimal | None = None  # by how much the rows may miss their sum, if more than a cent


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    passed: bool


@dataclass(frozen=True, slots=True)
class Invoice:
    """One invoice. Each field is an attribute too: `invoice.total.value`."""

    file: str = ""
    member: str | None = None
    sha256: str | None = None  # of the whole file, also for a member
    pages: tuple[int, ...] = ()
    document_type: str | None = None
    reasons: tuple[Reason, ...] = ()
    error: str | None = None
    fields: Mapping[str, FieldValue] = field(default_factory=lambda: dict.fromkeys(FIELDS, FieldValue()))
    line_items: tuple[LineItem, ...] = ()
    tax_lines: tuple[TaxLine, ...] = ()
    terms: Terms | None = None
    checks: tuple[Check, ...] = ()
    vendor_id: str | None = None
    type_confidence: float = 1.0  # of `document_type`
    other_charges: tuple[Decimal, ...] = ()  # fees, tips and rounding between the subtotal and the total
    stated_sums: StatedSums | None = None  # of an e-invoice

    def __getattr__(self, name: str) -> FieldValue:
        if name in FIELDS:
            return self.fields[name]
        raise AttributeError(name)

    @property
    def values(self) -> dict[str, Value | None]:
        """Each field's value by its name."""
        return {name: found.value for name, found in self.fields.items()}

    @property
    def status(self) -> Status:
        return "error" if self.error else "review" if self.reasons else "ok"

    @property
    def implied_due_date(self) -> date | None:
        """The due date that the terms imply, where none is printed."""
        issued = self.invoice_date.value
        if self.terms is None or self.due_date.value is not None or not isinstance(issued, date):
            return None
        return self.terms.due_date(issued)

    @property
    def booking_total(self) -> Decimal | None:
        """The total to book: negative for every credit note, however it is printed. None for the type `other`."""
        total = self.total.value
        if not isinstance(total, Decimal) or self.document_type == "other":
            return None
        return -abs(total) if self.document_type == "credit_note" else total

    def to_dict(self) -> Json:
        terms = self.terms and {
            "net_days": self.terms.net_days,
            "end_of_month": self.terms.end_of_month,
            "discount_percent": to_text(self.terms.discount_percent),
            "discount_days": self.terms.discount_days,
            "implied_due_date": to_text(self.implied_due_date),
        }
        return {
            "schema": SCHEMA_VERSION,
            "file": self.file,
            "member": self.member,
            "sha256": self.sha256,
            "pages": list(self.pages),
            "document_type": self.document_type,
            "status": self.status,
            "reasons": [{"code": r.code, "field": r.field, "message": r.message} for r in self.reasons],
            "error": self.error,
            "fields": {name: self.fields[name].to_dict() for name in FIELDS},
            "booking_total": to_text(self.booking_total),
            "terms": terms,
            "tax_lines": [{"rate": to_text(line.rate), "amount": to_text(line.amount)} for line in self.tax_lines],
            "line_items": [item.to_dict() for item in self.line_items],
            "checks": [{"name": check.name, "passed": check.passed} for check in self.checks],
            "vendor_id": self.vendor_id,
            "type_confidence": round(self.type_confidence, 4),
            "other_charges": list(map(to_text, self.other_charges)),
            "stated_sums": self.stated_sums
            and {name: to_text(sum) for name, sum in self.stated_sums._asdict().items()},
        }

    @classmethod
    def from_dict(cls, record: Json) -> "Invoice":
        """Reads the JSON form of this release or an earlier one. A field that it lacks is absent."""
        terms, fields, stated = record["terms"], record["fields"], record.get("stated_sums")
        reasons = tuple(Reason(**reason) for reason in record["reasons"])
        type_doubted = any((r.code, r.field) == (LOW_CONFIDENCE.code, "document_type") for r in reasons)
        return cls(
            file=record["file"],
            member=record["member"],
            sha256=record["sha256"],
            pages=tuple(record["pages"]),
            document_type=record["document_type"],
            reasons=reasons,
            error=record["error"],
            fields={
                name: FieldValue.from_dict(name, fields[name]) if name in fields else FieldValue() for name in FIELDS
            },
            line_items=tuple(LineItem.from_dict(item) for item in record["line_items"]),
            tax_lines=tuple(TaxLine(_decimal(line["rate"]), Decimal(line["amount"])) for line in record["tax_lines"]),
            terms=terms
            and Terms(
                terms["net_days"], terms["end_of_month"], _decimal(terms["discount_percent"]), terms["discount_days"]
            ),
            checks=tuple(Check(**check) for check in record["checks"]),
            vendor_id=record["vendor_id"],
            type_confidence=record.get("type_confidence", 0.5 if type_doubted else 1.0),
            other_charges=tuple(map(Decimal, record.get("other_charges", ()))),
            stated_sums=stated and StatedSums(**{name: _decimal(text) for name, text in stated.items()}),
        )
