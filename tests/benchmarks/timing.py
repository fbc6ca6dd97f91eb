"""Clocks, memory gauges, made-up data and the table that the benchmarks print."""

import gc
import math
import os
import random
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
# A child's peak memory starts from its parent's, so a small launcher stands between.
LAUNCHER = """
import os, sys, time
start = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
command = [sys.executable, *sys.argv[1:]]
child = os.posix_spawn(sys.executable, command, os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - start, usage.ru_maxrss)
sys.exit(status != 0)
"""


def race(*runners, clock=time.process_time, budget=1.0):
    """The best time of each runner. They take turns: twice, and on until the budget is spent."""
    best, began, rounds = [math.inf] * len(runners), time.perf_counter(), 0
    while rounds < 2 or time.perf_counter() - began < budget:
        for i, run in enumerate(runners):
            start = clock()
            run()
            best[i] = min(best[i], clock() - start)
        rounds += 1
        if max(best) > 5:
            break
    return best


def peak_bytes(run):
    """The most memory that Python held for `run`. CPython only."""
    import tracemalloc

    gc.collect()
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def process(*arguments, repeats=3):
    """The best wall time and the peak resident bytes of `python ARGUMENTS`."""
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    runs = []
    while len(runs) < repeats and (not runs or runs[0][0] < 3):
        command = [sys.executable, "-S", "-c", LAUNCHER, *map(str, arguments)]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"{arguments} failed:\n{done.stderr}")
        seconds, size = done.stdout.split()
        runs.append((float(seconds), int(size) * (1 if sys.platform == "darwin" else 1024)))
    return min(runs)


def clouds(n_rows, n_features, n_classes, unscaled=False):
    """Overlapping Gaussian classes. If unscaled, the features' units run from 0.01 to 10,000."""
    rng = random.Random(n_features * 1000 + n_classes)
    spread = 3 / math.sqrt(n_features)
    centres = [[rng.gauss(0, spread) for _ in range(n_features)] for _ in range(n_classes)]
    units = [10.0 ** (j % 7 - 2) if unscaled else 1.0 for j in range(n_features)]
    y = [i % n_classes for i in range(n_rows)]
    return [[rng.gauss(c + 3 * unscaled, 1) * u for c, u in zip(centres[k], units)] for k in y], y


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)):
        if seconds >= size or unit == "ns":
            return f"{seconds / size:.3g} {unit}"


def megabytes(size):
    return f"{size / 1e6:.3g} MB"


def ratio(ours, theirs):
    times = max(ours, theirs) / min(ours, theirs)
    return f"{times:.{0 if times >= 20 else 1}f}× {'faster' if ours < theirs else 'slower'}"


def heading(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
