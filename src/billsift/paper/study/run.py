"""The whole study, from labels to numbers."""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from billsift.errors import UsageError
from billsift.evaluation.folds import assign_folds, layout_of
from billsift.fields import CORE
from billsift.invoice import Json
from billsift.labels.labels import Label
from billsift.options import Options
from billsift.paper.classifiers import PAPER_SETTINGS
from billsift.paper.examples import Labelled, read_tokens, tabulate, tokens_printing, wanted_values
from billsift.paper.features import PAPER_RULES
from billsift.paper.linear import CLASSES, METHODS
from billsift.paper.study import experiments
from billsift.paper.study.all_rules import ALL_RULES, all_features
from billsift.paper.study.claims import judge_claims
from billsift.paper.study.field_scores import default_scores, paper_scores
from billsift.paper.study.figures import draw_figures
from billsift.paper.study.ocr_cost import ocr_cost
from billsift.paper.study.report import render_report
from billsift.paper.study.validation import make_folds
from billsift.paper.study.wording import NAMES
from billsift.paper.study.wrappers import wrapper_against_filter
from billsift.paper.training import require_fields

FORMAT_VERSION = 1
USUAL_FOLDS = 5
FEW_LAYOUTS = 10  # a field with examples in fewer gets a remark


def _class_remarks(invoices: Sequence[Labelled]) -> Iterator[str]:
    for field in CORE:
        name = NAMES[field]
        valued = [invoice for invoice in invoices if wanted_values(invoice.label, field)]
        printed = [invoice for invoice in valued if len(tokens_printing(invoice, field))]
        layouts = len({layout_of(invoice.label) for invoice in printed})
        if not layouts:
            yield f"{name} has no examples, so it is neither learned nor measured as a class."
        elif layouts < FEW_LAYOUTS:
            yield f"{name} has examples in only {layouts} of the layouts: too few for its figures to mean much."
        if len(printed) < len(valued):
            yield f"{name}: {len(printed)} of the {len(valued)} labelled values were found in a word group."
    if partial := sum(not invoice.label.fields.keys() >= set(CORE) for invoice in invoices):
        yield f"In {partial} of the invoices some core field is not labelled. Its tokens there count as Other."


def run_study(
    labels: Sequence[Label],
    options: Options,
    fold_count: int | None,
    ocr_sample: int,
    announce: Callable[[str], object],
) -> Json:
    """Run every experiment, and return the numbers. `announce` is told of each step as it begins."""
    announce("reading the invoices")
    invoices, faults = read_tokens(labels, options)
    layouts = [layout_of(invoice.label) for invoice in invoices]
    if len(set(layouts)) < 2:
        raise UsageError(
            f"the study tests on unseen layouts, so it needs readable invoices in at least 2, not {len(set(layouts))}"
            + "".join(f" ({fault})" for fault in faults[:1])
        )
    homes = assign_folds(layouts, min(USUAL_FOLDS, len(set(layouts))) if fold_count is None else fold_count)
    table = tabulate(invoices)
    require_fields(table)
    folds = make_folds(table, layouts, homes)

    announce("tuning the classifiers")
    tuned = {method: [experiments.tune(fold, method) for fold in folds] for method in METHODS}
    models = {str(method): [fold.fit(PAPER_SETTINGS[method]).model for fold in folds] for method in METHODS}
    tuned_models = {
        f"{method}_tuned": [fold.fit(settings).model for fold, settings in zip(folds, choices, strict=True)]
        for method, choices in tuned.items()
    }
    steps: dict[str, tuple[str, Callable[[], Json]]] = {
        "classifiers": ("comparing the classifiers", lambda: experiments.classifiers(folds, tuned)),
        "regularisation": ("sweeping C", lambda: experiments.regularisation(folds)),
        "paper_rules": ("trying the paper's rules", lambda: experiments.rule_effects(folds, tuple(PAPER_RULES))),
        "all_rules": (
            "trying all rules",
            lambda: experiments.rule_effects(make_folds(tabulate(invoices, all_features), layouts, homes), ALL_RULES),
        ),
        "feature_sweep": ("sweeping the number of features", lambda: experiments.feature_sweep(folds)),
        "wrappers": ("selecting features by wrappers", lambda: wrapper_against_filter(folds)),
        "learning_curve": ("drawing the learning curve", lambda: experiments.learning_curve(folds)),
        "ocr": ("measuring the cost of OCR", lambda: ocr_cost(invoices, homes, models, options, ocr_sample)),
        "fields": (
            "comparing with the default method",
            lambda: (
                paper_scores([i.label for i in invoices], [i.tokens for i in invoices], homes, models | tuned_models)
                | {"default": default_scores(invoices, homes, options)}
            ),
        ),
    }
    results: Json = {
        "format": FORMAT_VERSION,
        "data": {
            "invoices": len(invoices),
            "layouts": len(set(layouts)),
            "folds": len(folds),
            "tokens": len(table.classes),
            "classes": dict(zip(CLASSES, np.bincount(table.classes, minlength=len(CLASSES)).tolist(), strict=True)),
            "features": len(table.names),
            "features_after_pruning": [len(fold.ranking) for fold in folds],
            "always_other_error": experiments.always_other_error(folds),
        },
        "skipped": faults,
        "remarks": list(_class_remarks(invoices)),
    }
    for name, (doing, step) in steps.items():
        announce(doing)
        results[name] = step()
    return results | {"claims": judge_claims(results)}


def write_study(results: Json, folder: Path) -> Path:
    """Write the numbers, the figures and the report, and return the report's path."""
    (folder / "figures").mkdir(parents=True, exist_ok=True)
    (folder / "study.json").write_text(json.dumps(results, indent=1, allow_nan=False) + "\n", encoding="utf-8")
    figures = draw_figures(results)
    for name, picture in figures.items():
        (folder / "figures" / f"{name}.png").write_bytes(picture)
    report = folder / "report.html"
    report.write_text(render_report(results, figures), encoding="utf-8", errors="replace")
    return report
