"""Problems that you define with a function or two."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sgdlln import _checks
from sgdlln._checks import Array
from sgdlln._separation import separately
from sgdlln.laws import Law
from sgdlln.problems.base import Finite, Problem, frozen
from sgdlln.sampling import Block, Rows

OfSample = Callable[[Array, Array], Array]
OfTheta = Callable[[Array], Array]


class _UserDefined(Problem):
    def __init__(self, sample_gradient: OfSample, dim: int, minimizer: ArrayLike | None) -> None:
        self._sample_gradient = separately(sample_gradient, "sample_gradient")
        self.dim, self._minimizer = _checks.count(dim, "dim"), None
        if minimizer is not None:
            self._minimizer = frozen(_checks.point(minimizer, "minimizer", self.dim))

    @property
    def minimizer(self) -> Array:
        return super().minimizer if self._minimizer is None else self._minimizer

    def batch_gradient(self, theta: Array, samples: Array) -> Array:
        gradients = np.asarray(self._sample_gradient(theta[:, None], samples))
        expected = (*samples.shape[:2], self.dim)
        if gradients.shape != expected:
            raise ValueError(f"sample_gradient returned {gradients.shape}, not {expected}")
        return gradients[:, 0] if expected[1] == 1 else gradients.mean(axis=1)


class FiniteSum(_UserDefined, Finite):
    """Your own problem: the mean of sample losses over the rows of `data`.

    Parameters
    ----------
    data : array of shape (N,) or (N, fields)
        One sample in each row.
    sample_gradient : function
        ``sample_gradient(theta, z)`` takes shapes (runs, 1, dim) and (runs, batch, fields), and
        gives (runs, batch, dim). Write it as for one sample, with sums along ``axis=-1``.
    sample_loss : function, optional
        Takes the same arguments, and gives one number for each sample.
    dim : int
        The number of parameters.
    minimizer : array of shape (dim,), optional
        θ*, if it is known.

    Examples
    --------
    >>> from sgdlln import FiniteSum
    >>> FiniteSum([0, 2], lambda theta, a: a * theta).gradient([3.0])
    array([3.])

    Notes
    -----
    See :ref:`sec-training-loss`.
    """

    def __init__(
        self,
        data: ArrayLike,
        sample_gradient: OfSample,
        sample_loss: OfSample | None = None,
        *,
        dim: int = 1,
        minimizer: ArrayLike | None = None,
    ) -> None:
        super().__init__(sample_gradient, dim, minimizer)
        rows = np.atleast_1d(_checks.array(data, "data"))
        self.data, self.size = frozen(rows.reshape(len(rows), -1)), len(rows)
        self._sample_loss = None if sample_loss is None else separately(sample_loss, "sample_loss")

    def take(self, rows: Rows) -> Iterable[Array]:
        return self.data.take(rows, axis=0)

    def gradient(self, theta: ArrayLike) -> Array:
        return self._in_chunks(lambda at: self.batch_gradient(at, self._all_rows(at)), theta)

    def loss(self, theta: ArrayLike) -> Array:
        if (sample_loss := self._sample_loss) is None:
            return super().loss(theta)

        def mean_loss(points: Array) -> Array:
            losses = sample_loss(points[:, None], self._all_rows(points))
            if np.size(losses) != len(points) * self.size:
                raise ValueError("sample_loss must return one number for each sample")
            return losses.reshape(len(points), self.size).mean(axis=1)

        return self._in_chunks(mean_loss, theta)

    def _all_rows(self, points: Array) -> Array:
        return np.broadcast_to(self.data, (len(points), *self.data.shape))


class Stream(_UserDefined):
    """Your own problem, with fresh samples at every step.

    Parameters
    ----------
    draw : function
        ``draw(rng, t, shape)`` gives samples of shape ``shape + (fields,)``. Here `shape` is
        (steps, runs, batch), and the step numbers `t` have shape (steps, 1, 1, 1), so the law may
        drift.
    sample_gradient : function
        ``sample_gradient(theta, z)`` takes shapes (runs, 1, dim) and (runs, batch, fields), and
        gives (runs, batch, dim). Write it as for one sample, with sums along ``axis=-1``.
    dim : int
        The number of parameters.
    loss, gradient : function, optional
        L and ∇L, at θ of shape (..., dim).
    minimizer : array of shape (dim,), optional
        θ*, if it is known.

    Examples
    --------
    >>> from sgdlln import SGD, Stream, simulate
    >>> def draw(rng, t, shape):
    ...     return rng.normal(3, 1, (*shape, 1))
    >>> stream = Stream(draw, lambda theta, z: theta - z)
    >>> print(f"{simulate(stream, SGD(0.01), start=[0]).final.mean():.1f}")
    3.0

    Notes
    -----
    See :ref:`sec-streams`.
    """

    def __init__(
        self,
        draw: Callable[[np.random.Generator, Array, Block], Array],
        sample_gradient: OfSample,
        *,
        dim: int = 1,
        loss: OfTheta | None = None,
        gradient: OfTheta | None = None,
        minimizer: ArrayLike | None = None,
    ) -> None:
        super().__init__(sample_gradient, dim, minimizer)
        _checks.function(draw, "draw")
        self._draw = draw
        self._loss = None if loss is None else separately(loss, "loss")
        self._gradient = None if gradient is None else separately(gradient, "gradient")

    def draw(self, rng: np.random.Generator, sampling: str, block: Block) -> Iterator[Array]:
        _require_independent_draws(sampling)
        offsets = np.arange(block[0], dtype=float).reshape(-1, 1, 1, 1)
        for first in itertools.count(0, block[0]):
            samples = self._draw(rng, first + offsets, block)
            if np.shape(samples)[:-1] != block:
                raise ValueError(f"draw returned {np.shape(samples)}, not {block} + (fields,)")
            yield from samples

    def loss(self, theta: ArrayLike) -> Array:
        if self._loss is None:
            return super().loss(theta)
        point = self._point(theta)
        return np.reshape(self._loss(point), point.shape[:-1])[()]

    def gradient(self, theta: ArrayLike) -> Array:
        if self._gradient is None:
            return super().gradient(theta)
        return self._gradient(self._point(theta))


class AdditiveNoise(Stream):
    """The true gradient plus an independent draw from `noise` in each coordinate.

    With centred noise, the noise has conditional second moment dim·noise.variance/batch.

    Parameters
    ----------
    gradient : function
        ∇L, at θ of shape (..., dim).
    noise : Law
        Such as ``laws.Normal()``.
    dim : int
        The number of parameters.
    loss : function, optional
        L, at θ of shape (..., dim).
    minimizer : array of shape (dim,), optional
        θ*, if it is known.

    Examples
    --------
    >>> from sgdlln import AdditiveNoise, laws
    >>> AdditiveNoise(lambda theta: theta, laws.Normal(0, 3)).noise_covariance([0])
    array([[9.]])

    Notes
    -----
    See :ref:`sec-signal-plus-noise`.
    """

    def __init__(
        self,
        gradient: OfTheta,
        noise: Law,
        *,
        dim: int = 1,
        loss: OfTheta | None = None,
        minimizer: ArrayLike | None = None,
    ) -> None:
        gradient = separately(gradient, "gradient")
        if not isinstance(noise, Law):
            raise TypeError(f"noise must be a law such as laws.Normal(), not {noise!r}")
        super().__init__(
            lambda rng, t, shape: noise.sample(rng, (*shape, dim)),
            lambda theta, z: gradient(theta[:, 0])[:, None] + z,
            dim=dim,
            loss=loss,
            gradient=gradient,
            minimizer=minimizer,
        )
        self.noise = noise

    def noise_covariance(self, theta: ArrayLike) -> Array:
        """The law's variance times the identity, at every θ."""
        if not np.isfinite(self.noise.variance):
            raise ValueError(f"the noise {self.noise!r} has no finite variance")
        return self.noise.variance * np.eye(self.dim)

    def _mean_gradient(self, theta: Array) -> Array:
        points = theta.reshape(-1, self.dim)
        return self.gradient(points).reshape(theta.shape) + np.nan_to_num(self.noise.mean, posinf=0)

    def _unbiased(self) -> bool:
        return abs(self.noise.mean) <= 1e-12 * self.noise.variance**0.5


class Weighted(Problem):
    """Draws row i of a finite problem with probability p_i.

    Parameters
    ----------
    problem : Finite
        The problem, with N rows.
    probabilities : array of shape (N,)
        The p_i, which sum to 1.
    reweight : bool
        Whether to divide the row's gradient by N·p_i, which makes it unbiased again.

    Examples
    --------
    >>> from sgdlln import SGD, Weighted, mean_problem, simulate
    >>> tilted = Weighted(mean_problem(), [0.2, 0.8], reweight=False)
    >>> print(f"{simulate(tilted, SGD(0.01), start=[0]).final.mean():.1f}")
    0.6

    Notes
    -----
    See :ref:`sec-biased-sampler`.
    """

    def __init__(self, problem: Finite, probabilities: ArrayLike, reweight: bool = True) -> None:
        if not isinstance(problem, Finite):
            raise TypeError(f"problem must have finitely many rows, unlike {problem!r}")
        self.problem, self.reweight = problem, reweight
        self.size, self.dim, self._names = problem.size, problem.dim, problem._names
        self.probabilities = _checks.probabilities(probabilities, problem.size)
        if reweight and self.probabilities.min() == 0:
            raise ValueError("probabilities must all be positive to reweight")
        self.weights = (
            1 / (problem.size * self.probabilities) if reweight else np.ones(problem.size)
        )

    def draw(self, rng: np.random.Generator, sampling: str, block: Block) -> Iterator[Any]:
        _require_independent_draws(sampling)
        while True:
            rows = rng.choice(self.problem.size, block, p=self.probabilities).astype(np.intp)
            singles = self.problem.take(rows.reshape(block[0], -1, 1))
            yield from zip(singles, self.weights.take(rows), strict=True)

    def batch_gradient(self, theta: Array, samples: tuple[Any, Array]) -> Array:
        singles, weights = samples
        runs, batch = weights.shape
        gradients = self.problem.batch_gradient(theta.repeat(batch, axis=0), singles)
        return np.einsum("rb,rbd->rd", weights / batch, gradients.reshape(runs, batch, -1))

    def loss(self, theta: ArrayLike) -> Array:
        return self.problem.loss(theta)

    def gradient(self, theta: ArrayLike) -> Array:
        return self.problem.gradient(theta)

    @property
    def minimizer(self) -> Array:
        return self.problem.minimizer

    def excess_loss(self, theta: ArrayLike) -> Array:
        return self.problem.excess_loss(theta)

    def _unbiased(self) -> bool:
        return np.allclose(self.weights * self.probabilities * self.size, 1)


def _require_independent_draws(sampling: str) -> None:
    if sampling != "replacement":
        raise ValueError(f'this problem makes its own draws: use "replacement", not {sampling=}')
