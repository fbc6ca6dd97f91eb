"""Refusals: their codes, and the limits past which input is refused."""

from __future__ import annotations

CODES = (
    "empty",
    "ragged",
    "not-a-number",
    "non-finite",
    "length-mismatch",
    "bad-label",
    "one-class",
    "unknown-option",
    "bad-value",
    "bad-code",
    "too-large",
    "overflow",
    "tie",
    "no-pairs",
    "not-fitted",
    "bad-learner",
    "bad-model",
    "bad-file",
    "bad-column",
    "worker-failed",
)

MAX_CLASSES = 1_000
MAX_PROBLEMS = 50_000
MAX_CODE_ENTRIES = 5_000_000
MAX_FEATURES = 100_000


class RefreduceError(ValueError):
    """Bad input. `code` is one of SPEC.md's error codes; `message` gives the place and cause."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.message} [{self.code}]"


class ConvergenceWarning(UserWarning):
    """A learner stopped short of its tolerance."""
