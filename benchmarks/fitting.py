"""A censored Weibull fit of a million rows, from the same file, beside lifelines."""

import json
import sys
import tempfile
from pathlib import Path

from measure import SYMGEO, print_table, run, shown

ROWS = 10**6
# Another process writes the file, for the peak memory of a child cannot read below that of its parent.
WRITE = f"""
import sys, numpy as np, pandas as pd
rng = np.random.default_rng(0)
life, stop = 10 * rng.weibull(1.5, {ROWS}), rng.uniform(1, 25, {ROWS})
table = pd.DataFrame({{"x": np.minimum(life, stop), "failed": (life <= stop).astype(int)}})
table.to_csv(sys.argv[1], index=False, float_format="%.8g")
"""
LIFELINES = """
import json, sys, lifelines, pandas as pd
table = pd.read_csv(sys.argv[1])
fitted = lifelines.WeibullFitter().fit(table["x"], table["failed"])
print(json.dumps({"estimate": {"lambda": fitted.lambda_, "k": fitted.rho_}, "log_likelihood": fitted.log_likelihood_}))
"""


def report(limit: float) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "lives.csv")
        run([sys.executable, "-c", WRITE, path], limit)
        commands = {
            "symgeo": [*SYMGEO, "fit", "weibull", path, "--event", "failed", "--format", "json"],
            "lifelines": [sys.executable, "-c", LIFELINES, path],
        }
        header = ["program", "seconds", "MB", "λ", "k", "log-likelihood"]
        print_table("A censored fit", header, (_row(name, command, limit) for name, command in commands.items()))


def _row(name: str, command: list[str], limit: float) -> list[str]:
    result = run(command, limit)
    if result.code:
        return [name, shown(result, limit), *"----"]
    found = json.loads(result.output)
    estimate = [f"{value:.6f}" for value in found["estimate"].values()]
    return [name, shown(result, limit), f"{result.megabytes:.0f}", *estimate, f"{found['log_likelihood']:.4f}"]
