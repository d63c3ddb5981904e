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
GENERATED = """
import time, numpy as np, symgeo
from symgeo.numerics.points import sample_points
family, module = symgeo.load("{name}"), {{}}
exec(family.python(), module)
points = sample_points(family._model.space.extended({{}}, family.conditions()), 1000)
columns = [np.tile([float(point[s]) for point in points], 1000) for s in (*family.coordinates, *family.constants)]
slow, module["_at_point"] = [], lambda *point, slow_way=module.get("_at_point"): slow.append(1) or slow_way(*point)
start = time.process_time()
module["metric"](*columns)
print(time.process_time() - start, len(slow))
"""
FAMILIES = ["normal", "gamma", "beta", "weibull", "student-t", "von-mises", "gev", "dirichlet"]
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
    seconds = {}
    for name in FAMILIES:
        runs = in_turn(folders, ["-c", GENERATED.format(name=name)], 2, limit)
        slow = runs[1][0].output.split()[1]
        seconds[f"{name} ({slow} slow)"] = [min(float(r.output.split()[0]) for r in results) for results in runs]
    print_ratios("The generated metric on 1000 ordinary points, each 1000 times:", seconds)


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
