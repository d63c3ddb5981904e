"""Names the stage of work in hand, for progress lines and for the message at a time limit."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)
_current: ContextVar[str] = ContextVar("stage", default="")


@contextmanager
def listening(listener: Callable[[str], None]) -> Iterator[None]:
    """Call `listener` with the name of the innermost stage whenever it changes."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def stage(name: str) -> Iterator[None]:
    token = _current.set(name)
    _announce()
    try:
        yield
    finally:
        _current.reset(token)
    _announce()


def _announce() -> None:
    listener = _listener.get()
    if listener and _current.get():
        listener(_current.get())
