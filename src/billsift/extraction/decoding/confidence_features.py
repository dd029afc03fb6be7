"""What tells a right answer from a wrong one, beyond the decoder's own probability. Calibration weighs these."""

from decimal import Decimal

import numpy as np

from billsift.candidates.invoice_context import InvoiceContext
from billsift.candidates.order_words import near_order_words
from billsift.extraction.analysis import Analysis
from billsift.extraction.code_witness import agrees
from billsift.extraction.decoding.unfamiliarity import caption_doubt, has_spare_value, strangeness
from billsift.fields import CORE, KINDS
from billsift.model.calibration import Features, logit
from billsift.model.heads import CHOICE_TYPES, CHOICES
from billsift.validation.checks import sums_hold
from billsift.values.checksums import iban_is_valid, tax_id_is_valid
from billsift.values.terms import DISCOUNT_WORDS

_IN_SUMS = ("total", "subtotal", "tax", "amount_due")
_NEARLY_ALWAYS_THERE = ("invoice_number", "invoice_date", "total", "vendor_name")
_CHECKSUMS = {"iban": iban_is_valid, "vendor_tax_id": tax_id_is_valid, "customer_tax_id": tax_id_is_valid}
_LOW_ODDS = 1.0
_HIGH_ODDS = 4.0
_CERTAIN_OCR_CONFIDENCE = 0.995
_SPANS_AROUND = 20  # candidates on each side that are searched for a longer span


def _ocr_doubt(analysis: Analysis, places: tuple[int, ...]) -> float:
    """From 0 for text that is certain, to about 1 for a word that OCR was unsure of."""
    context, best = analysis.context, float(not places)
    for index in places[:3]:
        candidate = context.candidates[index]
        words = context.group(index).words_in(candidate.start, candidate.end)
        best = max(best, min(word.confidence for word in words))
    return max(logit(_CERTAIN_OCR_CONFIDENCE) - logit(best), 0.0) / 5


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


def _cut_short(context: InvoiceContext, field: str, index: int) -> bool:
    """Whether a longer span of the same kind holds this one and further digits."""
    chosen, kind = context.candidates[index], CHOICE_TYPES[CHOICES.index(field)]
    others = range(max(index - _SPANS_AROUND, 0), min(index + _SPANS_AROUND, len(context.candidates)))
    longer = (context.candidates[i] for i in others if context.types[i] & kind and context.overlap(i, index))
    digits = sum(map(str.isdigit, chosen.text))
    return any(chosen.text in other.text and sum(map(str.isdigit, other.text)) > digits for other in longer)


def _is_expected(analysis: Analysis, field: str) -> bool:
    """Whether the page has what usually goes with a field that was found absent."""
    context = analysis.context
    if field == "po_number":
        rivals = (rival for rival in analysis.decoded[field][1:3] if rival.probability > 1e-3)
        return any(near_order_words(context, index) for rival in rivals for index in rival.places[:1])
    if field == "payment_terms":
        return bool(context.net_days) or (not DISCOUNT_WORDS.isdisjoint(context.words) and "%" in context.words)
    return field in _NEARLY_ALWAYS_THERE


def _value_features(analysis: Analysis, field: str) -> Features:
    context, (best, *rivals) = analysis.context, analysis.decoded[field]
    features = {"ocr_doubt": _ocr_doubt(analysis, best.places)}
    if not best.places:
        return features
    if KINDS[field] in ("identifier", "terms"):
        features["cut_short"] = float(_cut_short(context, field, best.places[0]))
    features["caption_doubt"] = caption_doubt(analysis, field)
    if field in _CHECKSUMS and (valid := _CHECKSUMS[field](str(best.value))) is not None:
        features["checksum_passed" if valid else "checksum_failed"] = 1.0
    if field == "po_number":
        features["unannounced"] = float(not near_order_words(context, best.places[0]))
    if field == "vendor_name":
        features["only_party"] = float(
            analysis.values["customer_name"] is None and len(set(context.rows[list(best.places)])) == 1
        )
    if field == "total" and isinstance(best.value, Decimal):
        # A total before and after rounding.
        near = (rival for rival in rivals[:2] if isinstance(rival.value, Decimal) and abs(rival.value - best.value) < 1)
        features["close_rival"] = float(any(rival.probability > 1e-3 for rival in near))
    return features


def confidence_features(analysis: Analysis) -> dict[str, Features]:
    """For each field, the named features from which its confidence is computed."""
    words = [word for layout in analysis.context.layouts if layout.page.source == "ocr" for word in layout.page.words]
    illegible = min(4 * sum(word.confidence < 0.9 for word in words) / max(len(words), 1), 1.0)
    shared = {
        "bias": 1.0,
        "illegible": illegible,
        "doubt_in_core_fields": min(sum(1 - analysis.decoded[field][0].probability for field in CORE), 1.5),
    }
    checks = {check.name: check.passed for check in analysis.checks}
    if "sums" in checks:
        checks["sums"] = bool(sums_hold(analysis.values))  # an "other charge" may be a tax that was missed
    dissent, strange, result = _dissent(analysis), strangeness(analysis), {}
    for field, (best, *_) in analysis.decoded.items():
        odds = logit(best.probability)
        features = shared | {"odds": odds, "dissent": dissent.get(field, 0.0), f"field={field}": 1.0}
        # Each field has a slope of its own, and the line bends at both ends.
        features |= {
            f"odds={field}": odds,
            "odds_high": max(odds - _HIGH_ODDS, 0),
            "odds_low": min(odds - _LOW_ODDS, 0),
        }
        if best.value is None:
            expected = float(_is_expected(analysis, field))
            features |= {"absent": 1.0, "absent_but_cued": expected, "absent_odds_if_cued": odds * expected}
            features |= {f"absent={field}": 1.0, "absent_odds": odds, "absent_odds_if_illegible": odds * illegible}
            if field in CORE and has_spare_value(analysis, field):
                features |= {"absent_but_spare": 1.0, "absent_but_spare_and_strange": strange}
        elif field in CHOICES:
            features |= _value_features(analysis, field)
        if field in CORE and KINDS[field] in ("identifier", "date"):
            features["strange"] = strange
        for name, fields in (("sums", _IN_SUMS), ("rows_sum", _IN_SUMS), ("dates", ("invoice_date", "due_date"))):
            if field in fields and name in checks:
                features[f"{name}_{'passed' if checks[name] else 'failed'}"] = 1.0
        if agrees(field, best.value, analysis.payment_codes):
            features["payment_code_agrees"] = 1.0
        result[field] = features
    return result
