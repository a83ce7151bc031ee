"""The Python interface. A `str` is program text and a `Path` is a file."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from newground.checking.pitfalls import read_pair, without_input
from newground.errors import NewgroundError, refusing_deep_terms
from newground.execute.checks import Check, perform, result_of
from newground.execute.jobs import DEFAULT_TIMEOUT, Failure, Limits, Reply, Session
from newground.options import (
    AUTO,
    Comparison,
    Costs,
    Engine,
    Externals,
    Relation,
    Theory,
    strategy_of,
)
from newground.reading import Source, read
from newground.report.text import describe
from newground.results import Kept, Result, Witness, refusal
from newground.revisions import file_named
from newground.solver.parsing import parse_atom, with_constants
from newground.solver.symbols import Symbol, may_trap
from newground.syntax.program import Program, Script, join

__all__ = [
    "Kept",
    "NewgroundError",
    "Result",
    "Witness",
    "assert_equivalent",
    "check",
    "prove",
    "rewrite",
]


class HasSymbol(Protocol):
    """Such as a fact of clorm."""

    @property
    def symbol(self) -> Symbol: ...


Text = str | os.PathLike[str]
Sources = Text | Iterable[Text]
Facts = Symbol | HasSymbol | Iterable[Symbol | HasSymbol]
Instance = Text | Facts | Iterable[Text | Facts]


def check(
    left: Sources,
    right: Sources,
    instance: Instance = "",
    *,
    left_with: Sources = (),
    right_with: Sources = (),
    project: str | Iterable[str] | None = None,
    relation: Relation = "equal",
    engine: Engine = "auto",
    constants: Mapping[str, object] | None = None,
    parts: str | Iterable[str] = (),
    steps: int | range | str | None = None,
    horizon: str | None = None,
    costs: Costs = "best",
    externals: Externals = "all",
    theory: Theory | None = None,
    allow_scripts: bool = False,
    context: object = None,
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
    limits = _limits(timeout, memory)
    comparison = Comparison(
        project=_projection(project),
        constants=_constants(constants),
        parts=_several(parts),
        steps=_steps(steps),
        horizon=horizon,
        engine=engine,
        costs=costs,
        relation=relation,
        externals=externals,
        theory=theory,
        allow_scripts=allow_scripts,
        explain=explain,
    )
    try:
        sides = _sources([left, left_with]), _sources([right, right_with])
        pair = read_pair(*sides, _sources(instance), timeout=timeout)
        job = partial(perform, Check.of(pair, comparison))
        if limits != Limits() or _may_crash(pair, comparison):
            return without_input(result_of(_in_worker(job, limits, context)))
        return without_input(job(Session(context=context)))
    except NewgroundError as error:
        return refusal(error)
    except MemoryError:
        return Result(verdict="undecided", message=limits.out_of_memory.message, limit="memory")


def assert_equivalent(
    left: Sources, right: Sources, instance: Instance = "", **options: Any
) -> Result:
    """Like `check`, but raise `AssertionError`, with the explanation, unless it passes."""
    __tracebackhide__ = True
    if not (result := check(left, right, instance, **options)):
        raise AssertionError(describe(result))
    if result.vacuous and result.warnings:  # most likely something is misspelt
        warnings.warn("\n".join([describe(result), *result.warnings]), stacklevel=2)
    return result


def prove(
    left: Sources,
    right: Sources,
    *,
    inputs: str | Iterable[str] = (),
    guide: os.PathLike[str] | None = None,
    assume: Sources = (),
    like: Sources = (),
    strong: bool = False,
    max_size: int | None = None,
    values: str | Iterable[object] = (),
    left_with: Sources = (),
    right_with: Sources = (),
    project: str | Iterable[str] | None = None,
    constants: Mapping[str, object] | None = None,
    parts: str | Iterable[str] = (),
    relation: Relation = "equal",
    engine: Engine = "auto",
    costs: Costs = "best",
    externals: Externals = "all",
    allow_scripts: bool = False,
    explain: bool = True,
    timeout: float | None = DEFAULT_TIMEOUT,
    memory: int | None = None,
) -> Result:
    """Compare two programs on every instance, as `newground prove` does, in a worker process.

    Each item of `like` is one instance, or a folder of them.

    >>> prove("q(X) :- p(X), X > 2.", "q(X) :- p(X), not X <= 2.").verdict
    'equivalent'
    >>> prove("q(X) :- p(X), X > 2.", "q(X) :- p(X), X >= 2.").counterexample
    'p(2).\\n'
    """
    from newground.execute.pool import borrowed_pool
    from newground.explore.search.problem import Problem
    from newground.explore.search.reading import read_problem, real_instances
    from newground.explore.search.stages import Exploration

    limits = _limits(timeout, memory)
    if max_size is not None and max_size < 0:
        raise NewgroundError("max_size must not be negative")
    comparison = Comparison(
        project=_projection(project),
        constants=_constants(constants),
        parts=_several(parts),
        relation=relation,
        engine=engine,
        costs=costs,
        externals=externals,
        allow_scripts=allow_scripts,
        explain=explain,
    )
    terms = _several(values if isinstance(values, str) else map(str, values))
    try:
        sides = _sources([left, left_with]), _sources([right, right_with])
        pair = read_pair(*sides, timeout=timeout)
        real = (
            each
            for item in _items(like)
            for each in _sources(
                real_instances([Path(item)]) if isinstance(item, os.PathLike) else item
            )
        )
        problem, notes = read_problem(
            Problem(
                pair.left, pair.right, comparison, max_size=max_size, values=terms, strong=strong
            ),
            _several(inputs),
            Path(guide) if guide else None,
            _sources(assume),
            list(real),
            keeps_project=project is not None,
        )
    except NewgroundError as error:
        return refusal(error)
    with borrowed_pool() as pool:
        return Exploration(problem, pool, limits).prove().with_warnings(notes)


def rewrite(
    program: Sources,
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
    mode = (mode or AUTO).lower()
    strategy_of(mode)
    *others, last = _sources(program) or [""]
    before = read(*others, name="program")
    encoding = read(last, name="program", after=before)
    if mode != AUTO and not before.has_marker:
        encoding = encoding.marked()
    source = with_constants(join(before, encoding), _constants(constants))
    comparison = Comparison(parts=_several(parts), allow_scripts=allow_scripts)
    job = partial(_rewrite, source, comparison, mode, show)
    outcome = (
        _in_worker(job, Limits()).value if _may_crash([source], comparison) else job(Session())
    )
    if isinstance(outcome, Failure):
        raise NewgroundError(outcome.message)
    return str(outcome)


def _rewrite(source: Program, comparison: Comparison, mode: str, show: bool, _: Session) -> str:
    from newground.rewriting import Rewriter

    with refusing_deep_terms(source.name):
        rewriter = Rewriter(source, comparison.parts, comparison.allow_scripts)
        return rewriter.text(rewriter.rewrite(strategy_of(mode), show))


def _in_worker(
    job: Callable[[Session], Any], limits: Limits, context: object = None
) -> Reply[None]:
    from newground.execute.pool import Pool, borrowed_pool

    with borrowed_pool() if context is None else Pool(1, context=context) as pool:
        return pool.call(job, limits)


def _may_crash(programs: Iterable[Program], comparison: Comparison) -> bool:
    """aspif counts, since its symbols go to clingo unparsed. Scripts need a fresh interpreter."""
    options = with_constants(Program(), comparison.constants)
    if comparison.parts:
        options = join(options, read(*(f"{parse_atom(part)}." for part in comparison.parts)))
    return any(
        each.is_aspif or each.values(Script) or may_trap(each) for each in (*programs, options)
    )


def _limits(timeout: float | None, memory: int | None) -> Limits:
    for name, limit in (("timeout", timeout), ("memory", memory)):
        if limit is not None and not 0 < limit < float("inf"):
            raise NewgroundError(f"{name} must be a positive number, or None for no limit")
    return Limits(timeout, memory)


def _sources(given: Any) -> list[Source]:
    """Text and files in their order, and then all symbols as one text of facts."""
    sources: list[Source] = []
    facts = []
    for item in _items(given):
        if isinstance(item, os.PathLike):
            sources.append(file_named(Path(item)))
        elif not isinstance(item, str):
            facts.append(f"{item}.\n")
        elif item.lower().endswith((".lp", ".asp", ".aspif")) and not {"\n", "%"} & set(item):
            raise NewgroundError(f"a str is program text; for a file, pass Path({item!r})")
        elif item:
            sources.append(item)
    return [*sources, "".join(facts)] if facts else sources


def _items(given: Any) -> Iterator[Text | Symbol]:
    if isinstance(given, str | os.PathLike | Symbol):
        yield given
    elif hasattr(given, "symbol"):
        yield given.symbol
    elif isinstance(given, Iterable) and not isinstance(given, bytes):
        yield from (item for each in given for item in _items(each))
    else:
        raise NewgroundError(f"{given!r} is neither program text, a Path nor a clingo symbol")


def _steps(steps: int | range | str | None) -> str | None:
    if isinstance(steps, range) and steps.step == 1:
        return f"{steps.start}..{steps.stop - 1}"
    return None if steps is None else str(steps)


def _several(values: str | Iterable[str]) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(values)


def _projection(project: str | Iterable[str] | None) -> tuple[str, ...] | None:
    if project is None:
        return None
    return tuple(project.split(",") if isinstance(project, str) else project)


def _constants(constants: Mapping[str, object] | None) -> tuple[str, ...]:
    return tuple(f"{name}={value}" for name, value in (constants or {}).items())
