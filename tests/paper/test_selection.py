from math import log

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from sklearn.metrics import mutual_info_score

from billsift.paper.examples import TokenTable
from billsift.paper.selection import mutual_information, rank_features


def test_mutual_information_of_worked_examples():
    # A copy of the class, a feature independent of it, one that is always there, and one on half of a class.
    features = csr_matrix([[0, 1, 1, 0], [0, 0, 1, 0], [1, 1, 1, 0], [1, 0, 1, 1]])
    half = log(2) / 4 + log(2 / 3) / 4 + log(4 / 3) / 2
    assert mutual_information(features, np.array([0, 0, 3, 3])) == pytest.approx([log(2), 0, 0, half])


def test_mutual_information_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    classes, features = random.integers(8, size=2000), (random.random((2000, 6)) < 0.7).astype(np.int8)
    expected = [mutual_info_score(column, classes) for column in features.T]
    assert mutual_information(csr_matrix(features), classes) == pytest.approx(expected)


def test_features_of_one_document_are_pruned_and_other_rows_are_not_seen():
    names = np.array(["weak", "private", "strong", "also in the test part"], dtype=object)
    features = csr_matrix([[1, 1, 1, 1], [0, 1, 0, 0], [1, 0, 1, 0], [1, 0, 0, 0], [0, 0, 0, 1]])
    table = TokenTable(names, features, np.array([1, 0, 1, 0, 1]), np.array([0, 0, 1, 1, 2]))
    assert names[rank_features(table, np.arange(4))].tolist() == ["strong", "weak"]
