"""Run every benchmark, each in a process of its own. Leave the machine otherwise idle."""

import subprocess
import sys

for name in (
    "simulate",
    "package",
    "coverage",
    "forecasts",
    "symbolic",
    "exercises",
    "pages",
    "startup",
    "labs",
    "build",
    "grading",
    "marking",
):
    print(f"## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
