import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

import click

from newground import options
from newground.cli.options import PATH, grounding_options
from newground.errors import NewgroundError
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
def command(
    files: tuple[Path, ...],
    output: str,
    no_show: bool,
    explain: bool,
    constants: tuple[str, ...],
    parts: tuple[str, ...],
    allow_scripts: bool,
    **strategy: str,
) -> None:
    """Rewrite a program so that it grounds smaller, and print it.

    Give the instance too; - reads standard input. The rules under `#program rules.` are rewritten.
    With no such marker, the rules that gain from decoupling are chosen. Solve the output with
    `clingo 0 --project`.
    """
    if Path("-") in files and sys.stdin is None:
        raise NewgroundError("-: standard input is closed")
    _continue_in_child()
    from newground.report.terminal import Terminal
    from newground.rewriting import Rewriter
    from newground.syntax.directives import with_constants
    from newground.syntax.lexing import TOO_DEEP
    from newground.syntax.reading import read, read_stream

    sources = (
        read_stream(sys.stdin.buffer, "<stdin>") if file == Path("-") else file for file in files
    )
    program = with_constants(read(*sources), constants)
    will_ground = output == "aspif" or strategy["grounding"] == options.FULLY
    try:
        rewriter = Rewriter(program, parts, allow_scripts, will_ground)
        rewriting = rewriter.rewrite(Strategy(**strategy), show=not no_show)
        notes = [*program.warnings, *(f"{k.location}: {k.reason}" for k in rewriting.kept)]
        for note in [*notes, *(rewriting.choices if explain else ())]:
            Terminal(None).say(note, sys.stderr)
        if output == "aspif":
            rewriter.write_aspif(rewriting, sys.stdout.buffer)
        else:
            sys.stdout.buffer.write(rewriter.text(rewriting).encode())
        sys.stdout.flush()
    except BrokenPipeError:
        pass  # the reader has seen enough
    except RecursionError:
        raise NewgroundError(f"{program.name}: {TOO_DEEP}") from None
    sys.stderr.flush()
    os._exit(0)  # freeing a large ground program takes a while


def _continue_in_child() -> None:
    """Grounding ignores Ctrl-C, and clingo can crash; a parent that only waits can report both."""
    lifeline, held = os.pipe()
    if (child := os.fork()) == 0:
        os.close(held)
        threading.Thread(target=_end_with_parent, args=(lifeline,), daemon=True).start()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
        return
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if code < 0:
        raise NewgroundError(
            f"clingo crashed or was killed (signal {-code}, {signal.strsignal(-code)})"
        )
    os._exit(code)


def _end_with_parent(lifeline: int) -> None:
    """The pipe closes when the parent ends, however it ends."""
    os.read(lifeline, 1)
    os._exit(2)
