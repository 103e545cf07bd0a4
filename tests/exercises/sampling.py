"""Try an exercise with its other numbers, and its solution with other seeds."""

import math
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from sgdlln.exercises.probes import read
from sgdlln.exercises.serialization import Json, decode
from sgdlln_teach.exercises.exercise import Exercise

CALIBRATION_SEEDS = 40
MAX_VERSIONS = 200


def versions(exercise: Exercise) -> list[Exercise]:
    """The book's numbers, then the others that are dealt, or a random `MAX_VERSIONS` of them."""
    count = min(math.prod(map(len, exercise.choices.values())), MAX_VERSIONS)
    others = islice(exercise.variants("audit"), count)
    return list({repr(version.numbers): version for version in (exercise, *others)}.values())


def miscalibrations(exercise: Exercise, key: Json) -> Iterator[str]:
    """Where the solution's estimates belie the `exact` and `se` behind the false-failure rate."""
    for part in key["parts"]:
        if part["rule"] != "estimate":
            continue
        namespace: dict[str, Any] = {}
        exec(exercise.solution_code, namespace)
        name, args = part["probes"][0]["name"], part["probes"][0]["args"]
        calls = (
            re.sub(r"generator\(\d+\)", f"generator({s})", args) for s in range(CALIBRATION_SEEDS)
        )
        values = np.array([decode(read({"args": c}, namespace[name])["value"]) for c in calls])
        exact, se = decode(part["exact"]), decode(part["se"])
        # Both limits are about four standard errors of the statistic that they test.
        if np.any(values.std(axis=0, ddof=1) > 1.45 * se + 1e-12):
            yield f"{name} has a standard error near {values.std(axis=0, ddof=1)}, above se={se}"
        if np.any(np.abs(values.mean(axis=0) - exact) > 4 * se / np.sqrt(len(values)) + 1e-12):
            yield f"{name} averages {values.mean(axis=0)}, not {exact}"
