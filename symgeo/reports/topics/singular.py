"""Where the scalar curvature diverges, as a section."""

from collections.abc import Iterator

from symgeo.core.formula import Formula
from symgeo.core.space import Space
from symgeo.geometry.singular import (
    zero_sets,
)
from symgeo.reports.section import Equation, Section, Sentence


def singular_section(scalar: Formula, space: Space, asked: bool) -> Iterator[Section]:
    """Unless it was asked for, a locus that is empty gets no section."""
    locus = zero_sets(scalar, space)
    items: list[Sentence | Equation] = [Equation(e.lhs, e.rhs, "R diverges where") for e in locus.equations]
    plain = [factor for factor in locus.other if factor.free_symbols <= space.domains.keys()]
    if asked:
        items = items or [Sentence("No pole of R was found inside the domain.")]
        items += [Sentence("R has the factor ", f, " below the line; it was not seen to change sign.") for f in plain]
    if items:
        value = {"equations": [[e.lhs, e.rhs] for e in locus.equations], "other_factors": plain}
        yield Section("singular_locus", "Singular locus", tuple(items), value)
