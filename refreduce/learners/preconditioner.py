"""The guess at the Hessian that L-BFGS starts from, and corrects.

It begins as a diagonal. It is replaced by a real Hessian as soon as the steps since the last one
have cost as much as a new one. With few features that is nearly Newton's method, which no scaling
of the features can slow down. With thousands, a Hessian never pays and is never built.
"""

from __future__ import annotations

import math

from ..spec.arithmetic import add_multiple, add_up, dot, factor, solve
from .collinear import Vector
from .examples import Examples
from .loss import Loss

ROWS_PER_FEATURE = 8, 200  # the least and most rows in a Hessian's sample
RIDGE = 1e-14  # of the diagonal: keeps rounding from making the Hessian singular
CURVED_SHARE = 0.2  # of a sample is kept for the examples that curve most


class Preconditioner:
    """The guess for one binary problem."""

    def __init__(self, examples: Examples) -> None:
        self.examples, width = examples, examples.width
        self.diagonal = _inverse_diagonal(examples)
        self.lower: list[Vector] = []  # the Cholesky factor, once there is a Hessian
        self.saved = 0  # the multiplications that the steps have cost since the last Hessian
        least, most = (rows * width for rows in ROWS_PER_FEATURE)
        self.sample_size = max(least, min(4 * examples.work // width**2, most))  # one step's cost
        if examples.has_outlier:  # one row can outweigh the rest, and no sample would show it
            self.sample_size = len(examples.vectors)

    def apply(self, gradient: Vector) -> Vector:
        """Multiply by the guess at the inverse Hessian."""
        if self.lower:
            return solve(self.lower, gradient)
        return [a * b for a, b in zip(self.diagonal, gradient)]

    def rescale(self, step: Vector, change: Vector) -> None:
        """Match the diagonal's size to the change in the gradient that the last step made."""
        if not self.lower and (predicted := dot(change, self.apply(change))) > 0:
            ratio = dot(step, change) / predicted
            self.diagonal = [ratio * entry for entry in self.diagonal]

    def renew(self, loss: Loss, slopes: Vector, step_cost: int) -> bool:
        """Build a Hessian if one is paid for, and say whether it was."""
        self.saved += step_cost
        n_curved, width = len(slopes) - slopes.count(0.0) - slopes.count(1.0), self.examples.width
        to_build, to_factor = min(n_curved, self.sample_size) * width**2 / 2, width**3 / 6
        if self.saved < to_build + to_factor:
            return False
        self.lower, self.saved = factor(self._hessian(loss.curvatures(slopes))), 0
        return True

    def _hessian(self, curvatures: Vector) -> list[Vector]:
        examples, width = self.examples, self.examples.width
        sample = [[0.0] * width]
        for i, curvature in _sample(curvatures, self.sample_size):
            root = math.sqrt(examples.C * curvature)
            sample.append([root * x for x in examples.vectors[i][:width]])
        columns, hessian = list(zip(*sample)), []
        for j, column in enumerate(columns):
            penalty = examples.penalty_gradient([0.0] * j + [1.0] + [0.0] * (width - j - 1))
            row = add_multiple(penalty, 1.0, [dot(column, other) for other in columns[: j + 1]])
            row[j] = row[j] * (1 + RIDGE) or examples.C  # the intercept may have no curvature
            hessian.append(row)
        return hessian


def _inverse_diagonal(examples: Examples) -> Vector:
    """Of the Hessian at the start, where the logistic loss has curvature ¼.

    With more features than rows, unequal entries would lead the steps out of the span of the rows,
    where only the penalty can bring them back. So all but the largest features count as equal.
    """
    n, C = len(examples.vectors), examples.C
    falling = sorted(examples.squares, reverse=True)
    floor = falling[examples.n_rows // 2] if examples.n_rows // 2 < len(falling) else 0.0
    diagonal = [1 + C / 4 * max(square, floor) for square in examples.squares] + [C / 4 * n]
    return [1 / entry for entry in diagonal[: examples.width]]


def _sample(curvatures: Vector, size: int) -> list[tuple[int, float]]:
    """Every example that curves much, and evenly spaced ones that stand for the others."""
    kept = int(size * CURVED_SHARE)
    others = sorted(curvatures, reverse=True)[kept:] if len(curvatures) > size else []
    spacing = add_up(others) / (size - kept)
    sample, carried = [], spacing / 2
    for i, curvature in enumerate(curvatures):
        if curvature > spacing:
            sample.append((i, curvature))
        elif (carried := carried + curvature) > spacing:
            sample.append((i, spacing))
            carried -= spacing
    return sample
