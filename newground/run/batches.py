"""The unit of a plan. It holds only paths; files are read when their turn comes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from newground.errors import NewgroundError
from newground.options import Comparison
from newground.run.checks import Check, Label, rewriting_check
from newground.run.limits import Limits
from newground.run.settings import Settings
from newground.syntax.program import Program
from newground.syntax.reading import read, read_each


class Batch(NamedTuple):
    """The checks of one encoding on one instance."""

    labels: list[Label]
    common: tuple[Path, ...]
    """The instance, and whatever else both sides get."""
    left: Path | None
    right: Path | None
    """None if each label's mode makes the right side."""
    comparison: Comparison
    rewriter: str | None = None
    problem: str | None = None
    settings: Settings = Settings()
    """What the settings files say. `comparison` has taken its part of that already."""
    limits: Limits | None = None
    """These take the place of the run's."""

    @property
    def to_run(self) -> list[Label]:
        """The labels that the settings do not skip. The last one reports missed expectations."""
        return [label for label in self.labels if not self.settings.reason("skip", label.mode)]

    def only(self, label: Label, among: Sequence[Label] | None = None) -> "Batch":
        """One check alone, where those `among` the batch's will run, or else all of them."""
        whole = self if among is None else self._replace(labels=list(among))
        is_last = [label] == whole.to_run[-1:]
        settings = self.settings if is_last else self.settings.without("expect")
        return self._replace(labels=[label], settings=settings)

    def overruled(self, given: Mapping[str, Any], fallback: Limits) -> "Batch":
        """With the `engine`, `timeout` and `memory` that were given, before those from files."""
        seconds, mebibytes = (
            given.get(key) or self.settings.get(key) or default
            for key, default in zip(("timeout", "memory"), fallback, strict=True)
        )
        named = {key: given[key] for key in ("engine", "externals") if given.get(key)}
        comparison = replace(self.comparison, **named) if named else self.comparison
        return self._replace(comparison=comparison, limits=Limits(seconds, mebibytes))  # type: ignore[arg-type]

    def checks(self) -> Iterator[Check]:
        """One for each label. Raises `NewgroundError` if the files cannot be read."""
        if self.left is None or self.problem:
            raise NewgroundError(self.problem)
        if self.right is None:
            instance, encoding = read_each([*self.common, self.left])
            for label in self.labels:
                yield rewriting_check(
                    instance, encoding, str(label.mode), self.comparison, self.rewriter
                )
        else:
            left, right = (
                read(*map(read_once, [*self.common, side])) for side in (self.left, self.right)
            )
            names = (str(self.left), str(self.right))
            yield Check(left=left, right=right, comparison=self.comparison, names=names)


def read_once(path: Path) -> Path | Program:
    """A pipe, such as `<(git show HEAD:a.lp)`, can be read only once."""
    return _read_pipe(path) if path.is_fifo() else path


_read_pipe = cache(read)
