"""The errors that users see. Each kind has its own exit code on the command line."""


class SymgeoError(Exception):
    """Any failure that symgeo can explain. The message gives the cause and, where there is one, the remedy."""

    exit_code = 2


class InputError(SymgeoError, ValueError):
    """The recipe, the data or the call is wrong."""

    exit_code = 2


class MathError(SymgeoError, ArithmeticError):
    """The input is well formed, but what was asked for does not exist."""

    exit_code = 3


class LimitError(SymgeoError):
    """The time or memory limit was reached."""

    exit_code = 4
