"""One thread stops another's search, at any moment."""

import threading

import clingo
import pytest

from newground.solver.solving import Solver, Stopped, Task
from newground.syntax import aspif

ATOMS = 60
CHOICES = b"".join(aspif.line(aspif.RULE, 1, 1, atom, 0, 0) for atom in range(1, ATOMS + 1))


def test_a_solver_that_is_being_freed_is_not_interrupted(monkeypatch):
    task, freed, interrupted = Task(), [], []
    free = clingo.Control.__del__

    def free_then_stop(control):
        free(control)
        freed.append(True)
        task.stop()

    solver = Solver(CHOICES, ATOMS, task)
    assert solver.solve([1], [1]) == {1}
    monkeypatch.setattr(clingo.Control, "__del__", free_then_stop)
    monkeypatch.setattr(clingo.Control, "interrupt", lambda _: interrupted.append(True))
    del solver
    assert freed
    assert not interrupted


def list_all(models):
    with pytest.raises(Stopped):
        while models.advance():
            pass


def test_an_open_search_is_stopped_from_another_thread():
    task = Task()
    with Solver(CHOICES, ATOMS, task, ["0"]).models() as models:
        assert models.advance()
        stopper = threading.Thread(target=task.stop)
        stopper.start()
        list_all(models)
    stopper.join()


def test_a_search_that_opens_after_the_stop_ends_at_once():
    task = Task()
    solver = Solver(CHOICES, ATOMS, task, ["0"])
    task.stop()
    with solver.models() as models:
        list_all(models)
