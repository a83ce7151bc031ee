"""Ask clasp about a ground program in aspif."""

import sys
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from math import inf
from typing import Any, Self

import clingo
from clingo._internal import _ffi as ffi
from clingo._internal import _handle_error
from clingo._internal import _lib as lib

from newground.errors import NewgroundError
from newground.solver.scratch import load_aspif
from newground.syntax import aspif


class GaveUp(Exception):
    """A search reached its limit of conflicts."""


class Stopped(Exception):
    """The work was interrupted, since its result is no longer wanted."""


class Overflow(NewgroundError):
    """A sum does not fit into clasp's weights."""

    def __init__(self, message: str = "clingo failed: weights add up to more than 32 bits") -> None:
        super().__init__(message)


@contextmanager
def _typed_overflow() -> Iterator[None]:
    """clingo has one type for all of its errors."""
    try:
        yield
    except RuntimeError as error:
        if "too large" in str(error) or "Integer overflow" in str(error):
            raise Overflow from None
        raise
    except OverflowError as error:
        if "does not fit 'int32_t'" in str(error):
            raise Overflow from None
        raise


def _check(succeeded: bool) -> None:
    if not succeeded:
        with _typed_overflow():
            _handle_error(False)


class Task:
    """One engine's work, which another thread can stop."""

    _TURN = 0.02

    def __init__(self) -> None:
        self._stopped = threading.Event()
        self._searching: list[clingo.Control] = []
        self._lock = threading.Lock()
        self._turn_ends = inf
        self._rested, self._lag = 0.0, 0.0

    def share(self, lag: float | None = 0.0) -> None:
        """From now on, take turns with the other engine, and rest `lag` times as long.

        With None, run without a pause again.
        """
        if lag is None:
            self._turn_ends = inf
        elif self._turn_ends == inf:
            self._turn_ends = self._rested = time.perf_counter()
        self._lag = lag or 0.0

    def watch(self, control: clingo.Control) -> None:
        """Only an open search is interrupted: at other times clasp may be freeing the solver."""
        with self._lock:
            self._searching.append(control)
            if self._stopped.is_set():
                control.interrupt()

    def unwatch(self, control: clingo.Control) -> None:
        with self._lock:
            self._searching.remove(control)

    def stop(self) -> None:
        with self._lock:
            self._stopped.set()
            for control in self._searching:
                control.interrupt()

    def rest(self, seconds: float = _TURN) -> None:
        if self._stopped.wait(seconds):
            raise Stopped

    def start_turn(self) -> None:
        """Call this after work that left the interpreter to others."""
        if self._turn_ends < inf and not self._lag:
            self._turn_ends = time.perf_counter() + self._TURN

    def pace(self) -> None:
        """Call this often from Python loops: they would otherwise starve the rival's thread."""
        if (now := time.perf_counter()) > self._turn_ends:
            self._stopped.wait(self._TURN / 2 + self._lag * min(now - self._rested, 1.0))
            self._rested = time.perf_counter()
            self._turn_ends = self._rested + self._TURN
        if self._stopped.is_set():
            raise Stopped


class Models:
    """One search, through clingo's C interface: the Python one takes ten times clasp's time.

    Leaving the `with` block ends it.
    """

    def __init__(self, control: clingo.Control, assumptions: Sequence[int], task: Task) -> None:
        self._control, self._task = control, task
        handle = ffi.new("clingo_solve_handle_t**")
        mode, literals = lib.clingo_solve_mode_yield, list(assumptions)
        _check(
            lib.clingo_control_solve(
                control._rep, mode, literals, len(literals), ffi.NULL, ffi.NULL, handle
            )
        )
        self._handle = handle[0]
        self._model = ffi.new("clingo_model_t**")
        self.is_exhausted = False
        """Whether every model has been seen."""

    def __enter__(self) -> Self:
        self._task.watch(self._control)
        return self

    def __exit__(self, *_: object) -> None:
        self._task.unwatch(self._control)
        _check(lib.clingo_solve_handle_close(self._handle))

    def advance(self) -> bool:
        """Go to the next model, if there is one."""
        _check(
            lib.clingo_solve_handle_resume(self._handle)
            and lib.clingo_solve_handle_model(self._handle, self._model)
        )
        return bool(self._model[0]) or self._end()

    def _end(self) -> bool:
        result = ffi.new("clingo_solve_result_bitset_t*")
        _check(lib.clingo_solve_handle_get(self._handle, result))
        if result[0] & lib.clingo_solve_result_interrupted:
            raise Stopped
        self.is_exhausted = bool(result[0] & lib.clingo_solve_result_exhausted)
        return False

    def true_among(self, literals: Iterable[int]) -> set[int]:
        is_true, model, value = lib.clingo_model_is_true, self._model[0], ffi.new("bool*")
        return {literal for literal in literals if is_true(model, literal, value) and value[0]}

    def costs(self, levels: int, limit: int) -> bytes:
        """The costs of up to `limit` more models, in 32 bits for each level.

        A model whose first cost is odd ends the batch, and stays current.
        """
        handle, model = self._handle, self._model
        resume, fetch = lib.clingo_solve_handle_resume, lib.clingo_solve_handle_model
        read, vector = lib.clingo_model_cost, ffi.new("int64_t[]", levels)
        raw, data = ffi.buffer(vector), bytearray()
        for _ in range(limit):
            if not (resume(handle) and fetch(handle, model)):
                _check(False)
            if not (current := model[0]):
                self._end()
                break
            if not read(current, vector, levels):
                _check(False)
            data += raw
            if vector[0] & 1:
                break
        return memoryview(data).cast("i")[sys.byteorder == "big" :: 2].tobytes()


class _TopLevel(clingo.Propagator):
    def __init__(self) -> None:
        self.atoms: Sequence[int] = ()
        self.literals: list[int] = []

    def init(self, init: clingo.PropagateInit) -> None:
        if not init.propagate():
            return
        of, value_of = lib.clingo_propagate_init_solver_literal, lib.clingo_assignment_truth_value
        literal, value = ffi.new("clingo_literal_t*"), ffi.new("clingo_truth_value_t*")
        own, assignment = init._rep, init.assignment._rep
        for atom in self.atoms:
            _check(of(own, atom, literal) and value_of(assignment, literal[0], value))
            if value[0] != lib.clingo_truth_value_free:
                self.literals.append(atom if value[0] == lib.clingo_truth_value_true else -atom)


class Solver:
    """aspif statements over the atoms up to `size`, in a solver of their own."""

    def __init__(
        self, statements: bytes, size: int, task: Task | None = None, options: Sequence[str] = ()
    ) -> None:
        # clasp's equivalence preprocessing can make an unstable model, even of a normal program.
        self._control = clingo.Control([*options, "--eq=0"], logger=lambda *_: None)
        self._task = task or Task()
        self._limit: int | None = None
        self._is_random = False
        self._top_level: _TopLevel | None = None
        self._task.pace()
        # Mentioning the last atom makes all before it known, and false unless they have rules.
        last = aspif.line(aspif.RULE, 0, 0, 0, 2, size, -size)
        with _typed_overflow():
            load_aspif(self._control, b"".join([b"asp 1 0 0", last, statements, b"\n0\n"]))

    def add(self, statements: bytes, size: int) -> None:
        """Constraints, and rules and heuristics for the new atoms up to `size`."""
        with _typed_overflow(), self._control.backend() as backend:
            backend.add_rule([], [size, -size])
            for rule in aspif.rules(statements):
                if rule.weights is None:
                    backend.add_rule(rule.head, rule.body, rule.is_choice)
                else:
                    pairs = list(zip(rule.body, rule.weights, strict=True))
                    backend.add_weight_rule(rule.head, rule.bound, pairs, rule.is_choice)
            for kind, atom, bias, priority, _, *body in aspif.statements(
                statements, aspif.HEURISTIC
            ):
                backend.add_heuristic(atom, clingo.HeuristicType(kind), bias, priority, body)

    def set_random_signs(self, is_random: bool) -> None:
        """For answer sets that differ widely from each other. clasp's seed is fixed."""
        if is_random != self._is_random:
            self._is_random = is_random
            configuration: Any = self._control.configuration.solver
            configuration.sign_def = "rnd" if is_random else "asp"

    def solve(
        self, assumptions: Sequence[int], read: Iterable[int], conflicts: int | None = None
    ) -> set[int] | None:
        """Which of the literals to `read` hold in the last model found; None if there is none."""
        found, is_complete = self.search(assumptions, read, conflicts)
        if found is None and not is_complete:
            raise GaveUp
        return found

    def search(
        self, assumptions: Sequence[int], read: Iterable[int], conflicts: int | None
    ) -> tuple[set[int] | None, bool]:
        """The last model found, and whether the search was complete."""
        if conflicts != self._limit:
            self._limit = conflicts
            self._control.configuration.solve.solve_limit = str(conflicts or "umax")  # type: ignore[union-attr]
        literals, found = list(read), None
        with self.models(assumptions) as models:
            while models.advance():
                found = models.true_among(literals)
        self._task.start_turn()
        self._task.pace()
        return found, models.is_exhausted

    def propagated(self, atoms: Sequence[int]) -> list[int]:
        """The literals of these atoms that unit propagation gives, with what clasp has learnt."""
        if self._top_level is None:
            self._top_level = _TopLevel()
            self._control.register_propagator(self._top_level)
        self._top_level.atoms, self._top_level.literals = atoms, []
        with self.models():
            self._top_level.atoms = ()
            return self._top_level.literals

    def models(self, assumptions: Sequence[int] = ()) -> Models:
        return Models(self._control, assumptions, self._task)
