"""Walk a solver's models through clingo's C interface.

The Python interface spends ten times as long on each model as clasp does.
"""

import sys
from collections.abc import Iterable, Sequence
from typing import Self

import clingo
from clingo._internal import _ffi as ffi
from clingo._internal import _handle_error as raise_unless
from clingo._internal import _lib as lib


class Stopped(Exception):
    """The search was interrupted, since its result is no longer wanted."""


class Models:
    """One search. Leaving the `with` block ends it."""

    def __init__(self, control: clingo.Control, assumptions: Sequence[int]) -> None:
        self._control = control
        handle = ffi.new("clingo_solve_handle_t**")
        mode, literals = lib.clingo_solve_mode_yield, list(assumptions)
        raise_unless(
            lib.clingo_control_solve(
                control._rep, mode, literals, len(literals), ffi.NULL, ffi.NULL, handle
            )
        )
        self._handle = handle[0]
        self._model = ffi.new("clingo_model_t**")
        self.is_exhausted = False
        """Whether every model has been seen."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        raise_unless(lib.clingo_solve_handle_close(self._handle))

    def advance(self) -> bool:
        """Go to the next model, if there is one."""
        raise_unless(
            lib.clingo_solve_handle_resume(self._handle)
            and lib.clingo_solve_handle_model(self._handle, self._model)
        )
        return bool(self._model[0]) or self._end()

    def _end(self) -> bool:
        result = ffi.new("clingo_solve_result_bitset_t*")
        raise_unless(lib.clingo_solve_handle_get(self._handle, result))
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
                raise_unless(False)
            if not (current := model[0]):
                self._end()
                break
            if not read(current, vector, levels):
                raise_unless(False)
            data += raw
            if vector[0] & 1:
                break
        return memoryview(data).cast("i")[sys.byteorder == "big" :: 2].tobytes()
