"""Run clingo-dl and clingcon: prepare a program's text as they do, and solve with them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from importlib import import_module
from typing import Any

import clingo
from clingo import Backend, ast
from clingo._internal import _ffi as ffi
from clingo._internal import _lib as lib

from newground.errors import NewgroundError
from newground.options import Theory
from newground.solver.solving import Models, Overflow, Solver, Task
from newground.syntax.linear import MAX_INT, Clause, Linear
from newground.syntax.program import Opaque, Program, Statement
from newground.syntax.theory_atoms import SOLVERS, Constraints

_CLASSES = {"dl": ("clingodl", "ClingoDLTheory"), "clingcon": ("clingcon", "ClingconTheory")}
_ATOMS: dict[Theory, tuple[str, ...]] = {
    "dl": ("diff",),
    "clingcon": (
        *("diff", "sum", "nsum", "dom", "distinct", "disjoint", "show", "minimize", "maximize"),
    ),
}
_ANY_RELATION = "{<=,>=,<,>,=,!=}"
_SUMS = "- : 4, unary; * : 2, binary, left; / : 2, binary, left; + : 1, binary, left; "
_SUMS += "- : 1, binary, left"
_POWERS = rf"{_SUMS}; ** : 3, binary, right; \ : 2, binary, left"
# The solvers give their grammars only to a Control that also gets their propagators.
_GRAMMARS = {
    "dl": f"""#theory dl {{ t {{ {_SUMS} }};
        &__diff_h/0 : t, {_ANY_RELATION}, t, head; &__diff_b/0 : t, {_ANY_RELATION}, t, body }}.
""",
    "clingcon": f"""#theory cp {{ name {{ }}; t {{ {_POWERS} }};
        range {{ {_POWERS}; .. : 0, binary, left }}; task {{ {_POWERS}; @ : 0, binary, left }};
        &__diff_h/0 : t, {{<=}}, t, any; &__diff_b/0 : t, {{<=}}, t, any;
        &__sum_h/0 : t, {_ANY_RELATION}, t, any; &__sum_b/0 : t, {_ANY_RELATION}, t, any;
        &__nsum_h/0 : t, {_ANY_RELATION}, t, any; &__nsum_b/0 : t, {_ANY_RELATION}, t, any;
        &minimize/0 : t, directive; &maximize/0 : t, directive; &show/0 : t, directive;
        &distinct/0 : t, head; &disjoint/0 : task, head; &dom/0 : range, {{=}}, name, head }}.
""",
}
_FEW_ASSUMPTIONS, _FEW_CONFLICTS = 24, 1000


def _library(theory: Theory) -> Any:
    module, name = _CLASSES[theory]
    try:
        return getattr(import_module(module), name)()
    except ImportError:
        raise NewgroundError(
            f"these theory atoms need {SOLVERS[theory]}; "
            "in a clone of newground, run: pip install '.[theories]'"
        ) from None


def recognised(program: Program, advice: str, given: Theory | None = None) -> Theory:
    """The solver that knows all of the program's theory atoms. `&diff` alone is clingo-dl's."""
    places = {
        atom.name: statement.place
        for statement in reversed(program.theory_statements)
        for atom in statement.theory_atoms
    }
    theory = given or ("dl" if places.keys() <= {"diff"} else "clingcon")
    for name in sorted(places.keys() - set(_ATOMS[theory])):
        if name in _ATOMS["clingcon"]:
            raise NewgroundError(f"{places[name]}: clingo-dl has no &{name}; use --theory clingcon")
        raise NewgroundError(
            f"{places[name]}: &{name} is no theory atom of clingo-dl or clingcon; {advice}"
        )
    return theory


def for_grounder(program: Program, theory: Theory) -> Program:
    """With the solver's grammar in place of the program's, and its names for heads and bodies."""
    try:
        library = _library(theory)
    except NewgroundError as error:
        raise NewgroundError(f"{program.theory_statements[0].place}: {error}") from None

    def rewritten(statement: Statement) -> Statement:
        nodes: list[ast.AST] = []
        texts: list[str] = []
        ast.parse_string(statement.text, nodes.append)
        try:
            for node in nodes[1:]:  # the first is clingo's own `#program base.`
                if node.ast_type != ast.ASTType.Comment:
                    library.rewrite_ast(node, lambda each: texts.append(str(each)))
        except RuntimeError:
            raise NewgroundError(
                f"{statement.place}: {SOLVERS[theory]} cannot read this theory atom; an element "
                "has one term" + (", and that of &diff has no condition" if theory == "dl" else "")
            ) from None
        return statement._replace(text=" ".join(texts) + "\n")

    statements = program.without_theory_definitions().statements
    grammar = Statement(_GRAMMARS[theory], Opaque.THEORY_DEFINITION)
    return program.having([grammar, *(rewritten(s) if s.theory_atoms else s for s in statements)])


class _Models(Models):
    """The values can be read only while a model is current."""

    on_model: Callable[[], None]

    def advance(self) -> bool:
        if is_found := super().advance():
            self.on_model()
        return is_found


class TheorySolver(Solver):
    """A solver with a theory's propagator. Constraints can be added between its searches."""

    def __init__(
        self,
        statements: bytes,
        size: int,
        constraints: Constraints,
        task: Task | None = None,
        options: Sequence[str] = (),
    ) -> None:
        super().__init__(statements + constraints.statements, size, task, options)
        self._theory = constraints.theory
        self._library = _library(self._theory)
        self._library.register(self._control)
        self._switches: dict[Linear, int] = {}
        self.values: dict[str, int] = {}
        """Those of the last model. clingo-dl leaves out variables that nothing constrains."""
        if constraints.added:
            self.require(constraints.added)

    def models(self, assumptions: Sequence[int] = ()) -> Models:
        with self._refusals():
            models = _Models(self._control, assumptions, self._task)
        models.on_model = self._read_values
        return models

    def search(
        self, assumptions: Sequence[int], read: Iterable[int], conflicts: int | None
    ) -> tuple[set[int] | None, bool]:
        with self._refusals():
            return super().search(assumptions, read, conflicts)

    @contextmanager
    def _refusals(self) -> Iterator[None]:
        try:
            yield
        except Overflow:
            raise Overflow(
                f"a number is too large for {SOLVERS[self._theory]}; narrow the variables' domains"
            ) from None
        except RuntimeError as error:
            if "bad_alloc" in str(error):
                raise MemoryError from None
            raise NewgroundError(f"{SOLVERS[self._theory]} failed: {error}") from None

    def _read_values(self) -> None:
        self.values = {str(name): value for name, value in self._library.assignment(0)}

    def require(self, clauses: Iterable[Clause]) -> None:
        with self._control.backend() as backend:
            for guard, options in clauses:
                backend.add_rule([], [*guard, *(-self._literal(backend, x) for x in options)])

    def require_any(self, conjunctions: Iterable[Sequence[int]]) -> None:
        """With the domain heuristic, the search tries each of them before anything else."""
        with self._control.backend() as backend:
            switches = []
            for literals in conjunctions:
                switches.append(switch := backend.add_atom())
                backend.add_rule([switch], [], True)
                backend.add_heuristic(switch, clingo.HeuristicType.True_, 1, 1, [])
                for literal in literals:
                    backend.add_rule([], [switch, -literal])
            backend.add_rule([], [-switch for switch in switches])

    def literals(self, conditions: Iterable[int | Linear]) -> list[int]:
        """A constraint gets a free atom that implies it."""
        with self._control.backend() as backend:
            return [self._literal(backend, condition) for condition in conditions]

    def _literal(self, backend: Backend, condition: int | Linear) -> int:
        if isinstance(condition, int):
            return condition
        if condition not in self._switches:
            self._switches[condition] = self._new_switch(backend, condition)
        return self._switches[condition]

    def _new_switch(self, backend: Backend, constraint: Linear) -> int:
        terms, bound = constraint
        is_decided = not terms or (
            self._theory == "clingcon" and len(terms) == 1 and not -MAX_INT <= bound < MAX_INT
        )
        if is_decided:
            atom = backend.add_atom()
            backend.add_rule([atom], [], True)
            if bound < 0:
                backend.add_rule([], [atom])
            return atom
        number, function = backend.add_theory_term_number, backend.add_theory_term_function
        # gringo merges equal atoms, so this one gets a term that the program's own lack.
        summands = [function("*", [number(0), number(-MAX_INT)])]
        for name, factor in terms:
            variable = backend.add_theory_term_symbol(clingo.parse_term(name))
            summands.append(function("*", [number(factor), variable]))
        if self._theory == "dl":
            summands = [reduce(lambda first, second: function("+", [first, second]), summands)]
        atom = backend.add_theory_atom_with_guard(
            backend.add_theory_term_string("__diff_h" if self._theory == "dl" else "__sum_h"),
            [backend.add_theory_element([each], []) for each in summands],
            "<=",
            number(bound),
        )
        backend.add_rule([atom], [], True)
        return atom


def needed(solver: Solver, assumptions: Sequence[int]) -> list[int] | None:
    """A few of the assumptions that leave no model. None if all of them were not seen to.

    clasp's core has most assumptions up to the one that fails. So that one goes to the front, and
    the search is repeated.
    """
    if (rest := _core(solver, assumptions)) is None:
        return None
    found: list[int] = []
    while rest and len(found) < _FEW_ASSUMPTIONS:
        found.append(rest.pop())
        if (core := _core(solver, [*found, *rest])) is None:
            break
        rest = [literal for literal in core if literal not in found]
    is_sure = solver.search(found := [*found, *rest], (), _FEW_CONFLICTS) == (None, True)
    return found if is_sure else list(assumptions)


def _core(solver: Solver, assumptions: Sequence[int]) -> list[int] | None:
    with solver.models(assumptions) as models:
        if models.advance() or not models.is_exhausted:
            return None
        array, size = ffi.new("clingo_literal_t const**"), ffi.new("size_t*")
        is_read = lib.clingo_solve_handle_core(models._handle, array, size)
        core = set(ffi.unpack(array[0], size[0]) if is_read and size[0] else ())
    return list(filter(core.__contains__, assumptions))
