"""Say why one side lacks an answer set. This is best effort, and never changes a verdict."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from newground.checking.judge import Judgement
from newground.checking.unproved import edited_rules, has_cost
from newground.checking.violations import Violation, violated_rule
from newground.checking.wording import externals_of, in_order
from newground.equivalence import Refuted
from newground.equivalence.ground import Ground, Visible
from newground.options import Comparison
from newground.phrases import listed
from newground.syntax import aspif
from newground.syntax.program import Program
from newground.syntax.rules import Literal, defined_predicates

_MAX_LISTED = 24
_MAX_WIDTH = 300
_MAX_COSTS = 3
_MAX_CONFLICTS = 3000
_MAX_MODELS = "200"
_NEAREST_BYTES = 500_000
"""In a larger program, the search for the nearest answer set is slow and rarely finds one."""
_REASON_BYTES = 50_000_000
_RULE_HEAD = re.compile(rb"\n1 0 (?:0|1 (\d+)|([1-9]\d*) ([^\n]*))")
_CONTRADICTION = b"\n1 0 0 0 0\n"
_EDGE = re.compile(rb"\n%d [^\n]*" % aspif.EDGE)


def explain(
    judgement: Judgement, comparison: Comparison, whole: Sequence[Program] = ()
) -> tuple[list[str], str | None]:
    """The lines of the explanation, and the place of the rule at fault if one was found.

    If the sides were cut down from `whole` programs, only a broken rule is known to hold of those.
    """
    difference, names = judgement.verdict, judgement.names
    assert isinstance(difference, Refuted)
    owner, other = difference.owner, 1 - difference.owner
    grounds = difference.grounds
    common = grounds[0].facts & grounds[1].facts
    atoms = _listed(difference.visible - common - grounds[0].inputs) or (
        "(just the facts that both share)" if common else "(the empty set)"
    )
    if difference.costs:
        return _with_edited_costs(f"the answer set: {atoms}", judgement)
    lines, location = [f"only {names[owner]} has: {atoms}"], None
    with suppress(Exception):  # the verdict stands whatever happens here
        ground = (judgement.grounds if comparison.costs == "optimal" else grounds)[other]
        is_small = not whole and len(grounds[other].statements) <= _NEAREST_BYTES
        if is_small and any(side.theory for side in judgement.sides):
            from newground.checking.theories.judging import explained

            if found := explained(difference, ground, judgement.sides[other].theory, names):
                return [*lines, *map(_cut, found[0])], found[1]
        if is_small:
            lines += _nearest(difference.visible, grounds[other], names[other])
        if judgement.result.horizons and _CONTRADICTION in ground.statements + b"\n":
            return (
                lines,
                None,
            )  # clingo grounds no further step, so rules would seem missing
        programs = [*whole] or [s.in_one_part.without_theory_statements() for s in judgement.sides]
        if len(ground.statements) <= _REASON_BYTES:
            reason = _reason(difference.visible, programs[other], ground)
            if reason.text and (reason.violation or not whole):
                lines.append(f"{names[other]} {reason.text}")
            location = reason.violation and reason.violation.location
            if blame := _blame(difference, programs, reason):
                side, violation = blame
                where = f"{violation.location}   {violation._replace(rule=_cut(violation.rule))}"
                lines.append(f"{names[side]} derives more than {names[1 - side]} at {where}")
                location = violation.location
    return lines, location


def _with_edited_costs(line: str, judgement: Judgement) -> tuple[list[str], str | None]:
    """The place is the right side's, where it has one."""
    programs = [side.program for side in judgement.sides]
    edited = [
        (name, rule)
        for name, ours, theirs in zip(judgement.names, programs, programs[::-1], strict=True)
        for rule in [*filter(has_cost, edited_rules(ours, theirs))][:_MAX_COSTS]
    ]
    lines = (
        f"only {name} has the cost at {rule.place}   {_cut(str(rule))}" for name, rule in edited
    )
    return [line, *lines], edited[-1][1].place if edited else None


class _Reason(NamedTuple):
    text: str
    violation: Violation | None = None
    true: Set[bytes] = frozenset()
    """The atoms, hidden ones too, that the side derives for the witness if it may break rules."""


def _blame(
    difference: Refuted, programs: list[Program], reason: _Reason
) -> tuple[int, Violation] | None:
    """If the rule that rejects the witness is on both sides, find the edited rule behind that.

    It derives an atom on its side from atoms that hold on the other side too, and there it fails.
    """
    owner, other = difference.owner, 1 - difference.owner
    if reason.violation is None or programs[owner].is_aspif:
        return None
    edited = [edited_rules(programs[side], programs[1 - side]) for side in (0, 1)]
    if any(rule.place == reason.violation.location for rule in edited[other]):
        return None
    ground = difference.grounds[owner]
    model = ground.solver().solve(_wanted(difference.visible, ground), ground.named.values())
    true = {other: reason.true, owner: _true(ground, model or set())}
    for side in (owner, other):
        ours, theirs = (defined_predicates(programs[i].written_rules) for i in (side, 1 - side))
        helpers = {signature.name.encode() for signature in ours - theirs}
        atoms = {*true[1 - side], *(s for s in true[side] if s.partition(b"(")[0] in helpers)}
        rules = {str(rule) for rule in edited[side] if isinstance(rule.head, Literal)}
        if rules and (violation := violated_rule(programs[side], _as_facts(atoms), rules)):
            return side, violation
    return None


def _true(ground: Ground, model: set[int]) -> set[bytes]:
    return {*ground.named_facts, *(s for s, atom in ground.named.items() if atom in model)}


def _as_facts(atoms: Iterable[bytes]) -> str:
    return "".join(f"{symbol.decode()}.\n" for symbol in atoms)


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
    solver = ground.solver(
        None, objective, [_MAX_MODELS, "--opt-heuristic=sign", "--opt-strategy=usc"]
    )
    return solver.search(assumptions, read, _MAX_CONFLICTS)


def _nearest(visible: Visible, ground: Ground, name: str) -> Iterator[str]:
    penalties = {0: [-literal for literal in _wanted(visible, ground)]}
    given = [ground.atoms[s] if s in visible else -ground.atoms[s] for s in ground.inputs]
    has_externals = bool(externals_of(ground))
    model, is_complete = _cheapest(ground, penalties, given, ground.atoms.values())
    if model is not None:
        nearest = ground.visible(model)
        changes = (("-", visible - nearest), ("+", nearest - visible))
        yield f"nearest in {name}: " + "   ".join(
            f"{s} {_listed(each)}" for s, each in changes if each
        )
    elif is_complete:
        yield f"{name} has no answer set {'with these externals' if has_externals else 'at all'}"


def _reason(visible: Visible, program: Program, ground: Ground) -> _Reason:
    """Find the fewest rules to break and atoms to assume, then look for those in the source."""
    if missing := ground.facts - visible:
        return _Reason(f"has these in every answer set: {_listed(missing)}")
    if impossible := visible - ground.facts - ground.atoms.keys():
        hidden = {s for s in impossible if s in ground.named or s in ground.named_facts}
        if hidden or program.is_aspif:
            return _Reason(f"never shows {_listed(hidden or impossible)}")
        return _Reason(f"has no rule that can derive {_listed(impossible)}")
    relaxed, broken, assumed = _relax(visible, ground)
    read = [*ground.named.values(), *broken, *assumed]
    model, _ = _cheapest(relaxed, {1: list(assumed), 0: broken}, _wanted(visible, ground), read)
    if model is None:
        return _Reason("")
    if ground.objective and model.isdisjoint([*broken, *assumed]):
        is_blocked = aspif.has(ground.statements, aspif.EDGE)
        return _Reason("" if is_blocked else "has it too, but there it is not optimal")
    if not program.is_aspif and not model.isdisjoint(broken):
        true = _true(ground, model)
        if violation := violated_rule(program, _as_facts(true)):
            shown = violation._replace(rule=_cut(violation.rule))
            return _Reason(f"rejects it at {violation.location}   {shown}", violation, true)
    unsupported = [symbol for number, symbol in assumed.items() if number in model]
    return _Reason(f"has no support for {_listed(unsupported)}" if unsupported else "")


def _relax(visible: Visible, ground: Ground) -> tuple[Ground, list[int], dict[int, bytes]]:
    """Let the solver break the rules that stand in the witness's way, and assume its atoms."""
    false_atoms = {number for symbol, number in ground.atoms.items() if symbol not in visible}
    broken: list[int] = []

    def relaxed(match: re.Match[bytes]) -> bytes:
        """A rule whose head is false gets a new head, which says that it is broken."""
        atom, length, rest = match.groups()
        numbers = rest.split() if length else [atom] if atom else []
        width = int(length) if length else len(numbers)
        if not false_atoms.issuperset(map(int, numbers[:width])):
            return match[0]
        broken.append(ground.size + len(broken) + 1)
        return b" ".join([b"\n1 0 1 %d" % broken[-1], *numbers[width:]])

    statements = _RULE_HEAD.sub(relaxed, _EDGE.sub(b"", ground.statements))
    size, rules, assumed = ground.size + len(broken), [], {}
    for symbol, number in ground.atoms.items():
        if symbol in visible:
            size += 1
            assumed[size] = symbol
            rules += [
                aspif.GroundRule(True, (size,), ()),
                aspif.GroundRule(False, (number,), (size,)),
            ]
    return (
        replace(ground, statements=statements, objective={}).extended(rules, size),
        broken,
        assumed,
    )
