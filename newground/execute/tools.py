"""Run someone else's rewriter."""

import os
import shlex
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO

from newground.errors import NewgroundError, Undecided
from newground.execute.jobs import Session
from newground.processes import run_tool
from newground.reading import MAX_INPUT_MIB, decode, read
from newground.syntax.program import Program

OUTPUT_NAME = "<rewriter output>"
_TAIL_BYTES, _TAIL_LINES = 1000, 8
_SHELL_WORDS = {"|", "<", ">", "&&", "2>/dev/null"}


def split_command(command: str) -> list[str]:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise NewgroundError(f"--rewriter {command}: {error}") from None
    if not words:
        raise NewgroundError("--rewriter: the command is empty")
    return words


def gets_encoding_only(command: str | None) -> bool:
    return "{encoding}" in (command or "")


def rewrite_with(command: str, given: Program, session: Session) -> tuple[Program, str]:
    """The rewritten program, and a closing line for messages with the tool's standard error."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "encoding.lp" if gets_encoding_only(command) else "program.lp")
        path.write_text(given.text, encoding="utf-8")
        words = [
            word.replace("{encoding}", str(path)).replace("{program}", str(path))
            for word in split_command(command)
        ]
        reads_file = gets_encoding_only(command) or "{program}" in command
        # Files, not pipes: a child that the tool leaves behind would hold a pipe open.
        with (
            Path(os.devnull if reads_file else path).open("rb") as source,
            tempfile.TemporaryFile() as output,
            tempfile.TemporaryFile() as log,
        ):
            try:
                _run(words, source, output, log, session)
                output.seek(0)
                program = read(decode(output.read()), name=OUTPUT_NAME)
                if program.is_empty and not given.is_empty:
                    raise NewgroundError("the rewriter printed no program")
            except NewgroundError as error:
                raise error.followed_by(_tail(log)) from None
            return program, _tail(log)


def _run(
    words: list[str], source: IO[bytes], output: IO[bytes], log: IO[bytes], session: Session
) -> None:
    try:
        with run_tool(words, stdin=source, stdout=output, stderr=log) as process:
            while process.returncode is None:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.01)
                if max(os.fstat(f.fileno()).st_size for f in (output, log)) > MAX_INPUT_MIB << 20:
                    raise NewgroundError(
                        f"the rewriter printed more than the limit of {MAX_INPUT_MIB} MiB"
                    )
                if process.returncode is None and session.is_out_of_time:
                    cause = session.limits.out_of_time.message
                    raise Undecided(f"the rewriter did not finish: {cause}", "time")
    except OSError as error:
        raise NewgroundError(f"cannot run the rewriter {words[0]}: {error.strerror}") from None
    if process.returncode == -signal.SIGXFSZ:  # the memory limit also bounds files
        cause = session.limits.out_of_memory.message
        raise Undecided(f"the rewriter wrote too much: {cause}", "memory")
    if (code := process.returncode) != 0:
        cause = f"was killed by signal {-code}" if code < 0 else f"exited with code {code}"
        if _SHELL_WORDS.intersection(words):
            cause += "; it runs without a shell, so wrap pipes and redirections in sh -c '...'"
        raise NewgroundError(f"the rewriter {cause}")


def _tail(log: IO[bytes]) -> str:
    log.seek(max(log.seek(0, 2) - _TAIL_BYTES, 0))
    lines = log.read().decode(errors="replace").strip().splitlines()[-_TAIL_LINES:]
    return "\n".join(["", "the rewriter's standard error ends with:", *lines]) if lines else ""
