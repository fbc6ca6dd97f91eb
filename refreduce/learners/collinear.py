"""Large features that nearly repeat others, as an end time repeats a start time.

What such a feature adds is in its last digits, and a solver that sees it whole loses them. So it
is replaced by its remainder: what is left when multiples of the others are taken off. That is a
change of coordinates, which moves the penalty but not the optimum.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence

from ..spec.arithmetic import add_multiple, dot, solve

Vector = list[float]

NEARLY = 1e-3  # a feature repeats others if its remainder is under this share of it
ROUNDING = 4 * sys.float_info.epsilon  # a remainder under this share of its sources is no feature


class Remainders:
    """Replaces each of the `large` columns that nearly repeats those listed before it.

    >>> columns = [[1e9, -1e9, 0.0], [1e9 + 1, -1e9 + 1, -2.0]]
    >>> remainders = Remainders(columns, centre=[0.0, 0.0], large=[0, 1], least_square=1e8)
    >>> columns[1], remainders.weights([0.0, 5.0])
    ([1.0, 1.0, -2.0], [-5.0, 5.0])
    """

    def __init__(
        self, columns: list[Vector], centre: Sequence[float], large: list[int], least_square: float
    ) -> None:
        self.taken_off: list[tuple[int, int, float]] = []  # from feature j, feature k × a multiple
        basis: list[int] = []  # the large features so far, which are well apart
        lower: list[Vector] = []  # the Cholesky factor of their dot products
        for j in large:
            sources = [abs(x) + abs(centre[j]) for x in columns[j]]
            enough = NEARLY * NEARLY
            while any(columns[j]):
                multiples = solve(lower, [dot(columns[k], columns[j]) for k in basis])
                along = [0.0] * len(basis)  # its projection on the basis, in orthonormal axes
                for multiple, row in zip(multiples, lower):
                    along[: len(row)] = add_multiple(along, multiple, row)
                whole = dot(columns[j], columns[j])
                apart = whole - dot(along, along)
                if apart > enough * whole:
                    if whole > least_square:
                        basis.append(j)
                        lower.append([*along, math.sqrt(apart)])
                    break
                enough = 0.99  # further rounds take off what this one's rounding leaves
                for k, multiple in zip(basis, multiples):
                    self.taken_off.append((j, k, multiple))
                    columns[j] = add_multiple(columns[j], -multiple, columns[k])
                    sizes = [abs(x) + abs(centre[k]) for x in columns[k]]
                    sources = add_multiple(sources, abs(multiple), sizes)
                if all(abs(x) <= ROUNDING * size for x, size in zip(columns[j], sources)):
                    columns[j] = [0.0] * len(sources)

    def of(self, features: Sequence[float]) -> Vector:
        """From features to remainders."""
        x = list(features)
        for j, k, multiple in self.taken_off:
            x[j] -= multiple * x[k]
        return x

    def features(self, remainders: Sequence[float]) -> Vector:
        """From remainders to features."""
        x = list(remainders)
        for j, k, multiple in reversed(self.taken_off):
            x[j] += multiple * x[k]
        return x

    def weights(self, on_remainders: Sequence[float]) -> Vector:
        """The weights on features that give the same margins."""
        w = list(on_remainders)
        for j, k, multiple in reversed(self.taken_off):
            w[k] -= multiple * w[j]
        return w
