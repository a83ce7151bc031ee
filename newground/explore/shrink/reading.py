"""Turn a check of a plan into what a shrinker needs."""

from dataclasses import replace

from newground.errors import NewgroundError
from newground.explore.shrink.samples import Sample
from newground.explore.shrink.subjects import CaseSubject, InstanceSubject
from newground.run.batches import Batch, read_once
from newground.syntax.directives import with_constants
from newground.syntax.program import join
from newground.syntax.reading import read_each


def read_case(batch: Batch, mode: str) -> tuple[CaseSubject, Sample]:
    """`-c` becomes `#const`, so that it can shrink and the case replays without it."""
    if batch.left is None or batch.problem:
        raise NewgroundError(batch.problem)
    instance, encoding = read_each([*batch.common, batch.left])
    if instance.is_aspif or encoding.is_aspif:
        raise NewgroundError("aspif has no statements to cut")
    comparison = batch.comparison
    # A tool that sees the encoding alone need not pass a #const on to the instance.
    if "{encoding}" not in (batch.rewriter or ""):
        instance = with_constants(instance, comparison.constants, define=False)
        encoding = with_constants(encoding, comparison.constants)
        comparison = replace(comparison, constants=())
    return CaseSubject(mode, comparison, batch.rewriter), Sample.of(instance.text, encoding.text)


def read_instance(batch: Batch) -> tuple[InstanceSubject, Sample]:
    sides = []
    for path in (batch.left, batch.right):
        assert path is not None
        *extras, instance, side = read_each(map(read_once, [*batch.common, path]))
        sides.append(join(*extras, side))
    names = (str(batch.left), str(batch.right))
    return InstanceSubject(sides[0], sides[1], names, batch.comparison), Sample.of(instance.text)
