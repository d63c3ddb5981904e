"""The parts of a report that are not arrays of components: index notation, and the topics that `--only` can name."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from symgeo.core.formula import Formula
from symgeo.core.progress import stage
from symgeo.core.quantities import QUANTITIES, STANDARD
from symgeo.reports.section import Section

if TYPE_CHECKING:
    from symgeo.manifold import Manifold
    from symgeo.reports.report import Report


def sections(manifold: "Manifold", only: Sequence[str] | None, report: "Report") -> Iterator[Section]:
    names = [*STANDARD, "singular_locus", "recognition"] if only is None else only
    for name in names:
        if name in QUANTITIES and name in manifold._indexed and not (report.missing and QUANTITIES[name].needs_cubic):
            yield from _in_index_notation(manifold, name, report)
    if "metric" in names and report.point is None and not manifold._has_symbolic_size:
        from symgeo.reports.topics.matrices import matrix_line_element

        yield from matrix_line_element(manifold._geometry)
    if "singular_locus" in names and (only is not None or report.point is None):
        from symgeo.geometry.singular import singular_section

        with stage("singular locus"):
            yield from singular_section(manifold.formula("scalar_curvature"), manifold._model.space, only is not None)
    if "recognition" in names:
        from symgeo.reports.topics.recognition import recognition_section

        yield recognition_section(manifold.recognition, manifold._model)
    if "dual_coordinates" in names:
        from symgeo.geometry.duality import dual_coordinates, dual_section

        yield dual_section(_as_reported(manifold, dual_coordinates(manifold._geometry), report))


def _in_index_notation(manifold: "Manifold", name: str, report: "Report") -> Iterator[Section]:
    from symgeo.reports.topics.copies import line_element_section, tensor_section

    formula = _as_reported(manifold, manifold.formula(name, report.alpha), report)
    if name == "metric" and report.point is None:
        yield line_element_section(manifold._copies)
    yield tensor_section(manifold._copies, name, formula, manifold.alpha if report.alpha is None else report.alpha)


def _as_reported(manifold: "Manifold", formula: Formula, report: "Report") -> Formula:
    return formula if report.point is None else manifold._evaluated(formula, report.point, report.digits)
