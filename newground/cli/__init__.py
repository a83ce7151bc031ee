"""The `newground` command. Each subcommand is a module that is imported only when it runs."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

import click

from newground import __version__
from newground.errors import NewgroundError

_COMMANDS = (
    "check",
    "test",
    "rewrite",
    "search",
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
        command: click.Command = import_module(f"newground.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        """click and Python both exit 1 on a failure, which here would mean `different`."""
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except (KeyboardInterrupt, click.Abort):
            _fail("interrupted", 130)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(128 + signal.SIGPIPE)
        except MemoryError:
            _fail("out of memory, or of room for temporary files", 3)
        except (NewgroundError, OSError) as error:
            _fail(f"error: {error}", 2)
        except Exception:
            import traceback

            _fail(f"error: a fault in newground; please report it\n{traceback.format_exc()}", 2)


def _fail(message: str, code: int) -> NoReturn:
    from newground.report.text import for_terminal

    print(for_terminal(message), file=sys.stderr)
    sys.exit(code)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="newground")
def newground() -> None:
    """Check that a changed answer set program still has the same answer sets.

    Exit codes: 0 equivalent, 1 different, 2 error, 3 undecided (a limit was reached).
    """


def main(arguments: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    newground.main(arguments, prog_name="newground")
