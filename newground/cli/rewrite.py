import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from newground import options
from newground.cli.options import PATH, grounding_options
from newground.errors import NewgroundError
from newground.forks import Copy
from newground.options import Strategy

_DEFAULT = Strategy()


def _choice(
    flag: str, name: str, choices: Sequence[str], default: str, text: str
) -> Callable[..., Callable[..., None]]:
    kind = click.Choice(choices, case_sensitive=False)
    text = f"{text} One of {', '.join(choices)}.  [default: {default}]"
    return click.option(
        flag, name, type=kind, default=default, metavar=flag.split("-")[-1].upper(), help=text
    )


@click.command("rewrite")
@click.argument("files", nargs=-1, required=True, type=PATH, metavar="FILE...")
@_choice(
    "--mode",
    "grounding",
    (options.NO_GROUND, options.PARTLY, options.FULLY),
    _DEFAULT.grounding,
    "Rewrite aggregates only, also decouple, or also ground.",
)
@_choice(
    "--aggregate-strategy",
    "aggregates",
    options.AGGREGATE_STRATEGIES,
    _DEFAULT.aggregates,
    "What becomes of an aggregate.",
)
@_choice(
    "--cyclic-strategy",
    "cycles",
    options.CYCLIC_STRATEGIES,
    _DEFAULT.cycles,
    "How to treat a rule on a positive cycle.",
)
@_choice(
    "--foundedness-strategy",
    "foundedness",
    options.FOUNDEDNESS_STRATEGIES,
    _DEFAULT.foundedness,
    "How to check that a derived atom has a reason.",
)
@_choice(
    "--output", "output", ("text", "aspif"), "text", "Text, or the ground program for a solver."
)
@click.option(
    "--no-show", is_flag=True, help="Add no #show statements, so that helper atoms are shown too."
)
@click.option(
    "--explain",
    is_flag=True,
    help="With no marker, say on standard error why each rule was or was not decoupled.",
)
@grounding_options
def command(files: tuple[Path, ...], **settings: Any) -> None:
    """Rewrite a program so that it grounds smaller, and print it.

    Give the instance too; - reads standard input. The rules under `#program rules.` are rewritten.
    With no such marker, the rules that gain from decoupling are chosen. Solve the output with
    `clingo 0 --project --eq=0`.
    """
    if Path("-") in files and sys.stdin is None:
        raise NewgroundError("-: standard input is closed")
    Copy(lambda: _rewrite(files, settings)).result()


def _rewrite(files: Sequence[Path], settings: dict[str, Any]) -> None:
    from newground.report.terminal import Terminal
    from newground.rewriting import Rewriter
    from newground.syntax.directives import with_constants
    from newground.syntax.lexing import refusing_deep_terms
    from newground.syntax.reading import read, read_stream

    sources = (
        read_stream(sys.stdin.buffer, "<stdin>") if file == Path("-") else file for file in files
    )
    program = with_constants(read(*sources), settings["constants"])
    strategy = Strategy(*(settings[name] for name in Strategy._fields))
    is_aspif = settings["output"] == "aspif"
    will_ground = is_aspif or strategy.grounding == options.FULLY
    with suppress(BrokenPipeError), refusing_deep_terms(program.name):  # a reader may leave early
        rewriter = Rewriter(program, settings["parts"], settings["allow_scripts"], will_ground)
        if is_aspif:
            rewriter.anticipate_aspif(strategy, show=not settings["no_show"])
        rewriting = rewriter.rewrite(strategy, show=not settings["no_show"])
        notes = [*program.warnings, *(f"{k.location}: {k.reason}" for k in rewriting.kept)]
        for note in [*notes, *(rewriting.choices if settings["explain"] else ())]:
            Terminal(None).say(note, sys.stderr)
        if is_aspif:
            rewriter.write_aspif(rewriting, sys.stdout.buffer)
        else:
            sys.stdout.buffer.write(rewriter.standalone_text(rewriting).encode())
        sys.stdout.flush()
