"""tuiml's `OneVsRestClassifier`, under each of its methods."""

from __future__ import annotations

from functools import partial, partialmethod
from typing import Any

import numpy as np
from tuiml.algorithms.ensemble import OneVsRestClassifier
from tuiml.algorithms.svm import SVC

from ...learners.kernel import scale_gamma
from ..wire import Message
from . import part
from .given import Margins, Probabilities, Reduction, as_code


def _build(method: str, learner: Any, seed: int) -> Any:
    return OneVsRestClassifier(learner, method, seed)


_OVA = Reduction(partial(_build, "ova"), Probabilities)
_OVO = Reduction(partial(_build, "ovo"), Margins)
_ECOC = Reduction(partial(_build, "ecoc"), Margins)


def _fit_predict(
    rows: Any, labels: Any, queries: Any, learner: str, C: float, tol: float, **args: Any
) -> Message:
    """`ovo` gets the SVC as an instance and `ova` as a class, so that both ways are checked."""
    options = {"C": C, "kernel": learner[: -len("_svc")], "gamma": scale_gamma(rows), "tol": tol}
    svc = type("SVC", (SVC,), {"__init__": partialmethod(SVC.__init__, **options)})
    model = _build(args["method"], svc if args["method"] == "ova" else SVC(**options), 0)
    model.fit(rows, labels)
    result = {"classes": model.classes_, "predictions": model.predict(queries)}
    if args["method"] == "ova":  # it compares probabilities, which are sigmoids of the margins
        no, yes = np.log([each.predict_proba(queries) for each in model.estimators_]).T
        result["margins"] = yes - no
    return result


def _decide_ecoc(code: Any, margins: Any, **_: Any) -> Message:
    model = _ECOC.fit(Margins, range(len(code)))
    model._code_matrix, model.estimators_ = np.array(code), _ECOC.learners(code, margins)
    return {"winner": model.predict([[0]])[0]}


def _code_matrix(n_classes: int, seed: int, **_: Any) -> Message:
    return as_code(_ECOC.fitted(Margins, n_classes, seed)._code_matrix)


_TAKEN: Any = {
    "tie_break": ["lowest"],
    "answers": ["probability"],
    "learner": ["linear_svc", "rbf_svc"],
}
PARTS = [
    part(
        "tuiml-ova",
        '`method="ova"`',
        _OVA.operations(
            "decide_one_vs_all", "probabilities", "fit_given", fit_predict=_fit_predict
        ),
        **_TAKEN,
        method=["ova"],
        outputs=["margin"],
    ),
    part(
        "tuiml-ovo",
        '`method="ovo"`',
        _OVO.operations("decide_all_pairs", "fit_given", fit_predict=_fit_predict),
        **_TAKEN,
        method=["ovo"],
        outputs=["margin"],
        zero=["first"],
    ),
    part(
        "tuiml-ecoc",
        '`method="ecoc"`',
        {"decide_ecoc": _decide_ecoc, "code_matrix": _code_matrix, "fit_given": _ECOC.fit_given},
        **_TAKEN,
        method=["ecoc"],
        design=["own"],
        outputs=["sign"],
        decoding=["euclidean"],
    ),
]
