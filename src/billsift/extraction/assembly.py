"""An analysis, made into the invoice that the user gets."""

from collections.abc import Iterator
from dataclasses import replace

from billsift.candidates.invoice_context import InvoiceContext
from billsift.extraction.analysis import Analysis
from billsift.extraction.decoding.confidence_features import confidence_features
from billsift.extraction.decoding.hypotheses import Hypothesis
from billsift.extraction.decoding.unfamiliarity import confidence_ceiling
from billsift.extraction.fields.document_type import type_reasons
from billsift.fields import FIELDS, KINDS
from billsift.invoice import FieldValue, Invoice, Source
from billsift.model.calibration import Calibration
from billsift.reasons import AMBIGUOUS_DATE, NO_TEXT, Reason

_MOST_ALTERNATIVES = 3
_LEAST_ALTERNATIVE = 0.002  # the least confidence at which one is offered
_OTHER_ORDER_SHARE = 0.3  # of an ambiguous date's confidence, which goes to its other reading


def located(
    context: InvoiceContext,
    field: str,
    hypothesis: Hypothesis,
    confidence: float,
    alternatives: tuple[FieldValue, ...] = (),
) -> FieldValue:
    """A hypothesis as a field value, with the text, page and box where it is printed."""
    if hypothesis.value is None or not hypothesis.places:
        source: Source | None = None if hypothesis.value is None else "derived"
        return FieldValue(hypothesis.value, confidence, source=source, alternatives=alternatives)
    first = hypothesis.places[0]
    page = context.layout(first).page
    several = hypothesis.derived or KINDS[field] == "address"
    places = [index for index in hypothesis.places if context.layout(index).page is page] if several else [first]
    texts, by_ocr = [], False
    for index in places:
        candidate = context.candidates[index]
        words = context.group(index).words_in(candidate.start, candidate.end)
        by_ocr = by_ocr or any(map(page.read_by_ocr, words))
        if candidate.amount and KINDS[field] in ("amount", "code"):
            # An amount is shown with the sign and symbol that are joined to it.
            texts.append(" ".join([word.text for word in words]))
        else:
            texts.append(candidate.text)
    # A derived total is the last line less an earlier balance; a derived tax is a sum.
    text = (" " if not hypothesis.derived else " - " if field == "total" else " + ").join(texts)
    source = "derived" if hypothesis.derived else "ocr" if by_ocr else "text"
    return FieldValue(hypothesis.value, confidence, text, page.number, context.view_box(places), source, alternatives)


def _field(context: InvoiceContext, field: str, hypotheses: list[Hypothesis], confidence: float) -> FieldValue:
    best, *others = hypotheses
    # The alternatives share the doubt that calibration leaves.
    scale = min((1 - confidence) / max(1 - best.probability, 1e-6), 5.0)
    alternatives = tuple(
        located(context, field, hypothesis, min(hypothesis.probability * scale, 1 - confidence))
        for hypothesis in others[:_MOST_ALTERNATIVES]
        if hypothesis.probability * scale >= _LEAST_ALTERNATIVE
    )
    return located(context, field, best, confidence, alternatives)


def _offer_other_date_order(analysis: Analysis, fields: dict[str, FieldValue]) -> Iterator[Reason]:
    """Where nothing settles the order of day and month, put the other reading among the field's alternatives."""
    for field in () if analysis.context.date_order.settled else ("invoice_date", "due_date"):
        chosen = fields[field]
        printed = [analysis.context.candidates[index].date for index in analysis.decoded[field][0].places]
        others = [{date.day_first, date.month_first} - {chosen.value} for date in printed if date]
        if others and all(others):
            other = min(others[0])
            rival = replace(chosen, value=other, confidence=_OTHER_ORDER_SHARE * chosen.confidence, alternatives=())
            confidence = (1 - _OTHER_ORDER_SHARE) * chosen.confidence
            fields[field] = replace(chosen, confidence=confidence, alternatives=(rival, *chosen.alternatives))
            yield AMBIGUOUS_DATE.about(field, f"the date may be {other}: check it, or set --date-order")


def without_text(pages: tuple[int, ...]) -> Invoice:
    """The result for pages on which no text was found."""
    return Invoice(pages=pages, document_type="other", reasons=(NO_TEXT.about(None, "no text was found"),))


def assemble(analysis: Analysis, calibration: Calibration, pages: tuple[int, ...]) -> Invoice:
    """The invoice with its confidences and the doubts that only its pages show. It is not yet validated."""
    confidences = {
        field: min(calibration.confidence(features), confidence_ceiling(analysis, field))
        for field, features in confidence_features(analysis).items()
    }
    fields = {name: _field(analysis.context, name, analysis.decoded[name], confidences[name]) for name in FIELDS}
    doubts = tuple(_offer_other_date_order(analysis, fields))
    document_type = str(analysis.values["document_type"])
    return Invoice(
        pages=pages,
        document_type=document_type,
        type_confidence=confidences["document_type"],
        reasons=(*(() if document_type == "other" else doubts), *type_reasons(analysis.type_signs, document_type)),
        fields=fields,
        line_items=analysis.line_items,
        tax_lines=analysis.tax_lines,
        other_charges=analysis.other_charges,
        terms=analysis.terms,
    )
