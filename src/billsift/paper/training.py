"""Training by the paper's method, with the paper's settings."""

from collections.abc import Sequence

import numpy as np

from billsift.errors import UsageError
from billsift.labels.labels import Label
from billsift.layout.neighbours import Indexes
from billsift.options import Options
from billsift.paper.classifiers import PAPER_SETTINGS, ClassifierSettings, fit
from billsift.paper.examples import TokenTable, read_tokens, tabulate
from billsift.paper.linear import OTHER, LinearModel, Method
from billsift.paper.selection import MIN_DOCUMENTS, rank_features


def fit_ranked(table: TokenTable, rows: Indexes, ranking: Indexes, settings: ClassifierSettings) -> LinearModel:
    """Fit to these tokens, with as many columns from the head of the ranking as the settings ask for."""
    columns = ranking[: settings.features]
    return fit(settings, table.names[columns].tolist(), table.select(columns)[rows], table.classes[rows])


def require_fields(table: TokenTable) -> None:
    """Raise UsageError if no token belongs to a field."""
    if (table.classes == OTHER).all():
        raise UsageError("no labelled value was found on its page: check that the labels belong to these files")


def train_paper_method(labels: Sequence[Label], method: Method, options: Options) -> LinearModel:
    """Train one of the paper's classifiers on labelled files. Unreadable files are left out."""
    invoices, faults = read_tokens(labels, options)
    if len(invoices) < MIN_DOCUMENTS:
        raise UsageError(
            f"the paper's method starts from nothing and needs at least {MIN_DOCUMENTS} readable invoices, "
            f"not {len(invoices)}" + "".join(f" ({fault})" for fault in faults[:1])
        )
    table = tabulate(invoices)
    require_fields(table)
    rows = np.arange(len(table.classes))
    return fit_ranked(table, rows, rank_features(table, rows), PAPER_SETTINGS[method])
