"""The label column: numbers or text, and whether it can be a column of classes at all."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Union

from ..spec.errors import MAX_CLASSES, RefreduceError
from .texts import CategoryReader, listed, quoted

Label = Union[int, float, str]

_NUMBER = re.compile(r"[-+]?((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_FEW_CLASSES = 20


def read_labels(texts: Sequence[str], mark: str | None = ".") -> list[Label]:
    """Make the labels numbers if all are numbers and nothing is lost by it.

    >>> read_labels(["1", "+2", "1.0"]), read_labels(["1", "01"]), read_labels(["1.1", "1.10"])
    ([1, 2, 1], ['1', '01'], ['1.1', '1.10'])
    """
    numbers = {text: _number(text.replace(mark or ".", ".")) for text in set(texts)}
    fractions = [number for number in numbers.values() if isinstance(number, float)]
    if None in numbers.values() or len(set(fractions)) < len(fractions):
        return list(texts)
    kind = float if fractions else int
    return [kind(numbers[text] or 0) for text in texts]


def match_labels(
    place: str, texts: Sequence[str], known: Sequence[Label], exact: bool, notices: list[str]
) -> list[Label]:
    """Read a test file's labels in the way that the training file's, `known`, were read."""
    classes = set(known)
    spelling = CategoryReader(map(str, classes), exact)
    labels: dict[str, Label] = {}
    for text in dict.fromkeys(texts):
        if isinstance(known[0], str):
            labels[text] = spelling.read(text) or text
        elif (number := _number(text.replace(",", "."))) is not None:
            labels[text] = number
        else:
            raise RefreduceError(
                "bad-label", f"{place} has {quoted(text)}, but the training labels are numbers"
            )
    unseen = [quoted(text) for text, label in labels.items() if label not in classes]
    if unseen:
        notices.append(f"{place}: no training row has {listed(unseen)}, so it is never predicted")
    return [labels[text] for text in texts]


def check_class_count(place: str, n_classes: int) -> None:
    """Refuse more classes than the limit."""
    if n_classes > MAX_CLASSES:
        raise RefreduceError(
            "too-large",
            f"{place} has more than {MAX_CLASSES:,} different values, the limit on classes; "
            "if it is an id or a measurement, name the column of classes with --label",
        )


def check_classes(place: str, labels: Sequence[Label]) -> None:
    """Refuse labels that look like ids or measurements, before they become a learner each."""
    classes = set(labels)
    if len(classes) <= _FEW_CLASSES:
        return
    numbers = [label for label in classes if not isinstance(label, str)]
    scattered = bool(numbers) and max(numbers) - min(numbers) > 2 * len(numbers)
    rows_per_class = len(labels) / len(classes)
    if isinstance(labels[0], float) or rows_per_class < (5 if scattered else 2):
        raise RefreduceError(
            "bad-label",
            f"{place} has {len(classes):,} different values in {len(labels):,} rows, like an id or "
            "a measurement. Name the column of classes with --label; if these really are "
            "classes, name this column with --categorical",
        )


def _number(text: str) -> int | float | None:
    if not _NUMBER.fullmatch(text) or abs(float(text)) >= 2**53:
        return None
    return int(float(text)) if float(text).is_integer() else float(text)
