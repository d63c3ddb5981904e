"""One whole process under a time limit, and Markdown tables of what was measured."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

SYMGEO = [sys.executable, "-m", "symgeo"]


@dataclass(frozen=True)
class Run:
    """`seconds` is CPU time, that of child processes included."""

    seconds: float
    megabytes: float
    output: str
    code: int

    @property
    def stopped(self) -> bool:
        return self.code == -signal.SIGKILL


def run(command: Sequence[str], limit: float) -> Run:
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.DEVNULL, start_new_session=True
        )
        timer = threading.Timer(limit, os.killpg, (process.pid, signal.SIGKILL))
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        timer.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        return Run(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output.read(), process.returncode)


def best_of(command: Sequence[str], limit: float, times: int = 3) -> Run:
    """A short run is repeated, because the machine's noise is of its own size."""
    first = run(command, limit)
    again = [run(command, limit) for _ in range(times - 1) if first.seconds < 2 and not first.code]
    return min([first, *again], key=lambda result: result.seconds)


def shown(result: Run, limit: float) -> str:
    return f"over {limit:g}" if result.stopped else f"exit {result.code}" if result.code else f"{result.seconds:.2f}"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{title}\n")
    for row in (header, ["---"] * len(header)):
        print("| " + " | ".join(row) + " |")
    for cells in rows:
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
