"""Ask z3 whether formulas contradict each other."""

import time
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import z3

from newground.firstorder.claims import Hint
from newground.firstorder.vocabulary import Vocabulary
from newground.syntax.rules import Signature
from newground.syntax.terms import Term, constant, function

_MOST_HINTED_FACTS = 40
_START_UP_BYTES = 32 << 20
_EAGER_ROUNDS = 4.0
"""Deeper instances wait until all else is consistent."""
_GOAL_DIRECTED = {"mbqi": False, "case_split": 3, "phase_selection": 0, "arith.solver": 2}
"""Split on relevant cases only, try atoms as false first, and use the lighter arithmetic."""


class Effort(NamedTuple):
    radius: int
    """How far from an obligation's predicates the premises reach."""
    depth: int
    """How many rounds of instances may build on each other."""
    steps: int
    """z3's own measure of work. Unlike time, it is the same in every run."""
    forward: bool = False
    """Whether all rules are also applied from body to head."""
    listed: int = 2
    """The tuples spelt out of a count with a large or variable bound; 0 for none of any count."""
    by_models: bool = False
    """Whether z3 also takes instances from its models, as arithmetic needs."""


class Prover:
    def __init__(self, vocabulary: Vocabulary) -> None:
        z3.set_param("warning", False)
        self._vocabulary = vocabulary
        self._last: z3.Solver | None = None
        self.deadline = float("inf")
        """On the monotonic clock."""

    @cached_property
    def _context(self) -> z3.Context:
        """z3 crashes if this or its timer's thread does not fit, so the room is tried first."""
        bytes(_START_UP_BYTES)
        return z3.Context()

    def refute(
        self, formulas: Iterable[str], optional: Sequence[str], effort: Effort
    ) -> list[int] | None:
        """The positions of the optional formulas that a contradiction uses; None without one."""
        self._last = None
        if (seconds := self.deadline - time.monotonic()) <= 0:
            return None
        switches = [self._vocabulary.declare(f"|use {i}|", 0, "Bool") for i in range(len(optional))]
        switched = (f"(=> {switch} {x})" for switch, x in zip(switches, optional, strict=True))
        solver = self._last = z3.SimpleSolver(ctx=self._context)
        solver.set(
            **{
                "auto_config": False,
                **({} if effort.by_models else _GOAL_DIRECTED),
                "qi.eager_threshold": _EAGER_ROUNDS,
                "qi.lazy_threshold": float(effort.depth),
                "rlimit": effort.steps,
                "timeout": int(min(seconds, 3600) * 1000) + 1,
            }
        )
        try:
            solver.from_string(self._vocabulary.script([*formulas, *switched]))
            answer = solver.check(*(z3.Bool(each.strip("|"), self._context) for each in switches))
        except z3.Z3Exception as error:
            self._last = None
            if "memory" in str(error):
                raise MemoryError from None
            if "(error " in str(error):  # a script that does not parse is our fault
                raise
            return None
        if answer != z3.unsat:
            return None
        return sorted(int(each.decl().name().split()[1]) for each in solver.unsat_core())

    def hint(self, inputs: dict[Signature, Signature]) -> Hint | None:
        """What the last failure suggests. `inputs` maps each to the holder of its facts."""
        if self._last is None:
            return None
        z3.set_param("model.compact", False)
        try:
            model = self._last.model()
        except z3.Z3Exception:
            return None
        symbols = {f"|{symbol.name()}|": symbol for symbol in model.decls()}
        facts = [
            function(signature.name, *arguments)
            for signature, holder in sorted(inputs.items())
            if (symbol := symbols.get(self._vocabulary.predicate(holder))) is not None
            for arguments in self._true_tuples(model[symbol])
        ]
        constants = [
            (name, model[symbols[symbol]].arg(0).as_long())
            for name, symbol in sorted(self._vocabulary.open.items())
            if symbol in symbols and model[symbols[symbol]].decl().name() == "int"
        ]
        return Hint(tuple(facts), tuple(constants)) if len(facts) <= _MOST_HINTED_FACTS else None

    def _true_tuples(self, table: z3.FuncInterp | z3.BoolRef) -> Iterator[list[Term]]:
        if not isinstance(table, z3.FuncInterp):
            yield from [[]] if z3.is_true(table) else []
            return
        for index in range(min(table.num_entries(), 4 * _MOST_HINTED_FACTS)):
            if z3.is_true((entry := table.entry(index)).value()):
                yield [self._term(entry.arg_value(i)) for i in range(entry.num_args())]

    def _term(self, value: z3.ExprRef) -> Term:
        name = value.decl().name()
        if signature := self._vocabulary.functions.get(f"|{name}|"):
            is_written = signature.name.lstrip("-_'")[:1].islower() and " " not in signature.name
            return function(
                signature.name if is_written else "", *map(self._term, value.children())
            )
        number = value.arg(0).as_long()
        if name == "int":
            return constant(number)
        texts = list(self._vocabulary.others)
        return constant(texts[number] if 0 <= number < len(texts) else f"c{abs(number)}")
