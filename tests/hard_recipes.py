"""Seeded recipes that are awkward but honest, each with a question whose answer is known by construction.

The answers come from textbook formulas and the chain rule, in mpmath. symgeo is only ever asked.
"""

import json
import tempfile
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from pathlib import Path
from random import Random

import mpmath as mp
import sympy as sp

import symgeo

DIGITS = 10
REFUSAL = "a refusal"


@dataclass(frozen=True)
class Case:
    """`question` is a quantity, "flat", "divergence", "entropy" or "distance". A tensor gives its first entry."""

    recipe: str
    question: str
    points: tuple[str, ...]
    answer: object
    options: dict = field(default_factory=dict)


def case(seed):
    with mp.workdps(150):
        return KINDS[kind_of(seed)](Draw(seed))


def kind_of(seed):
    return list(KINDS)[seed % len(KINDS)]


def ask(case):
    """What symgeo answers, and the assumptions that it lists beside that."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "hard.yaml")
        path.write_text(case.recipe)
        manifold = symgeo.load(path)
    if case.question == "flat":
        return manifold.recognition.flat, json.loads(manifold.json(only=["recognition"]))["assumptions"]
    if case.question in ("divergence", "entropy", "distance"):
        found = getattr(symgeo, case.question)(manifold, *case.points, digits=DIGITS, **case.options)
        return found.value, found.assumptions
    found = manifold.evaluate(case.question, *case.points, digits=DIGITS)
    first = found if case.question == "scalar_curvature" else sp.flatten(found.tolist())[0]
    return first, manifold.assumptions(case.question)


def is_right(found, answer):
    """A number may have fewer digits than were asked for, but those that it has must be right."""
    if answer is REFUSAL or isinstance(answer, bool):
        return found is answer
    found = sp.sympify(found)
    if mp.isinf(answer):
        return found == sp.oo
    digits = min(DIGITS, mp.libmp.prec_to_dps(found._prec)) if found.is_Float else DIGITS
    return bool(found.is_real) and abs(mp.mpf(found) - answer) <= abs(answer) * mp.mpf(10) ** (1 - digits)


# Numbers are drawn as short decimals, which a recipe and mpmath read alike.


class Draw(Random):
    def between(self, low, high):
        """Hundredths, the ends excluded."""
        return Decimal(self.randrange(round(100 * low) + 1, round(100 * high))) / 100

    def size(self, low, high):
        """Two digits, anywhere from 10^low to 10^high."""
        return Decimal(self.randrange(10, 100)).scaleb(self.randrange(low, high) - 1)

    def stretch(self):
        """The centre and the half width of a short stretch far from the origin."""
        centre = self.size(1, 5)
        return centre, self.size(-5, -1).scaleb(centre.adjusted())

    def offset(self):
        """In half widths: mostly inside the stretch, and never on its centre or its ends."""
        inside = self.random() < 0.85
        return self.choice([-1, 1]) * (self.between(0, 1) if inside else self.between(1, 2))


def real(number):
    return mp.mpf(str(number))


def function(formula):
    """A formula in `a`, as an mpmath function."""
    return sp.lambdify(sp.Symbol("a"), sp.sympify(formula, rational=True), "mpmath")


def recipe(**keys):
    return "".join(f"{key}: {json.dumps(value)}\n" for key, value in keys.items())


def density(formula, variables, parameters, **keys):
    return recipe(density=formula, variables=variables, parameters=parameters, **keys)


REAL, POSITIVE = {"x": "real"}, {"x": "positive"}
NORMAL = density("exp(-(x - m)^2/(2*s^2))/(s*sqrt(2*pi))", REAL, {"m": "real", "s": "positive"})
LOGISTIC = density("exp(-x/s)/(s*(1 + exp(-x/s))^2)", REAL, {"s": "positive"})
POISSON = density("exp(-a)*a^k/k!", {"k": "0..oo"}, {"a": "positive"})
EXPONENTIAL = density("a*exp(-a*x)", POSITIVE, {"a": "positive"})
GAMMA = density("x^(a - 1)*exp(-x)/gamma(a)", POSITIVE, {"a": "positive"})
LOMAX = density("a/s*(1 + x/s)^(-a - 1)", POSITIVE, {"a": "positive", "s": "positive"})
WEIBULL = density("k/s*(x/s)^(k - 1)*exp(-(x/s)^k)", POSITIVE, {"s": "positive", "k": "positive"})

# Families in one positive parameter r: the density, its variable, g and T.
FAMILIES = [
    ("r*exp(-r*x)", POSITIVE, lambda r: 1 / r**2, lambda r: -2 / r**3),
    ("exp(-r)*r^k/k!", {"k": "0..oo"}, lambda r: 1 / r, lambda r: 1 / r**2),
    ("exp(-x^2/(2*r^2))/(r*sqrt(2*pi))", REAL, lambda r: 2 / r**2, lambda r: 8 / r**3),
    ("exp(-Abs(x)/r)/(2*r)", REAL, lambda r: 1 / r**2, lambda r: 2 / r**3),
    ("x^(r - 1)*exp(-x)/gamma(r)", POSITIVE, partial(mp.psi, 1), partial(mp.psi, 2)),
    ("r^k/(1 + r)^(k + 1)", {"k": "0..oo"}, lambda r: 1 / (r + r**2), lambda r: (1 + 2 * r) / (r + r**2) ** 2),
]

# Standard laws of a real y, and the information on their location.
LOCATIONS = [
    ("exp(-y^2/2)/sqrt(2*pi)", "1"),
    ("exp(-y)/(1 + exp(-y))^2", "1/3"),
    ("1/(pi*(1 + y^2))", "1/2"),
    ("exp(-y - exp(-y))", "1"),
    ("exp(-Abs(y))/2", "1"),
]


# Hard curves r(a) > 0 for a > 0. Each comes with a point at which it is smooth and has a slope.


def bump(draw):
    (c, w), h = draw.stretch(), draw.size(-2, 1)
    u = f"((a - {c:f})/{w:f})"
    shapes = [f"Max(0, 1 - {u}^2)", f"Max(0, 1 - {u}^2)^3", f"Max(0, 1 - Abs({u}))", f"exp(-{u}^2)"]
    shape = draw.choice([*shapes, f"Piecewise((cos(pi*{u}/2)^2, Abs({u}) < 1), (0, True))"])
    return f"1 + {h:f}*{shape}", c + w * draw.choice([-1, 1]) * draw.between(0, 1)


def threshold(draw):
    (c, w), h = draw.stretch(), draw.between(1, 9)
    shapes = [
        f"a + {h}*Max(0, a - {c:f})",
        f"{h}*a + Abs(a - {c:f})",
        f"Min(a, {c:f} + (a - {c:f})/{h})",
        f"Piecewise((a, a < {c:f}), (a^2/{c:f}, True))",
        f"a + {h}*(a - {c:f})*Heaviside(a - {c:f})",
        f"a + {h}*Min({w:f}, Max(0, a - {c:f}))",
    ]
    return draw.choice(shapes), c + w * draw.offset()


def close_roots(draw):
    c, w = draw.stretch()
    q = f"((a - {c - w:f})*(a - {c + w:f}))"
    shapes = [f"1 + Abs({q})", f"1 + sqrt({q}^2)", f"{w * w:f} + Max({q}, -{q}/2)", f"1 + log(1 + Abs({q}))"]
    return draw.choice(shapes), c + w * draw.offset()


def extreme_scale(draw):
    tiny, huge, large = draw.size(-40, -10), draw.size(10, 40), draw.size(1, 2)
    return draw.choice(
        [
            (f"1 + {tiny:f}*a", draw.size(-1, 1)),
            (f"{huge:f}*a", draw.size(-1, 1)),
            ("a", draw.choice([tiny, huge])),
            ("log(1 + exp(-a))", large),
            ("sqrt(a^2 + 1) - a", draw.size(5, 15)),
            ("exp(a) - 1 - a", draw.size(-15, -5)),
            ("1 + tanh(a)", large),
        ]
    )


# The kinds.


def reparametrised(curve, draw):
    """g and T are tensors, so each index brings one factor r′(a)."""
    formula, variables, g, T = draw.choice(FAMILIES)
    text, a = curve(draw)
    r, slope = function(text)(real(a)), mp.diff(function(text), real(a))
    question, answer = draw.choice([("metric", g(r) * slope**2), ("amari_chentsov", T(r) * slope**3)])
    return Case(density(formula, variables, {"a": "positive"}, where={"r": text}), question, (f"a={a:f}",), answer)


def changed_variable(draw):
    """A one-to-one change of the variable loses no information."""
    law, information = draw.choice(LOCATIONS)
    (c, w), h = draw.stretch(), draw.between(1, 9)
    change, slope, variables = draw.choice(
        [
            (f"(x - {c:f})/{w:f}", f"1/{w:f}", REAL),
            (f"log(x/{c:f})/{w:f}", f"1/({w:f}*x)", POSITIVE),
            (f"(x - {c:f})^3", f"3*(x - {c:f})^2", REAL),
            (f"asinh((x - {c:f})/{w:f})", f"1/sqrt((x - {c:f})^2 + {w:f}^2)", REAL),
            (f"Max(x - {c:f}, {h}*(x - {c:f}))", f"Piecewise((1, x < {c:f}), ({h}, True))", REAL),
        ]
    )
    text = density(f"({slope})*{law}", variables, {"m": "real"}, where={"y": f"{change} - m"})
    return Case(text, "metric", (f"m={draw.between(-9, 9)}",), real(information))


def distant_components(draw):
    """Components that overlap by less than 1e-40 tell as much of their weight as a coin does."""
    c, s, w = draw.size(2, 5), draw.size(-3, 0), draw.between(0, 0.5)
    near, far = "exp(-x^2/2)/sqrt(2*pi)", f"exp(-(x - {c:f})^2/(2*{s:f}^2))/({s:f}*sqrt(2*pi))"
    text, p = density(f"w*{far} + (1 - w)*{near}", REAL, {"w": "(0, 1)"}), real(w)
    question, answer = draw.choice([("metric", 1 / p + 1 / (1 - p)), ("amari_chentsov", 1 / p**2 - 1 / (1 - p) ** 2)])
    return Case(text, question, (f"w={w}",), answer)


def surface(g_aa, g_vv):
    return recipe(metric=[[g_aa, 0], [0, g_vv]], parameters={"a": "positive", "v": "real"})


def local_curvature(draw):
    """da² + f(a)² dv² has R = −2 f″/f."""
    (c, w), h = draw.stretch(), draw.size(-6, 1)
    u = f"((a - {c:f})/{w:f})"
    shapes = [f"1 + {h:f}*Max(0, 1 - {u}^2)^3", f"a + {h:f}*exp(-{u}^2)", f"{u}^2 + {h:f}", f"1 + Abs({u}^2 - 1)^3"]
    text, a = draw.choice(shapes), c + w * draw.choice([-1, 1]) * draw.between(0, 1)
    f = function(text)
    answer = -2 * mp.diff(f, real(a), 2) / f(real(a))
    return Case(surface(1, f"({text})^2"), "scalar_curvature", (f"a={a:f},v=0",), answer)


def flat_or_not(draw):
    """f′² da² + f² dv² is the plane in polar coordinates. da² + f² dv² is flat only if f″ = 0."""
    (c, w), tiny = draw.stretch(), draw.size(-40, -10)
    u = f"((a - {c:f})/{w:f})"
    g_aa, f, flat = draw.choice(
        [
            (1, f"1 + Max(0, 1 - {u}^2)^3", False),
            (1, f"1 + Max(0, 1 - {u}^2 - (v - {c:f})^2)^3", False),
            (1, f"a + Max(0, a - {c:f})^3", False),
            (1, f"a + exp(-{u}^2)", False),
            (1, f"a + {tiny:f}*a^2", False),
            (f"(1 + 1/({w:f}*(1 + {u}^2)))^2", f"2 + a + atan({u})", True),
            (f"(1 + 3*Max(0, a - {c:f})^2)^2", f"a + Max(0, a - {c:f})^3", True),
            (f"1 + Max(0, 1 - {u}^2)^3", "1 + v^2", True),  # a product of two lines
        ]
    )
    return Case(surface(g_aa, f"({f})^2"), "flat", (), flat)


def distant_members(draw):
    """f-divergences whose integrand has a peak for each member."""
    m, s, a, b = draw.size(2, 5), draw.size(-3, 0), draw.size(-1, 1), draw.size(2, 4) + 200
    normals, counts = (NORMAL, ("m=0,s=1", f"m={m:f},s={s:f}")), (POISSON, (f"a={a:f}", f"a={b:f}"))
    text, points = draw.choice([normals, counts])
    # The members overlap by less than 1e-25, so the divergence is f(0) + lim f(u)/u.
    f, answer = draw.choice(
        [
            ("Abs(u - 1)/2", mp.mpf(1)),
            ("(sqrt(u) - 1)^2", mp.mpf(2)),
            ("(u - 1)^2/(u + 1)", mp.mpf(2)),
            ("u*log(u) - (u + 1)*log((u + 1)/2)", 2 * mp.log(2)),
        ]
    )
    return Case(text, "divergence", points, answer, {"kind": "f", "f": f})


def close_members(draw):
    """Divergences that are the small difference of large terms."""
    a, gap = draw.size(-1, 2), draw.size(-14, -4)
    points, p, q = (f"a={a:f}", f"a={a + gap:f}"), real(a), real(a + gap)
    shifted, variation = ("m=0,s=1", f"m={gap:f},s=1"), {"kind": "f", "f": "Abs(u - 1)/2"}
    return draw.choice(
        [
            Case(POISSON, "divergence", points, p * mp.log(p / q) - p + q),
            Case(GAMMA, "divergence", points, (p - q) * mp.psi(0, p) + mp.loggamma(q) - mp.loggamma(p)),
            Case(EXPONENTIAL, "divergence", points, 2 - 4 * mp.sqrt(p * q) / (p + q), {"kind": "hellinger"}),
            Case(NORMAL, "divergence", shifted, mp.erf(real(gap) / mp.sqrt(8)), variation),
        ]
    )


def singular_end(draw):
    """Nearly all the mass lies below 1e-100. The densities cross once, where the distribution functions differ most."""
    a = draw.size(-5, -2)
    b = a * draw.between(1.2, 5)
    p, q = real(a), real(b)
    if draw.random() < 0.5:
        text, crossing = density("a*x^(a - 1)", {"x": "(0, 1)"}, {"a": "positive"}), (p / q) ** (1 / (q - p))
        answer = crossing**p - crossing**q
    else:
        text, crossing = GAMMA, (mp.gamma(q) / mp.gamma(p)) ** (1 / (q - p))
        answer = mp.gammainc(p, 0, crossing, regularized=True) - mp.gammainc(q, 0, crossing, regularized=True)
    return Case(text, "divergence", (f"a={a:f}", f"a={b:f}"), answer, {"kind": "f", "f": "Abs(u - 1)/2"})


def heavy_tail(draw):
    """Tails like x^(−1 − a) for a small a."""
    a, b, s = draw.size(-4, -1), draw.between(1, 5), draw.between(1, 9)
    p, q, scale = real(a), real(b), real(s)
    student = density("(1 + x^2/a)^(-(a + 1)/2)/(sqrt(a)*beta(a/2, 1/2))", REAL, {"a": "positive"})
    digammas = mp.psi(0, (p + 1) / 2) - mp.psi(0, p / 2)
    student_entropy = (p + 1) / 2 * digammas + mp.log(mp.sqrt(p) * mp.beta(p / 2, 0.5))
    mean_log = mp.hyp2f1(1, p, p + 1, 1 - scale) / p  # E log(1 + x/s), by parts
    lomax_divergence = mp.log(p * scale / q) - 1 - 1 / p + (q + 1) * mean_log
    return draw.choice(
        [
            Case(LOMAX, "entropy", (f"a={a:f},s={s}",), mp.log(scale / p) + 1 + 1 / p),
            Case(LOMAX, "divergence", (f"a={a:f},s=1", f"a={b},s={s}"), lomax_divergence),
            Case(student, "entropy", (f"a={a:f}",), student_entropy),
        ]
    )


def slow_sum(draw):
    """Terms like k^(−1 − gap), or like (1 − gap)^k/k."""
    gap = draw.size(-5, -1)
    zipf, s = density("k^(-a)/zeta(a)", {"k": "1..oo"}, {"a": "(1, oo)"}), real(1 + gap)
    logarithmic, p = density("-a^k/(k*log(1 - a))", {"k": "1..oo"}, {"a": "(0, 1)"}), real(1 - gap)
    zeta, first, second = (mp.zeta(s, derivative=n) for n in range(3))
    total = -mp.log(1 - p)
    variance = p * (total - p) / ((1 - p) * total) ** 2
    return draw.choice(
        [
            Case(zipf, "entropy", (f"a={1 + gap}",), mp.log(zeta) - s * first / zeta),
            Case(zipf, "metric", (f"a={1 + gap}",), second / zeta - (first / zeta) ** 2),
            Case(logarithmic, "metric", (f"a={1 - gap}",), variance / p**2),
        ]
    )


def turning_tail(draw):
    """log ∫ p²/q, just on either side of where it becomes infinite."""
    gap = draw.choice([-1, 1]) * draw.size(-6, -2)
    rate, s = 2 - gap, Decimal("0.5") + gap
    b, t = real(rate), 1 / real(s)
    # Between Weibull laws the larger shape wins, however late.
    text, points, integral = draw.choice(
        [
            (EXPONENTIAL, ("a=1", f"a={rate}"), 1 / (b * (2 - b)) if gap > 0 else mp.inf),
            (LOMAX, ("a=1,s=1", f"a={rate},s=1"), 1 / (b * (2 - b)) if gap > 0 else mp.inf),
            (LOGISTIC, ("s=1", f"s={s}"), 2 * (mp.beta(2 + t, 2 - t) + mp.beta(2, 2)) / t if gap > 0 else mp.inf),
            (WEIBULL, ("s=1,k=2", f"s={draw.between(2, 20)},k={2 + abs(gap)}"), mp.inf),
        ]
    )
    return Case(text, "divergence", points, mp.log(integral), {"kind": "renyi", "order": 2})


def spike_on_the_way(draw):
    """The speed is 1 plus a spike of known area, at least 9 widths from either end."""
    (c, w), h = draw.stretch(), draw.size(0, 4)
    u = f"((a - {c:f})/{w:f})"
    shape, area = draw.choice(
        [
            (f"exp(-{u}^2)", mp.sqrt(mp.pi)),
            (f"exp(-{u}^4)", 2 * mp.gamma(1.25)),
            (f"Max(0, 1 - {u}^2)", mp.mpf(4) / 3),
            (f"exp(-cosh({u}))", 2 * mp.besselk(0, 1)),
        ]
    )
    end, text = c * draw.between(2, 9), recipe(metric=[[f"(1 + {h:f}*{shape})^2"]], parameters={"a": "real"})
    return Case(text, "distance", ("a=0", f"a={end:f}"), real(end) + real(h * w) * area)


def many_decades(draw):
    start, end = draw.size(-40, -5), draw.size(3, 20)
    geometric = density("a^k/(1 + a)^(k + 1)", {"k": "0..oo"}, {"a": "positive"})
    text, arc_length = draw.choice(
        [
            (POISSON, "2*sqrt(a)"),
            (EXPONENTIAL, "log(a)"),
            (geometric, "2*asinh(sqrt(a))"),
            (recipe(metric=[["(1/a + exp(-a))^2"]], parameters={"a": "positive"}), "log(a) - exp(-a)"),
        ]
    )
    length = function(arc_length)
    return Case(text, "distance", (f"a={start:f}", f"a={end:f}"), length(real(end)) - length(real(start)))


def divergent_mass(draw):
    """Kernels with no normaliser, because of a far tail or an inner pole."""
    small, c = draw.size(-8, -2), draw.size(1, 4)
    kernel, variables = draw.choice(
        [
            (f"exp(-a*x^2 + {small:f}*x^3)", REAL),
            (f"exp(-a*x + {small:f}*x^1.1)", POSITIVE),
            (f"exp(-a*x) + {small:f}/(1 + x)", POSITIVE),
            (f"exp(-a*x)/Abs(x - {c:f})", POSITIVE),
            (f"exp(-a*k + {small:f}*k^2)", {"k": "0..oo"}),
        ]
    )
    text = density(kernel, variables, {"a": "positive"}, normalize=True)
    return Case(text, "metric", (f"a={draw.between(0.5, 3)}",), REFUSAL)


def mass_wrong_at_the_point(draw):
    """The mass is 1 to many digits for everyday values of the parameter, and far from 1 at the point."""
    (c, w), n = draw.stretch(), draw.randrange(60, 300)
    formula, variables, a = draw.choice(
        [
            ("exp(-a)*a^k/k!", {"k": f"0..{n}"}, n * draw.between(1, 2)),
            ("exp(-(x - a)^2/2)/sqrt(2*pi)", {"x": f"(-oo, {n})"}, n + draw.between(-2, 2)),
            ("a*exp(-a*x)", {"x": f"(0, {n}*10^6)"}, draw.size(-11, -9)),
            (f"a*exp(-a*x)*(1 + Max(0, 1 - ((a - {c:f})/{w:f})^2))", POSITIVE, c + w * draw.between(-0.9, 0.9)),
        ]
    )
    return Case(density(formula, variables, {"a": "positive"}), "metric", (f"a={a:f}",), REFUSAL)


def negative_stretch(draw):
    """Each formula has a finite mass, and is negative near x = c."""
    c, w = draw.stretch()
    notch = f"Max(0, 1 - ((x - {c:f})/{w:f})^2)"
    mirrored = f"Max(0, 1 - ((x + {c:f})/{w:f})^2)"
    formula, variables, normalize = draw.choice(
        [
            (f"exp(-a*x)*(x - {c - w:f})*(x - {c + w:f})", POSITIVE, True),
            (f"exp(-a*x)*(1 - 2*{notch})", POSITIVE, True),
            (f"exp(-a*x)*(1 - 2*exp(-((x - {c:f})/{w:f})^2))", POSITIVE, True),
            (f"a/(pi*(a^2 + x^2))*(1 - 2*{notch} + 2*{mirrored})", REAL, False),
        ]
    )
    text = density(formula, variables, {"a": "positive"}, normalize=normalize)
    return Case(text, "metric", (f"a={draw.between(0.5, 3)}",), REFUSAL)


def barely_finite_metric(draw):
    """The information on a location, just on either side of the shape at which it diverges."""
    gap = draw.choice([-1, 1]) * draw.size(-5, -1)
    if draw.random() < 0.5:
        formula, variables, shape = "(x - m)^(b - 1)*exp(m - x)/gamma(b)", {"x": "(m, oo)"}, 2 + gap
        information = 1 / real(gap)
    else:
        formula, variables, shape = "b*exp(-Abs(x - m)^b)/(2*gamma(1/b))", REAL, Decimal("0.5") + gap
        b = real(shape)
        information = b**2 * mp.gamma(2 - 1 / b) / mp.gamma(1 / b)
    text = density(formula, variables, {"m": "real"}, constants={"b": "positive"})
    return Case(text, "metric", (f"m={draw.size(0, 4):f},b={shape}",), information if gap > 0 else REFUSAL)


KINDS = {
    "bump": partial(reparametrised, bump),
    "threshold": partial(reparametrised, threshold),
    "close-roots": partial(reparametrised, close_roots),
    "extreme-scale": partial(reparametrised, extreme_scale),
    "changed-variable": changed_variable,
    "distant-components": distant_components,
    "local-curvature": local_curvature,
    "flat-or-not": flat_or_not,
    "distant-members": distant_members,
    "close-members": close_members,
    "singular-end": singular_end,
    "heavy-tail": heavy_tail,
    "slow-sum": slow_sum,
    "turning-tail": turning_tail,
    "spike-on-the-way": spike_on_the_way,
    "many-decades": many_decades,
    "divergent-mass": divergent_mass,
    "mass-wrong-at-the-point": mass_wrong_at_the_point,
    "negative-stretch": negative_stretch,
    "barely-finite-metric": barely_finite_metric,
}
