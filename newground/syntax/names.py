"""The one source of fresh names."""

import re
from collections import Counter
from copy import copy

from newground.syntax.program import Program


class Names:
    """Predicates and variables that occur nowhere in the program.

    >>> from newground.syntax.program import from_text
    >>> names = Names(from_text("_ng_sat1 :- p(V_1)."))
    >>> names.predicate("sat"), names.predicate("sat"), names.variable()
    ('_ng1_sat1', '_ng1_sat2', 'V1_1')
    """

    def __init__(self, program: Program) -> None:
        self.prefix = _unused("_ng", program.code)
        self._variable_prefix = _unused("V", program.code)
        self._counts: Counter[str] = Counter()

    def branch(self, label: str = "") -> "Names":
        """Start counting again. Branches with different labels share no name."""
        names = copy(self)
        names.prefix += label
        names._variable_prefix += label
        names._counts = Counter()
        return names

    def is_fresh(self, name: str) -> bool:
        return name.startswith(self.prefix)

    def predicate(self, role: str) -> str:
        self._counts[role] += 1
        return f"{self.prefix}{role}{self._counts[role]}"

    def variable(self) -> str:
        self._counts[""] += 1
        return f"{self._variable_prefix}{self._counts['']}"


def _unused(stem: str, code: str) -> str:
    taken = set(re.findall(rf"{stem}(\d*)_", code))
    return next(f"{stem}{n or ''}_" for n in range(len(taken) + 1) if str(n or "") not in taken)
