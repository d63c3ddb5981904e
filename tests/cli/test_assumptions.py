"""Every command lists what it did not prove."""

import json

import pytest
from support import loaded, run, sweep

import symgeo

# The two sides of the sophomore's dream are equal, which no algebra here can prove.
UNPROVED = """\
density: c*exp(-x/s)/s
variables: {x: positive}
parameters: {s: positive}
where: {c: 'Integral(t^(-t), (t, 0, 1))/Sum(n^(-n), (n, 1, oo))'}
"""
# The mass is all but 1 until l nears 100.
TRUNCATED = "density: exp(-l)*l^k/k!\nvariables: {k: 0..100}\nparameters: {l: positive}\n"
ENDS = "--from s=1 --to s=2"
COMMANDS = ["derive", "verify", "distance", f"distance {ENDS}", "geodesic", f"geodesic {ENDS}", "divergence", "entropy"]


@pytest.mark.parametrize("command", sweep([*COMMANDS, "fit"], lambda command: command != "derive"))
def test_a_command_lists_them_in_json_and_in_one_line(command, tmp_path):
    loaded(tmp_path, UNPROVED)
    (tmp_path / "data.csv").write_text("x\n1\n2\n4\n")
    name, *options = [*command.split(), *["data.csv"] * (command == "fit")]
    assert json.loads(run(name, "recipe.yaml", *options, "--format", "json", cwd=tmp_path).stdout)["assumptions"]
    text = run(name, "recipe.yaml", *options, cwd=tmp_path)
    assert (text.stdout + text.stderr).count("Assumed without proof") == 1


def test_a_topic_has_assumptions_too(tmp_path):
    manifold = loaded(tmp_path, UNPROVED)
    assert manifold.assumptions("recognition") == manifold.assumptions("singular_locus") == manifold.assumptions() != ()
    assert symgeo.load("normal").assumptions("dual_coordinates") == ()


@pytest.mark.slow
@pytest.mark.parametrize(
    "use",
    [
        lambda manifold: symgeo.distance(manifold, "l=1", "l=200"),
        lambda manifold: symgeo.geodesic(manifold, "l=1", "l=200"),
        lambda manifold: symgeo.fit(manifold, [97, 99, 100]),
    ],
)
def test_a_point_at_which_the_mass_fails_is_refused(use, tmp_path):
    with pytest.raises(symgeo.MathError, match=r"mass|normali"):
        use(loaded(tmp_path, TRUNCATED))
