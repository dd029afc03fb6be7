"""Making a lesson of one approved invoice."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import numpy as np

from billsift.candidates.candidates import TEXT
from billsift.candidates.invoice_context import InvoiceContext
from billsift.candidates.page_layout import PageLayout
from billsift.document import Page
from billsift.fields import FIELDS, KINDS
from billsift.geometry import Box
from billsift.invoice import FieldValue, Invoice
from billsift.labels.alignment import align, candidates_for
from billsift.labels.labels import Label
from billsift.lessons.apply import currency_marks
from billsift.lessons.contexts import ValueContext, value_contexts_of
from billsift.lessons.issuer import issuer_details
from billsift.lessons.layout_match import fixed_phrases, title_words
from billsift.lessons.lesson import TAX_PART, Lesson, pack, with_text
from billsift.model.heads import CHOICES, ROLES
from billsift.values.text import letters

_MOST_PLACES = 12  # kept for one field
_MOST_REPEATS = 3  # places of one field with the same wording
_MOST_OTHER_CONTEXTS = 70
_HEAD_HEIGHT = 0.3  # page widths from the top


def _pointed_at(context: InvoiceContext, index: int, approved: FieldValue) -> bool:
    """Whether the candidate lies in the box of a person's correction."""
    page = context.layout(index).page
    if approved.source != "corrected" or approved.box is None or approved.page != page.number:
        return False
    a, b = page.view_box(Box(*context.boxes[index].tolist())), approved.box
    return a.left < b.right and b.left < a.right and b.top <= (a.top + a.bottom) / 2 <= b.bottom


def _places(context: InvoiceContext, field: str, approved: FieldValue) -> list[int]:
    """Where the value is printed. Only a person's own box singles out one place: the scorer may be right by chance."""
    if approved.value is None:
        return []
    places = candidates_for(context, field, approved.value)
    wanted = letters(str(approved.value))
    if KINDS[field] in ("terms", "name"):
        places = [index for index in places if letters(context.candidates[index].text) == wanted] or places
    pointed = [index for index in places if _pointed_at(context, index, approved)]
    # A zero stands in many places that have nothing to do with each other.
    return pointed or (places if approved.value else [])


def _tax_parts(context: InvoiceContext, truth: Invoice) -> list[int]:
    """The taxes that add up to an approved tax that is not printed."""
    adding_up = sum(line.amount for line in truth.tax_lines) == truth.tax.value
    label = Label(Path(), fields={"tax": (truth.tax.value,)}, tax_lines=truth.tax_lines if adding_up else None)
    targets = align(context, label)
    return np.flatnonzero(targets.roles[:, ROLES.index(TAX_PART)] == 1).tolist() if targets.summed_tax else []


def _by_prominence(context: InvoiceContext, surroundings: dict[int, ValueContext]) -> list[int]:
    """Order the candidates: the head of the first page, then captioned values, then the emptiest rows."""
    crowding = np.bincount(context.rows)[context.rows].tolist()

    def rank(index: int) -> tuple[bool, bool, bool, int]:
        described = surroundings[index]
        in_head = described.page == 0 and described.top < _HEAD_HEIGHT
        return (
            not in_head,
            described.page == 1,
            not (described.attached or described.heading),
            0 if in_head else crowding[index],
        )

    return sorted(surroundings, key=rank)


def _wording(described: ValueContext) -> tuple[str, ...]:
    return described.caption, described.heading, described.before, described.after, described.shape


def _telling_places(context: InvoiceContext, surroundings: dict[int, ValueContext], places: list[int]) -> list[int]:
    """Choose the places of a value that are worth teaching.

    Where a table prints many values after the same words, one is the approved value only by chance.
    """
    keys, types = {context.keys[index] for index in places}, surroundings[places[0]].types
    others = {
        (described.caption, context.keys[i])
        for i, described in surroundings.items()
        if described.caption and described.types == types
    }
    uses = Counter(caption for caption, key in others if key not in keys)
    telling = [index for index in places if not uses[surroundings[index].caption] or not surroundings[index].attached]
    worded_alike: Counter[tuple[str, ...]] = Counter()
    kept = []
    for index in telling or places:
        worded_alike[_wording(surroundings[index])] += 1
        if worded_alike[_wording(surroundings[index])] <= _MOST_REPEATS:
            kept.append(index)
    return kept[:_MOST_PLACES]


def _chosen_contexts(
    context: InvoiceContext, places: dict[str, list[int]], absent: Collection[str]
) -> list[ValueContext]:
    """The contexts of the approved values, and of the candidates that could be taken for a value."""
    surroundings = value_contexts_of(context.layouts)
    order = _by_prominence(context, surroundings)
    fields_at: dict[int, tuple[str, ...]] = defaultdict(tuple)
    values: set[int] = set()
    for field, found in places.items():
        for index in found:
            fields_at[index] += (field,)
        if ranked := [index for index in order if field in fields_at.get(index, ())]:
            values.update(_telling_places(context, surroundings, ranked))
    value_groups = {(context.page_of[index], context.candidates[index].group) for index in values}
    others: dict[tuple, ValueContext] = {}
    for index in order:
        described = surroundings[index]
        beside_value = (context.page_of[index], context.candidates[index].group) in value_groups
        mistakable = described.types != TEXT or beside_value or ("vendor_name" in absent and described.page == 0)
        # A zero under `Tax` does not show that the tax is printed elsewhere.
        if index not in fields_at and mistakable and context.amounts.get(index) != 0:
            others.setdefault((*_wording(described), described.types), described)
    taught = [surroundings[index]._replace(fields=fields_at[index]) for index in sorted(values)]
    return taught + list(others.values())[:_MOST_OTHER_CONTEXTS]


def _date_habit(context: InvoiceContext, truth: Invoice, places: dict[str, list[int]]) -> tuple[str | None, str | None]:
    """The order of day and month and the separator that the approved dates show, if they do."""
    for field in ("invoice_date", "due_date"):
        for printed in (context.candidates[index].date for index in places.get(field, ())):
            if printed and printed.day_first != printed.month_first:
                return "dmy" if truth.fields[field].value == printed.day_first else "mdy", printed.mark
            if printed and printed.order in ("dmy", "mdy"):
                return printed.order, printed.mark
    return None, None


def teach(pages: Sequence[Page], truth: Invoice, fields: Collection[str] = FIELDS) -> Lesson:
    """Make a lesson from an invoice's pages and its approved values.

    `fields` names those that are known: an empty one among them teaches that the invoice has none.
    """
    layouts = with_text(map(PageLayout, pages))
    if not layouts:
        return Lesson()
    context, phrases = InvoiceContext(layouts), fixed_phrases(layouts[0])
    known = {field: truth.fields[field] for field in FIELDS if field in fields and field in truth.fields}
    texts = {field: str(approved.value) for field, approved in known.items() if approved.value is not None}
    places = {field: _places(context, field, known[field]) for field in CHOICES if field in known}
    absent = [
        field
        for field in places
        if known[field].value is None or (FIELDS[field].zero_is_absent and known[field].value == Decimal(0))
    ]
    if "tax" in known and truth.tax.value and not places["tax"]:
        places[TAX_PART] = _tax_parts(context, truth)
    date_order, date_mark = _date_habit(context, truth, places)
    details = [texts.get("vendor_tax_id", ""), texts.get("iban", ""), *texts.get("vendor_address", "").split(",")]
    return Lesson(
        phrases=" ".join(phrases),
        packed_places=pack(phrases.values()),
        packed_cues=pack(_chosen_contexts(context, places, absent)),
        scanned=layouts[0].page.source == "ocr",
        titles=" ".join(sorted(title_words(layouts[0]))),
        absent=" ".join(field for field in absent if not places[field]),
        document_type=truth.document_type,
        date_order=date_order,
        date_mark=date_mark,
        currency=texts.get("currency"),
        currency_marks=currency_marks(context, next(reversed(places.get("total", [])), None)),
        vendor_name=texts.get("vendor_name"),
        issuer_details=" ".join(issuer_details(layouts, details)),
    )


def teach_label(pages: Sequence[Page], label: Label) -> Lesson:
    """Make a lesson from each labelled field's best reading. Fields left out of the label teach nothing."""
    best = {field: FieldValue(accepted[0]) for field, accepted in label.fields.items()}
    truth = Invoice(document_type=label.document_type, fields=best, tax_lines=label.tax_lines or ())
    lesson = teach(pages, truth, best)
    # Where a value would be right too, its place must not be ruled out.
    return replace(lesson, absent=" ".join(field for field in lesson.absent.split() if not any(label.fields[field])))
