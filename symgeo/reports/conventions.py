"""The conventions and the notation that a reader needs, stated once at the end of a document."""

from collections.abc import Collection

import sympy as sp
from sympy.core.symbol import Str

from symgeo.core.functions import ENTRIES
from symgeo.core.functions.entry import Legend
from symgeo.reports.section import Sentence


class Written(sp.Expr):
    """A fixed formula, spelled out as plain text and as LaTeX."""

    is_commutative = True

    def __new__(cls, text: str | Str, latex: str | Str) -> "Written":
        return super().__new__(cls, Str(str(text)), Str(str(latex)))

    def _sympystr(self, _: object) -> str:
        return self.args[0].name

    def _latex(self, _: object) -> str:
        return self.args[1].name


FISHER = Sentence(
    "With ",
    Written("ℓ = log p", r"\ell = \log p"),
    ", ",
    Written("g_ij = E[∂_iℓ ∂_jℓ]", r"g_{ij} = \mathrm{E}[\partial_i\ell\,\partial_j\ell]"),
    " and ",
    Written("T_ijk = E[∂_iℓ ∂_jℓ ∂_kℓ]", r"T_{ijk} = \mathrm{E}[\partial_i\ell\,\partial_j\ell\,\partial_k\ell]"),
    ".",
)
ALPHA = Sentence(
    "The α-connection is ",
    Written("Γ^k_ij - (α/2) g^kl T_lij", r"\Gamma^{k}{}_{ij} - \frac{\alpha}{2} g^{kl} T_{lij}"),
    "; it is the exponential connection at ",
    Written("α = 1", r"\alpha = 1"),
    ".",
)
CURVATURE = Sentence(
    "The curvatures are ",
    Written(
        "R^l_kij = ∂_i Γ^l_jk - ∂_j Γ^l_ik + Γ^l_im Γ^m_jk - Γ^l_jm Γ^m_ik",
        r"R^{l}{}_{kij} = \partial_i \Gamma^{l}{}_{jk} - \partial_j \Gamma^{l}{}_{ik}"
        r" + \Gamma^{l}{}_{im} \Gamma^{m}{}_{jk} - \Gamma^{l}{}_{jm} \Gamma^{m}{}_{ik}",
    ),
    ", ",
    Written("R_kj = R^i_kij", r"R_{kj} = R^{i}{}_{kij}"),
    " and ",
    Written("R = g^kj R_kj", r"R = g^{kj} R_{kj}"),
    ". The unit sphere has scalar curvature 2.",
)
VOLUME = Sentence("The volume element is ", Written("sqrt(|det g|)", r"\sqrt{|\det g|}"), ".")
INDEPENDENT = Sentence("Components that are zero, or follow by symmetry from those shown, are left out.")
NAMED = Sentence(
    "In the names of components, indices are raised and lowered by the metric, and one after a comma is a derivative."
)
ALPHA_PARTS = Sentence(
    "With all indices down, the α-Riemann tensor is ",
    Written("R + α A + α^2 B", r"R + \alpha A + \alpha^2 B"),
    ", and ",
    Written("B_kj = B^i_kij", r"B_{kj} = B^{i}{}_{kij}"),
    ".",
)


def _sentence(legend: Legend) -> Sentence:
    return Sentence(*(part if isinstance(part, str) else Written(*part) for part in legend))


# The class name of a node → what the reader is told about it.
NOTATION = {
    **{entry.name: _sentence(entry.legend) for entry in ENTRIES if entry.legend},
    "EulerGamma": Sentence(Written("EulerGamma", r"\gamma_{\mathrm{E}}"), " is Euler's constant, 0.5772…"),
    "Catalan": Sentence(Written("Catalan", r"\mathrm{G}"), " is Catalan's constant, 0.9159…"),
}
IN_ORDER = (FISHER, ALPHA, CURVATURE, VOLUME, INDEPENDENT, NAMED, ALPHA_PARTS, *dict.fromkeys(NOTATION.values()))


def conventions(quantities: Collection[str], statistical: bool, named: Collection[str]) -> list[Sentence]:
    """What bears on the quantities shown. `named` holds the letters of the tensors whose components have names."""
    relevant = {
        FISHER: statistical and bool({"metric", "amari_chentsov"} & set(quantities)),
        ALPHA: any(name.startswith("alpha_") for name in quantities),
        CURVATURE: any(name.endswith(("riemann", "ricci", "curvature")) for name in quantities),
        VOLUME: "volume_element" in quantities,
        INDEPENDENT: any(not name.endswith(("curvature", "element")) for name in quantities),
        NAMED: bool(named),
        ALPHA_PARTS: "A" in named or "B" in named,
    }
    return [sentence for sentence, applies in relevant.items() if applies]


def notation(used: Collection[str]) -> tuple[Sentence, ...]:
    """What bears on the nodes with these class names."""
    return tuple(sentence for name, sentence in NOTATION.items() if name in used)
