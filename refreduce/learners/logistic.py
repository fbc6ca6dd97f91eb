"""L2-regularised logistic regression."""

from __future__ import annotations

from collections.abc import Sequence
from math import exp

from ..spec.arithmetic import add_up, dot, logistic_loss
from .examples import Examples
from .linear import Linear, Rows, signed_margins
from .newton import minimise


def logistic_objective(model: Linear, rows: Rows, signs: Sequence[int], C: float) -> float:
    """Compute what logistic regression makes as small as possible. [logistic.objective]

    >>> round(logistic_objective(Linear([0.0], 0.0), [[1.0], [-1.0]], [1, -1], C=1.0), 6)
    1.386294
    """
    loss = _LogisticLoss().total(signed_margins(model, rows, signs))  # 1
    return dot(model.weights, model.weights) / 2 + C * loss  # 2


def train_logistic(
    examples: Examples, signs: Sequence[int], C: float, tol: float = 1e-10, max_iter: int = 1000
) -> tuple[Linear, bool]:
    """Find the model of least objective, and say whether it was reached. [logistic.train]"""
    w, converged = minimise(examples, signs, _LogisticLoss(), C, tol, max_iter)  # 1
    return examples.model(w), converged


class _LogisticLoss:
    """The loss, minus its slope (how hard a row pulls at the weights), and its curvature."""

    def total(self, products: list[float]) -> float:
        return add_up(map(logistic_loss, products))

    def pulls(self, products: list[float]) -> list[float]:
        return [1.0 / (1.0 + exp(z)) if z < 700.0 else 0.0 for z in products]  # exp(710) = inf

    def bends(self, pulls: list[float]) -> list[float]:
        return [pull * (1.0 - pull) for pull in pulls]
