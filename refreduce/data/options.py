"""What a user can say about a file where the file itself leaves a doubt."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


class ReadOptions(NamedTuple):
    """One field per command-line option. A column is given by name, or by number from 1."""

    label: str | None = None  # by default the last column
    ignore: Sequence[str] = ()
    categorical: Sequence[str] = ()  # columns whose numbers are names of categories
    query: str | None = None  # the column that groups rows for ranking
    encoding: str = "utf-8-sig"
    format: str | None = None  # "table" or "svmlight"
    separator: str | None = None
    decimal: str | None = None  # "." or ","
    header: int | None = None  # the line of the column names; 0 if there is none
    exact_text: bool = False  # "NA" is a category, and "Male" differs from "male"


DEFAULTS = ReadOptions()
