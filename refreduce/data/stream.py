"""Reading known columns from new data, one row at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..spec.errors import RefreduceError
from ..spec.preparation import Cell
from .options import ReadOptions
from .sources import Source
from .svmlight import is_svmlight, sparse_rows
from .table import Table, unnamed
from .texts import CategoryReader, counted, listed, match_names, quoted, require_names, tidy

SVMLIGHT_LABEL = "label"

_QUERY_NAMES = ("qid", "query_id", "query")


class Row(NamedTuple):
    line: int
    cells: list[Cell]  # one per name asked for
    label: str  # empty unless asked for
    query: str  # likewise
    carried: list[str]


def stream_rows(
    source: Source,
    names: Sequence[str],
    levels: Mapping[str, Sequence[str]],
    options: ReadOptions,
    notices: list[str],
    *,
    labelled: bool = False,
    ranking: bool = False,
    carry: Sequence[str] = (),
) -> Iterator[Row]:
    """Yield the cells of the columns `names`, which are numbers unless they are in `levels`.

    Columns are matched by name and others are passed over. The text of each column in `carry`
    comes along as it is.
    """
    if is_svmlight(source, options):
        yield from _stream_svmlight(source, names, notices, carry)
        return
    table = Table(source, options, notices, names)
    query = find_query(table, options) if ranking else None
    carried = [table.position(column) for column in carry]
    label = _find_label(table, names, options, query) if labelled else None
    if options.label and not (labelled or table.has_header):
        label = table.position(options.label)
    positions = _find_features(table, names, options, {label, query}, carried)
    numbers = table.number_reader([p for p, name in zip(positions, names) if name not in levels])
    readers: list[Callable[[str], Cell]] = [
        CategoryReader(levels[name], options.exact_text).read if name in levels else numbers.read
        for name in names
    ]
    for line, texts in table.rows():
        cells = []
        for position, read in zip(positions, readers):
            try:
                cells.append(read(texts[position]))
            except RefreduceError as error:
                raise table.error_at(line, position, error) from None
        yield Row(
            line,
            cells,
            "" if label is None else texts[label],
            "" if query is None else tidy(texts[query]),
            [texts[position].strip() for position in carried],
        )


def find_query(table: Table, options: ReadOptions) -> int:
    """Find the column that groups rows into queries."""
    if options.query is not None:
        return table.position(options.query)
    for position in match_names(_QUERY_NAMES, table.names):
        if position is not None:
            return position
    raise RefreduceError(
        "bad-column",
        f"{table.source} has no column {listed(map(quoted, _QUERY_NAMES))}; "
        "name the one that groups its rows with --query",
    )


def _find_label(table: Table, names: Sequence[str], options: ReadOptions, query: int | None) -> int:
    """Take the named column, or else the last one that has no other use."""
    if options.label and (table.has_header or options.label.removeprefix("column").isdigit()):
        return table.position(options.label)
    taken = {query, *match_names(names, table.names), *_ignored(table, options)}
    free = [position for position in range(len(table.names)) if position not in taken]
    if not free:
        raise RefreduceError("bad-column", f"{table.source} has no label column")
    return free[-1]


def _ignored(table: Table, options: ReadOptions) -> list[int]:
    """With a header, columns that are not asked for are passed over anyway."""
    return [] if table.has_header else table.positions(options.ignore)


def _find_features(
    table: Table,
    names: Sequence[str],
    options: ReadOptions,
    others: set[int | None],
    carried: list[int],
) -> list[int]:
    """Match by name, or in a file with no header by position if that leaves no doubt."""
    if table.has_header or not names:
        return require_names(table.source, names, table.names)
    others = others.union(_ignored(table, options))
    for unused in (others, others.union(carried)):
        free = [position for position in range(len(table.names)) if position not in unused]
        if len(free) == len(names):
            return free
    if names[0].startswith(unnamed(0)[:-1]) and len(free) > len(names):
        return require_names(table.source, names, table.names)
    raise RefreduceError(
        "bad-column",
        f"{table.source} has no header and {counted(len(free), 'column')}, but the model has "
        f"{len(names)}: {listed(map(quoted, names))}. Add a header, or drop columns by number "
        "with --ignore",
    )


def _stream_svmlight(
    source: Source, names: Sequence[str], notices: list[str], carry: Sequence[str]
) -> Iterator[Row]:
    if not all(name.isdecimal() and len(name) < 20 for name in names):
        raise RefreduceError(
            "bad-column",
            f"{source.name} is an SVMlight file, whose features have numbers, but the columns "
            f"needed are {listed(map(quoted, names))}",
        )
    carried = require_names(source.name, carry, [SVMLIGHT_LABEL, "qid", "comment"])
    indices = [int(name) for name in names]
    seen: set[int] = set()
    for row in sparse_rows(source):
        if 0 in row.values and 1 in indices[:1]:
            raise _other_base(f"{source.name}, line {row.line},", 0)
        seen.update(row.values)
        texts = [row.label, row.query, row.comment]
        cells: list[Cell] = [row.values.get(index, 0.0) for index in indices]
        yield Row(row.line, cells, row.label, row.query, [texts[p] for p in carried])
    extra = sorted(seen.difference(indices))
    if 0 in indices and 0 not in seen and extra == [max(indices) + 1]:
        raise _other_base(source.name, 1)
    if extra and indices:
        notices.append(
            f"{source.name}: passed over feature {listed(map(str, extra))}, not used in training"
        )


def _other_base(place: str, base: int) -> RefreduceError:
    return RefreduceError(
        "bad-column",
        f"{place} seems to number its features from {base}, and the training file from {1 - base}. "
        "Renumber one; or, if both start from 0, add 0:0 to a line of the one without feature 0",
    )
