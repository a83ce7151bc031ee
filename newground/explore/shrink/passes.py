"""Ways to make a sample smaller. Each lists its edits in a fixed order, the boldest first."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby

from newground.explore.shrink.cuts import cuts
from newground.explore.shrink.samples import Edit, Piece, Sample, Statement, words

Pass = Callable[[Sample], Iterable[Edit]]

_MOST_VALUES = 6


def passes(sample: Sample, keep_data: bool) -> Iterator[Pass]:
    """One round. With `keep_data` no argument changes, since an input may have to fit together."""
    size = len(sample.statements)
    while size > 2:
        size = (size + 1) // 2
        yield partial(drop_statements, size=size)
    yield from (drop_statements, drop_headers, narrow_intervals)
    yield from (partial(lower_numbers, keep_data=True), cut_statements)
    if not keep_data:
        # Each of the passes before a `drop_statements` can leave statements unused.
        yield from (drop_statements, inline_constants, skip_rules, bind_variables)
        yield from (cut_statements, drop_statements)
        yield from (partial(cut_statements, terms=True), merge_numbers, lower_numbers)
    yield one_per_line


def orphans_constant(old: Sample, edit: Edit, context: str) -> bool:
    """Whether the edit drops a `#const` that is in use: a number would turn into a symbol."""
    names = {_constant(old.statements[at]) for at, text in edit.items() if not text} - {None}
    if not names:
        return False
    statements = old.edited(edit).statements + Sample.of(context).statements
    names -= set(map(_constant, statements))
    # The first test saves parsing every fact.
    return any(
        names.intersection(words(each.text)) and names.intersection(words(each.code))
        for each in statements
    )


def drop_statements(sample: Sample, size: int = 1) -> Iterator[Edit]:
    """From the end, since later rules tend to read earlier ones. `#program` lines stay."""
    positions = [at for at, each in enumerate(sample.statements) if not each.is_header][::-1]
    for start in range(0, len(positions), size):
        yield dict.fromkeys(positions[start : start + size], "")


def drop_headers(sample: Sample) -> Iterator[Edit]:
    """Only the `#program` lines that govern nothing, so that no rule changes its part."""
    for _, group in groupby(enumerate(sample.statements), lambda pair: pair[1].in_encoding):
        file = [(at, each) for at, each in group if not each.is_comment]
        markers = [at for at, s in file if s.is_header and words(s.code) == ["program", "rules"]]
        for (at, each), following in zip(file, [*file[1:], None], strict=False):
            # Without its last marker, the whole of an encoding would be rewritten.
            is_needed = markers == [at] and any(not s.is_header for _, s in file)
            if each.is_header and not is_needed and (not following or following[1].is_header):
                yield {at: ""}


def cut_statements(sample: Sample, terms: bool = False) -> Iterator[Edit]:
    for at, each in enumerate(sample.statements):
        if not each.is_header:
            yield from ({at: text} for text in cuts(each, terms))


def narrow_intervals(sample: Sample) -> Iterator[Edit]:
    for interval, _ in sample.find("Interval"):
        bounds = [bound.strip() for bound in interval.text.split("..", 1)]
        if all(bound.removeprefix("-").isdecimal() for bound in bounds):
            low, high = map(int, bounds)
            widths = [width for width in _below(high - low) if width]
            for text in (
                *(bounds if low <= high else ()),
                *(f"{low}..{low + width}" for width in widths),
                *(f"{high - width}..{high}" for width in widths),
            ):
                yield sample.replacing([interval], text)


def lower_numbers(sample: Sample, keep_data: bool = False) -> Iterator[Edit]:
    for number in _numbers(sample):
        if not keep_data or _constant(sample.statements[number.at]):
            yield from (sample.replacing([number], lower) for lower in _below(int(number.text)))


def merge_numbers(sample: Sample) -> Iterator[Edit]:
    """Lower a number wherever it stands, which keeps the joins on it."""
    numbers = _by_text(_numbers(sample))
    for number in sorted(numbers, key=int, reverse=True):
        yield from (sample.replacing(numbers[number], lower) for lower in _below(int(number)))


def inline_constants(sample: Sample) -> Iterator[Edit]:
    symbols = _by_text(symbol for symbol, _ in sample.find("SymbolicTerm"))
    for at, each in enumerate(sample.statements):
        if name := _constant(each):
            node = each.nodes[1]
            value = each.text[node.start : node.end]
            yield sample.replacing(symbols[name], f"({value})" if node.children else value) | {
                at: ""
            }


def skip_rules(sample: Sample) -> Iterator[Edit]:
    """Drop a rule, and let its readers read one of its body's predicates."""
    atoms = (atom for atom, node in sample.find("Atom") if node.children)
    names = [atom._replace(text=atom.text.partition("(")[0]) for atom in atoms]
    uses = _by_text(names)
    for at, (first, *others) in groupby(names, lambda name: name.at):
        neck = sample.statements[at].code.find(":-")
        if first.start < neck and uses[first.text][0].at != uses[first.text][-1].at:
            for read in _by_text(name for name in others if name.start > neck):
                yield sample.replacing(uses[first.text], read) | {at: ""}


def bind_variables(sample: Sample) -> Iterator[Edit]:
    """A literal whose variable has become a value can go next, and then its facts."""
    values = _by_text(
        value
        for value, node in sample.find("SymbolicTerm", "UnaryOperation")
        if node.role in ("arguments", "alternatives", "bounds")
        and all(part.kind != "Variable" for part in node.walk())
    )
    named = (variable for variable, _ in sample.find("Variable") if variable.text != "_")
    for _, variables in groupby(named, lambda variable: variable.at):
        for uses in _by_text(variables).values():
            yield from (sample.replacing(uses, v) for v in list(values)[:_MOST_VALUES] or ["1"])


def one_per_line(sample: Sample) -> Iterator[Edit]:
    """Also drops the comments inside statements."""
    edit = {}
    for at, each in enumerate(sample.statements):
        runs = groupby(zip(each.code, each.text, strict=True), lambda pair: pair[0].isspace())
        line = " ".join("".join(c for _, c in run) for is_blank, run in runs if not is_blank)
        if line and f"{line}\n" != each.text and not line.startswith("#script"):
            edit[at] = f"{line}\n"
    if edit:
        yield edit


def _constant(statement: Statement) -> str | None:
    """The name that a `#const` defines."""
    return words(statement.code)[1] if statement.text.startswith("#const") else None


def _numbers(sample: Sample) -> Iterator[Piece]:
    """Without the bounds of intervals, which only narrow."""
    symbols = sample.find("SymbolicTerm")
    return (symbol for symbol, node in symbols if symbol.text.isdecimal() and node.role != "bounds")


def _by_text(pieces: Iterable[Piece]) -> dict[str, list[Piece]]:
    found = defaultdict(list)
    for piece in pieces:
        found[piece.text].append(piece)
    return found


def _below(number: int) -> list[int]:
    """Smaller numbers, spaced so that repeated tries bisect.

    >>> _below(20)
    [0, 1, 10, 15, 18, 19]
    """
    steps = (number - (number >> shift) for shift in range(1, number.bit_length()))
    return [each for each in dict.fromkeys((0, 1, *steps)) if each < number]
