"""Find and change directives in a program's text, without parsing its rules."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from newground.errors import NewgroundError
from newground.syntax.program import GENERATED, NAME, Program, concatenate, from_text, join

_UNTIL_PERIOD = r"(?:[^.]|\.\.)*+\."
_PREDICATE = rf"(-?)\s*({NAME})\s*/\s*(\d+)"
_SHOWN_PREDICATE = rf"\s*(?:{_PREDICATE}\s*)?\.(?!\.)"

MARKER = re.compile(r"#program\s+(rules|facts)\s*(?:\(\s*\)\s*)?\.")
PART = re.compile(rf"#program\s+({NAME})\s*(?:\(([^().]*)\)\s*)?\.")
SHOW_SIGNATURE = re.compile(f"#show{_SHOWN_PREDICATE}")
SHOW_TERM = re.compile(rf"#show\b(?!{_SHOWN_PREDICATE}){_UNTIL_PERIOD}")
PROJECT = re.compile(rf"#project\b{_UNTIL_PERIOD}")
CONSTANT = re.compile(rf"#const\b{_UNTIL_PERIOD}(?:\s*\[\s*\w+\s*\])?")
STATEMENT = re.compile(rf"\s*(?:\[[^\]]*\])?({_UNTIL_PERIOD})")
SCRIPT = re.compile(r"#script\s*\.")
_NO_RULE = re.compile(
    rf"{SHOW_SIGNATURE.pattern}|{SCRIPT.pattern}|#(?:const|defined)\b{_UNTIL_PERIOD}|\[\w+\]"
)
_RULES = from_text("#program rules.")


class Signature(NamedTuple):
    """A predicate. The name of a classically negated one starts with a minus."""

    name: str
    arity: int

    def __str__(self) -> str:
        return f"{self.name}/{self.arity}"


def parse_signature(text: str) -> Signature:
    match = re.fullmatch(_PREDICATE, text.strip(), re.ASCII)
    if match is None or match[2] == "not":
        raise NewgroundError(f"{text!r} is not a predicate; write NAME/ARITY, such as p/2 or -q/1")
    return Signature(match[1] + match[2], int(match[3]))


def shown_signatures(program: Program) -> list[Signature] | None:
    """The predicates that `#show` lists; None if clingo shows them all."""
    matches = list(SHOW_SIGNATURE.finditer(program.code))
    if not matches:
        return None
    return sorted({Signature(m[1] + m[2], int(m[3])) for m in matches if m[2]})


def show_only(signatures: Iterable[Signature]) -> str:
    """Statements that show these predicates and hide all others."""
    return "".join(f"#show {signature}.\n" for signature in signatures) or "#show.\n"


def has_marker(program: Program) -> bool:
    return any(match[1] == "rules" for match in MARKER.finditer(program.code))


def without_markers(program: Program) -> Program:
    """To a solver, the markers mean `base`."""
    return program.replace(MARKER, "#program base.")


def mark(encoding: Program) -> Program:
    """Mark the whole encoding for rewriting, unless it says itself which rules it means."""
    return (
        encoding if has_marker(encoding) or encoding.is_aspif else concatenate([_RULES, encoding])
    )


def other_parts(program: Program) -> Iterator[tuple[Signature, int]]:
    """The parts that have rules and that clingo does not ground by itself, with their offsets."""
    headers = list(PART.finditer(program.code))
    for header, following in zip(headers, [*headers[1:], None], strict=False):
        part = part_of(header)
        if part != ("base", 0):
            body = program.code[header.end() : following.start() if following else None]
            if _NO_RULE.sub("", body).strip():
                yield part, header.start()


def part_of(header: re.Match[str]) -> Signature:
    if MARKER.fullmatch(header[0]):
        return Signature("base", 0)
    return Signature(header[1], len(parameters_of(header)))


def parameters_of(header: re.Match[str]) -> list[str]:
    return re.findall(NAME, header[2] or "")


def parameters(program: Program) -> dict[Signature, list[str]]:
    """Those of each part."""
    return {part_of(header): parameters_of(header) for header in PART.finditer(program.code)}


def with_constants(program: Program, constants: Iterable[str], define: bool = True) -> Program:
    """Write each `NAME=VALUE` into the text in place of the program's own definition.

    The result needs no `-c`, so it means the same to every tool. With `define` off, the
    program's definitions are only removed.
    """
    if program.is_aspif:
        return program
    values = {}
    for constant in constants:
        match = re.fullmatch(rf"\s*({NAME})\s*=([^\n]+)", constant, re.ASCII)
        if match is None or "." in from_text(match[2], f"-c {constant}").code:
            raise NewgroundError(
                f"-c {constant}: write NAME=VALUE, with a lower-case name and one term"
            )
        values[match[1]] = match[2]
    definitions = []
    for name, value in values.items():
        program = program.replace(rf"#const\s+{name}\s*={_UNTIL_PERIOD}(?:\s*\[\s*\w+\s*\])?")
        definitions.append(from_text(f"#const {name}={value}.", f"-c {name}={value}"))
    return join(*definitions, program) if define else program


def extend(program: Program, text: str) -> Program:
    """The program followed by generated statements, in the base part."""
    return join(program, from_text(text, GENERATED))
