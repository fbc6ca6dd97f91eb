"""A learner that can memorise its rows is calibrated on rows that it has not seen."""

import math
import random

import pytest

from refreduce import SVC, OneVsRestClassifier
from refreduce.data.dataset import read_dataset
from refreduce.data.preparation import Preparation


class NearestRow:
    def fit(self, X, y):
        self.rows = list(zip(X, y))

    def predict(self, X):
        return [min(self.rows, key=lambda row: math.dist(row[0], x))[1] for x in X]


def noisy(n, seed):
    """Three clouds far apart. A fifth of the labels are drawn at random, so 87% are right."""
    rng = random.Random(seed)
    clouds = [i % 3 for i in range(n)]
    X = [[rng.gauss(4 * (j == k), 1) for j in range(8)] for k in clouds]
    return X, [rng.randrange(3) if rng.random() < 0.2 else k for k in clouds]


def mean(values):
    return sum(values) / len(values)


@pytest.mark.parametrize("method", ["ova", "ovo", "ecoc"])
@pytest.mark.parametrize("learner", [SVC(C=100), NearestRow()], ids=["svc", "outside"])
def test_confidence_is_near_the_accuracy(learner, method):
    X, y = noisy(240, seed=0)
    model = OneVsRestClassifier(learner, method).fit(X, y)
    assert model.score(X, y) > 0.99
    X, y = noisy(300, seed=1)
    confidence = mean([max(row) for row in model.predict_proba(X)])
    assert confidence == pytest.approx(model.score(X, y), abs=0.1)


@pytest.mark.parametrize("method", ["ova", "ecoc"])
def test_many_classes_of_few_rows_are_not_called_doubtful(method):
    """One class against the rest has negative margins throughout, and still ranks them well."""
    rng = random.Random(0)
    X = [[rng.gauss(4 * (j == i % 12), 1) for j in range(12)] for i in range(300)]
    y = [i % 12 for i in range(300)]
    model = OneVsRestClassifier("svc", method).fit(X[:60], y[:60])
    confidence = mean([max(row) for row in model.predict_proba(X[60:])])
    assert confidence == pytest.approx(model.score(X[60:], y[60:]), abs=0.1)


@pytest.mark.parametrize("method", ["ova", "ovo"])
def test_a_few_unlucky_rows_do_not_make_every_probability_even(method):
    for seed in range(50):
        rng, y = random.Random(seed), [0, 1] * 15
        X = [[rng.gauss(0.75 * k, 1) for _ in range(4)] for k in y]
        assert OneVsRestClassifier("svc", method).fit(X, y).calibration_slope_ > 0.1


@pytest.mark.parametrize(("C", "most"), [(100, 0.95), (1, 0.99)])
def test_the_log_loss_on_glass(C, most):
    """scikit-learn, with a slope and an offset for each pair, has 0.81 and 0.87."""
    glass = read_dataset("glass")
    train = glass.subset(p for p in range(214) if p % 3 != 2)
    test, preparation = glass.subset(range(2, 214, 3)), Preparation.learn(train)
    model = OneVsRestClassifier(SVC(C), "ovo").fit(preparation.transform(train.rows), train.labels)
    rows = model.predict_proba(preparation.transform(test.rows))
    losses = [-math.log(row[model.classes_.index(y)]) for row, y in zip(rows, test.labels)]
    assert mean(losses) <= most


def test_the_refits_are_bounded_and_leave_the_model_alone():
    sizes = []

    class Counting(NearestRow):
        def fit(self, X, y):
            sizes.append(len(X))
            super().fit(X, y)

    model = OneVsRestClassifier(Counting(), "ovo").fit(
        [[i] for i in range(60)], list(range(20)) * 3
    )
    assert sizes.count(6) == 190 and sizes.count(4) == len(sizes) - 190 <= 32
    assert [len(part.rows) for part in model.estimators_] == [6] * 190


def test_a_learner_that_cannot_spare_rows_is_calibrated_on_its_own():
    class Hungry(NearestRow):
        def fit(self, X, y):
            assert len(X) == 30
            super().fit(X, y)

    X, y = noisy(30, seed=0)
    model = OneVsRestClassifier(Hungry(), "ovo").fit(X, [k > 0 for k in y])
    assert model.calibration_slope_ == pytest.approx(math.log(31))  # Platt's target for 30 rows
