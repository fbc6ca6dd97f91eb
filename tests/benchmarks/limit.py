"""How close we come to a bare multiply-add loop. It needs no peer, so it runs on PyPy too."""

from functools import partial

from refreduce import OneVsRestClassifier, Perceptron
from tests.benchmarks.timing import duration, heading, race, row
from tests.peers.public_data import read_split

EPOCHS = 10


def run(folder):
    heading("The interpreter's limit", "Work", "Data", "Ours", "Bare loop", "Ours ÷ bare")
    for name in ("vehicle", "letter", "digits"):
        _compare(name, read_split(folder, name))


def _compare(name, data):
    model = OneVsRestClassifier(Perceptron(epochs=EPOCHS)).fit(data.X, data.y)
    weights, rows = [part.coef_ for part in model.estimators_], data.test_X
    bare = partial(_multiply_add, weights, rows)
    times = race(bare, lambda: model.predict(rows), lambda: [model.predict([x]) for x in rows])
    per_row, batch, single = (time / len(rows) for time in times)
    row("One multiply-add", name, "", duration(per_row / len(weights) / len(rows[0])), "")
    (fit,) = race(partial(model.fit, data.X, data.y))
    for what, ours, least in [
        ("Predict, per row of a batch", batch, per_row),
        ("Predict one row", single, per_row),
        (f"Perceptron fit, {EPOCHS} epochs", fit, per_row * len(data.X) * EPOCHS),
    ]:
        row(what, name, duration(ours), duration(least), f"{ours / least:.1f}")
    for what, other in [("Logistic", ("logistic",)), ("SVC, ovo", ("SVC", "ovo"))]:
        (fit,) = race(partial(OneVsRestClassifier(*other).fit, data.X, data.y))
        passes = f"{fit / (per_row * len(data.X)):.0f} passes"
        row(f"{what} fit", name, duration(fit), "", passes)


def _multiply_add(weights, rows):
    """Every margin and nothing else: no call, no check, no decision."""
    positions = range(len(rows[0]))
    for x in rows:
        for w in weights:
            total = 0.0
            for j in positions:
                total += w[j] * x[j]
    return total
