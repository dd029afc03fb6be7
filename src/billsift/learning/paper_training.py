"""Training by the paper's method, with the paper's settings."""

from collections.abc import Sequence

import numpy as np

from billsift.document import Options
from billsift.errors import UsageError
from billsift.layout.neighbours import Indexes
from billsift.learning.classifiers import PAPER_SETTINGS, Settings, fit
from billsift.learning.labels import Label
from billsift.learning.paper_examples import TokenTable, read_tokens, tabulate
from billsift.learning.selection import MIN_DOCUMENTS, rank_features
from billsift.model.linear import OTHER, LinearModel, Method


def fit_ranked(table: TokenTable, rows: Indexes, ranking: Indexes, settings: Settings) -> LinearModel:
    """Fitted to these tokens, with as many columns from the head of the ranking as the settings ask for."""
    columns = ranking[: settings.features]
    return fit(settings, table.names[columns].tolist(), table.select(columns)[rows], table.classes[rows])


def require_fields(table: TokenTable) -> None:
    if (table.classes == OTHER).all():
        raise UsageError("no labelled value was found on its page: check that the labels belong to these files")


def train_paper_method(labels: Sequence[Label], method: Method, options: Options) -> LinearModel:
    """Files that cannot be read are left out."""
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
