"""Both sides and all instances in one program, whose answer sets are suspected differences.

clingo does all the work here, so this is far cheaper than a check where the question is easy.
It can find too much, but never too little.
"""

from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import suppress
from math import inf
from typing import NamedTuple

from newground.checking.projection import named_predicates
from newground.errors import NewgroundError
from newground.explore.search.problem import Instance, Place
from newground.explore.search.space import Bound, Marks, Space
from newground.explore.search.study import Study
from newground.explore.search.verifier import Loop, Unverifiable, Verifier, text_of
from newground.firstorder.claims import LEFT, RIGHT
from newground.firstorder.flow import Flow, Sort, places
from newground.firstorder.normal import (
    consistency,
    definitions,
    pattern,
    predicates_of,
    rename_predicates,
)
from newground.solver.grounding import check_safety, ground
from newground.solver.solving import GaveUp, Solver
from newground.syntax import aspif
from newground.syntax.dependencies import Dependencies
from newground.syntax.program import Constant, Opaque, Program, Script, Statement, show_only
from newground.syntax.rules import (
    Directive,
    Disjunction,
    External,
    Literal,
    Rule,
    Signature,
    atom,
    captures,
    defined_predicates,
    derived_predicates,
    literals_in,
)
from newground.syntax.terms import Kind, contains

_CONFLICTS = 1500
"""Beyond these, the local proofs of an ordinary check are likely to be quicker."""
_CONFLICTS_IN_ORDER = 100_000
"""Where marks order the values along a loop, which no ordinary check can do."""
_GLANCE = 200
"""Conflicts for what only improves a result."""
_FEWEST_SHOWN = ("--heuristic=Domain", "--dom-mod=false,show")
"""Constraints that were left out are likely to forbid any atom that need not hold."""
_MANY_ATOMS = 1000
"""With fewer, an ordinary check is quick, and can explain more."""


class Question(NamedTuple):
    """Whether the target lacks an answer set of the source."""

    source: Sequence[Rule]
    verifier: str
    marks: Marks


class Joint:
    """It gives up at once if the programs or the comparison are beyond a verifier."""

    def __init__(self, study: Study, space: Space, watch: Callable[[bool], None]) -> None:
        """`watch` hears when grounding starts and ends."""
        self._study, self._space, self._watch = study, space, watch
        self._hard_size = inf
        self._differs = f"{study.prefix}differs"
        self._constants = study.sides[LEFT].only(Constant)
        self._attempts = self._all_attempts()
        self._attempt = next(self._attempts, None)
        self.has_answer_sets = False

    def doubt(self) -> None:
        """A suspect was innocent, so the sides mean different things by some name."""
        self._attempt = next(self._attempts, None)

    def suspect(self, bound: Bound, choice: str) -> Instance | None:
        """None if the sides agree on each instance of the `choice`. Raises `GaveUp`."""
        if bound.values is None and bound.domain.size > self._hard_size:
            raise GaveUp
        for source, verifier, marks in self._questions():
            order = self._space.order(bound, marks)
            solver, differs, atoms = self._solver(source, choice + order + verifier)
            conflicts = _CONFLICTS_IN_ORDER if order and marks else _CONFLICTS
            try:
                model = solver.solve([differs], atoms.values(), conflicts)
            except GaveUp:
                self._hard_size = min(self._hard_size, bound.domain.size)
                raise
            if model is not None:
                model = _thinned(solver, differs, sorted(atoms.values()), model)
                given = (name for name, number in atoms.items() if number in model)
                return self._space.instance_in(given, bound.setting)
            if not self.has_answer_sets:
                found, is_complete = solver.search([], [], _GLANCE)
                self.has_answer_sets = found is not None or not is_complete
        return None

    def needs_all_of(self, instance: Instance) -> bool:
        """Whether the sides are sure to agree on each part of the instance. Raises `GaveUp`."""
        for source, verifier, _ in self._questions():
            solver, differs, _ = self._solver(source, self._space.parts_of(instance) + verifier)
            if solver.solve([differs], [], _GLANCE) is not None:
                return False
        return True

    def large_suspect(self) -> tuple[set[Signature], list[str]] | None:
        """For programs that choose among many compared atoms: those predicates, and their atoms.

        The constraints that both sides have are left out, since they are the bulk of the
        grounding. None if the sides agree even so. Raises `GaveUp` for any other programs.
        """
        questions = self._questions()
        shared = set.intersection(*({*map(text_of, side.rules)} for side in self._study.sides))
        heads = (rule for rule in self._study.rules if isinstance(rule.head, Disjunction))
        disjunctive = defined_predicates(heads)  # these cannot be narrowed
        for source, verifier, _ in questions:
            chosen = Dependencies(source).guessed.intersection(_compared(self._study) or ())
            if not (chosen := chosen - disjunctive):
                raise GaveUp
            rules = [r for r in source if r.head is not None or text_of(r) not in shared]
            solver, differs, atoms = self._solver(rules, verifier, sorted(chosen))
            if len(atoms) < _MANY_ATOMS:
                raise GaveUp
            if (model := solver.solve([differs], atoms.values(), _GLANCE)) is not None:
                return chosen, [name for name, number in atoms.items() if number in model]
        return None

    def _questions(self) -> list[Question]:
        if self._attempt is None:
            raise GaveUp
        return self._attempt

    def _solver(
        self, source: Sequence[Rule], more: str, wanted: Sequence[Signature] = ()
    ) -> tuple[Solver, int, dict[str, int]]:
        """With the literal for a difference, and the wanted atoms, or else the instance's."""
        text = "".join([*(f"{rule}\n" for rule in source), more])
        shows = show_only([*(wanted or self._space.copies), Signature(self._differs, 0)])
        program = self._constants.extended([Statement(text, Opaque.GROUND_RULES), *shows])
        self._watch(True)
        try:
            grounded = ground(program)
        except NewgroundError:  # a check words it for the programs as they were written
            self._watch(False)
            raise GaveUp from None
        self._watch(False)
        facts, atoms, conditions = aspif.outputs(grounded.aspif)
        if conditions:  # a difference must not go unseen for want of an atom of its own
            raise GaveUp
        true = grounded.size + 1
        statements = grounded.aspif[grounded.aspif.index(b"\n") : -len(b"\n0\n")]
        statements += aspif.write(aspif.GroundRule(False, (true,), ()))
        solver = Solver(statements, true, options=_FEWEST_SHOWN if wanted else ())
        numbers = {s.decode(): n for s, n in (atoms | dict.fromkeys(facts, true)).items()}
        return solver, numbers.pop(self._differs, -true), numbers

    def _all_attempts(self) -> Iterator[list[Question]]:
        study, comparison = self._study, self._study.comparison
        if (compared := _compared(study)) is None:
            return
        try:
            (left, costs), (right, theirs) = (_rules(side, study) for side in study.sides)
        except Unverifiable:
            return
        sources = {"equal": (LEFT, RIGHT), "subset": (RIGHT,), "superset": (LEFT,)}
        if comparison.relation not in sources or (costs and comparison.relation != "equal"):
            return
        if set(map(text_of, costs)) != set(map(text_of, theirs)):
            return
        for side in study.sides:  # the verifier leaves out some statements, and their faults count
            check_safety(side)
        links = self._space.links
        for rules in (left, right):
            rules += [*links, *consistency(predicates_of([*links, *rules]))]
        fixed = compared | predicates_of([*costs, *links])
        for sides, common in _readings(left, right, fixed, study.flow):
            verifiers = {}
            for source, pair in enumerate([sides, sides[::-1]]):
                with suppress(Unverifiable):
                    verifiers[source] = Verifier(*pair, common, study.prefix)
            wanted = sources[comparison.relation]
            if verifiers.keys() >= set(wanted):
                # One side is grounded in any case, to see whether it has answer sets.
                asked = [source for source in wanted if verifiers[source].faults] or wanted[:1]
                yield [self._question(sides[x], verifiers[x], verifiers.get(1 - x)) for x in asked]

    def _question(
        self, source: Sequence[Rule], verifier: Verifier, converse: Verifier | None
    ) -> Question:
        own = (x._replace(name=x.signature.name) for x in (converse.loops if converse else ()))
        marker = _Marker(self._study, list(dict.fromkeys([*verifier.loops, *own])))
        rules = list(map(str, verifier.rules))
        for body, subject in verifier.faults:
            rules.append(str(Rule(marker.blamed(subject) or atom(self._differs), body)))
        rules += marker.rules(self._differs)
        return Question(source, "".join(f"{rule}\n" for rule in rules), marker.marks)


class _Marker:
    """Marks the values that a loop reaches, so that they can be put first.

    That a loop never reaches an atom is proved by cases, on the set that it does reach. Of n
    interchangeable values there are 2**n sets, but only n in order. A loop with several arguments
    reaches many sets, so one faulty atom is picked, and the sets are those beside it.
    """

    def __init__(self, study: Study, loops: Sequence[Loop]) -> None:
        self._flow, self._loops, self._prefix = study.flow, loops, study.prefix
        self._places = {study.flow.sort(*place): place for place in places(study.inputs)}
        self._blamed: dict[tuple[Sort, ...], Signature] = {}
        self.marks: dict[str, Place] = {}

    def blamed(self, subject: Literal | None) -> Literal | None:
        """The atom that offers the subject to be picked, if a loop has a use for it."""
        if subject is None or len(sorts := _sorts(subject.signatures[0], self._flow)) < 2:
            return None
        if all(_sorts(each.signature, self._flow) != sorts for each in self._loops):
            return None
        fresh = Signature(f"{self._prefix}blamed{len(self._blamed)}", len(sorts))
        return atom(self._blamed.setdefault(sorts, fresh).name, *subject.atom.arguments)

    def _mark(self, sort: Sort, index: int, *body: Literal) -> str:
        if sort not in self._places or sort in self._flow.rigid:
            return ""
        self.marks[name := f"{self._prefix}mark{len(self.marks)}"] = self._places[sort]
        return str(Rule(atom(name, f"X{index}"), body))

    def rules(self, differs: str) -> Iterator[str]:
        picks = {sorts: pattern(p, f"{p.name}_picked") for sorts, p in self._blamed.items()}
        for sorts, pick in picks.items():
            yield f"{{ {pick} : {pattern(self._blamed[sorts])} }} 1. {differs} :- {pick}."
            yield from (self._mark(sort, index, pick) for index, sort in enumerate(sorts))
        for signature, name, moving in self._loops:
            sorts, reached = _sorts(signature, self._flow), pattern(signature, name)
            for index in sorted(moving):
                if len(sorts) == 1:
                    yield self._mark(sorts[index], index, reached)
                elif sorts in picks:
                    others = ("_" if i == index else f"X{i}" for i in range(len(sorts)))
                    beside = atom(picks[sorts].atom.name, *others)
                    yield self._mark(sorts[index], index, reached, beside)


def _thinned(solver: Solver, differs: int, atoms: Sequence[int], model: set[int]) -> set[int]:
    """Dropping a fact takes far less here than with a check."""
    for each in reversed(atoms):
        if each in model:
            false = [-x for x in atoms if x == each or x not in model]
            with suppress(GaveUp):
                fewer = solver.solve([differs, *false], model, _GLANCE)
                model = model if fewer is None else fewer
    return model


def _compared(study: Study) -> frozenset[Signature] | None:
    """None unless that is the same predicates on both sides, and nothing else."""
    left, right = study.sides
    comparison = study.comparison
    if comparison.engine != "auto" or left.constants != right.constants:
        return None
    if comparison.project is not None:
        return frozenset(named_predicates(left, comparison) or ())
    if any(each.shows_term for side in study.sides for each in side.statements):
        return None
    return (
        frozenset(study.compared[LEFT]) if study.compared[LEFT] == study.compared[RIGHT] else None
    )


def _rules(side: Program, study: Study) -> tuple[list[Rule], list[Rule]]:
    """Those that decide on the answer sets, and the weak constraints that count."""
    values = (statement.value for statement in side.statements)
    if any(isinstance(x, Opaque | Script) and x is not Opaque.COMMENT for x in values):
        raise Unverifiable
    rules, costs = [], []
    for rule in (each for each in side.rules if each.in_base):
        literals = (x for node in (rule.head, *rule.body) for x in literals_in(node))
        if any(len(set(x.signatures)) > 1 for x in literals):
            raise Unverifiable
        if isinstance(rule.head, External) or contains(rule, Kind.CALL) or captures(rule):
            raise Unverifiable
        if not isinstance(rule.head, Directive):
            rules.append(rule)
        elif rule.head.is_weak_constraint:
            costs += [] if study.comparison.costs == "ignore" else [rule]
        elif not rule.head.is_show:
            raise Unverifiable
    return rules, costs


def _readings(
    left: list[Rule], right: list[Rule], fixed: Set[Signature], flow: Flow
) -> Iterator[tuple[tuple[list[Rule], list[Rule]], Set[Signature]]]:
    """The sides, with the predicates that are taken to mean the same on both: many, then few.

    Any choice is sound that includes the `fixed` ones.
    """
    ours, theirs = predicates_of(left), predicates_of(right)
    named = fixed | (ours & theirs)
    # A new name must not bring an atom together with a classical negation.
    negated = {p for p in ours | theirs if p.name.startswith("-")}
    kept = named | negated | {Signature(name[1:], arity) for name, arity in negated}
    lost, gained = (_wide_loops(rules, kept, flow) for rules in (left, right))
    if pairs := {new: lost[sorts] for sorts, new in gained.items() if sorts in lost}:
        renamed = [rename_predicates(rule, lambda p: pairs.get(p, p).name) for rule in right]
        yield (left, renamed), named | set(pairs.values())
    yield (left, right), named
    if doubtful := named & _doubtful(left, right, fixed):
        yield (left, right), named - doubtful


def _wide_loops(
    rules: Sequence[Rule], kept: Set[Signature], flow: Flow
) -> dict[tuple[Sort, ...], Signature]:
    """By their sorts. Only as common predicates can they be blamed atom by atom."""
    wide = [p for p in definitions(rules) if p.arity > 1 and p not in kept]
    on_loops = filter(Dependencies(rules).cycle_of, wide) if wide else ()
    return {_sorts(each, flow): each for each in on_loops}


def _sorts(signature: Signature, flow: Flow) -> tuple[Sort, ...]:
    return tuple(flow.sort(*place) for place in places([signature]))


def _doubtful(left: Sequence[Rule], right: Sequence[Rule], fixed: Set[Signature]) -> set[Signature]:
    """The hidden predicates that are no guesses, and that the sides do not define alike."""
    ours, theirs = definitions(left), definitions(right)
    edited = (
        each
        for each in ours.keys() | theirs.keys()
        if set(map(text_of, ours.get(each, ()))) != set(map(text_of, theirs.get(each, ())))
    )
    rules = [*left, *right]
    guessed = definitions(rule for rule in rules if not isinstance(rule.head, Literal))
    kept = fixed | guessed.keys()
    return Dependencies([r for r in rules if not derived_predicates(r) & kept]).above(
        set(edited) - kept
    )
