"""Regenerate the instances of the experiments, cases 114 to 120, byte for byte.

Usage: python benchmarks/make_instances.py
"""

from itertools import combinations, permutations
from pathlib import Path
from random import Random

SUITE = Path(__file__).resolve().parent.parent / "regression_tests"

# Only Random.random() is used: it alone gives the same numbers in every Python version.


def edges(pairs: list[tuple[int, ...]], count: int, seed: int) -> str:
    """Return `count` of the pairs, drawn at random, as edge/2 facts."""
    rng = Random(seed)
    drawn = sorted(pairs, key=lambda _: rng.random())[:count]
    return "".join(f"edge({x},{y}).\n" for x, y in sorted(drawn))


def digraph(vertices: int, count: int, seed: int) -> str:
    """Return a random digraph with a start vertex."""
    return (
        f"% random digraph: {vertices} vertices, {count} edges, seed {seed}\n"
        f"vertex(1..{vertices}).\nstart(1).\n"
    ) + edges(list(permutations(range(1, vertices + 1), 2)), count, seed)


def graph(vertices: int, count: int, seed: int) -> str:
    """Return a random undirected graph, with each edge in one direction."""
    return (
        f"% random graph: {vertices} vertices, {count} edges, seed {seed}\nvertex(1..{vertices}).\n"
    ) + edges(list(combinations(range(1, vertices + 1), 2)), count, seed)


def preferences(people: int, scores: int, seed: int) -> str:
    """Return the score that each person gives to each person of the other side."""
    rng = Random(seed)
    lines = [
        f"% random preferences: {people} people a side, scores 1 to {scores}, seed {seed}",
        f"man(1..{people}).",
        f"woman(1..{people}).",
    ]
    everyone = range(1, people + 1)
    for side in ("man", "woman"):
        for x in everyone:
            row = (f"{side}_score({x},{y},{1 + int(rng.random() * scores)})." for y in everyone)
            lines.append(" ".join(row))
    return "\n".join(lines) + "\n"


def main() -> None:
    """Write the seven instances; twins share their data."""
    subgraph = digraph(vertices=6, count=15, seed=4)
    marriage = preferences(people=4, scores=3, seed=5)
    colouring = graph(vertices=7, count=8, seed=3)
    instances = {
        ("aggregate_tests", 114): subgraph,
        ("newground_tests", 115): subgraph,
        ("newground_tests", 116): subgraph + ":- #count{X : branching(X)} >= 2.\n",
        ("aggregate_tests", 117): marriage,
        ("newground_tests", 118): marriage,
        ("aggregate_tests", 119): colouring,
        ("newground_tests", 120): colouring,
    }
    for (folder, case), text in instances.items():
        (SUITE / folder / f"{case}_test" / f"instance_{case}_test.lp").write_bytes(text.encode())


if __name__ == "__main__":
    main()
