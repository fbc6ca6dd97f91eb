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
    merge_spellings: bool = False  # "Male" is "male", however common both are
    missing_label: Sequence[str] = ()  # words that stand for "no label"
    keep: Sequence[str] = ()  # columns that are features, although they number the rows
    quotes: str | None = None  # "csv", or "plain" if a quote is a character like any other
    odd_rows: str | None = None  # "skip" or "keep" what may be a comment, totals or padding


DEFAULTS = ReadOptions()
