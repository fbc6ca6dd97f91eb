"""Anyone's binary learner, made to look like one of ours to the reductions."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

from ..learners.linear import Rows
from ..spec.errors import RefreduceError
from ..spec.inputs import check_length, check_list, check_numbers, check_rows
from .banks import Bank
from .base import Estimator
from .binary import Trainer

OUTPUTS = ("decision_function", "predict_proba", "predict")


class OutsideLearner:
    """Fits a copy of `instance` per problem, on labels +1 and -1, with arrays if it got them."""

    def __init__(self, instance: Any, arrays: bool) -> None:
        if not hasattr(instance, "fit") or not any(hasattr(instance, name) for name in OUTPUTS):
            message = f"base_classifier is {instance!r:.80}, but needs a fit method and one of"
            raise RefreduceError("bad-learner", f"{message}: {', '.join(OUTPUTS)}")
        self.instance, self.arrays = instance, arrays

    def _trainer(self, rows: Rows) -> Trainer:
        def train(signs: Sequence[int]) -> tuple[Any, bool]:
            model = _unfitted_copy(self.instance)
            model.fit(_own_copy(rows, self.arrays), _own_copy([signs], self.arrays)[0])
            return model, True

        return train

    def _bank_of(self, models: list[Any], rows: Rows) -> Bank:
        return OutsideBank(models, self.arrays)

    def _report(self, converged: list[bool]) -> None:
        """It gives its own warnings."""


class OutsideBank(Bank):
    def __init__(self, models: list[Any], arrays: bool) -> None:
        self.models, self.arrays = models, arrays

    def margins(self, rows: Rows) -> Iterator[list[float]]:
        return map(list, zip(*[self._margins(model, rows) for model in self.models]))

    def only(self, b: int) -> OutsideBank:
        return OutsideBank([self.models[b]], self.arrays)

    def log_odds(self, rows: Rows, slope: float) -> Iterator[list[float]]:
        if not hasattr(self.models[0], "predict_proba"):
            return ([slope and slope * z for z in margins] for margins in self.margins(rows))
        columns = [map(_logit, self._chances(model, rows)) for model in self.models]
        return map(list, zip(*columns))

    def _margins(self, model: Any, rows: Rows) -> list[float]:
        if hasattr(model, "decision_function"):
            return check_numbers(*self._ask(model, "decision_function", rows), infinite=True)
        if hasattr(model, "predict_proba"):
            return [2 * chance - 1 for chance in self._chances(model, rows)]
        name, answers = self._ask(model, "predict", rows)
        answers = check_numbers(name, answers)
        if not set(answers) <= {-1, 1}:
            raise RefreduceError("bad-learner", f"{name} must answer +1 or -1, as it was taught")
        return answers

    def _chances(self, model: Any, rows: Rows) -> list[float]:
        name, answers = self._ask(model, "predict_proba", rows)
        if hasattr(answers[0], "__len__"):
            classes = list(getattr(model, "classes_", [-1, 1]))
            column = classes.index(1) if 1 in classes else 1
            answers = [pair[column] for pair in check_rows(name, answers, 2)]
        chances = check_numbers(name, answers)
        if not -1e-6 <= min(chances) <= max(chances) <= 1 + 1e-6:
            raise RefreduceError("bad-learner", f"{name} must answer with numbers from 0 to 1")
        return chances

    def _ask(self, model: Any, method: str, rows: Rows) -> tuple[str, list[Any]]:
        name = f"{type(model).__name__}.{method}(X)"
        answers = check_list(name, getattr(model, method)(_own_copy(rows, self.arrays)))
        check_length(name, answers, len(rows), "row of X")
        return name, [a[0] if isinstance(a, list) and len(a) == 1 else a for a in answers]


def _unfitted_copy(instance: Any) -> Any:
    """scikit-learn's own way, for its estimators, since one may build on an earlier fit."""
    if hasattr(instance, "__sklearn_clone__") and not isinstance(instance, Estimator):
        return instance.__sklearn_clone__()
    return deepcopy(instance)


def _own_copy(rows: Sequence[Sequence[Any]], arrays: bool) -> Any:
    """A copy, so that a learner that changes its input cannot harm the next one."""
    if arrays and "numpy" in sys.modules:
        return sys.modules["numpy"].array(rows)
    return [list(row) for row in rows]


def _logit(chance: float) -> float:
    if 0 < chance < 1:
        return math.log(chance / (1 - chance))
    return math.inf if chance >= 1 else -math.inf
