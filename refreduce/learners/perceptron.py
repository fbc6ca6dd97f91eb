"""The perceptron: on every mistake, move the weights towards the right answer."""

from __future__ import annotations

from collections.abc import Sequence

from ..spec.arithmetic import add_multiple, dot
from ..spec.randomness import shuffle, stream
from .linear import Linear, Rows


def visiting_order(n_rows: int, shuffled: bool, seed: int) -> list[int]:
    """Fix the order in which every epoch visits the rows. [perceptron.order]

    >>> visiting_order(3, True, seed=0)
    [2, 0, 1]
    """
    return shuffle(n_rows, stream(seed)) if shuffled else list(range(n_rows))  # 1


def train_perceptron(
    rows: Rows,
    signs: Sequence[int],
    visits: Sequence[int],
    epochs: int,
    average: bool = False,
    intercept: bool = True,
) -> tuple[Linear, bool]:
    """Learn a model, and say whether its last epoch was free of mistakes. [perceptron.train]

    >>> train_perceptron([[2.0], [-1.0]], [1, -1], [0, 1], epochs=5)
    (Linear(weights=[2.0], intercept=1.0), True)
    """
    w, b = [0.0] * len(rows[0]), 0.0  # 1
    late_w, late_b, steps = w, b, 0
    ys = list(map(float, signs))
    for _ in range(epochs):  # 2
        clean = True
        for step, i in enumerate(visits, start=steps):
            x, y = rows[i], ys[i]
            if y * (dot(w, x) + b) > 0.0:  # 3
                continue
            clean = False
            w = add_multiple(w, y, x)  # 4
            b += y * intercept
            if average:  # 5
                late_w = add_multiple(late_w, y * step, x)
                late_b += y * step * intercept
        steps += len(visits)
        if clean and not average:  # 6
            break
    if average:  # 7
        w, b = [wj - lj / steps for wj, lj in zip(w, late_w)], b - late_b / steps
    return Linear(w, b), clean
