"""What a worker does with one candidate."""

import os
from dataclasses import replace
from typing import NamedTuple

from newground.errors import NewgroundError
from newground.results import Result
from newground.run import worker
from newground.run.checks import Check, Tool
from newground.run.runner import perform_in_worker
from newground.syntax.directives import SCRIPT, with_constants

VALID = "valid"
"""Noted once the original has passed on its own, so that it outlives a crash or a hang."""
INVALID = Result(verdict="skipped", message="the original is not valid")


class Trial(NamedTuple):
    check: Check
    validate: bool
    """A difference implies a valid original. An error or a hang does not."""


def try_candidate(trial: Trial) -> Result:
    check = trial.check
    if trial.validate:
        if not perform_in_worker(replace(check, right=check.left)):
            return INVALID
        worker.note(VALID)
    elif isinstance(check.right, Tool) and not _is_safe(check):
        return INVALID
    return perform_in_worker(check)


def _is_safe(check: Check) -> bool:
    """Many cuts are not even well formed, and a call of the tool costs far more than this."""
    from newground.syntax.gringo import Grounder

    try:
        program = with_constants(check.left, check.comparison.constants)
        Grounder(program.replace(SCRIPT), os.devnull).check_safety()
    except NewgroundError:
        return False
    return True
