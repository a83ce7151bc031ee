"""Tell code from comments and strings, and refuse text that would crash or mislead clingo."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate

from newground.errors import NewgroundError

MAX_TERM_DEPTH = 1000

_TOKEN = re.compile(
    r'"(?:(?:[^\\"\n]|\\[\\"n])*+")?|%\*|%[^\n]*|#![^\n]*|#script(?:\s*\(\s*\w+\s*\).*?#end\s*\.)?',
    re.S,
)
_UNFINISHED = {
    '"': r"this string is not closed on its line, or has an escape other than \n, \\ and \"",
    "#script": "a script must start with #script (python) and end with #end.",
}
# Block comments nest, and a line comment inside one hides a closing mark.
_IN_BLOCK = re.compile(r"%\*|\*%|%[^\n]*")
_UNDECODED = re.compile("[\ud800-\udfff]")
_FOREIGN = re.compile(r"[^\n\t -~]")
_BRACKETS = bytes(byte for byte in range(256) if byte not in b"()")
_OPERATORS = b"+-*/\\&?^~|"
_OPERANDS = bytes(byte for byte in range(256) if byte not in _OPERATORS + b".")
_SAME_OPERATOR = bytes.maketrans(_OPERATORS, b"+" * len(_OPERATORS))
_STRUCTURE = re.compile(r"\.\.|\*\*|[-+*/\\&?^~|(),;.:]")


class LexicalError(Exception):
    """A fault at an offset of the text."""

    def __init__(self, offset: int, cause: str) -> None:
        super().__init__(cause)
        self.offset = offset


@contextmanager
def refusing_deep_terms(place: str) -> Iterator[None]:
    """Python's stack ends before `MAX_TERM_DEPTH` where a rule is taken apart."""
    try:
        yield
    except RecursionError:
        raise NewgroundError(f"{place}: a term is nested too deep to be taken apart") from None


def blank(text: str, filler: str = " ") -> str:
    """Keep the length and the line breaks of `text`, and nothing else."""
    return "\n".join(filler * len(line) for line in text.split("\n"))


def scan(text: str) -> tuple[str, str]:
    """Return the text that clingo can take, and its code: comments, strings and scripts blanked.

    >>> scan('p("a.b"). % q.')[1]
    'p("___").     '
    """
    if "\0" in text:
        raise LexicalError(text.index("\0"), "NUL byte; if the file is UTF-16, save it as UTF-8")
    pieces = []
    position = 0
    while token := _TOKEN.search(text, position):
        start, end = token.span()
        pieces.append(text[position:start])
        if token[0] == "%*":
            end = _end_of_block(text, start)
            pieces.append(blank(text[start:end]))
        elif token[0].startswith(("%", "#!")):
            pieces.append(" " * (end - start))
        elif token[0] in _UNFINISHED:
            raise LexicalError(start, _UNFINISHED[token[0]])
        elif not token[0].isascii() and _UNDECODED.search(token[0]):
            kind = "string" if token[0][0] == '"' else "script"
            raise LexicalError(start, f"this {kind} is not UTF-8; save the file as UTF-8")
        elif token[0][0] == '"':
            pieces.append(f'"{"_" * (end - start - 2)}"')
        else:
            pieces.append(f"#script{blank(token[0][7:-1])}.")
        position = end
    code = "".join(pieces) + text[position:]
    if foreign := _FOREIGN.search(code):
        raise LexicalError(foreign.start(), _describe(foreign[0]))
    _check_depth(code)
    return text if text.isascii() else _UNDECODED.sub("?", text), code


def _end_of_block(text: str, start: int) -> int:
    depth = 0
    for mark in _IN_BLOCK.finditer(text, start):
        depth += {"%*": 1, "*%": -1}.get(mark[0], 0)
        if depth == 0:
            return mark.end()
    raise LexicalError(start, "this block comment is never closed with *%")


def _describe(character: str) -> str:
    import unicodedata

    if _UNDECODED.match(character):
        return "a byte that is not UTF-8, outside a comment; save the file as UTF-8"
    name = unicodedata.name(character, "control character").lower()
    advice = "write a straight quote" if "quotation" in name else "retype it in ASCII"
    return f"{name} (U+{ord(character):04X}) outside a string or comment; {advice}"


def _check_depth(code: str) -> None:
    """clingo recurses over terms, and a stack overflow kills the process."""
    if not _may_be_deep(code):
        return
    # Per open bracket: the operators of the current argument, its deepest part, the deepest so far.
    operators = inner = deepest = 0
    outer: list[tuple[int, int, int]] = []
    for mark in _STRUCTURE.finditer(code):
        if mark[0] == "(":
            outer.append((operators, inner, deepest))
            operators = inner = deepest = 0
        elif mark[0] == ")":
            depth = max(deepest, operators + inner) + 1
            operators, inner, deepest = outer.pop() if outer else (0, 0, 0)
            inner = max(inner, depth)
        elif mark[0] in (",", ";", ":", "."):
            operators, inner, deepest = 0, 0, max(deepest, operators + inner)
        else:
            operators += 1
        if len(outer) + operators + inner > MAX_TERM_DEPTH:
            raise LexicalError(
                mark.start(), f"a term is nested deeper than the limit of {MAX_TERM_DEPTH}"
            )


def _may_be_deep(code: str) -> bool:
    """Rules out nearly all programs without a loop in Python."""
    if len(code) <= MAX_TERM_DEPTH:
        return False
    data, half = code.encode(), MAX_TERM_DEPTH // 2
    if b"+" * half in data.replace(b"..", b"+").translate(_SAME_OPERATOR, _OPERANDS):
        return True
    outer = data.translate(None, _BRACKETS).replace(b"()", b"")
    return max(accumulate(1 if byte == 40 else -1 for byte in outer), default=0) >= half
