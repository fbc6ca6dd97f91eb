"""Measure the figures of docs/oracle.md that take too long for the test suite.

python -m tests.conformance.figures mistakes|alarms
"""

import shutil
import sys
from pathlib import Path

from refreduce.conformance import REFERENCE, Port, check
from refreduce.conformance.diagnosis import answer_with
from refreduce.conformance.mistakes import MISTAKES

PORTS = Path(__file__).parents[1] / "ports"


def port_with(mistake):
    port = Port(REFERENCE.operations, name=mistake.id, refusals=True, types=True)
    port.answer = lambda op, args: (
        {"result": port.hello} if op == "hello" else answer_with(mistake, op, args)
    )
    return port


def mistakes(names):
    named, chosen = 0, [one for one in MISTAKES if one.id in names or not names]
    for mistake in chosen:
        report = check(port_with(mistake), examples=0)
        causes = {}
        for group in report.groups:
            causes[group.mistake] = causes.get(group.mistake, 0) + len(group.failures)
        named += list(causes) == [mistake.id]
        print(f"{mistake.id:28}{report.seconds:5.1f} s  {causes}", flush=True)
    print(f"{named} of {len(chosen)} caught, with every failure put down to the right mistake")


def alarms(_):
    ports = {
        "reference": [sys.executable, "-m", "refreduce", "serve"],
        "JavaScript": [shutil.which("node"), str(PORTS / "javascript" / "main.mjs")],
        "NumPy binary32": [sys.executable, str(PORTS / "binary32_port.py")],
    }
    for name, command in ports.items():
        reports = [check(command)]  # only the search depends on the seed
        reports += [check(command, only=["search", "law"], seed=seed) for seed in range(1, 20)]
        print(*(report for report in reports if not report.ok), sep="\n")
        cases, failed = (
            sum(len(getattr(r, of)) for r in reports) for of in ("checked", "failures")
        )
        print(f"{name}: {failed} false alarms in {cases:,} cases, 20 seeds", flush=True)


if __name__ == "__main__":
    {"mistakes": mistakes, "alarms": alarms}[sys.argv[1]](sys.argv[2:])
