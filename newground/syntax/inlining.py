"""Write the instances of `#program` parts into the base part, which is all that clingo grounds."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from newground.syntax.directives import PART, Signature, parameters_of, part_of, without_markers
from newground.syntax.parsing import Statement, parse
from newground.syntax.parts import named_parts
from newground.syntax.program import NAME, Program, from_text
from newground.syntax.rules import Rule
from newground.syntax.terms import substitute

_WITH_BODY = ("#heuristic", "#project")
_NAME_OR_STRING = re.compile(rf""""(?:[^"\\]|\\.)*"|(?<![\w'#@]){NAME}(?![\w'(])""")


def inline_parts(program: Program, parts: Sequence[str]) -> Program:
    """Parts that are not named stay as they are.

    >>> print(inline_parts(from_text("#program s(t). t :- p(t-1)."), ["s(1..2)"]).text.strip())
    #program base.
    t :- p((1-1)).
    t :- p((2-1)).
    """
    if not parts or program.is_aspif:
        return program
    program = without_markers(program)
    instances = defaultdict(list)
    for symbol in named_parts(parts, program):
        instances[Signature(symbol.name, len(symbol.arguments))].append(symbol.arguments)
    headers = list(PART.finditer(program.code))
    ends = [*(header.start() for header in headers), len(program.text)]
    pieces = [program.text[: ends[0]]]
    for header, end in zip(headers, ends[1:], strict=True):
        if own := instances.get(part_of(header)):
            values = [dict(zip(parameters_of(header), map(str, each), strict=True)) for each in own]
            statements = parse(from_text(program.text[header.end() : end]), facts_as_rules=True)
            lines = (line for each in statements for line in _instances(each, values))
            pieces += (f"{line}\n" for line in ("#program base.", *lines))
        else:
            pieces.append(program.text[header.start() : end])
    return from_text("".join(pieces), program.name)


def _instances(statement: Statement, values: list[dict[str, str]]) -> Iterator[str]:
    if isinstance(statement, Rule):
        yield from (str(substitute(statement, each)) for each in values)
    elif statement.text.startswith(_WITH_BODY) and not re.search(r"/\d+\.$", statement.text):
        yield from (_substitute_text(statement.text, each) for each in values)
    else:  # such as #const, which holds for all parts
        yield statement.text


def _substitute_text(text: str, values: Mapping[str, str]) -> str:
    return _NAME_OR_STRING.sub(lambda match: values.get(match[0], match[0]), text)
