"""Tell code from comments and strings, and refuse text that would crash or mislead clingo."""

import re
from itertools import accumulate

MAX_TERM_DEPTH = 1000

_TOKEN = re.compile(
    r'"(?:[^\\"\n]|\\[\\"n])*"|%\*|%[^\n]*|#![^\n]*|#script\s*\(\s*\w+\s*\).*?#end\s*\.', re.S
)
# Block comments nest, and a line comment inside one hides a closing mark.
_IN_BLOCK = re.compile(r"%\*|\*%|%[^\n]*")
_UNDECODED = re.compile("[\ud800-\udfff]")
_FOREIGN = re.compile(r"[^\n\t -~]")
_BRACKETS = bytes(byte for byte in range(256) if byte not in b"()")
_OPERATORS = b"+-*/\\&?^~|"
_OPERANDS = bytes(byte for byte in range(256) if byte not in _OPERATORS + b",;.:")
_SAME_OPERATOR = bytes.maketrans(_OPERATORS, b"+" * len(_OPERATORS))


class LexicalError(Exception):
    """A fault at an offset of the text."""

    def __init__(self, offset: int, cause: str) -> None:
        super().__init__(cause)
        self.offset = offset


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
        elif not token[0].isascii() and _UNDECODED.search(token[0]):
            raise LexicalError(start, "this string is not UTF-8; save the file as UTF-8")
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
    if not _too_deep(code):
        return
    low, high = 0, len(code)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if _too_deep(code[:middle]) else (middle, high)
    raise LexicalError(low, f"a term is nested deeper than the limit of {MAX_TERM_DEPTH}")


def _too_deep(code: str) -> bool:
    if len(code) <= MAX_TERM_DEPTH:
        return False
    data = code.encode()
    if b"+" * (MAX_TERM_DEPTH + 1) in data.translate(_SAME_OPERATOR, _OPERANDS):
        return True
    outer = data.translate(None, _BRACKETS).replace(b"()", b"")
    return max(accumulate(1 if byte == 40 else -1 for byte in outer), default=0) >= MAX_TERM_DEPTH
