"""Write a check's two programs so that `clingo 0 --project FILE` replays it."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from newground.options import Comparison
from newground.results import Result, Side
from newground.run.folders import folder_name, prepare_folder
from newground.syntax.directives import (
    PROJECT,
    SHOW_SIGNATURE,
    SHOW_TERM,
    extend,
    parse_signature,
    show_only,
    with_constants,
    without_markers,
)
from newground.syntax.program import Program

_HEAD, _TAIL = 3000, 12_000


class Programs(NamedTuple):
    left: Program
    right: Program | None
    """None until the rewriting has succeeded."""
    comparison: Comparison
    as_shown: bool

    def excerpts(self) -> dict[Side, str]:
        sides: dict[Side, Program | None] = {"left": self.left, "right": self.right}
        return {side: _excerpt(program.text) for side, program in sides.items() if program}


def _excerpt(text: str) -> str:
    """The instance comes first and the encoding last, so the end matters most."""
    if len(text) <= _HEAD + _TAIL:
        return text
    gap = f"% ... {len(text) - _HEAD - _TAIL:,} characters left out; --keep writes them all"
    return f"{text[:_HEAD]}\n{gap}\n{text[-_TAIL:]}"


class Keeper:
    """Gives each check a folder of its own under `root`."""

    def __init__(self, root: Path) -> None:
        prepare_folder(root, "--keep")
        self._root = root
        self._taken: set[Path] = set()

    def keep(self, programs: Programs, result: Result) -> Result:
        """The result with its `files`. If they cannot be written, it has a warning instead."""
        parts = map(folder_name, filter(None, (result.case, result.instance, result.mode)))
        folder = first = self._root.joinpath(*parts)
        for number in range(2, len(self._taken) + 3):
            if folder not in self._taken:
                break
            folder = first.with_name(f"{first.name}-{number}")
        self._taken.add(folder)
        files: dict[Side, str] = {}
        sides: dict[Side, Program | None] = {"left": programs.left, "right": programs.right}
        for side, program in sides.items():
            if program is not None:
                path = folder / f"{side}.{'aspif' if program.is_aspif else 'lp'}"
                try:
                    folder.mkdir(parents=True, exist_ok=True)
                    text = _replayable(program, programs, result.projection)
                    path.write_text(text, encoding="utf-8", errors="surrogateescape")
                except OSError as error:
                    warning = f"{path}: cannot write: {error.strerror}"
                    return replace(result, warnings=[warning, *(result.warnings or ())])
                files[side] = str(path)
        return replace(result, files=files)


def _replayable(program: Program, programs: Programs, projection: list[str] | None) -> str:
    if program.is_aspif:
        return program.text
    program = with_constants(without_markers(program), programs.comparison.constants).replace(
        PROJECT
    )
    if programs.as_shown or projection is None:
        return program.text
    shown = list(map(parse_signature, projection))
    directives = show_only(shown)
    if any(signature.name.startswith("_") for signature in shown):  # plain --project skips these
        directives += "".join(f"#project {signature}.\n" for signature in shown)
    return extend(program.replace(SHOW_SIGNATURE).replace(SHOW_TERM), directives).text
