"""Any exception as a message and an exit code, in a form that can cross between processes."""

import os

from symgeo.core.errors import InputError, LimitError, SymgeoError


class InternalError(SymgeoError):
    """A fault of symgeo's own."""

    exit_code = 70


def explained(error: Exception) -> SymgeoError:
    """With SYMGEO_DEBUG set, the traceback is printed too."""
    if os.environ.get("SYMGEO_DEBUG"):
        import traceback

        traceback.print_exception(error)
    if isinstance(error, SymgeoError):
        # A subclass may take other arguments than the message, and then does not unpickle.
        public = next(kind for kind in type(error).__mro__ if kind.__module__ in (__name__, SymgeoError.__module__))
        return public(str(error))
    if isinstance(error, MemoryError):
        return LimitError("the memory limit was reached; ask for less, or fix some parameters with --set")
    if isinstance(error, RecursionError):
        return LimitError("a formula is nested too deeply to work with; write it more flatly")
    if isinstance(error, OSError):
        return InputError(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    return InternalError(
        f"internal error ({type(error).__name__}: {error}). This is a fault in symgeo; "
        "to report it, run it again with SYMGEO_DEBUG=1"
    )
