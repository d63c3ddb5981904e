"""`symgeo mean`."""

from typing import Any

import click

from symgeo.cli.common import at_option, recipe_argument
from symgeo.cli.measurements import output_options, report


# A formula may begin with a minus sign.
@click.command("mean", context_settings={"ignore_unknown_options": True})
@recipe_argument
@click.argument("formula")
@at_option
@output_options
def command(**options: Any) -> None:
    """The expectation of FORMULA, in the variables and the parameters.

    An entry of an array is written x_1. A name under `where` serves if it holds no variable.
    """
    report("mean", **options)
