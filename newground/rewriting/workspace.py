"""What a pass needs besides the rule that it is working on."""

from collections.abc import Iterable

from newground.rewriting.supersets import Supersets
from newground.syntax.dependencies import Dependencies
from newground.syntax.names import Names
from newground.syntax.rules import BodyLiteral, Head, Literal, Rule, Signature, atom
from newground.syntax.terms import Term


class Workspace:
    """Fresh names, the dependencies of the pass's input, and what the pass has produced."""

    def __init__(self, dependencies: Dependencies, guessed: set[Signature], names: Names) -> None:
        self.dependencies = dependencies
        self.names = names
        self.supersets = Supersets(dependencies, guessed, names)
        self.fresh: set[str] = set()
        self.notes: dict[tuple[int, str, str], None] = {}
        self._emitted: list[Rule] = []

    def atom(self, role: str, *arguments: Term | str) -> Literal:
        """An atom of a new predicate."""
        name = self.names.predicate(role)
        self.fresh.add(name)
        return atom(name, *arguments)

    def emit(
        self, source: Rule, head: Head, body: Iterable[BodyLiteral] = (), marked: bool = False
    ) -> None:
        """Add a rule. A `marked` one may be decoupled by a later pass."""
        self._emitted.append(source.derive(head, dict.fromkeys(body), marked))

    def pass_on(self, rule: Rule) -> None:
        self._emitted.append(rule)

    def note(self, rule: Rule, reason: str) -> None:
        """Report that the rule could not be treated as asked."""
        self.notes[rule.source, rule.place, reason] = None

    def take(self) -> list[Rule]:
        """The rules produced since the last call."""
        rules = [*self.supersets.rules, *self._emitted]
        self.supersets.rules.clear()
        self._emitted.clear()
        return rules
