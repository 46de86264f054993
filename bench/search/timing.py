"""Times suggestions in a space of 30 parameters, 12 of them searched, with a cliff so that both models are fitted."""

import statistics

from objectives import BEST_SCORE, OBJECTIVES, Point, Space, one_of
from samplers import SAMPLERS, JavaSearch

SUGGESTIONS = 11
PARTS = [objective for objective in OBJECTIVES if objective.name in ("backbones", "unstable_large")]
SPACE: Space = {f"{part.name}.{name}": spec for part in PARTS for name, spec in part.space.items()}
SPACE |= {f"constant_{i}": one_of(i) for i in range(30 - len(SPACE))}
COMPILERS = {"both compilers": [], "first compiler only": ["-XX:TieredStopAtLevel=1"]}


def merit(point: Point) -> float:
    return BEST_SCORE - sum(
        part.shortfall(0)({name: point[f"{part.name}.{name}"] for name in part.space}) for part in PARTS
    )


def random_history(trials: int) -> list[tuple[Point, float]]:
    scored: list[tuple[Point, float]] = []

    def score(point: Point) -> float:
        scored.append((point, merit(point)))
        return scored[-1][1]

    SAMPLERS["random"](SPACE, 0, trials, score)
    return scored


def main() -> None:
    print("Seconds of processor time on the calling thread\n")
    print("| Trials | JVM | First in a new JVM | Median of the next 10 | Slowest of them |\n|---|---|---|---|---|")
    for trials in 200, 2000:
        history = random_history(trials)
        for name, options in COMPILERS.items():
            search = JavaSearch(*options)
            first, *rest = [search.suggest(SPACE, seed, history)[1] for seed in range(SUGGESTIONS)]
            search.process.communicate()
            print(f"| {trials:,} | {name} | {first:.3f} | {statistics.median(rest):.3f} | {max(rest):.3f} |")


if __name__ == "__main__":
    main()
