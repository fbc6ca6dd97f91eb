"""Text cells and column names: which spellings mean the same, and which mean "missing"."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from ..spec.errors import RefreduceError

MISSING = frozenset({"", "n/a", "#n/a", "<na>", "nan", "null", "?", "\\n"})


def tidy(text: str) -> str:
    """Drop the spaces around a text and compose its accents."""
    return unicodedata.normalize("NFC", text.strip())


def is_missing_text(text: str, exact: bool = False) -> bool:
    """Say whether a tidy text stands for "no value". "Na" and "None" are ordinary categories."""
    return not text or (not exact and (text == "NA" or text.lower() in MISSING))


def unify_spellings(
    place: str, cells: Sequence[str], exact: bool, notices: list[str]
) -> list[str | None]:
    """Tidy a column of text, and spell each category in the way that is most frequent there.

    >>> unify_spellings("sex", ["male", " Male.", "male", "NA", "a", "A"], False, [])
    ['male', 'male', 'male', None, 'a', 'A']
    """
    usual: dict[str, str] = {}
    spelling: dict[str, str | None] = {}
    merged = []
    for cell, _ in Counter(cells).most_common():
        text = tidy(cell)
        if is_missing_text(text, exact):
            spelling[cell] = None
            continue
        spelling[cell] = usual.setdefault(text if exact else _spelling_key(text), text)
        if spelling[cell] != text:
            merged.append(f"{quoted(text)} as {spelling[cell]!r}")
    if merged:
        notices.append(f"{place}: read {listed(merged)} (--exact-text keeps them apart)")
    letters = Counter(text.lower() for text in usual.values())
    twins = [quoted(text) for text in usual.values() if letters[text.lower()] > 1]
    if twins and not exact:
        notices.append(f"{place}: {listed(twins)} differ only in letter case and are kept apart")
    return [spelling[cell] for cell in cells]


def unify_queries(queries: Sequence[str], exact: bool, notices: list[str]) -> list[str]:
    """Like `unify_spellings`, for query ids: "null" is a query like any other."""
    unified = unify_spellings("query ids", queries, exact, notices)
    return [text or query for text, query in zip(unified, queries)]


class CategoryReader:
    """Reads new cells of a text column whose categories are known, in their known spelling."""

    def __init__(self, levels: Iterable[str], exact: bool = False) -> None:
        self._levels = set(levels)
        self._exact = exact
        keys = {level: _spelling_key(level) for level in self._levels}
        uses = Counter(keys.values())
        self._by_key = {key: level for level, key in keys.items() if uses[key] == 1 and not exact}

    def read(self, cell: str) -> str | None:
        if cell in self._levels:
            return cell
        text = tidy(cell)
        if text not in self._levels and is_missing_text(text, self._exact):
            return None
        return self._by_key.get(_spelling_key(text), text)


def match_names(wanted: Sequence[str], names: Sequence[str]) -> list[int | None]:
    """Find each wanted name: as it is, or else, if that leaves no doubt, in another spelling.

    >>> match_names(["petal_width", "x", "y"], ["x", "Petal Width"])
    [1, 0, None]
    """
    exact = {name: position for position, name in enumerate(names)}
    taken = set(wanted)
    loose: dict[str, list[int]] = {}
    for position, name in enumerate(names):
        if name not in taken:
            loose.setdefault(name_key(name), []).append(position)
    claims = Counter(name_key(name) for name in wanted if name not in exact)

    def find_loosely(key: str) -> int | None:
        return loose[key][0] if len(loose.get(key, ())) == 1 and claims[key] == 1 else None

    return [exact[name] if name in exact else find_loosely(name_key(name)) for name in wanted]


def require_names(place: str, wanted: Sequence[str], names: Sequence[str]) -> list[int]:
    """Like `match_names`, but a name that is not found is an error."""
    positions = match_names(wanted, names)
    absent = [quoted(name) for name, position in zip(wanted, positions) if position is None]
    if absent:
        raise RefreduceError(
            "bad-column",
            f"{place} has no column {listed(absent)}; it has {listed(map(quoted, names), 12)}",
        )
    return [position for position in positions if position is not None]


def name_key(name: str) -> str:
    """Reduce a column name to what its spellings share."""
    return re.sub(r"[\s_.-]+", "", unicodedata.normalize("NFKC", name).casefold())


def quoted(text: str) -> str:
    """Quote a user's text for a message, cut short if it is long."""
    text = text.strip()
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listed(items: Iterable[str], most: int = 5) -> str:
    """Join a few items for a message, and count the rest."""
    items = list(items)
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if items[most:] else "")


def counted(count: int, noun: str) -> str:
    """Spell a count with its noun: "1 row", "2 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def is_named(value: Any) -> bool:
    """Say whether this is a pandas table or row whose columns have names."""
    if not (hasattr(value, "to_numpy") and hasattr(value, "keys")):
        return False
    return any(isinstance(key, str) for key in value.keys())  # noqa: SIM118


def _spelling_key(text: str) -> str:
    key = " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")
    return key if len(set(key)) > 1 else text  # in "a", "A" and "Aa", letter case is the meaning
