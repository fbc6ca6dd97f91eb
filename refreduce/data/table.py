"""A delimited file as column names and a stream of rows of text."""

from __future__ import annotations

import csv
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from ..spec.errors import MAX_FEATURES, RefreduceError
from .layout import find_header, find_separator
from .limits import check_size
from .numerals import NumberReader, is_number
from .options import ReadOptions
from .sources import Source
from .texts import counted, listed, match_names, quoted, require_names, tidy

Record = tuple[int, list[str]]  # the line on which a row starts, and its cells

_TOTALS = {"total", "totals", "grand total", "sum"}
_SAMPLE_CELLS = 5_000


class Table:
    """`names` are the columns and `rows()` yields the data. What is skipped goes in `notices`."""

    def __init__(
        self, source: Source, options: ReadOptions, notices: list[str], expected: Sequence[str] = ()
    ) -> None:
        self.source = source.name
        self._notices = notices
        self._decimal = options.decimal
        self._empty_rows: list[int] = []  # the first few lines that could be rows of missing cells
        declared = re.fullmatch(r'"?sep=(.)"?[,;\t]*\s*', "".join(source.head[:1]), re.IGNORECASE)
        skipped = max(min(options.header or 0, sys.maxsize) - 1, 1 if declared else 0)
        self.separator = options.separator or (
            declared[1] if declared else find_separator(source.head[skipped:], options.decimal)
        )
        self._is_one_column = self.separator not in "".join(source.head)
        records = self._records(islice(source.lines, skipped, None), skipped)
        head = list(islice(records, max(len(source.head), 1)))
        if not head:
            raise RefreduceError("empty", f"{self.source} has no rows")
        widest = max(len(cells) for _, cells in head)
        if widest > MAX_FEATURES + 1:
            check_size(self.source, 1, widest - 1)

        rows = [[tidy(cell) for cell in cells] for _, cells in head]
        if options.header is None:
            header, start = find_header(rows, expected)
            self._report_layout([line for line, _ in head], header, start)
        else:
            header, start = (0, 1) if options.header else (None, 0)
        self.has_header = header is not None
        self._header_cells = None if header is None else head[header][1]
        self._sample = rows[start:]
        self.names = self._name_columns(None if header is None else rows[header])
        self._records_left = chain(head[start:], records)

    def rows(self) -> Iterator[Record]:
        """Yield each row of data, with one cell per name. It can be called once."""
        width, first, line, repeats = len(self.names), 0, 0, 0
        comments: list[str] = []
        footer: list[Record] = []  # lone texts, which are an error unless no data follows them
        for line, cells in self._without_totals(self._records_left):
            if cells == self._header_cells and not any(map(is_number, cells)):
                repeats += 1
            elif len(cells) >= width and not "".join(cells[width:]).strip():
                if footer:
                    raise self._ragged(*footer[0])
                first = first or line
                yield line, cells if len(cells) == width else cells[:width]
            elif cells[0].startswith("# ") or (cells[0].startswith("#") and len(cells) == 1):
                comments.append(str(line))
            elif first and len(cells) == 1 and _is_prose(cells[0]) and len(footer) < 50:
                footer.append((line, cells))
            else:
                raise self._ragged(line, cells)
        if notes := comments + [str(line) for line, _ in footer]:
            self.note(f"skipped the note on line {listed(notes)}")
        if repeats:
            self.note(f"skipped {counted(repeats, 'repeat')} of the header")
        if gaps := [str(empty) for empty in self._empty_rows if first < empty < line]:
            self.note(f"skipped the empty row on line {listed(gaps)}")

    def note(self, text: str) -> None:
        """Tell the user what was skipped or assumed in this file."""
        self._notices.append(f"{self.source}: {text}")

    def position(self, column: str) -> int:
        """Find a column by its name, or else by its number from 1."""
        is_a_name = match_names([column], self.names) != [None]
        if (
            not is_a_name
            and re.fullmatch("[1-9][0-9]{0,6}", column)
            and self.names[int(column) - 1 :]
        ):
            return int(column) - 1
        return require_names(self.source, [column], self.names)[0]

    def positions(self, columns: Iterable[str]) -> list[int]:
        """Find several columns. An item that is not itself a name may be a list with commas."""
        return [
            self.position(part.strip())
            for item in columns
            for part in ([item] if item in self.names else item.split(","))
        ]

    def number_reader(
        self, positions: Sequence[int], rows: Iterable[list[str]] = ()
    ) -> NumberReader:
        """Make a reader for these columns. Its decimal mark is judged on `rows`, or the first."""
        cells = (row[p] for row in rows or self._sample for p in positions if p < len(row))
        marked = (cell for cell in cells if "." in cell or "," in cell)
        return NumberReader(self._decimal, self.separator, islice(marked, _SAMPLE_CELLS))

    def error_at(self, line: int, position: int, error: RefreduceError) -> RefreduceError:
        """Add a cell's place to an error about it."""
        place = f"{self.source}, line {line}, column {quoted(self.names[position])}"
        return RefreduceError(error.code, f"{place}: {error.message}")

    def _ragged(self, line: int, cells: list[str]) -> RefreduceError:
        return RefreduceError(
            "ragged",
            f"{self.source}, line {line}: {counted(len(cells), 'cell')} in a table of "
            f"{counted(len(self.names), 'column')} separated by {self.separator!r}",
        )

    def _records(self, lines: Iterable[str], skipped: int) -> Iterator[Record]:
        if self.separator == " ":
            lines = (line.strip() + "\n" for line in lines)
        # The blank line added at the end is read as a row of its own unless a quote is open.
        reader = csv.reader(chain(lines, ["\n"]), delimiter=self.separator, skipinitialspace=True)
        line = skipped + 1
        try:
            last: Record = (line, [])
            for cells in reader:
                if "".join(last[1]).strip() and not last[1][0].startswith("```"):
                    yield last
                elif (last[1][1:] or self._is_one_column) and len(self._empty_rows) < _SAMPLE_CELLS:
                    self._empty_rows.append(last[0])
                last, line = (line, cells), skipped + reader.line_num + 1
        except csv.Error as error:
            raise RefreduceError(
                "bad-file", f"{self.source}, line {line}: {error}; is a quote left open?"
            ) from error
        if last[1]:
            raise RefreduceError("bad-file", f"{self.source}, line {last[0]}: a quote is left open")

    def _without_totals(self, records: Iterator[Record]) -> Iterator[Record]:
        """Drop a last row that starts with "Total", unless an earlier row starts that way too."""
        held: list[Record] = []
        is_category = False
        for record in records:
            if held:
                is_category = True
                yield held.pop()
            if not is_category and record[1][0].lower().strip(" :") in _TOTALS and self._sample[2:]:
                held.append(record)
            else:
                yield record
        for line, _ in held:
            self.note(f"skipped the totals on line {line}")

    def _report_layout(self, lines: list[int], header: int | None, start: int) -> None:
        skipped = [str(lines[position]) for position in range(start) if position != header]
        found = "found no header" if header is None else f"the header is line {lines[header]}"
        if skipped:
            found += f", and skipped line {listed(skipped)} above the data"
        if skipped or header is None:
            self.note(f"{found} (--header LINE overrides this)")

    def _name_columns(self, header: list[str] | None) -> list[str]:
        used = [_used_width(row) for row in self._sample]
        if header is None:
            header = [""] * min(max(used), len(self._sample[0]))
        elif used and len(header) + 1 == max(used) and self._starts_with_row_names(len(header) + 1):
            header = ["", *header]  # R writes no cell above its row names
        header = header[: max([_used_width(header), *used])]
        names: dict[str, None] = {}
        for position, cell in enumerate(header):
            name = first = (cell.removeprefix("# ") if position == 0 else cell) or unnamed(position)
            if name in names:
                name = f"{first}.{position + 1}"
                while name in names:
                    name += "'"
                self.note(f"a repeated {first!r} is called {name!r}")
            names[name] = None
        return list(names)

    def _starts_with_row_names(self, width: int) -> bool:
        firsts = {row[0] for row in self._sample if len(row) == width}
        return len(firsts) == len(self._sample) > 1 and all(
            first.isdigit() or not is_number(first) for first in firsts
        )


def unnamed(position: int) -> str:
    """The name of a column that has none in the file."""
    return f"column{position + 1}"


def _is_prose(text: str) -> bool:
    """Several words, unlike a row that is cut short or has another separator."""
    return " " in text.strip() and 2 * sum(map(str.isalpha, text)) > sum(map(str.isdigit, text)) * 3


def _used_width(cells: list[str]) -> int:
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1]), 0)
