"""A code matrix in a file: one line per class, or JSON."""

from __future__ import annotations

import json
import re

from ..spec.codes import check_code, check_size
from ..spec.errors import MAX_CODE_ENTRIES, RefreduceError
from .numerals import parse_number
from .sources import Source, open_source
from .texts import quoted

_SIGNS = {"+": 1.0, "-": -1.0, "−": -1.0, "0": 0.0}


def read_code(path: str, encoding: str = "utf-8-sig") -> list[list[int]]:
    """Read rows such as `1,-1,0`, `+1 -1 0` or `+-0`, or what `refreduce codes --json` prints."""
    source = open_source(path, encoding)
    is_json = "".join(source.head).lstrip().startswith(("[", "{"))
    rows = _json_rows(source) if is_json else _text_rows(source)
    try:
        return check_code(rows)
    except RefreduceError as error:
        raise RefreduceError(error.code, f"{source.name}: {error.message}") from None


def _text_rows(source: Source) -> list[list[float]]:
    rows: list[list[float]] = []
    for number, line in enumerate(source.lines, 1):
        entries = re.findall(r'[^\s,;"]+', line.partition("#")[0])
        if len(entries) == 1 and set(entries[0]) <= set(_SIGNS):
            entries = list(entries[0])
        if entries:
            check_size(len(rows) + 1, len(entries))
            rows.append([_entry(f"{source.name}, line {number}", entry) for entry in entries])
    return rows


def _entry(place: str, text: str) -> float:
    value = _SIGNS.get(text, parse_number(text, "."))
    if value is None or value not in (-1, 0, 1):
        raise RefreduceError(
            "bad-code",
            f"{place}: {quoted(text)} is not -1, 0 or +1. A code file has one line per class, in "
            "the classes' sorted order, and no names",
        )
    return value


def _json_rows(source: Source) -> object:
    lines, entries = [], 0
    for line in source.lines:
        lines.append(line)
        entries += line.count(",")
        if entries > 2 * MAX_CODE_ENTRIES:
            message = f"{source.name} has more than the limit of {MAX_CODE_ENTRIES:,} entries"
            raise RefreduceError("too-large", message)
    try:
        value = json.loads("".join(lines))
    except (ValueError, RecursionError) as error:
        raise RefreduceError("bad-file", f"{source.name} is not valid JSON: {error}") from None
    return value.get("code") if isinstance(value, dict) else value
