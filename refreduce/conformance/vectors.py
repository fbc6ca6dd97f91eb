"""The cases as plain JSON files, for ports whose tests cannot run Python."""

from __future__ import annotations

from collections.abc import Iterable

from .cases import Case
from .comparison import DECIDERS, by_optimum, leeways
from .wire import SPEC_VERSION, Message, encode


def vector_files(cases: Iterable[Case]) -> dict[str, str]:
    """The text of one file per level, by file name. docs/oracle.md describes the fields."""
    levels: dict[str, list[str]] = {}
    for case in cases:
        expected = case.expected()
        vector = {"id": case.id, "clause": case.clause, "catches": case.catches or None}
        reply = {"error": expected["error"]} if "error" in expected else expected
        tolerance = {"tolerance": _tolerance(case)} if "result" in expected else {}
        line = encode({**vector, "op": case.op, "args": case.args, **reply, **tolerance})
        levels.setdefault(case.level(expected), []).append(line)
    return {f"{level}.json": _document(level, lines) for level, lines in levels.items()}


def _document(level: str, lines: list[str]) -> str:
    cases = ",\n".join(lines)
    return f'{{"spec": {SPEC_VERSION}, "level": "{level}", "cases": [\n{cases}\n]}}\n'


def _tolerance(case: Case) -> float | None:
    """The share of max(1, |v|) by which a number may differ, or None if no one number says it."""
    op, args = case.op, case.args
    if by_optimum(op, args) or (op == "code_matrix" and args["design"] == "own"):
        return None
    if op in DECIDERS:
        (way,) = leeways(op, args, relaxed=False)
        near_tie = not way.firm and len(way.contenders) > 1
        return None if near_tie else way.evidence_slack(1.0)
    toleranced: Message = {"probabilities": 1e-9, "predict_model": 1e-9, "fit_predict": 1e-6}
    toleranced.update(calibration_slope=1e-6, dcg=1e-12, ndcg=1e-12)
    return float(toleranced.get(args["measure"] if op == "measure_queries" else op, 0))
