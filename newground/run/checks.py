"""One check as plain data: all that a worker on any machine needs for it."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from newground.options import EXTERNAL, Comparison
from newground.results import Result
from newground.syntax.directives import mark, without_markers
from newground.syntax.program import Program, join


class Tool(NamedTuple):
    """An external rewriter, and what it is to rewrite."""

    command: str
    instance: Program
    encoding: Program


class Label(NamedTuple):
    """Which check a result belongs to."""

    case: str | None = None
    instance: str | None = None
    mode: str | None = None
    again: str | None = None

    def stamp(self, result: Result, source: str | None = None) -> Result:
        again = None if result.verdict in ("equivalent", "skipped") else self.again
        return replace(
            result,
            case=self.case,
            instance=self.instance,
            mode=self.mode,
            again=again,
            source=source,
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Check:
    left: Program
    right: Program | Tool | str
    """A program, or what makes it from the left one: a tool, or the name of a mode."""
    comparison: Comparison = field(default_factory=Comparison)
    names: tuple[str, str] = ("the original", "the rewriting")
    keep: bool = False
    """Whether the worker is to send back both programs."""


def rewriting_check(
    instance: Program,
    encoding: Program,
    mode: str,
    comparison: Comparison,
    command: str | None = None,
) -> Check:
    """Check a mode on a case; for the mode `external`, check the `command`."""
    if mode == EXTERNAL and command is not None:
        tool = Tool(command, instance, encoding)
        return Check(left=join(instance, encoding), right=tool, comparison=comparison)
    return Check(
        left=join(without_markers(instance), mark(encoding)), right=mode, comparison=comparison
    )
