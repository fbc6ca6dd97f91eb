"""Reading known columns from new data, one row at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..spec.errors import RefreduceError
from ..spec.preparation import Cell
from .options import ReadOptions
from .sources import Source
from .svmlight import is_svmlight, sparse_rows
from .table import Table
from .texts import CategoryReader, counted, listed, match_names, quoted, require_names, tidy

SVMLIGHT_LABEL = "label"

_QUERY_NAMES = ("qid", "query_id", "query")
_RELEVANCE_NAMES = ("relevance", "rel", "label")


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
        yield from _stream_svmlight(source, names, options, notices, carry)
        return
    table = Table(source, options, notices, () if _are_numbered(names) else names)
    query = find_query(table, options, required=labelled) if ranking else None
    carried = [table.position(column) for column in carry]
    label = None
    if labelled:
        taken = {query, *carried, *match_names(names, table.names)}
        label = _find_test_label(table, options, taken, ranking)
    elif options.label and (not table.has_header or _are_numbered(names)):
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


def find_query(table: Table, options: ReadOptions, required: bool = True) -> int | None:
    """Find the column that groups rows into queries."""
    if options.query is not None:
        return table.position(options.query)
    found = [p for p in match_names(_QUERY_NAMES, table.names) if p is not None]
    if required and not found:
        raise RefreduceError(
            "bad-column",
            f"{table.source} has no column {listed(map(quoted, _QUERY_NAMES))}; "
            "name the one that groups its rows with --query",
        )
    return found[0] if found else None


def default_label(table: Table, taken: set[int | None], ranking: bool) -> int:
    """Take the last column that has no other use; for ranking, one called "relevance" if any."""
    named = match_names(_RELEVANCE_NAMES, table.names) if ranking else []
    for position in [*named, *reversed(range(len(table.names)))]:
        if position is not None and position not in taken:
            if ranking and position not in named:
                table.note(f"the relevance is {table.names[position]!r} (--label names another)")
            return position
    raise RefreduceError("bad-column", f"{table.source} has no column left to be the label")


def _find_test_label(
    table: Table, options: ReadOptions, taken: set[int | None], ranking: bool
) -> int:
    """A label named after the training file's column is of no help in a file with no header."""
    if options.label and (table.has_header or options.label.removeprefix("column").isdigit()):
        return table.position(options.label)
    return default_label(table, taken.union(table.positions(options.ignore)), ranking)


def _are_numbered(names: Sequence[str]) -> bool:
    """Columns called 1, 2, 3 come from an SVMlight file, or from a model that has no names."""
    return all(name == str(number) for number, name in enumerate(names, 1))


def _find_features(
    table: Table,
    names: Sequence[str],
    options: ReadOptions,
    others: set[int | None],
    carried: list[int],
) -> list[int]:
    """Match by name or, if the file or the model has no names, by position."""
    matched = None not in match_names(names, table.names)
    if not names or (table.has_header and (matched or not _are_numbered(names))):
        return require_names(table.source, names, table.names)
    others = others.union(table.positions(options.ignore))
    for unused in (others.union(carried), others):
        free = [position for position in range(len(table.names)) if position not in unused]
        if len(free) == len(names):
            return free
    if matched:  # the training file had no header either, and had the same layout
        return require_names(table.source, names, table.names)
    raise RefreduceError(
        "bad-column",
        f"{table.source} has {counted(len(free), 'column')} and the model has {len(names)} "
        f"({listed(map(quoted, names))}), with no names to match them by; "
        "drop a label with --label and other columns with --ignore",
    )


def _stream_svmlight(
    source: Source,
    names: Sequence[str],
    options: ReadOptions,
    notices: list[str],
    carry: Sequence[str],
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
        if 0 in row.values and 1 in indices[:1] and "0" not in options.ignore:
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
        "Renumber one. If both start from 0, add 0:0 to a line of the one without feature 0",
    )
