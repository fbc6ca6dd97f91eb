"""Time refreduce, and print the tables of docs/performance.md."""

import argparse
import os
import platform
from importlib import import_module

PARTS = ("versus", "limit", "growth", "commands")

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"  # before any peer is imported

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("folder", help="holds vehicle.csv, letter.csv, digits.csv and rank-*.svm")
    parser.add_argument(
        "--only", nargs="+", choices=PARTS, default=PARTS, help="versus needs peers"
    )
    args = parser.parse_args()
    print(platform.python_implementation(), platform.python_version(), platform.machine())
    for part in args.only:
        import_module(f"tests.benchmarks.{part}").run(args.folder)
