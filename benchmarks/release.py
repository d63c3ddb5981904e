"""This checkout beside an earlier release, whose files lie in a folder: `git archive COMMIT | tar -x -C FOLDER`."""

import statistics
import sys
import tempfile
from pathlib import Path

import click
from measure import Run, print_table, run

HERE = Path(__file__).resolve().parent.parent
SKELLAM = """
density: exp(-a - b)*(a/b)^(x/2)*besseli(x, 2*sqrt(a*b))
variables: {x: -oo..oo}
parameters: {a: positive, b: positive}
"""
# These print the CPU seconds of their last step alone.
INTEGRALS = """
import time, sympy as sp, symgeo
x, a, b = sp.symbols("x a b", positive=True)
family = symgeo.from_density({density}, variables=[x], parameters=[a, b], normalize=True)
family.formula("amari_chentsov")
start = time.process_time()
family.evaluate("amari_chentsov", {{a: 2, b: 3}}, digits=60)
print(time.process_time() - start)
"""
# For each family, the best CPU seconds of three and the number of points that took the slow way.
GENERATED = """
import time, timeit, numpy as np, symgeo
for name, (lower, upper) in {families}.items():
    family, module, slow = symgeo.load(name), {{}}, set()
    exec(family.python(), module)
    columns = np.random.default_rng(0).uniform(lower, upper, (len(family.coordinates), 10**6))
    module["_at_point"] = lambda f, row, unit, way=module.get("_at_point"): slow.add(tuple(row)) or way(f, row, unit)
    seconds = timeit.repeat(lambda: module["metric"](*columns), timer=time.process_time, repeat=3, number=1)
    print(min(seconds), len(slow))
"""
FAMILIES = dict.fromkeys(["normal", "gamma", "beta", "weibull", "student-t", "von-mises"], (0.5, 3))
FAMILIES["gev"] = (0.2, 1)
KERNELS = ["sp.exp(-x**4 - a*x**2 - b*x)", "x**a * sp.exp(-x**b - sp.exp(x))", "sp.erfc(a*x) * sp.besseli(0, b*x)"]


def in_turn(folders: list[Path], arguments: list[str], times: int, limit: float) -> list[list[Run]]:
    """The runs alternate, so that a busy moment of the machine harms both alike."""
    commands = [["env", f"PYTHONPATH={folder}", sys.executable, "-P", *arguments] for folder in folders]
    rounds = [[run(command, limit) for command in commands] for _ in range(times)]
    assert not any(result.code for results in rounds for result in results), arguments
    return [list(results) for results in zip(*rounds)]


def whole(folders: list[Path], command: str, times: int, limit: float) -> list[float]:
    runs = in_turn(folders, ["-m", "symgeo", *command.split()], times, limit)
    return [min(result.seconds for result in results) for results in runs]


def last_step(folders: list[Path], script: str, limit: float) -> list[float]:
    return [min(float(result.output) for result in results) for results in in_turn(folders, ["-c", script], 2, limit)]


def print_ratios(title: str, seconds: dict[str, list[float]]) -> None:
    rows = [[name, f"{old:.2f}", f"{new:.2f}", f"{new / old:.2f}"] for name, (old, new) in seconds.items()]
    print_table(title, ["CPU seconds", "release", "now", "ratio"], rows)


def recipes(folders: list[Path], limit: float) -> None:
    names = sorted(path.stem for path in (folders[0] / "recipes").glob("*.yaml"))
    seconds = {name: whole(folders, f"derive {name}", 2, limit) for name in names}
    ranked = sorted(names, key=lambda name: seconds[name][0] / seconds[name][1])
    print_ratios("The shipped recipes that lost most, with all quantities:", {n: seconds[n] for n in ranked[:8]})
    print(f"\nThe median ratio of {len(names)}: {statistics.median(new / old for old, new in seconds.values()):.2f}")


def quadrature(folders: list[Path], limit: float) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "skellam.yaml").write_text(SKELLAM)
        skellam = f"derive {folder}/skellam.yaml --only metric,amari_chentsov --at a=2,b=3"
        seconds = {"`verify ising-2d`": whole(folders, "verify ising-2d", 1, limit)}
        seconds["g and T of Skellam's law at a point"] = whole(folders, skellam, 1, limit)
    for kernel in KERNELS:
        name = f"T of `{kernel.replace('sp.', '')}` to 60 digits"
        seconds[name] = last_step(folders, INTEGRALS.format(density=kernel), limit)
    print_ratios("Work that is mostly quadrature:", seconds)


def code(folders: list[Path], limit: float) -> None:
    runs = in_turn(folders, ["-c", GENERATED.format(families=FAMILIES)], 1, limit)
    old, new = ([line.split() for line in result.output.splitlines()] for (result,) in runs)
    seconds = {f"{name}, {b[1]} slow": [float(a[0]), float(b[0])] for name, a, b in zip(FAMILIES, old, new)}
    print_ratios("The generated metric on a million ordinary points:", seconds)


PARTS = {"code": code, "recipes": recipes, "quadrature": quadrature}


@click.command(help=__doc__)
@click.argument("release", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--limit", default=120.0, help="The time limit of a process, in seconds.")
def main(release: Path, parts: tuple[str, ...], limit: float) -> None:
    for part in parts or PARTS:
        PARTS[part]([release.resolve(), HERE], limit)


if __name__ == "__main__":
    main()
