"""Each search behind one signature: it calls `score` once for each trial, one trial at a time."""

import json
import subprocess
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import optuna
import sweeps
from objectives import Point, Space

Score = Callable[[Point], float]
Sampler = Callable[[Space, int, int, Score], None]  # space, seed, trials, score

optuna.logging.set_verbosity(optuna.logging.ERROR)


class JavaSearch:
    """Our search in a JVM of its own, which ends when its input does."""

    def __init__(self, *options: str) -> None:
        command = ["java", "-XX:+UseSerialGC", *options, str(Path(__file__).with_name("SearchPipe.java"))]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def suggest(self, space: Space, seed: int, scored: list[tuple[Point, float]]) -> tuple[Point, float]:
        """The next point, and the seconds of processor time that it took."""
        assert self.process.stdin and self.process.stdout
        observations = [{"point": point, "outcome": "finished", "merit": merit} for point, merit in scored]
        request = {"space": space, "seed": seed, "observations": observations}
        print(json.dumps(request), file=self.process.stdin, flush=True)
        answer = json.loads(self.process.stdout.readline())
        return answer["point"], answer["seconds"]


shared_java_search = cache(JavaSearch)


def sweepyard(space: Space, seed: int, trials: int, score: Score) -> None:
    scored: list[tuple[Point, float]] = []
    for _ in range(trials):
        point, _ = shared_java_search().suggest(space, seed, scored)
        scored.append((point, score(point)))


def wandb(method: str) -> Sampler:
    def search(space: Space, seed: int, trials: int, score: Score) -> None:
        np.random.seed(seed)  # it has no seed of its own
        config = {"method": method, "metric": {"name": "score", "goal": "maximize"}, "parameters": space}
        runs: list[sweeps.SweepRun] = []
        for _ in range(trials):
            values = sweeps.next_run(config, runs).config
            result = {"score": score({name: values[name]["value"] for name in space})}
            runs.append(sweeps.SweepRun(config=values, state=sweeps.RunState.finished, summary_metrics=result))

    return search


def suggest(trial: optuna.Trial, name: str, spec: dict[str, Any]) -> Any:
    if "values" not in spec:
        if isinstance(spec["min"], int):
            return trial.suggest_int(name, spec["min"], spec["max"])
        return trial.suggest_float(name, spec["min"], spec["max"], log="distribution" in spec)
    values = spec["values"]
    if isinstance(values[0], (str, bool)):
        return trial.suggest_categorical(name, values)
    # As an index, so that Optuna knows the order of a list of numbers, as the other searches do.
    return values[trial.suggest_int(name, 0, len(values) - 1)]


def optuna_with(sampler: Callable[..., optuna.samplers.BaseSampler]) -> Sampler:
    def search(space: Space, seed: int, trials: int, score: Score) -> None:
        study = optuna.create_study(direction="maximize", sampler=sampler(seed=seed))
        study.optimize(lambda trial: score({name: suggest(trial, name, spec) for name, spec in space.items()}), trials)

    return search


SAMPLERS: dict[str, Sampler] = {
    "sweepyard": sweepyard,
    "wandb": wandb("bayes"),
    "optuna-tpe": optuna_with(optuna.samplers.TPESampler),
    "optuna-gp": optuna_with(optuna.samplers.GPSampler),
    "random": wandb("random"),
}
