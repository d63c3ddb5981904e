"""Any exception as a message and an exit code."""

import os

import click

from symgeo.errors import InputError, LimitError, SymgeoError


class InternalError(SymgeoError):
    """A fault of symgeo's own."""

    exit_code = 70


def explained(error: Exception) -> SymgeoError:
    """With SYMGEO_DEBUG set, the traceback is printed too."""
    if os.environ.get("SYMGEO_DEBUG"):
        import traceback

        traceback.print_exception(error)
    if isinstance(error, SymgeoError):
        return error
    if isinstance(error, click.ClickException):
        return InputError(error.format_message())
    if isinstance(error, MemoryError):
        return LimitError("the memory limit was reached; ask for less, or fix some parameters with --set")
    if isinstance(error, RecursionError):
        return LimitError("a formula is nested too deeply to work with; write it more flatly")
    if isinstance(error, OSError):
        return InputError(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    return InternalError(
        f"internal error ({type(error).__name__}: {error}). This is a fault in symgeo; "
        "to report it, run the command again with SYMGEO_DEBUG=1"
    )


def complain(error: SymgeoError, recipe: str = "") -> None:
    """`recipe` says which of several failed, unless the message starts with it anyway."""
    prefix = f"{recipe}: " if recipe and not str(error).startswith(recipe) else ""
    click.echo(f"symgeo: {prefix}{error}", err=True)
