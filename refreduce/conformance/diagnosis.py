"""Group failures by cause."""

from __future__ import annotations

from .results import Group, Report, Trial


def diagnose(report: Report) -> list[Group]:
    groups: dict[tuple[str, str], list[Trial]] = {}
    for trial in report.failures:
        groups.setdefault((trial.case.op, trial.complaint), []).append(trial)
    return [Group(failures) for failures in groups.values()]
