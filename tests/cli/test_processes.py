"""A long fit can be watched and stopped, and leaves no process behind."""

import os
import random
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
ROOT = Path(__file__).parents[2]
PATIENCE = 30  # seconds; the fits would take many minutes


@pytest.fixture
def start_fit(tmp_path):
    rng, started = random.Random(0), []
    rows = [f"{rng.random()},{rng.random()},{rng.choice('ab')}\n" for _ in range(10_000)]
    (tmp_path / "noise.csv").write_text("x,y,class\n" + "".join(rows))

    def start(*options, stderr=subprocess.PIPE):
        command = ["fit", "noise.csv", "-o", "m.json", "--learner", "svc", "--C", "1e6", *options]
        process = subprocess.Popen(
            [sys.executable, "-m", "refreduce", *command],
            cwd=tmp_path,
            env={**os.environ, "PYTHONPATH": str(ROOT)},
            stderr=stderr,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        started.append(process)
        return process

    yield start
    for process in started:
        if members(process):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


def members(process):
    """The CPU ticks of each live process in its group."""
    found = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            fields = path.read_text().rpartition(")")[2].split()
        except OSError:
            continue
        if int(fields[2]) == process.pid and fields[0] != "Z":
            found[int(path.parent.name)] = int(fields[11])
    return found


def busy_workers(process):
    return [pid for pid, ticks in members(process).items() if pid != process.pid and ticks > 30]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL])
def test_a_signal_stops_the_fit_and_its_workers(start_fit, stop, tmp_path):
    process = start_fit("--jobs", "2")
    wait_until(lambda: len(busy_workers(process)) == 2)
    (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)  # Ctrl-C reaches them all
    _, errors = process.communicate(timeout=PATIENCE)
    wait_until(lambda: not members(process))
    assert process.returncode == (-stop if stop == signal.SIGKILL else 128 + stop)
    assert b"Traceback" not in errors and os.listdir(tmp_path) == ["noise.csv"]


def test_a_killed_worker_ends_the_fit_with_the_cause(start_fit):
    process = start_fit("--jobs", "2")
    wait_until(lambda: len(busy_workers(process)) == 2)
    os.kill(max(busy_workers(process)), signal.SIGKILL)
    _, errors = process.communicate(timeout=PATIENCE)
    assert process.returncode == 2 and b"signal 9" in errors and b"[worker-failed]" in errors
    wait_until(lambda: not members(process))


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_one_long_binary_problem_shows_progress_on_a_terminal(start_fit, jobs):
    screen, terminal = os.openpty()
    start_fit("--jobs", jobs, stderr=terminal)
    shown = b""
    while b"training binary learners" not in shown:
        assert select.select([screen], [], [], PATIENCE)[0]
        shown += os.read(screen, 1000)
    assert b" of 2" not in shown
    os.close(screen)
    os.close(terminal)
