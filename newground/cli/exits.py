"""The exit code of each failure. click and Python would exit 1, which here means `different`."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

import click

from newground.errors import NewgroundError


@contextmanager
def failures_as_exits() -> Iterator[None]:
    try:
        yield
        sys.stdout.flush()
    except click.exceptions.Exit:
        raise
    except click.ClickException as error:
        with suppress(OSError):
            error.show()
        _exit(2)
    except (KeyboardInterrupt, click.Abort):
        _fail("interrupted", 130)
    except BrokenPipeError:
        _exit(128 + signal.SIGPIPE)
    except MemoryError:
        _fail("out of memory, or of room for temporary files", 3)
    except (NewgroundError, OSError) as error:
        _fail(f"error: {error}", 2)
    except Exception:
        import traceback

        _fail(f"error: a fault in newground; please report it\n{traceback.format_exc()}", 2)


def ignore_interrupts() -> None:
    """From here on, so that a second Ctrl-C cannot cost the results."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)


def _fail(message: str, code: int) -> NoReturn:
    from newground.report.text import for_terminal

    with suppress(OSError):
        print(for_terminal(message), file=sys.stderr)
    _exit(code)


def _exit(code: int) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            from newground.processes import discard

            discard(stream)
    sys.exit(code)
