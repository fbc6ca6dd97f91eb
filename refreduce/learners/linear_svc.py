"""The support vector classifier with the linear kernel."""

from __future__ import annotations

from collections.abc import Sequence

from ..spec.arithmetic import add_up
from .examples import Examples, RowExamples
from .kernel import cached_kernel, train_kernel_svc
from .linear import Linear
from .newton import minimise
from .svc import svc_intercept


def train_linear_svc(
    examples: Examples,
    signs: Sequence[int],
    C: float,
    tol: float = 1e-4,
    max_iter: int = 10_000,
    megabytes: float = 200,
) -> tuple[Linear, bool]:
    """Find the linear model of least objective, and say whether it was reached. [svc.linear]"""
    converged = False
    if isinstance(examples, RowExamples):  # 1
        # The kernel solver is far quicker on few, scaled rows, and slow or inexact on others. It
        # gets about as much time as the solver below would need.
        steps = min(30 * (len(examples.penalties) + 30), max_iter)
        if len(signs) < steps and C * max(examples.mean_squares) < 1e5:
            kernel = cached_kernel(examples.vectors, gamma=None, megabytes=megabytes)
            dual, converged = train_kernel_svc(kernel, signs, C, tol, steps)
            coefficients = dict(zip(dual.support, dual.coefficients))
            w = examples.weighted_sum([coefficients.get(i, 0.0) for i in range(len(signs))])
    if not converged:
        w, converged = _minimise_in_stages(examples, signs, C, tol, max_iter)
    if isinstance(examples, RowExamples):  # 2
        w[-1] = svc_intercept(examples.margins(w[:-1]), signs)
    return examples.model(w), converged


def _minimise_in_stages(
    examples: Examples, signs: Sequence[int], C: float, tol: float, max_iter: int
) -> tuple[list[float], bool]:
    """Slower to start, but its time does not depend on scaling and grows only with the rows."""
    w, width = None, 10.0
    while w is None or width > tol:
        width = max(width / 10, tol)
        gain = width / 100 if width > tol else max(tol / 1e6, 1e-14)
        w, converged = minimise(examples, signs, _RoundedHinge(width), C, gain, max_iter, w)
    return w, converged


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
