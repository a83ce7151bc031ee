"""`newground shrink`, and what `fuzz` and `check --shrink` share with it."""

import shlex
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from newground.cli import options as shared
from newground.cli.workers import limits_of, open_pool, worker_options
from newground.errors import NewgroundError
from newground.explore.shrink import (
    DEFAULT_SECONDS,
    CaseSubject,
    Clock,
    Shrinker,
    prepare_folder,
    save,
)
from newground.explore.shrink.clock import blame_clock
from newground.explore.shrink.reading import read_case, read_instance
from newground.explore.shrink.samples import ENCODING_FILE, INSTANCE_FILE
from newground.report.terminal import Terminal
from newground.report.text import describe, summary, title
from newground.results import INTERRUPTED, VERDICTS, Result, exit_code
from newground.run.limits import Limits
from newground.run.plans import Batch, choose, plan_comparison, plan_tests
from newground.run.pool import Pool
from newground.run.runner import run_batches
from newground.run.setting_keys import AGAINST
from newground.run.settings import CASE_FILE, Settings

_MAX_LINES = 30
_SECOND_FILE = "second.lp"
_FILES_HINT = "for two programs, use `newground check LEFT RIGHT INSTANCE --shrink`"


out_option = click.option(
    "--out",
    required=True,
    type=shared.PATH,
    metavar="DIR",
    help="Make a new case folder here for each failure. Nothing is overwritten.",
)


@click.command("shrink", cls=shared.Hinting, hint=_FILES_HINT)
@click.argument("case", type=shared.PATH)
@shared.mode_option
@shared.rewriter_option
@out_option
@shared.time_option("Stop by then, with the smallest failure so far.  [default: 60]")
@shared.comparison_options
@worker_options
def command(
    case: Path,
    modes: tuple[str, ...],
    rewriter: str | None,
    **options: Any,
) -> None:
    """Reduce a failing case to a small one that fails alike.

    CASE is a folder with an encoding*.lp and instance*.lp files, or a folder of such cases. Of
    each case, the first failing check is shrunk. The exit code is that of `newground test`.

    Where case.toml names a second encoding, both encodings stay and the instance is reduced. For
    two programs outside a case, use `newground check --shrink`.
    """
    clock = Clock(options["seconds"] or DEFAULT_SECONDS)
    limits = limits_of(options)
    # Neither what a case expects nor what it skips would hold for a smaller one.
    batches = [
        batch.overruled(options, limits)._replace(settings=Settings())
        for batch in plan_tests([case], modes, (), shared.comparison_of(options), rewriter)
    ]
    prepare_folder(options["out"])
    checks = [batch for batch in batches for _ in batch.labels]
    terminal = Terminal(None)
    try:
        with terminal, open_pool(options) as pool:
            found = _check(batches, pool, limits, clock, terminal)
            chosen = _first_failures(found)
            for done, position in enumerate(chosen):
                result, batch = found[position], checks[position]
                share = Clock(clock.left / (len(chosen) - done))
                _shrink_case(batch, result, options, pool, share, terminal)
    except KeyboardInterrupt:
        terminal.say("interrupted", sys.stderr)
        sys.exit(INTERRUPTED)
    verdicts = [result.verdict for result in found.values()]
    if len(found) < len(checks):
        terminal.say(f"{len(checks) - len(found):,} checks were left out; raise --time to run them")
        verdicts.append("undecided")
    elif not chosen:
        for result in list(found.values())[: "equivalent" not in verdicts]:
            terminal.show(result, even_if_passed=True)
        terminal.say(f"nothing to shrink: {summary(list(found.values()))}")
    sys.exit(exit_code(verdicts))


def _check(
    batches: Sequence[Batch],
    pool: Pool,
    limits: Limits,
    clock: Clock,
    terminal: Terminal,
) -> dict[int, Result]:
    """Once something has failed, half of the time is kept for shrinking."""
    found: dict[int, Result] = {}
    own = [batch.limits or limits for batch in batches for _ in batch.labels]
    clipped = (batch._replace(limits=clock.clip(batch.limits or limits)) for batch in batches)
    reserve = 0.0
    for position, result in run_batches(clipped, pool, limits):
        found[position] = blame_clock(result, own[position])
        terminal.advance()
        if result.verdict not in ("equivalent", "skipped"):
            reserve = clock.seconds / 2
        if clock.left < reserve:
            break
    return found


def _first_failures(found: dict[int, Result]) -> list[int]:
    """One check of each case; a difference goes before an error, and that before a limit."""
    first: dict[str | None, int] = {}
    for position in sorted(found, key=lambda at: (VERDICTS.index(found[at].verdict), at)):
        if found[position].verdict not in ("equivalent", "skipped"):
            first.setdefault(found[position].case, position)
    return sorted(first.values())


def _shrink_case(
    batch: Batch,
    result: Result,
    options: dict[str, Any],
    pool: Pool,
    clock: Clock,
    terminal: Terminal,
) -> None:
    mode = str(result.mode)
    try:
        subject, sample = read_instance(batch) if batch.right else read_case(batch, mode)
        shrinker = Shrinker(subject, sample, result, batch.limits or limits_of(options))
    except NewgroundError:  # the result says why
        terminal.show(result)
        return
    terminal.say(f"shrinking {title(result)}: {_count(shrinker.sample.size)}", sys.stderr)
    try:
        shrinker.run(pool, clock, terminal.advance)
    finally:
        if shrinker.is_valid:
            publish(shrinker, f"{result.case}-{mode}", [mode], options, terminal)
        else:
            terminal.show(result)
            terminal.say("  not shrunk: the original cannot be checked even against itself")


def publish(
    shrinker: Shrinker,
    name: str,
    modes: Sequence[str],
    options: dict[str, Any],
    terminal: Terminal,
) -> Path:
    """Save the case, and show it with the command that replays it."""
    subject, sample = shrinker.subject, shrinker.sample
    files = {INSTANCE_FILE: sample.instance}
    unchanged: dict[str, str] = {}
    words: list[str] = []
    if isinstance(subject, CaseSubject):
        files[ENCODING_FILE] = sample.encoding
        words += (word for mode in modes for word in choose(mode, subject.rewriter))
    else:
        unchanged = {
            ENCODING_FILE: subject.left.text,
            _SECOND_FILE: subject.right.text,
            CASE_FILE: f'{AGAINST} = "{_SECOND_FILE}"\n',
        }
    folder = save(options["out"], name, files | unchanged)
    words = ["--folder", str(folder), *words]
    comparison = subject.comparison  # with the settings of the old case.toml, which stays behind
    settings = {
        "constants": comparison.constants,
        "parts": comparison.parts,
        "project": [",".join(comparison.project)] if comparison.project else [],
        "optimal": comparison.costs == "optimal",
        "ignore_costs": comparison.costs == "ignore",
    }
    words += shared.repeated({**options, **settings})
    lines = [_outcome(shrinker), *(line for each in files.items() for line in _listing(*each))]
    result = replace(
        shrinker.result,
        case=folder.name,
        instance=None,
        mode=modes[0] + f" and {len(modes) - 1} more" * (len(modes) > 1),
        again=f"newground test {shlex.join(words)}",
    )
    result = _with_lines(result, lines)
    (folder / "failure.txt").write_text(f"{describe(result)}\n", encoding="utf-8")
    terminal.show(result)
    return folder


def instance_shrinker(
    batches: Sequence[Batch], options: dict[str, Any]
) -> Callable[[Result, Pool, Terminal], Result]:
    """What `check --shrink` does with each result."""
    if options["out"]:
        prepare_folder(options["out"])
    by_instance = {batch.labels[0].instance: batch for batch in batches}

    def follow_up(result: Result, pool: Pool, terminal: Terminal) -> Result:
        if result.verdict != "different":
            return result
        return _shrink_instance(by_instance[result.instance], result, options, pool, terminal)

    return follow_up


def _shrink_instance(
    batch: Batch, result: Result, options: dict[str, Any], pool: Pool, terminal: Terminal
) -> Result:
    """The result of `check`, with the smallest instance on which it stays the same."""
    batch = batch.overruled(options, limits_of(options))
    shrinker = Shrinker(*read_instance(batch), result, batch.limits or limits_of(options))
    try:
        shrinker.run(
            pool, Clock(options["seconds"] or DEFAULT_SECONDS), lambda: terminal.advance(0)
        )
    finally:
        text = shrinker.sample.instance
        name, again = f"{result.instance}, shrunk", None
        if options["out"]:
            stem = Path(str(result.instance)).stem
            name = str(save(options["out"], stem, {INSTANCE_FILE: text}) / INSTANCE_FILE)
            assert batch.left and batch.right
            (replay,) = plan_comparison(
                batch.left,
                batch.right,
                [Path(name)],
                batch.common[:-1],
                batch.comparison,
                shared.repeated(options),
            )
            again = replay.labels[0].again
        lines = [_outcome(shrinker), *_listing(name, text, is_saved=bool(options["out"]))]
        small = replace(shrinker.result, case=result.case, instance=name, again=again)
        terminal.say(describe(_with_lines(small, lines)))
    return _with_lines(result, lines)


def _with_lines(result: Result, lines: list[str]) -> Result:
    before = result.explanation or []
    if result.witness and not before:
        before = [f"the answer set: {' '.join(result.witness.atoms[:_MAX_LINES])}"]
    return replace(result, explanation=[*before, *lines])


def _outcome(shrinker: Shrinker) -> str:
    if not shrinker.tried and not shrinker.is_minimal:
        return f"not shrunk: {_count(shrinker.sample.size)}"
    line = f"shrunk from {shrinker.original.size:,} to {_count(shrinker.sample.size)}"
    return line if shrinker.is_minimal else f"{line}; more --time may make it smaller"


def _count(statements: int) -> str:
    return f"{statements:,} statement{'s' * (statements != 1)}"


def _listing(name: str, text: str, is_saved: bool = True) -> list[str]:
    lines = text.splitlines()
    if is_saved and len(lines) > _MAX_LINES:
        lines[_MAX_LINES:] = [f"% and {len(lines) - _MAX_LINES:,} more lines"]
    return [f"{name}:{'' if lines else ' empty'}", *(f"  {line}" for line in lines)]
