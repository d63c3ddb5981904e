"""`symgeo distance`."""

from typing import Any

import click

from symgeo.cli.common import recipe_argument
from symgeo.cli.measurements import from_option, output_options, report, to_option


@click.command("distance")
@recipe_argument
@from_option
@to_option
@output_options
def command(**options: Any) -> None:
    """The Fisher-Rao distance between two members. Without points, it is a formula in mu_1, mu_2 and so on."""
    report("distance", **options)
