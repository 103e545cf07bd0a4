"""The one SGD loop, vectorised over independent runs."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sgdlln import _checks, optimizers
from sgdlln._checks import Array
from sgdlln.oracle import Oracle
from sgdlln.problems.base import Problem, require_problem
from sgdlln.result import Result, recorded_steps
from sgdlln.sampling import SCHEMES
from sgdlln.trackers import Tracker

DIVERGENCE_FACTOR = 1e8
# Samples are drawn for many steps at once, but few enough to stay in the processor's cache.
BLOCK_NUMBERS, BLOCK_STEPS = 2**15, 256


def simulate(
    problem: Problem,
    optimizer: optimizers.Optimizer,
    start: ArrayLike,
    steps: int = 1000,
    runs: int = 200,
    batch: int = 1,
    sampling: str = "replacement",
    seed: int = 0,
    *,
    record: ArrayLike | None = None,
    track: Mapping[str, Tracker] | None = None,
) -> Result:
    """Run `optimizer` on `problem` from `start`, `runs` times over.

    The samples depend on `seed`, `runs`, `batch` and `sampling`, but not on the optimizer, the
    start, `steps` or `record`: two optimizers under one seed see the same data.

    Parameters
    ----------
    problem : Problem
        What to minimize, such as ``LeastSquares(X, y)``.
    optimizer : Optimizer
        The update rule, such as ``SGD(0.1)``.
    start : array of shape (d,) or (runs, d)
        One point, or one for each run.
    steps, runs, batch : int
        The length of a run, the number of independent runs, and the samples in a step.
    sampling : {"replacement", "subset", "shuffle", "cyclic", "full"}
        Independent rows; a fresh batch of distinct rows; each epoch in a fresh order; the rows in
        order from row 0; or the true gradient, for which `batch` has no effect.
    seed : int
        Fixes the samples.
    record : "all", int or list of int, optional
        Every step, a number of evenly spaced steps, or the steps listed. By default at most 101
        are kept, and fewer when that would pass a million numbers.
    track : dict, optional
        Trackers by name, as in ``{"average": AverageIterate()}``.

    Returns
    -------
    Result

    Examples
    --------
    >>> from sgdlln import SGD, mean_problem, simulate
    >>> simulate(mean_problem(), SGD(0.5), start=[8], steps=3, runs=1, sampling="full").final
    array([[1.]])

    Notes
    -----
    See :ref:`sec-four-updates`.
    """
    require_problem(problem)
    update: Callable[..., tuple[Array, Any]] = optimizers.checked(optimizer).update
    steps, runs = _checks.count(steps, "steps", least=0), _checks.count(runs, "runs")
    batch, seed = _checks.count(batch, "batch"), _checks.count(seed, "seed", least=0)
    _checks.fits(4 * runs * batch * (problem.dim + 1), f"runs={runs:,} with batch={batch:,}")
    recorded = recorded_steps(record, steps, runs * problem.dim)
    theta = _starting_points(start, runs, problem.dim)
    samples, batch_gradient = _gradient_source(problem, sampling, runs, batch, seed)
    trackers = _started_trackers(track or {}, theta)
    path = np.empty((len(recorded), runs, problem.dim))
    tracked = _storage(trackers, theta, len(recorded), path.size)
    optimizers.require_separate_runs(optimizer, theta)

    cost = float(getattr(problem, "size", np.nan) if sampling == "full" else batch)
    gradients, oracle = recorded.astype(float) * cost, None
    if optimizers.asks_oracle(optimizer):
        oracle = Oracle(problem, batch_gradient, runs, batch, seed)
        batch_gradient, update = oracle._begin_step, partial(update, oracle=oracle)

    state, scale = optimizer.init(theta), np.abs(theta).max(initial=1)
    numbered, reached = enumerate(samples), 0
    with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
        for slot, stop in enumerate(recorded.tolist()):
            for t, sample in itertools.islice(numbered, stop - reached):
                gradient = batch_gradient(theta, sample)
                for _, tracker, memory in trackers:
                    tracker.observe(memory, theta, gradient, t)
                theta, state = update(theta, gradient, state, t)
                if t == 0:
                    optimizers.require_shape(theta, path.shape[1:])
                    scale = np.abs(theta).max(initial=scale, where=np.isfinite(theta))
            path[slot], reached = theta, stop
            for name, tracker, memory in trackers:
                tracked[name][slot] = tracker.value(memory, theta, stop)
            if oracle:
                gradients[slot] = oracle._spent(cost)
        diverged = ~(np.abs(theta) / scale < DIVERGENCE_FACTOR).all(axis=1)
    by_run = {name: values.swapaxes(0, 1) for name, values in tracked.items()}
    return Result(problem, recorded, path.swapaxes(0, 1), diverged, by_run, gradients, optimizer)


def _gradient_source(
    problem: Problem, sampling: str, runs: int, batch: int, seed: int
) -> tuple[Iterator[Any], Callable[..., Array]]:
    _checks.choice(sampling, "sampling", [*SCHEMES, "full"])
    if sampling == "full":
        return itertools.repeat(None), lambda theta, _: problem.gradient(theta)
    steps = min(BLOCK_STEPS, max(1, BLOCK_NUMBERS // (runs * batch * problem.dim)))
    samples = problem.draw(np.random.default_rng(seed), sampling, (steps, runs, batch))
    return samples, problem.batch_gradient


def _starting_points(start: ArrayLike, runs: int, dim: int) -> Array:
    point = np.atleast_1d(_checks.array(start, "start"))
    if point.shape not in ((dim,), (runs, dim)):
        raise ValueError(f"start must have shape {(dim,)} or {(runs, dim)}, not {point.shape}")
    return np.broadcast_to(point, (runs, dim)).copy()


def _started_trackers(track: Mapping[str, Tracker], theta: Array) -> list[tuple[str, Tracker, Any]]:
    if not isinstance(track, Mapping) or any(
        isinstance(tracker, type) or not isinstance(tracker, Tracker) for tracker in track.values()
    ):
        raise TypeError('track must name trackers, as in {"average": AverageIterate()}')
    return [(name, tracker, tracker.init(theta)) for name, tracker in track.items()]


def _storage(
    trackers: list[tuple[str, Tracker, Any]], theta: Array, slots: int, taken: int
) -> dict[str, Array]:
    firsts = {name: tracker.value(memory, theta, 0) for name, tracker, memory in trackers}
    _checks.fits(taken + slots * sum(first.size for first in firsts.values()), "record and track")
    return {name: np.empty((slots, *first.shape)) for name, first in firsts.items()}
