"""Each function yields rows of: what was measured, the result, the target, whether it is met."""

from statistics import mean

from sklearn import linear_model, multiclass, svm

from refreduce import OneVsRestClassifier, code_matrix, min_distance
from refreduce.spec.designs import DESIGNS
from tests.peers.public_data import read_split
from tests.spec.test_designs import faults

ECOC_LEADS = {"glass": 4, "vehicle": 4, "letter": 1}


def predictions(folder, names):
    tight = linear_model.LogisticRegression(tol=1e-10, max_iter=100_000)
    pairs = OneVsRestClassifier("logistic", "ovo", tie_break="confidence")
    contests = [
        (
            "Logistic OvA",
            OneVsRestClassifier("logistic"),
            multiclass.OneVsRestClassifier(tight),
            99.5,
        ),
        ("Logistic OvO", pairs, multiclass.OneVsOneClassifier(tight), 99.5),
        ("SVC OvO", OneVsRestClassifier("SVC", "ovo"), svm.SVC(), 99),
    ]
    for name in names:
        data = read_split(folder, name)
        for what, ours, theirs, target in contests:
            a, b = (model.fit(data.X, data.y).predict(data.test_X) for model in (ours, theirs))
            equal = 100 * mean([int(x == y) for x, y in zip(a, b)])
            yield f"{what}, {name}", f"{equal:.1f}% equal", f"≥ {target}%", equal >= target


def ecoc_accuracy(folder, names):
    for name in names:
        data, ours, theirs = read_split(folder, name), [], []
        for seed in range(30):
            a = OneVsRestClassifier("logistic", "ecoc", seed)
            b = multiclass.OutputCodeClassifier(
                linear_model.LogisticRegression(), random_state=seed
            )
            ours.append(a.fit(data.X, data.y).score(data.test_X, data.test_y))
            theirs.append(b.fit(data.X, data.y).score(data.test_X, data.test_y))
        lead, target = 100 * (mean(ours) - mean(theirs)), ECOC_LEADS.get(name)
        result = f"{mean(ours):.3f} against {mean(theirs):.3f}: {lead:+.1f} points"
        yield name, result, f"≥ {target}" if target else "", target and lead >= target


def codes(folder, names):
    built = [
        (design, code_matrix(design, n_classes, seed=seed))
        for design in DESIGNS
        for n_classes in range(2, 17 if design == "exhaustive" else 31)
        for seed in range(20 if design in ("dense", "sparse") else 1)
    ]
    faulty = sum(bool(faults(design, code)) for design, code in built)
    yield "Faulty codes, K = 2 to 30", f"{faulty} of {len(built):,}", "none", not faulty
    for n_classes, target in ((10, 13), (26, 16)):
        least = min(min_distance(code_matrix("dense", n_classes, seed=s)) for s in range(200))
        yield (
            f"Least distance of dense, K = {n_classes}, 200 seeds",
            least,
            f"≥ {target}",
            least >= target,
        )
