"""What tells a right answer from a wrong one, beyond the decoder's own probability. Calibration weighs these."""

import numpy as np

from billsift.extraction.analysis import Analysis
from billsift.extraction.checks import sums_hold
from billsift.fields import CORE, KINDS
from billsift.model.calibration import Signs, logit
from billsift.model.heads import CHOICES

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


def _dissent(analysis: Analysis) -> dict[str, float]:
    """How much lower than their joint odds the most doubtful network puts each chosen value."""
    scores = analysis.scores
    logits = np.vstack([scores.choices, scores.absent]) + np.concatenate([scores.dissent, 0 * scores.dissent[:1]])
    weights = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), -30))
    chosen = np.zeros(logits.shape[1:], dtype=weights.dtype)
    for column, field in enumerate(CHOICES):
        best = analysis.decoded[field][0]
        chosen[[*best.places, *[-1] * (best.value is None)], column] = 1
    behind, against = (np.einsum("nof,of->nf", weights, mask) + 1e-6 for mask in (chosen, 1 - chosen))
    odds = np.log(behind / against)
    return dict(zip(CHOICES, (odds[-1] - odds.min(axis=0)).tolist(), strict=True))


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
    dissent, result = _dissent(analysis), {}
    for field, (best, *_) in analysis.decoded.items():
        odds = logit(best.probability)
        signs = shared | {"odds": odds, "dissent": dissent.get(field, 0.0), f"field={field}": 1.0}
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
