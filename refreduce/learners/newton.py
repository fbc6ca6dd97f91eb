"""One way to find a linear learner's optimum. SPEC.md fixes the optimum, not this solver.

It minimises ½‖w‖² + C·Σ loss(sign·margin) by L-BFGS, which corrects a guess at the curvature.
Here the guess is the Hessian, renewed as soon as the steps since the last one have cost as much
as a new one. With few features that is nearly Newton's method, which no scaling of the features
can slow down. With thousands, a Hessian never pays and is never built.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

from ..spec.arithmetic import add_multiple, add_up, dot, factor, solve
from .examples import Examples

Vector = list[float]
Pair = tuple[float, float]
Guess = Callable[[Vector], Vector]  # multiplies by a guess at the inverse Hessian
History = deque[tuple[Vector, Vector, float]]  # a step, the gradient's change, their product


class Loss(Protocol):
    def total(self, products: Vector) -> float:
        """The sum of the loss over the products sign·margin."""

    def pulls(self, products: Vector) -> Vector:
        """Minus the loss's slope at each product."""

    def bends(self, pulls: Vector) -> Vector:
        """The loss's second derivative where it has each of these pulls."""


def minimise(
    examples: Examples,
    signs: Sequence[int],
    loss: Loss,
    C: float,
    tol: float,
    max_iter: int,
    start: Vector | None = None,
) -> tuple[Vector, bool]:
    """Step until a further step would gain less than `tol` of the objective. [solver.newton]"""
    y, width = [float(sign) for sign in signs], len(examples.penalties)
    w = start or [0.0] * width  # 1
    products = _times(y, examples.margins(w)) if start else [0.0] * len(y)
    pulls = loss.pulls(products)
    sizes = zip(examples.penalties, examples.mean_squares)
    diagonal = [1 / (penalty + C * len(y) / 4 * square) for penalty, square in sizes]
    guess: Guess = partial(_times, diagonal)
    sample_size: float = max(8 * width, min(4 * examples.work // width**2, 200 * width))
    if examples.reach > 1:  # one far row can outweigh the rest, and no sample would show it
        sample_size = math.inf
    # While the steps push such a row out of the way they promise little, though much is to come.
    patience = waiting = math.ceil(math.log(examples.reach))
    history: History = deque(maxlen=30)
    objective, work, step, last_downhill = math.inf, 0, w, w
    for _ in range(max_iter):
        penalised = _times(examples.penalties, w)  # 2
        downhill = [C * p - q for p, q in zip(examples.weighted_sum(_times(y, pulls)), penalised)]
        change = add_multiple(last_downhill, -1.0, downhill)
        if work and dot(step, change) > 0:
            history.append((step, change, dot(step, change)))
            if diagonal:  # match its size to the curvature that the last step met
                size = dot(step, change) / dot(change, _times(diagonal, change))
                guess = partial(_times, [size * entry for entry in diagonal])
        bends = loss.bends(pulls)  # 3
        sampled = min(sample_size, len(bends) - bends.count(0.0))
        if work + 2 * examples.work >= sampled * width**2 / 2 + width**3 / 6:
            guess, work = _hessian_guess(examples, C, bends, sample_size), 0
            history.clear()
            diagonal = []
        work += 2 * examples.work
        direction = _corrected(guess, history, downhill)  # 4
        gain = dot(downhill, direction)
        if gain <= tol * objective:  # 5
            objective = dot(w, penalised) / 2 + C * loss.total(products)
        waiting = waiting - 1 if gain <= tol * objective else patience
        if waiting < 0 or gain <= 0:
            return w, True
        rates = _times(y, examples.margins(direction))  # 6
        penalty = dot(penalised, direction), dot(_times(examples.penalties, direction), direction)
        level = -0.3 * gain, min(0.05 * gain, 1e-6 * objective)
        length, products, pulls = _search_line(loss, C, products, rates, penalty, level)
        step, last_downhill = [length * x for x in direction], downhill
        w = add_multiple(w, 1.0, step)
    return w, False


def _search_line(
    loss: Loss, C: float, products: Vector, rates: Vector, penalty: Pair, level: Pair
) -> tuple[float, Vector, Vector]:
    """Find a length at which the slope is within `level`. `penalty` is its own slope and bend."""
    low, high, trial = 0.0, math.inf, 1.0
    for _ in range(100):
        length = trial
        moved = add_multiple(products, length, rates)
        pulls = loss.pulls(moved)
        slope = penalty[0] + length * penalty[1] - C * dot(pulls, rates)
        if level[0] <= slope <= level[1]:
            break
        low, high = (length, high) if slope < 0 else (low, length)
        bend = penalty[1] + C * dot(_times(loss.bends(pulls), rates), rates)
        trial = length - (slope - level[0] / 30) / bend if bend else math.inf
        if not low < trial < min(high, 10 * length):
            trial = min((low + high) / 2, 10 * length)
    return length, moved, pulls


def _corrected(guess: Guess, history: History, downhill: Vector) -> Vector:
    """L-BFGS's two loops."""
    shares = []
    for step, change, product in reversed(history):
        shares.append(dot(step, downhill) / product)
        downhill = add_multiple(downhill, -shares[-1], change)
    direction = guess(downhill)
    for step, change, product in history:
        direction = add_multiple(direction, shares.pop() - dot(change, direction) / product, step)
    return direction


def _hessian_guess(examples: Examples, C: float, bends: Vector, sample_size: float) -> Guess:
    """Build the Hessian from every example that bends much, and an even sample of the others."""
    gap = add_up(bends) / sample_size
    sample, carried = [[0.0] * len(examples.penalties)], gap / 2
    for i, bend in enumerate(bends):
        if bend <= gap:
            carried += bend
            if carried <= gap:
                continue
            carried -= gap
        root = math.sqrt(C * max(bend, gap))
        sample.append([root * x for x in examples.vectors[i]])
    columns = list(zip(*sample))
    hessian = [[dot(a, b) for b in columns[: j + 1]] for j, a in enumerate(columns)]
    for j, penalty in enumerate(examples.penalties):
        hessian[j][j] += penalty or 1e-9 * min(C, 1.0)
    return partial(solve, factor(hessian))


def _times(a: Sequence[float], b: Sequence[float]) -> Vector:
    return [x * y for x, y in zip(a, b)]
