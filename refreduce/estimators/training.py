"""Fit the binary problems of a reduction, here or on other cores and machines."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..learners.kernel import Expansion
from ..learners.linear import Rows
from ..spec.decisions import Rule
from ..spec.errors import RefreduceError
from ..spec.inputs import check_whole
from ..spec.probabilities import calibration_sample
from ..spec.reduction import binary_problems, count_problems

Progress = Callable[[int, int], object]


class Fitted(NamedTuple):
    model: Any
    converged: bool
    sample: list[tuple[int, int]]  # the position and sign of each calibration row


class Job(NamedTuple):
    learner: Any
    rule: Rule
    rows: Rows
    y: list[int]


def fit_problems(job: Job, n_jobs: Any, executor: Any, progress: Progress | None) -> list[Fitted]:
    """Fit every problem. Each worker gets the data once, with its whole share of the problems."""
    total = count_problems(job.rule)
    workers = min(_count_workers(n_jobs, executor), total)
    if executor is None and workers == 1:
        return _fit_share(job, slice(None), progress)
    import pickle
    from concurrent.futures import ProcessPoolExecutor

    if executor is not None:
        return _fit_shares(job, workers, executor, progress)
    try:
        pickle.dumps(job.learner)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        message = f"n_jobs sends the learner to other processes, but it cannot be pickled: {error}"
        raise RefreduceError("bad-learner", message) from error
    with ProcessPoolExecutor(workers) as pool:
        return _fit_shares(job, workers, pool, progress)


def _fit_shares(job: Job, workers: int, executor: Any, progress: Progress | None) -> list[Fitted]:
    from concurrent.futures import BrokenExecutor

    fitted: list[Any] = [None] * count_problems(job.rule)
    shares = [slice(first, None, workers) for first in range(workers)]
    try:
        futures = [executor.submit(_Share(job, share)) for share in shares]
        for share, future in zip(shares, futures):
            fitted[share] = future.result()
            if progress:
                progress(len(fitted) - fitted.count(None), len(fitted))
    except Exception as error:
        if not isinstance(error, BrokenExecutor) and type(error).__name__ != "KilledWorker":
            raise
        message = f"a worker died during the fit, perhaps for lack of memory ({error})"
        raise RefreduceError("worker-failed", message) from error
    return fitted


class _Share:
    """One opaque task, so that a scheduler such as Dask's does not walk through every number."""

    def __init__(self, job: Job, share: slice) -> None:
        self.job, self.share = job, share

    def __call__(self) -> list[Fitted]:
        return _fit_share(self.job, self.share, None)


def _fit_share(job: Job, share: slice, progress: Progress | None) -> list[Fitted]:
    total = count_problems(job.rule)
    fitted: list[Fitted] = []
    trained_on: Sequence[int] = ()
    for positions, signs in binary_problems(job.rule, job.y, share):
        if positions != trained_on:  # problems on the same rows share a kernel cache, for one
            train, trained_on = job.learner._trainer([job.rows[p] for p in positions]), positions
        model, converged = train(signs)
        if isinstance(model, Expansion):
            model = model._replace(support=[positions[i] for i in model.support])
        sample = [(positions[i], signs[i]) for i in calibration_sample(len(signs), total)]
        fitted.append(Fitted(model, converged, sample))
        if progress:
            progress(len(fitted), total)
    return fitted


def _count_workers(n_jobs: Any, executor: Any) -> int:
    if executor is not None and (isinstance(executor, type) or not hasattr(executor, "submit")):
        message = f"executor is {executor!r:.80}, but must be a concurrent.futures.Executor"
        raise RefreduceError("bad-value", message)
    if n_jobs is None and executor is None:
        return 1
    if n_jobs is None or n_jobs == -1:
        return os.cpu_count() or 1
    return check_whole("n_jobs (-1 for every core)", n_jobs, 1)
