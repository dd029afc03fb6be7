"""The study's figures, drawn from its numbers."""

import io
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from PIL import Image

from billsift.fields import CORE
from billsift.invoice import Json
from billsift.paper.linear import CLASSES, METHODS
from billsift.paper.study.wording import NAMES

# Okabe and Ito's colours, which the colour-blind can tell apart.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#999999")
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=_COLOURS),
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
    "lines.markersize": 4,
}
_WIDTH = 9  # inches
_DPI = 110
_F1 = "Weighted F1"


def _panels(rows: int, columns: int, height: float, **shared: Any) -> tuple[Figure, Any]:
    figure = Figure((_WIDTH, height), layout="constrained")
    return figure, figure.subplots(rows, columns, **shared)


def _legend(figure: Figure, axes: Axes) -> None:
    handles, labels = axes.get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=min(len(labels), 5))


def _log_axis(axes: Axes, ticks: Sequence[float], label: str) -> None:
    axes.set(xscale="log", xlabel=label, ylim=(0, 1))
    axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.minorticks_off()


def _numbers(values: Sequence[float | None]) -> np.ndarray:
    return np.array(values, dtype=float)


def _regularisation(results: Json) -> Figure:
    figure, panels = _panels(1, 2, 3, sharey=True)
    for axes, (method, found) in zip(panels, results["regularisation"].items(), strict=True):
        for penalty, style in (("l2", "o-"), ("l1", "s--")):
            axes.plot(found["c"], found[penalty], style, label=penalty.upper())
        axes.axvline(results["classifiers"][method]["c"], color="grey", linestyle=":", label="The paper's C")
        axes.set_title(NAMES[method])
        _log_axis(axes, found["c"], "C")
    panels[0].set_ylabel(_F1)
    _legend(figure, panels[0])
    return figure


def _rules(key: str, results: Json) -> Figure:
    found = results[key]
    rules = sorted(found["alone"], key=lambda rule: (found["alone"][rule], -found["left_out"][rule]))
    figure, axes = _panels(1, 1, 1.3 + 0.19 * len(rules))
    axes.axvline(found["all"], color="grey", linestyle=":", label="All rules")
    axes.plot([found["alone"][rule] for rule in rules], rules, "o", ms=6, clip_on=False, label="This rule alone")
    left_out = [found["left_out"][rule] for rule in rules]
    axes.plot(left_out, rules, "o", ms=6, mfc="none", color=_COLOURS[5], clip_on=False, label="This rule left out")
    axes.set(xlim=(0, 1), ylim=(-0.6, len(rules) - 0.4), xlabel=f"{_F1} of the SVM")
    _legend(figure, axes)
    return figure


def _feature_sweep(results: Json) -> Figure:
    figure, panels = _panels(2, 3, 5.6, sharex=True, sharey=True)
    for column, (method, sweep) in zip(panels.T, results["feature_sweep"].items(), strict=True):
        counts = sweep["counts"]
        for axes, part in zip(column, ("training", "testing"), strict=True):
            for field in CORE:
                axes.plot(counts, _numbers(sweep[part][field]), linewidth=1, label=NAMES[field])
            axes.plot(counts, sweep[part]["weighted"], "k--", linewidth=2, label="Weighted, without Other")
            axes.set_title(f"{NAMES[method]}, {part}")
            _log_axis(axes, counts[::2], "Features" if part == "testing" else "")
        column[1].axvline(sweep["turning_point"], color="black", linestyle=":", label="Turning point")
    for axes in panels[:, 0]:
        axes.set_ylabel("F1")
    _legend(figure, panels[1, 0])
    return figure


def _bars(axes: Axes, groups: Sequence[str], series: dict[str, list[float | None]]) -> None:
    width = 0.8 / len(series)
    for index, (name, values) in enumerate(series.items()):
        axes.bar(np.arange(len(groups)) - 0.4 + (index + 0.5) * width, _numbers(values), width, label=NAMES[name])
    axes.set_xticks(range(len(groups)), [NAMES[group] for group in groups])
    axes.set(ylim=(0, 1), xlim=(-0.6, len(groups) - 0.4))
    axes.grid(False, axis="x")


def _slant(axes: Axes) -> None:
    for label in axes.get_xticklabels():
        label.set(rotation=45, horizontalalignment="right", rotation_mode="anchor")


def _classes(results: Json) -> Figure:
    figure, panels = _panels(3, 3, 6.4, sharex=True, sharey=True)
    for row, part in zip(panels, ("training", "testing", "without_other"), strict=True):
        found = {method: results["classifiers"][method][part]["classes"] for method in METHODS}
        for axes, measure in zip(row, ("precision", "recall", "specificity"), strict=True):
            _bars(axes, CLASSES, {method: [found[method][name][measure] for name in CLASSES] for method in METHODS})
            axes.set_title(measure.capitalize() if part == "training" else "")
            _slant(axes)
        row[0].set_ylabel(NAMES[part])
    _legend(figure, panels[0, 0])
    return figure


def _confusion(results: Json) -> Figure:
    figure, panels = _panels(1, 3, 3.8, sharey=True)
    names = [NAMES[name] for name in CLASSES]
    for axes, (method, found) in zip(panels, results["classifiers"].items(), strict=True):
        counts = np.array(found["testing"]["confusion"])
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
        for row, column in np.argwhere(counts):
            count, colour = counts[row, column], "white" if shares[row, column] > 0.55 else "black"
            text = str(count) if count < 10_000 else f"{count / 1000:.0f}k"
            axes.text(column, row, text, ha="center", va="center", fontsize=7.5, color=colour)
        axes.set_xticks(range(len(names)), names)
        axes.set_yticks(range(len(names)), names)
        axes.set(title=NAMES[method], xlabel="Predicted")
        axes.grid(False)
        _slant(axes)
    panels[0].set_ylabel("True")
    return figure


def _wrappers(results: Json) -> Figure:
    figure, panels = _panels(1, 2, 3, sharey=True)
    searches = {"nb": "forward search", "svm": "recursive elimination"}
    for axes, (method, found) in zip(panels, results["wrappers"].items(), strict=True):
        axes.plot(found["counts"], found["filter"], "o-", label="Filter (mutual information)")
        axes.plot(found["counts"], found["wrapper"], "s--", label="Wrapper")
        axes.set_title(f"{NAMES[method]}, {searches[method]}")
        _log_axis(axes, found["counts"], "Features")
    panels[0].set_ylabel(_F1)
    _legend(figure, panels[0])
    return figure


def _learning_curve(results: Json) -> Figure:
    figure, panels = _panels(1, 3, 3, sharey=True)
    curve = results["learning_curve"]
    for axes, method in zip(panels, METHODS, strict=True):
        for part, style in (("testing", "o-"), ("training", "s--")):
            axes.plot(curve["invoices"], curve[method][part], style, clip_on=False, label=NAMES[part])
        axes.set_title(NAMES[method])
        _log_axis(axes, [round(size) for size in curve["invoices"]], "Training invoices")
    panels[0].set_ylabel(_F1)
    _legend(figure, panels[0])
    return figure


def _fields(results: Json) -> Figure:
    figure, axes = _panels(1, 1, 3.2)
    groups = ("core", *CORE)
    _bars(axes, groups, {name: [results["fields"][name][g]["f1"] for g in groups] for name in (*METHODS, "default")})
    axes.set_ylabel("F1 of the extracted values")
    _legend(figure, axes)
    return figure


_FIGURES: dict[str, Callable[[Json], Figure]] = {
    "regularisation": _regularisation,
    "paper-rules": partial(_rules, "paper_rules"),
    "all-rules": partial(_rules, "all_rules"),
    "feature-sweep": _feature_sweep,
    "classes": _classes,
    "confusion": _confusion,
    "wrappers": _wrappers,
    "learning-curve": _learning_curve,
    "fields": _fields,
}


def _png(figure: Figure) -> bytes:
    """The figure as a PNG with a palette, which takes a third of the bytes."""
    drawn, packed = io.BytesIO(), io.BytesIO()
    figure.savefig(drawn, format="png", dpi=_DPI)
    Image.open(drawn).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(packed, "PNG", optimize=True)
    return packed.getvalue()


def draw_figures(results: Json) -> dict[str, bytes]:
    """PNG files by name."""
    with mpl.rc_context(_STYLE):
        return {name: _png(draw(results)) for name, draw in _FIGURES.items()}
