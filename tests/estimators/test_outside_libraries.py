"""The learners of scikit-learn, XGBoost, LightGBM and tuiml inside our reductions."""

import pytest

from refreduce import OneVsRestClassifier, RefreduceError

sklearn = pytest.importorskip("sklearn", minversion="1.3")
pd = pytest.importorskip("pandas")

import numpy as np  # noqa: E402
from scipy import sparse  # noqa: E402
from sklearn import (  # noqa: E402
    base,
    compose,
    datasets,
    dummy,
    ensemble,
    feature_extraction,
    model_selection,
    multiclass,
    naive_bayes,
    neighbors,
    preprocessing,
    semi_supervised,
    svm,
    utils,
)
from sklearn.linear_model import LogisticRegression  # noqa: E402
from sklearn.pipeline import make_pipeline  # noqa: E402

X, Y = (part[::2] for part in datasets.load_iris(return_X_y=True))
methods = pytest.mark.parametrize("method", ["ova", "ovo", "ecoc"])
WRAPPERS = {
    "alone": lambda learner: learner,
    "pipeline": lambda learner: make_pipeline(preprocessing.StandardScaler(), learner),
    "search": lambda learner: model_selection.GridSearchCV(learner, {"random_state": [0]}, cv=2),
}
wrappers = pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)


def xgboost(**options):
    return pytest.importorskip("xgboost").XGBClassifier(n_estimators=5, n_jobs=1, **options)


def lightgbm(**options):
    settings = {"n_estimators": 10, "min_child_samples": 2, "n_jobs": 1, "verbose": -1}
    return pytest.importorskip("lightgbm").LGBMClassifier(**settings, **options)


def assert_as_its_one_vs_rest(learner, rows, y):
    ours = OneVsRestClassifier(learner).fit(rows, y).predict_proba(rows)
    theirs = multiclass.OneVsRestClassifier(learner).fit(rows, y).predict_proba(rows)
    assert ours == pytest.approx(theirs, abs=1e-6)


@wrappers
@pytest.mark.parametrize("make", [xgboost, lightgbm])
def test_boosted_trees_work_as_in_its_reduction(make, wrap):
    assert_as_its_one_vs_rest(wrap(make()), X, Y)


@methods
def test_xgboost_under_each_method(method):
    assert OneVsRestClassifier(xgboost(), method).fit(X.tolist(), Y).score(X.tolist(), Y) > 0.95


@wrappers
def test_xgboosts_own_error_is_not_hidden_by_its_error_on_labels(wrap):
    with pytest.raises(ValueError, match="max_depth"):
        OneVsRestClassifier(wrap(xgboost(max_depth=-3))).fit(X, Y)


def test_a_semi_supervised_learner_does_not_lose_the_minus_side():
    assert_as_its_one_vs_rest(semi_supervised.LabelSpreading(), X, Y)


def test_a_stack_whose_methods_appear_once_it_is_fitted():
    stack = ensemble.StackingClassifier([("a", naive_bayes.GaussianNB())], cv=2)
    assert_as_its_one_vs_rest(stack, X, Y)


class Means(base.ClassifierMixin, base.BaseEstimator):
    """Written for arrays and for the labels +1 and -1."""

    def fit(self, X, y):
        self.plus_, self.minus_ = X[y == 1, :].mean(axis=0), X[y == -1, :].mean(axis=0)
        return self

    def decision_function(self, X):
        return [np.hypot.reduce(x - self.minus_) - np.hypot.reduce(x - self.plus_) for x in X]


class MeansOfAnyTable(Means):
    """Only its answers need an array."""

    def fit(self, X, y):
        return super().fit(np.asarray(X), y)


@pytest.mark.parametrize("learner", [Means, MeansOfAnyTable])
@pytest.mark.parametrize("columns", [None, list("abcd")])
def test_a_learner_for_arrays_and_signs_works_on_a_data_frame(learner, columns, recwarn):
    table = pd.DataFrame(X, columns=columns)
    model = OneVsRestClassifier(learner(), "ovo").fit(table, Y)
    expected = neighbors.NearestCentroid().fit(X, Y).predict(X).tolist()
    assert model.predict(table).tolist() == model.predict(X.tolist()) == expected
    with pytest.raises(RefreduceError, match="is NaN"):
        model.predict(table.where(table > 1))
    assert not recwarn  # on the labels 1 and 0, it would take the mean of no rows


@pytest.mark.parametrize(
    "learner",
    [
        LogisticRegression(class_weight={1: 20}),
        make_pipeline(preprocessing.StandardScaler(), svm.SVC(class_weight={0: 2})),
        ensemble.BaggingClassifier(LogisticRegression(class_weight={1: 20})),
        model_selection.GridSearchCV(svm.SVC(), [{"class_weight": [None, {1: 20}]}]),
        naive_bayes.GaussianNB(priors=np.array([0.9, 0.1])),
        naive_bayes.MultinomialNB(class_prior=[0.9, 0.1]),
    ],
    ids=lambda learner: type(learner).__name__,
)
def test_a_parameter_that_names_classes_is_refused(learner):
    with pytest.raises(RefreduceError, match=r"names classes.*\(\.\.\., class_weight=") as caught:
        OneVsRestClassifier(learner, "ovo").fit([[1]] * 4, [0, 0, 0, 1])
    assert caught.value.code == "bad-learner"


def test_a_parameter_that_treats_both_sides_alike_is_kept():
    assert_as_its_one_vs_rest(naive_bayes.GaussianNB(priors=[0.5, 0.5]), X, Y)
    assert_as_its_one_vs_rest(LogisticRegression(class_weight="balanced", tol=1e-8), X, Y)


@pytest.mark.parametrize(
    "option", [{"scale_pos_weight": 5}, {"monotone_constraints": (0, 0, 1, 0)}]
)
def test_a_parameter_for_the_positive_side_needs_one_class_against_the_rest(option):
    assert_as_its_one_vs_rest(xgboost(**option), X, Y)
    for method, y in [("ovo", Y), ("ecoc", Y), ("ova", Y == 2)]:
        with pytest.raises(RefreduceError, match="is for the positive side"):
            OneVsRestClassifier(xgboost(**option), method).fit(X, y)


@methods
def test_our_class_weight_goes_to_the_class_that_it_names(method):
    model = OneVsRestClassifier(LogisticRegression(tol=1e-8), method, class_weight={1: 20})
    chances = model.fit([[1]] * 4, [0, 0, 0, 1]).predict_proba([[1]])
    assert chances[0] == pytest.approx([3 / 23, 20 / 23], abs=1e-4)


@pytest.mark.parametrize("class_weight", ["balanced", {0: 0.1, 2: 5}], ids=str)
def test_our_class_weight_is_that_of_its_multiclass_svc(class_weight):
    rows, y, options = X[:58], Y[:58], {"gamma": 0.3, "tol": 1e-8}
    theirs = svm.SVC(class_weight=class_weight, decision_function_shape="ovo", **options)
    ours = OneVsRestClassifier(svm.SVC(**options), "ovo", class_weight=class_weight)
    expected = theirs.fit(rows, y).decision_function(X)
    assert ours.fit(rows, y).margins(X) == pytest.approx(expected, abs=1e-5)


@wrappers
def test_weights_reach_a_nested_learner(wrap):
    rows, y = X[25:58], Y[25:58]
    learner = wrap(LogisticRegression(tol=1e-8))
    ours = OneVsRestClassifier(learner, "ovo", class_weight="balanced").fit(rows, y)
    theirs = wrap(LogisticRegression(tol=1e-8, class_weight="balanced")).fit(rows, y)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-4)


def test_a_nested_learner_that_takes_no_weights_is_named():
    learner = WRAPPERS["pipeline"](neighbors.KNeighborsClassifier())
    with pytest.raises(RefreduceError, match=r"KNeighborsClassifier\(\) takes no weights"):
        OneVsRestClassifier(learner, class_weight="balanced").fit(X, Y)


@methods
def test_tuimls_svc_is_not_read_backwards(method):
    learner = pytest.importorskip("tuiml.algorithms.svm").SVC
    with pytest.raises(RefreduceError, match=r"SVC\.decision_function contradicts SVC\.predict"):
        OneVsRestClassifier(learner, method).fit(X, Y)


def with_other_thresholds():
    yield svm.SVC(probability=True, random_state=0)
    yield dummy.DummyClassifier(strategy="stratified", random_state=0)
    yield dummy.DummyClassifier(strategy="constant", constant=1)
    if hasattr(model_selection, "TunedThresholdClassifierCV"):
        yield model_selection.TunedThresholdClassifierCV(LogisticRegression(), cv=2, thresholds=9)
        yield model_selection.FixedThresholdClassifier(LogisticRegression(), threshold=0.01)


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize(
    "learner", list(with_other_thresholds()), ids=lambda one: type(one).__name__
)
@pytest.mark.parametrize("n_rows", [6, 60])
def test_no_contradiction_is_found_on_noise(learner, n_rows):
    for seed in range(3):
        rows = np.random.default_rng(seed).normal(size=(n_rows, 2))
        model = OneVsRestClassifier(learner, "ovo").fit(rows, np.arange(n_rows) % 3)
        assert len(model.estimators_) == 3


def test_nan_cells_reach_the_learner():
    rows = np.where(np.random.default_rng(0).random(X.shape) < 0.2, np.nan, X)
    learner = ensemble.HistGradientBoostingClassifier(max_iter=3, min_samples_leaf=3)
    assert_as_its_one_vs_rest(learner, rows, Y)
    with pytest.raises(ValueError, match="NaN"):
        OneVsRestClassifier(LogisticRegression()).fit(rows, Y)


class Records(dummy.DummyClassifier):
    def fit(self, X, y):
        self.rows_ = X
        return super().fit(X, y)


def test_dtypes_and_names_are_kept():
    table = pd.DataFrame({"n": [1, 2, 3], "c": pd.Categorical([7, 8, 7]), "s": list("xyz")})
    model = OneVsRestClassifier(Records(), "ovo").fit(table.set_axis([9, 4, 6]), [0, 1, 2])
    pd.testing.assert_frame_equal(model.estimators_[1].rows_, table.iloc[[0, 2]].set_axis([9, 6]))
    for dtype in ("int8", "float32", "U3", object):
        model = OneVsRestClassifier(Records()).fit(X.astype(dtype), Y)
        assert model.estimators_[0].rows_.dtype == dtype


@pytest.mark.parametrize("make", [lightgbm, lambda: xgboost(enable_categorical=True)])
def test_integer_categories_stay_categories(make):
    table = pd.DataFrame({"kind": pd.Categorical(np.arange(300) % 6 * 10), "x": 0.5})
    y = np.arange(300) % 3
    assert_as_its_one_vs_rest(make(), table, y)
    model = OneVsRestClassifier(make(), "ovo").fit(table, y)
    assert model.predict([[40, 0.5], [20, 0.5]]) == [1, 2]
    assert model.predict(table[["x", "kind"]][:3]).tolist() == [0, 1, 2]
    assert model.explain(table.iloc[4]).result == 1


def test_xgboost_is_not_given_numbers_for_categories_that_it_refuses():
    table = pd.DataFrame({"kind": pd.Categorical(Y)})
    with pytest.raises(ValueError, match="enable_categorical"):
        OneVsRestClassifier(xgboost(enable_categorical=False)).fit(table, Y)


def test_lightgbm_is_not_given_numbers_for_categories_whose_name_it_refuses():
    learner = pytest.importorskip("lightgbm").LGBMClassifier(verbose=-1)
    with pytest.raises(Exception, match="feature name"):
        OneVsRestClassifier(learner).fit(pd.DataFrame({"kind[0]": pd.Categorical(Y)}), Y)


@pytest.mark.parametrize("blank", [None, pd.NA], ids=repr)
def test_a_blank_in_a_list_to_predict_is_a_nan_in_a_column_of_numbers(blank):
    table = pd.DataFrame({"x": np.where(Y == 1, np.nan, Y)})
    model = OneVsRestClassifier(xgboost()).fit(table, Y)
    assert model.predict([[blank]]) == [1]


def test_a_pipeline_picks_columns_by_name_on_other_cores():
    table = pd.DataFrame({"colour": np.array(["red", "green", "blue"])[Y], "x": X[:, 0]})
    one_hot = preprocessing.OneHotEncoder(handle_unknown="ignore")
    encode = compose.make_column_transformer((one_hot, ["colour"]))
    learner = make_pipeline(encode, LogisticRegression())
    assert OneVsRestClassifier(learner, "ovo", n_jobs=2).fit(table, Y).score(table, Y) == 1


@pytest.mark.parametrize("form", [list, np.array, pd.Series])
def test_texts(form):
    texts, y = ["a red cat", "the cat", "a dog", "the big dog", "one fox", "fox"], list("ccddff")
    learner = make_pipeline(feature_extraction.text.CountVectorizer(), LogisticRegression())
    model = OneVsRestClassifier(learner, "ecoc").fit(form(texts), y)
    assert list(model.predict(form(["my dog", "a fox"]))) == ["d", "f"]
    assert model.predict(["cat"]) == ["c"]


@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.coo_matrix, sparse.csc_array])
def test_sparse_matrices(form):
    assert_as_its_one_vs_rest(naive_bayes.MultinomialNB(), form(X), Y)
    model = OneVsRestClassifier(naive_bayes.MultinomialNB(), "ovo").fit(form(X), Y)
    assert model.predict(form(X)).tolist() == model.predict(X.tolist())


@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist, pd.DataFrame])
@pytest.mark.parametrize(("method", "code"), [("ova", "auto"), ("ovo", "auto"), ("ecoc", "sparse")])
def test_a_precomputed_kernel_gives_the_margins_of_the_kernel(form, method, code):
    rows, y = utils.shuffle(X, Y, random_state=0)
    train, test = rows[:50], rows[50:]

    def model(kernel):
        return OneVsRestClassifier(svm.SVC(kernel=kernel, tol=1e-8), method, code=code)

    expected = model("linear").fit(train, y[:50])
    found = model("precomputed").fit(form(train @ train.T), y[:50])
    for output in ("margins", "predict_proba"):
        answers = np.array(getattr(found, output)(form(test @ train.T)))
        assert answers == pytest.approx(getattr(expected, output)(test), abs=1e-3)


def test_cross_validation_cuts_the_columns_of_precomputed_distances():
    def scores(metric, rows):
        learner = make_pipeline(neighbors.KNeighborsClassifier(3, metric=metric))
        model = OneVsRestClassifier(learner, "ovo")
        return model_selection.cross_val_score(model, rows, Y, error_score="raise").tolist()

    rows = X + np.random.default_rng(0).normal(0, 0.01, X.shape)  # so that no distances tie
    assert scores("precomputed", sklearn.metrics.pairwise_distances(rows)) == scores("l2", rows)


def test_a_kernel_that_is_not_square_is_refused():
    with pytest.raises(RefreduceError, match="75 rows and 4 columns, but a precomputed kernel"):
        OneVsRestClassifier(svm.SVC(kernel="precomputed")).fit(X, Y)


def test_a_masked_cell_is_not_unmasked():
    with pytest.raises(RefreduceError, match="is None"):
        OneVsRestClassifier(LogisticRegression()).fit(np.ma.masked_greater(X, 7), Y)
