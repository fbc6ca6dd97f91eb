"""LIBSVM, as scikit-learn's `SVC` wraps it."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
from sklearn.svm import SVC

from ..port import Skip
from ..wire import Message
from . import part
from .given import count_classes
from .sklearn_parts import discrete


@cache
def _blank(n_classes: int, tie_break: str) -> Any:
    """A linear model. At the origin, its margins are its intercepts."""
    model = SVC(kernel="linear", break_ties=tie_break == "confidence")
    return model.fit(np.arange(n_classes)[:, None], range(n_classes))


def _decide_all_pairs(margins: Any, tie_break: str, **_: Any) -> Message:
    if tie_break == "confidence" and len(margins) == 1:
        raise Skip("two classes, where `break_ties` has no effect")
    model = _blank(count_classes(margins), tie_break)
    model._intercept_ = np.array(margins)
    return {"winner": model.predict([[0]])[0]}


def _fit_predict(
    rows: Any, labels: Any, queries: Any, learner: str, C: float, tol: float, **args: Any
) -> Message:
    breaks = args["tie_break"] == "confidence"
    model = SVC(C=C, kernel=learner[: -len("_svc")], tol=tol, break_ties=breaks)
    model.fit(rows, discrete(labels))
    result = {"classes": model.classes_, "predictions": model.predict(queries)}
    scores = model.decision_function(queries)
    if len(model.classes_) == 2:
        return {**result, "margins": -scores[:, None]}
    margins = model.set_params(decision_function_shape="ovo").decision_function(queries)
    # Without `break_ties`, predict is documented to ignore the fraction that is added to the votes.
    return {**result, "margins": margins, "scores": scores if breaks else np.rint(scores)}


def _train_linear(rows: Any, signs: Any, **options: Any) -> Message:
    model = SVC(kernel="linear", **options).fit(rows, signs)
    return {"weights": model.coef_[0], "intercept": model.intercept_[0]}


def _train_kernel(rows: Any, signs: Any, gamma: Any, **options: Any) -> Message:
    model = SVC(gamma=gamma or "scale", **options).fit(rows, signs)
    coefficients = np.zeros(len(rows))
    coefficients[model.support_] = model.dual_coef_[0]
    return {"coefficients": coefficients, "intercept": model.intercept_[0]}


_VOTING: Any = {"decide_all_pairs": _decide_all_pairs, "fit_predict": _fit_predict}
_TAKEN: Any = {"method": ["ovo"], "outputs": ["margin"], "learner": ["linear_svc", "rbf_svc"]}
_TRAINING: Any = {"train_linear_svc": _train_linear, "train_kernel_svc": _train_kernel}
PARTS = [
    part("libsvm-ovo", "`SVC`", _VOTING, **_TAKEN, tie_break=["lowest"], zero=["second"]),
    part(
        "libsvm-break-ties",
        "`SVC(break_ties=True)`",
        _VOTING,
        **_TAKEN,
        tie_break=["confidence"],
        zero=["first"],
    ),
    part("libsvm-learners", "`SVC` on two classes", _TRAINING),
]
