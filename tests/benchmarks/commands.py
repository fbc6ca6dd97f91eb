"""Every command, as a whole process, on a small and a large input."""

import csv
import re
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.timing import clouds, duration, heading, megabytes, process, row

COMMANDS = """
--version
codes dense 26
evaluate iris
evaluate DATA/vehicle.csv
evaluate DATA/digits.csv
evaluate DATA/letter.csv --label lettr
fit glass -o TMP/glass.json
fit TMP/10000-rows.csv -o TMP/rows.json
fit TMP/100000-rows.csv -o TMP/rows.json
fit TMP/300-features.csv -o TMP/wide.json
fit TMP/100-classes.csv --method ovo --learner svc -o TMP/pairs.json
predict TMP/glass.json glass
predict TMP/rows.json TMP/10000-rows.csv
predict TMP/rows.json TMP/100000-rows.csv
explain TMP/glass.json glass --row 1
explain TMP/pairs.json TMP/100-classes.csv --row 1
report blobs -o TMP/report.html
report DATA/vehicle.csv -o TMP/report.html
rank order 2 1 6 -1 0.5
rank fit DATA/rank-train.svm -o TMP/ranker.json
rank evaluate TMP/ranker.json DATA/rank-test.svm
check -- PYTHON -m refreduce serve
"""
FILES = {
    "10000-rows": (10_000, 10, 3),
    "100000-rows": (100_000, 10, 3),
    "300-features": (1000, 300, 4),
    "100-classes": (2000, 20, 100),
}


def run(folder):
    heading("Commands", "`refreduce` …", "Time", "Peak memory")
    with tempfile.TemporaryDirectory() as scratch:
        for name, shape in FILES.items():
            _write(Path(scratch, f"{name}.csv"), *clouds(*shape, unscaled=True))
        places = {"DATA": str(folder), "TMP": scratch, "PYTHON": sys.executable}
        for command in COMMANDS.strip().splitlines():
            words = [re.sub("|".join(places), lambda m: places[m[0]], w) for w in command.split()]
            seconds, size = process("-m", "refreduce", *words)
            shown = re.sub("DATA/|TMP/", "", command).replace("PYTHON", "python")
            row(f"`{shown}`", duration(seconds), megabytes(size))


def _write(path, X, y):
    with open(path, "w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*(f"x{j}" for j in range(len(X[0]))), "class"])
        writer.writerows([*(f"{x:.6g}" for x in features), f"c{k}"] for features, k in zip(X, y))
