"""Put the generated hard recipes to symgeo, and count how many it gets right. The exit code is 1 if any is wrong."""

import multiprocessing
import resource
import signal
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count as count_from
from itertools import islice
from multiprocessing.connection import Connection, wait
from pathlib import Path

import click
import mpmath as mp
from measure import print_table

import symgeo

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from hard_recipes import DIGITS, KINDS, REFUSAL, Case, ask, case, is_right, kind_of

VERDICTS = RIGHT, ASSUMED, REFUSED, TIMED_OUT, WRONG, ERROR = (
    "right",
    "right with an assumption",
    "refused",
    "timed out",
    "wrong",
    "internal error",
)
Outcome = tuple[str, str]  # the verdict, and what symgeo said


def judge(hard: Case) -> Outcome:
    try:
        found, assumptions = ask(hard)
    except symgeo.SymgeoError as error:
        called_for = hard.answer is REFUSAL and isinstance(error, symgeo.MathError)
        return RIGHT if called_for else REFUSED, repr(error)
    except Exception as error:
        return ERROR, repr(error)
    if found is None:
        return REFUSED, "no value"
    if not is_right(found, hard.answer):
        return WRONG, str(found)
    return ASSUMED if assumptions else RIGHT, str(found)


def judge_within(limit: int, seed: int, parent: Connection) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (limit, limit + 1))
    parent.send(judge(case(seed)))


def outcomes(seeds: Iterable[int], jobs: int, limit: int) -> Iterator[tuple[int, Outcome]]:
    """Each case has a process of its own, since only a process can be stopped inside FLINT."""
    context, waiting, running = multiprocessing.get_context("fork"), iter(seeds), {}
    while True:
        for seed in islice(waiting, jobs - len(running)):
            reader, writer = context.Pipe(duplex=False)
            process = context.Process(target=judge_within, args=(limit, seed, writer), daemon=True)
            process.start()
            writer.close()
            running[reader] = seed, process
        if not running:
            return
        for reader in wait(list(running)):
            seed, process = running.pop(reader)
            try:
                outcome = reader.recv()
            except EOFError:
                process.join()
                timed_out = process.exitcode == -signal.SIGXCPU
                outcome = (TIMED_OUT, "nothing") if timed_out else (ERROR, f"exit code {process.exitcode}")
            yield seed, outcome


def warm_up() -> None:
    """Import once what every forked process would otherwise import for itself."""
    normal = symgeo.load("normal")
    for tool in (symgeo.divergence, symgeo.distance):
        tool(normal, "mu=0,sigma=1", "mu=1,sigma=2")


def reproduction(hard: Case) -> str:
    """A line for bash. The recipe's lines become one YAML mapping."""
    mapping = "{" + ", ".join(hard.recipe.splitlines()) + "}"
    flags = ["--from", "--to"] if len(hard.points) == 2 else ["--at"]
    words = [f"{flag} {point}" for flag, point in zip(flags, hard.points)]
    words += [f"--{name} '{value}'" for name, value in hard.options.items()]
    if hard.question in ("divergence", "entropy", "distance"):
        command = f"{hard.question} r.yaml"
    else:
        command = f"derive r.yaml --only {'recognition' if hard.question == 'flat' else hard.question}"
    if hard.points:
        words.append(f"--digits {DIGITS}")
    return f"echo '{mapping}' > r.yaml; symgeo {command} {' '.join(words)}"


def rows(results: dict[int, Outcome]) -> Iterator[list[object]]:
    tally = Counter((kind_of(seed), verdict) for seed, (verdict, _) in results.items())
    for kind in KINDS:
        if any(counts := [tally[kind, verdict] for verdict in VERDICTS]):
            yield [kind, *counts]
    yield ["all", *(sum(tally[kind, verdict] for kind in KINDS) for verdict in VERDICTS)]


@click.command(help=__doc__)
@click.option("--count", default=2000, help="The number of cases.")
@click.option("--first", default=0, help="The first seed.")
@click.option("--jobs", default=1, type=click.IntRange(1), help="The number of cases that run at once.")
@click.option("--kind", "kinds", multiple=True, type=click.Choice(list(KINDS)), help="Only this kind; may be repeated.")
@click.option("--limit", default=10, help="The limit of a case, in CPU seconds.")
def main(count: int, first: int, jobs: int, kinds: tuple[str, ...], limit: int) -> None:
    seeds = islice((seed for seed in count_from(first) if kind_of(seed) in (kinds or KINDS)), count)
    warm_up()
    results = dict(outcomes(seeds, jobs, limit))
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    title = f"{count} hard recipes from seed {first}, in {usage.ru_utime + usage.ru_stime:.0f} CPU seconds:"
    print_table(title, ["kind", *VERDICTS], rows(results))
    for seed, (verdict, said) in sorted(results.items()):
        if verdict not in (RIGHT, ASSUMED):
            hard = case(seed)
            expected = REFUSAL if hard.answer is REFUSAL else mp.nstr(hard.answer, DIGITS)
            print(f"\nseed {seed}, {kind_of(seed)}, {verdict}: expected {expected}, got {said}")
            print(f"  {reproduction(hard)}")
    sys.exit(any(verdict == WRONG for verdict, _ in results.values()))


if __name__ == "__main__":
    main()
