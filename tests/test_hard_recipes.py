"""Two generated hard recipes of each kind, the second only with --slow. benchmarks/hard.py runs thousands."""

import pytest
from hard_recipes import KINDS, REFUSAL, ask, case, is_right, kind_of
from support import sweep

import symgeo

SEEDS = [(kind_of(seed), seed) for seed in range(2 * len(KINDS))]


@pytest.mark.parametrize(("kind", "seed"), sweep(SEEDS, lambda kind, seed: seed >= len(KINDS)))
def test_a_hard_recipe_gets_the_known_answer(kind, seed):
    hard = case(seed)
    if hard.answer is REFUSAL:
        with pytest.raises(symgeo.MathError):
            ask(hard)
    else:
        found, _ = ask(hard)
        assert is_right(found, hard.answer), f"{kind}: {found} in place of {hard.answer}\n{hard.recipe}"
