"""Further gradients for the optimizers that ask for them, and the count of what they cost."""

from __future__ import annotations

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np

from sgdlln._checks import Array
from sgdlln.problems.base import Problem


class Oracle:
    """What `simulate` passes to an optimizer whose `update` has a parameter named `oracle`.

    Every gradient that it gives is counted in `Result.gradients`.

    Attributes
    ----------
    size : int or None
        The number of rows of the problem; None for a stream.
    batch : int
        The number of samples in a batch.
    rng : numpy.random.Generator
        For the optimizer's own coin tosses. Using it does not change the samples.

    Examples
    --------
    The extragradient method looks ahead on the same batch, at twice the cost.

    >>> from sgdlln import mean_problem, simulate
    >>> class Extragradient:
    ...     def init(self, theta):
    ...         return None
    ...     def update(self, theta, gradient, state, t, oracle):
    ...         ahead = oracle.batch_gradient(theta - 0.1 * gradient)
    ...         return theta - 0.1 * ahead, state
    >>> simulate(mean_problem(), Extragradient(), start=[0], steps=2).gradients
    array([0., 2., 4.])

    Notes
    -----
    The method of :ref:`sec-svrg` needs both kinds of gradient.
    """

    def __init__(
        self, problem: Problem, gradient: Callable[..., Array], runs: int, batch: int, seed: int
    ) -> None:
        self.size: int | None = getattr(problem, "size", None)
        self.batch, self.rng = batch, np.random.default_rng([seed, 1])
        self._problem, self._gradient, self._runs = problem, gradient, runs
        self._samples: Any = None
        self._batches = self._passes = 0

    def batch_gradient(self, theta: Array) -> Array:
        """Each run's gradient on this step's batch, at the points θ of shape (runs, d)."""
        if np.shape(theta) != (shape := (self._runs, self._problem.dim)):
            raise ValueError(f"theta must have shape {shape}, not {np.shape(theta)}")
        self._batches += 1
        # A problem may overwrite the samples that it is given.
        return self._gradient(theta, _copied(self._samples))

    def full_gradient(self, theta: Array) -> Array:
        """∇L at the points θ of shape (k, d). Each costs one pass through the rows."""
        if self.size is None:
            raise TypeError("a full gradient needs a problem with finitely many rows, not a stream")
        self._passes += np.size(theta) // self._problem.dim
        return self._problem.gradient(theta)

    def __repr__(self) -> str:
        return f"Oracle(size={self.size}, batch={self.batch})"

    def _begin_step(self, theta: Array, samples: Any) -> Array:
        self._samples = samples
        return self.batch_gradient(theta)

    def _spent(self, batch_cost: float) -> float:
        """Sample gradients so far, on average over the runs."""
        return self._batches * batch_cost + self._passes * (self.size or 0) / self._runs


def _copied(samples: Any) -> Any:
    """`deepcopy` alone would take longer than the gradient of a small batch."""
    if type(samples) is tuple:
        return tuple(map(_copied, samples))
    plain = type(samples) is np.ndarray and not samples.dtype.hasobject
    return samples.copy("K") if plain else deepcopy(samples)
