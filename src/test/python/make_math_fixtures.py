"""Writes PyTorch's, SciPy's and scikit-learn's answers for the losses, schedules, metrics and least squares.

    pip install torch transformers scipy scikit-learn
    python src/test/python/make_math_fixtures.py
"""

import json
import os
from collections.abc import Callable
from pathlib import Path

os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

import numpy as np
import torch
import transformers
from scipy import optimize, stats
from sklearn import metrics
from torch import Tensor
from torch.nn import functional
from torch.optim import lr_scheduler

FIXTURES = Path(__file__).parents[1] / "resources" / "fixtures"
RANDOM = np.random.default_rng(0)
STEPS, STEPS_PER_EPOCH, RATE = 40, 8, 0.01


def correlation(outputs: Tensor, labels: Tensor, weights: Tensor) -> Tensor:
    covariance = torch.cov(torch.stack([outputs, labels]), aweights=weights)
    return covariance[0, 1] / covariance.diagonal().prod().sqrt()


def losses() -> list[dict]:
    formulas: dict[str, Callable[[Tensor, Tensor, Tensor], Tensor]] = {
        "mse": lambda x, y, w: (w * functional.mse_loss(x, y, reduction="none")).mean(),
        "l1": lambda x, y, w: (w * functional.l1_loss(x, y, reduction="none")).mean(),
        "huber": lambda x, y, w: (w * functional.huber_loss(x, y, reduction="none", delta=0.7)).mean(),
        "plcc": lambda x, y, w: 1 - correlation(x, y, w),
        "plcc_squared": lambda x, y, w: 1 - correlation(x, y, w) ** 2,
    }
    cases = []
    for name, formula in formulas.items():
        for weights in (np.ones(9), RANDOM.uniform(0.2, 2, 9)):
            labels = RANDOM.uniform(0, 5, 9)
            outputs = torch.tensor(labels + RANDOM.normal(0, 1, 9), requires_grad=True)
            value = formula(outputs, torch.tensor(labels), torch.tensor(weights))
            value.backward()
            arrays = {"outputs": outputs, "labels": labels, "weights": weights, "gradient": outputs.grad}
            settings = {"loss": name, "huber_delta": 0.7}
            cases.append({"settings": settings, "value": value.item()} | {k: v.tolist() for k, v in arrays.items()})
    return cases


def rates(settings: dict, make: Callable[[torch.optim.Optimizer], lr_scheduler.LRScheduler], every: int = 1) -> dict:
    optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], RATE)
    scheduler = make(optimizer)
    values = []
    for step in range(1, STEPS + 1):
        values.append(optimizer.param_groups[0]["lr"])
        optimizer.step()
        if step % every == 0:
            scheduler.step()
    return {"settings": {"learning_rate": RATE, "warmup_ratio": 0} | settings, "rates": values}


def schedules() -> list[dict]:
    warmed = [
        rates({"scheduler": ours, "warmup_ratio": 0.1}, lambda o: transformers.get_scheduler(theirs, o, 4, STEPS))
        for ours, theirs in (("constant", "constant_with_warmup"), ("linear", "linear"), ("cosine", "cosine"))
    ]
    return warmed + [
        rates({"scheduler": "linear", "warmup_steps": 7}, lambda o: transformers.get_scheduler("linear", o, 7, STEPS)),
        rates(
            {"scheduler": "step", "scheduler_step_size": 2, "scheduler_gamma": 0.7},
            lambda o: lr_scheduler.StepLR(o, 2, 0.7),
            every=STEPS_PER_EPOCH,
        ),
        rates({"scheduler": "exponential"}, lambda o: lr_scheduler.ExponentialLR(o, 0.01 ** (1 / STEPS))),
        rates(
            {"scheduler": "cosine", "min_lr_ratio": 0.2}, lambda o: lr_scheduler.CosineAnnealingLR(o, STEPS, 0.2 * RATE)
        ),
        rates(
            {"scheduler": "cyclic", "min_lr_ratio": 0.1},
            lambda o: lr_scheduler.CyclicLR(o, 0.1 * RATE, RATE, STEPS_PER_EPOCH, cycle_momentum=False),
        ),
    ]


def scores() -> list[dict]:
    cases = []
    for rows, decimals, slope in ((60, 6, 1), (60, 0, 1), (25, 1, -1), (3, 1, 1)):  # few decimals make ties
        labels = RANDOM.uniform(0, 5, rows).round(decimals)
        predictions = (2.5 + slope * (labels - 2.5) + RANDOM.normal(0, 1, rows)).round(decimals) + 0.0
        expected = {
            "pearson": stats.pearsonr(labels, predictions)[0],
            "spearman": stats.spearmanr(labels, predictions)[0],
            "f1": 100 * metrics.f1_score(labels >= 3, predictions >= 3, zero_division=0),
            "loss": metrics.mean_squared_error(labels, predictions),
        }
        cases.append({"labels": labels.tolist(), "predictions": predictions.tolist(), "scores": expected})
    return cases


def least_squares() -> list[dict]:
    cases = []
    for count in (2, 4, 7, 9):
        labels = RANDOM.uniform(0, 5, 20).round(2)
        shared_error = RANDOM.normal(0, 0.5, 20)
        members = [labels + RANDOM.uniform(0.5, 2) * shared_error + RANDOM.normal(0, 0.4, 20) for _ in range(count)]
        members = np.round(members, 2)
        weights = optimize.nnls(members.T, labels)[0]
        cases.append({"labels": labels.tolist(), "members": members.tolist(), "weights": list(weights / weights.sum())})
    return cases


if __name__ == "__main__":
    answers = {"losses": losses(), "schedules": schedules(), "metrics": scores(), "least_squares": least_squares()}
    (FIXTURES / "math.json").write_text(json.dumps(answers) + "\n", encoding="utf-8")
