"""What is shrunk: a whole case under a rewriter, or the instance of two fixed programs."""

from dataclasses import replace
from typing import NamedTuple

from newground.explore.shrink.samples import ENCODING_FILE, INSTANCE_FILE, Sample
from newground.options import Comparison
from newground.results import Result
from newground.run.checks import Check, rewriting_check
from newground.syntax.program import Program, from_text, join


class CaseSubject(NamedTuple):
    mode: str
    comparison: Comparison
    rewriter: str | None = None

    def check(self, sample: Sample, explain: bool) -> Check:
        comparison = replace(self.comparison, explain=explain)
        instance = from_text(sample.instance, INSTANCE_FILE)
        encoding = from_text(sample.encoding, ENCODING_FILE)
        return rewriting_check(instance, encoding, self.mode, comparison, self.rewriter)


class InstanceSubject(NamedTuple):
    left: Program
    right: Program
    """Both with the files that they have in common, except the instance."""
    names: tuple[str, str]
    comparison: Comparison

    def check(self, sample: Sample, explain: bool) -> Check:
        instance = from_text(sample.instance, INSTANCE_FILE)
        return Check(
            left=join(instance, self.left),
            right=join(instance, self.right),
            comparison=replace(self.comparison, explain=explain),
            names=self.names,
        )

    def compares_more(self, old: Result, new: Result) -> bool:
        """Without an instance's `#show`, the sides could differ in what was meant to differ."""
        return not set(new.projection or ()) <= set(old.projection or ())


Subject = CaseSubject | InstanceSubject
