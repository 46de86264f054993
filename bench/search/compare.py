"""Runs every search on every objective, and prints how close each came to the best score."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from objectives import OBJECTIVES, Objective
from samplers import SAMPLERS
from trials import PEERS, TRIALS, Trial, cached_sweep, run_sweep

Curves = NDArray[np.float64]  # [seeds, trials], in thousandths of the score
OURS = "sweepyard"
RESAMPLES = 10_000


def curve(trials: list[Trial]) -> list[float]:
    """After each trial, the noise-free shortfall of the one that a user would pick: the best by its noisy score."""
    return [1000 * max(trials[: i + 1], key=lambda trial: trial.score).shortfall for i in range(len(trials))]


def measure(objective: Objective, seeds: int, cache: Path) -> dict[str, Curves]:
    def sweep(sampler: str, seed: int) -> list[Trial]:
        if sampler == OURS:
            return run_sweep(sampler, objective, seed)
        return cached_sweep(sampler, objective, seed, cache)

    return {sampler: np.array([curve(sweep(sampler, seed)) for seed in range(seeds)]) for sampler in SAMPLERS}


def medians_after(trials: int, curves: dict[str, Curves]) -> list[str]:
    return [f"{np.median(curves[sampler][:, trials - 1]):.2f}" for sampler in SAMPLERS]


def trials_to_match_wandb(curves: dict[str, Curves]) -> list[str]:
    """From which trial on the median stays at or below the one that W&B ends with."""
    goal = np.median(curves["wandb"][:, -1])
    cells = []
    for sampler in SAMPLERS:
        behind = np.flatnonzero(np.median(curves[sampler], axis=0) > goal)
        last_behind = behind[-1] + 1 if behind.size else 0
        cells.append(f"over {TRIALS}" if last_behind == TRIALS else str(last_behind + 1))
    return cells


def against_optuna(curves: dict[str, Curves]) -> list[str]:
    """Our last median less that of the better Optuna sampler, with a bootstrap interval over the seeds."""
    rival = min("optuna-tpe", "optuna-gp", key=lambda sampler: np.median(curves[sampler][:, -1]))
    ours, theirs = curves[OURS][:, -1], curves[rival][:, -1]
    picks = np.random.default_rng(0).integers(len(ours), size=(RESAMPLES, len(ours)))
    low, high = np.percentile(np.median(ours[picks], axis=1) - np.median(theirs[picks], axis=1), [2.5, 97.5])
    return [rival, f"{np.median(ours) - np.median(theirs):+.2f}", f"{low:+.2f} to {high:+.2f}"]


def print_table(title: str, columns: list[str], rows: list[tuple[Objective, list[str]]]) -> None:
    print(f"\n{title}\n\n| Objective | Kind | Half | {' | '.join(columns)} |\n{'|---' * (len(columns) + 3)}|")
    for objective, cells in rows:
        half = "held out" if objective.held_out else "tuning"
        print(f"| `{objective.name}` | {objective.kind} | {half} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=40)
    parser.add_argument("--tuning", action="store_true", help="leave out the held-out half, as when tuning the search")
    default_cache = Path(tempfile.gettempdir()) / "sweepyard-search-bench"
    parser.add_argument("--cache", type=Path, default=default_cache, help="where the peers' sweeps are kept")
    options = parser.parse_args()

    chosen = [objective for objective in OBJECTIVES if not (options.tuning and objective.held_out)]
    chosen.sort(key=lambda objective: not objective.held_out)
    results = [(objective, measure(objective, options.seeds, options.cache)) for objective in chosen]
    print(f"{PEERS}, {options.seeds} seeds")
    print_table(
        f"Trials to reach the median that W&B reaches in {TRIALS}",
        list(SAMPLERS),
        [(objective, trials_to_match_wandb(curves)) for objective, curves in results],
    )
    for trials in TRIALS // 2, TRIALS:
        print_table(
            f"Median shortfall after {trials} trials, in thousandths",
            list(SAMPLERS),
            [(objective, medians_after(trials, curves)) for objective, curves in results],
        )
    print_table(
        f"Our median less the better Optuna sampler's, after {TRIALS} trials",
        ["Sampler", "Difference", "95% interval"],
        [(objective, against_optuna(curves)) for objective, curves in results],
    )


if __name__ == "__main__":
    main()
