"""`newground shrink`, and how it, `fuzz` and `check --shrink` save and show what was shrunk."""

import shlex
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from newground.cli import options as shared
from newground.cli.options import Options
from newground.errors import NewgroundError
from newground.execute.pool import Pool
from newground.explore.shrink import DEFAULT_SECONDS, Clock, Shrinker, Subject
from newground.explore.shrink.samples import ENCODING_FILE, INSTANCE_FILE
from newground.options import AGAINST
from newground.phrases import counted
from newground.report.terminal import Terminal
from newground.report.text import describe, summary, title
from newground.results import INTERRUPTED, VERDICTS, Result, exit_code
from newground.suite.cases import CASE_FILE
from newground.suite.outputs import prepare_folder, save
from newground.suite.plans import Batch, choose, plan_comparison, plan_tests
from newground.suite.runner import run_batches
from newground.suite.settings import Settings

_FILES_HINT = "for two programs, use `newground check LEFT RIGHT INSTANCE --shrink`"
_MAX_LINES = 30
_SECOND_FILE = "second.lp"

out_option = shared.option(
    "--out DIR",
    "Make a new case folder here for each failure. Nothing is overwritten.",
    required=True,
    type=shared.PATH,
)


@click.command("shrink", cls=shared.Command, hint=_FILES_HINT)
@click.argument("case", type=shared.PATH)
@shared.mode_option
@shared.rewriter_option
@out_option
@shared.time_option("Stop by then, with the smallest failure so far.  [default: 60]")
@shared.base_option
@shared.side_options
@shared.comparison_options
@shared.worker_options
def command(case: Path, modes: tuple[str, ...], rewriter: str | None, **options: Any) -> None:
    """Reduce a failing case to a small one that fails alike.

    CASE is a folder with an encoding*.lp and instance*.lp files, or a folder of such cases. Of
    each case, the first failing check is shrunk. The exit code is that of `newground test`.

    Where there are two encodings, both stay and the instance is reduced. For two programs outside
    a case, use `newground check --shrink`.
    """
    clock = Clock(options["seconds"] or DEFAULT_SECONDS)
    # Neither what a case expects nor what it skips would hold for a smaller one.
    batches = [
        batch._replace(settings=batch.settings.without("expect", "expected_difference", "skip"))
        for batch in plan_tests([case], modes, (), shared.given(options), rewriter)
    ]
    prepare_folder(options["out"])
    checks = [batch for batch in batches for _ in batch.modes]
    terminal = Terminal(None)
    try:
        with terminal, shared.open_pool(options) as pool:
            found = _check_in_time(batches, options, pool, clock, terminal)
            chosen = _first_failures(found)
            for done, position in enumerate(chosen):
                share = Clock(clock.left / (len(chosen) - done))
                _shrink_case(checks[position], found[position], options, pool, share, terminal)
    except KeyboardInterrupt:
        terminal.say("interrupted", sys.stderr)
        sys.exit(INTERRUPTED)
    verdicts = [result.verdict for result in found.values()]
    if len(found) < len(checks):
        terminal.say(f"{len(checks) - len(found):,} checks were left out; raise --time to run them")
        verdicts.append("undecided")
    elif not chosen:
        if found and not any(found.values()):
            terminal.show(next(iter(found.values())), even_if_passed=True)
        terminal.say(f"nothing to shrink: {summary(list(found.values()))}")
    sys.exit(exit_code(verdicts))


def _check_in_time(
    batches: Sequence[Batch], options: Options, pool: Pool, clock: Clock, terminal: Terminal
) -> dict[int, Result]:
    """Once something has failed, half of the time is kept for shrinking."""
    limits = shared.limits_of(options)
    own = [batch.settings.limits(limits) for batch in batches for _ in batch.modes]

    def clipped(batch: Batch) -> Batch:
        timeout = clock.clip(batch.settings.limits(limits)).seconds
        return batch._replace(settings=batch.settings | Settings.given({"timeout": timeout}))

    found: dict[int, Result] = {}
    reserve = 0.0
    for position, result in run_batches(map(clipped, batches), pool, limits):
        found[position] = clock.blame(result, own[position])
        terminal.advance()
        reserve = clock.seconds / 2 if result.has_failed else reserve
        if clock.left < reserve:
            break
    return found


def _first_failures(found: dict[int, Result]) -> list[int]:
    """One check of each case; a difference goes before an error, and that before a limit."""
    first: dict[str | None, int] = {}
    for position in sorted(found, key=lambda at: (VERDICTS.index(found[at].verdict), at)):
        if found[position].has_failed:
            first.setdefault(found[position].case, position)
    return sorted(first.values())


def _shrink_case(
    batch: Batch, result: Result, options: Options, pool: Pool, clock: Clock, terminal: Terminal
) -> None:
    mode, limits = str(result.mode), batch.settings.limits(shared.limits_of(options))
    try:
        shrinker = Shrinker(*Subject.of(batch, mode), result, limits)
    except NewgroundError:  # the result says why
        terminal.show(result)
        return
    size = counted(shrinker.sample.size, "statement")
    terminal.say(f"shrinking {title(result)}: {size}", sys.stderr)
    try:
        shrinker.run(pool, clock, terminal.advance)
    finally:
        if shrinker.is_valid:
            publish(shrinker, f"{result.case}-{mode}", [mode], options, terminal)
        else:
            terminal.show(result)
            terminal.say("  not shrunk: the original cannot be checked even against itself")


def instance_shrinker(
    left: Path, right: Path, batches: Sequence[Batch], options: Options
) -> Callable[[Result, Pool, Terminal], Result]:
    """Gives each result of `check` the smallest instance on which it stays the same."""
    if out := options["out"]:
        prepare_folder(out)
    by_instance = {batch.instance: batch for batch in batches}

    def follow_up(result: Result, pool: Pool, terminal: Terminal) -> Result:
        if result.verdict != "different":
            return result
        batch = by_instance[result.instance]
        limits = batch.settings.limits(shared.limits_of(options))
        shrinker = Shrinker(*Subject.of(batch, None), result, limits)
        try:
            clock = Clock(options["seconds"] or DEFAULT_SECONDS)
            shrinker.run(pool, clock, lambda: terminal.advance(0))
        finally:
            text = shrinker.sample.instance
            name, again = f"{result.instance}, shrunk", None
            if out:
                path = (
                    save(out, Path(str(batch.instance)).stem, {INSTANCE_FILE: text}) / INSTANCE_FILE
                )
                (replay,) = plan_comparison(left, right, [path], shared.given(options))
                name, again = str(path), replay.command
            lines = [_outcome(shrinker), *_listing(name, text, is_saved=bool(out))]
            small = replace(shrinker.result, case=result.case, instance=name, again=again)
            terminal.say(describe(_with_lines(small, lines)))
        return _with_lines(result, lines)

    return follow_up


def publish(
    shrinker: Shrinker, name: str, modes: Sequence[str], options: Options, terminal: Terminal
) -> Path:
    """Save the case so that it can go into a suite, and show the command that replays it."""
    subject, sample = shrinker.subject, shrinker.sample
    files, unchanged = {INSTANCE_FILE: sample.instance}, {}
    settings = Settings.of(subject.comparison)
    stored = settings.without("engine", "allow_scripts")
    words: list[str] = []
    if subject.sides:
        unchanged = {ENCODING_FILE: subject.sides[0].text, _SECOND_FILE: subject.sides[1].text}
        stored = Settings.given({AGAINST: _SECOND_FILE}) | stored
    else:
        files[ENCODING_FILE] = sample.encoding
        words += (word for mode in modes for word in choose(mode, subject.rewriter))
    if keys := stored.toml():
        unchanged[CASE_FILE] = "".join(f"{line}\n" for line in keys)
    folder = save(options["out"], name, files | unchanged)
    words += (settings | shared.given(options).only("timeout", "memory")).words()
    lines = [_outcome(shrinker), *(line for each in files.items() for line in _listing(*each))]
    result = replace(
        _with_lines(shrinker.result, lines),
        case=folder.name,
        instance=None,
        mode=f"{modes[0]} and {len(modes) - 1} more" if modes[1:] else modes[0],
        again=f"newground test {shlex.join(['--folder', str(folder), *words])}",
    )
    (folder / "failure.txt").write_text(f"{describe(result)}\n", encoding="utf-8")
    terminal.show(result)
    return folder


def _with_lines(result: Result, lines: list[str]) -> Result:
    before = result.explanation or []
    if result.witness and not before:
        before = [f"the answer set: {' '.join(result.witness.atoms[:_MAX_LINES])}"]
    return replace(result, explanation=[*before, *lines])


def _outcome(shrinker: Shrinker) -> str:
    if not shrinker.tried and not shrinker.is_minimal:
        return f"not shrunk: {counted(shrinker.sample.size, 'statement')}"
    line = f"shrunk from {shrinker.original.size:,} to {counted(shrinker.sample.size, 'statement')}"
    return line if shrinker.is_minimal else f"{line}; more --time may make it smaller"


def _listing(name: str, text: str, is_saved: bool = True) -> list[str]:
    lines = text.splitlines()
    if is_saved and len(lines) > _MAX_LINES:
        lines[_MAX_LINES:] = [f"% and {len(lines) - _MAX_LINES:,} more lines"]
    return [f"{name}:{'' if lines else ' empty'}", *(f"  {line}" for line in lines)]
