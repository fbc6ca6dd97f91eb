"""A column that only numbers or names the rows. In a sorted file it gives the class away."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from .numerals import is_missing_number, is_number

LONG = 30  # fewer rows may well be measured at 1, 2, 3 and so on

_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?id|index|row|rownames|no\.?|#|unnamed: 0(\.\d+)?|\.\.\.1)|.*[a-z]I[dD]"
)
_COUNTER_NAME = re.compile(
    r"(.*[\W_]|row)?(no|nr|idx|record|row|#)\.?|rowid|level_0|obs|observation|serial"
    r"|(row|record|sample|case|line|serial)[\W_]?(num|number|index)",
    re.IGNORECASE,
)
_COUNTER_OR_AMOUNT_NAME = re.compile(
    r"(.*[\W_])?(num|number|index)\.?|line|case|sample|seq|key|entry", re.IGNORECASE
)
_MEASUREMENT_NAME = re.compile(
    r"(.*[\W_])?(age|year|month|week|day|hour|time|dose|depth|temp|temperature)s?([\W_].*)?",
    re.IGNORECASE,
)
_WHOLE = re.compile(r"\s*(-?[0-9]{1,18})([.,]0{1,2}|\.0{4,})?\s*")
_GROUPED = re.compile(r"\s*[1-9][0-9]{0,2}([,. '\xa0\u202f][0-9]{3}){1,5}\s*")
_FIRST_ROWS = 1_000  # they rule out most columns, which then need no full pass
_THINNED = 3  # a short index may have kept one row in this many
_NEARLY_ALL = 0.9  # of the ids differ, in a file that has a few rows twice


def is_row_id(name: str | None, cells: Sequence[str]) -> bool | None:
    """Judge a column by its name, which is None for an unnamed first column, and its cells.

    None means that it could as well be a measurement.

    >>> counter = [str(n) for n in range(100, 200)]
    >>> is_row_id("x", counter), is_row_id("x", counter[:5]), is_row_id("x", counter[::2])
    (True, False, None)
    """
    if len(cells) > _FIRST_ROWS and _is_plainly_data(name, cells[:_FIRST_ROWS]):
        return False
    numbers = _whole_numbers(cells)
    if numbers is None:
        return name is None and len(set(cells)) == len(cells) and not any(map(is_number, cells))
    n_different = len(set(numbers))
    if len(numbers) >= LONG:
        all_differ = n_different >= _NEARLY_ALL * len(numbers)
        if name is None or _ID_NAME.fullmatch(name):
            return all_differ or _steps_by_one(numbers)  # joined files count afresh
        return all_differ and _counts_rows(name, numbers)
    if name is not None:
        return n_different == len(cells) and _ID_NAME.fullmatch(name) is not None
    if _steps_by_one(numbers):
        return True
    if n_different < len(numbers):
        return False
    return True if max(numbers) - min(numbers) < _THINNED * len(numbers) else None


def _is_plainly_data(name: str | None, cells: Sequence[str]) -> bool:
    if name is None or _ID_NAME.fullmatch(name):
        return False
    return 2 * len(set(cells)) < len(cells) or _whole_numbers(cells) is None


def _counts_rows(name: str, numbers: list[int]) -> bool | None:
    """Judge a long column of different whole numbers that is not called an id."""
    first, n_rows = min(numbers), len(numbers)
    if _COUNTER_NAME.fullmatch(name):
        return True
    if first in (0, 1) and sorted(numbers) == list(range(first, first + n_rows)):
        return True  # in any order, since rows may be shuffled after they are numbered
    if _MEASUREMENT_NAME.fullmatch(name):
        return False
    if _steps_by_one(numbers):
        return True
    steps = _steps(numbers)
    if min(steps) < 0 < max(steps):
        return False
    if _COUNTER_OR_AMOUNT_NAME.fullmatch(name):
        return True
    return None if 2 * max(steps.values()) > n_rows else False  # 10, 20, 30 may be either


def _steps(numbers: list[int]) -> Counter[int]:
    return Counter(b - a for a, b in zip(numbers, numbers[1:]))


def _steps_by_one(numbers: list[int]) -> bool:
    """Most steps go up by one, or down by one, as in a count from which rows were deleted."""
    steps = _steps(numbers)
    return 2 * max(steps[1], steps[-1]) > len(numbers) - 1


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
