"""Run work side by side. clasp releases the interpreter, so this uses a second core."""

import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Generic, TypeVar

T = TypeVar("T")
U = TypeVar("U")


class Background(Generic[T]):
    """A function in a thread of its own. When it ends, this object is put into `ended`."""

    def __init__(
        self, function: Callable[[], T], ended: "SimpleQueue[Background[T] | None] | None" = None
    ):
        self._value: list[T] = []
        self._error: BaseException | None = None
        self._thread = threading.Thread(target=self._run, args=(function, ended), daemon=True)
        try:
            self._thread.start()
        except RuntimeError:  # no room for a stack
            raise MemoryError from None

    def _run(
        self, function: Callable[[], T], ended: "SimpleQueue[Background[T] | None] | None"
    ) -> None:
        try:
            self._value.append(function())
        except BaseException as error:
            self._error = error
        if ended is not None:
            ended.put(self)

    def wait(self) -> None:
        self._thread.join()

    def result(self) -> T:
        self.wait()
        if self._error is not None:
            raise self._error
        return self._value[0]


def both(first: Callable[[], T], second: Callable[[], U]) -> tuple[T, U]:
    other = Background(second)
    try:
        value = first()
    finally:
        other.wait()
    return value, other.result()
