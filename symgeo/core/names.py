"""Names that are made up, and how Greek letters are spelled."""


def unused_name(wanted: str, taken: set[str]) -> str:
    name, count = wanted, 0
    while name in taken:
        name, count = f"{wanted}_{count}", count + 1
    return name


def spellings(entries: str) -> dict[str, str]:
    """Each word is a character followed by its spelling."""
    return {entry[0]: entry[1:] for entry in entries.split()}


GREEK = spellings(
    r"""α\alpha β\beta γ\gamma δ\delta ε\varepsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa λ\lambda μ\mu µ\mu ν\nu ξ\xi
    π\pi ρ\rho σ\sigma τ\tau υ\upsilon φ\varphi χ\chi ψ\psi ω\omega Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma
    Υ\Upsilon Φ\Phi Ψ\Psi Ω\Omega ϵ\epsilon ϑ\vartheta ϕ\phi ϱ\varrho ς\varsigma ϖ\varpi ℓ\ell ħ\hbar"""
)
