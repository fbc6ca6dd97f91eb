"""Run the oracle on a part of a peer, and tell its faults from its conventions and its rounding."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any, NamedTuple

from ..cases import fit_to
from ..comparison import judge
from ..diagnosis import diagnose
from ..link import Link
from ..operations import OPERATIONS
from ..results import Report, Trial
from ..runner import check
from . import Part

_START = (
    "import sys; sys.path[0] = sys.argv[1]; from refreduce.cli.main import main; main(sys.argv[2:])"
)


class Survey(NamedTuple):
    """The failures left in `report` are faults. The others are in `ties` and `rounding`."""

    part: Part
    report: Report
    ties: list[Trial]
    rounding: list[Trial]

    @property
    def options(self) -> dict[str, Any]:
        """The options that the part must be given, since it does not take their default."""
        return {
            name: values[0]
            for op, taken in self.report.declared.operations.items()
            for name, values in taken.items()
            if name in ("zero", "tie_break", "ties", "outputs", "decoding", "loss", "gain")
            and OPERATIONS[op].options[name][0] not in values
        }

    @property
    def verdict(self) -> str:
        if self.report.problems:
            return "not checked"
        if self.report.failures:
            return "at fault"
        return "another convention" if self.ties or self.options else "conforms"


def survey(part: Part, in_process: bool = False, **options: Any) -> Survey:
    """The options are those of `check`. Only separate processes show a dependence on hash order."""
    serve = ["peers", "--serve", part.name]
    command = [sys.executable, "-c", _START, str(Path(__file__).parents[3]), *serve]
    report = check(part.port if in_process else command, **{"examples": 0, **options})
    report.command = ["refreduce", *serve]
    found = Survey(part, report, [], [])
    for number, trial in enumerate(report.trials):
        if trial.complaint and "result" in trial.reply and not trial.case.id.startswith("repeat/"):
            if part.own_ties and _differs_only_in_ties(trial):
                found.ties.append(trial)
            elif _is_rounding(trial, found):
                found.rounding.append(trial)
            else:
                continue
            report.trials[number] = trial._replace(complaint="")
    report.groups = diagnose(report)
    return found


def _is_rounding(trial: Trial, found: Survey) -> bool:
    """Whether the relaxed profile passes the case, or leaves it out for its range."""
    if trial.level not in ("decisions", "measures"):  # its bounds on training would hide faults
        return False
    case = fit_to(found.report.declared._replace(profile="relaxed"), trial.case)
    if case is None:
        return True
    same = case.args == trial.case.args
    reply = trial.reply if same else Link(found.part.port, 0).ask(case.op, case.args)
    return not judge(case.op, case.args, case.expected(), reply, relaxed=True)


def _differs_only_in_ties(trial: Trial) -> bool:
    """Whether the reply is right under some way of breaking ties."""
    wanted, got = trial.expected["result"], trial.reply["result"]
    if "order" in got:
        scores = trial.case.args["scores"]
        pairs = zip(got["order"], wanted["order"])
        same_items = sorted(got["order"]) == sorted(wanted["order"])
        return same_items and all(scores[a] == scores[b] for a, b in pairs)
    if "winner" in got:
        return got["winner"] in wanted["tied"]
    rows = zip(got["predictions"], wanted["scores"])
    return all(dict(zip(wanted["classes"], row)).get(label) == max(row) for label, row in rows)
