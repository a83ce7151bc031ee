import shlex
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from newground.cli import options as shared
from newground.cli.workers import limits_of, memory_option, timeout_option
from newground.errors import NewgroundError
from newground.explore.search import Finding, Problem, confirm, grow, read_guide
from newground.explore.search.problem import as_text
from newground.explore.search.verdicts import coverage, with_instance, without_instance
from newground.report.files import STANDARD_OUTPUT, check_writable, write_report
from newground.report.terminal import Terminal
from newground.results import INTERRUPTED, exit_code
from newground.run.pool import Pool
from newground.run.settings import project_settings
from newground.syntax.directives import parse_signature
from newground.syntax.reading import read


@click.command("search")
@click.argument("left", type=shared.PATH)
@click.argument("right", type=shared.PATH)
@click.option(
    "--input", "inputs", multiple=True, metavar="p/2,...", help="The predicates of an instance."
)
@click.option(
    "--guide",
    type=shared.PATH,
    metavar="FILE.ug",
    help="Take the inputs and outputs from a user guide of anthem.",
)
@click.option(
    "--assume",
    multiple=True,
    type=shared.PATH,
    metavar="FILE",
    help="Constraints, and their helper rules, that a valid instance meets.",
)
@click.option(
    "--max-size",
    type=click.IntRange(0),
    default=5,
    show_default=True,
    metavar="N",
    help="The most integers that an instance may use.",
)
@click.option(
    "--value", "values", multiple=True, metavar="TERM", help="Add this term to the domain."
)
@click.option(
    "--out", type=shared.PATH, metavar="FILE", help="Write the instance here, for `check`."
)
@shared.comparison_options
@timeout_option("Limit for the whole search.  [default: 60]")
@memory_option
def command(left: Path, right: Path, out: Path | None, **options: Any) -> None:
    """Find the smallest instance on which two programs differ.

    All sets of facts over the input predicates are covered at once, on a domain that grows. It has
    the integers from 1 to its size, and the values that the programs mention; --value adds
    others. If the instance found is one that the programs were never meant for, exclude its like
    with --assume.
    """
    if out:
        _check_out(out, [left, right, options["guide"], *options["assume"]])
    problem, warnings = _problem(left, right, options)
    limits = limits_of({**options, "jobs": 1})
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
    result = replace(result, case=f"{left} vs {right}", warnings=list(finding.warnings))
    is_saved = out not in (None, STANDARD_OUTPUT) and finding.instance is not None
    if is_saved:
        words = shared.repeated({**options, "project": problem.comparison.project or ()})
        again = f"newground check {shlex.join([*problem.names, str(out), *words])}"
        result = replace(result, instance=str(out), again=again)
    terminal.show(result, even_if_passed=True)
    if out and finding.instance is not None:
        write_report(out, [as_text(finding.instance)])
    sys.exit(exit_code([result.verdict]))


def _check_out(out: Path, sources: list[Path | None]) -> None:
    if out.resolve() in {source.resolve() for source in sources if source}:
        raise NewgroundError(f"--out {out}: the search reads this file; choose another")
    check_writable(out)


def _problem(left: Path, right: Path, options: dict[str, Any]) -> tuple[Problem, list[str]]:
    if not options["inputs"] and not options["guide"]:
        raise click.UsageError(
            "name the predicates of an instance's facts with --input or --guide, "
            "as in --input node/1,edge/2"
        )
    programs = read(left), read(right)
    assumptions = read(*options["assume"]) if options["assume"] else None
    warnings: list[str] = []
    for program in filter(None, (*programs, assumptions)):
        if program.is_aspif:
            raise NewgroundError(f"{program.name}: aspif is already ground and takes no instance")
        warnings += program.warnings
    given = shared.comparison_of(options)
    comparison = project_settings().fill(given)
    inputs = [parse_signature(each) for value in options["inputs"] for each in value.split(",")]
    if path := options["guide"]:
        guide = read_guide(path, comparison.constants, programs)
        if not (guide.inputs or guide.outputs or inputs):
            raise NewgroundError(f"{path}: no line like `input: p/2.` or `output: q/1.`")
        inputs += guide.inputs
        warnings += guide.warnings
        if guide.outputs and given.project:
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
