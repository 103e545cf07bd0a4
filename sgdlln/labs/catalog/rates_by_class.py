"""Error against budget for three classes of loss, each with the step that its theorem asks for."""

import numpy as np

from sgdlln import SGD, Average, estimate, mean_problem, rates, schedules, simulate
from sgdlln._checks import Array
from sgdlln.labs import Axis, Choice, Line, Panel, Picture, Slider, estimated, lab
from sgdlln.models.outcomes import exact_means
from sgdlln.models.specimens import bumpy, median_problem

BUDGETS, RUNS = (4, 16, 64, 256, 1024), 200
# For one budget: each run's error, the exact error (NaN if out of reach) and the bound.
Outcome = tuple[Array, float, float]
MEDIAN, BUMPY = median_problem(), bumpy(height=3, noise=4)


def _curved(budget: int, scale: float, seed: int) -> Outcome:
    schedule = schedules.polynomial(scale, offset=max(1, scale))
    # One last iterate is far noisier than a mean along the path, so the slope needs more runs.
    run = simulate(mean_problem(), SGD(schedule), 1, budget, 10 * RUNS, seed=seed, record=2)
    exact = rates.key_recursion(schedule, budget, initial=1, curvature=1, variance=1)[-1]
    return run.final[:, 0] ** 2, exact, exact


def _convex(budget: int, scale: float, seed: int) -> Outcome:
    step = scale / budget**0.5

    def excess(theta: Array) -> Array:
        """The mean of |θ − z| over z = −2, 0, 0, 2, less its least value 1."""
        distance = np.abs(theta)
        return np.maximum(distance / 2, distance - 1)

    run = simulate(MEDIAN, SGD(step), 1, budget - 1, RUNS // 2, seed=seed, record="all")
    exact = exact_means(MEDIAN, excess, step, 1, budget - 1).mean() if budget <= 64 else np.nan
    bound = rates.convex_bound(budget, step, distance=1, gradient=1)
    return excess(run.theta[..., 0]).mean(axis=1), exact, float(bound)


def _non_convex(budget: int, scale: float, seed: int) -> Outcome:
    constants = {"gap": float(BUMPY.loss(1)), "smoothness": 8, "variance": 16}
    step = min(1 / 8, scale * rates.non_convex_step(budget, **constants))

    def steepness(theta: Array, gradient: object = None) -> Array:
        return BUMPY.gradient(theta)[:, 0] ** 2

    track = {"steepness": Average(steepness)}
    run = simulate(BUMPY, SGD(step), 1, budget, RUNS, seed=seed, record=2, track=track)
    exact = exact_means(BUMPY, steepness, step, 1, budget - 1).mean() if budget <= 16 else np.nan
    bound = rates.non_convex_bound(budget, step, **constants)
    return run.tracked["steepness"][:, -1], exact, float(bound)


CLASSES = {
    "convex": (_convex, "mean excess loss along the path", (0.01, 3), "−0.5"),
    "non-convex": (_non_convex, "mean squared gradient along the path", (0.3, 300), "−0.5"),
    "strongly convex": (_curved, "squared error of the last iterate", (3e-4, 3), "−1"),
}


@lab(
    title="Rates by class of problem",
    predict="Suppose that you misjudge the constants, and all your steps are 8 times too small. "
    "For which class does that change the slope, and not just the height, of the line?",
    controls=[
        Slider("scale", "Multiple of the theorem's step", [0.125, 0.25, 0.5, 1.0, 2.0, 4.0], 1.0),
        Choice("kind", "Class of loss", list(CLASSES), "convex"),
    ],
    presets={
        "Convex, timid": {"scale": 0.125},
        "Non-convex": {"kind": "non-convex"},
        "Strongly convex": {"kind": "strongly convex"},
        "Strongly convex, timid": {"kind": "strongly convex", "scale": 0.125},
    },
)
def rates_by_class(scale: float, kind: str, seed: int) -> Picture:
    outcome, measure, limits, promised = CLASSES[kind]
    errors, exact, bound = zip(*(outcome(budget, scale, seed) for budget in BUDGETS), strict=True)
    error = estimate(np.transpose(errors))
    slope = f"{np.polyfit(np.log(BUDGETS[-2:]), np.log(error.mean[-2:]), 1)[0]:.2f}".replace(
        "-", "−"
    )
    marks = [
        *estimated(BUDGETS, error),
        Line(BUDGETS, exact, role="exact", label="exact"),
        Line(BUDGETS, bound, role="bound", label="bound"),
    ]
    return Picture(
        [Panel(Axis("budget T", log=True), Axis(measure, limits, log=True), marks)],
        f"Between budgets of {BUDGETS[-2]} and {BUDGETS[-1]:,} the error falls with slope {slope}.",
        {"Fitted slope": slope, "Slope with the theorem's step": promised},
    )
