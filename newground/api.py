"""The Python interface. A `str` is program text and a `Path` is a file."""

import os
import re
import warnings
from collections.abc import Iterable, Mapping

from newground.errors import NewgroundError
from newground.options import Comparison, Costs, Engine, Externals, Strategy, strategy_of
from newground.report.text import describe
from newground.results import Kept, Result, Witness, refusal
from newground.run.checks import Check
from newground.run.limits import Limits
from newground.syntax.directives import has_marker, mark, with_constants
from newground.syntax.lexing import refusing_deep_terms
from newground.syntax.program import Program, join
from newground.syntax.reading import read, read_each

__all__ = ["Kept", "NewgroundError", "Result", "Witness", "assert_equivalent", "check", "rewrite"]

Text = str | os.PathLike[str]

# The processor traps when the lowest integer is divided by -1, and clingo also divides in order to
# match a term such as 1-X. So: any divisor but a plain number, and the usual ways to a huge one.
_MAY_TRAP = re.compile(r"[/\\](?!\s*\d)|\*\*|0[xob]|\d{10}")
_FILE_NAME = re.compile(r"[^\n%]*\.(?:lp|asp|aspif)", re.IGNORECASE)


def check(
    left: Text,
    right: Text,
    instance: Text | Iterable[Text] = "",
    *,
    project: str | Iterable[str] | None = None,
    engine: Engine = "auto",
    constants: Mapping[str, object] | None = None,
    parts: str | Iterable[str] = (),
    costs: Costs = "best",
    externals: Externals = "all",
    allow_scripts: bool = False,
    explain: bool = True,
    timeout: float | None = None,
    memory: int | None = None,
) -> Result:
    """Compare the projected answer sets of two programs, each together with the instance.

    A bad program gives the verdict `error`. With a `timeout` (seconds) or `memory` (MiB) the check
    runs in a worker process, which also contains any crash of clingo. So does one whose text is of
    a kind that is known to crash it.

    >>> check("{ a }. b :- a.", "{ b }. a :- b.").verdict
    'equivalent'
    >>> check("{ a; b }.", "a; b.").witness
    Witness(only_in='left', atoms=[], costs=None)
    """
    for name, limit in (("timeout", timeout), ("memory", memory)):
        if limit is not None and not 0 < limit < float("inf"):
            raise NewgroundError(f"{name} must be a positive number, or None for no limit")
    if isinstance(project, str):
        project = project.split(",")
    comparison = Comparison(
        project=None if project is None else tuple(project),
        constants=_constants(constants),
        parts=_several(parts),
        engine=engine,
        costs=costs,
        externals=externals,
        allow_scripts=allow_scripts,
        explain=explain,
    )
    names = _name(left, "left"), _name(right, "right")
    common = _sources(instance)
    try:
        _refuse_file_names(left, right, *common)
        shared = [
            read(part, name="instance") if isinstance(part, str) else part
            for part in common
            if part
        ]
        programs = [
            read(*shared, side, name=n) for side, n in zip((left, right), names, strict=True)
        ]
    except NewgroundError as error:
        return refusal(error)
    job = Check(left=programs[0], right=programs[1], names=names, comparison=comparison)
    if timeout is None and memory is None and not _may_crash(programs, comparison):
        from newground.run.perform import perform

        return perform(job)
    from newground.run.runner import run_one

    return run_one(job, Limits(timeout, memory))


def assert_equivalent(
    left: Text, right: Text, instance: Text | Iterable[Text] = "", **options: object
) -> Result:
    """Like `check`, but raise `AssertionError`, with the explanation, on any other verdict."""
    __tracebackhide__ = True
    result = check(left, right, instance, **options)  # type: ignore[arg-type]
    if result.verdict != "equivalent":
        raise AssertionError(describe(result))
    if result.is_hollow and result.warnings:  # most likely the instance is missing or misspelt
        warnings.warn("\n".join([describe(result), *result.warnings]), stacklevel=2)
    return result


def rewrite(
    program: Text | Iterable[Text],
    mode: str | None = None,
    *,
    constants: Mapping[str, object] | None = None,
    parts: str | Iterable[str] = (),
    show: bool = True,
    allow_scripts: bool = False,
) -> str:
    """The rewritten program. Raises `NewgroundError` if it is bad or the mode does not apply.

    A `mode` rewrites the rules under `#program rules.`, or all rules if there is no such marker;
    of several sources, those of the last.
    With no mode and no marker, the rules that gain from decoupling are chosen.
    """
    *others, last = _sources(program) or [""]
    _refuse_file_names(*others, last)
    *before, encoding = read_each([*others, last], name="program")
    strategy = Strategy() if mode is None else strategy_of(mode)
    if mode is not None and not any(map(has_marker, before)):
        encoding = mark(encoding)
    source = with_constants(join(*before, encoding), _constants(constants))
    comparison = Comparison(parts=_several(parts), allow_scripts=allow_scripts)
    job = source, comparison, strategy, show
    if not _may_crash([source], comparison):
        return _rewrite(job)
    from newground.run.jobs import Failure
    from newground.run.pool import borrowed_pool

    with borrowed_pool() as pool:
        outcome: str | Failure = pool.call(_rewrite, job, Limits(None, None)).value
    if isinstance(outcome, Failure):
        raise NewgroundError(outcome.message)
    return outcome


def _rewrite(job: tuple[Program, Comparison, Strategy, bool]) -> str:
    from newground.rewriting import Rewriter

    source, comparison, strategy, show = job
    with refusing_deep_terms(source.name):
        rewriter = Rewriter(source, comparison.parts, comparison.allow_scripts)
        return rewriter.standalone_text(rewriter.rewrite(strategy, show))


def _may_crash(programs: Iterable[Program], comparison: Comparison) -> bool:
    """aspif counts, since its symbols go to clingo's parser unscanned."""
    return any(p.is_aspif or _MAY_TRAP.search(p.code) for p in programs) or any(
        map(_MAY_TRAP.search, (*comparison.constants, *comparison.parts))
    )


def _refuse_file_names(*sources: Text) -> None:
    for source in sources:
        if isinstance(source, str) and len(source) < 4096 and _FILE_NAME.fullmatch(source):
            raise NewgroundError(f"a str is program text; for a file, pass Path({source!r})")


def _sources(given: Text | Iterable[Text]) -> list[Text]:
    return [given] if isinstance(given, str | os.PathLike) else list(given)


def _name(program: Text, default: str) -> str:
    return default if isinstance(program, str) else os.fspath(program)


def _several(values: str | Iterable[str]) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(values)


def _constants(constants: Mapping[str, object] | None) -> tuple[str, ...]:
    return tuple(f"{name}={value}" for name, value in (constants or {}).items())
