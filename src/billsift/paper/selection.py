"""The paper's filter: prune the rare features, and rank the rest by their mutual information with the class."""

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import rel_entr

from billsift.layout.neighbours import Indexes
from billsift.paper.examples import TokenTable
from billsift.paper.linear import Doubles

MIN_DOCUMENTS = 2  # that a feature must occur in, or it is pruned


def counts_by(features: csr_matrix, keys: Indexes, size: int) -> csr_matrix:
    """Keys x features: how many tokens with each key have each feature."""
    return csr_matrix((np.ones(len(keys)), (keys, np.arange(len(keys)))), (size, len(keys))) @ features


def mutual_information(features: csr_matrix, classes: Indexes) -> Doubles:
    """For each binary feature, KL(p(x, y) || p(x) p(y)) in nats."""
    sizes = np.bincount(classes)[:, None]
    present = counts_by(features, classes, len(sizes)).toarray()
    joint = np.array([sizes - present, present]) / len(classes)
    return rel_entr(joint, joint.sum(axis=1, keepdims=True) * sizes / len(classes)).sum(axis=(0, 1))


def rank_features(table: TokenTable, rows: Indexes) -> Indexes:
    """The columns that these tokens show in several documents, most informative first."""
    features = table.features[rows]
    documents = counts_by(features, table.documents[rows], table.documents[-1] + 1).getnnz(axis=0)
    kept = np.flatnonzero(documents >= MIN_DOCUMENTS)
    if not len(kept):
        return kept
    information = mutual_information(features[:, kept], table.classes[rows])
    # Ties go by name, so that the order of the invoices does not matter.
    return kept[np.lexsort((table.names[kept].astype(str), -information.round(12)))]
