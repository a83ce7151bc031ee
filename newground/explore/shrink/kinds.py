"""What it means to fail in the same way."""

import re
from typing import NamedTuple

from newground.errors import location_in
from newground.explore.shrink.samples import words
from newground.results import Result, Verdict


class FailureKind(NamedTuple):
    verdict: Verdict
    cause: str = ""
    """The direction of a difference, or an error without its place and particulars."""


def kind_of(result: Result, program: str) -> FailureKind:
    """Messages quote the `program`, so its words do not count.

    >>> message = "<rewriter output>:3: unsafe variables in: edge(X):-. 'X' is unsafe"
    >>> kind_of(Result(verdict="error", message=message), "edge(1).").cause
    'unsafe variables in'
    """
    if result.witness is not None:
        only = "cheaper" if result.witness.costs else "only"
        return FailureKind(result.verdict, f"{only} in {result.witness.only_in}")
    if result.verdict == "undecided":
        return FailureKind(result.verdict, result.limit or "time")
    if result.verdict != "error":
        return FailureKind(result.verdict)
    first, *others = result.message.split("\n")
    if place := location_in(first):
        first = first[len(place) + 2 :]
    cause, *rest = re.split(r": |, unexpected", first, maxsplit=1)
    # A process that failed says why in its last words.
    last_words = others[-1:] if cause.startswith("the rewriter") else rest * ("crashed" in cause)
    said = words(re.sub(r"\S*/\S*", "", "".join(last_words)))
    quoted = set(words(program))
    own = (word for word in said if word.isalpha() and len(word) > 2 and word not in quoted)
    return FailureKind("error", " ".join([cause, *own]))
