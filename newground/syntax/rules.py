"""Literals and rules as immutable values that print as clingo input."""

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from newground.syntax.terms import Kind, N, Term, as_term, contains, function, variables

NOT = "not "
FUNCTIONS = ("#count", "#sum", "#sum+", "#min", "#max")
"""In clingo's order."""
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}


class Signature(NamedTuple):
    """A predicate. The name of a classically negated one starts with a minus."""

    name: str
    arity: int

    def __str__(self) -> str:
        return f"{self.name}/{self.arity}"


class Literal(NamedTuple):
    atom: Term
    sign: str = ""
    """Empty, `not ` or `not not `."""

    def __str__(self) -> str:
        return f"{self.sign}{self.atom}"

    @property
    def signatures(self) -> list[Signature]:
        """More than one only for a pool, such as `p(1;2,3)`."""
        atoms = self.atom.arguments if self.atom.kind is Kind.POOL else (self.atom,)
        return [Signature(atom.name, len(atom.arguments)) for atom in atoms]


class Comparison(NamedTuple):
    terms: tuple[Term, ...]
    relations: tuple[str, ...]
    sign: str = ""

    def __str__(self) -> str:
        pairs = zip(self.relations, self.terms[1:], strict=True)
        return f"{self.sign}{self.terms[0]}" + "".join(f" {op} {term}" for op, term in pairs)


Simple = Literal | Comparison


class Element(NamedTuple):
    """`terms : literal : condition`; which of them are present depends on the place.

    Directly in a body, it is a conditional literal.
    """

    terms: tuple[Term, ...]
    literal: Simple | None
    condition: tuple[Simple, ...]

    def __str__(self) -> str:
        front = ",".join(map(str, self.terms)) if self.literal is None else str(self.literal)
        return (
            f"{front} : {', '.join(map(str, self.condition))}" if self.condition else front or ":"
        )


class Guard(NamedTuple):
    """The aggregate stands to the left of the relation."""

    relation: str
    term: Term


class Aggregate(NamedTuple):
    function: str
    """Empty for a choice, and for a body that counts literals."""
    elements: tuple[Element, ...]
    guards: tuple[Guard, ...] = ()
    sign: str = ""

    def __str__(self) -> str:
        elements = "; ".join(
            f"{','.join(map(str, e.terms))} : {e}" if self.function and e.literal else str(e)
            for e in self.elements
        )
        text = f"{self.function}{{ {elements} }}"
        if self.guards:
            text += f" {self.guards[-1].relation} {self.guards[-1].term}"
        if len(self.guards) > 1:
            text = f"{self.guards[0].term} {MIRRORED[self.guards[0].relation]} {text}"
        return self.sign + text

    def as_body(self) -> "Aggregate":
        """For a head, the body aggregate that holds if its bounds are met."""
        if not self.function:
            return self
        elements = (Element(t, None, (x, *condition)) for t, x, condition in self.elements if x)
        return self._replace(elements=tuple(elements))


class Disjunction(NamedTuple):
    elements: tuple[Element, ...]

    def __str__(self) -> str:
        return "; ".join(map(str, self.elements))


class Directive(NamedTuple):
    """The head of a statement that has a body but derives nothing, such as a weak constraint."""

    template: str
    """With a numbered place for each term, and `{body}`."""
    terms: tuple[Term, ...]

    @property
    def is_weak_constraint(self) -> bool:
        return self.template.startswith(":~")

    @property
    def is_show(self) -> bool:
        return self.template.startswith("#show")


class External(NamedTuple):
    literal: Literal
    value: Term


class Theory(NamedTuple):
    """A theory atom, whose meaning is unknown here."""

    name: str
    template: str
    """With a numbered place for each of the leaves, and then for each of the conditions."""
    leaves: tuple[Term, ...]
    conditions: tuple[Simple, ...]

    def __str__(self) -> str:
        return self.template.format(*self.leaves, *self.conditions)


BodyLiteral = Literal | Comparison | Element | Aggregate | Theory
Head = Literal | Comparison | Aggregate | Disjunction | Directive | External | Theory | None


class Rule(NamedTuple):
    head: Head
    body: tuple[BodyLiteral, ...] = ()
    source: int = -1
    """The index of the rule that it is or comes from; negative for shared helpers."""
    place: str = ""
    """`file:line`"""
    marked: bool = False
    in_base: bool = True

    def __str__(self) -> str:
        body = ""
        for literal, following in zip(self.body, [*self.body[1:], None], strict=False):
            separator = "; " if isinstance(literal, Element) else ", "
            body += f"{literal}{separator if following else ''}"
        match self.head:
            case Directive(template, terms):
                return template.format(*terms, body=body or "#true")
            case External(literal, value):
                return f"#external {literal}{' : ' * bool(body)}{body}. [{value}]"
            case None:
                return f":- {body}."
        return f"{self.head} :- {body}." if body else f"{self.head}."

    def derive(self, head: Head, body: Iterable[BodyLiteral] = (), marked: bool = False) -> "Rule":
        """Another rule with the same source."""
        return Rule(head, tuple(body), self.source, self.place, marked, self.in_base)


def atom(name: str, *arguments: Term | str) -> Literal:
    return Literal(function(name, *arguments))


def compare(left: Term | str, relation: str, right: Term | str) -> Comparison:
    return Comparison((as_term(left), as_term(right)), (relation,))


def negate(literal: Simple) -> Simple:
    """The complement. It is right only if the literal's terms are plain."""
    return literal._replace(sign="" if literal.sign == NOT else NOT)


def choice(literal: Literal, condition: Iterable[Simple] = (), *guards: Guard) -> Aggregate:
    return Aggregate("", (Element((), literal, tuple(condition)),), guards)


def literals_in(node: Head | BodyLiteral) -> Iterator[Literal]:
    """Every predicate literal in the node, of any sign and at any depth."""
    match node:
        case Literal():
            yield node
        case Element(_, literal, condition):
            for inner in (literal, *condition):
                yield from literals_in(inner)
        case Aggregate(elements=children) | Disjunction(children) | Theory(conditions=children):
            for child in children:
                yield from literals_in(child)
        case External(literal):
            yield literal


def predicates_in(nodes: Iterable[Head | BodyLiteral], positive: bool = False) -> set[Signature]:
    """The predicates that occur; with `positive`, those under no default negation."""
    return {
        signature
        for node in nodes
        if not (positive and isinstance(node, Aggregate) and node.sign)
        for literal in literals_in(node)
        if not (positive and literal.sign)
        for signature in literal.signatures
    }


def derivations(rule: Rule) -> Iterator[tuple[Literal, tuple[Simple, ...]]]:
    """Each atom that the rule can derive, with its condition in the head."""
    match rule.head:
        case Literal(sign="") as literal:
            yield literal, ()
        case Aggregate(elements=elements) | Disjunction(elements):
            for element in elements:
                if isinstance(element.literal, Literal) and not element.literal.sign:
                    yield element.literal, element.condition


def derived_predicates(rule: Rule) -> set[Signature]:
    return {signature for literal, _ in derivations(rule) for signature in literal.signatures}


def defined_predicates(rules: Iterable[Rule]) -> set[Signature]:
    """Those that some rule derives or declares external."""
    return {
        signature
        for rule in rules
        for signature in (
            predicates_in([rule.head])
            if isinstance(rule.head, External)
            else derived_predicates(rule)
        )
    }


def global_variables(body: Iterable[BodyLiteral]) -> list[str]:
    """In a safe rule, these are all of its global variables."""
    return variables(
        literal.guards if isinstance(literal, Aggregate) else literal
        for literal in body
        if not isinstance(literal, Element | Theory)
    )


def prefixed(name: str, prefix: str) -> str:
    """Of a predicate or an atom; a classical negation stays in front."""
    return f"-{prefix}{name[1:]}" if name.startswith("-") else prefix + name


def with_prefix(node: N, prefix: str, only: Container[Signature] | None = None) -> N:
    """Rename every predicate, or `only` some."""

    def renamed(atom: Term) -> Term:
        if atom.kind is Kind.POOL:
            choices = tuple(map(renamed, atom.arguments))
            return Term(Kind.POOL, choices[0].name, choices)
        is_renamed = only is None or Signature(atom.name, len(atom.arguments)) in only
        return atom._replace(name=prefixed(atom.name, prefix)) if is_renamed else atom

    def child(item: object) -> object:
        if isinstance(item, Literal):
            return item._replace(atom=renamed(item.atom))
        return with_prefix(item, prefix, only) if isinstance(item, tuple) else item

    return tuple.__new__(type(node), map(child, node))


def captures(rule: Rule) -> bool:
    """gringo moves the condition of `{ p(X) : d(X) }` into the body, and a local X there is hit.

    It first drops the elements with a term such as `1/0`, which may leave just one.
    """
    head = rule.head
    if not isinstance(head, Aggregate) or head.guards:
        return False
    kept = [each for each in head.elements if not contains(each, Kind.OPERATION, Kind.INTERVAL)]
    local = set(variables(rule.body)).difference(global_variables(rule.body))
    return len(kept) < 2 and not local.isdisjoint(variables(tuple(kept or head.elements)))
