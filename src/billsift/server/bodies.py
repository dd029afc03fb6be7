"""What requests send.

Validation makes a record of each fault, hundreds of times the size of what caused it. So every list has a greatest
length and stops at its first fault, and an object with too many keys is refused before they are looked at.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from billsift.export.formats import FILE_FORMATS
from billsift.reading.limits import MAX_PAGES
from billsift.store.review import Decision, Edit

Id = Annotated[int, Field(ge=0, lt=2**63)]
Text = Annotated[str, Field(max_length=2000)]
Fraction = Annotated[float, Field(ge=0, le=1)]
Edges = Annotated[list[Fraction], Field(min_length=4, max_length=4, fail_fast=True)]
Cell = Literal["description", "product_code", "quantity", "unit_price", "amount", "tax_rate"]
Pages = Annotated[list[int], Field(min_length=1, max_length=MAX_PAGES, fail_fast=True)]
MAX_KEYS = 50


def _with_few_keys(sent: object) -> object:
    if isinstance(sent, dict) and len(sent) > MAX_KEYS:
        raise ValueError(f"an object has at most {MAX_KEYS} keys")
    return sent


class Signed(BaseModel):
    # A misspelt `value` must not pass for "this field is absent".
    model_config = ConfigDict(extra="forbid")

    by: str | None = Field(None, max_length=80, description="A name for the history.")

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, sent: object) -> object:
        return _with_few_keys(sent)


class Change(Signed):
    version: Id = Field(description="The invoice's version as you last saw it.")

    def of(self, invoice: int) -> Edit:
        return Edit(invoice, self.version, self.by)


class Placed(BaseModel):
    page: int | None = Field(None, description="Counted from 1, in the whole file.")
    box: Edges | None = Field(None, description="Left, top, right, bottom, as fractions of the page.")


class Correction(Placed, Change):
    field: str = Field(max_length=40, description="A field's name, or `document_type`.")
    value: Text | None = Field(None, description="As in JSON results: `1234.50`, `2025-03-07`. Null says it is absent.")
    text: Text | None = Field(
        None, description="As printed or typed: `1.234,50 €`. It is parsed if there is no `value`."
    )


class Row(Placed):
    description: Text | None = None
    product_code: Text | None = None
    quantity: Text | None = None
    unit_price: Text | None = None
    amount: Text | None = None
    tax_rate: Text | None = None
    typed: Annotated[dict[Cell, Text], BeforeValidator(_with_few_keys)] = Field(
        {}, description="Cells as printed or typed, which are parsed and take precedence."
    )


class LineItems(Change):
    items: list[Row] = Field(max_length=20_000, fail_fast=True, description="The whole table.")


class Verdict(Change):
    state: Decision = Field(description="`waiting` reopens the invoice.")
    note: str | None = Field(None, max_length=500)
    accept: list[Literal["duplicate", "iban_changed", "exported"]] = Field(
        [], max_length=10, fail_fast=True, description="Flags to approve in spite of."
    )


class Undo(Change):
    event: Id = Field(description="The id of an `undoable` entry in the invoice's history.")


class Split(Change):
    parts: list[Pages] = Field(
        max_length=MAX_PAGES, fail_fast=True, description="All pages of the file, in order: `[[1, 2], [3]]`."
    )


class BulkApproval(Signed):
    revision: Id = Field(description="From `/api/status`. Invoices that came or changed later are left alone.")


class NewExport(Signed):
    format: Literal[*FILE_FORMATS] = "csv"  # type: ignore[valid-type]
    scope: Literal["new", "all"] = Field("new", description="`new`: those not exported since they were approved.")


class SignIn(Signed):
    token: Text
