"""Runs one sweep of one search on one objective, and keeps what a peer's sweep gave."""

import hashlib
import json
import random
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from objectives import BEST_SCORE, Objective, Point
from samplers import SAMPLERS

TRIALS = 50
PEERS = f"sweeps-{version('sweeps')}-optuna-{version('optuna')}"
# Kept sweeps are void once an objective or the way that a peer is called has changed.
SOURCES = b"".join(Path(__file__).with_name(name).read_bytes() for name in ("objectives.py", "samplers.py"))
EDITION = f"{PEERS}-{TRIALS}-{hashlib.sha256(SOURCES).hexdigest()[:8]}"


class Trial(NamedTuple):
    point: Point
    score: float
    shortfall: float


def run_sweep(sampler: str, objective: Objective, seed: int) -> list[Trial]:
    shortfall = objective.shortfall(seed)
    noise = random.Random(f"noise {objective.name} {seed}")
    trials: list[Trial] = []

    def score(point: Point) -> float:
        exact = shortfall(point)
        trials.append(Trial(point, BEST_SCORE - exact + noise.gauss(0, objective.noise), exact))
        return trials[-1].score

    SAMPLERS[sampler](objective.space, seed, TRIALS, score)
    return trials


def cached_sweep(sampler: str, objective: Objective, seed: int, cache: Path) -> list[Trial]:
    file = cache / EDITION / f"{sampler}-{objective.name}-{seed}.json"
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        partial = file.with_suffix(".partial")
        partial.write_text(json.dumps(run_sweep(sampler, objective, seed)))
        partial.rename(file)
    return [Trial(*trial) for trial in json.loads(file.read_text())]
