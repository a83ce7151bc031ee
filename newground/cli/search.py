import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

import click

from newground.cli import options as shared
from newground.cli.options import PATH, Options, option
from newground.cli.running import Reports, report_options
from newground.explore.search.problem import Problem
from newground.explore.search.reading import read_problem, real_instances
from newground.explore.search.stages import Exploration
from newground.explore.search.verdicts import coverage
from newground.phrases import as_word
from newground.report.terminal import Terminal
from newground.results import INTERRUPTED, Result, exit_code
from newground.suite.outputs import STANDARD_OUTPUT, Guard, stamped, write_report
from newground.suite.plans import plan_comparison
from newground.suite.settings import Settings

_INSTANCES = "Instances"
instance_options = shared.together(
    click.argument("left", type=PATH),
    click.argument("right", type=PATH),
    shared.side_options,
    option("--out FILE", "Write what tells the programs apart here, for `check`.", type=PATH),
    option(
        "--input inputs p/2,...",
        "The predicates of an instance.  [default: those in no rule head]",
        _INSTANCES,
        multiple=True,
    ),
    option(
        "--guide FILE.ug",
        "Take the inputs and outputs from a user guide of anthem.",
        _INSTANCES,
        type=PATH,
    ),
    option(
        "--assume FILE",
        "Constraints that a valid instance meets, and rules for helpers or for its facts.",
        _INSTANCES,
        multiple=True,
        type=PATH,
    ),
    option(
        "--like INSTANCE",
        "A file or folder of real instances. What they all have in common is assumed.",
        _INSTANCES,
        multiple=True,
        type=PATH,
    ),
    option(
        "--max-size N",
        "Search instances with up to so many integers of each sort.  "
        "[default: 5, or enough to pass the bounds of counts]",
        _INSTANCES,
        type=click.IntRange(0),
    ),
    option("--value values TERM", "Also search with this value.", _INSTANCES, multiple=True),
    shared.comparison_options,
    shared.limit_options("Limit for the whole command.  [default: 60]"),
    report_options,
    shared.cluster_options,
)


@click.command("search", cls=shared.Command, hint="name real instances with --like")
@instance_options
def command(left: Path, right: Path, **options: Any) -> None:
    """Find the smallest instance on which two programs differ.

    All sets of facts over the input predicates are covered at once, on a domain that grows. Each
    argument gets the integers from 1 to the size, and the values that the rules hold it against.
    If the instance found is one that the programs were never meant for, exclude its like with
    --assume or --like.
    """
    explore_and_exit(left, right, options, Exploration.search)


def explore_and_exit(
    left: Path, right: Path, options: Options, explore: Callable[[Exploration], Result]
) -> NoReturn:
    (batch,) = plan_comparison(left, right, (), shared.given(options))
    out, like = options["out"], real_instances(options["like"])

    def files(with_includes: bool) -> Iterator[str]:
        yield from batch.files(with_includes)
        yield from map(str, filter(None, [options["guide"], *options["assume"], *like]))

    guard = Guard(files)
    reports = Reports(options, guard)
    if out:
        guard.require_writable(out)
    pair, settings = batch.read(), batch.settings
    problem, warnings = read_problem(
        Problem(
            pair.left,
            pair.right,
            settings.comparison(),
            max_size=options["max_size"],
            values=options["values"],
            strong=options.get("strong", False),
        ),
        options["inputs"],
        options["guide"],
        options["assume"],
        like,
        keeps_project=bool(options["project"]),
    )
    terminal = Terminal(1, sys.stderr if out == STANDARD_OUTPUT else reports.text_stream)
    result, pool = None, shared.open_pool(options)
    exploration = Exploration(problem, pool, settings.limits(shared.limits_of(options)))
    with suppress(KeyboardInterrupt), terminal, pool:
        pool.on_event = terminal.show_stage
        result = explore(exploration)
    if result is None:
        terminal.say(f"interrupted; {coverage(problem, exploration.finding)}", sys.stderr)
        sys.exit(INTERRUPTED)
    result = replace(result, case=batch.case, settings=settings.from_files() or None)
    result = result.with_warnings(warnings)
    if out and result.counterexample is not None:
        is_file = out != STANDARD_OUTPUT
        write_report(out, [stamped(result.counterexample) if is_file else result.counterexample])
        if is_file:
            same = shared.given(options) | Settings.given({"project": problem.comparison.project})
            words = [*map(as_word, (left, right, out)), *same.words()]
            result = replace(
                result, instance=str(out), again=f"newground check {shlex.join(words)}"
            )
    terminal.show(result, even_if_passed=True)
    reports.write([result], True, terminal)
    sys.exit(exit_code([result.verdict]))
