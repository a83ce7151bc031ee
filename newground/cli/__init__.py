"""The `newground` command. It imports little here, where Ctrl-C would print a traceback."""

import sys
from collections.abc import Sequence


def main(arguments: Sequence[str] | None = None) -> None:
    try:
        from newground.cli.commands import run

        run(arguments)
    except KeyboardInterrupt:
        sys.exit(130)
