"""The examples that a linear learner sees: rows, or differences of two rows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Union

from ..spec.arithmetic import add_up, dot
from ..spec.errors import RefreduceError
from .linear import Linear, Rows


class RowExamples:
    """Rows with their centre taken off and a constant 1 added, whose weight is the intercept.

    The intercept is not penalised, so moving the rows does not move the optimum. It keeps
    features with a large offset, such as dates, from swamping the arithmetic.

    `reach` is 1, unless some value lies far out, as a code such as 9999 for "unknown" does. Then
    it says how many typical deviations away that value is.
    """

    def __init__(self, rows: Rows) -> None:
        given = list(zip(*rows))
        self.centre, reaches = zip(*map(_centre_and_reach, given))
        self.reach = max(reaches)
        # Each layout has numbers of its own, so that both are read in the order of memory.
        self.vectors = [(*[x - mean for x, mean in zip(row, self.centre)], 1.0) for row in rows]
        self.columns = [[x - mean for x in xs] for xs, mean in zip(given, self.centre)]
        self.columns.append([1.0] * len(rows))
        self.penalties = [1.0] * len(self.centre) + [0.0]
        self.mean_squares = [dot(column, column) / len(rows) for column in self.columns]
        self.work = len(rows) * len(self.columns)
        for j, square in enumerate(self.mean_squares):
            if not square < 1e200:
                raise RefreduceError(
                    "overflow", f"feature {j} is too large to learn from: scale it"
                )

    def margins(self, w: Sequence[float]) -> list[float]:
        """w · x for every example x."""
        return [dot(w, vector) for vector in self.vectors]

    def weighted_sum(self, weights: Sequence[float]) -> list[float]:
        """The sum of all examples, each times its weight."""
        return [dot(weights, column) for column in self.columns]

    def model(self, w: Sequence[float]) -> Linear:
        """The same model, on the rows as they were given."""
        return Linear(list(w[:-1]), w[-1] - dot(self.centre, w))


class Differences(Sequence[Sequence[float]]):
    """better - worse for each pair of rows, computed when asked for and not kept."""

    def __init__(self, rows: Rows, pairs: Sequence[tuple[int, int]]) -> None:
        self.rows, self.pairs = rows, pairs

    def __len__(self) -> int:
        return len(self.pairs)

    def __getitem__(self, i: Any) -> Any:
        better, worse = self.pairs[i]
        return [a - b for a, b in zip(self.rows[better], self.rows[worse])]


class PairExamples:
    """Differences of rows, with no intercept. A row is scored once, however many pairs hold it."""

    def __init__(self, differences: Differences) -> None:
        self.vectors, self.pairs = differences, differences.pairs
        self.items = RowExamples(differences.rows)
        self.penalties = self.items.penalties[:-1]
        self.mean_squares = [2 * square for square in self.items.mean_squares[:-1]]
        self.reach = self.items.reach
        self.work = self.items.work + 4 * len(self.pairs)

    def margins(self, w: Sequence[float]) -> list[float]:
        scores = self.items.margins(w)
        return [scores[better] - scores[worse] for better, worse in self.pairs]

    def weighted_sum(self, weights: Sequence[float]) -> list[float]:
        per_item = [0.0] * len(self.items.vectors)
        for (better, worse), weight in zip(self.pairs, weights):
            per_item[better] += weight
            per_item[worse] -= weight
        return self.items.weighted_sum(per_item)[:-1]

    def model(self, w: Sequence[float]) -> Linear:
        return Linear(list(w), 0.0)


Examples = Union[RowExamples, PairExamples]


def _centre_and_reach(column: Sequence[float]) -> tuple[float, float]:
    """The mean and 1; or, if the column has a value far out, the median and that value's reach."""
    sample = sorted(column[:: len(column) // 100 + 1])
    median = sample[len(sample) // 2]
    deviations = sorted([abs(x - median) for x in sample if x != median])
    farthest = max(max(column) - median, median - min(column))
    reach = farthest / deviations[len(deviations) // 4] if deviations else farthest
    return (median, min(reach, 1e30)) if reach > 200 else (add_up(column) / len(column), 1.0)
