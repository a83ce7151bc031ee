import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import click

from newground import options
from newground.cli.options import PATH, Command, F, Options, grounding_options, one_of, option
from newground.errors import NewgroundError, refusing_deep_terms
from newground.options import Strategy
from newground.processes import call_in_process
from newground.reading import decode, read, read_bytes
from newground.report.terminal import Terminal
from newground.revisions import file_named
from newground.solver.parsing import with_constants
from newground.syntax.program import Program

_DEFAULT = Strategy()


def _choice(names: str, choices: Sequence[str], default: str, text: str) -> Callable[[F], F]:
    text = f"{text} One of {', '.join(choices)}.  [default: {default}]"
    return option(names, text, type=one_of(choices), default=default)


@click.command("rewrite", cls=Command)
@click.argument("files", nargs=-1, required=True, type=PATH, metavar="FILE...")
@_choice(
    "--mode grounding MODE",
    (options.NO_GROUND, options.PARTLY, options.FULLY),
    _DEFAULT.grounding,
    "Rewrite aggregates only, also decouple, or also ground.",
)
@_choice(
    "--aggregate-strategy aggregates STRATEGY",
    options.AGGREGATE_STRATEGIES,
    _DEFAULT.aggregates,
    "What becomes of an aggregate.",
)
@_choice(
    "--cyclic-strategy cycles STRATEGY",
    options.CYCLIC_STRATEGIES,
    _DEFAULT.cycles,
    "How to treat a rule on a positive cycle.",
)
@_choice(
    "--foundedness-strategy foundedness STRATEGY",
    options.FOUNDEDNESS_STRATEGIES,
    _DEFAULT.foundedness,
    "How to check that a derived atom has a reason.",
)
@_choice("--output OUTPUT", ("text", "aspif"), "text", "Text, or the ground program for a solver.")
@option("--no-show", "Add no #show statements, so that helper atoms are shown too.")
@option("--explain", "With no marker, say on standard error why each rule was decoupled or not.")
@grounding_options
def command(files: tuple[Path, ...], **settings: Any) -> None:
    """Rewrite a program so that it grounds smaller, and print it.

    Give the instance too; - reads standard input. The rules under `#program rules.` are rewritten.
    With no such marker, the rules that gain from decoupling are chosen. Solve the output with
    `clingo 0 --project --eq=0`.
    """
    if Path("-") in files and sys.stdin is None:
        raise NewgroundError("-: standard input is closed")
    sources = (
        decode(read_bytes(sys.stdin.buffer, "<stdin>")) if file == Path("-") else file_named(file)
        for file in files
    )
    program = with_constants(read(*sources, name="<stdin>"), settings["constants"])
    # Grounding ignores Ctrl-C, and may crash.
    output = os.dup(sys.stdout.fileno())
    notes = call_in_process(partial(_rewrite, program, settings, output), shared=[output])
    for note in notes:
        Terminal(None).say(note, sys.stderr)


def _rewrite(program: Program, settings: Options, descriptor: int) -> list[str]:
    from newground.rewriting import Rewriter

    strategy = Strategy(*(settings[name] for name in Strategy._fields))
    with refusing_deep_terms(program.name):
        rewriter = Rewriter(program, settings["parts"], settings["allow_scripts"])
        rewriting = rewriter.rewrite(strategy, show=not settings["no_show"])
        is_aspif = settings["output"] == "aspif"
        pieces = rewriter.aspif(rewriting) if is_aspif else [rewriter.text(rewriting).encode()]
    with suppress(BrokenPipeError), os.fdopen(descriptor, "wb") as output:  # a reader may leave
        output.writelines(pieces)
    kept = (f"{each.location}: {each.reason}" for each in rewriting.kept)
    return [*program.warnings, *kept, *(rewriting.choices if settings["explain"] else ())]
