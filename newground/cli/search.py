import shlex
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from newground.checking.pitfalls import read_pair
from newground.cli import options as shared
from newground.cli.options import PATH, limits_of, option
from newground.errors import NewgroundError
from newground.execute.pool import Pool
from newground.explore.search import Finding, Problem, confirm, grow, read_guide
from newground.explore.search.problem import as_text
from newground.explore.search.verdicts import coverage, with_instance, without_instance
from newground.phrases import as_word
from newground.reading import read
from newground.report.terminal import Terminal
from newground.results import INTERRUPTED, exit_code
from newground.revisions import file_named
from newground.solver.parsing import parse_signature
from newground.suite.outputs import STANDARD_OUTPUT, Guard, stamped, write_report
from newground.suite.settings import Settings, project_settings


@click.command("search", cls=shared.Command)
@click.argument("left", type=PATH)
@click.argument("right", type=PATH)
@option("--input inputs p/2,...", "The predicates of an instance.", multiple=True)
@option("--guide FILE.ug", "Take the inputs and outputs from a user guide of anthem.", type=PATH)
@option(
    "--assume FILE",
    "Constraints, and their helper rules, that a valid instance meets.",
    multiple=True,
    type=PATH,
)
@option(
    "--max-size N",
    "The most integers that an instance may use.",
    type=click.IntRange(0),
    default=5,
    show_default=True,
)
@option("--value values TERM", "Add this term to the domain.", multiple=True)
@option("--out FILE", "Write the instance here, for `check`.", type=PATH)
@shared.side_options
@shared.comparison_options
@shared.limit_options("Limit for the whole search.  [default: 60]")
def command(left: Path, right: Path, out: Path | None, **options: Any) -> None:
    """Find the smallest instance on which two programs differ.

    All sets of facts over the input predicates are covered at once, on a domain that grows. It has
    the integers from 1 to its size, and the values that the programs mention; --value adds
    others. If the instance found is one that the programs were never meant for, exclude its like
    with --assume.
    """
    settings = project_settings() | shared.given(options)
    problem, warnings = _problem(left, right, settings, options)
    if out:
        programs = filter(None, (problem.left, problem.right, problem.assumptions))
        files = [str(options["guide"]), *(f.identity for each in programs for f in each.files)]
        Guard(lambda _: files).require_writable(out)
    limits = settings.limits(limits_of(options))
    finding, result = Finding(), None
    stream = sys.stderr if out == STANDARD_OUTPUT else sys.stdout
    terminal = Terminal(len(problem.sizes), stream, "sizes")
    for warning in warnings:
        terminal.say(f"warning: {warning}", sys.stderr)
    with suppress(KeyboardInterrupt), terminal, Pool(1, may_fork=True) as pool:
        for finding in grow(problem, pool, limits):
            terminal.advance(not finding.is_final)
        if finding.instance is None:
            result = without_instance(problem, finding)
        else:
            result = with_instance(confirm(problem, finding.instance, pool, limits), finding)
    if result is None:
        terminal.say(f"interrupted; {coverage(problem, finding)}", sys.stderr)
        sys.exit(INTERRUPTED)
    result = replace(
        result,
        case=f"{left} vs {right}",
        warnings=list(finding.warnings),
        settings=settings.from_files(),
    )
    is_saved = out not in (None, STANDARD_OUTPUT) and finding.instance is not None
    if is_saved:
        words = (
            shared.given(options) | Settings.given({"project": problem.comparison.project})
        ).words()
        again = f"newground check {shlex.join([*map(as_word, (left, right, out)), *words])}"
        result = replace(result, instance=str(out), again=again)
    terminal.show(result, even_if_passed=True)
    if out and finding.instance is not None:
        write_report(
            out, [stamped(as_text(finding.instance)) if is_saved else as_text(finding.instance)]
        )
    sys.exit(exit_code([result.verdict]))


def _problem(
    left: Path, right: Path, settings: Settings, options: dict[str, Any]
) -> tuple[Problem, list[str]]:
    if not options["inputs"] and not options["guide"]:
        raise click.UsageError(
            "name the predicates of an instance's facts with --input or --guide, "
            "as in --input node/1,edge/2"
        )
    sides = (
        [file_named(p) for p in (side, *options[key])]
        for side, key in ((left, "left_with"), (right, "right_with"))
    )
    programs = read_pair(
        next(sides), next(sides), common=options["with"], timeout=settings.limits().seconds
    )[:2]
    assumptions = read(*options["assume"]) if options["assume"] else None
    warnings: list[str] = []
    for program in filter(None, (*programs, assumptions)):
        if program.is_aspif:
            raise NewgroundError(f"{program.name}: aspif is already ground and takes no instance")
        warnings += program.warnings
    comparison = settings.comparison()
    inputs = [parse_signature(each) for value in options["inputs"] for each in value.split(",")]
    if path := options["guide"]:
        guide = read_guide(path, comparison.constants, programs)
        if not (guide.inputs or guide.outputs or inputs):
            raise NewgroundError(f"{path}: no line like `input: p/2.` or `output: q/1.`")
        inputs += guide.inputs
        warnings += guide.warnings
        if guide.outputs and options["project"]:
            warnings.append(f"{path}: not honoured: the outputs, since --project is given")
        elif guide.outputs:
            comparison = replace(comparison, project=tuple(map(str, guide.outputs)))
    problem = Problem(
        *programs,
        tuple(dict.fromkeys(inputs)),
        comparison,
        options["max_size"],
        assumptions,
        options["values"],
        (str(left), str(right)),
    )
    return problem, warnings
