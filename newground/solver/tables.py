"""Give gringo a large instance as aspif, which it reads twice as fast as text.

Such facts get no rule and no atom of their own, so the engines never meet them.
"""

from weakref import WeakValueDictionary

from newground.syntax import facts
from newground.syntax.program import Opaque, Program, Statement

_SMALLEST_TABLE = 1 << 15
_tables: WeakValueDictionary[tuple[str, ...], "FactTable"] = WeakValueDictionary()


class FactTable:
    def __init__(self, runs: tuple[str, ...]) -> None:
        listed = [symbol for run in runs for symbol in facts.symbols(run)]
        self.symbols = frozenset(listed)
        # gringo takes a symbol that is listed twice for no fact.
        distinct = listed if len(listed) == len(self.symbols) else dict.fromkeys(listed)
        outputs = bytearray()
        for symbol in distinct:
            outputs += b"\n4 %d %b 0" % (len(symbol), symbol)
        self.outputs = bytes(outputs)


def split_table(program: Program) -> tuple[FactTable | None, Program]:
    """The long runs of facts, and the rest. Two sides with one instance share the table."""
    blocks = [s for part, s in program.in_parts() if s.value is Opaque.FACTS and part.is_base]
    # All facts of a table are one atom, which an `#external` would reach.
    if sum(len(block.text) for block in blocks) < _SMALLEST_TABLE or program.has_externals:
        return None, program
    blocks = [block for block in blocks if not _names_a_constant(block, program)]
    if not blocks:
        return None, program
    runs, taken = tuple(block.text for block in blocks), set(map(id, blocks))
    table = _tables.get(runs) or _tables.setdefault(runs, FactTable(runs))
    return table, program.without(lambda statement: id(statement) in taken)


def _names_a_constant(block: Statement, program: Program) -> bool:
    names = [name for name in program.constants if name in block.text]
    return bool(names) and not facts.names(block.text).isdisjoint(names)
