"""Fit binary problems one after another, and collect the margins that calibrate them.

A learner's margins on its own training rows are too good: an SVC with a large C puts all of them
at 1 or more. So it is refitted without some of the rows, and asked about those.
"""

from __future__ import annotations

import math
from collections.abc import Generator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ..learners.kernel import Expansion
from ..learners.linear import Rows
from ..spec.classes import Problem, hold_out
from ..spec.decisions import Rule
from ..spec.probabilities import calibration_sample
from ..spec.reduction import binary_problems, count_problems
from .binary import SVC, Perceptron

HELD_OUT_SHARE = 1 / 3
FEWEST_ROWS = 30  # a third of fewer is too few to fit a slope to
MOST_REFITS = 32  # of the binary problems; one slope serves all of them
MOST_MARGINS = 2_000  # from all refits; enough to fix the slope to a few percent
ROUGH_TOL = 0.5  # gives a refitted SVC's slope as well as a tight one does, in far fewer steps


class Job(NamedTuple):
    learner: Any
    rule: Rule
    rows: Rows
    y: list[int]
    calibrated: bool  # whether the learner needs a slope, having no probabilities of its own


class Fitted(NamedTuple):
    model: Any
    converged: bool
    products: list[float]  # sign × margin, for the slope


Results = Generator[tuple[int, Fitted], None, None]  # each with its problem's number


def fit_share(job: Job, share: range) -> Results:
    """Fit these problems. What each gives does not depend on which others are in the share."""
    total = count_problems(job.rule)
    unfitted = _unfitted_products(job, share)  # first, so that one kernel cache is held at a time
    teacher = _Teacher(job.learner, job.rows)
    problems = binary_problems(job.rule, job.y, slice(share.start, share.stop, share.step))
    for b, problem in zip(share, problems):
        model, converged = teacher.train(problem)
        products = unfitted.get(b, [])
        if job.calibrated and b not in unfitted:
            sample = calibration_sample(len(problem.signs), total)
            products = teacher.products(model, _part(problem, sample))
        yield b, Fitted(model, converged, products)


def _unfitted_products(job: Job, share: range) -> dict[int, list[float]]:
    """Those of each problem that is not calibrated on its own training rows."""
    if not job.calibrated or type(job.learner) is Perceptron or len(job.rows) < FEWEST_ROWS:
        return {}
    total = count_problems(job.rule)
    refitted = range(0, total, math.ceil(total / MOST_REFITS))
    teacher = _Teacher(_rough(job.learner), job.rows)
    products: dict[int, list[float]] = {b: [] for b in share if b not in refitted}
    for b in (b for b in share if b in refitted):
        (problem,) = binary_problems(job.rule, job.y, slice(b, b + 1))
        # Problems on the same rows hold out the same ones. Others draw afresh, to steady the mean.
        classes = [job.y[p] for p in problem.positions]
        held = hold_out(classes, HELD_OUT_SHARE, seed=sum(problem.positions))
        if held:
            kept = sorted(set(range(len(classes))).difference(held))
            asked = _spread(held, MOST_MARGINS // len(refitted))
            # An outside learner may need more rows. Any other fault recurs in the real fit.
            with suppress(ValueError):
                model, _ = teacher.train(_part(problem, kept))
                products[b] = teacher.products(model, _part(problem, asked))
    return products


class _Teacher:
    """Trains a learner on problems. Those on the same rows share a kernel cache, for one."""

    def __init__(self, learner: Any, rows: Rows) -> None:
        self.learner, self.rows = learner, rows
        self._positions: Sequence[int] = ()

    def train(self, problem: Problem) -> tuple[Any, bool]:
        if problem.positions != self._positions:
            self._train = self.learner._trainer([self.rows[p] for p in problem.positions])
            self._positions = problem.positions
        model, converged = self._train(problem.signs)
        if isinstance(model, Expansion):
            model = model._replace(support=[problem.positions[i] for i in model.support])
        return model, converged

    def products(self, model: Any, problem: Problem) -> list[float]:
        bank = self.learner._bank_of([model], self.rows)
        margins = bank.margins([self.rows[p] for p in problem.positions])
        return [sign * margin for sign, (margin,) in zip(problem.signs, margins)]


def _part(problem: Problem, places: Sequence[int]) -> Problem:
    return Problem([problem.positions[i] for i in places], [problem.signs[i] for i in places])


def _spread(places: list[int], most: int) -> list[int]:
    count = min(len(places), most)
    return [places[i * len(places) // count] for i in range(count)]


def _rough(learner: Any) -> Any:
    return learner._unfitted(tol=max(learner.tol, ROUGH_TOL)) if type(learner) is SVC else learner
