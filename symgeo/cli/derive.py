"""`symgeo derive`."""

import pickle
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from symgeo.cli import common
from symgeo.quantities import QUANTITIES

if TYPE_CHECKING:
    pass


@dataclass(frozen=True)
class Request:
    format: str
    settings: str | None
    only: str | None
    alpha: str | None
    at: str | None
    digits: int


@click.command("derive", epilog=f"Quantities: {', '.join(QUANTITIES)}.")
@common.recipes_argument
@common.list_option("--only", metavar="Q,Q", help="Derive only these quantities.")
@click.option("--alpha", metavar="A", help="A value for α, which is otherwise symbolic.")
@common.at_option
@common.digits_option
@common.format_option("text", "latex", "markdown", "json", "python")
@click.option("--fragment", is_flag=True, help="LaTeX to \\input into a document of your own.")
@common.output_option
@common.timeout_option
@click.option("-j", "--jobs", metavar="J", type=click.IntRange(1), default=1, help="Derive J recipes at a time.")
def command(
    recipes: Sequence[str], fragment: bool, output: str | None, timeout: float | None, jobs: int, **options: Any
) -> None:
    """Derive the Fisher metric, the α-connections and the curvature of each RECIPE."""
    from symgeo.cli.workers import run_tasks

    request = Request(**options)
    if len(recipes) > 1:
        import symgeo.declare  # noqa: F401
    outcomes = run_tasks([(r, partial(_derive, r, request)) for r in recipes], timeout=timeout, jobs=jobs)
    for outcome in outcomes:
        if outcome.error:
            raise outcome.error
        common.emit(pickle.loads(outcome.finished[-1]), output)


def _derive(recipe: str, request: Request) -> Iterator[str]:
    from symgeo.export import render
    from symgeo.export.report import build_report

    manifold = common.load(recipe, request.settings)
    report = build_report(manifold, request.only, alpha=request.alpha, at=request.at, digits=request.digits)
    yield render([report], request.format)
