"""Incremental sides, against clingo driven step by step."""

from collections import Counter
from random import Random

import clingo
import pytest

from newground import check

INCMODE = "#include <incmode>."
WALK = INCMODE + "#show a/1. #program step(t). { a(t) }. :- a(t), a(t-1)."
GOAL = "#program check(t). :- query(t), #count{ T : a(T) } < 2."


def literal(rng):
    name = rng.choice("abh")
    return (
        rng.choice(["", "", "not "]) + f"{name}({rng.choice(['t', 't', 't-1', 't-1', 't+1', '0'])})"
    )


def rule(rng):
    body = ", ".join(literal(rng) for _ in range(rng.randint(1, 2)))
    head = f"{rng.choice('abh')}({rng.choice(['t'] * 14 + ['t-1', '1'])})"
    return rng.choice(
        [
            *(
                f"{head} :- {body}.",
                f"{head} :- {body}.",
                f"{{ {head} }} :- {body}.",
                f":- {body}.",
            ),
            *(f"{head} :- 2 {{ a(T) : T = 0..t-1; b(t-1) }}.", f"{head} :- t = 2."),
            *(f":~ {body}. [1,t]", f"#show s(t) : {body}.", f"#edge (t\\2,(t+1)\\2) : {body}."),
        ]
    )


def pair(seed):
    rng = Random(seed)
    step = ["{ a(t) }.", *(rule(rng) for _ in range(rng.randint(1, 3)))]
    goal = [f":- query(t), {literal(rng)}.", *([rule(rng)] if rng.random() < 0.2 else [])]
    sides = []
    for _ in range(2):
        sides.append(
            "{ a(0) }. #show a/1. #show b/1. #defined b/1. #defined h/1."
            f"#program step(t). {' '.join(step)} #program check(t). {' '.join(goal)}"
        )
        match rng.randrange(4):
            case 0:
                step = [*step[:-1], rule(rng)]
            case 1:
                step, goal = step[:-1], [*goal, step[-1]]
            case 2:
                step = [*step, f"x(t) :- {literal(rng)}.", f":- x(t), t > {rng.randint(1, 5)}."]
            case 3:
                step = step[::-1]
    return sides


def by_clingo(text, last):
    """For each horizon, the best cost of each shown set. None from where clingo refuses."""
    control = clingo.Control(["0", "--eq=0", "--opt-mode=enum"], logger=lambda *_: None)
    control.add(text + "#program check(t). #external query(t).")
    outcomes = []
    for step in map(clingo.Number, range(last + 1)):
        best = {}
        try:
            control.ground([("step", [step]) if step.number else ("base", []), ("check", [step])])
            control.assign_external(clingo.Function("query", [step]), True)
            with control.solve(yield_=True) as models:
                for model in models:
                    shown = frozenset(map(str, model.symbols(shown=True)))
                    best[shown] = min(best.get(shown, 99), sum(model.cost))
        except RuntimeError:
            return [*outcomes, *[None] * (last + 1 - len(outcomes))]
        outcomes.append(best)
        control.release_external(clingo.Function("query", [step]))
    return outcomes


@pytest.mark.parametrize("engine", ["enumerate", "prove"])
def test_verdicts_agree_with_clingo_step_by_step(engine):
    verdicts = Counter()
    for seed in range(250):
        left, right = pair(seed)
        first, second = by_clingo(left, 3), by_clingo(right, 3)
        start = seed % 3
        result = check(left, right, steps=f"{start}..3", engine=engine, explain=False)
        verdicts[result.verdict] += 1
        if result.verdict == "error":
            assert "redefinition" in result.message and None in first + second, seed
        elif result:
            assert first[start:] == second[start:] and None not in first, seed
            assert result.horizons == list(range(start, 4))
        else:
            differing = (h for h in range(start, 4) if first[h] != second[h])
            assert result.horizons[-1] == next(differing), seed
    assert min(verdicts["equivalent"], verdicts["different"]) > 40 and verdicts["error"]


def test_with_no_steps_the_horizons_are_those_of_clingo():
    assert check(WALK + GOAL, WALK + GOAL + "h(t).").horizons == [0, 1, 2, 3]
    assert check(WALK + GOAL, WALK + GOAL + ":- t = 4.")
    late = check(WALK + GOAL, WALK + GOAL + ":- t = 9.", constants={"imin": 12})
    assert (late.verdict, late.horizons[-1], late.warnings) == ("different", 9, None)
    assert check(WALK + GOAL, WALK + GOAL, constants={"imax": 2}).horizons == [0, 1]


def test_a_side_that_never_stops_hides_no_difference():
    assert check(WALK + GOAL, WALK + GOAL + ":- query(t).", timeout=60).verdict == "different"


def test_the_horizon_comes_from_the_instance():
    single = "{ a(T) } :- time(T). :- a(T), a(T-1). #show a/1."
    assert check(single, WALK, "last(4). time(1..N) :- last(N).", steps="time/1").horizons == [4]
    assert "no fact of step/1" in check(single, WALK, "time(1).", steps="step/1").message


@pytest.mark.parametrize(
    ("left", "right", "options", "cause"),
    [
        ("{ a(1) }.", WALK, {}, "name the horizons with --steps"),
        ("{ a(1) }.", "{ a(1) }.", {"steps": 2}, "neither side has a part"),
        ("{ a(1) }.", WALK, {"steps": 2, "horizon": "h"}, "no single-shot side uses"),
        (WALK, WALK, {"steps": 2, "parts": "step(1)"}, "leave it out"),
        (WALK, WALK + "#program other. b.", {"steps": 2}, "would not be grounded"),
        (WALK, WALK + "done :- a(t).", {"steps": 2}, "redefinition of atom <'done'"),
        (WALK, WALK + "#external e(t). l(t) :- e(t). e(t-1) :- l(t-1).", {"steps": 2}, "loop"),
    ],
)
def test_refusals(left, right, options, cause):
    result = check(left, right, **options)
    assert (result.verdict, cause in result.message) == ("error", True), result.message


def test_relations_and_externals_at_each_horizon():
    fewer = WALK + ":- a(t), t = 2."
    assert check(WALK, fewer, steps="1..4", relation="subset").verdict == "holds"
    assert check(WALK, fewer, steps="1..4", relation="superset").horizons == [1, 2]
    costs = ":~ not a(t). [1,t]"
    assert check(WALK + costs, fewer + costs, steps="1..4", relation="refinement")
    assert not check(
        WALK + costs, WALK + costs + ":- a(t), t = 3.", steps="1..4", relation="optimum"
    )
    gated = WALK + "#external shut(t). :- a(t), shut(t), t > 2."
    assert check(gated, WALK, steps="1..4").witness.externals == ["shut(3)"]
    assert check(gated, WALK, steps="1..4", externals="declared")


def test_a_case_with_steps(cli, case, write):
    case("c", WALK + GOAL)
    write("suite/c/never.lp", ":- a(T), a(T+1).")
    expect = "expect = { answer_sets = 3, properties = 'never.lp' }"
    write("suite/c/case.toml", f"steps = 4\nmodes = ['auto']\n{expect}")
    assert cli("test", "--folder", "suite").returncode == 0
    write("suite/c/never.lp", ":- a(T), a(T+3).")
    assert "never.lp:1   :- a(T), a(T+3).   with T=1" in cli("test", "--folder", "suite").stdout
