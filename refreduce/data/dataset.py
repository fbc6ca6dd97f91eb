"""Labelled rows in memory, read from a table or an SVMlight file."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..spec.errors import RefreduceError
from ..spec.preparation import Cell
from .columns import holds_numbers, is_row_id, read_numbers, refuse_units
from .labels import Label, check_class_count, check_classes, match_labels, read_labels
from .limits import MAX_CATEGORIES, check_categories, check_size
from .numerals import NumberReader
from .options import DEFAULTS, ReadOptions
from .sources import Source, open_source
from .stream import SVMLIGHT_LABEL, default_label, find_query, stream_rows
from .svmlight import is_svmlight, sparse_rows
from .table import Table
from .texts import (
    counted,
    is_missing_text,
    listed,
    quoted,
    require_names,
    tidy,
    unify_spellings,
)

_EARLY_ROWS = 3 * MAX_CATEGORIES  # by this row an id column has shown itself


class Dataset(NamedTuple):
    """Nothing here is learnt: cells are numbers, texts or None, as they stand in the file."""

    source: str
    names: list[str]  # of the feature columns
    levels: dict[str, list[str]]  # for each text column, its spellings in the file
    rows: list[list[Cell]]  # one cell per name
    label_name: str
    labels: list[Label]  # classes, or for ranking each row's relevance as a float
    queries: list[str]  # for ranking; otherwise empty
    lines: list[int]
    notices: list[str]  # what was skipped or assumed, for the user to see
    ids: Sequence[str] = ()  # the text of an id column, if one was asked for

    def subset(self, positions: Iterable[int]) -> Dataset:
        """Keep the rows at these positions, in this order."""
        kept = list(positions)
        return self._replace(
            rows=[self.rows[p] for p in kept],
            labels=[self.labels[p] for p in kept],
            queries=[self.queries[p] for p in kept] if self.queries else [],
            lines=[self.lines[p] for p in kept],
            ids=[self.ids[p] for p in kept] if self.ids else (),
        )


def read_dataset(
    path: str | os.PathLike[str], options: ReadOptions = DEFAULTS, *, ranking: bool = False
) -> Dataset:
    """Read training data from a path, "-" for standard input, or a bundled name.

    >>> iris = read_dataset("iris")
    >>> iris.label_name, iris.rows[0], iris.labels[0]
    ('species', [5.1, 3.5, 1.4, 0.2], 'setosa')
    """
    source = open_source(path, options.encoding)
    read = _read_svmlight if is_svmlight(source, options) else _read_table
    data, mark = read(source, options, ranking)
    if not data.names:
        raise RefreduceError("empty", f"{data.source} has no feature column beside its label")
    if ranking:
        return _with_relevance(data, mark)
    texts = unify_spellings(
        _label_place(data), _label_texts(data), options.exact_text, data.notices
    )
    data = data._replace(labels=read_labels([text or "" for text in texts], mark))
    if data.levels.pop(data.label_name, None) is None:
        check_classes(_label_place(data), data.labels)
    if options.label is None and data.levels and not isinstance(data.labels[0], str):
        data.notices.append(f"the label is the last column, {data.label_name!r} (see --label)")
    return data


def read_test_set(
    path: str | os.PathLike[str], train: Dataset, options: ReadOptions = DEFAULTS
) -> Dataset:
    """Read labelled rows with the columns, spellings and kind of label of the training data."""
    ranking = bool(train.queries)
    return read_labelled_rows(
        path,
        train.names,
        train.levels,
        options._replace(label=options.label or train.label_name),
        None if ranking else train.labels,
    )


def read_labelled_rows(
    path: str | os.PathLike[str],
    names: Sequence[str],
    levels: dict[str, list[str]],
    options: ReadOptions,
    classes: Sequence[Label] | None,
    id_column: str | None = None,
) -> Dataset:
    """Read the named columns and a label: one of `classes`, or if that is None a relevance."""
    source = open_source(path, options.encoding)
    ids: list[str] = []
    data = Dataset(source.name, list(names), levels, [], options.label or "", [], [], [], [], ids)
    ranking, carry = classes is None, [id_column] if id_column else []
    keep = _LabelledRows(data, options, ranking)
    for row in stream_rows(
        source, names, levels, options, data.notices, labelled=True, ranking=ranking, carry=carry
    ):
        if keep.add(row.line, row.label, row.query):
            data.rows.append(row.cells)
            ids += row.carried
            check_size(source.name, len(data.rows), len(names))
    keep.finish()
    if classes is None:
        return _with_relevance(data, options.decimal)
    texts, exact = _label_texts(data), options.exact_text
    return data._replace(
        labels=match_labels(_label_place(data), texts, classes, exact, data.notices)
    )


class _LabelledRows:
    """Notes the line, label and query of each row that has a label, and counts the others."""

    def __init__(self, data: Dataset, options: ReadOptions, ranking: bool) -> None:
        self._data, self._exact, self._ranking = data, options.exact_text, ranking
        self._unlabelled: list[str] = []
        self._classes: set[str] = set()

    def add(self, line: int, label: str, query: str) -> bool:
        label = tidy(label)
        if is_missing_text(label, self._exact):
            self._unlabelled.append(str(line))
            return False
        if self._ranking:
            if not query:
                raise RefreduceError("bad-file", f"{self._data.source}, line {line}: no query id")
            self._data.queries.append(query)
        elif label not in self._classes:
            self._classes.add(label)
            check_class_count(_label_place(self._data), len(self._classes))
        self._data.lines.append(line)
        self._data.labels.append(label)
        return True

    def finish(self) -> None:
        data, skipped = self._data, self._unlabelled
        if skipped and not data.lines:
            raise RefreduceError("bad-label", f"{_label_place(data)} is empty (see --label)")
        if not data.lines:
            raise RefreduceError("empty", f"{data.source} has no rows of data")
        if skipped:
            rows = counted(len(skipped), "row")
            data.notices.append(
                f"{data.source}: skipped {rows} with no label: line {listed(skipped)}"
            )


def _read_table(source: Source, options: ReadOptions, ranking: bool) -> tuple[Dataset, str | None]:
    notices: list[str] = []
    table = Table(source, options, notices)
    query = find_query(table, options) if ranking else None
    dropped = {*table.positions(options.ignore), query}
    categorical = table.positions(options.categorical)
    label = (
        table.position(options.label) if options.label else default_label(table, dropped, ranking)
    )
    used = [p for p in range(len(table.names)) if p not in dropped and p != label]

    data = Dataset(source.name, [], {}, [], table.names[label], [], [], [], notices)
    keep, rows = _LabelledRows(data, options, ranking), []
    for line, cells in table.rows():
        if keep.add(line, cells[label], "" if query is None else tidy(cells[query])):
            rows.append(cells)
            check_size(source.name, len(rows), len(used))
            if len(rows) == _EARLY_ROWS:
                _check_early_rows(table, rows, used, categorical)
    keep.finish()

    numbers = table.number_reader([*used, label], rows)
    columns: list[Sequence[Cell]] = []
    for position in used:
        name, cells = table.names[position], [row[position] for row in rows]
        if position not in categorical and is_row_id(table, position, cells):
            notices.append(f"left out {name!r}, which only identifies the rows")
            continue
        data.names.append(name)
        columns.append(
            _read_column(table, position, cells, data, numbers, position in categorical, options)
        )
    if label in categorical:
        data.levels[data.label_name] = []
    data.rows.extend(map(list, zip(*columns)))
    return data, numbers.mark


def _read_column(
    table: Table,
    position: int,
    cells: list[str],
    data: Dataset,
    numbers: NumberReader,
    categorical: bool,
    options: ReadOptions,
) -> Sequence[Cell]:
    name = table.names[position]
    try:
        if not categorical and holds_numbers(cells):
            return read_numbers(table, position, data.lines, cells, numbers)
        if not categorical:
            refuse_units(table, position, data.lines, cells)
    except RefreduceError as error:
        if error.code != "not-a-number":
            raise
        hint = "if the column holds categories, name it with --categorical"
        raise RefreduceError(error.code, f"{error.message}; {hint}") from None
    texts = unify_spellings(f"column {name!r}", cells, options.exact_text, data.notices)
    data.levels[name] = sorted({text for text in texts if text is not None})
    check_categories(data.source, name, len(data.levels[name]))
    return texts


def _check_early_rows(
    table: Table, rows: list[list[str]], used: list[int], categorical: list[int]
) -> None:
    """Refuse a column with too many categories before the rest of a long file is read."""
    for position in used:
        cells = [row[position] for row in rows]
        if position in categorical or not (
            holds_numbers(cells) or is_row_id(table, position, cells)
        ):
            check_categories(table.source, table.names[position], len(set(cells)))


def _read_svmlight(
    source: Source, options: ReadOptions, ranking: bool
) -> tuple[Dataset, str | None]:
    data = Dataset(source.name, [], {}, [], SVMLIGHT_LABEL, [], [], [], [])
    keep, sparse = _LabelledRows(data, options, ranking), []
    first, last = 1, 0
    for row in sparse_rows(source):
        if keep.add(row.line, row.label, row.query):
            sparse.append(row.values)
            first, last = 0 if 0 in row.values else first, max(last, max(row.values, default=0))
            check_size(f"{source.name}, line {row.line}", len(sparse), last - first + 1)
    keep.finish()
    names = [str(index) for index in range(first, last + 1)]
    ignored = [name.strip() for item in options.ignore for name in item.split(",")]
    require_names(source.name, ignored, names)
    for column in {options.label or SVMLIGHT_LABEL, *options.categorical} - {SVMLIGHT_LABEL}:
        raise RefreduceError(
            "bad-column",
            f"{source.name} is an SVMlight file, so {quoted(column)} cannot be its label or "
            f"categorical: its first field is called {SVMLIGHT_LABEL!r} and the rest are numbers",
        )
    if options.categorical:
        data.levels[SVMLIGHT_LABEL] = []
    data.names.extend(name for name in names if name not in ignored)
    indices = [int(name) for name in data.names]
    data.rows.extend([values.get(index, 0.0) for index in indices] for values in sparse)
    return data, "."


def _with_relevance(data: Dataset, mark: str | None) -> Dataset:
    texts = _label_texts(data)
    reader = NumberReader(mark, ",", set(texts))
    grades: list[Label] = []
    for line, text in zip(data.lines, texts):
        try:
            grade = reader.read(text)
            if grade is None or grade < 0:
                raise RefreduceError("bad-value", f"{quoted(text)} is not zero or more")
        except RefreduceError as error:
            message = f"{data.source}, line {line}: the relevance {error.message}"
            raise RefreduceError(error.code, message) from None
        grades.append(grade)
    return data._replace(labels=grades)


def _label_texts(data: Dataset) -> list[str]:
    return [str(label) for label in data.labels]


def _label_place(data: Dataset) -> str:
    return f"{data.source}: the label column {quoted(data.label_name)}".removesuffix(" ''")
