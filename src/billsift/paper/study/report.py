"""The study as one HTML page that needs no other file."""

from collections.abc import Iterator, Mapping

from billsift.fields import CORE
from billsift.invoice import Json
from billsift.paper.linear import CLASSES, METHODS
from billsift.paper.study.experiments import NOISE, PAPER_TURNING_POINT
from billsift.paper.study.markup import bullets, folded, heading, page, paragraph, picture, table
from billsift.paper.study.wording import NAMES
from billsift.paper.study.wrappers import ELIMINATION_POOL, FORWARD_POOL

Figures = Mapping[str, bytes]
_PARTS = ("training", "testing")


def _overview(results: Json) -> Iterator[str]:
    data = results["data"]
    pruned = data["features_after_pruning"]
    yield paragraph(
        "The experiments of “Distinctive Bag-of-Words Modeling for Business Data Extraction” (Mouhssine Rifaki), on "
        f"{data['invoices']:,} invoices in {data['layouts']:,} layouts. They have {data['tokens']:,} tokens (word "
        f"groups) and {data['features']:,} features, of which about {sum(pruned) // len(pruned):,} survive pruning. "
        f"Each of the {data['folds']} folds keeps its layouts whole, and pruning, selection and tuning see only its "
        "training part. Counts are added over the folds. Weighted F1 is that of the seven fields' tokens, without "
        "Other, on the testing parts unless it says otherwise. All numbers are in study.json."
    )
    yield table(["", *(NAMES[name] for name in CLASSES)], [["Tokens", *(f"{n:,}" for n in data["classes"].values())]])
    yield bullets([*results["remarks"], *(f"Left out: {fault}" for fault in results["skipped"])])
    yield heading("The paper's claims")
    yield paragraph(f"A difference in F1 of up to {NOISE} counts as none. With few invoices, chance goes well past it.")
    claims = [[claim["claim"], claim["verdict"], claim["evidence"]] for claim in results["claims"]]
    yield table(["Claim", "Here", "Evidence"], claims, "words claims")


def _span(values: list[float] | None) -> str | None:
    return " to ".join(f"{end:g}" for end in sorted({min(values), max(values)})) if values else None


def _errors(results: Json) -> Iterator[str]:
    def row(name: str, found: Json, features: object, c: object, paper: str | None) -> list[object]:
        errors = (f"{found[part]['error']:.2%}" for part in _PARTS)
        return [NAMES[name], features, c, *errors, paper, found["testing"]["f1"]]

    rows, tuned = [], []
    for method, found in results["classifiers"].items():
        paper = " / ".join(f"{found['paper_error'][part]:.2%}" for part in _PARTS)
        rows.append(row(method, found, found["features"], found["c"] and f"{found['c']:g}", paper))
        chosen = found["tuned"]
        tuned.append(row(f"{method}_tuned", chosen, _span(chosen["features"]), _span(chosen["c"]), None))
    baseline = f"{results['data']['always_other_error']:.2%}"
    yield heading("Training and testing error (Table I)")
    yield table(
        ["Classifier", "Features", "C", "Training error", "Testing error", "The paper's errors", "Weighted F1"],
        [*rows, *tuned, ["Always Other", None, None, baseline, baseline, None, 0.0]],
    )
    yield paragraph(
        "The paper's 97 invoices are private and had 22 tokens each, so its errors are a reference and not a "
        "like-for-like result. Compare with always answering Other. The tuned rows choose their settings in each fold, "
        "on a third of its training layouts; everything else uses the paper's settings."
    )


def _sweeps(results: Json, figures: Figures) -> Iterator[str]:
    yield heading("Regularisation")
    yield paragraph("With L1 the SVM uses the squared hinge loss, as liblinear has no other.")
    yield picture(figures["regularisation"], "Weighted F1 against C, for L1 and L2")
    yield heading("Rules")
    yield paragraph("The SVM with each of the paper's five rules alone, and with each left out.")
    yield picture(figures["paper-rules"], "Weighted F1 with each of the paper's rules alone and left out")
    yield paragraph(
        "The same with the rules of billsift's default method added, applied to whole word groups and made binary. "
        f"The filter still keeps only {results['classifiers']['svm']['features']} features. With all rules the "
        f"weighted F1 is {results['all_rules']['all']:.3f}, against {results['paper_rules']['all']:.3f} with five."
    )
    yield picture(figures["all-rules"], "Weighted F1 with each of all rules alone and left out")
    yield heading("Number of features")
    points = ", ".join(f"{NAMES[name]} {sweep['turning_point']}" for name, sweep in results["feature_sweep"].items())
    yield paragraph(
        f"The turning point is the fewest features within {NOISE} of the best testing score: {points}; the paper's is "
        f"{PAPER_TURNING_POINT}. It describes the curve, and no other result uses it."
    )
    yield picture(figures["feature-sweep"], "F1 against the number of features")


def _classes(results: Json, figures: Figures) -> Iterator[str]:
    found, measures = results["classifiers"], ("precision", "recall", "specificity", "f1", "support")
    yield heading("Precision, recall and specificity")
    yield paragraph("In the last row the tokens of Other are removed from both training and testing.")
    yield picture(figures["classes"], "Precision, recall and specificity by class and classifier")
    for part in (*_PARTS, "without_other"):
        rows = [
            [f"{NAMES[name]}, {NAMES[method]}", *(found[method][part]["classes"][name][m] for m in measures)]
            for name in CLASSES
            for method in METHODS
            if found[method][part]["classes"][name]["support"]
        ]
        yield folded(f"{NAMES[part]}: the numbers", table(["", *(m.capitalize() for m in measures)], rows))
    yield heading("Confusion matrices")
    yield paragraph("Testing tokens. The shade is the share of the row.")
    yield picture(figures["confusion"], "The confusion matrix of each classifier")
    yield heading("The strongest features")
    yield paragraph("By weight, strongest first, fitted to all the invoices. For Naive Bayes: against Other's weight.")
    strongest = [
        [NAMES[field], *(", ".join(n for n, _ in found[m]["strongest_features"][field]) or None for m in METHODS)]
        for field in CORE
    ]
    yield table(["Field", *(NAMES[method] for method in METHODS)], strongest, "words")


def _future_work(results: Json, figures: Figures) -> Iterator[str]:
    yield heading("Wrapper selection against the filter")
    yield paragraph(
        f"Forward search adds, from the filter's best {FORWARD_POOL}, the feature that most raises the expected F1 on "
        f"held-back training layouts. Recursive elimination starts from the filter's best {ELIMINATION_POOL:,}, "
        "and at each step refits the SVM and drops the half with the smallest weights."
    )
    yield picture(figures["wrappers"], "Weighted F1 of wrapper and filter selection")
    yield heading("Learning curve")
    yield picture(figures["learning-curve"], "Weighted F1 against the number of training invoices")
    ocr, methods = results["ocr"], (*METHODS, "default")
    yield heading("The cost of OCR")
    if ocr["readings"]:
        yield paragraph(
            f"A sample of {ocr['invoices']} digital invoices ({ocr['pages']} pages, one invoice of each layout), read "
            "from the text layer, and rasterised cleanly at about 200 dpi. Real scans fare worse. The table gives the "
            "share of labelled values that some word group holds, and the F1 of the extracted values out of fold. "
            "The default method here is the model of generated invoices, not adapted."
        )
        rows = [[NAMES[n], r["values_read"], *(r["f1"][m] for m in methods)] for n, r in ocr["readings"].items()]
        yield table(["Read by", "Values read", *(NAMES[method] for method in methods)], rows)
    yield from map(paragraph, ocr["remarks"])


def _fields(results: Json, figures: Figures) -> Iterator[str]:
    yield heading("Extracted values, against the default method")
    yield paragraph(
        "F1 of each invoice's values, on the same folds. The default method starts from a model trained on generated "
        "invoices, and is adapted to each training part; the paper's classifiers have only the training part."
    )
    yield picture(figures["fields"], "F1 of the extracted values by field and method")
    groups = ("core", *CORE)
    rows = [[NAMES[name], *(found[group]["f1"] for group in groups)] for name, found in results["fields"].items()]
    yield table(["Method", *(NAMES[group] for group in groups)], rows)


def render_report(results: Json, figures: Figures) -> str:
    illustrated = (part for section in (_sweeps, _classes, _future_work, _fields) for part in section(results, figures))
    return page("The paper's method on your invoices", [*_overview(results), *_errors(results), *illustrated])
