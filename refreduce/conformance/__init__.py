"""The oracle: says whether a port follows SPEC.md, and if not, why.

`strategies` and `laws` need Hypothesis. The rest loads when it is first used, so that an adapter,
which needs only `Port`, starts quickly.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .port import Port, Skip

if TYPE_CHECKING:
    from .reference import REFERENCE
    from .results import Report
    from .runner import check

__all__ = ["REFERENCE", "Port", "Report", "Skip", "check"]
_MODULES = {"REFERENCE": "reference", "Report": "results", "check": "runner"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
