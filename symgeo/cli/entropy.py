"""`symgeo entropy`."""

from typing import Any

import click

from symgeo.cli.common import at_option, recipe_argument
from symgeo.cli.measurements import output_options, report


@click.command("entropy")
@recipe_argument
@click.option("--kind", default="shannon", help="shannon (the default), renyi or tsallis.")
@click.option("--order", metavar="R", help="The order of the kinds renyi and tsallis.")
@at_option
@output_options
def command(**options: Any) -> None:
    """The entropy in nats, as a formula or at a point."""
    report("entropy", **options)
