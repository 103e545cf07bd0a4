"""Quantities accumulated at every step, which a thinned path could not give back.

Pass them as `simulate(..., track={"name": tracker})`. `result.tracked["name"]` then has the
value for each run at each recorded step: shape (runs, len(t), ...).
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from sgdlln import _checks
from sgdlln._checks import Array
from sgdlln._describing import Described
from sgdlln._separation import require_separate
from sgdlln.problems.base import Problem


@runtime_checkable
class Tracker(Protocol):
    """Any object with these three methods is a tracker."""

    def init(self, theta: Array) -> Any:
        """A fresh state."""

    def observe(self, state: Any, theta: Array, gradient: Array, t: int) -> None:
        """Fold θ_t and g_t into the state, in place."""

    def value(self, state: Any, theta: Array, t: int) -> Array:
        """The value for each run once θ_t has been reached."""


class Average(Described):
    """Tracks the mean of a quantity over steps `since` to t − 1. It is NaN until t > since.

    Parameters
    ----------
    quantity : function
        ``quantity(theta, gradient)`` takes arrays of shape (runs, d), and gives a value for each
        run.
    since : int
        The first step that counts.

    Examples
    --------
    >>> from sgdlln import SGD, Average, mean_problem, simulate
    >>> track = {"square": Average(lambda theta, gradient: gradient**2)}
    >>> simulate(mean_problem([0]), SGD(0.5), [4], 2, runs=1, track=track).tracked["square"][0, -1]
    array([10.])

    Notes
    -----
    See :ref:`sec-non-convex`.
    """

    def __init__(self, quantity: Callable[[Array, Array], Array], since: int = 0) -> None:
        _checks.function(quantity, "quantity")
        self.quantity, self.since = quantity, _checks.count(since, "since", least=0)

    def init(self, theta: Array) -> Array:
        if type(self) is Average and len(theta) > 1:
            require_separate(self.quantity, "quantity", theta, np.zeros_like(theta), points=2)
        return np.zeros_like(self.quantity(theta, np.zeros_like(theta)), dtype=float)

    def observe(self, state: Array, theta: Array, gradient: Array, t: int) -> None:
        if t >= self.since:
            state += self.quantity(theta, gradient)

    def value(self, state: Array, theta: Array, t: int) -> Array:
        return state / (t - self.since) if t > self.since else np.full_like(state, np.nan)


class AverageIterate(Average):
    """Tracks the mean of θ_since, …, θ_(t−1). It is θ_t itself until t > since.

    Parameters
    ----------
    since : int
        The first step that counts.

    Examples
    --------
    >>> from sgdlln import SGD, AverageIterate, mean_problem, simulate
    >>> track = {"mean": AverageIterate()}
    >>> simulate(mean_problem([0]), SGD(0.5), [4], 2, runs=1, track=track).tracked["mean"][0, -1]
    array([3.])

    Notes
    -----
    See :ref:`sec-averaging`.
    """

    def __init__(self, since: int = 0) -> None:
        super().__init__(lambda theta, gradient: theta, since)

    def value(self, state: Array, theta: Array, t: int) -> Array:
        return super().value(state, theta, t) if t > self.since else theta


class AverageNoise(Average):
    """Tracks the mean of ξ_0, …, ξ_(t−1), where ξ = g − ∇L(θ). It is NaN at t = 0.

    Parameters
    ----------
    problem : Problem
        Gives the true gradient.

    Examples
    --------
    >>> from sgdlln import SGD, AverageNoise, mean_problem, simulate
    >>> coin = mean_problem()
    >>> track = {"noise": AverageNoise(coin)}
    >>> result = simulate(coin, SGD(0.5), [0], 2, runs=1, sampling="cyclic", track=track)
    >>> result.tracked["noise"][0, :, 0]
    array([nan,  1.,  0.])

    Notes
    -----
    See :ref:`sec-trajectory-law`.
    """

    def __init__(self, problem: Problem) -> None:
        super().__init__(lambda theta, gradient: gradient - problem.gradient(theta))
        self.problem = problem


class FirstTime(Described):
    """Tracks the first step at which an event held. It is `inf` until then.

    Parameters
    ----------
    event : function
        Takes θ of shape (runs, d), and gives one truth value for each run.

    Examples
    --------
    >>> from sgdlln import SGD, FirstTime, mean_problem, simulate
    >>> track = {"hit": FirstTime(lambda theta: theta <= 1)}
    >>> simulate(mean_problem([0]), SGD(0.5), [8], runs=1, track=track).tracked["hit"][:, -1]
    array([3.])

    Notes
    -----
    See :ref:`sec-kramers`.
    """

    def __init__(self, event: Callable[[Array], NDArray[np.bool_]]) -> None:
        _checks.function(event, "event")
        self.event = event

    def init(self, theta: Array) -> Array:
        if np.size(self.event(theta)) != len(theta):
            raise ValueError("event must return one truth value for each run")
        require_separate(self.event, "event", theta)
        return np.full(len(theta), np.inf)

    def observe(self, state: Array, theta: Array, gradient: Array, t: int) -> None:
        state[np.logical_and(self.event(theta).reshape(-1), state > t)] = t

    def value(self, state: Array, theta: Array, t: int) -> Array:
        return np.where(self.event(theta).reshape(-1), np.minimum(state, t), state)
