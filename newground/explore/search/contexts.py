"""Search for a program that tells two sides apart, as if it were an instance.

If any program does, then so does one of facts and a single loop of atoms that derive each other.
So every predicate is an input, and has a second input that puts its atoms on the loop.
"""

from newground.explore.search.problem import Instance
from newground.firstorder.normal import pattern
from newground.solver.parsing import parse
from newground.syntax.names import Names
from newground.syntax.program import Program, join, show_only
from newground.syntax.rules import Signature, prefixed


class Contexts:
    def __init__(self, left: Program, right: Program) -> None:
        self._hub = Names(left.text + right.text).predicate("loop")
        self._predicates = sorted(left.mentioned | right.mentioned)
        self.has_shows = any(s.is_show for side in (left, right) for s in side.statements)
        self._is_hidden = self.has_shows or not right.mentioned <= left.mentioned
        loops = [Signature(prefixed(name, self._hub), arity) for name, arity in self._predicates]
        pairs = zip(map(pattern, self._predicates), map(pattern, loops), strict=True)
        rules = parse(
            "".join(f"{p} :- {on}, {self._hub}. {self._hub} :- {p}, {on}." for p, on in pairs)
        )
        self.sides = join(rules, left), join(rules, right)
        self.inputs = (*self._predicates, *loops)
        self.compared = tuple(map(str, self._predicates))

    def statements(self, instance: Instance) -> list[str]:
        """The program, with `#show` statements if a check would not compare everything."""
        on_loop = [fact for fact in instance.facts if fact.lstrip("-").startswith(self._hub)]
        atoms = [fact.replace(self._hub, "", 1) for fact in on_loop]
        facts = tuple(fact for fact in instance.facts if fact not in on_loop)
        return [
            *instance._replace(facts=facts).statements,
            *(f"{atoms[index - 1]} :- {atom}." for index, atom in enumerate(atoms)),
            *map(str, show_only(self._predicates) if self._is_hidden else ()),
        ]
