from dataclasses import replace

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.naive_bayes import MultinomialNB

from billsift.evaluation.folds import assign_folds
from billsift.paper.classifiers import PAPER_SETTINGS
from billsift.paper.examples import TokenTable
from billsift.paper.study.experiments import rule_effects, tune
from billsift.paper.study.metrics import weighted_f1
from billsift.paper.study.validation import make_folds
from billsift.paper.study.wrappers import forward_search, recursive_elimination

LAYOUTS = [f"layout {document // 2}" for document in range(30)]
HOMES = assign_folds(LAYOUTS, 3)


def table():
    """Rule `telling` has a noisy sign of each class; rule `noise` has none."""
    random = np.random.default_rng(0)
    classes = random.integers(4, size=600)
    shares = np.column_stack([np.where(classes[:, None] == np.arange(4), 0.9, 0.05), np.full((600, 12), 0.3)])
    names = np.array([f"{'telling' if column < 4 else 'noise'}={column}" for column in range(16)], dtype=object)
    return TokenTable(names, csr_matrix(random.random(shares.shape) < shares), classes, np.arange(600) // 20)


def test_no_layout_is_on_both_sides_of_a_fold_or_of_its_inner_split():
    layout = np.array(LAYOUTS)[table().documents]
    folds = make_folds(table(), LAYOUTS, HOMES)
    assert sorted(np.concatenate([fold.testing for fold in folds])) == list(range(600))
    for fold in folds:
        assert sorted([*fold.inner.training, *fold.inner.testing]) == fold.training.tolist()
        for split in (fold, fold.inner):
            assert set(layout[split.training]).isdisjoint(layout[split.testing])


def test_nothing_that_is_chosen_depends_on_the_testing_part():
    def choices(tokens):
        fold = make_folds(tokens, LAYOUTS, HOMES)[0]
        selections = (fold.ranking, forward_search(fold, 6), *recursive_elimination(fold, [4, 8]))
        weights = fold.fit(PAPER_SETTINGS["svm"]).model.weights
        return tune(fold, "svm"), [found.tolist() for found in (*selections, weights)]

    original = table()
    tested = np.array(HOMES)[original.documents] == 0
    features = csr_matrix(original.features.toarray() ^ tested[:, None])
    assert choices(replace(original, features=features, classes=np.where(tested, 7, original.classes))) == choices(
        original
    )


def test_forward_search_picks_what_refitting_with_scikit_learn_would():
    fold = make_folds(table(), LAYOUTS, HOMES)[0]
    tokens, inner = fold.table, fold.inner

    def expected_f1(columns):
        features = tokens.features[:, columns]
        bayes = MultinomialNB().fit(features[inner.training], tokens.classes[inner.training])
        return weighted_f1(np.eye(4)[tokens.classes[inner.testing]].T @ bayes.predict_proba(features[inner.testing]))

    order = forward_search(fold, 5).tolist()
    for step in range(1, 5):
        scores = {column: expected_f1([*order[:step], column]) for column in set(range(16)) - set(order[:step])}
        assert scores[order[step]] == max(scores.values())


def test_elimination_and_rule_effects_find_the_telling_features():
    folds = make_folds(table(), LAYOUTS, HOMES)
    assert set(recursive_elimination(folds[0], [4, 8])[0]) == {0, 1, 2, 3}
    found = rule_effects(folds, ["telling", "noise"])
    assert found["alone"]["telling"] == found["left_out"]["noise"] > 0.8
    assert found["alone"]["noise"] == found["left_out"]["telling"] < 0.4
