"""How a failure reaches the user."""

import click

from symgeo.core.errors import SymgeoError


def complain(error: SymgeoError, recipe: str = "") -> None:
    """`recipe` says which of several failed, unless the message starts with it anyway."""
    prefix = f"{recipe}: " if recipe and not str(error).startswith(recipe) else ""
    click.echo(f"symgeo: {prefix}{error}", err=True)
