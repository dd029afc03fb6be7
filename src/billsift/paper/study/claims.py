"""Whether each of the paper's claims held in a study's results."""

from collections.abc import Callable, Sequence

import numpy as np

from billsift.invoice import Json
from billsift.paper.linear import OTHER
from billsift.paper.study.experiments import NOISE, PAPER_TURNING_POINT
from billsift.paper.study.wording import NAMES

Finding = tuple[list[float], str]  # margins of F1 in the claim's favour, and the evidence in words


def verdict(margins: Sequence[float]) -> str:
    """Say in words whether a claim held, from the margins of F1 in its favour."""
    for_it, against = [margin > NOISE for margin in margins], [margin < -NOISE for margin in margins]
    if any(for_it):
        return "held" if all(for_it) else "held in part"
    return "did not hold" if any(against) else "too close to call"


def _listed(scores: dict[str, float]) -> str:
    return ", ".join(f"{NAMES.get(name, name)} {score:.2f}" for name, score in scores.items())


def _extreme(results: Json, method: str, sign: int) -> Finding:
    """Whether a method is the best (sign 1) or the worst (sign -1), with the paper's settings and tuned."""
    found = results["classifiers"]
    plain = {name: found[name]["testing"]["f1"] for name in found}
    tuned = {name: found[name]["tuned"]["testing"]["f1"] for name in found}
    margins = [min(sign * (f1[method] - f1[other]) for other in f1 if other != method) for f1 in (plain, tuned)]
    return margins, f"Weighted F1 with the paper's settings: {_listed(plain)}. Tuned: {_listed(tuned)}."


def _l2_over_l1(results: Json) -> Finding:
    best = {name: (max(found["l2"]), max(found["l1"])) for name, found in results["regularisation"].items()}
    words = "; ".join(f"{NAMES[name]} {l2:.3f} against {l1:.3f}" for name, (l2, l1) in best.items())
    return [l2 - l1 for l2, l1 in best.values()], f"L2 against L1, each at its best C: {words}."


def _horizontal_strongest(results: Json) -> Finding:
    alone, left_out = (results["paper_rules"][part] for part in ("alone", "left_out"))
    others = [rule for rule in alone if rule != "hAlign"]
    margins = [
        alone["hAlign"] - max(alone[rule] for rule in others),
        min(left_out[rule] for rule in others) - left_out["hAlign"],
    ]
    return margins, f"Alone: {_listed(alone)}. Left out: {_listed(left_out)}."


def _plateau(results: Json) -> Finding:
    """Whether F1 levels off. The margin is the F1 at the turning point, negated if the sweep ends there."""
    margins, words = [], []
    for name in ("logistic", "svm"):
        sweep = results["feature_sweep"][name]
        counts, scores, point = sweep["counts"], sweep["testing"]["weighted"], sweep["turning_point"]
        reached = scores[counts.index(point)]
        margins.append(reached if point < counts[-1] else -reached)
        words.append(
            f"{NAMES[name]} turns at {point} features, with F1 {reached:.2f}, and has {scores[-1]:.2f} at {counts[-1]}"
        )
    return margins, f"{'; '.join(words)}. The paper's turning point is {PAPER_TURNING_POINT}."


def _recall_lost_to_other(results: Json) -> Finding:
    margins, words = [], []
    for name, found in results["classifiers"].items():
        with_other, without = (np.array(found[part]["confusion"]) for part in ("testing", "without_other"))
        tokens, right = with_other[OTHER + 1 :].sum(), np.trace(with_other) - with_other[OTHER, OTHER]
        lost = with_other[OTHER + 1 :, OTHER].sum() / max(tokens - right, 1)
        margins.append(float(np.trace(without) - right) / tokens)
        words.append(
            f"{NAMES[name]} {right / tokens:.2f} to {np.trace(without) / tokens:.2f} ({lost:.0%} of its misses were "
            "taken for Other)"
        )
    return margins, f"The fields' recall, with Other and then without: {'; '.join(words)}."


_CLAIMS: dict[str, Callable[[Json], Finding]] = {
    "The SVM is best": lambda results: _extreme(results, "svm", 1),
    "Naive Bayes is worst": lambda results: _extreme(results, "nb", -1),
    "L2 beats L1": _l2_over_l1,
    "hAlign is the strongest rule": _horizontal_strongest,
    "More features reach a plateau": _plateau,
    "Other causes the low recall": _recall_lost_to_other,
}


def judge_claims(results: Json) -> list[Json]:
    findings = {claim: find(results) for claim, find in _CLAIMS.items()}
    return [
        {"claim": claim, "verdict": verdict(margins), "evidence": evidence}
        for claim, (margins, evidence) in findings.items()
    ]
