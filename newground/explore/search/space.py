"""All valid instances within a bound, as the answer sets of a program.

That program has fresh copies of the input predicates. So the assumptions see the instance alone,
and an input that a program also derives is still told from one that was given.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count, islice, pairwise, product
from typing import NamedTuple

from newground.explore.search.problem import Domain, Instance, Place, Setting, Values
from newground.firstorder.normal import pattern, predicates_of
from newground.solver.grounding import answer_sets
from newground.solver.symbols import parse_term
from newground.syntax.program import show_only
from newground.syntax.rules import Rule, Signature, defined_predicates, prefixed, with_prefix

_ORDERED_ATOMS = 20
"""How many atoms decide which of two mirrored instances is kept."""
_BRAVE = ("--enum-mode=brave", "--sign-def=pos", "--restart-on-model")
"""Without the last two, each answer set adds only one atom to the union."""

Marks = Mapping[str, Place]
"""Unary predicates that a renaming carries along, each with a place that has its values."""


class Bound(NamedTuple):
    domain: Domain
    setting: Setting = ()
    values: int | None = None
    """At most so many distinct values, of any kind."""
    facts: int | None = None


class Space:
    def __init__(self, inputs: Sequence[Signature], assumptions: Sequence[Rule], prefix: str):
        self._inputs = inputs
        self._copy, self._chosen, self._tie = (f"{prefix}{x}" for x in ("given_", "chosen_", "tie"))
        rules = [with_prefix(rule, self._copy) for rule in assumptions]
        self._derived = defined_predicates(assumptions).intersection(inputs)
        self._assumptions = "".join(f"{rule}\n" for rule in rules)
        self.copies = [Signature(prefixed(name, self._copy), arity) for name, arity in inputs]
        chosen = (Signature(prefixed(name, self._chosen), arity) for name, arity in self._derived)
        self.predicates = sorted(
            {*self.copies, *chosen, *predicates_of(rules), Signature(self._tie, 2)}
        )
        """Those of the rules from `choice` and `order`."""
        self.links = [Rule(x, (with_prefix((x,), self._copy))) for x in map(pattern, inputs)]
        """The rules that give a program the chosen instance."""

    def choice(self, bound: Bound) -> str | None:
        """Rules that choose any one of the instances; None if there is none."""
        rules = self._generator(bound)
        if self._assumptions:
            # An atom that no valid instance has could still make grounding endless.
            unions = self._models(rules, bound.setting, *_BRAVE)
            if not (last := deque(unions, 1)):
                return None
            rules = self._generator(bound, [x.replace(self._copy, "", 1) for x in last[0]])
        return "".join([rules, f"{self._tie}(0,0).", *Instance((), bound.setting).statements])

    def parts_of(self, instance: Instance) -> str:
        """Rules that choose some of its facts but not all, whatever is assumed."""
        given = [prefixed(fact, self._copy) for fact in instance.facts]
        setting = Instance((), instance.setting).statements
        return "".join([f"{{ {'; '.join(given)} }} < {len(given)}.", *setting])

    def order(self, bound: Bound, marks: Marks) -> str:
        """Ground rules that skip most renamings of an instance."""
        # A bound on values counts across sorts, which are renamed one by one.
        return "".join(self._symmetry_breaking(bound.domain, marks)) if bound.values is None else ""

    def has_instance(self, bound: Bound) -> bool:
        return next(self._solve(self._generator(bound), bound.setting), None) is not None

    def instances(self, bound: Bound) -> Iterator[Instance]:
        """Each instance, those with fewer facts first."""
        rules, size, setting = self._generator(bound), self._fact_count, bound.setting
        for facts in count():
            if next(self._solve(f"{rules}:- {size} < {facts}.", setting), None) is None:
                return
            yield from self._solve(f"{rules}:- {size} != {facts}.", setting, "--project=project")

    def admits(self, instance: Instance) -> bool:
        """It must have the facts that the assumptions derive."""
        if not self._assumptions:
            return True
        given = "".join(f"{prefixed(fact, self._copy)}.\n" for fact in instance.facts)
        no_more = f":- {self._fact_count} > {len(instance.facts)}." if self._derived else ""
        found = self._solve(given + self._assumptions + no_more, instance.setting)
        return next(found, None) is not None

    def instance_in(self, atoms: Iterable[str], setting: Setting) -> Instance:
        """The instance that an answer set was given."""
        copies = (parse_term(atom) for atom in atoms if atom.lstrip("-").startswith(self._copy))
        facts = (
            str(symbol).replace(self._copy, "", 1)
            for symbol in sorted(copies, key=lambda s: (s.name, s))
            if (f"-{symbol.name}" if symbol.negative else symbol.name, len(symbol.arguments))
            in self.copies
        )
        return Instance(tuple(facts), setting)

    @property
    def _fact_count(self) -> str:
        atoms = (pattern(copy) for copy in self.copies)
        return f"#count{{ {'; '.join(f'{atom} : {atom}' for atom in atoms)} }}"

    def _free(self, signature: Signature) -> Signature:
        """The predicate that is chosen for an input."""
        prefix = self._chosen if signature in self._derived else self._copy
        return Signature(prefixed(signature.name, prefix), signature.arity)

    def _generator(self, bound: Bound, possible: Sequence[str] | None = None) -> str:
        domain, lines = bound.domain, []
        for signature, columns in _columns(domain, self._inputs).items():
            free = pattern(self._free(signature))
            if signature in self._derived:
                lines.append(f"{prefixed(str(pattern(signature)), self._copy)} :- {free}.")
            if (possible is None or signature in self._derived) and all(columns):
                pools = ",".join(f"({';'.join(column)})" for column in columns)
                lines.append(f"{{ {free.atom.name}({pools}) }}.")
        derived = {name for name, _ in self._derived}
        for fact in possible or ():
            is_derived = fact.partition("(")[0] in derived and _signature(fact) in self._derived
            lines += [] if is_derived else [f"{{ {prefixed(fact, self._copy)} }}."]
        for sort in domain.sorts:
            if domain.size < len(sort.integers):
                used = (
                    f"X{i} : {pattern(self._free(p))}, #inf < X{i} < ()" for p, i in sort.places
                )
                lines.append(f":- #count{{ {'; '.join(used)} }} > {domain.size}.")
        if bound.values is not None:
            used = (f"X{i} : {pattern(copy)}" for copy in self.copies for i in range(copy.arity))
            lines.append(f":- #count{{ {'; '.join(used)} }} > {bound.values}.")
        if bound.facts is not None:
            lines.append(f":- {self._fact_count} > {bound.facts}.")
        return "\n".join([*lines, self._assumptions])

    def _symmetry_breaking(self, domain: Domain, marks: Marks) -> Iterator[str]:
        """Of the instances that differ only by a renaming, keep the lexicographically greatest.

        Each swap of two neighbouring values must not give a greater one. The marks count most.
        """
        columns = _columns(domain, sorted(self._inputs, key=lambda each: each.arity))
        swaps = [(s, pair) for s in domain.sorts for pair in pairwise(map(str, s.interchangeable))]
        for number, (sort, pair) in enumerate(swaps, 1):
            marked = ([f"{m}({x})" for x in pair] for m, at in marks.items() if at in sort.places)
            mirrored = islice(self._mirrored(columns, sort, *pair), _ORDERED_ATOMS)
            for step, (atom, image) in enumerate(chain(marked, mirrored)):
                tied = f"{self._tie}({number},{step}), " if step else ""
                following = f"{self._tie}({number},{step + 1})"
                yield f":- {tied}not {atom}, {image}.\n"
                yield f"{following} :- {tied}{atom}, {image}.\n{following} :- {tied}not {atom}.\n"

    def _mirrored(
        self, columns: dict[Signature, list[list[str]]], sort: Values, first: str, second: str
    ) -> Iterator[tuple[str, str]]:
        """In one fixed order, each atom that comes before its image under the swap."""
        swap = {first: second, second: first}
        for signature, own in columns.items():
            moved = [index for index in range(signature.arity) if (signature, index) in sort.places]
            name = prefixed(signature.name, self._copy)
            for row in product(*own) if moved else ():
                if next((row[index] for index in moved if row[index] in swap), None) == first:
                    image = (swap.get(x, x) if i in moved else x for i, x in enumerate(row))
                    yield f"{name}({','.join(row)})", f"{name}({','.join(image)})"

    def _solve(self, rules: str, setting: Setting, *options: str) -> Iterator[Instance]:
        return (
            self.instance_in(atoms, setting) for atoms in self._models(rules, setting, *options)
        )

    def _models(self, rules: str, setting: Setting, *options: str) -> Iterator[list[str]]:
        # Plain projection skips names that start with an underscore.
        directives = [*map(str, show_only(self.copies)), *(f"#project {p}." for p in self.copies)]
        text = "\n".join([rules, *directives, *Instance((), setting).statements])
        return answer_sets(text, *options)


def _columns(domain: Domain, inputs: Iterable[Signature]) -> dict[Signature, list[list[str]]]:
    """The values of each argument."""
    values = {p: [*map(str, s.integers), *s.terms] for s in domain.sorts for p in s.places}
    return {each: [values[each, index] for index in range(each.arity)] for each in inputs}


def _signature(fact: str) -> Signature:
    return Signature(fact.partition("(")[0], len(parse_term(fact).arguments))
