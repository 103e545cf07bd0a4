"""How far `Forecast` is from the runs, on data sets that it was not made for."""

import itertools
from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn import datasets

from benchmarks.timing import print_table
from sgdlln import SGD, Forecast, LeastSquares, Logistic, Problem, simulate

STEPS, RUNS = 2000, 100
MULTIPLES = [1 / 8, 1 / 4, 1 / 2, 2, 4]
DATA = {
    "diabetes": partial(datasets.load_diabetes, scaled=False),
    "wine": datasets.load_wine,
    "digits": datasets.load_digits,
}


def families() -> Iterator[tuple[str, list[Problem]]]:
    """Least squares, and logistic regression for each of the first three classes and two ridges."""
    for (name, load), form in itertools.product(DATA.items(), ["raw", "standardised"]):
        X, y = load(return_X_y=True)
        if form == "standardised":
            X = (X - X.mean(axis=0)) / np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
        X = np.column_stack([np.ones(len(y)), X])
        yield f"least squares, {name}, {form}", [LeastSquares(X, y)]
        if name != "diabetes":
            cases = itertools.product(range(3), [0.01, 0.1])
            yield f"logistic, {name}, {form}", [Logistic(X, y == c, ridge) for c, ridge in cases]


def ratios(problem: Problem) -> list[float]:
    def errors(step: float) -> tuple[float, float]:
        run = simulate(problem, SGD(step), np.zeros(problem.dim), STEPS, RUNS, record=2)
        return run.mse().mean[-1], problem.excess_loss(run.final).mean()

    forecast = Forecast(problem)
    step = forecast.best_step(STEPS)
    mse, excess = errors(step)
    least = np.nanmin([mse, *(errors(step * multiple)[0] for multiple in MULTIPLES)])
    return [
        mse / forecast.mse(step, STEPS),
        excess / forecast.excess_loss(step, STEPS),
        mse / least,
    ]


def span(values: tuple[float, ...]) -> str:
    return " to ".join(dict.fromkeys(f"{value:.2f}" for value in (min(values), max(values))))


def main() -> None:
    print_table(
        ["problem", "squared error ÷ forecast", "excess loss ÷ forecast", "error ÷ best step's"],
        (
            [name, *map(span, zip(*map(ratios, problems), strict=True))]
            for name, problems in families()
        ),
    )


if __name__ == "__main__":
    main()
