"""Deciding whether a table's column holds numbers, categories or ids, and reading it so."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from ..spec.errors import RefreduceError
from .numerals import NumberReader, is_missing_number, is_number
from .table import Table, unnamed
from .texts import quoted

_ID_NAME = re.compile(r"(?i:(.*[\W_])?(id|index)|row|rownames|no\.?|#|unnamed: 0)|.*[a-z]I[dD]")
_WITH_UNIT = re.compile(r"([-+]?\d[\d.,]{0,30})\s?([^\d.,+-]{1,12})")
_JUDGED_CELLS = 2_000


def holds_numbers(cells: Sequence[str]) -> bool:
    """A column holds numbers unless words outnumber them, both in cells and in different values.

    >>> holds_numbers(["1", "2", "oops", "oops", "oops"]), holds_numbers(["a", "b", "1"])
    (True, False)
    """
    counts = Counter(cells)
    judged = list(counts)[:: len(counts) // _JUDGED_CELLS + 1]
    known = [cell for cell in judged if not is_missing_number(cell)]
    numbers = [cell for cell in known if is_number(cell)]
    if len(numbers) > 1 and 2 * len(numbers) >= len(known):
        return True
    return 2 * sum(counts[cell] for cell in numbers) >= sum(counts[cell] for cell in known)


def read_numbers(
    table: Table, position: int, lines: Sequence[int], cells: Sequence[str], reader: NumberReader
) -> list[float | None]:
    """Read a column of numbers. A word in it is an error that gives its line."""
    numbers = {}
    for cell in dict.fromkeys(cells):
        try:
            numbers[cell] = reader.read(cell)
        except RefreduceError as error:
            raise table.error_at(lines[cells.index(cell)], position, error) from None
    return list(map(numbers.__getitem__, cells))


def refuse_units(table: Table, position: int, lines: Sequence[int], cells: Sequence[str]) -> None:
    """Refuse to make categories of measurements such as "12 kg"."""
    different = {cell.strip() for cell in cells[:_JUDGED_CELLS] if not is_missing_number(cell)}
    matches = [match for match in map(_WITH_UNIT.fullmatch, different) if match]
    units = {match[2] for match in matches}
    if 2 * len(matches) > len(different) and len(matches) > 2 * len(units):
        row = next(row for row, cell in enumerate(cells) if _WITH_UNIT.fullmatch(cell.strip()))
        cause = f"{quoted(cells[row])} is a number with a unit; remove the units"
        raise table.error_at(lines[row], position, RefreduceError("not-a-number", cause))


def is_row_id(table: Table, position: int, cells: Sequence[str]) -> bool:
    """Spot row numbers and an unnamed index. In a sorted file they would give the class away."""
    name = table.names[position]
    if table.has_header and name == unnamed(0):
        return len(set(cells)) == len(cells) or all(cell.strip().isdigit() for cell in cells)
    if not _ID_NAME.fullmatch(name) or len(set(cells)) < len(cells):
        return False
    return all(re.fullmatch(r"\d+([.,]0+)?", cell.strip()) for cell in cells)
