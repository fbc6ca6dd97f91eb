"""A column that only numbers or names the rows. In a sorted file it gives the class away."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .numerals import is_missing_number, is_number

LONG = 30  # fewer rows may well be measured at 1, 2, 3 and so on

_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?id|index|row|rownames|no\.?|#|unnamed: 0(\.\d+)?|\.\.\.1)|.*[a-z]I[dD]"
)
_COUNTER_NAME = re.compile(
    r"(.*[\W_]|row)?(no|nr|num|number|index|idx|record|row|#)\.?"
    r"|rowid|level_0|line|case|obs|observation|sample|serial|seq|key|entry",
    re.IGNORECASE,
)
_WHOLE = re.compile(r"\s*(-?[0-9]{1,18})([.,]0{1,2}|\.0{4,})?\s*")
_GROUPED = re.compile(r"\s*[1-9][0-9]{0,2}([,. '\xa0\u202f][0-9]{3}){1,5}\s*")
_FIRST_ROWS = 1_000  # they rule out most columns, which then need no full pass
_THINNED = 3  # a short index may have kept one row in this many
_MOSTLY = 0.75  # of the steps are by one, in a counter from which some rows were deleted
_NEARLY_ALL = 0.9  # of the ids differ, in a file that has a few rows twice


def is_row_id(name: str | None, cells: Sequence[str]) -> bool:
    """Judge a column by its name, which is None for an unnamed first column, and its cells.

    >>> counter = [str(n) for n in range(100, 200)]
    >>> is_row_id("x", counter), is_row_id("x", counter[:5]), is_row_id("id", counter[:5])
    (True, False, True)
    """
    if len(cells) > _FIRST_ROWS and not is_row_id(name, cells[:_FIRST_ROWS]):
        return False
    numbers = _whole_numbers(cells)
    if numbers is None:
        return name is None and len(set(cells)) == len(cells) and not any(map(is_number, cells))
    n_different = len(set(numbers))
    if len(numbers) < LONG:
        if name is None:
            is_dense = max(numbers) - min(numbers) < _THINNED * len(numbers)
            return (n_different == len(numbers) and is_dense) or _share_counting(numbers) > 0.5
        return n_different == len(cells) and _ID_NAME.fullmatch(name) is not None
    all_differ = n_different >= _NEARLY_ALL * len(numbers)
    if name is None or _ID_NAME.fullmatch(name):
        return all_differ or _share_counting(numbers) >= _MOSTLY  # joined files count afresh
    if _COUNTER_NAME.fullmatch(name):
        return all_differ
    return all_differ and _share_counting(numbers) >= _MOSTLY


def _whole_numbers(cells: Sequence[str]) -> list[int] | None:
    """The cells that are not missing, if most are there and all of those are whole numbers."""
    numbers = {}
    for cell in dict.fromkeys(cells):
        if whole := _WHOLE.fullmatch(cell):
            numbers[cell] = int(whole[1])
        elif _GROUPED.fullmatch(cell) and "999" in numbers:  # the count has passed a thousand
            numbers[cell] = int(re.sub("[^0-9]", "", cell))
        elif not is_missing_number(cell):
            return None
    known = [numbers[cell] for cell in cells if cell in numbers]
    return known if 2 * len(known) > len(cells) else None


def _share_counting(numbers: list[int]) -> float:
    """The share of the steps from row to row that go up by one or, if more do, down by one."""
    steps = [b - a for a, b in zip(numbers, numbers[1:])]
    return max(steps.count(1), steps.count(-1)) / max(len(steps), 1)
