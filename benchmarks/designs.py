"""The growth of a derivation with the number of independent groups."""

import tempfile
from pathlib import Path

from measure import SYMGEO, best_of, print_table, shown

RECIPE = """\
density: Product(binomial(10, y[i])*p^y[i]*(1 - p)^(10 - y[i]), (i, 1, {count}))
variables: {{y: 'vector({count}, 0..10)'}}
parameters: {{a: real, b: real}}
where: {{p: sigmoid(a + b*(i - 1))}}
"""
COUNTS = (4, 10, 100)


def report(limit: float) -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for count in COUNTS:
            path = Path(folder, f"{count}.yaml")
            path.write_text(RECIPE.format(count=count))
            runs = (best_of([*SYMGEO, "derive", str(path), *only], limit) for only in (["--only", "metric"], []))
            rows.append([count, *(shown(result, limit) for result in runs)])
    print_table("Logistic dose groups, in CPU seconds:", ["groups", "the metric", "all quantities"], rows)
