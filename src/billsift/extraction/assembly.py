"""An analysis, made into the invoice that the user gets."""

from dataclasses import replace

from billsift.extraction.analysis import Analysis
from billsift.extraction.options import Option
from billsift.extraction.signs import field_signs
from billsift.extraction.verdict import reasons_to_review
from billsift.features.evidence import Evidence
from billsift.fields import FIELDS, KINDS
from billsift.invoice import Check, FieldValue, Invoice, Source
from billsift.model.calibration import Calibration
from billsift.values.checksums import iban_is_valid, tax_id_is_valid

_MOST_ALTERNATIVES, _LEAST_ALTERNATIVE = 3, 0.002


def located(
    evidence: Evidence, field: str, option: Option, confidence: float, alternatives: tuple[FieldValue, ...] = ()
) -> FieldValue:
    if option.value is None or not option.places:
        source: Source | None = None if option.value is None else "derived"
        return FieldValue(option.value, confidence, source=source, alternatives=alternatives)
    first = option.places[0]
    page = evidence.sheet(first).page
    several = option.derived or KINDS[field] == "address"
    places = [index for index in option.places if evidence.sheet(index).page is page] if several else [first]
    texts = []
    for index in places:
        candidate = evidence.candidates[index]
        if candidate.amount and KINDS[field] in ("amount", "code"):
            # An amount is shown with the sign and symbol that are joined to it.
            words = evidence.group(index).words_in(candidate.start, candidate.end)
            texts.append(" ".join([word.text for word in words]))
        else:
            texts.append(candidate.text)
    text = (" + " if option.derived else " ").join(texts)
    source = "derived" if option.derived else page.source
    return FieldValue(option.value, confidence, text, page.number, evidence.view_box(places), source, alternatives)


def _field(evidence: Evidence, field: str, options: list[Option], confidence: float) -> FieldValue:
    best, *others = options
    # The alternatives share the doubt that calibration leaves.
    scale = min((1 - confidence) / max(1 - best.probability, 1e-6), 5.0)
    alternatives = tuple(
        located(evidence, field, option, min(option.probability * scale, 1 - confidence))
        for option in others[:_MOST_ALTERNATIVES]
        if option.probability * scale >= _LEAST_ALTERNATIVE
    )
    return located(evidence, field, best, confidence, alternatives)


def _with_other_readings(analysis: Analysis, fields: dict[str, FieldValue]) -> dict[str, str]:
    """Where nothing settles the order of day and month, offer the other reading, and return it by field."""
    open_dates = {}
    for field in () if analysis.evidence.date_order.settled else ("invoice_date", "due_date"):
        chosen = fields[field]
        printed = [analysis.evidence.candidates[index].date for index in analysis.decoded[field][0].places]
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
    confidences = {field: calibration.confidence(signs) for field, signs in field_signs(analysis).items()}
    fields = {name: _field(analysis.evidence, name, analysis.decoded[name], confidences[name]) for name in FIELDS}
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
