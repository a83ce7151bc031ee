"""What is shrunk, and what a worker does with one candidate."""

from dataclasses import replace
from typing import NamedTuple

from newground.errors import NewgroundError
from newground.execute.checks import Check, Tool, perform
from newground.execute.jobs import Session
from newground.execute.tools import gets_encoding_only
from newground.explore.shrink.samples import ENCODING_FILE, INSTANCE_FILE, Sample
from newground.options import Comparison
from newground.results import Result
from newground.solver.grounding import check_safety
from newground.solver.parsing import parse, with_constants
from newground.suite.plans import Batch, right_side
from newground.syntax.program import Program, join

_INVALID = Result(verdict="skipped", message="the original is not valid")


class Subject(NamedTuple):
    """A whole case under a mode or a rewriter, or else the instance of two fixed `sides`."""

    comparison: Comparison
    mode: str | None = None
    rewriter: str | None = None
    sides: tuple[Program, Program] | None = None

    @classmethod
    def of(cls, batch: Batch, mode: str | None) -> tuple["Subject", Sample]:
        """In a case `-c` becomes `#const`, so that it can shrink and is not needed again."""
        (encoding, right, instance), comparison = batch.read(), batch.settings.comparison()
        if batch.right:
            return cls(comparison, sides=(encoding, right)), Sample.of(instance.text)
        if instance.is_aspif or encoding.is_aspif:
            raise NewgroundError("aspif has no statements to cut")
        # A tool that sees the encoding alone need not pass a #const on to the instance.
        if not gets_encoding_only(batch.rewriter):
            instance = with_constants(instance, comparison.constants, define=False)
            encoding = with_constants(encoding, comparison.constants)
            comparison = replace(comparison, constants=())
        return cls(comparison, mode, batch.rewriter), Sample.of(instance.text, encoding.text)

    def check(self, sample: Sample, explain: bool) -> Check:
        """Raises `NewgroundError` if the sample is not well formed."""
        encoding = parse(sample.encoding, ENCODING_FILE)
        left, right = self.sides or (encoding, right_side(self.mode, self.rewriter))
        instance = parse(sample.instance, INSTANCE_FILE)
        comparison = replace(self.comparison, explain=explain)
        return Check(left=left, right=right, instance=instance, comparison=comparison)

    def compares_more(self, old: Result, new: Result) -> bool:
        """Without an instance's `#show`, the sides could differ in what was meant to differ."""
        return bool(self.sides) and not set(new.projection or ()) <= set(old.projection or ())


class Valid:
    """An event: the original has passed on its own. It outlives a crash or a hang."""


def try_candidate(check: Check, validate: bool, session: Session) -> Result:
    """A difference implies a valid original. An error or a hang does not, and needs `validate`."""
    if validate:
        if not perform(replace(check, right=check.left), session):
            return _INVALID
        session.emit(Valid())
    elif isinstance(check.right, Tool):
        try:  # many cuts are unsafe, and a call of the tool costs far more than this
            check_safety(
                with_constants(join(check.instance, check.left), check.comparison.constants)
            )
        except NewgroundError:
            return _INVALID
    return perform(check, session)
