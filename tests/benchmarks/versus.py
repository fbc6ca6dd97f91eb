"""refreduce beside river and scikit-learn, on the same work."""

import warnings
from functools import partial

from river import linear_model as river_linear
from river import multiclass as river_multiclass
from sklearn import linear_model, multiclass, svm

from refreduce import SVC, LogisticRegression, OneVsRestClassifier, Perceptron
from tests.benchmarks.timing import (
    clouds,
    duration,
    heading,
    megabytes,
    process,
    race,
    ratio,
    row,
)
from tests.peers.public_data import Split, read_split

EPOCHS = 10
SKLEARN_ON_IRIS = """
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier, OutputCodeClassifier
from sklearn.preprocessing import StandardScaler
X, y = load_iris(return_X_y=True)
X, test_X, y, test_y = train_test_split(X, y, stratify=y, random_state=0)
scale = StandardScaler().fit(X).transform
for reduction in (OneVsRestClassifier, OneVsOneClassifier, OutputCodeClassifier):
    print(reduction(LogisticRegression()).fit(scale(X), y).score(scale(test_X), test_y))
"""


def run(folder):
    warnings.simplefilter("ignore")
    public = {name: read_split(folder, name) for name in ("vehicle", "letter", "digits")}
    shapes = {
        "300 features": _made_up(1200, 300, 4),
        "100 classes": _made_up(1500, 20, 100),
        "vehicle, unscaled": read_split(folder, "vehicle", standardise=False),
    }
    heading("Beside the peers", "Work", "Data", "Ours", "Peer", "", "Ratio", "Accuracy, ours/peer")
    for work in (_perceptron, _logistic, _svc):
        for name, data in {**public, **shapes}.items():
            work(name, data)
    ours = process("-m", "refreduce", "evaluate", "iris", repeats=9)
    theirs = process("-c", SKLEARN_ON_IRIS)
    memory = f"memory {megabytes(ours[1])} / {megabytes(theirs[1])}"
    _report("Whole process", "iris", "scikit-learn", (ours[0], theirs[0]), memory)


def _perceptron(name, data):
    ours = OneVsRestClassifier(Perceptron(epochs=EPOCHS, shuffle=False))
    dicts, test_dicts = ([dict(enumerate(x)) for x in X] for X in (data.X, data.test_X))
    fitted = []

    def fit_river():
        fitted[:] = [river_multiclass.OneVsRestClassifier(river_linear.Perceptron())]
        for _ in range(EPOCHS):
            for x, label in zip(dicts, data.y):
                fitted[0].learn_one(x, label)

    times = race(partial(ours.fit, data.X, data.y), fit_river)
    accuracy = _accuracies(data, ours, map(fitted[0].predict_one, test_dicts))
    _report("Perceptron fit", name, "river", times, accuracy)
    times = race(
        lambda: [ours.predict([x]) for x in data.test_X[:200]],
        lambda: [fitted[0].predict_one(x) for x in test_dicts[:200]],
    )
    _report("One row", name, "river", [time / 200 for time in times])


def _logistic(name, data):
    ours = OneVsRestClassifier(LogisticRegression())
    base = linear_model.LogisticRegression(tol=1e-8, max_iter=20_000)
    theirs = multiclass.OneVsRestClassifier(base)
    _race_fits("Logistic fit", name, data, ours, theirs, "scikit-learn")
    rows = data.test_X[:300]
    times = race(*(lambda m=m: [m.predict([x]) for x in rows[:50]] for m in (ours, theirs)))
    _report("One row", name, "scikit-learn", [time / 50 for time in times])
    times = race(partial(ours.predict, rows), partial(theirs.predict, rows))
    _report(f"Batch of {len(rows)}", name, "scikit-learn", times)


def _svc(name, data):
    for kernel in ("rbf", "linear"):
        ours = OneVsRestClassifier(SVC(kernel=kernel), "ovo")
        theirs = svm.SVC(kernel=kernel)
        _race_fits(f"SVC fit, {kernel}, ovo", name, data, ours, theirs, "scikit-learn")
    theirs = multiclass.OneVsRestClassifier(svm.SVC())
    _race_fits("SVC fit, rbf, ova", name, data, OneVsRestClassifier(), theirs, "scikit-learn")


def _race_fits(work, name, data, ours, theirs, peer):
    times = race(partial(ours.fit, data.X, data.y), partial(theirs.fit, data.X, data.y))
    _report(work, name, peer, times, _accuracies(data, ours, theirs.predict(data.test_X)))


def _accuracies(data, ours, their_predictions):
    right = [p == label for p, label in zip(their_predictions, data.test_y)]
    a, b = ours.score(data.test_X, data.test_y), sum(right) / len(right)
    return f"{a:.3f} / {b:.3f}" + (" NOT COMPARABLE" if a < b - 0.05 else "")


def _report(work, name, peer, times, note=""):
    row(work, name, duration(times[0]), peer, duration(times[1]), ratio(*times), note)


def _made_up(n_rows, n_features, n_classes):
    X, y = clouds(n_rows, n_features, n_classes)
    cut = 2 * n_rows // 3
    return Split(X[:cut], y[:cut], X[cut:], y[cut:])
