"""The error of SGD, predicted from the curvature and the noise at one point."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sgdlln import _checks, _plotting, local
from sgdlln._checks import Array
from sgdlln.optimizers import SGD
from sgdlln.problems.base import Problem, require_problem
from sgdlln.problems.linear import LinearModel, Logistic
from sgdlln.problems.network import Network
from sgdlln.simulation import simulate

# A pilot has converged if one step of Newton's method moves it by less than this share of the
# way that it came, and changes no forecast by more than this factor.
REMAINING_SHARE, FORECAST_FACTOR = 0.2, 1.5
ADVICE = "Run it for longer, standardise the features, or leave out near to have it found"


class Forecast:
    """The error of SGD at a constant step, if the loss were quadratic and the noise fixed.

    Samples are taken to be drawn with replacement. The model is best for small steps and for
    runs that stay near the minimizer. Towards `step_limit` it is too hopeful, and where the
    curvature changes on the way, as for a logistic loss, it can be several times off.

    Parameters
    ----------
    problem : Problem
        Any problem whose loss is smooth and whose noise has a finite variance.
    near : array of shape (d,), optional
        Where to measure, such as the average of a pilot run. By default, the problem's
        minimizer or, if it has none, a local minimizer downhill from `start`.
    start : array of shape (d,), optional
        Where training will start; by default at 0.

    Attributes
    ----------
    near : array of shape (d,)
        The point of measurement.
    curvatures, noises, distances : arrays
        For each eigenvector of the Hessian: its eigenvalue, the variance of a sample gradient
        along it, and the squared error of `start`. Directions that no row of a linear model
        touches may share one entry.

    Raises
    ------
    ValueError
        If `near` is not close to a minimizer, as when a pilot has not converged.

    Examples
    --------
    >>> from sgdlln import Forecast, mean_problem
    >>> forecast = Forecast(mean_problem(), start=[2])
    >>> print(f"{forecast.mse(0.1, t=10):.4f}, {forecast.floor(0.1):.4f}")
    0.5325, 0.0526

    Notes
    -----
    The formula is derived in :ref:`sec-predict`.
    """

    def __init__(
        self, problem: Problem, near: ArrayLike | None = None, start: ArrayLike | None = None
    ) -> None:
        dim = require_problem(problem).dim
        origin = np.zeros(dim) if start is None else _checks.point(start, "start", dim)
        if near is not None:
            if not np.abs(_checks.floats(near, "near")).max(initial=0) < 1e50:
                raise ValueError("near is huge or not finite: the pilot diverged. Lower its step")
            point = _checks.point(near, "near", dim)
        else:
            try:
                point = problem.minimizer
            except TypeError:
                point = local.descend(problem, origin)
        self._set_up(problem, local.measure(problem, point), origin)
        self._require_convergence(problem)

    @classmethod
    def from_measurements(cls, hessian: ArrayLike, noise: ArrayLike, error: ArrayLike) -> Forecast:
        """A forecast from matrices that were measured elsewhere.

        They do not tell how the curvature differs between samples, which can make SGD unstable
        well below this forecast's `step_limit`.

        Parameters
        ----------
        hessian, noise : arrays of shape (d, d)
            The Hessian, and the covariance of one sample gradient, at the minimizer.
        error : array of shape (d,)
            The start minus the minimizer.

        Returns
        -------
        Forecast

        Examples
        --------
        >>> from sgdlln import Forecast
        >>> print(f"{Forecast.from_measurements([[1]], [[1]], [2]).floor(0.1):.4f}")
        0.0526
        """
        offset = np.atleast_1d(_checks.array(error, "error"))
        offset = _checks.point(offset, "error", offset.size)
        H, Sigma = (
            _symmetric(hessian, "hessian", len(offset)),
            _symmetric(noise, "noise", len(offset)),
        )
        if np.linalg.eigvalsh(Sigma)[0] < -1e-6 * np.abs(Sigma).max():
            raise ValueError("noise must be a covariance matrix, but it has a negative eigenvalue")
        forecast = cls.__new__(cls)
        forecast._set_up(None, local.from_matrices(np.zeros_like(offset), H, Sigma), offset)
        return forecast

    def floor(self, step: ArrayLike, batch: int = 1) -> Array:
        """The predicted limit of E‖θ_t − θ*‖².

        Parameters
        ----------
        step : float or array
            The constant step η.
        batch : int
            The number of samples in a step.

        Returns
        -------
        array
        """
        return self._predict("mse", step, None, batch)

    def mse(self, step: ArrayLike, t: ArrayLike, batch: int = 1) -> Array:
        """The predicted E‖θ_t − θ*‖².

        Parameters
        ----------
        step : float or array
            The constant step η.
        t : int or array
            The number of steps taken. It broadcasts with `step`.
        batch : int
            The number of samples in a step.

        Returns
        -------
        array
        """
        return self._predict("mse", step, t, batch)

    def excess_loss(self, step: ArrayLike, t: ArrayLike, batch: int = 1) -> Array:
        """The predicted E L(θ_t) − L(θ*), with the parameters of `mse`."""
        return self._predict("excess_loss", step, t, batch)

    def step_limit(self, batch: int = 1) -> float:
        """The step from which nothing is forecast.

        For least squares it is `stability_threshold`. For logistic regression and the network,
        whose runs do not explode, it is 2 over the largest curvature. For a problem of your own
        it is a bound that ensures stability near the minimizer, lowered until trial runs from
        the start no longer diverge.
        """
        if isinstance(self._problem, Logistic):
            return float(2 / self.curvatures.max())
        return self._stable_step(batch)

    def best_step(self, steps: int, batch: int = 1, what: str = "mse") -> float:
        """The constant step with the least predicted error at the end of a run.

        Parameters
        ----------
        steps, batch : int
            The length of the run, and the samples in each step.
        what : {"mse", "excess_loss"}
            The error to minimize.

        Returns
        -------
        float
            At most half of the largest step that is stable near the minimizer.
        """
        grid = self._candidates(steps, batch)
        _checks.choice(what, "what", ("mse", "excess_loss"))
        best = float(grid[self._formula(what, grid, steps, batch).argmin()])
        self._predict(what, best, steps, batch)
        return best

    def plot(
        self,
        ax: Any = None,
        *,
        step: float | None = None,
        steps: int = 1000,
        batch: int = 1,
        what: str = "mse",
        per: str = "step",
        label: str = "forecast",
    ) -> Any:
        """Draw the forecast over time or, if no `step` is given, against the step size.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw; by default in a new figure.
        step, steps, batch
            The planned run, as for `simulate`.
        what : {"mse", "excess_loss"}
            The quantity on the vertical axis.
        per : {"step", "gradient"}
            Whether time counts steps or sample gradients.
        label : str
            The entry in the legend.

        Returns
        -------
        matplotlib.axes.Axes
        """
        _checks.choice(per, "per", _plotting.CLOCKS)
        if step is None:
            best, x = self.best_step(steps, batch, what), self._candidates(steps, batch)
            y = self._predict(what, x, steps, batch)
            names = "step size", f"{_plotting.QUANTITIES[what]} after {steps:,} steps"
            ax = _plotting.curve(ax, x, y, names, label=label)
            ax.set_xscale("log")
            ax.axvline(best, color="grey", linestyle=":", label=f"best step, {best:.2g}")
            ax.legend()
            return ax
        t = np.unique(np.linspace(0, _checks.count(steps, "steps"), 201).round())
        y = self._predict(what, _checks.positive(step, "step"), t, batch)
        names = _plotting.CLOCKS[per], _plotting.QUANTITIES[what]
        x = t * batch if per == "gradient" else t
        return _plotting.curve(ax, x, y, names, label=label, linestyle="--")

    def __repr__(self) -> str:
        curvatures = f"curvatures {self.curvatures.min():.3g} to {self.curvatures.max():.3g}"
        sizes = f"noise {self.noises.sum():.3g}, squared distance {self.distances.sum():.3g}"
        return f"Forecast(d={len(self.near)}, {curvatures}, {sizes})"

    def _set_up(self, problem: Problem | None, model: local.LocalModel, start: Array) -> None:
        self._problem, self._model, self._start, self.near = problem, model, start, model.point
        self._stable_steps: dict[int, float] = {}
        self._improved: Forecast | None = None
        along = (start - self.near) @ model.directions
        entries = np.array([model.curvatures, model.noise.diagonal().clip(0), along**2])
        if len(along) < len(start):
            rest = start - self.near - model.directions @ along
            entries = np.column_stack([[model.ridge, 0, rest @ rest], entries])
        self.curvatures, self.noises, self.distances = entries

    def _require_convergence(self, problem: Problem) -> None:
        move = local.newton_step(problem, self._model)
        remaining, travelled = np.linalg.norm(move), np.linalg.norm(self._start - self.near)
        if remaining <= 1e-7 * max(travelled, np.linalg.norm(self.near)) + 1e-15:
            return
        refusal = ValueError(
            f"the pilot has not converged: near is {travelled:.3g} from the start, and Newton's "
            f"method would move it a further {remaining:.3g}. {ADVICE}"
        )
        if travelled and remaining > REMAINING_SHARE * travelled:
            raise refusal
        try:
            model = local.measure(problem, self.near - move)
        except ValueError:
            raise refusal from None
        # Close to a minimizer, each of Newton's steps is far shorter than the one before.
        if np.linalg.norm(local.newton_step(problem, model)) > remaining / 2:
            raise refusal
        self._improved = Forecast.__new__(Forecast)
        self._improved._set_up(problem, model, self._start if travelled else model.point)

    def _stable_step(self, batch: int) -> float:
        if (batch := _checks.count(batch, "batch")) not in self._stable_steps:
            step = local.stable_step(problem := self._problem, self._model, batch)
            if problem is not None and not isinstance(problem, LinearModel | Network):
                # Away from the minimizer, the loss may be steeper than it was measured to be.
                while simulate(
                    problem, SGD(0.9 * step), self._start, 500, 40, batch
                ).diverged.any():
                    step /= 2
            self._stable_steps[batch] = step
        return self._stable_steps[batch]

    def _candidates(self, steps: int, batch: int) -> Array:
        largest = self._stable_step(batch) / 2
        return np.geomspace(largest / (100 * _checks.count(steps, "steps")), largest, 200)

    @cached_property
    def _convex_on_the_way(self) -> bool:
        """Whether the slope rises all along the segment from the minimizer to the start."""
        if self._problem is None or isinstance(self._problem, LinearModel):
            return True
        way = self._start - self.near
        slopes = (
            self._problem._mean_gradient(self.near + np.outer(np.linspace(0, 1, 17), way)) @ way
        )
        return bool(np.diff(slopes).min() >= -1e-9 * np.abs(slopes).max())

    def _predict(self, what: str, step: ArrayLike, t: ArrayLike | None, batch: int) -> Array:
        _checks.choice(what, "what", ("mse", "excess_loss"))
        eta, limit = _checks.array(step, "step"), self.step_limit(batch)
        if eta.min() <= 0 or eta.max() >= limit * (1 - 1e-12):
            raise ValueError(
                f"step must lie between 0 and {limit:.3g}, beyond which SGD can be unstable"
            )
        if t is not None and _checks.array(t, "t").min() < 0:
            raise ValueError("t must be at least 0")
        if t is not None and not self._convex_on_the_way:
            raise ValueError(
                "the loss is not convex between start and near, so runs may end at other minima. "
                "Ask for the floor, or forecast a run that starts at this forecast's near"
            )
        predicted = self._formula(what, eta, t, batch)
        if self._improved is not None:
            better = self._improved._formula(what, eta, t, batch)
            if (
                np.maximum(predicted, better) > FORECAST_FACTOR * np.minimum(predicted, better)
            ).any():
                raise ValueError(
                    "the pilot has not converged: one step of Newton's method from near changes "
                    f"this forecast by a factor of more than {FORECAST_FACTOR}. {ADVICE}"
                )
        return predicted

    def _formula(self, what: str, step: Array, t: ArrayLike | None, batch: int) -> Array:
        h, eta = self.curvatures, step[..., None]
        floors = eta * self.noises / batch / np.where(h > 0, h * (2 - eta * h), 1)
        times = np.inf if t is None else _checks.floats(t, "t")[..., None]
        # The logarithm of (1 − ηh)², which must not round to 0 when ηh is tiny.
        rates = np.log1p(np.maximum(eta * h * (eta * h - 2), -1 + 1e-16))
        exponents = rates * np.where(h > 0, times, 0)
        errors = np.exp(exponents) * self.distances - np.expm1(exponents) * floors
        return errors.sum(axis=-1) if what == "mse" else errors @ h / 2


def _symmetric(value: ArrayLike, name: str, dim: int) -> Array:
    matrix = np.atleast_2d(_checks.array(value, name))
    if matrix.shape != (dim, dim):
        raise ValueError(f"{name} must have shape {(dim, dim)}, not {matrix.shape}")
    if np.abs(matrix - matrix.T).max() > 1e-4 * np.abs(matrix).max():
        raise ValueError(f"{name} must be symmetric")
    return (matrix + matrix.T) / 2
