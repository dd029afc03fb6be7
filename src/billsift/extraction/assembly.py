"""An analysis, made into the invoice that the user gets."""

from dataclasses import replace

from billsift.candidates.invoice_context import InvoiceContext
from billsift.extraction.analysis import Analysis
from billsift.extraction.decoding.confidence_features import confidence_features
from billsift.extraction.decoding.hypotheses import Hypothesis
from billsift.fields import FIELDS, KINDS
from billsift.invoice import Check, FieldValue, Invoice, Source
from billsift.model.calibration import Calibration
from billsift.validation.review_reasons import reasons_to_review
from billsift.values.checksums import iban_is_valid, tax_id_is_valid

_MOST_ALTERNATIVES = 3
_LEAST_ALTERNATIVE = 0.002


def located(
    context: InvoiceContext,
    field: str,
    hypothesis: Hypothesis,
    confidence: float,
    alternatives: tuple[FieldValue, ...] = (),
) -> FieldValue:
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
    text = (" + " if hypothesis.derived else " ").join(texts)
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


def _with_other_readings(analysis: Analysis, fields: dict[str, FieldValue]) -> dict[str, str]:
    """Where nothing settles the order of day and month, offer the other reading, and return it by field."""
    open_dates = {}
    for field in () if analysis.context.date_order.settled else ("invoice_date", "due_date"):
        chosen = fields[field]
        printed = [analysis.context.candidates[index].date for index in analysis.decoded[field][0].places]
        if printed and printed[0] and all(date and date.day_first != date.month_first for date in printed):
            other = printed[0].month_first if chosen.value == printed[0].day_first else printed[0].day_first
            rival = replace(chosen, value=other, confidence=0.3 * chosen.confidence, alternatives=())
            fields[field] = replace(
                chosen, confidence=0.7 * chosen.confidence, alternatives=(rival, *chosen.alternatives)
            )
            open_dates[field] = str(other)
    return open_dates


def run_checksums(fields: dict[str, FieldValue]) -> list[Check]:
    """A number whose checksum fails stays as printed, with no confidence."""
    checks = []
    for name, is_valid in (("iban", iban_is_valid), ("vendor_tax_id", tax_id_is_valid)):
        if fields[name].value is not None and (valid := is_valid(str(fields[name].value))) is not None:
            checks.append(Check(name, valid))
            if not valid:
                fields[name] = replace(fields[name], confidence=0.0)
    return checks


def assemble(analysis: Analysis, calibration: Calibration, pages: tuple[int, ...]) -> Invoice:
    confidences = {field: calibration.confidence(features) for field, features in confidence_features(analysis).items()}
    fields = {name: _field(analysis.context, name, analysis.decoded[name], confidences[name]) for name in FIELDS}
    open_dates = _with_other_readings(analysis, fields)
    invoice = Invoice(
        pages=pages,
        document_type=str(analysis.values["document_type"]),
        fields=fields,
        line_items=analysis.line_items,
        tax_lines=analysis.tax_lines,
        terms=analysis.terms,
        checks=(*analysis.checks, *run_checksums(fields)),
    )
    return replace(
        invoice, reasons=reasons_to_review(invoice, confidences["document_type"], open_dates, analysis.titles)
    )
