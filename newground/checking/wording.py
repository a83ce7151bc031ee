"""Put a verdict of the engines into a result."""

import re
from collections.abc import Iterable

from newground.checking.incremental import HORIZON
from newground.equivalence import Ground, Proved, Refuted
from newground.equivalence.ground import INPUT, Cost
from newground.options import Comparison
from newground.phrases import counted, listed
from newground.results import ONLY_SATISFIABILITY, SIDES, UNSATISFIABLE, Result, Witness

_NUMBER = re.compile(rb"\d+")


def in_order(symbols: Iterable[bytes]) -> list[str]:
    """As text, with `p(2)` before `p(10)`."""
    ordered = sorted(symbols, key=lambda s: _NUMBER.sub(lambda digits: digits[0].zfill(10), s))
    return [symbol.decode(errors="backslashreplace") for symbol in ordered]


def result_of(
    verdict: Proved | Refuted,
    grounds: tuple[Ground, Ground],
    comparison: Comparison,
    names: tuple[str, str],
) -> Result:
    counts = dict(zip(SIDES, verdict.counts, strict=True))
    if isinstance(verdict, Refuted):
        witness = _witness(verdict)
        lines = [_difference(verdict, names)]
        if witness.externals is not None:
            true = f"{listed(witness.externals, ' ')} true and all others"
            lines.append(f"with the externals: {true if witness.externals else 'all'} false")
        return Result(
            verdict="different",
            message="\n".join(lines),
            engine=verdict.engine,
            answer_sets=counts,
            witness=witness,
        )
    has_costs = any(side.objective for side in grounds) and comparison.costs != "optimal"
    has_atoms = comparison.relation != "optimum" and any(
        side.facts or len(side.atoms) > len(side.inputs) for side in grounds
    )
    lines = [_agreement(verdict, comparison, names, has_atoms, has_costs)]
    if verdict.is_satisfiable is not False and (inputs := externals_of(grounds[0])):
        lines.append(f"over all assignments of {counted(len(inputs), 'external')}")
    if verdict.is_satisfiable is None:
        lines.append("no answer set was seen, so satisfiability is unknown")
    return Result(
        verdict="equivalent" if comparison.relation == "equal" else "holds",
        message="\n".join(lines),
        engine=verdict.engine,
        answer_sets=counts,
        satisfiable=verdict.is_satisfiable,
        vacuous=verdict.is_satisfiable is False or not (has_atoms or has_costs),
        optimum=None if verdict.optimum is None else _pairs(verdict.optimum),
    )


def _agreement(
    verdict: Proved,
    comparison: Comparison,
    names: tuple[str, str],
    has_atoms: bool,
    has_costs: bool,
) -> str:
    relation = comparison.relation
    outer, inner = names[::-1] if relation == "superset" else names
    if verdict.is_satisfiable is False:
        is_one_way = relation in ("subset", "superset")
        return f"{inner} is unsatisfiable" if is_one_way else UNSATISFIABLE
    optimum = "the same optimum"
    if has_costs and verdict.optimum is not None:
        optimum += f" {_cost(verdict.optimum)}"
    if relation == "optimum":
        return optimum if has_costs else "there are no costs, so only satisfiability is compared"
    costs = " and costs" if has_costs else ""
    if not has_atoms:
        return f"{ONLY_SATISFIABILITY}{costs}"
    kind = "optimal answer set" if comparison.costs == "optimal" else "answer set"
    if relation != "equal":
        claim = f"each {kind} of {inner} is one of {outer}"
        claim += ", at the same cost" if has_costs else ""
        if relation == "refinement":
            claim += f"; both have {optimum}" if has_costs else "; satisfiability is kept"
        return claim
    if (count := verdict.counts[0]) is None:
        return f"the same {kind}s{costs}" + (", by proof" if verdict.engine == "prove" else "")
    return f"the same {count:,} {kind}s{costs}" if count > 1 else f"the same single {kind}{costs}"


def _difference(verdict: Refuted, names: tuple[str, str]) -> str:
    owner, other = names[verdict.owner], names[1 - verdict.owner]
    if verdict.optima is not None:
        best, worse = verdict.optima[verdict.owner], verdict.optima[1 - verdict.owner]
        has = f"has the optimum {_cost(best)}" if best or worse is not None else "is satisfiable"
        lacks = "is unsatisfiable" if worse is None else f"only {_cost(worse)}"
        return f"{owner} {has}, and {other} {lacks}"
    if verdict.costs is not None:
        left, right = map(_cost, verdict.costs)
        return f"an answer set costs {left} in {names[0]} and {right} in {names[1]}"
    return f"{owner} has an answer set that {other} lacks"


def externals_of(ground: Ground) -> list[bytes]:
    return [symbol for symbol in ground.inputs if not symbol.startswith(INPUT + HORIZON)]


def _cost(cost: Cost | None) -> str:
    return " ".join(f"{total}@{priority}" for priority, total in (cost or {}).items()) or "0"


def _pairs(cost: Cost) -> list[list[int]]:
    return list(map(list, cost.items()))


def _witness(verdict: Refuted) -> Witness:
    inputs = verdict.grounds[0].inputs
    costs = dict(zip(SIDES, map(_pairs, verdict.costs), strict=True)) if verdict.costs else None
    true = in_order(symbol.removeprefix(INPUT) for symbol in verdict.visible & inputs)
    atoms = in_order(verdict.visible - inputs)
    return Witness(SIDES[verdict.owner], atoms, costs, true if inputs else None)
