"""The label column: classes as numbers or text, or grades of relevance within queries."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import Union

from ..spec.errors import MAX_CLASSES, RefreduceError
from .limits import MAX_CELLS, check_size
from .numerals import NumberReader, is_number
from .sources import Source
from .texts import (
    CategoryReader,
    counted,
    is_missing_text,
    listed,
    quoted,
    tidy,
    unify_queries,
    unify_spellings,
)

Label = Union[int, float, str]

_NUMBER = re.compile(r"[-+]?((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_FEW_CLASSES = 20
_CELLS_BEFORE_COUNTING = 200_000


def read_labels(texts: Sequence[str], mark: str = ".") -> list[Label]:
    """Make the labels numbers if all are numbers and nothing is lost by it.

    >>> read_labels(["1", "+2", "1.0"]), read_labels(["1", "01"]), read_labels(["1.1", "1.10"])
    ([1, 2, 1], ['1', '01'], ['1.1', '1.10'])
    """
    swap = str.maketrans(",.", ".,") if mark == "," else {}
    numbers = {text: _number(text.translate(swap)) for text in set(texts)}
    fractions = [number for number in numbers.values() if isinstance(number, float)]
    if None in numbers.values() or len(set(fractions)) < len(fractions):
        return list(texts)
    kind = float if fractions else int
    return [kind(numbers[text] or 0) for text in texts]


class LabelColumn:
    """Collects the line, label and query of each row that has a label, within the limits."""

    def __init__(
        self, source: Source, name: str, exact: bool, ranking: bool, notices: list[str]
    ) -> None:
        self.source, self.name, self.notices = source, name, notices
        self.lines: list[int] = []
        self.queries: list[str] = []
        self._exact, self._ranking = exact, ranking
        self._place = f"{source.name}: the label column {quoted(name) if name else ''}".strip()
        self._texts: list[str] = []
        self._classes: set[str] = set()
        self._unlabelled: list[str] = []
        self._rows_in_file: int | None = None

    def add(
        self, line: int, text: str, query: str, n_features: int, keep_blank: bool = False
    ) -> bool:
        """Note one row, and say whether it is to be kept: it has a label, or `keep_blank`."""
        text = tidy(text)
        if is_missing_text(text, self._exact) and not keep_blank:
            self._unlabelled.append(str(line))
            return False
        if not self._ranking:
            self._add_class(text)
        elif query:
            self.queries.append(query)
        else:
            raise RefreduceError("bad-file", f"{self.source.name}, line {line}: no query id")
        self.lines.append(line)
        self._texts.append(text)
        if self._rows_in_file is None and len(self.lines) * n_features > _CELLS_BEFORE_COUNTING:
            self._rows_in_file = self.source.count_rows(MAX_CELLS // n_features + 2) - 1
        check_size(self.source.name, max(len(self.lines), self._rows_in_file or 0), n_features)
        return True

    def finish(self) -> None:
        """Refuse a file in which no row was kept, and report the rows that were not."""
        name, skipped = self.source.name, self._unlabelled
        if skipped and not self.lines:
            raise RefreduceError("bad-label", f"{self._place} is empty (see --label)")
        if not self.lines:
            raise RefreduceError("empty", f"{name} has no rows of data")
        if skipped:
            rows = counted(len(skipped), "row")
            self.notices.append(f"{name}: skipped {rows} with no label: line {listed(skipped)}")
        self.queries = unify_queries(self.queries, self._exact, self.notices)

    def as_classes(self, mark: str, categorical: bool) -> list[Label]:
        """Read training labels. Unless said to be `categorical`, they must look like classes."""
        texts = unify_spellings(self._place, self._texts, self._exact, self.notices)
        labels = read_labels([text or "" for text in texts], mark)
        if not categorical and (stray := _stray_word(self._texts)):
            cause = "is not a number, as the others are; if it is a class, name the column with"
            raise self._error_at(stray, "bad-label", f"{cause} --categorical")
        if not categorical and _look_like_measurements(labels):
            raise RefreduceError(
                "bad-label",
                f"{self._place} has {len(set(labels)):,} different values in {len(labels):,} rows, "
                "like an id or a measurement. Name the column of classes with --label; if these "
                "really are classes, name this column with --categorical",
            )
        return labels

    def like(self, known: Sequence[Label]) -> list[Label]:
        """Read a test file's labels in the way that the training file's, `known`, were read."""
        classes = set(known)
        spelling = CategoryReader(map(str, classes), self._exact)
        labels: dict[str, Label] = {}
        for text in dict.fromkeys(self._texts):
            if isinstance(known[0], str):
                labels[text] = spelling.read(text) or text
            elif (number := _number(re.sub(r"^0+(?=\d)", "", text.replace(",", ".")))) is not None:
                labels[text] = number
            else:
                raise self._error_at(
                    text, "bad-label", "is not a number, as the training labels are"
                )
        if unseen := [quoted(text) for text, label in labels.items() if label not in classes]:
            cause = f"no training row has {listed(unseen)}, so it is never predicted"
            self.notices.append(f"{self._place}: {cause}")
        return [labels[text] for text in self._texts]

    def as_relevance(self, mark: str | None, allow_unjudged: bool = False) -> list[Label]:
        """Read grades of zero or more. With `allow_unjudged`, a negative or missing one is 0."""
        texts = dict.fromkeys(self._texts)
        reader, grades = NumberReader(mark, ",", texts), {}
        for text in texts:
            try:
                grade = reader.read(text)
            except RefreduceError as error:
                cause = error.message.removeprefix(quoted(text)).strip()
                raise self._error_at(text, error.code, cause) from None
            if grade is None or grade < 0:
                if not allow_unjudged:
                    cause = "is missing" if grade is None else "is negative"
                    hint = "write 0 if the item is not relevant"
                    raise self._error_at(text, "bad-value", f"{cause}; {hint}")
                grade = 0.0
            grades[text] = grade
        return [grades[text] for text in self._texts]

    def _add_class(self, text: str) -> None:
        self._classes.add(text)
        if len(self._classes) > MAX_CLASSES:
            raise RefreduceError(
                "too-large",
                f"{self._place} has more than {MAX_CLASSES:,} different values, the limit on "
                "classes; if it is an id or a measurement, name the column of classes with --label",
            )

    def _error_at(self, text: str, code: str, cause: str) -> RefreduceError:
        place = f"{self.source.name}, line {self.lines[self._texts.index(text)]}"
        kind = "relevance" if self._ranking else "label"
        return RefreduceError(code, f"{place}: the {kind} {quoted(text)} {cause}")


def _stray_word(texts: Sequence[str]) -> str | None:
    """A word among numbers that is too rare to be a class: in one row, or in one of a hundred."""
    counts = Counter(texts)
    words = [text for text in counts if not is_number(text)]
    rare = sum(counts[word] for word in words) <= max(1, len(texts) / 100)
    return (
        words[0] if words and rare and len(texts) >= 10 and len(counts) - len(words) > 1 else None
    )


def _look_like_measurements(labels: Sequence[Label]) -> bool:
    """Many values that are fractions, or rare and scattered, or nearly all different."""
    classes = set(labels)
    if len(classes) <= _FEW_CLASSES:
        return False
    numbers = [label for label in classes if not isinstance(label, str)]
    scattered = bool(numbers) and max(numbers) - min(numbers) > 2 * len(numbers)
    return isinstance(labels[0], float) or len(labels) / len(classes) < (5 if scattered else 2)


def _number(text: str) -> int | float | None:
    if not _NUMBER.fullmatch(text) or abs(float(text)) >= 2**53:
        return None
    return int(float(text)) if float(text).is_integer() else float(text)
