"""The helpers that generated code calls. Their source is copied into it, so they use NumPy and SciPy alone."""

import warnings
from typing import Any

import numpy as np
from scipy import special


def _floats(*values: Any) -> list[np.ndarray]:
    return [np.asarray(value, dtype=float) for value in values]


def _all(arguments: Any, *tests: Any) -> np.ndarray:
    """Where every test holds, in the shape to which the arguments broadcast."""
    holds = np.ones(np.broadcast_shapes(*map(np.shape, arguments)), dtype=bool)
    for test in tests:
        holds &= test
    return holds


def _tensor(shape: tuple[int, ...], exists: np.ndarray, entries: dict) -> Any:
    """An array with the tensor's indices last: zero but for the entries, and NaN where it does not exist."""
    tensor = np.zeros(exists.shape + shape)
    for index, entry in entries.items():
        tensor[(..., *index)] = np.real(entry)
    tensor[~exists] = np.nan
    return tensor[()]


def _log_sum(*weights_and_exponents: Any) -> Any:
    """log(c1 exp(u1) + c2 exp(u2) + ...), without overflow."""
    weights, exponents = weights_and_exponents[::2], weights_and_exponents[1::2]
    largest = np.nan_to_num(np.max(np.broadcast_arrays(*exponents), axis=0))
    return largest + np.log(sum(c * np.exp(u - largest) for c, u in zip(weights, exponents)))


def _elliptic_pi(n: Any, m: Any) -> Any:
    return special.elliprf(0, 1 - m, 1) + n * special.elliprj(0, 1 - m, 1, 1 - n) / 3


def _derivative(function: Any, x: Any) -> Any:
    """By central differences of order eight."""
    step = 0.02 * np.clip(np.abs(x), 0.05, 1)
    weights = enumerate([4 / 5, -1 / 5, 4 / 105, -1 / 280], start=1)
    return sum(weight * (function(x + i * step) - function(x - i * step)) for i, weight in weights) / step


@np.vectorize(otypes=[float], excluded=[0])
def _integral(integrand: Any, lower: float, upper: float, *arguments: float) -> float:
    """By the double-exponential rule. It starts dense, because an adaptive rule can miss a distant peak altogether."""
    if lower > upper:
        return -_integral(integrand, upper, lower, *arguments)
    for count in (2**13, 2**16, 2**20):
        t, step = np.linspace(-6, 6, count, retstep=True)
        s, speed = np.pi / 2 * np.sinh(t), np.pi / 2 * np.cosh(t) * step
        if np.isinf(lower) and np.isinf(upper):
            x, weights = np.sinh(s), np.cosh(s) * speed
        elif np.isinf(lower) or np.isinf(upper):
            x, weights = (upper - np.exp(s) if np.isinf(lower) else lower + np.exp(s)), np.exp(s) * speed
        else:
            gap = (upper - lower) * special.expit(-2 * np.abs(s))
            x, weights = np.where(s < 0, lower + gap, upper - gap), (upper - lower) / (2 * np.cosh(s) ** 2) * speed
        terms = integrand(x, *_floats(*arguments)) * weights
        # Far out the integrand may overflow to NaN. That does no harm if it had died away by then.
        lost = np.pad(~np.isfinite(terms), 1, constant_values=True)
        terms[lost[1:-1]] = 0
        error = abs(terms[::2].sum() - terms[1::2].sum()) + np.abs(terms[lost[:-2] | lost[2:]]).sum() / step
        if error < 1e-9 * np.abs(terms).sum() or not (terms.any() or lost.all() or count < 2**20):
            return terms.sum()
    warnings.warn("an integral did not converge, and is given as NaN", RuntimeWarning, stacklevel=2)
    return np.nan


@np.vectorize(otypes=[float], excluded=[0])
def _sum(term: Any, lower: float, upper: float, *arguments: float) -> float:
    """In blocks that double, outwards from a finite end or from zero, until a whole block adds nothing."""
    centre = lower if np.isfinite(lower) else upper if np.isfinite(upper) else 0
    total, size, start = 0.0, 0.0, 0
    for stop in 2 ** np.arange(10, 23):
        steps = np.arange(start, stop)
        k = centre + np.concatenate([steps, -1 - steps]).astype(float)
        k = k[(lower <= k) & (k <= upper)]
        terms = np.broadcast_to(term(k, *_floats(*arguments)), k.shape)
        total, size, start = total + terms.sum(), size + np.abs(terms).sum(), int(stop)
        if not k.size or np.abs(terms).sum() < 1e-13 * size:
            return total
    warnings.warn("a sum did not converge, and is given as NaN", RuntimeWarning, stacklevel=2)
    return np.nan


def _bridged(function: Any, arguments: Any, gaps: Any) -> Any:
    """Interpolate across each (argument, value, radius) at which the formula is 0/0 though the function is smooth."""
    if not gaps:
        return function(*arguments)
    (position, root, radius), *others = gaps
    arguments = np.broadcast_arrays(*_floats(*arguments))
    result, near = _bridged(function, arguments, others), np.abs(arguments[position] - root) < radius / 8
    if near.any():
        rows, nodes = [argument[near] for argument in arguments], np.polynomial.chebyshev.chebpts1(14)
        offset, result[near] = (rows[position] - root) / radius, 0
        for node in nodes:
            weight = np.prod([(offset - other) / (node - other) for other in nodes if other != node], axis=0)
            rows[position] = root + radius * node
            result[near] += weight[:, None, None] * _bridged(function, rows, others)
    return result
