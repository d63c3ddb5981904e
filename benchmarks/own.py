"""symgeo alone: start-up, the shipped recipes, growth with the dimension, and the other commands."""

import statistics
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from measure import SYMGEO, best_of, print_table, run, shown

import symgeo

GROWTH = {
    "categorical": ("K", [5, 10, 20, 30]),
    "dirichlet": ("K", [3, 5, 7, 10]),
    "multivariate-normal": ("N", [2, 3, 5, 8, 200]),
}
HEADER = ["command", "CPU seconds", "MB"]


def timed(commands: Sequence[str], limit: float, folder: str = "") -> Iterator[list[str]]:
    for command in commands:
        result = best_of([*SYMGEO, *command.replace("@", f"{folder}/").split()], limit)
        yield [f"`symgeo {command.replace('@', '')}`", shown(result, limit), f"{result.megabytes:.0f}"]


def start_up(limit: float) -> None:
    bare = best_of([sys.executable, "-c", "import sympy"], limit, times=5)
    rows = [['`python -c "import sympy"`', shown(bare, limit), f"{bare.megabytes:.0f}"]]
    print_table("Start-up:", HEADER, [*rows, *timed(["--help", "derive normal"], limit)])


def recipes(limit: float) -> None:
    results = {name: run([*SYMGEO, "derive", name], limit) for name in symgeo.recipes()}
    slowest = sorted(results, key=lambda name: (-abs(results[name].code), -results[name].seconds))[:5]
    rows = [[name, shown(results[name], limit), f"{results[name].megabytes:.0f}"] for name in slowest]
    for title, summary in ((f"median of {len(results)}", statistics.median), ("largest", max)):
        seconds, megabytes = (summary(getattr(r, key) for r in results.values()) for key in ("seconds", "megabytes"))
        rows.append([title, f"{seconds:.2f}", f"{megabytes:.0f}"])
    print_table("The shipped recipes with all quantities, the slowest first:", ["recipe", *HEADER[1:]], rows)


def growth(limit: float) -> None:
    sizes = [(name, f"{symbol}={size}") for name, (symbol, values) in GROWTH.items() for size in values]
    commands = [f"derive {name} --set {size} --only scalar_curvature" for name, size in sizes]
    print_table("Growth with the dimension:", HEADER, timed(commands, 2 * limit))


def commands(limit: float) -> None:
    with tempfile.TemporaryDirectory() as folder:
        data = np.random.default_rng(0).weibull(1.7, 10**6) * 3
        for rows in (10**4, 10**5, 10**6):
            np.savetxt(Path(folder, f"{rows}.csv"), data[:rows], "%.9g", header="x", comments="")
        listed = [
            "verify ising-2d",
            "plot ising-2d --x J=0.05:1.2 --y K=0.05:1.2 -o @map.png",
            "distance gamma --from k=2,theta=1 --to k=5,theta=3",
            "distance dirichlet --from a=[1,2,3] --to a=[4,1,2]",
            *(f"fit weibull @{rows}.csv" for rows in (10**4, 10**5, 10**6)),
            *(f"fit {name} @1000000.csv" for name in ("gamma", "gev")),
            *(f"experiment {name}" for name in ("perceptron", "hidden-layer", "efficiency")),
        ]
        print_table("Other commands:", HEADER, timed(listed, 2 * limit, folder))
