"""Working out from a table's first lines what separates its cells and where its header is."""

from __future__ import annotations

import csv
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from .numerals import is_missing_number, is_number, parse_number
from .texts import is_missing_text, match_names

Cells = Sequence[str]

_SEPARATORS = "\t;|,"  # the comma is last, since 1,5;2,5 splits evenly at its commas too
_LONGEST_PREAMBLE = 50


def find_separator(lines: Sequence[str], decimal: str | None = None) -> str:
    """Choose the separator that splits the most lines into the same number of cells.

    >>> find_separator(["Sales, 2024", "x;y;class", "1,5;2;a", "3;4,5;b"])
    ';'
    """
    lines = [line for line in lines if line.strip() and not line.startswith("```")]
    evenness = {separator: _even_share(lines, separator) for separator in _SEPARATORS}
    best = max(_SEPARATORS, key=evenness.__getitem__)
    if evenness[best] < 0.5 and _even_share([line.strip() for line in lines], " ") > 0.9:
        return " "
    if best == decimal and not any('"' in line for line in lines):
        return ";"  # a single column: these commas are decimal marks
    return best if evenness[best] else ","


def find_header(rows: Sequence[Cells], expected: Sequence[str]) -> tuple[int | None, int]:
    """Give the positions of the header, if there is one, and of the first row of data.

    `rows` are tidy and not blank. A row that has all the `expected` names is the header.

    >>> find_header([["Report", ""], ["x", "class"], ["1", "a"]], [])
    (1, 2)
    >>> find_header([["1", "a"], ["2", "a"]], [])
    (None, 0)
    """
    usual = sorted(len(_filled(row)) for row in rows)[len(rows) // 2]
    headings = []
    for position, row in enumerate(rows[:_LONGEST_PREAMBLE]):
        below = _below(rows, position)
        if expected and None not in match_names(expected, row):
            headings = [position]
            break
        if 2 * len(_filled(row)) <= usual and below:
            continue  # a title, or a row of data with many gaps
        if _words_over_numbers(row, below) and not any(map(is_number, row)):
            headings.append(position)
            continue
        if not headings and _is_unusual_header(row, below):
            headings = [position]
        break
    if not headings:
        return None, next((p for p, row in enumerate(rows) if not _is_title(row, usual)), 0)
    header = max(headings, key=lambda position: len(set(_filled(rows[position]))))
    has_units = header + 1 < len(rows) and _is_units(rows[header + 1], _below(rows, header + 1))
    return header, header + 1 + has_units


def _even_share(lines: Sequence[str], separator: str) -> float:
    widths: Counter[int] = Counter()
    with suppress(csv.Error):  # the table's reader reports it, with its line
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            widths[len(row)] += 1
    counts = [count for width, count in widths.items() if width > 1]
    return max(counts) / sum(widths.values()) if counts else 0.0


def _filled(row: Cells) -> list[str]:
    return [cell for cell in row if cell]


def _below(rows: Sequence[Cells], position: int) -> list[Cells]:
    """The later rows, without copies of this one if it could be the header of joined files."""
    row = rows[position]
    return [other for other in rows[position + 1 :] if other != row or any(map(is_number, row))]


def _column(rows: Sequence[Cells], position: int) -> list[str]:
    return [row[position] for row in rows if position < len(row) and row[position]]


def _is_word(cell: str) -> bool:
    return not is_missing_number(cell) and not is_number(cell)


def _words_over_numbers(row: Cells, below: Sequence[Cells]) -> int:
    count = 0
    for position, cell in enumerate(row):
        if _is_word(cell):
            column = [text for text in _column(below[:20], position) if not is_missing_number(text)]
            count += bool(column) and 2 * sum(map(is_number, column)) >= len(column)
    return count


def _recurring_words(row: Cells, below: Sequence[Cells]) -> int:
    return sum(_is_word(cell) and cell in _column(below, p) for p, cell in enumerate(row))


def _is_unusual_header(row: Cells, below: Sequence[Cells]) -> bool:
    """Judge a first row when the table is all text, or the row has numbers (years, 0 1 2 3)."""
    numbers = [n for n in (parse_number(cell, ".") for cell in row) if n is not None]
    if not any(map(is_number, row)):
        has_gaps = any(map(is_missing_text, _filled(row)))
        return not has_gaps and 2 * _recurring_words(row, below) < len(_filled(row))
    if _filled(row) == [str(n) for n in range(len(numbers))]:  # pandas, for columns with no names
        return len(numbers) >= 4 or any(_is_word(cell) for other in below for cell in other)
    if not numbers or _recurring_words(row, below):
        return False
    columns = [_column(below, p) for p, cell in enumerate(row) if _is_word(cell)]
    names_categories = any(len(column) >= 5 * len(set(column)) > 0 for column in columns)
    ordered = {(a < b) - (a > b) for a, b in zip(numbers, numbers[1:])} in (set(), {1}, {-1})
    like_years = len({n for n in numbers if n.is_integer()}) == len(numbers)
    if names_categories and len(numbers) > 2 and (ordered or like_years):
        return True
    return ordered and bool(_words_over_numbers(row, below))


def _is_title(row: Cells, usual: int) -> bool:
    return row[0].startswith("# ") or (usual > 1 and _filled(row) == [row[0]] and _is_word(row[0]))


def _is_units(row: Cells, below: Sequence[Cells]) -> bool:
    if any(map(is_number, row)) or _recurring_words(row, below):
        return False
    return _words_over_numbers(row, below) >= 2 or (len(row) > 1 and set(_filled(row)) == {"-"})
