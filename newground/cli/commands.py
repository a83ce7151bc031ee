"""The subcommands. Each is a module that is imported only when it runs."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

from newground import __version__
from newground.cli.exits import failures_as_exits

_COMMANDS = (
    "check",
    "test",
    "rewrite",
    "search",
    "prove",
    "shrink",
    "fuzz",
    "mutate",
    "profile",
    "report",
    "completion",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        if cmd_name == "completion":
            return completion
        command: click.Command = import_module(f"newground.cli.{cmd_name}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with failures_as_exits():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with failures_as_exits():
            return super().invoke(ctx)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="newground")
def newground() -> None:
    """Check that a changed answer set program still has the same answer sets.

    Exit codes: 0 passed, 1 different, 2 error, 3 undecided (a limit was reached).

    To begin: newground check OLD.lp NEW.lp INSTANCE.lp
    """


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print a script that completes commands, options and modes.

    \b
    bash, zsh:  eval "$(newground completion bash)"
    fish:       newground completion fish | source
    """
    from click.shell_completion import get_completion_class

    kind = get_completion_class(shell)
    assert kind is not None
    print(kind(newground, {}, "newground", "_NEWGROUND_COMPLETE").source())


def run(arguments: Sequence[str] | None) -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed, as by `>&-`
            setattr(sys, name, open(os.devnull, "w"))  # noqa: PTH123, SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, signal.default_int_handler)
    newground.main(arguments, prog_name="newground")
