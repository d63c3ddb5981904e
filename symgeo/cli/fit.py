"""`symgeo fit`."""

import click

from symgeo.cli.common import (
    emit,
    format_option,
    limited,
    list_option,
    load,
    output_option,
    recipe_argument,
    timeout_option,
)


def _headers(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter("write the variable, an equals sign and the header, such as x=height.")
    return {variable.strip(): header.strip() for variable, _, header in (pair.partition("=") for pair in pairs)}


@click.command("fit")
@recipe_argument
@click.argument("data", metavar="DATA.csv")
@click.option(
    "--column",
    "columns",
    metavar="x=HEADER",
    multiple=True,
    callback=_headers,
    help="Read a variable from this column.",
)
@list_option("--start", metavar="POINT", help="Start here, and not from points that the data suggest.")
@format_option("text", "json")
@output_option
@timeout_option
def command(
    recipe: str,
    settings: str | None,
    data: str,
    columns: dict[str, str],
    start: str | None,
    format: str,
    output: str | None,
    timeout: float | None,
) -> None:
    """Fit a family to data by maximum likelihood, with standard errors from the Cramér-Rao bound.

    DATA.csv has a header, and a column for each variable of the recipe.
    """
    emit(limited(timeout, _fitted, recipe, settings, data, columns, start, format), output)


def _fitted(
    recipe: str, settings: str | None, data: str, columns: dict[str, str], start: str | None, format: str
) -> str:
    from symgeo.tools.learning.fitting import fit

    result = fit(load(recipe, settings), data, start=start, columns=columns)
    return result.json() if format == "json" else str(result)
