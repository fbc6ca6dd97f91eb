"""The support vector classifier: its objective, its intercept, and the linear kernel."""

from __future__ import annotations

from collections.abc import Sequence

from ..spec.arithmetic import add_up
from .examples import Examples, RowExamples
from .linear import Linear
from .newton import minimise


def svc_objective(squared_norm: float, products: Sequence[float], C: float) -> float:
    """Compute what an SVC makes as small as possible. `products` are sign·margin. [svc.objective]

    >>> svc_objective(4.0, [2.0, 0.5, -1.0], C=1.0)
    4.5
    """
    loss = add_up([max(0.0, 1.0 - z) for z in products])  # 1
    return squared_norm / 2 + C * loss  # 2


def svc_intercept(outputs: Sequence[float], signs: Sequence[int]) -> float:
    """Find the middle of the best intercepts, given the margins without one. [svc.intercept]

    >>> svc_intercept([0.5, 0.0], [1, -1])
    -0.25
    """
    corners = sorted([y - output for y, output in zip(signs, outputs)])  # 1
    positives = signs.count(1)  # 2
    return (corners[positives - 1] + corners[positives]) / 2


def train_linear_svc(
    examples: Examples, signs: Sequence[int], C: float, tol: float = 1e-3, max_iter: int = 10_000
) -> tuple[Linear, bool]:
    """Find the linear model of least objective, and say whether it was reached. [svc.linear]"""
    w, width = None, 10.0
    while w is None or width > tol:  # 1
        width = max(width / 10, tol)
        gain = width / 100 if width > tol else max(tol / 1e6, 1e-14)
        w, converged = minimise(examples, signs, _RoundedHinge(width), C, gain, max_iter, w)
    if isinstance(examples, RowExamples):  # 2
        w[-1] = svc_intercept(examples.margins(w[:-1]), signs)
    return examples.model(w), converged


class _RoundedHinge:
    """The hinge loss with its corner replaced by a parabola, from 1 - width to 1."""

    def __init__(self, width: float) -> None:
        self.width = width

    def total(self, products: list[float]) -> float:
        pulls = self.pulls(products)
        return add_up([p * (1.0 - z - p * self.width / 2) for p, z in zip(pulls, products)])

    def pulls(self, products: list[float]) -> list[float]:
        width, edge = self.width, 1.0 - self.width
        return [0.0 if z >= 1.0 else 1.0 if z <= edge else (1.0 - z) / width for z in products]

    def bends(self, pulls: list[float]) -> list[float]:
        return [1 / self.width if 0.0 < pull < 1.0 else 0.0 for pull in pulls]
