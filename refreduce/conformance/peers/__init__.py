"""Other libraries as ports. An adapter calls its library's own code, and translates only notation.

Each adapter imports its library and lists `PARTS`. This module needs none of them.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

from ...spec.errors import RefreduceError
from ...spec.inputs import check_option
from ..operations import OPERATIONS
from ..port import Port

PEERS = {  # and the library that each one imports
    **dict.fromkeys(["sklearn", "libsvm"], "sklearn"),
    **{name: name for name in ("river", "tuiml", "scipy", "numpy", "pytrec_eval")},
}


class Part(NamedTuple):
    """One feature of a peer. `own_ties` says that it promises none of SPEC.md's tie policies."""

    port: Port
    name: str
    title: str
    own_ties: bool


def part(
    name: str,
    title: str,
    operations: Mapping[str, Callable[..., Any]],
    own_ties: bool = False,
    **taken: Sequence[Any],
) -> Part:
    """Declare the values that a part takes of each argument, in every operation that has it."""
    options = {
        op: {key: taken[key] for key in OPERATIONS[op].arguments if key in taken}
        for op in operations
    }
    return Part(Port(operations, name=name, options=options), name, title, own_ties)


def is_installed(peer: str) -> bool:
    return find_spec(PEERS[peer]) is not None


def version(name: str) -> str:
    """The library behind a part, and its version."""
    library = PEERS[name.split("-")[0]]
    return f"{library} {import_module(library).__version__}"


def load(name: str) -> list[Part]:
    """The parts of a peer, such as "river", or one part, such as "river-ovo"."""
    peer = check_option("the peer", name.split("-")[0], PEERS)
    try:
        parts = {one.name: one for one in import_module(f"{__name__}.{peer}_parts").PARTS}
    except ImportError as error:
        message = f"{peer} cannot be used: {error}; the extra 'peers' installs it"
        raise RefreduceError("bad-value", message) from None
    return list(parts.values()) if name == peer else [parts[check_option("the part", name, parts)]]
