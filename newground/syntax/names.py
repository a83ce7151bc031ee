"""The one source of fresh names."""

from collections import Counter
from copy import copy
from itertools import count


class Names:
    """Predicates and variables that occur nowhere in a program's text.

    >>> names = Names("_ng_sat1 :- p(V_1).")
    >>> names.predicate("sat"), names.predicate("sat"), names.variable()
    ('_ng1_sat1', '_ng1_sat2', 'V1_1')
    """

    def __init__(self, text: str) -> None:
        self.prefix = _unused("_ng", text)
        self._variable_prefix = _unused("V", text)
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


def _unused(stem: str, text: str) -> str:
    return next(prefix for n in count() if (prefix := f"{stem}{n or ''}_") not in text)
