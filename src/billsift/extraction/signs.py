"""What tells a right answer from a wrong one, beyond the decoder's own probability. Calibration weighs these."""

from billsift.extraction.analysis import Analysis
from billsift.extraction.checks import sums_hold
from billsift.fields import CORE, KINDS
from billsift.model.calibration import Signs, logit

_IN_SUMS = ("total", "subtotal", "tax", "amount_due")
_SURE_OCR = 0.995


def _ocr_doubt(analysis: Analysis, places: tuple[int, ...]) -> float:
    """From 0 for text that is certain, to about 1 for a word that OCR was unsure of."""
    evidence, best = analysis.evidence, float(not places)
    for index in places[:3]:
        candidate = evidence.candidates[index]
        words = evidence.group(index).words_in(candidate.start, candidate.end)
        best = max(best, min(word.confidence for word in words))
    return max(logit(_SURE_OCR) - logit(best), 0.0) / 5


def field_signs(analysis: Analysis) -> dict[str, Signs]:
    words = [word for sheet in analysis.evidence.sheets if sheet.page.source == "ocr" for word in sheet.page.words]
    shared = {
        "bias": 1.0,
        "scanned": float(bool(words)),
        "unsure_words": 4 * sum(word.confidence < 0.9 for word in words) / max(len(words), 1),
        "doubt_in_core_fields": min(sum(1 - analysis.decoded[field][0].probability for field in CORE), 1.5),
    }
    checks = {check.name: check.passed for check in analysis.checks}
    if "sums" in checks:
        checks["sums"] = bool(sums_hold(analysis.values))  # an "other charge" may be a tax that was missed
    result = {}
    for field, (best, *_) in analysis.decoded.items():
        odds = logit(best.probability)
        signs = shared | {"odds": odds, f"field={field}": 1.0}
        if field == "vendor_name":
            signs["odds=vendor_name"] = odds
        if best.value is None:
            signs |= {"absent": 1.0, "absent_odds": odds, f"absent={field}": 1.0}
        elif field in ("currency", "document_type"):
            signs[f"odds={field}"] = odds
        elif field in KINDS:
            signs["ocr_doubt"] = _ocr_doubt(analysis, best.places)
            signs["printed_twice"] = float(len(best.places) > 1 and KINDS[field] not in ("terms", "name"))
        for name, fields in (("sums", _IN_SUMS), ("rows_sum", _IN_SUMS), ("dates", ("invoice_date", "due_date"))):
            if field in fields and name in checks:
                signs[f"{name}_{'passed' if checks[name] else 'failed'}"] = 1.0
        result[field] = signs
    return result
