"""Our estimators inside scikit-learn, and its estimators inside ours."""

import pickle
import re
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from refreduce import (
    SVC,
    OneVsRestClassifier,
    Ranker,
    RefreduceError,
    TableModel,
    load,
    ndcg,
    order,
    save,
)
from refreduce.data.preparation import Preparation
from refreduce.spec.preparation import NumberColumn

pytest.importorskip("sklearn", minversion="1.6")
pd = pytest.importorskip("pandas")

import numpy as np  # noqa: E402
from sklearn import base, datasets, model_selection, pipeline, preprocessing, svm, tree  # noqa: E402
from sklearn.utils.estimator_checks import check_estimator  # noqa: E402

X, Y = (part[::2] for part in datasets.load_iris(return_X_y=True))
DOCS = Path(__file__).parents[2].joinpath("docs", "scikit-learn.md").read_text(encoding="utf-8")
FAILED_ON_PURPOSE = set(re.findall(r"^\| `(check_\w+)` \|", DOCS, re.M))


@pytest.mark.parametrize("method", ["ova", "ovo", "ecoc"])
def test_check_estimator_fails_only_what_the_docs_list(method):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        results = check_estimator(OneVsRestClassifier("logistic", method), on_fail=None)
    failed = {result["check_name"] for result in results if result["status"] == "failed"}
    assert failed == FAILED_ON_PURPOSE
    assert len(results) > 40


def test_pipeline_and_grid_search():
    steps = pipeline.make_pipeline(preprocessing.StandardScaler(), OneVsRestClassifier(SVC()))
    grid = {"onevsrestclassifier__base_classifier__gamma": [1e4, 0.25]}
    search = model_selection.GridSearchCV(steps, grid, cv=3).fit(X, Y)
    assert list(search.best_params_.values()) == [0.25] and search.best_score_ > 0.9
    assert base.is_classifier(steps) and not hasattr(base.clone(search.best_estimator_)[1], "rule_")


@pytest.mark.parametrize("method", ["ova", "ovo", "ecoc"])
def test_cross_validation_and_two_class_scorers(method):
    model, names = OneVsRestClassifier("logistic", method), np.array(list("abc"))[Y]
    assert np.mean(model_selection.cross_val_predict(model, X, names, cv=3) == names) > 0.85
    assert model_selection.cross_val_predict(model, X, Y, method="predict_proba").shape == (75, 3)
    for scoring, least in [("roc_auc", 0.97), ("neg_log_loss", -0.4), ("f1", 0.85)]:
        scores = model_selection.cross_val_score(model, X, Y == 2, scoring=scoring, cv=3)
        assert scores.mean() > least


def test_arrays_in_give_arrays_out_and_lists_give_lists():
    model = OneVsRestClassifier().fit(X.astype("float32"), Y)
    assert isinstance(model.classes_, np.ndarray) and model.predict(X).dtype.kind == "i"
    assert model.predict(X.tolist()) == model.predict(X).tolist()
    assert order(pd.Series([1, 3, 2], index=[9, 8, 7])) == [1, 2, 0]
    assert ndcg(np.array([0, 1]), np.array([0.1, 0.9]), k=np.int64(1)) == 1
    assert isinstance(Ranker().fit(X, Y, np.zeros(75)).rank(X), np.ndarray)


def test_pandas_columns_are_matched_by_name_even_after_loading(tmp_path):
    table = pd.DataFrame(X, columns=list("abcd"))
    model = OneVsRestClassifier().fit(table, pd.DataFrame({"y": Y}).astype("category"))
    save(model, tmp_path / "m.json")
    for one in (model, load(tmp_path / "m.json")):
        assert (one.predict(table[list("dcba")]) == model.predict(X)).all()
        with pytest.raises(RefreduceError, match="lacks the column 'd'"):
            one.predict(table[list("abc")])


def test_its_learners_work_as_ours():
    theirs = OneVsRestClassifier(svm.SVC(C=3, gamma=0.2, tol=1e-6), "ovo").fit(X, Y)
    ours = OneVsRestClassifier(SVC(C=3, gamma=0.2, tol=1e-6), "ovo").fit(X, Y)
    assert ours.margins(X) == pytest.approx(theirs.margins(X), abs=1e-4)
    trees = OneVsRestClassifier(tree.DecisionTreeClassifier, "ecoc", 13).fit(X, Y)
    assert trees.score(X, Y) == 1
    assert (trees.predict_proba(X).argmax(axis=1) == Y).all()


def test_a_fitted_learner_is_copied_without_what_it_learnt():
    from sklearn.ensemble import RandomForestClassifier

    forest = RandomForestClassifier(5, warm_start=True, random_state=0).fit(X, np.where(Y, -1, 1))
    assert OneVsRestClassifier(forest).fit(X, Y).score(X, Y) > 0.9


def test_a_clone_shares_the_executor_and_a_pickle_drops_it():
    with ThreadPoolExecutor(2) as executor:
        model = OneVsRestClassifier(SVC(C=2), executor=executor).fit(X, Y)
        twin, stored = base.clone(model), pickle.loads(pickle.dumps(model))
    assert twin.executor is model.executor is executor and stored.executor is None
    assert twin.base_classifier is not model.base_classifier and twin.base_classifier.C == 2
    assert (stored.predict(X) == model.predict(X)).all()


def test_single_pandas_rows_are_matched_by_name():
    table = pd.DataFrame(X, columns=list("abcd"))
    model = OneVsRestClassifier().fit(table, Y)
    prepared = TableModel(Preparation([NumberColumn(name, 0, 0, 1) for name in "abcd"]), model)
    for one in (model, prepared):
        assert one.margins([table.iloc[0][::-1]]) == model.margins([list(X[0])])
        traces = [str(one.explain(row)) for row in (table.iloc[0][::-1], table.iloc[[0]], X[0])]
        assert traces[0] == traces[1] == traces[2]


def test_a_masked_cell_is_refused():
    with pytest.raises(RefreduceError, match="is None"):
        OneVsRestClassifier().fit(np.ma.masked_greater(X, 7), Y)
