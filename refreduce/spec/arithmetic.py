"""Sums and products in a fixed order, so that every machine gets the same bits."""

from __future__ import annotations

from collections.abc import Iterable


def add_up(terms: Iterable[float]) -> float:
    """Add from left to right. [num.sum]

    >>> add_up([1e17, 1.0, -1e17])
    0.0
    """
    total = 0.0  # 1
    for term in terms:  # 2
        total += term
    return total


def dot(left: Iterable[float], right: Iterable[float]) -> float:
    """Add the products from left to right. [num.dot]

    >>> dot([1.0, 2.0], [3.0, -4.0])
    -5.0
    """
    total = 0.0  # 1
    for a, b in zip(left, right):  # 2
        total += a * b
    return total


def sign(margin: float) -> float:
    """Reduce a margin to +1 or -1. Zero is negative. [num.sign]

    >>> sign(0.3), sign(0.0)
    (1.0, -1.0)
    """
    return 1.0 if margin > 0 else -1.0  # 1


def exact_sign(terms: Iterable[float]) -> int:
    """Find the sign of a sum as if nothing were rounded. [num.exact_sign]

    >>> exact_sign([1e17, 1.0, -1e17])
    1
    """
    parts: list[float] = []  # 1
    for term in terms:  # 2
        kept = []
        for part in parts:
            large, small = (term, part) if abs(term) >= abs(part) else (part, term)
            term = large + small
            kept.append(small - (term - large))
        parts = [part for part in [*kept, term] if part != 0]  # 3
    return int(sign(parts[-1])) if parts else 0  # 4
