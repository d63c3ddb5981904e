"""Files are written whole or not at all."""

import os
from contextlib import suppress
from pathlib import Path

from symgeo.core.errors import InputError


def write_whole(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Text is written as UTF-8. If anything fails, a file that was there before stays as it was."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    check_writable(path)
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            Path(path).write_bytes(data)  # A device or a pipe must not be replaced.
        else:
            _replace(Path(path).resolve(), data)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error


def check_writable(path: str | os.PathLike[str]) -> None:
    """Refuse a hopeless path before the work that would fill it is done."""
    folder = os.path.dirname(path) or "."
    if not os.fspath(path) or os.path.isdir(path):
        raise InputError(f"cannot write {os.fspath(path) or folder}: it is a folder; name a file")
    if not os.path.isdir(folder):
        raise InputError(f"cannot write {path}: there is no folder {folder}; create it first")
    if not os.access(path if os.path.exists(path) else folder, os.W_OK):
        raise InputError(f"cannot write {path}: permission denied; choose another place")


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".symgeo-{os.urandom(6).hex()}")
    try:
        draft.write_bytes(data)
        with suppress(FileNotFoundError):
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
