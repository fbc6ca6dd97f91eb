"""L2-regularised logistic regression."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from ..spec.arithmetic import add_up, dot, logistic_loss
from .certificate import Certified, certify_step, final_model
from .examples import Examples
from .lbfgs import Point, descend
from .linear import Linear, Rows, signed_margins
from .loss import LOGISTIC
from .preconditioner import Preconditioner

EXCESS = 1e-6  # the share by which [logistic.train] lets an objective exceed the least


def logistic_objective(model: Linear, rows: Rows, signs: Sequence[int], C: float) -> float:
    """Compute what logistic regression makes as small as possible. [logistic.objective]

    >>> round(logistic_objective(Linear([0.0], 0.0), [[1.0], [-1.0]], [1, -1], C=1.0), 6)
    1.386294
    """
    loss = add_up(map(logistic_loss, signed_margins(model, rows, signs)))  # 1
    return dot(model.weights, model.weights) / 2 + C * loss  # 2


def train_logistic(
    examples: Examples, signs: Sequence[int], tol: float = 1e-10, max_iter: int = 1000
) -> tuple[Linear, bool]:
    """Find the model of least objective, and say whether that is proved. [logistic.train]"""
    excess = max(tol, EXCESS)
    found = _minimise(examples, signs, tol, excess, max_iter)  # 1
    return found.model, found.gap <= excess * (found.objective - found.gap)


def _minimise(
    examples: Examples, signs: Sequence[int], tol: float, excess: float, max_iter: int
) -> Certified:
    objective = examples.C * len(signs)  # at least the true one, which is costly to keep up to date
    steps = descend(Preconditioner(examples), signs, LOGISTIC, Point.zero(examples, LOGISTIC))
    for step in islice(steps, max_iter):
        if step.gain <= tol * objective:
            objective = step.point.objective(examples, LOGISTIC)
        if step.gain <= tol * objective:
            allowed = objective * excess / (1 + excess) / 2  # half, as the objective is rounded too
            if found := final_model(examples, signs, LOGISTIC, step, allowed):
                return found
    return certify_step(examples, signs, LOGISTIC, step)
