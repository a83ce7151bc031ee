"""What two programs say about their instances: inputs, open constants and assumptions."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property

from newground.checking.pitfalls import idle_constants, require_values
from newground.checking.projection import (
    SHOWN_TERMS,
    compares_as_shown,
    named_predicates,
    with_left_shows,
)
from newground.errors import NewgroundError
from newground.explore.search.contexts import Contexts
from newground.explore.search.problem import Instance, Problem
from newground.firstorder.claims import LEFT, RIGHT, Assumption, Claim
from newground.firstorder.flow import Flow
from newground.firstorder.normal import pattern
from newground.firstorder.programs import facts_of, term_of, written_out
from newground.solver.grounding import atoms_of, check_safety
from newground.solver.parsing import taken_apart, with_constants
from newground.solver.parts import inline_parts, instances_of, other_parts
from newground.solver.symbols import Symbol, SymbolType, evaluate
from newground.syntax.constants import without_value
from newground.syntax.names import Names
from newground.syntax.program import Constant, Defined, Hint, Opaque, Program, Project, join
from newground.syntax.rules import (
    Directive,
    External,
    Literal,
    Rule,
    Signature,
    Theory,
    defined_predicates,
    derived_predicates,
    predicates_in,
)
from newground.syntax.terms import Kind, constant, contains, function

_SHOW = "#show {0} : {body}."
_INCREMENTAL = (
    "incremental programs, which cannot be compared on all instances; "
    "name the steps with --part instead, or use `newground check`"
)
_THEORIES = "theory atoms cannot be compared on all instances; use `newground check`"
_LONGEST_TABLE = 1000
_SOURCES = {"subset": (RIGHT,), "superset": (LEFT,)}
_ONLY_COSTS = {"refinement": (LEFT,), "optimum": (LEFT, RIGHT)}


class Study:
    """Raises `NewgroundError` for whatever a verdict about all instances would have to ignore."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        if problem.comparison.steps or problem.comparison.horizon:
            raise NewgroundError(f"--steps and --horizon are for {_INCREMENTAL}")
        self.comparison = replace(problem.comparison, constants=(), parts=())
        if problem.comparison.theory:
            raise NewgroundError(f"--theory: {_THEORIES}")
        left, right = (self._prepared(side) for side in (problem.left, problem.right))
        self._tables = self._long_tables(left, right)
        left, right = (self._taken_apart(side) for side in (left, right))
        self._given = left, with_left_shows(left, right, self.comparison)
        self.written = tuple(map(written_out, self._given))
        self._mentioned = left.mentioned | right.mentioned | self.tabled
        self.warnings = list(idle_constants(problem.left, problem.right, problem.comparison))
        if problem.left.is_empty:
            self.warnings.append(f"{left.name}: this has no statement, so little is compared")
        self.contexts = Contexts(*self._given) if problem.strong else None
        self.sides = left, right
        """What the search compares on each instance."""
        self.inputs = self._inputs()
        if self.contexts:
            self.sides = self.contexts.sides
            self.comparison = replace(self.comparison, project=self.contexts.compared)
        self.rules = [rule for side in self.sides for rule in written_out(side)]
        self.assumed = self._assumed()
        self.flow = Flow([*self.rules, *self.assumed, *self._table_samples()])
        self.integers = self._open_constants()
        self.doubtful = self.flow.doubtful_names() - self.integers
        texts = (each.text for each in (*self.sides, problem.assumptions) if each)
        self.prefix = Names("".join(texts)).prefix
        self.compared = self._compared()

    def _prepared(self, program: Program) -> Program:
        given = self.problem.comparison
        if program.is_aspif:
            raise NewgroundError(f"{program.name}: aspif is already ground and takes no instance")
        for statement in program.blocks(Opaque.INCMODE):
            raise NewgroundError(f"{statement.place}: remove this line; it is for {_INCREMENTAL}")
        program = with_constants(program, given.constants)
        for rule in program.written_rules:
            if any(isinstance(node, Theory) for node in (rule.head, *rule.body)):
                raise NewgroundError(f"{rule.place}: {_THEORIES}")
        instances_of(given.parts, program)
        return inline_parts(program, given.parts)

    def _long_tables(self, left: Program, right: Program) -> Program:
        """Facts that are too many to read one by one. A proof then holds whatever they are."""
        problem = self.problem
        if left.constants != right.constants or problem.strong:
            return Program()
        shared = {block.text for block in right.blocks(Opaque.FACTS)}
        inputs = set(problem.inputs or ()).union(*(each.given for each in problem.like))
        long = (b for b in left.blocks(Opaque.FACTS) if b.text.count(".") > _LONGEST_TABLE)
        tables = (b for b in long if b.text in shared and inputs.isdisjoint(Program((b,)).given))
        return Program(tuple(tables))

    @property
    def tabled(self) -> set[Signature]:
        return self._tables.given

    def _taken_apart(self, program: Program) -> Program:
        kept = {block.text for block in self._tables.statements}
        rest = taken_apart(program.without(lambda statement: statement.text in kept))
        return join(self._tables, rest) if kept else rest

    def _table_samples(self) -> Iterator[Rule]:
        constants = self._given[LEFT].only(Constant)
        for name in sorted({each.name.lstrip("-") for each in self.tabled}):
            atoms = atoms_of(join(constants, self._tables), name)
            yield from (Rule(Literal(term_of(a))) for a in atoms[:2] + atoms[-2:] if a.arguments)

    def _inputs(self) -> tuple[Signature, ...]:
        if self.contexts:
            return self.contexts.inputs
        rules = [*self.written[LEFT], *self.written[RIGHT]]
        undefined = self._mentioned - defined_predicates(rules) - self.tabled
        inputs = list(sorted(undefined) if self.problem.inputs is None else self.problem.inputs)
        inputs += sorted(self._mentioned.intersection(set().union(*self._real)) - set(inputs))
        false: dict[Signature, str] = {}
        for own in self.written:
            defined = defined_predicates(own).union(inputs, self.tabled)
            for rule in own:
                for signature in sorted(predicates_in([rule.head, *rule.body]) - defined):
                    false.setdefault(signature, rule.place)
        for signature in (each for each in inputs if each not in self._mentioned):
            advice = f"; no input or rule gives {', '.join(map(str, false))}" if false else ""
            raise NewgroundError(f"neither program has the input {signature}{advice}")
        self.warnings += (
            f"{place}: {signature} is neither an input nor derived, so it is always false"
            for signature, place in false.items()
        )
        return tuple(inputs)

    def _open_constants(self) -> set[str]:
        programs = [*self._given, *filter(None, [self._assumption_file])]
        names = set(self.problem.integers).union(*map(without_value, programs))
        for side, other in zip(self._given, self._given[::-1], strict=True):
            if not other.constants.keys().isdisjoint(without_value(side)):
                require_values(side)  # an instance cannot set it, since the other side does
        return names.difference(*(side.constants for side in self._given))

    @cached_property
    def _assumption_file(self) -> Program | None:
        """With the programs' constants, unless it has its own."""
        if (program := self.problem.assumptions) is None:
            return None
        if program.is_aspif:
            raise NewgroundError(f"{program.name}: assumptions cannot be aspif")
        for part, place in other_parts(program).items():
            raise NewgroundError(f"{place}: assumptions cannot have the part {part}")
        return self._with_known_constants(taken_apart(program))

    def _with_known_constants(self, program: Program) -> Program:
        program = with_constants(program, self.problem.comparison.constants)
        for side in self._given:
            own = program.constants
            others = (
                s for s in side.statements if type(s.value) is Constant and s.value.name not in own
            )
            program = join(Program(tuple(others)), program)
        return program

    def _assumed(self) -> list[Rule]:
        if (program := self._assumption_file) is None:
            return []
        check_safety(program)
        rules = written_out(program)
        known = set(self.inputs).union(*map(derived_predicates, rules))
        for rule in rules:
            is_plain = not isinstance(rule.head, Directive | External | Theory)
            if not is_plain or contains(rule, Kind.CALL):
                raise NewgroundError(
                    f"{rule.place}: assumptions are constraints and rules, "
                    "without directives or @-calls"
                )
            if unknown := predicates_in([rule.head, *rule.body]) - known:
                cause = "is neither an input nor defined in the assumptions"
                raise NewgroundError(f"{rule.place}: {min(unknown)} {cause}")
        return list(rules)

    @cached_property
    def _real(self) -> list[dict[Signature, list[Symbol]]]:
        """The facts of each real instance."""
        instances = []
        for program in self.problem.like:
            if program.is_aspif or program.is_empty:
                raise NewgroundError(f"{program.name}: --like needs an instance with facts")
            program = self._with_known_constants(program)
            require_values(program)
            instances.append(facts_of(program))
        return instances

    def real_instance(self, index: int) -> Instance:
        facts = (str(atom) for each in self.inputs for atom in self._real[index].get(each, ()))
        constants = self.problem.like[index].constants
        values = ((name, evaluate(str(constants.get(name, name)))) for name in self.constants)
        numbers = (
            (n, v.number) for n, v in values if v is not None and v.type == SymbolType.Number
        )
        return Instance(tuple(facts), tuple(numbers))

    @cached_property
    def learnt(self) -> list[Assumption]:
        if not self._real:
            return []
        from newground.firstorder.mining import common_properties

        instances = [
            {p: [tuple(map(term_of, a.arguments)) for a in facts.get(p, ())] for p in self.inputs}
            for facts in self._real
        ]
        return common_properties(instances, self.inputs, self.flow)

    @property
    def constants(self) -> list[str]:
        return sorted(self.integers | self.doubtful)

    def _compared(self) -> tuple[set[Signature], set[Signature]]:
        """The predicates of each side."""
        if self.contexts:
            shown = [set(self._mentioned if s.shown is None else s.shown) for s in self._given]
            return shown[LEFT], shown[RIGHT]
        left, right = (
            side.mentioned.union(self.inputs, self.tabled, _declared(side))
            if side.shown is None
            else set(side.shown)
            for side in self._given
        )
        if self._is_as_shown:
            return left, right
        if self.comparison.project is not None:
            left = set(named_predicates(self._given[LEFT], self.comparison) or ())
            for signature in sorted(left - self._mentioned):
                raise NewgroundError(f"--project: neither program has the predicate {signature}")
        return left, left

    @cached_property
    def _is_as_shown(self) -> bool:
        return compares_as_shown(*self._given, self.problem.comparison)

    @property
    def labels(self) -> list[str]:
        """What is compared, in words."""
        predicates = self._mentioned if self.contexts else set[Signature]().union(*self.compared)
        has_terms = any(s.shows_term for side in self._given for s in side.statements)
        terms = [SHOWN_TERMS] if has_terms and self._is_as_shown else []
        return [*map(str, sorted(predicates)), *terms]

    def claim(self) -> Claim:
        for side in self._given:  # gringo would drop a rule that computes with a name, safe or not
            check_safety(with_constants(side, [f"{name}=2" for name in sorted(self.integers)]))
        common = self.compared[LEFT] & self.compared[RIGHT]
        left, right = (
            tuple(self._with_shows(side, self.compared[side] - common)) for side in (LEFT, RIGHT)
        )
        return Claim(
            (left, right),
            frozenset(self._mentioned if self.contexts else self.tabled.union(self.inputs)),
            frozenset(common),
            tuple(self.assumed),
            tuple(self.learnt),
            frozenset(self.integers),
            frozenset(self.doubtful),
            costs=self.comparison.costs != "ignore",
            externals_are_inputs=self.comparison.externals == "all",
            strong=self.problem.strong,
            sources=_SOURCES.get(self.comparison.relation, (LEFT, RIGHT))
            if self.comparison.costs != "optimal"
            else (LEFT, RIGHT),
            only_costs=_ONLY_COSTS.get(self.comparison.relation, ()),
        )

    def _with_shows(self, side: int, own: Collection[Signature]) -> Iterator[Rule]:
        """A predicate that only this side shows may be matched by terms of the other."""
        for rule in self.written[side]:
            if self._is_as_shown or not (isinstance(rule.head, Directive) and rule.head.is_show):
                yield rule
        for atom in map(pattern, sorted(own)) if self._is_as_shown else ():
            name = atom.atom.name
            term = function(name, *atom.atom.arguments) if atom.atom.arguments else constant(name)
            yield Rule(Directive(_SHOW, (term,)), (atom,), place=self._given[side].name)


def _declared(program: Program) -> Iterator[Signature]:
    """A check counts these among the program's predicates, even if no rule has them."""
    for value in (statement.value for statement in program.statements):
        if isinstance(value, Defined | Project):
            yield value.signature
        elif isinstance(value, Hint) and isinstance(value.rule.head, Directive):
            yield from Literal(value.rule.head.terms[0]).signatures
