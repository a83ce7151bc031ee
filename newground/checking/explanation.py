"""Say why one side lacks an answer set. This is best effort, and never changes a verdict."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from newground.checking.judge import Judgement
from newground.checking.violations import violated_rule
from newground.checking.wording import in_order
from newground.equivalence import Refuted
from newground.equivalence.ground import Ground, Visible
from newground.options import Comparison
from newground.phrases import listed
from newground.syntax import aspif
from newground.syntax.program import Program

_MAX_LISTED = 24
_MAX_WIDTH = 300
_MAX_CONFLICTS = 3000
_MAX_MODELS = "200"
_MAX_GROUND_BYTES = 4_000_000


def explain(judgement: Judgement, comparison: Comparison) -> tuple[list[str], str | None]:
    """The lines of the explanation, and the place of the rule at fault if one was found."""
    difference, names = judgement.verdict, judgement.names
    assert isinstance(difference, Refuted)
    owner, other = difference.owner, 1 - difference.owner
    grounds = difference.grounds
    common = grounds[0].facts & grounds[1].facts
    atoms = _listed(difference.visible - common - grounds[0].inputs) or (
        "(just the facts that both share)" if common else "(the empty set)"
    )
    if difference.costs:
        return [f"the answer set: {atoms}"], None
    lines, location = [f"only {names[owner]} has: {atoms}"], None
    if len(grounds[other].statements) <= _MAX_GROUND_BYTES:
        with suppress(Exception):  # the verdict stands whatever happens here
            lines += _nearest(difference.visible, grounds[other], names[other])
            is_reduced = comparison.costs == "optimal"
            ground = (judgement.grounds if is_reduced else grounds)[other]
            reason, location = _reason(
                difference.visible, judgement.sides[other].in_one_part, ground
            )
            lines += [f"{names[other]} {reason}"] * bool(reason)
    return lines, location


def _listed(symbols: Iterable[bytes]) -> str:
    return listed(list(map(_cut, in_order(symbols))), " ", _MAX_LISTED)


def _cut(text: str) -> str:
    return text if len(text) <= _MAX_WIDTH else f"{text[:_MAX_WIDTH]}..."


def _wanted(visible: Visible, ground: Ground) -> list[int]:
    return [number if symbol in visible else -number for symbol, number in ground.atoms.items()]


def _cheapest(
    ground: Ground, penalties: dict[int, list[int]], assumptions: list[int], read: Iterable[int]
) -> tuple[set[int] | None, bool]:
    objective = aspif.minimize(
        {level: [(x, 1) for x in literals] for level, literals in penalties.items()}
    )
    solver = ground.solver(None, objective, [_MAX_MODELS, "--opt-heuristic=sign"])
    return solver.search(assumptions, read, _MAX_CONFLICTS)


def _nearest(visible: Visible, ground: Ground, name: str) -> Iterator[str]:
    penalties = {0: [-literal for literal in _wanted(visible, ground)]}
    given = [ground.atoms[s] if s in visible else -ground.atoms[s] for s in ground.inputs]
    model, is_complete = _cheapest(ground, penalties, given, ground.atoms.values())
    if model is not None:
        nearest = ground.visible(model)
        changes = (("-", visible - nearest), ("+", nearest - visible))
        yield f"nearest in {name}: " + "   ".join(
            f"{s} {_listed(each)}" for s, each in changes if each
        )
    elif is_complete:
        yield f"{name} has no answer set at all"


def _reason(visible: Visible, program: Program, ground: Ground) -> tuple[str, str | None]:
    """Find the fewest rules to break and atoms to assume, then look for those in the source."""
    if missing := ground.facts - visible:
        return f"has these in every answer set: {_listed(missing)}", None
    if impossible := visible - ground.facts - ground.atoms.keys():
        hidden = {s for s in impossible if s in ground.named or s in ground.named_facts}
        if hidden or program.is_aspif:
            return f"never shows {_listed(hidden or impossible)}", None
        return f"has no rule that can derive {_listed(impossible)}", None
    relaxed, broken, assumed = _relax(visible, ground)
    read = [*range(1, ground.size + 1), *broken, *assumed]
    model, _ = _cheapest(relaxed, {1: list(assumed), 0: broken}, _wanted(visible, ground), read)
    if model is None:
        return "", None
    if ground.objective and model.isdisjoint([*broken, *assumed]):
        is_blocked = aspif.has(ground.statements, aspif.EDGE)
        return "" if is_blocked else "has it too, but there it is not optimal", None
    if not program.is_aspif and not model.isdisjoint(broken):
        true = (symbol for symbol, number in ground.named.items() if number in model)
        facts = (f"{symbol.decode()}.\n" for symbol in (*ground.named_facts, *true))
        if violation := violated_rule(program, "".join(facts)):
            shown = violation._replace(rule=_cut(violation.rule))
            return f"rejects it at {violation.location}   {shown}", violation.location
    unsupported = [symbol for number, symbol in assumed.items() if number in model]
    return f"has no support for {_listed(unsupported)}" if unsupported else "", None


def _relax(visible: Visible, ground: Ground) -> tuple[Ground, list[int], dict[int, bytes]]:
    """Let the solver break the rules that stand in the witness's way, and assume its atoms."""
    false_atoms = {number for symbol, number in ground.atoms.items() if symbol not in visible}
    rules = list(aspif.rules(ground.statements))
    size, broken, assumed = ground.size, [], {}
    for index, rule in enumerate(rules[:]):
        if not rule.is_choice and false_atoms.issuperset(rule.head):
            size += 1
            broken.append(size)
            rules[index] = rule._replace(head=(size,))
    for symbol, number in ground.atoms.items():
        if symbol in visible:
            size += 1
            assumed[size] = symbol
            rules += [
                aspif.GroundRule(True, (size,), ()),
                aspif.GroundRule(False, (number,), (size,)),
            ]
    empty = replace(ground, statements=b"", objective={})
    return empty.extended(rules, size), broken, assumed
