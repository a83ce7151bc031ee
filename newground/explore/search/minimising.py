"""Make an instance on which two programs differ as small as can be."""

from collections.abc import Callable, Iterable, Iterator

from newground.explore.search.domains import Domains
from newground.explore.search.problem import Instance
from newground.explore.search.space import Bound
from newground.solver.symbols import Function, Number, Symbol, SymbolType, parse_term

_MOST_CONSTANTS_TRIED = 64


class Minimiser:
    def __init__(
        self,
        domains: Domains,
        find: Callable[[Bound], Instance | None],
        is_counterexample: Callable[[Instance], bool],
        is_irreducible: Callable[[Instance], bool],
        keep: Callable[[Instance], Instance],
    ) -> None:
        """Each smaller instance goes through `keep` at once, since time may run out."""
        self._domains, self._find = domains, find
        self._is_counterexample, self._keep = is_counterexample, keep
        self._is_irreducible = is_irreducible

    def smallest(self, instance: Instance) -> Instance:
        """The fewest values, then the fewest facts, and then the values 1, 2, ... if they do."""
        instance = self._keep(self._with_least_constants(instance))
        for next_bound in (self._fewer_values, self._fewer_facts):
            while (bound := next_bound(instance)) and (found := self._find(bound)) is not None:
                instance = self.irreducible(self._keep(found))
        if (bound := self._plain_values(instance)) and (found := self._find(bound)) is not None:
            instance = self._keep(found)  # no part of it will do, or that had been found above
        return self._keep(self._with_least_integers(instance))

    def _with_least_constants(self, instance: Instance) -> Instance:
        for index, (name, value) in enumerate(instance.setting):
            before, after = instance.setting[:index], instance.setting[index + 1 :]
            nearer = range(1, min(value, _MOST_CONSTANTS_TRIED))
            others = (instance._replace(setting=(*before, (name, n), *after)) for n in nearer)
            instance = next(filter(self._is_counterexample, others), instance)
        return instance

    def _with_least_integers(self, instance: Instance) -> Instance:
        """Where the rules need no particular one, as with `size(5)` for `size(4)`."""
        for value in sorted(_integers(values_of(instance))):
            used = _integers(values_of(instance))
            lower = (x for x in range(1, min(value, self._domains.max_size + 1)) if x not in used)
            others = (_with(instance, value, x) for x in lower)
            instance = next(filter(self._is_counterexample, others), instance)
        return instance

    def _within(self, instance: Instance, values: int, facts: int | None) -> Bound:
        """Integers may take the place of other terms, if that saves values or facts."""
        size = min(values, self._domains.max_size)
        return Bound(self._domains.at(size, instance.setting), instance.setting, values, facts)

    def _fewer_values(self, instance: Instance) -> Bound | None:
        values = len(values_of(instance)) - 1
        return self._within(instance, values, None) if values > 0 else None

    def _fewer_facts(self, instance: Instance) -> Bound | None:
        facts = len(instance.facts) - 1
        return self._within(instance, len(values_of(instance)), facts) if facts > 0 else None

    def _plain_values(self, instance: Instance) -> Bound | None:
        values = set(map(str, values_of(instance)))
        is_plain = values == {str(number) for number in range(1, len(values) + 1)}
        if is_plain or len(values) > self._domains.max_size:
            return None
        return Bound(
            self._domains.plain(len(values)), instance.setting, len(values), len(instance.facts)
        )

    def irreducible(self, instance: Instance) -> Instance:
        """Dropping some facts can make others needless, so this goes round until none goes."""
        before = None
        while instance != before and not self._is_irreducible(instance):
            before = instance
            for dropped in _groups(before):
                rest = instance._replace(facts=tuple(f for f in instance.facts if f not in dropped))
                if rest != instance and self._is_counterexample(rest):
                    instance = self._keep(rest)
        return instance


def values_of(instance: Instance) -> set[Symbol]:
    return {value for fact in instance.facts for value in parse_term(fact).arguments}


def _integers(symbols: Iterable[Symbol]) -> set[int]:
    """At any depth."""
    found = set()
    for symbol in symbols:
        if symbol.type == SymbolType.Number:
            found.add(symbol.number)
        elif symbol.type == SymbolType.Function:
            found |= _integers(symbol.arguments)
    return found


def _with(instance: Instance, old: int, new: int) -> Instance:
    def replaced(symbol: Symbol) -> Symbol:
        if symbol.type == SymbolType.Function:
            return Function(symbol.name, list(map(replaced, symbol.arguments)), symbol.positive)
        return Number(new) if symbol == Number(old) else symbol

    return instance._replace(facts=tuple(str(replaced(parse_term(x))) for x in instance.facts))


def _groups(instance: Instance) -> Iterator[set[str]]:
    """Facts to drop together: long runs, then all that have one value, then each alone."""
    facts = instance.facts[::-1]
    length = len(facts) // 2
    while length > 4:
        yield from (set(facts[start : start + length]) for start in range(0, len(facts), length))
        length //= 2
    arguments = {fact: parse_term(fact).arguments for fact in facts}
    for value in sorted(values_of(instance), reverse=True):
        if len(group := {fact for fact in facts if value in arguments[fact]}) > 1:
            yield group
    yield from ({fact} for fact in facts)
