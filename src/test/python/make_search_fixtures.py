"""Writes scikit-learn's and SciPy's answers for the Gaussian process and for expected improvement.

    pip install scipy scikit-learn
    python src/test/python/make_search_fixtures.py
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import integrate, optimize, stats
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel

Array = NDArray[np.float64]

FIXTURES = Path(__file__).parents[1] / "resources" / "fixtures"
RANDOM = np.random.default_rng(0)
CATEGORIES = 3
JITTER = 1e-6


def draw(count: int) -> Array:
    """Two ordered coordinates and a category."""
    return np.column_stack([RANDOM.random((count, 2)).round(3), RANDOM.integers(CATEGORIES, size=count)])


def one_hot(points: Array) -> Array:
    """Scaled so that two categories are one apart."""
    return np.column_stack([points[:, :2], np.eye(CATEGORIES)[points[:, 2].astype(int)] / np.sqrt(2)])


def regressor(logs: Array, points: Array, values: Array) -> GaussianProcessRegressor:
    """The logs are of the signal, the noise, the rough noise (which no sample here has) and three length scales."""
    signal, noise, _, *lengths = np.exp(logs)
    matern = Matern(lengths[:2] + [lengths[2]] * CATEGORIES, nu=2.5)
    kernel = ConstantKernel(1, "fixed") + ConstantKernel(signal) * matern + WhiteKernel(noise)
    return GaussianProcessRegressor(kernel, alpha=JITTER, optimizer=None).fit(one_hot(points), values)


def gaussian_process() -> dict[str, Any]:
    points, queries = draw(25), draw(6)
    values = (np.sin(6 * points[:, 0]) + 0.8 * (points[:, 2] == 1) + RANDOM.normal(0, 0.2, len(points))).round(3)
    logs = np.log([1.7, 0.03, 0.2, 0.4, 0.9, 1.5])
    model = regressor(logs, points, values)
    means, deviations = model.predict(one_hot(queries), return_std=True)
    likelihood, slopes = model.log_marginal_likelihood(model.kernel_.theta, eval_gradient=True)

    prior = stats.norm(np.log([2, 0.01, 0.1, 0.8, 0.8, 1.2]), [1, 1.5, 1, 0.8, 0.8, 0.8])
    most_probable = optimize.minimize(
        lambda at: -regressor(at, points, values).log_marginal_likelihood_value_ - prior.logpdf(at).sum(), logs
    ).x
    return {
        "points": points.tolist(),
        "values": values.tolist(),
        "logs": logs.tolist(),
        "queries": queries.tolist(),
        "means": means.tolist(),
        "deviations": np.sqrt(deviations**2 - np.exp(logs[1])).tolist(),
        "log_likelihood": likelihood,
        "gradient": [slopes[0], slopes[-1], 0, slopes[1], slopes[2], slopes[3:-1].sum()],
        "most_probable_logs": most_probable.tolist(),
    }


def improvement(z: float) -> dict[str, float]:
    """By quadrature, with the density at z taken out of the integral so that nothing underflows."""
    integral, _ = integrate.quad(lambda gain: gain * np.exp(z * gain - gain**2 / 2), 0, 20, epsabs=0, points=[0.01, 1])
    return {"z": z, "log_expected": stats.norm.logpdf(z) + np.log(integral), "log_chance": stats.norm.logcdf(z)}


if __name__ == "__main__":
    answers = {
        "gaussian_process": gaussian_process(),
        "improvement": [improvement(z) for z in (6, 1, 0, -1, -5, -12, -24.9, -25.1, -40, -1000)],
    }
    (FIXTURES / "search.json").write_text(json.dumps(answers) + "\n")
