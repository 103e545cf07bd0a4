"""Unbiased, bounded gradients on which Adam with a short memory goes to the worst point."""

import functools

import numpy as np

from sgdlln import SGD, Estimate, Optimizer, RMSprop, estimate, simulate
from sgdlln.labs import Axis, Line, Panel, Picture, Points, Rule, Slider, estimated, lab
from sgdlln.models.rare_gradient import contenders, rare_gradient

STEPS, RUNS, SHOWN = 400, 100, 60
TIMES = np.arange(0, STEPS + 1, 4)


def _position(optimizer: Optimizer, size: int, seed: int) -> Estimate:
    runs = simulate(rare_gradient(size), optimizer, [0], STEPS, RUNS, seed=seed, record=TIMES)
    return estimate(runs.theta[:, :, 0])


@functools.lru_cache(maxsize=8)
def _plain_sgd(size: int, seed: int) -> Estimate:
    """It has no β, so it is kept while those sliders move."""
    return _position(contenders(0.3, 0, 0)["SGD"], size, seed)


@lab(
    title="Adam climbs",
    predict="The loss is θ/3, and the gradients are unbiased. Which end will each optimizer reach?",
    controls=[
        Slider("beta2", "Memory β₂", [0.1, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999], 0.1),
        Slider("beta1", "Momentum β₁", [0.0, 0.3, 0.5, 0.7, 0.9], 0.0),
        Slider("size", "Size of the rare gradient", [2, 3, 5, 10, 20, 30], 3),
    ],
    presets={
        "The usual β₁ and β₂": {"beta1": 0.9, "beta2": 0.999},
        "A longer memory": {"beta1": 0.5, "beta2": 0.9},
        "…and a rarer gradient": {"beta1": 0.5, "beta2": 0.9, "size": 20},
    },
)
def adam_climbs(beta2: float, beta1: float, size: int, seed: int) -> Picture:
    problem, curves, ends = rare_gradient(size), [], {}
    for series, (name, optimizer) in enumerate(contenders(0.3, beta1, beta2).items(), 1):
        position = _plain_sgd(size, seed) if name == "SGD" else _position(optimizer, size, seed)
        curves += estimated(TIMES, position, name, series)
        ends[name] = f"{position.mean[-1]:+z.2f}"
    # With a step of 1, SGD moves by −g and RMSprop by −g/√q.
    gradient, scaled = (
        -np.diff(simulate(problem, rule, [0], SHOWN, RUNS, seed=seed, record="all").theta[0, :, 0])
        for rule in (SGD(1), RMSprop(1, beta2, eps=0))
    )
    t = np.arange(SHOWN)
    root = gradient / scaled / np.sqrt(1 - beta2 ** (t + 1))
    scale = [
        Rule(y=0),
        Points(t, gradient, label="gradient g"),
        Line(t, root, series=2, label="Adam's divisor"),
    ]
    return Picture(
        [
            Panel(Axis("step t"), Axis("mean θ (−1 is best)", (-1.05, 1.05)), curves, play=True),
            Panel(
                Axis(f"the first {SHOWN} steps"),
                Axis("value", (-1 - size / 10, size * 1.1)),
                scale,
                "One run",
            ),
        ],
        summary=f"After {STEPS:,} steps the mean position is "
        + ", ".join(f"{end} for {name}" for name, end in ends.items())
        + ". The minimizer is −1.",
    )
