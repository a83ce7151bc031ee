"""Read text with clingo's parser, and refuse what clingo would misread or crash on."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate, groupby, pairwise
from typing import Any, NamedTuple

from clingo import Symbol, ast
from clingo._internal import _ffi as ffi
from clingo._internal import _lib as lib

from newground.errors import NewgroundError
from newground.solver.converting import Converter, Node, TooDeep
from newground.syntax import facts
from newground.syntax.program import (
    GENERATED,
    Constant,
    Include,
    Opaque,
    Program,
    Rules,
    Show,
    Statement,
    Value,
    join,
    place_of,
)
from newground.syntax.rules import Literal, Signature
from newground.syntax.terms import Term

MAX_TERM_DEPTH = 1000
_INCLUDE = b"#include"
_UNFINISHED = {
    b'"': r"this string is not closed on its line, or has an escape other than \n, \\ and \"",
    b"%*": "this block comment is never closed with *%",
    b"#script": "a script must start with #script (python) and end with #end.",
}


def parse(text: str, name: str = GENERATED) -> Program:
    """One file, as text or aspif. `#include` is not followed. Other bytes are surrogates.

    >>> [type(s.value).__name__ for s in parse("#show %* ! *% a/0. #show a/1.").statements]
    ['Rules', 'Show']
    """
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    if "\0" in text:
        place = place_of(name, text.count("\n", 0, text.index("\0")) + 1)
        raise NewgroundError(f"{place}: NUL byte; if the file is UTF-16, save it as UTF-8")
    lines = text.replace("\r", "\n")
    lines += "" if lines.endswith("\n") else "\n"
    words = lines[:200].split(maxsplit=3)
    if words[:1] == ["asp"] and "".join(words[1:3]).isdigit():
        return _aspif(lines, name)
    if "\r" in text:
        _require_one_reading(text + "\n", lines, name)
    return Program(tuple(_statements(lines, name, list(facts.runs(lines)))), name)


def taken_apart(program: Program) -> Program:
    """With a statement for each fact and ground rule."""
    statements: list[Statement] = []
    for each in program.statements:
        is_block = each.value in (Opaque.FACTS, Opaque.GROUND_RULES)
        statements += _statements(each.text, each.file, [], each.line) if is_block else [each]
    return program.having(statements)


def on_one_line(statement: str) -> str:
    """As it is written, without its comments and line breaks."""
    data = _encode(statement)
    for comment in reversed(_Parse(statement, GENERATED, [], []).comments):
        data = data[: comment.start] + b"\n" + data[comment.end :]
    return " ".join(filter(None, map(str.strip, data.decode().split("\n"))))


def _aspif(text: str, name: str) -> Program:
    first_line = text.count("\n", 0, text.index("asp")) + 1
    text = text.strip() + "\n"
    if " \n" in text or "\t\n" in text:
        text = "\n".join(map(str.rstrip, text.split("\n")))
    return Program((Statement(text, Opaque.ASPIF, name, first_line),), name)


def _require_one_reading(text: str, lines: str, name: str) -> None:
    """To an editor a lone CR ends a line. To clingo it is a blank, and so a comment goes on."""

    def reading(source: str) -> list[str] | None:
        with suppress(NewgroundError):
            statements = _statements(source, name, list(facts.runs(lines)))
            return "".join(s.text for s in statements if s.value is not Opaque.COMMENT).split()
        return None

    if "%" in text or "#!" in text:
        starts = [span.start for span in _Parse(text, name, [], []).comments if b"\r" in span.text]
        if starts and reading(text) != reading(lines):
            line = _encode(lines).count(b"\n", 0, starts[0]) + 1
            raise NewgroundError(
                f"{place_of(name, line)}: this comment has a lone carriage return (CR), which does "
                "not end it for clingo; save the file with LF or CRLF line ends"
            )


def _statements(
    text: str, name: str, runs: list[tuple[int, int]], first_line: int = 1
) -> list[Statement]:
    """Parse again without each shortcut that turns out to lie in a comment, string or script."""
    includes = list(range(text.count("#include")))
    while True:
        attempt = _Parse(text, name, runs, includes, first_line)
        if (attempt.runs, attempt.includes) == (runs, includes):
            return attempt.statements()
        if attempt.runs == runs:
            includes = attempt.includes
        runs = attempt.runs


def _encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


@ffi.callback("bool(clingo_ast_t*, void*)")  # type: ignore[untyped-decorator]
def _on_node(node: Node, lists: Any) -> bool:
    lib.clingo_ast_acquire(node)
    ffi.from_handle(lists)[0].append(node)
    return True


@ffi.callback("void(clingo_warning_t, char const*, void*)")  # type: ignore[untyped-decorator]
def _on_message(_code: int, message: Any, lists: Any) -> None:
    """As bytes: clingo's own logger kills the process on a part of a character."""
    ffi.from_handle(lists)[1].append(ffi.string(message))


class _Span(NamedTuple):
    start: int
    end: int
    text: bytes
    value: Value


class _Parse:
    """One run of the parser, with the runs of facts cut out and the includes disguised.

    clingo would follow an `#include` by itself and report no trace of it. Spelt as `#show`, it
    comes back as a statement. Afterwards, `runs` and `includes` have those that were confirmed.
    """

    def __init__(
        self,
        text: str,
        name: str,
        runs: list[tuple[int, int]],
        includes: list[int],
        first_line: int = 1,
    ) -> None:
        self._name, self._first_line = name, first_line
        borders = [0, *(offset for run in runs for offset in run), len(text)]
        kept = [_encode(text[start:end]) for start, end in list(pairwise(borders))[::2]]
        self._data = b"".join(kept)
        cuts = zip(accumulate(map(len, kept)), runs, strict=False)
        self._cuts = {offset: text[start:end] for offset, (start, end) in cuts}
        self._cut_offsets = list(self._cuts)
        self._cut_lines = [0, *accumulate(run.count("\n") for run in self._cuts.values())]
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self._data.split(b"\n"))]
        self._keywords = [*accumulate(len(x) + len(_INCLUDE) for x in self._data.split(_INCLUDE))]
        self._keywords = [offset - len(_INCLUDE) for offset in self._keywords[:-1]]
        self._disguised = {self._keywords[i] for i in includes if i < len(self._keywords)}
        self._spans: list[_Span] = []
        self.comments: list[_Span] = []
        self._faults: list[tuple[int, str]] = []
        self._run()
        ends = {span.end for span in self._spans}
        self.runs = [run for run, offset in zip(runs, self._cuts, strict=True) if offset in ends]
        found = {s.start for s in self._spans if isinstance(s.value, Include | Opaque)}
        self.includes = [i for i, x in enumerate(self._keywords) if x in found & self._disguised]

    def _run(self) -> None:
        data = bytearray(self._data)
        for start in self._disguised:
            data[start : start + len(_INCLUDE)] = b"#show".ljust(len(_INCLUDE))
            end = data.find(b">", start)
            if end > 0 and data[start + len(_INCLUDE) : end].lstrip().startswith(b"<"):
                data[data.index(b"<", start)], data[end] = b"()"
        nodes: list[Node] = []
        messages: list[bytes] = []
        lists = ffi.new_handle((nodes, messages))
        is_valid = lib.clingo_ast_parse_string(
            bytes(data), _on_node, lists, ffi.NULL, _on_message, lists, 20
        )
        if not is_valid and not messages:
            raise MemoryError
        converter = Converter()
        for node in nodes[1:]:  # the first is clingo's own `#program base.`
            self._add(node, converter)
        lib.clingo_ast_release(nodes[0])
        if not is_valid:
            self._faults.append(self._syntax_error(messages[0]))

    def _add(self, node: Node, converter: Converter) -> None:
        where = converter.location(node)
        if ffi.string(where.begin_file) != b"<string>":  # an include that is a syntax error too
            return
        line = where.begin_line
        start = self._line_starts[line - 1] + where.begin_column - 1
        end = self._line_starts[where.end_line - 1] + where.end_column - 1
        text = self._data[start:end]
        value: Value = Opaque.COMMENT
        try:
            if converter.kind(node) != "comment":
                value = converter.statement(node, self._place(start, line))
                if start in self._disguised:
                    value = _include(value, text, converter.child(node, "term"), converter)
        except UnicodeDecodeError:
            kind = "script" if text.startswith(b"#script") else "string"
            self._faults.append((start, f"this {kind} is not UTF-8; save the file as UTF-8"))
            value = Opaque.DEEP_RULE
        except (TooDeep, RecursionError):
            value = Opaque.DEEP_RULE
            if text.startswith(b"#") or _is_too_deep(node):
                cause = f"deeper than the limit of {MAX_TERM_DEPTH}"
                cause = "too deep to be taken apart" if text.startswith(b"#") else cause
                self._faults.append((start, f"a term is nested {cause}"))
                return  # freeing it would overflow the stack
        lib.clingo_ast_release(node)
        spans = self.comments if value is Opaque.COMMENT else self._spans
        spans.append(_Span(start, end, text, value))

    def _place(self, offset: int, line: int) -> str:
        line += self._cut_lines[bisect_right(self._cut_offsets, offset)]
        return place_of(self._name, self._first_line + line - 1)

    def _syntax_error(self, message: bytes) -> tuple[int, str]:
        where, _, cause = message.decode(errors="replace").partition(": error: ")
        line, column = map(int, where.partition("-")[0].split(":")[-2:])
        offset = self._line_starts[min(line, len(self._line_starts)) - 1] + column - 1
        rest = self._data[offset : offset + 4].decode(errors="surrogateescape")
        if rest[:1] not in "\t\n" and not " " <= rest[:1] <= "~":
            return offset, _describe(rest[0])
        done = max((s.end for s in (*self._spans, *self.comments) if s.end <= offset), default=0)
        start = len(self._data) - len(self._data[done:].lstrip())
        for opening, advice in _UNFINISHED.items():
            at = offset if opening == b'"' else start
            if self._data.startswith(opening, at) and (opening == b"#script" or "lexer" in cause):
                return at, advice
        if not rest.strip() and "EOF" in cause:
            last = len(self._data.rstrip()) - 1
            return last, "syntax error, the last statement does not end with a period"
        return offset, cause.strip()

    def statements(self) -> list[Statement]:
        for offset in () if self._faults else set(self._keywords) - self._disguised:
            if not any(s.start <= offset < s.end for s in (*self._spans, *self.comments)):
                self._faults.append((offset, "write #include <incmode>."))
        if self._faults:
            offset, cause = min(self._faults)
            line = self._data.count(b"\n", 0, offset) + 1
            raise NewgroundError(f"{self._place(offset, line)}: {cause}")
        statements: list[Statement] = []
        line = self._first_line
        for text, value in self._tiles():
            if statements and text.isspace():
                statements[-1] = Statement(statements[-1].text + text, *statements[-1][1:])
            elif text:
                statements.append(Statement(text, value, self._name, line))
            line += text.count("\n")
        return statements

    def _tiles(self) -> Iterator[tuple[str, Value]]:
        """All of the text. clingo locates only the elements of a `#minimize`, so it fills a gap."""
        position = 0
        elements: list[Value] = []
        for (start, end), group in groupby(self._spans, lambda span: (span.start, span.end)):
            spans = list(group)  # several for `#edge (1,2;2,3).`
            if _is_minimize_element(spans[0]):
                elements += (span.value for span in spans)
                continue
            if start > position:
                yield self._data[position:start].decode(errors="replace"), _merged(elements)
            yield spans[0].text.decode(errors="replace"), _merged([span.value for span in spans])
            if end in self._cuts:
                yield self._cuts[end].encode(errors="replace").decode(), Opaque.FACTS
            position, elements = end, []
        yield self._data[position:].decode(errors="replace"), _merged(elements)


def _is_minimize_element(span: _Span) -> bool:
    return not span.text.endswith((b".", b"]"))


def _merged(values: list[Value]) -> Value:
    if len(values) < 2:
        return values[0] if values else Opaque.COMMENT
    if Opaque.DEEP_RULE in values:
        return Opaque.DEEP_RULE
    return Rules(tuple(rule for each in values if isinstance(each, Rules) for rule in each.rules))


def _include(value: Value, text: bytes, term: Node, converter: Converter) -> Value:
    """What a disguised `#include` stands for, if it is well formed."""
    if isinstance(value, Rules) and converter.kind(term) == "symbolic_term":
        symbol = Symbol(converter.symbol(term))
        if b"".join(text.split()) == b"#include<incmode>.":
            return Opaque.INCMODE
        if str(symbol).startswith('"') and not value.rules[0].body:
            return Include(symbol.string)
    return value


def _is_too_deep(statement: Node) -> bool:
    lib.clingo_ast_acquire(statement)  # the wrapper releases it
    terms = {"Function", "UnaryOperation", "BinaryOperation", "Interval", "Pool"}
    stack = [(ast.AST(statement), 0)]
    while stack:
        node, depth = stack.pop()
        if depth > MAX_TERM_DEPTH:
            return True
        depth += node.ast_type.name in terms
        for child in (getattr(node, key) for key in node.child_keys):
            children = [child] if isinstance(child, ast.AST) else child or ()
            stack += ((each, depth) for each in children)
    return False


def _describe(character: str) -> str:
    import unicodedata

    if unicodedata.category(character) == "Cs":
        return "a byte that is not UTF-8, outside a comment; save the file as UTF-8"
    name = unicodedata.name(character, "control character").lower()
    advice = "write a straight quote" if "quotation" in name else "retype it in ASCII"
    return f"{name} (U+{ord(character):04X}) outside a string or comment; {advice}"


def _only_statement(text: str, name: str = GENERATED) -> Statement | None:
    """For the value of an option, which must be one statement and no more."""
    with suppress(NewgroundError, ValueError):
        (statement,) = parse(text, name).statements
        return statement
    return None


def parse_signature(text: str) -> Signature:
    statement = _only_statement(f"#show {text}.")
    if statement and isinstance(statement.value, Show) and statement.value.signature:
        return statement.value.signature
    raise NewgroundError(f"{text!r} is not a predicate; write NAME/ARITY, such as p/2 or -q/1")


def parse_atom(text: str) -> Term:
    statement = _only_statement(f"{text}.")
    for rule in statement.rules if statement else ():
        if isinstance(rule.head, Literal) and not rule.head.sign and not rule.body:
            return rule.head.atom
    raise NewgroundError(f"{text!r} is not of the form name or name(arguments)")


@lru_cache(maxsize=64)
def parse_constant(text: str) -> Statement:
    """`NAME=VALUE`, as for clingo's `-c`."""
    statement = _only_statement(f"#const {text}.", f"-c {text}")
    if statement is None or not isinstance(statement.value, Constant):
        raise NewgroundError(f"-c {text}: write NAME=VALUE, with a lower-case name and one term")
    return statement


def with_constants(program: Program, constants: Iterable[str], define: bool = True) -> Program:
    """Write each `NAME=VALUE` in place of the program's own definition.

    The result needs no `-c`, so it means the same to every tool. With `define` off, the
    program's definitions are only removed.
    """
    given = {s.value.name: s for s in map(parse_constant, constants) if type(s.value) is Constant}
    if program.is_aspif or not given:
        return program
    program = program.without(lambda s: isinstance(s.value, Constant) and s.value.name in given)
    return join(Program(tuple(given.values())), program) if define else program
