"""Results on standard output; notices and progress on standard error."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from ..data.writing import terminal_text

_QUIET_SECONDS = 1.0
_REFRESH_SECONDS = 0.1

_shown = ""  # the line of progress that is on the terminal
_notices: list[str] = []  # those given so far, for --json


def say(text: str) -> None:
    """Write one line to standard error. If that is closed or full, the results still matter."""
    if sys.stderr is not None:
        with suppress(OSError):
            _show("")
            print(terminal_text(text), file=sys.stderr, flush=True)


def notice(text: str) -> None:
    """Tell the user of something that was assumed, skipped or filled."""
    _notices.append(text)
    say(f"note: {text}")


def given_notices() -> list[str]:
    """The different notices that this command has given."""
    return list(dict.fromkeys(_notices))


def forget_notices() -> None:
    """Start a command with no notices."""
    _notices.clear()


def show_notices(texts: Iterable[str]) -> None:
    """Give each different notice once."""
    for text in texts:
        if text not in _notices:
            notice(text)


def print_json(value: dict[str, Any], indent: int | None = 2) -> None:
    """Print the result of a command that was given --json, with its notices."""
    import json

    print(json.dumps({**value, "notices": given_notices()}, indent=indent, allow_nan=False))


def print_table(rows: Sequence[Sequence[object]]) -> None:
    """Print aligned columns: the first to the left, the others to the right."""
    cells = [[terminal_text(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    for first, *others in cells:
        aligned = [cell.rjust(width) for cell, width in zip(others, widths[1:])]
        print("  ".join([first.ljust(widths[0]), *aligned]).rstrip())


@contextmanager
def progress(task: str) -> Iterator[Callable[[int, int], None]]:
    """Give a `progress(done, total)` callback that shows a long task on a terminal."""
    due = time.monotonic() + _QUIET_SECONDS
    on_terminal = sys.stderr is not None and sys.stderr.isatty()

    def update(done: int, total: int) -> None:
        nonlocal due
        if on_terminal and time.monotonic() >= due:
            due = time.monotonic() + _REFRESH_SECONDS
            _show(f"{task}: {done:,} of {total:,}")

    try:
        yield update
    finally:
        _show("")


def _show(text: str) -> None:
    global _shown
    if text or _shown:
        print(f"\r{' ' * len(_shown)}\r{text}", end="", file=sys.stderr, flush=True)
        _shown = text
