"""Ways to make a sample smaller. Each lists its edits in a fixed order, the boldest first."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby

from newground.explore.shrink.cuts import Part, cuts
from newground.explore.shrink.samples import Edit, Sample, Statement
from newground.syntax.directives import MARKER, SCRIPT, SHOW_SIGNATURE
from newground.syntax.program import NAME

Pass = Callable[[Sample], Iterable[Edit]]

_START, _END = r"(?<![\w'#])", r"(?![\w'])"
_CONST = re.compile(rf"#const\s+({NAME})\s*=\s*((?:[^.]|\.\.)*?)\s*\.(?!\.)")
_INTERVAL = re.compile(rf"(?<![\w'+*/\\-])(-?\d+)\s*\.\.\s*(-?\d+){_END}(?!\s*[-+*/\\])")
_NUMBER = re.compile(rf"{_START}(?<!\.\.)\d+{_END}(?!\s*\.\.)")
_VARIABLE = re.compile(rf"{_START}_*[A-Z][\w']*")
_VALUE = re.compile(rf"(?:(?<=[(,;])|(?<=\.\.))\s*(-?\d+|{NAME}|\"_*\")\s*(?=[,;)]|\.\.)")
_ATOM = re.compile(rf"{_START}(-?{NAME})\(")
_OPAQUE = re.compile(
    rf"#(?:program|script|include|theory|defined)\b|{SHOW_SIGNATURE.pattern}|#project[^(]*/"
)
_MOST_VALUES = 6


def passes(sample: Sample, keep_data: bool) -> Iterator[Pass]:
    """One round. With `keep_data` no argument changes, since an input may have to fit together."""
    size = len(sample.statements)
    while size > 1:
        size = (size + 1) // 2
        yield partial(drop_statements, size=size)
    yield partial(drop_statements, size=1)
    yield drop_headers
    yield narrow_intervals
    yield lower_constants
    yield partial(cut_statements, part=Part.LITERAL)
    if not keep_data:
        # Cheap, and each of the passes before it can leave statements unused.
        tidy = partial(drop_statements, size=1)
        yield from (tidy, inline_constants, skip_rules, bind_variables)
        yield from (partial(cut_statements, part=Part.LITERAL), tidy)
        yield from (partial(cut_statements, part=Part.TERM), merge_numbers, lower_numbers)
    yield one_per_line


def orphans_constant(old: Sample, edit: Edit, context: str) -> bool:
    """Whether the edit drops a `#const` that is in use: a number would turn into a symbol."""
    dropped = (_CONST.match(old.statements[at].code) for at, text in edit.items() if not text)
    names = [match[1] for match in dropped if match]
    if not names:
        return False
    code = "".join(each.code for each in old.edited(edit).statements) + context
    defined = {match[1] for match in _CONST.finditer(code)}
    return any(name not in defined and _word(name).search(code) for name in names)


def drop_statements(sample: Sample, size: int) -> Iterator[Edit]:
    """From the end, since later rules tend to read earlier ones. `#program` lines stay."""
    positions = [at for at, each in enumerate(sample.statements) if not each.is_header][::-1]
    for start in range(0, len(positions), size):
        yield dict.fromkeys(positions[start : start + size], "")


def drop_headers(sample: Sample) -> Iterator[Edit]:
    """Only the `#program` lines that govern nothing, so that no rule changes its part."""
    for _, group in groupby(enumerate(sample.statements), lambda pair: pair[1].in_encoding):
        file = [(at, each) for at, each in group if each.code.strip()]
        markers = [at for at, s in file if (m := MARKER.match(s.code)) and m[1] == "rules"]
        for (at, each), following in zip(file, [*file[1:], None], strict=False):
            # Without its last marker, the whole of an encoding would be rewritten.
            is_needed = markers == [at] and any(not s.is_header for _, s in file)
            if each.is_header and not is_needed and (not following or following[1].is_header):
                yield {at: ""}


def cut_statements(sample: Sample, part: Part) -> Iterator[Edit]:
    for at, each in _editable(sample):
        if not _CONST.match(each.code):
            yield from ({at: cut.apply(each.text)} for cut in cuts(each.code) if cut.part is part)


def narrow_intervals(sample: Sample) -> Iterator[Edit]:
    for at, each in _editable(sample):
        for match in _INTERVAL.finditer(each.code):
            low, high = int(match[1]), int(match[2])
            widths = [width for width in _below(high - low) if width]
            for text in (
                *(dict.fromkeys((match[1], match[2])) if low <= high else ()),
                *(f"{low}..{low + width}" for width in widths),
                *(f"{high - width}..{high}" for width in widths),
            ):
                yield {at: each.replace([match], text)}


def lower_constants(sample: Sample) -> Iterator[Edit]:
    return (edit for at, s in _editable(sample) if _CONST.match(s.code) for edit in _lower(at, s))


def lower_numbers(sample: Sample) -> Iterator[Edit]:
    return (edit for at, each in _editable(sample) for edit in _lower(at, each))


def merge_numbers(sample: Sample) -> Iterator[Edit]:
    """Lower a number wherever it stands, which keeps the joins on it."""
    found = Counter(int(n) for _, each in _editable(sample) for n in _NUMBER.findall(each.code))
    for number in sorted(found, reverse=True):
        if found[number] > 1:
            for lower in _below(number):
                yield _everywhere(
                    sample, _word(str(number), r"(?<!\.\.)", r"(?!\s*\.\.)"), str(lower)
                )


def inline_constants(sample: Sample) -> Iterator[Edit]:
    for at, each in _editable(sample):
        if match := _CONST.match(each.code):
            value = each.text[slice(*match.span(2))]
            value = value if re.fullmatch(r'[\w"]+', match[2]) else f"({value})"
            yield {**_everywhere(sample, _word(match[1], after=r"(?!\s*\()"), value), at: ""}


def skip_rules(sample: Sample) -> Iterator[Edit]:
    """Drop a rule, and let its readers read one of its body's predicates."""
    for at, each in _editable(sample):
        head, _, body = each.code.partition(":-")
        for derived in _ATOM.findall(head)[:1]:
            readers = _word(derived, "(?<!-)", r"(?=\()")
            for read in dict.fromkeys(_ATOM.findall(body)):
                if read != derived and (edit := _everywhere(sample, readers, read)).keys() - {at}:
                    yield {**edit, at: ""}


def bind_variables(sample: Sample) -> Iterator[Edit]:
    """A literal whose variable has become a value can go next, and then its facts."""
    matches = ((s, m) for _, s in _editable(sample) for m in _VALUE.finditer(s.code))
    values = list(dict.fromkeys(each.text[slice(*match.span(1))] for each, match in matches))
    for at, each in _editable(sample):
        for name in dict.fromkeys(_VARIABLE.findall(each.code)):
            for value in values[:_MOST_VALUES] or ["1"]:
                yield {at: each.replace(_word(name).finditer(each.code), value)}


def one_per_line(sample: Sample) -> Iterator[Edit]:
    """Also drops the comments inside statements."""
    edit = {}
    for at, each in enumerate(sample.statements):
        words = [each.text[slice(*word.span())] for word in re.finditer(r"\S+", each.code)]
        text = " ".join(words) + "\n"
        if words and text != each.text and not SCRIPT.match(each.code):
            edit[at] = text
    if edit:
        yield edit


def _editable(sample: Sample) -> Iterator[tuple[int, Statement]]:
    for at, each in enumerate(sample.statements):
        if each.code.strip() and not _OPAQUE.match(each.code):
            yield at, each


def _lower(at: int, statement: Statement) -> Iterator[Edit]:
    for match in _NUMBER.finditer(statement.code):
        yield from ({at: statement.replace([match], str(n))} for n in _below(int(match[0])))


def _below(number: int) -> list[int]:
    """Smaller numbers, spaced so that repeated tries bisect.

    >>> _below(20)
    [0, 1, 10, 15, 18, 19]
    """
    steps = (number - (number >> shift) for shift in range(1, number.bit_length()))
    return [each for each in dict.fromkeys((0, 1, *steps)) if each < number]


def _word(word: str, before: str = "", after: str = "") -> re.Pattern[str]:
    return re.compile(f"{_START}{before}{re.escape(word)}{_END}{after}")


def _everywhere(sample: Sample, pattern: re.Pattern[str], new: str) -> Edit:
    found = ((at, each, list(pattern.finditer(each.code))) for at, each in _editable(sample))
    return {at: each.replace(matches, new) for at, each, matches in found if matches}
