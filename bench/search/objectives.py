"""Formulas that behave like the validation score of a fine-tuning run. Spaces are written as in a sweep file.

Each formula gives a shortfall from the best possible score. A seed stands for a data set: it moves the optimum, so no
search gains from where it happens to look first.
"""

import itertools
import random
from collections.abc import Callable
from dataclasses import dataclass
from math import exp, log, log2, log10, tanh
from typing import Any

Point = dict[str, Any]
Space = dict[str, dict[str, Any]]
Shift = list[float]  # six numbers in [-1, 1]

BEST_SCORE = 0.9
COLLAPSED = 0.85  # the shortfall of a run that predicts one value for everything


@dataclass(frozen=True)
class Objective:
    name: str
    kind: str
    held_out: bool
    noise: float
    space: Space
    formula: Callable[[Point, Shift], float]

    def shortfall(self, seed: int) -> Callable[[Point], float]:
        """The noise-free distance from the best score that the space holds for this seed."""
        draws = random.Random(f"{self.name} {seed}")
        shift = [draws.uniform(-1, 1) for _ in range(6)]
        least = 0.0
        if self.kind == "discrete":
            grid = itertools.product(*(spec["values"] for spec in self.space.values()))
            least = min(self.formula(dict(zip(self.space, values)), shift) for values in grid)
        return lambda point: self.formula(point, shift) - least


def between(low: float, high: float) -> dict[str, Any]:
    """Whole numbers if both ends are."""
    return {"min": low, "max": high}


def log_between(low: float, high: float) -> dict[str, Any]:
    return {"distribution": "log_uniform_values", "min": low, "max": high}


def one_of(*values: Any) -> dict[str, Any]:
    return {"values": list(values)}


def bowl(x: float, below: float, above: float) -> float:
    """Zero at zero, quadratic nearby and linear far off, with a slope for each side."""
    return (below if x < 0 else above) * ((x * x + 0.09) ** 0.5 - 0.3)


def dip(x: float) -> float:
    """Zero at zero, and one wherever the setting is plainly wrong."""
    return 1 - exp(-x * x)


def regularisers(p: Point, s: Shift) -> float:
    """Dropout and weight decay stand in for each other, and warm-up permits a higher rate."""
    warmup = p["warmup_ratio"] - (0.1 + 0.06 * s[0])
    rate = log10(p["learning_rate"]) - (-4.6 + 0.4 * s[1]) - 1.2 * warmup
    decay = log10(p["weight_decay"]) - (-1.8 + 0.7 * s[2])
    dropout = p["dropout"] - (0.13 + 0.08 * s[3])
    return (
        bowl(rate, 0.05, 0.09)
        + 0.012 * dip(warmup / 0.18)
        + bowl(dropout / 0.2 + 0.2 * decay, 0.015, 0.035)
        + 0.0015 * decay**2
    )


def layerwise(p: Point, s: Shift) -> float:
    """A curved ridge between the rate and its decay by layer. Two of the seven parameters do nothing."""
    decay = p["layer_decay"] - (0.87 + 0.08 * s[0])
    rate = log10(p["learning_rate"]) - (-4.4 + 0.35 * s[1]) + 2.5 * decay - 3 * decay**2
    head = log10(p["head_rate"]) - (-3.3 + 0.6 * s[2])
    smoothing = p["label_smoothing"] - (0.07 + 0.05 * s[3])
    masking = p["token_masking"] - (0.1 + 0.07 * s[4])
    return (
        0.14 * tanh(bowl(rate, 0.5, 0.8))
        + 0.25 * decay**2
        + 0.015 * dip(head / 0.9)
        + 0.3 * smoothing**2
        + bowl(masking / 0.15, 0.008, 0.02)
    )


def backbones(p: Point, s: Shift) -> float:
    """Each model has its own best rate, which grows with the batch."""
    handicap, best_rate = {
        "bert": (0.022, -4.4),
        "roberta-large": (0, -4.9),
        "distilbert": (0.04, -4.1),
        "electra": (0.008, -4.3),
    }[p["model"]]
    batch = log2(p["batch_size"] / (16 if s[0] < 0 else 32))
    rate = log10(p["learning_rate"]) - (best_rate + 0.3 * s[1]) - 0.15 * batch
    epochs = log(p["epochs"] / round(5 + 2 * s[2]))
    return (
        handicap
        + bowl(rate + 0.25 * epochs, 0.045, 0.07)
        + 0.002 * batch**2
        + bowl(epochs, 0.018, 0.01)
        + {"mse": 0.004, "l1": 0, "huber": 0.002}[p["loss"]]
        + 0.12 * (p["dropout"] - (0.12 + 0.08 * s[3])) ** 2
    )


def optimisers(p: Point, s: Shift) -> float:
    """The optimiser moves the best rate by a factor of up to 20. A constant schedule needs warm-up and a lower rate."""
    handicap, best_rate = {"adafactor": (0.007, -3.8), "lion": (0.012, -5.1), "adamw": (0, -4.5)}[p["optimizer"]]
    constant = p["schedule"] == "constant"
    frozen = p["frozen_layers"] - round(3 + 2 * s[0])
    rate = log10(p["learning_rate"]) - (best_rate + 0.3 * s[1]) + 0.25 * constant - 0.04 * frozen
    warmup = p["warmup_ratio"] - (0.12 + 0.08 * s[2])
    return (
        handicap
        + 0.12 * tanh(bowl(rate, 0.45, 0.7))
        + {"linear": 0.002, "constant": 0.007, "cosine": 0, "step": 0.005}[p["schedule"]]
        + {"cls": 0.006, "mean": 0, "max": 0.014}[p["pooling"]]
        + bowl(frozen / 5, 0.008, 0.025)
        + (0.016 if constant else 0.007) * dip(warmup / 0.15)
        + (0 if p["swap_pairs"] else 0.004)
    )


def small_grid(p: Point, s: Shift) -> float:
    """720 points, as in a typical first sweep."""
    batch = log2(p["batch_size"]) - (4.5 + s[0])
    epochs = log(p["epochs"]) - (1.5 + 0.5 * s[1])
    rate = log10(p["learning_rate"]) - (-4.65 + 0.3 * s[2]) - 0.15 * batch + 0.3 * epochs
    return (
        bowl(rate, 0.06, 0.1)
        + 0.0025 * batch**2
        + bowl(epochs, 0.02, 0.012)
        + {"mse": 0.005, "l1": 0.002 + 0.004 * s[3], "huber": 0.002}[p["loss"]]
        + 0.004 * dip((p["weight_decay"] - (0.05 + 0.05 * s[4])) / 0.06)
    )


def large_grid(p: Point, s: Shift) -> float:
    """4,320 points. The best marker and rate depend on the model."""
    handicap, best_rate, best_marker = {
        "electra": (0.01, -4.3, "typed"),
        "roberta-large": (0, -4.8, "punctuation"),
        "bert": (0.025, -4.5, "typed"),
    }[p["model"]]
    batch = log2(p["batch_size"]) - (5 + s[0])
    rate = log10(p["learning_rate"]) - (best_rate + 0.25 * s[1]) - 0.12 * batch
    warmup = p["warmup_ratio"] - (0.12 + 0.08 * s[2])
    return (
        handicap
        + bowl(rate, 0.05, 0.09 - 0.2 * p["warmup_ratio"])
        + (0 if p["marker"] == best_marker else 0.018 if p["marker"] == "none" else 0.006)
        + 0.002 * batch**2
        + 0.006 * dip(warmup / 0.12)
        + 0.15 * (p["dropout"] - (0.12 + 0.1 * s[3])) ** 2
        + (0.003 + 0.005 * s[4] if p["loss"] == "focal" else 0.003)
    )


def rate_cliff(p: Point, s: Shift) -> float:
    """Training collapses just above the best rate. Warm-up and a large batch move the edge."""
    batch = log2(p["batch_size"] / 32)
    warmup = p["warmup_ratio"] - (0.15 + 0.08 * s[0])
    rate = log10(p["learning_rate"]) - (-4.3 + 0.3 * s[1]) - 0.12 * batch - warmup
    if rate > 0.2:
        return COLLAPSED
    return (
        bowl(rate, 0.055, 0.055)
        + 0.002 * batch**2
        + 0.15 * warmup**2
        + 0.2 * (p["dropout"] - (0.12 + 0.08 * s[2])) ** 2
        + {"cls": 0.005, "mean": 0, "max": 0.012}[p["pooling"]]
    )


def unstable_large(p: Point, s: Shift) -> float:
    """The best model collapses soonest, the more so without clipping. A rate far too low learns nothing either."""
    handicap, best_rate, margin = {
        "base": (0.015, -4.4, 0.6),
        "large": (0, -4.8, 0.25),
        "small": (0.035, -4.1, 0.8),
    }[p["model"]]
    epochs = log(p["epochs"] / round(5 + 2 * s[0]))
    rate = log10(p["learning_rate"]) - (best_rate + 0.25 * s[1])
    warmup = p["warmup_ratio"] - (0.14 + 0.06 * s[2])
    if rate > margin + 1.5 * warmup - (0 if p["clip"] else 0.3):
        return COLLAPSED
    progress = rate + 0.35 * epochs
    return min(
        COLLAPSED,
        handicap
        + bowl(progress, 0.04, 0.04)
        + 0.3 * min(0, progress + 0.8) ** 2
        + bowl(epochs, 0.012, 0.012)
        + 0.1 * warmup**2
        + 0.001 * (log10(p["weight_decay"]) - (-2 + s[3])) ** 2,
    )


OBJECTIVES = [
    Objective("regularisers", "continuous", False, 0.001, {
        "learning_rate": log_between(1e-6, 3e-4),
        "warmup_ratio": between(0.0, 0.4),
        "weight_decay": log_between(1e-4, 0.3),
        "dropout": between(0.0, 0.5),
    }, regularisers),
    Objective("backbones", "mixed", False, 0.002, {
        "model": one_of("bert", "roberta-large", "distilbert", "electra"),
        "learning_rate": log_between(2e-6, 3e-4),
        "batch_size": one_of(8, 16, 32, 64),
        "epochs": between(1, 10),
        "loss": one_of("mse", "l1", "huber"),
        "dropout": between(0.0, 0.4),
    }, backbones),
    Objective("small_grid", "discrete", False, 0.001, {
        "learning_rate": one_of(5e-6, 1e-5, 2e-5, 5e-5, 1e-4),
        "batch_size": one_of(8, 16, 32, 64),
        "epochs": one_of(2, 3, 5, 10),
        "loss": one_of("mse", "l1", "huber"),
        "weight_decay": one_of(0, 0.01, 0.1),
    }, small_grid),
    Objective("rate_cliff", "cliff", False, 0.002, {
        "learning_rate": log_between(1e-6, 1e-3),
        "warmup_ratio": between(0.0, 0.3),
        "batch_size": one_of(8, 16, 32, 64),
        "dropout": between(0.0, 0.4),
        "pooling": one_of("cls", "mean", "max"),
    }, rate_cliff),
    Objective("layerwise", "continuous", True, 0.0015, {
        "learning_rate": log_between(2e-6, 5e-4),
        "layer_decay": between(0.65, 1.0),
        "head_rate": log_between(1e-5, 1e-2),
        "label_smoothing": between(0.0, 0.25),
        "token_masking": between(0.0, 0.35),
        "adam_epsilon": log_between(1e-9, 1e-6),
        "adam_beta2": between(0.98, 0.999),
    }, layerwise),
    Objective("optimisers", "mixed", True, 0.0015, {
        "optimizer": one_of("adafactor", "lion", "adamw"),
        "learning_rate": log_between(1e-6, 1e-3),
        "schedule": one_of("linear", "constant", "cosine", "step"),
        "pooling": one_of("cls", "mean", "max"),
        "frozen_layers": between(0, 10),
        "warmup_ratio": between(0.0, 0.3),
        "swap_pairs": one_of(False, True),
    }, optimisers),
    Objective("large_grid", "discrete", True, 0.0015, {
        "model": one_of("electra", "roberta-large", "bert"),
        "marker": one_of("typed", "none", "punctuation"),
        "learning_rate": one_of(5e-6, 1e-5, 3e-5, 5e-5, 1e-4),
        "batch_size": one_of(16, 32, 64),
        "warmup_ratio": one_of(0, 0.06, 0.1, 0.2),
        "dropout": one_of(0, 0.1, 0.2, 0.3),
        "loss": one_of("cross_entropy", "focal"),
    }, large_grid),
    Objective("unstable_large", "cliff", True, 0.002, {
        "model": one_of("base", "large", "small"),
        "learning_rate": log_between(1e-6, 1e-3),
        "epochs": between(1, 10),
        "warmup_ratio": between(0.0, 0.25),
        "weight_decay": log_between(1e-4, 0.3),
        "clip": one_of(False, True),
    }, unstable_large),
]  # fmt: skip
