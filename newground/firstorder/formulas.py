"""Rules as first-order formulas, read in an answer set or in a subset of it.

In the logic of here-and-there, "there" is the answer set and "here" the subset. A translator knows
the predicates on which the two may differ. Whatever stands under `not` is read there.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, pairwise

from newground.firstorder.binding import Conjunction, flattened, solve, triggers
from newground.firstorder.claims import Unsupported
from newground.firstorder.normal import NOT_NOT, head_atom, pattern
from newground.firstorder.oddities import oddity
from newground.firstorder.tuples import tuple_sets
from newground.firstorder.vocabulary import (
    Bindings,
    Vocabulary,
    apply,
    every,
    for_all,
    is_integer,
    number,
    related,
    some,
)
from newground.syntax.rules import (
    NOT,
    Aggregate,
    BodyLiteral,
    Comparison,
    Disjunction,
    Element,
    Literal,
    Rule,
    Signature,
    compare,
    predicates_in,
)
from newground.syntax.terms import (
    ANONYMOUS,
    Kind,
    Term,
    integer,
    is_plain,
    rename,
    subterms,
    variable,
    variables,
)

_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}
_SUPPORT_WEIGHT, _WITNESS_WEIGHT = 2, 6
"""These axioms invent values, on which all others then fire. So they count as several rounds."""
SMALL_COUNT = 5
"""Up to this bound a count is so many distinct tuples. Beyond it, sets are compared as wholes."""


class Translator:
    def __init__(
        self,
        vocabulary: Vocabulary,
        here: frozenset[Signature] = frozenset(),
        listed: int = 2,
        there: "Translator | None" = None,
    ) -> None:
        """`listed` tuples are spelt out of a count whose bound is not a small number.

        With 0, no count has any spelt out.
        """
        self._vocabulary, self._here, self._listed = vocabulary, here, listed
        self._there = there or self
        self._sets: dict[str, str] = there._sets if there else {}
        self._serial: Iterator[int] = there._serial if there else count()

    def within(self, here: Iterable[Signature]) -> "Translator":
        return Translator(self._vocabulary, frozenset(here), self._listed, self._there)

    def rule(self, rule: Rule, joined: bool = False) -> str:
        """That the rule holds. If `joined`, it is applied only where all its atoms are known."""
        _require_logical(rule)
        if rule.head is None:
            return self._for_all(rule.body, {}, lambda _: "false", joined)
        if isinstance(rule.head, Disjunction):
            elements = rule.head.elements
            return self._for_all(
                rule.body, {}, lambda b: some(self._disjunct(e, b) for e in elements), joined
            )
        head, body = self._derivation(rule)
        return self._for_all(body, {}, lambda b: self._atom(head.atom, b), joined, head)

    def sufficient(self, signature: Signature, rules: Sequence[Rule]) -> str:
        """That rules with one head atom hold, for z3 to apply backwards from that atom."""
        return self._definition(signature, rules, "(=> {bodies} {atom})")

    def necessary(self, signature: Signature, rules: Sequence[Rule]) -> str:
        """That each true atom of the predicate is derived by one of the rules."""
        return self._definition(signature, rules, "(=> {atom} {bodies})", _SUPPORT_WEIGHT)

    def subset(self, signature: Signature) -> str:
        """That what is true here is true there."""
        bindings = self._fresh(variables(head := pattern(signature).atom))
        here, there = self._atom(head, bindings), self._there._atom(head, bindings)
        return for_all(list(bindings.values()), f"(=> {here} {there})", [[here]])

    def _definition(
        self, signature: Signature, rules: Sequence[Rule], template: str, weight: int = 1
    ) -> str:
        head = Term(Kind.FUNCTION, signature.name, tuple(map(variable, _places(signature.arity))))
        bindings = self._fresh(variables(head))
        bodies = some(
            self._exists(body, bindings) for rule in rules for body in self._supports(rule, head)
        )
        atom = self._atom(head, bindings)
        return for_all(
            list(bindings.values()), template.format(atom=atom, bodies=bodies), [[atom]], weight
        )

    def _supports(self, rule: Rule, head: Term) -> Iterator[list[BodyLiteral]]:
        """The ways in which the rule derives `head`, whose arguments are variables."""
        _require_logical(rule)
        if not isinstance(rule.head, Disjunction):
            derived, body = self._derivation(rule)
            yield [*_equations(head, derived.atom), *body]
            return
        for _, literal, condition in rule.head.elements:
            if not isinstance(literal, Literal) or not is_plain(literal):
                raise Unsupported("arithmetic, an interval or a pool in a disjunction")
            if not literal.sign and literal.signatures == Literal(head).signatures:
                # The rule's other local variables may have the same names.
                outer = flattened(rule.body, self._name).variables
                own = {name: self._name() for name in variables((literal, condition))}
                literal, condition = rename(
                    (literal, condition), {old: new for old, new in own.items() if old not in outer}
                )
                yield [*_equations(head, literal.atom), *rule.body, *condition]

    def _derivation(self, rule: Rule) -> tuple[Literal, list[BodyLiteral]]:
        """A plain head and its body. A choice is a rule that needs its head there."""
        if (head := head_atom(rule)) is None:
            raise Unsupported("this kind of head")
        plain, *equations = flattened([head], self._name).literals
        assert isinstance(plain, Literal)
        chosen = [] if isinstance(rule.head, Literal) else [plain._replace(sign=NOT_NOT)]
        return plain, [*rule.body, *equations, *chosen]

    def _disjunct(self, element: Element, bindings: Bindings) -> str:
        _, literal, condition = element
        if literal is None or not is_plain(literal):
            raise Unsupported("arithmetic, an interval or a pool in a disjunction")
        if not self._here.isdisjoint(predicates_in(condition)):
            raise Unsupported("a recursive condition in a disjunction")
        return self._exists([*condition, literal], bindings)

    def _name(self) -> str:
        return f"x{next(self._serial)}"

    def _fresh(self, names: Iterable[str]) -> dict[str, str]:
        return {name: self._name() for name in names}

    def _exists(self, body: Sequence[BodyLiteral], outer: Bindings) -> str:
        return f"(not {self._for_all(body, outer, lambda _: 'false')})"

    def _for_all(
        self,
        body: Sequence[BodyLiteral],
        outer: Bindings,
        consequence: Callable[[Bindings], str],
        joined: bool = False,
        head: BodyLiteral | None = None,
    ) -> str:
        """That the consequence holds for all values of the new variables that satisfy the body."""
        conjunction = flattened(body, self._name)
        bindings = dict(outer)
        self._solve(conjunction, bindings)
        quantified, covers = triggers(conjunction, set(bindings), joined, head)
        bindings |= self._fresh(quantified)
        self._solve(conjunction, bindings)
        while unbound := [name for name in conjunction.variables if name not in bindings]:
            quantified, covers = [*quantified, unbound[0]], []
            bindings |= self._fresh(unbound[:1])
            self._solve(conjunction, bindings)
        holds = every(self._literal(each, bindings) for each in conjunction.literals)
        return for_all(
            [bindings[name] for name in quantified],
            f"(=> {holds} {consequence(bindings)})",
            ([self._reader(x)._atom(x.atom, bindings) for x in cover] for cover in covers),
        )

    def _solve(self, conjunction: Conjunction, bindings: dict[str, str]) -> None:
        solve(conjunction, bindings, self._vocabulary, self._there._aggregate_value)

    def _reader(self, literal: Literal | Aggregate) -> "Translator":
        return self._there if literal.sign else self

    def _literal(self, literal: BodyLiteral, bindings: Bindings) -> str:
        match literal:
            case Literal(atom, sign):
                if ANONYMOUS in subterms(atom):
                    holds = self._there._exists([Literal(atom)], bindings)
                else:
                    holds = self._reader(literal)._atom(atom, bindings)
                return f"(not {holds})" if sign == NOT else holds
            case Comparison():
                return self._comparison(literal, bindings)
            case Element():
                return every(each._conditional(literal, bindings) for each in self._worlds(literal))
            case Aggregate(sign=sign):
                worlds = self._reader(literal)._worlds(literal)
                holds = every(each._aggregate(literal, bindings) for each in worlds)
                return f"(not {holds})" if sign == NOT else holds
        raise Unsupported("a theory atom")

    def _worlds(self, node: Element | Aggregate) -> list["Translator"]:
        """What is not monotone holds here only if it holds there too."""
        is_fixed = self._here.isdisjoint(predicates_in([node]))
        return [self._there] if is_fixed else [self, self._there]

    def _atom(self, atom: Term, bindings: Bindings) -> str:
        signature = Signature(atom.name, len(atom.arguments))
        symbol = self._vocabulary.predicate(signature, signature in self._here)
        return apply(symbol, [self._vocabulary.value(t, bindings, []) for t in atom.arguments])

    def _comparison(self, comparison: Comparison, bindings: Bindings) -> str:
        links = zip(pairwise(comparison.terms), comparison.relations, strict=True)
        if comparison.sign == NOT:
            return some(self._relation(a, _OPPOSITE[op], b, bindings) for (a, b), op in links)
        return every(self._relation(a, op, b, bindings) for (a, b), op in links)

    def _relation(self, left: Term, relation: str, right: Term, bindings: Bindings) -> str:
        defined: list[str] = []
        value = self._vocabulary.value(left, bindings, defined)
        if right.kind is Kind.INTERVAL:
            low, high = (self._vocabulary.value(t, bindings, defined) for t in right.arguments)
            within = apply("<=", map(number, (low, value, high)))
            return every([*defined, *map(is_integer, (low, value, high)), within])
        holds = related(value, relation, self._vocabulary.value(right, bindings, defined))
        is_alike = left.name == right.name and len(left.arguments) == len(right.arguments) > 0
        if is_alike and left.kind is right.kind is Kind.FUNCTION and relation not in ("=", "!="):
            holds = "true" if "=" in relation else "false"
            for a, b in reversed(list(zip(left.arguments, right.arguments, strict=True))):
                first, tie = (self._relation(a, op, b, bindings) for op in (relation[0], "="))
                holds = f"(or {first} (and {tie} {holds}))"
        return every([*defined, holds])

    def _conditional(self, element: Element, bindings: Bindings) -> str:
        _, literal, condition = element
        assert literal is not None
        if not set(variables(literal)) <= {*bindings, *variables(condition)}:
            raise Unsupported("a conditional literal that binds its own variable")
        return self._for_all(
            condition, bindings, lambda b: self._exists([literal], b), head=literal
        )

    def _aggregate(self, aggregate: Aggregate, bindings: Bindings) -> str:
        value = self._aggregate_value(aggregate, bindings)
        return every(
            related(value, relation, self._vocabulary.value(term, bindings, []))
            for relation, term in aggregate.guards
        )

    def _aggregate_value(self, aggregate: Aggregate, bindings: Bindings) -> str:
        function, elements = tuple_sets(aggregate, bindings, self._name)
        outer = [name for name in variables(elements) if name in bindings]
        listed = _tuples_to_list(aggregate) if function == "count" else None
        tuples = apply(
            self._set(elements, outer, function, listed), map(bindings.__getitem__, outer)
        )
        value = f"(|{function}| {tuples})"
        return value if function in ("min", "max") else f"(int {value})"

    def _set(
        self, elements: tuple[Element, ...], outer: list[str], function: str, listed: int | None
    ) -> str:
        """The symbol for a set of tuples, as a function of the outer variables."""
        names = {name: f"V{index}" for index, name in enumerate([*outer, *variables(elements)])}
        elements, outer = rename(elements, names), [names[name] for name in outer]
        here = sorted(self._here & predicates_in(elements))
        key = f"{function} {listed} {self._listed} {outer} {here} {'; '.join(map(str, elements))}"
        if key in self._sets:
            return self._sets[key]
        symbol = f"|set {self._listed} {len(self._sets)}|"
        bindings, member = self._fresh(outer), self._fresh(["#tuple"])
        tuples = apply(symbol, bindings.values())

        def contains(term: Term) -> Callable[[Bindings], str]:
            return lambda b: f"(member {self._vocabulary.value(term, b, [])} {tuples})"

        belongs = contains(variable("#tuple"))(member)
        reasons = some(
            self._exists([compare("#tuple", "=", term), *condition], bindings | member)
            for (term,), _, condition in elements
        )
        known = [self._for_all(e.condition, bindings, contains(e.terms[0])) for e in elements]
        has_witnesses = function == "count" and self._listed > 0
        positions = range(self._listed if listed is None else listed) if has_witnesses else ()
        witnesses = every(f"(has {position} {tuples})" for position in positions)
        if listed is None and self._listed and function in ("count", "sum"):
            known.append(f"(|compared| {tuples})")
        self._sets[key] = self._vocabulary.declare(
            symbol,
            len(outer),
            "Tuples",
            for_all(
                [*bindings.values(), *member.values()],
                f"(and (=> {belongs} {reasons}) (=> {reasons} {belongs}))",
                [[belongs]],
            ),
            for_all(list(bindings.values()), every(known), [[tuples]]),
            for_all(list(bindings.values()), witnesses, [[tuples]], _WITNESS_WEIGHT),
        )
        return symbol


def _require_logical(rule: Rule) -> None:
    if construct := oddity(rule):
        raise Unsupported(construct)


def _tuples_to_list(count: Aggregate) -> int | None:
    """How many distinct tuples decide the bounds; None if that is not a small number."""
    bounds = [(relation, integer(term)) for relation, term in count.guards]
    needed = [n + (op not in ("<", ">=")) for op, n in bounds if n is not None and n <= SMALL_COUNT]
    return max(needed, default=0) if len(needed) == len(bounds) else None


def _places(arity: int) -> list[str]:
    return [f"#{index}" for index in range(arity)]


def _equations(left: Term, right: Term) -> list[Comparison]:
    return [compare(a, "=", b) for a, b in zip(left.arguments, right.arguments, strict=True)]
