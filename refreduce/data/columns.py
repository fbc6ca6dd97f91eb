"""Deciding whether a table's column holds numbers, categories or ids, and reading it so."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..spec.errors import RefreduceError
from ..spec.preparation import Cell
from .limits import check_categories
from .numerals import NumberReader, is_missing_number, is_number
from .table import Table, unnamed
from .texts import quoted, unify_spellings

_ID_NAME = re.compile(r"(?i:(.*[\W_])?id|index|row|rownames|no\.?|#|unnamed: 0)|.*[a-z]I[dD]")
_WITH_UNIT = re.compile(r"([-+]?\d[\d.,]{0,30})\s?([^\d.,+-]{1,12})")
_JUDGED_CELLS = 500
_HINT = "if the column holds categories, name it with --categorical"


class RawColumn(NamedTuple):
    """One column of the training rows, still as text."""

    table: Table
    position: int
    cells: Sequence[str]
    lines: Sequence[int]
    categorical: bool  # the user says that it is

    @property
    def name(self) -> str:
        return self.table.names[self.position]

    def read(
        self, numbers: NumberReader, exact: bool, notices: list[str]
    ) -> tuple[Sequence[Cell], list[str] | None]:
        """Give the cells and, for a column of text, its categories."""
        if self._holds_numbers():
            return self._read_numbers(numbers), None
        if not self.categorical:
            self._refuse_units()
        texts = unify_spellings(f"column {self.name!r}", self.cells, exact, notices)
        levels = sorted({text for text in texts if text is not None})
        check_categories(self.table.source, self.name, len(levels))
        return texts, levels

    def is_row_id(self) -> bool:
        """Spot row numbers and an unnamed index: in a sorted file they give the class away."""
        is_index = self.table.has_header and self.name == unnamed(0)
        if self.categorical or not (is_index or _ID_NAME.fullmatch(self.name)):
            return False
        unique = len(set(self.cells)) == len(self.cells)
        whole = all(re.fullmatch(r"\d+([.,]0+)?", cell.strip()) for cell in self.cells)
        return (unique or whole) if is_index else (unique and whole)

    def count_features(self) -> int:
        """Foresee from the first rows of a long file how many features the column makes."""
        if self._holds_numbers() or self.is_row_id():
            return 1
        n_categories = len({cell.strip() for cell in self.cells} - {"", "NA"})
        check_categories(self.table.source, self.name, n_categories)
        return n_categories

    def _holds_numbers(self) -> bool:
        """It does unless words outnumber them, both in cells and in different values."""
        if self.categorical:
            return False
        counts = Counter(self.cells)
        judged = list(counts)[:: len(counts) // _JUDGED_CELLS + 1]
        known = [cell for cell in judged if not is_missing_number(cell)]
        numbers = [cell for cell in known if is_number(cell)]
        if len(numbers) > 1 and 2 * len(numbers) >= len(known):
            return True
        in_cells = sum(counts[cell] for cell in numbers)
        return bool(numbers) and 2 * in_cells >= sum(counts[cell] for cell in known)

    def _read_numbers(self, reader: NumberReader) -> list[float | None]:
        numbers = {}
        for cell in dict.fromkeys(self.cells):
            try:
                numbers[cell] = reader.read(cell)
            except RefreduceError as error:
                raise self._error_at(cell, error.code, error.message) from None
        return list(map(numbers.__getitem__, self.cells))

    def _refuse_units(self) -> None:
        """Measurements such as "12 kg" must not become categories."""
        first = dict.fromkeys(self.cells[:_JUDGED_CELLS])
        known = [cell for cell in first if not is_missing_number(cell)]
        units = {cell: match[2] for cell in known if (match := _WITH_UNIT.fullmatch(cell.strip()))}
        if 2 * len(units) > len(known) and len(units) > 2 * len(set(units.values())):
            cell = next(iter(units))
            cause = f"{quoted(cell)} is a number with a unit; remove the units"
            raise self._error_at(cell, "not-a-number", cause)

    def _error_at(self, cell: str, code: str, cause: str) -> RefreduceError:
        error = RefreduceError(code, f"{cause}; {_HINT}" if code == "not-a-number" else cause)
        return self.table.error_at(self.lines[self.cells.index(cell)], self.position, error)
