"""Run the checks of a plan in a pool, and make a result of whatever happens to them."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from typing import NamedTuple

from newground.checking.pitfalls import without_input
from newground.errors import NewgroundError, location_in
from newground.execute.checks import Check, Misses, Programs, excerpt, perform, result_of
from newground.execute.jobs import Failure, Job, Limits, Reply
from newground.execute.pool import Pool
from newground.results import SIDES, Result, Verdict, refusal
from newground.suite.outputs import Keeper
from newground.suite.plans import Batch
from newground.suite.setting_keys import Entry
from newground.syntax.program import Program


class _Place(NamedTuple):
    """Of a check in its plan."""

    position: int
    batch: Batch
    mode: str | None

    def stamp(self, result: Result) -> Result:
        batch = self.batch
        return replace(
            result.with_warnings(batch.warnings),
            case=batch.case,
            instance=batch.instance,
            mode=self.mode,
            again=None if result or result.verdict == "skipped" else batch.again(self.mode),
            source=str(batch.source) if batch.source else None,
            settings=batch.settings.from_files() or None,
        )


def run_batches(
    batches: Iterable[Batch],
    pool: Pool,
    limits: Limits,
    keeper: Keeper | None = None,
    all_programs: bool = False,
) -> Iterator[tuple[int, Result]]:
    """Each result as it comes, with the position of its check in the plan.

    `limits` count where the settings have none. Results carry their programs if they failed, or
    with `all_programs`. A pass that lacked its input waits until one of its case has compared
    something, and is an error if none does.
    """
    waiting: dict[str, list[tuple[_Place, Result]]] = defaultdict(list)
    fed: set[str] = set()
    for place, result in _results(batches, pool, limits, keeper, all_programs):
        case = place.batch.case
        if result.missing and case not in fed:
            waiting[case].append((place, result))
            continue
        if place.batch.right and (result.witness or (result and not result.vacuous)):
            fed.add(case)
            yield from ((at.position, at.stamp(held)) for at, held in waiting.pop(case, ()))
        yield place.position, place.stamp(result)
    for own in waiting.values():
        yield from ((place.position, place.stamp(without_input(result))) for place, result in own)


def _results(
    batches: Iterable[Batch], pool: Pool, limits: Limits, keeper: Keeper | None, all_programs: bool
) -> Iterator[tuple[_Place, Result]]:
    not_run: deque[tuple[_Place, Result]] = deque()
    positions = count()

    def jobs(batch: Batch) -> list[Job[tuple[_Place, Check]]]:
        wanted = []
        for place in [_Place(next(positions), batch, mode) for mode in batch.modes]:
            if reason := batch.settings.reason("skip", place.mode):
                not_run.append((place, Result(verdict="skipped", message=reason.value)))
            else:
                wanted.append(place)
        try:
            checks = batch.checks() if wanted else []
        except NewgroundError as error:
            not_run.extend((place, refusal(error)) for place in wanted)
            return []
        if keeper or all_programs:
            checks = [replace(check, keep=True) for check in checks]
        own = batch.settings.limits(limits)
        return [Job(key, partial(perform, key[1]), own) for key in zip(wanted, checks, strict=True)]

    for reply in pool.run(map(jobs, batches)):
        while not_run:
            yield not_run.popleft()
        place, check = reply.key
        result = _as_expected(result_of(reply), place, check, reply)
        programs = reply.latest(Programs)
        if keeper and programs:
            result = keeper.keep(place.position, programs.texts, result)
        if all_programs or not (result or result.verdict == "skipped"):
            sides = zip(SIDES, (check.left, check.right), strict=True)
            given = {s: check.instance.text + p.text for s, p in sides if isinstance(p, Program)}
            texts = programs.texts if programs else given
            cut = (
                texts if programs and not check.keep else {s: excerpt(t) for s, t in texts.items()}
            )
            result = replace(result, programs=cut)
        yield place, result
    yield from not_run


def _as_expected(
    result: Result, place: _Place, check: Check, reply: Reply[tuple[_Place, Check]]
) -> Result:
    """A miss is an `error` at the line that says what was expected."""
    settings = place.batch.settings
    if reason := settings.reason("expected_difference", place.mode):
        if result.verdict == "different":
            result = replace(result, expected_difference=reason.value)
        elif result and check.right is not None:
            problem = f"expected a difference ({reason.value}), but the programs are equivalent"
            result = _overruled(result, "error", f"{reason.place}: {problem}", check)
    if not check.expected:
        return result
    misses = reply.latest(Misses)
    return _with_misses(
        result, misses.found if misses else reply.value, settings.table("expect"), check
    )


def _with_misses(
    result: Result,
    misses: list[tuple[str, str]] | Failure,
    expected: dict[str, Entry],
    check: Check,
) -> Result:
    """Expectations that could not be checked do not pass."""
    if isinstance(misses, Failure):
        place = next(iter(expected.values())).place
        message = f"{place}: the expectations were not checked: {misses.message}"
        return result if result.has_failed else _overruled(result, misses.verdict, message, check)
    lines = [f"{expected[key].place}: {text}" for key, text in misses]
    if not lines:
        return result
    if result.counts_as in ("different", "error"):
        return replace(result, message="\n".join([result.message, *lines]))
    return _overruled(result, "error", "\n".join(lines), check)


def _overruled(result: Result, verdict: Verdict, message: str, check: Check) -> Result:
    compared = [f"the comparison itself: {result.verdict}, {result.message}"]
    return replace(
        result,
        verdict=verdict,
        message=message,
        location=location_in(message),
        explanation=None if check.right is None else compared,
        witness=None,
        expected_difference=None,
        missing=None,
    )
