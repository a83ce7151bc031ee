"""The keys that settings files may have, and what each of them accepts."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from math import inf
from typing import Any, NamedTuple

from newground import options
from newground.errors import NewgroundError
from newground.options import AGAINST, ALL_MODES, BASE, EXPECT, EXTERNAL, MODES
from newground.phrases import closest
from newground.solver.parsing import parse_atom, parse_constant, parse_signature
from newground.suite.toml_files import Place


class Entry(NamedTuple):
    value: Any
    place: Place | None = None
    """None for the command line."""

    def error(self, problem: str) -> NewgroundError:
        return self.place.error(problem) if self.place else NewgroundError(problem)


Entries = dict[tuple[str, ...], Entry]
"""Flat, as in `("constants", "n")`, so that tables merge key by key."""
_Reader = Callable[[Any, Place], Iterable[tuple[tuple[str, ...], Entry]]]


def suggest(word: str, choices: Collection[str]) -> str:
    close = closest(word.lower(), choices)
    return f"did you mean {close}?" if close else f"choose from {', '.join(choices)}"


def _plain(
    wanted: str, fits: Callable[[Any], object], check: Callable[[Any], object] = bool
) -> _Reader:
    def read(value: Any, place: Place) -> Iterator[tuple[tuple[str, ...], Entry]]:
        if not fits(value):
            raise place.error(f"{place.keys[-1]} must be {wanted}, not {value!r}")
        try:
            for each in value if isinstance(value, list) else [value]:
                check(each)
        except NewgroundError as error:
            raise place.error(str(error)) from None
        yield (), Entry(tuple(value) if isinstance(value, list) else value, place)

    return read


def _whole(least: int) -> _Reader:
    return _plain(f"a whole number from {least}", lambda v: type(v) is int and v >= least)


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip()) and "\0" not in value


def _texts(
    example: str, check: Callable[[str], object] = bool, may_be_empty: bool = True
) -> _Reader:
    def fits(value: Any) -> object:
        return isinstance(value, list) and all(map(_is_text, value)) and (value or may_be_empty)

    return _plain(f'a list such as ["{example}"]', fits, check)


def _among(kind: str, choices: Collection[str]) -> Callable[[str], None]:
    def check(word: str) -> None:
        if word not in choices:
            raise NewgroundError(f"unknown {kind} {word!r}; {suggest(word, choices)}")

    return check


def _name(kind: str, choices: Collection[str]) -> _Reader:
    return _plain("a name in quotes", _is_text, _among(kind, choices))


def _table(reader_for: Callable[[str, Place], _Reader]) -> _Reader:
    def read(table: Any, place: Place) -> Iterator[tuple[tuple[str, ...], Entry]]:
        if not isinstance(table, dict):
            raise place.error(f"{place.keys[-1]} must be a table, not {table!r}")
        for key, value in table.items():
            for keys, entry in reader_for(key, place.at(key))(value, place.at(key)):
                yield (key, *keys), entry

    return read


def _constant(name: str, _: Place) -> _Reader:
    return _plain(
        "a whole number, or a term in quotes",
        lambda value: type(value) is int or _is_text(value),
        lambda value: parse_constant(f"{name}={value}"),
    )


def _reason(pattern: str, place: Place) -> _Reader:
    modes = [*MODES, EXTERNAL, AGAINST, BASE, EXPECT]
    if not any(fnmatchcase(mode, pattern) for mode in modes):
        raise place.error(f"no mode matches {pattern!r}; {suggest(pattern, modes)}")
    return _plain("a reason in quotes, or false", lambda value: value is False or _is_text(value))


def _reasons(value: Any, place: Place) -> Iterable[tuple[tuple[str, ...], Entry]]:
    """One reason for all modes, or a table of them by mode."""
    if isinstance(value, dict):
        return _table(_reason)(value, place)
    return [(("*",), entry) for _, entry in _reason("*", place)(value, place)]


def _known(readers: Mapping[str, _Reader]) -> _Reader:
    def reader_for(key: str, place: Place) -> _Reader:
        if key in readers:
            return readers[key]
        name = key.replace("-", "_")
        if name in _COMMAND_LINE_ONLY:
            raise place.error(
                f"{key} can run code, so no file may set it; pass --{key.replace('_', '-')}"
            )
        for home, keys in _HOMES.items():
            if name in keys and name not in readers:
                raise place.error(f"{key} cannot stand here; it belongs {home}")
        raise place.error(f"unknown key {key!r}; {suggest(key, readers)}")

    return _table(reader_for)


def _instances(value: Any, place: Place) -> Iterable[tuple[tuple[str, ...], Entry]]:
    """Files and folders elsewhere, or the settings of single instances."""
    reader = _FILES if isinstance(value, list) else _table(lambda *_: _known(_INSTANCE))
    return reader(value, place)


def _steps(value: Any, place: Place) -> Iterable[tuple[tuple[str, ...], Entry]]:
    reader = _plain('a number, or a text such as "1..5"', _is_text, options.parse_steps)
    return reader(str(value) if type(value) is int else value, place)


_COMMAND_LINE_ONLY = ("allow_scripts", "rewriter", "scheduler")
_FILE, _FILES = _plain("a file name in quotes", _is_text), _texts("more.lp")
_EXPECTATIONS = {
    "satisfiable": _plain("true or false", lambda value: isinstance(value, bool)),
    "answer_sets": _whole(0),
    "in_every": _texts("p(_,1)", parse_atom),
    "in_some": _texts("p(_,1)", parse_atom),
    "in_none": _texts("p(_,1)", parse_atom),
    "max_ground_rules": _whole(0),
    "optimum": _plain(
        "a list of costs such as [10, 3]",
        lambda value: isinstance(value, list) and value and all(type(v) is int for v in value),
    ),
    "properties": _FILE,
}
_COMMON = {
    "constants": _table(_constant),
    "project": _texts("p/2", parse_signature, may_be_empty=False),
    "parts": _texts("step(1..3)", parse_atom),
    "engine": _name("engine", options.ENGINES),
    "costs": _name("costs", options.COSTS),
    "externals": _name("externals", options.EXTERNALS),
    "theory": _name("theory", options.THEORIES),
    "relation": _name("relation", options.RELATIONS),
    "steps": _steps,
    "horizon": _plain("a name in quotes", _is_text, lambda name: parse_constant(f"{name}=0")),
    "timeout": _plain(
        "a number of seconds above 0", lambda v: type(v) in (int, float) and 0 < v < inf
    ),
    "memory": _whole(1),
    "modes": _texts("aggregates-rs", _among("mode", [*MODES, ALL_MODES])),
}
_INSTANCE = {
    **_COMMON,
    **dict.fromkeys(("with", "left_with", "right_with"), _FILES),
    "skip": _reasons,
    "expected_difference": _reasons,
    "expect": _known(_EXPECTATIONS),
}
_SUITE = {**_INSTANCE, AGAINST: _FILE, BASE: _plain("a revision in quotes", _is_text)}
_CASE = {**_SUITE, "encoding": _FILE, "instances": _instances}
_PROJECT = {**_COMMON, "folders": _texts("tests/cases", may_be_empty=False), "jobs": _whole(1)}
_HOMES = {
    "under [expect] in a case.toml": _EXPECTATIONS,
    "at the top of a case.toml, before any [table]": _SUITE,
    "in the case.toml of one case": _CASE,
    "under [tool.newground] in pyproject.toml": _PROJECT,
}
_LEVELS = {"project": _PROJECT, "suite": _SUITE, "case": _CASE}


def entries_of(table: Any, place: Place, level: str) -> Entries:
    """Check the settings of a `project`, `suite` or `case`."""
    return dict(_known(_LEVELS[level])(table, place))
