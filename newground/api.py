"""The Python interface. A `str` is program text and a `Path` is a file."""

import os
from collections.abc import Iterable, Mapping

from newground.errors import NewgroundError
from newground.options import Comparison, Costs, Engine, Strategy, strategy_of
from newground.report.text import describe
from newground.results import Kept, Result, Witness
from newground.run.checks import Check
from newground.run.limits import Limits
from newground.syntax.directives import mark, with_constants
from newground.syntax.reading import read

__all__ = ["Kept", "NewgroundError", "Result", "Witness", "assert_equivalent", "check", "rewrite"]

Text = str | os.PathLike[str]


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
    allow_scripts: bool = False,
    explain: bool = True,
    timeout: float | None = None,
    memory: int | None = None,
) -> Result:
    """Compare the projected answer sets of two programs, each together with the instance.

    A bad program gives the verdict `error`. With a `timeout` (seconds) or `memory` (MiB) the check
    runs in a worker process, which also contains any crash of clingo.

    >>> check("{ a }. b :- a.", "{ b }. a :- b.").verdict
    'equivalent'
    >>> check("{ a; b }.", "a; b.").witness
    Witness(only_in='left', atoms=[], costs=None)
    """
    if isinstance(project, str):
        project = project.split(",")
    comparison = Comparison(
        project=None if project is None else tuple(project),
        constants=_constants(constants),
        parts=_several(parts),
        engine=engine,
        costs=costs,
        allow_scripts=allow_scripts,
        explain=explain,
    )
    names = _name(left, "left"), _name(right, "right")
    common = [instance] if isinstance(instance, str | os.PathLike) else list(instance)
    try:
        shared = [
            read(part, name="instance") if isinstance(part, str) else part
            for part in common
            if part
        ]
        programs = [
            read(*shared, side, name=n) for side, n in zip((left, right), names, strict=True)
        ]
    except NewgroundError as error:
        return Result(verdict="error", message=str(error))
    job = Check(left=programs[0], right=programs[1], names=names, comparison=comparison)
    if timeout is None and memory is None:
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
    return result


def rewrite(
    program: Text,
    mode: str | None = None,
    *,
    constants: Mapping[str, object] | None = None,
    parts: str | Iterable[str] = (),
    show: bool = True,
    allow_scripts: bool = False,
) -> str:
    """The rewritten program. Raises `NewgroundError` if it is bad or the mode does not apply.

    A `mode` rewrites the rules under `#program rules.`, or all rules if there is no such marker.
    With no mode and no marker, the rules that gain from decoupling are chosen.
    """
    from newground.rewriting import Rewriter

    source = read(program, name="program")
    strategy = Strategy() if mode is None else strategy_of(mode)
    source = with_constants(source if mode is None else mark(source), _constants(constants))
    rewriter = Rewriter(source, _several(parts), allow_scripts)
    return rewriter.text(rewriter.rewrite(strategy, show))


def _name(program: Text, default: str) -> str:
    return default if isinstance(program, str) else os.fspath(program)


def _several(values: str | Iterable[str]) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(values)


def _constants(constants: Mapping[str, object] | None) -> tuple[str, ...]:
    return tuple(f"{name}={value}" for name, value in (constants or {}).items())
