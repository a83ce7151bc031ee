"""Say what is compared of two programs with theory atoms, and put the verdict into words."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from newground.checking.theories.comparison import Comparer, Pair, RefutedAt, common_theory
from newground.checking.theories.sides import Finder, TheoryGround, TheorySide
from newground.checking.wording import in_order, result_of
from newground.equivalence import Budget, Ground, Proved, Refuted, Unknown
from newground.errors import NewgroundError, Undecided
from newground.options import Comparison
from newground.phrases import counted, listed
from newground.results import Result, Stage
from newground.solver.solving import GaveUp
from newground.syntax import aspif
from newground.syntax.aspif import GroundRule
from newground.syntax.theory_atoms import SOLVERS

_MAX_LISTED = 24
_MAX_CONFLICTS = 3000


def _sorted(names: Iterable[str]) -> list[str]:
    return in_order(name.encode() for name in names)


def judged(
    grounds: tuple[Ground, Ground],
    comparison: Comparison,
    names: tuple[str, str],
    on_stage: Callable[[Stage], None],
) -> tuple[Proved | Refuted, Result]:
    pair = TheoryGround.of(grounds[0]), TheoryGround.of(grounds[1])
    own = pair[0].constraints
    variables = own.variables if own.shown is None else own.shown
    if comparison.project is not None:
        variables = frozenset()
    if any(s.constraints.objective for s in pair) and any(set(s.objective) - {0} for s in pair):
        raise NewgroundError(
            f"{names[0]}, {names[1]}: &minimize has no priorities, so it can be compared only "
            "with costs at priority 0; use that, or --ignore-costs"
        )
    comparer = Comparer(variables, Budget(engine=comparison.engine), on_stage)
    verdict = comparer.compare(pair, comparison.relation, comparison.costs == "optimal")
    if isinstance(verdict, Unknown):
        raise Undecided(verdict.reason)
    left, right = (_for_wording(side, variables) for side in pair)
    result = result_of(verdict, (left, right), comparison, names)
    solver = SOLVERS[common_theory(pair)]
    if isinstance(verdict, RefutedAt) and result.witness and variables:
        values = {name: verdict.values[name] for name in _sorted(variables)}
        shown = listed([f"{name}={value}" for name, value in values.items()], " ", _MAX_LISTED)
        message = f"{result.message}\nwith the values: {shown}"
        result = replace(result, message=message, witness=replace(result.witness, values=values))
    elif isinstance(verdict, Proved):
        note = f"only answer sets that {solver} accepts count"
        if variables and verdict.is_satisfiable is not False and comparison.relation != "optimum":
            note = f"each with the values that {solver} allows for "
            note += counted(len(variables), "variable")
        first, *others = result.message.split("\n")
        result = replace(result, message="\n".join([first, note, *others]))
    if comparison.project is None and comparison.relation != "optimum":
        result = result.with_warnings(_warnings(pair, variables, names))
    return verdict, result


def _for_wording(side: TheoryGround, variables: frozenset[str]) -> Ground:
    """Values are something to compare, and `&minimize` is a cost."""
    facts = side.facts.union(name.encode() for name in variables)
    return replace(side, facts=facts, objective={0: []} if side.has_costs else {})


def _warnings(pair: Pair, variables: frozenset[str], names: tuple[str, str]) -> Iterator[str]:
    left, right = (side.constraints for side in pair)
    shown = right.variables if right.shown is None else right.shown
    if others := shown - variables - (left.variables if right.shown is None else frozenset()):
        yield (
            f"{names[1]}: these variables are not compared, since {names[0]} does not show them: "
            f"{listed(_sorted(others))}"
        )
    if hidden := (variables & right.variables) - shown:
        yield f"{names[1]}: its &show hides these, but they are compared: {listed(_sorted(hidden))}"


def explained(
    difference: Refuted, other: Ground, side: TheorySide | None, names: tuple[str, str]
) -> tuple[list[str], str | None] | None:
    """Why the `other` side lacks a solution. None if it lacks the answer set at any values."""
    assert isinstance(difference, RefutedAt)
    ground, name = TheoryGround.of(other), names[1 - difference.owner]
    visible, values, own = difference.visible, difference.values, ground.constraints
    if not ground.facts <= visible or not visible - ground.facts <= ground.atoms.keys():
        return None
    broken = [
        clause
        for clause in own.clauses
        if clause.variables <= values.keys() and not any(x.holds(values) for x in clause.options)
    ]
    flags = dict(enumerate(broken, ground.size + 1))
    rules = (GroundRule(False, (flag,), clause.guard) for flag, clause in flags.items())
    relaxed = ground.plain.extended(rules, ground.size + len(flags))
    solver = relaxed.solver(None, aspif.minimize({0: [(flag, 1) for flag in flags]}))
    wanted = [atom if symbol in visible else -atom for symbol, atom in ground.atoms.items()]
    try:
        if (model := solver.solve(wanted, flags, _MAX_CONFLICTS)) is None:
            return None
    except GaveUp:
        return None
    lines, location = [], None
    if model and side and (options := flags[min(model)].options):
        location = side.place_of(lambda c: any(x.options == options for x in c.clauses))
        lines.append(f"{name} rejects it at {location}   {' or '.join(map(str, options))}")
    elif Finder(ground.at(values), is_optimising=True).best_for(visible, _MAX_CONFLICTS):
        lines.append(f"{name} has it too, but there it is not optimal")
    else:
        lines.append(f"{name} has these atoms, but its constraints cannot be met with them")
    if gone := values.keys() - TheoryGround.of(difference.grounds[1]).constraints.variables:
        lines.append(
            f"{names[1]} has no variable {listed(_sorted(gone))}; hide helpers with clingcon's "
            "&show, or compare predicates alone with --project"
        )
    return lines, location
