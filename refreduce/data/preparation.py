"""What was learnt about a table's columns from its training rows, applied to any rows."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ..spec.errors import RefreduceError
from ..spec.preparation import Cell, Column, TextColumn, number_column, prepare_row, text_column
from .limits import check_size
from .numerals import NumberReader
from .texts import CategoryReader, counted, is_named, listed, quoted, require_names

if TYPE_CHECKING:
    from .dataset import Dataset

_UNSEEN_NAMED = 5


class Preparation:
    """Turns rows of cells into features, and keeps count of what it had to fill or pass over.

    >>> from refreduce.spec.preparation import NumberColumn
    >>> columns = [NumberColumn("x", 3.0, 3.0, 2.0), TextColumn("sex", "m", ["f", "m"])]
    >>> Preparation(columns).features([[7, "f"], {"sex": None, "x": 1}])
    [[2.0, 1.0, 0.0], [-1.0, 0.0, 1.0]]
    """

    def __init__(self, columns: Sequence[Column]) -> None:
        self.columns = list(columns)
        self.names = [column.name for column in self.columns]
        self.levels = {c.name: c.levels for c in self.columns if isinstance(c, TextColumn)}
        self._known = {
            position: set(self.levels[name])
            for position, name in enumerate(self.names)
            if name in self.levels
        }
        self._filled: Counter[str] = Counter()
        self._unseen: Counter[str] = Counter()
        self._unseen_examples: dict[str, dict[str, None]] = {}

    @classmethod
    def learn(cls, train: Dataset, standardise: bool = True) -> Preparation:
        """Learn fills, categories and scales. Pass the training rows only."""
        columns: list[Column] = []
        cells: Sequence[Any]
        for name, cells in zip(train.names, zip(*train.rows)):
            if name in train.levels:
                columns.append(text_column(name, cells))
            else:
                columns.append(number_column(name, cells, standardise))
        preparation = cls(columns)
        check_size(train.source, len(train.rows), len(preparation.feature_names))
        return preparation

    @property
    def feature_names(self) -> list[str]:
        """One name per feature: a number column's own, or "column=category"."""
        return [
            name + suffix
            for name in self.names
            for suffix in ([f"={v}" for v in self.levels[name]] if name in self.levels else [""])
        ]

    def prepare(self, cells: Sequence[Cell]) -> list[float]:
        """Give the features of one row from a reader."""
        if None in cells:
            self._filled.update(name for name, cell in zip(self.names, cells) if cell is None)
        for position, known in self._known.items():
            if cells[position] is not None and cells[position] not in known:
                self._unseen[self.names[position]] += 1
                examples = self._unseen_examples.setdefault(self.names[position], {})
                if len(examples) < _UNSEEN_NAMED:
                    examples[str(cells[position])] = None
        return prepare_row(self.columns, cells)

    def transform(self, rows: Iterable[Sequence[Cell]]) -> list[list[float]]:
        """Give the features of rows from a reader."""
        return [self.prepare(cells) for cells in rows]

    def features(self, X: Any) -> list[list[float]]:
        """Give the features of a caller's rows, checking each cell.

        Sequences and array rows are taken in column order; dicts and DataFrames go by name.
        None and NaN are missing.
        """
        numbers = NumberReader(None, ",", ())
        categories = {name: CategoryReader(levels) for name, levels in self.levels.items()}
        rows = []
        for number, values in enumerate(self._in_column_order(X)):
            cells: list[Cell] = []
            for name, value in zip(self.names, values):
                try:
                    if name in categories:
                        cells.append(_text_cell(value, categories[name], self.levels[name]))
                    else:
                        cells.append(_number_cell(value, numbers))
                except RefreduceError as error:
                    message = f"row {number}, column {name!r}: {error.message}"
                    raise RefreduceError(error.code, message) from None
            rows.append(self.prepare(cells))
        return rows

    def encoding_notices(self, n_rows: int) -> list[str]:
        """Say which columns became one feature per category, given the number of training rows."""
        encoded = [f"{quoted(name)} ({len(levels)})" for name, levels in self.levels.items()]
        notices = [f"made one feature per category of {listed(encoded)}"] if encoded else []
        return notices + [
            f"{quoted(name)} differs in most rows; if it is an id or a date, drop it with --ignore"
            for name, levels in self.levels.items()
            if len(levels) > max(n_rows / 2, 10)
        ]

    def notices(self) -> list[str]:
        """Say what was filled and which categories were new, in all the rows prepared so far."""
        notices = []
        if self._filled:
            places = [f"{quoted(n)} ({self._filled[n]})" for n in self.names if n in self._filled]
            cells = counted(sum(self._filled.values()), "missing cell")
            notices.append(f"filled {cells} with the usual training value, in {listed(places)}")
        for name, examples in self._unseen_examples.items():
            notices.append(
                f"column {quoted(name)}: {counted(self._unseen[name], 'row')} with a category not "
                f"seen in training ({listed(map(quoted, examples))}), read as all zeros"
            )
        return notices

    def _in_column_order(self, X: Any) -> Iterator[Sequence[Any]]:
        if hasattr(X, "columns") and hasattr(X, "itertuples"):
            labels = list(X.columns)
            if labels == list(range(len(self.names))):  # pandas' stand-in for no names
                positions = labels
            else:
                positions = require_names("X", self.names, [str(label) for label in labels])
            X = X.iloc[:, positions].itertuples(index=False, name=None)
        if isinstance(X, (str, bytes, Mapping)) or not isinstance(X, Iterable):
            raise RefreduceError(
                "bad-value", f"X must be a sequence of rows, not {type(X).__name__}"
            )
        keys: list[Any] | None = None
        for number, row in enumerate(X):
            if isinstance(row, Mapping) or is_named(row):
                row = dict(row)
                if list(row) != keys:
                    keys = list(row)
                    positions = require_names(f"row {number}", self.names, list(map(str, keys)))
                row = [row[keys[position]] for position in positions]
            if isinstance(row, (str, bytes)) or not hasattr(row, "__len__"):
                raise RefreduceError("bad-value", f"row {number} is one value, not a row of cells")
            if len(row) != len(self.names):
                raise RefreduceError(
                    "length-mismatch",
                    f"row {number} has {counted(len(row), 'cell')}, but the model has "
                    f"{counted(len(self.names), 'column')}: {listed(map(quoted, self.names))}",
                )
            yield row


def _is_absent(value: Any) -> bool:
    return value is None or (not isinstance(value, str) and str(value) in ("nan", "<NA>", "NaT"))


def _number_cell(value: Any, numbers: NumberReader) -> float | None:
    if isinstance(value, str):
        return numbers.read(value)
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        if _is_absent(value):
            return None
        raise RefreduceError("not-a-number", f"a {type(value).__name__} is not a number") from None
    if math.isinf(number):
        raise RefreduceError("non-finite", f"{number} is not a finite number")
    return None if math.isnan(number) else number


def _text_cell(value: Any, categories: CategoryReader, levels: list[str]) -> str | None:
    if _is_absent(value):
        return None
    text = str(value)
    if not isinstance(value, str) and text not in levels:
        text = text.removesuffix(".0")  # pandas makes whole numbers floats beside a missing cell
    return categories.read(text)
