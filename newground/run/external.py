"""Run someone else's rewriter."""

import os
import shlex
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from newground.errors import NewgroundError, Undecided
from newground.run import worker
from newground.run.checks import Tool
from newground.syntax.directives import with_constants
from newground.syntax.program import Program, join
from newground.syntax.reading import MAX_INPUT_MIB, read_stream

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


def run_tool(tool: Tool, constants: Sequence[str]) -> tuple[Program, str]:
    """The rewritten program, and a closing line for messages with the tool's standard error."""
    gets_encoding_only = "{encoding}" in tool.command
    given = tool.encoding if gets_encoding_only else join(tool.instance, tool.encoding)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "encoding.lp" if gets_encoding_only else "program.lp")
        path.write_text(with_constants(given, constants).text, encoding="utf-8")
        words = [
            word.replace("{encoding}", str(path)).replace("{program}", str(path))
            for word in split_command(tool.command)
        ]
        reads_file = gets_encoding_only or "{program}" in tool.command
        # Files, not pipes: a child that the tool leaves behind would hold a pipe open.
        with (
            Path(os.devnull if reads_file else path).open("rb") as source,
            tempfile.TemporaryFile() as output,
            tempfile.TemporaryFile() as log,
        ):
            try:
                _run(words, source, output, log)
                output.seek(0)
                program = read_stream(output, OUTPUT_NAME)
                if not (program.is_aspif or program.code.strip()) and given.code.strip():
                    raise NewgroundError("the rewriter printed no program")
                return join(tool.instance, program) if gets_encoding_only else program, _tail(log)
            except NewgroundError as error:
                raise type(error)(f"{error}{_tail(log)}") from None


def _run(words: list[str], source: IO[bytes], output: IO[bytes], log: IO[bytes]) -> None:
    with worker.spawned(words, stdin=source, stdout=output, stderr=log) as process:
        while process.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.01)
            if max(os.fstat(file.fileno()).st_size for file in (output, log)) > MAX_INPUT_MIB << 20:
                raise NewgroundError(
                    f"the rewriter printed more than the limit of {MAX_INPUT_MIB} MiB"
                )
            if process.returncode is None and worker.is_out_of_time():
                raise Undecided(f"the rewriter did not finish: {worker.limits().out_of_time}")
    if process.returncode == -signal.SIGXFSZ:  # the memory limit also bounds files
        raise Undecided(f"the rewriter wrote too much: {worker.limits().out_of_memory}")
    if (code := process.returncode) != 0:
        cause = f"was killed by signal {-code}" if code < 0 else f"exited with code {code}"
        if _SHELL_WORDS.intersection(words):
            cause += "; it runs without a shell, so wrap pipes and redirections in sh -c '...'"
        raise NewgroundError(f"the rewriter {cause}")


def _tail(log: IO[bytes]) -> str:
    log.seek(max(log.seek(0, 2) - _TAIL_BYTES, 0))
    lines = log.read().decode(errors="replace").strip().splitlines()[-_TAIL_LINES:]
    return "".join(
        f"\n{line}" for line in ["the rewriter's standard error ends with:", *lines]
    ) * bool(lines)
