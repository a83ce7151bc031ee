"""Results as JSON, one to a line."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import MISSING, fields, is_dataclass, replace
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin

from newground.errors import NewgroundError
from newground.results import ONLY_SATISFIABILITY, UNSATISFIABLE, Result, Shard

FORMAT = 1


class Run(NamedTuple):
    """The content of one file."""

    path: Path
    results: list[Result]
    is_complete: bool
    shard: Shard | None


def _as_object(value: Any) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in fields(value)}


def to_json(
    results: Iterable[Result], is_complete: bool, shard: Shard | None = None
) -> Iterator[str]:
    """`complete` is false if the run was interrupted."""
    encoder = json.JSONEncoder(default=_as_object)
    head = {"format": FORMAT, "complete": is_complete, "shard": shard}
    yield encoder.encode(head)[:-1] + ', "results": ['
    for index, result in enumerate(results):
        yield f"{',' * bool(index)}\n{encoder.encode(result)}"
    yield "\n]}\n"


def read_json(path: Path) -> Run:
    """Only the `verdict` of a result is required, and keys that are not known are ignored."""
    try:
        data = json.loads(path.read_bytes())
    except OSError as error:
        raise NewgroundError(f"{path}: cannot read the file: {error.strerror}") from None
    except json.JSONDecodeError as error:
        raise NewgroundError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError) as error:
        raise NewgroundError(f"{path}: not valid JSON: {error}") from None
    if not isinstance(data, dict) or "results" not in data or "format" not in data:
        raise NewgroundError(f"{path}: these are not results; write them with --json")
    if data["format"] != FORMAT:
        raise NewgroundError(f"{path}: the format is {data['format']!r}, and not {FORMAT}")
    return Run(
        path,
        list(map(_upgraded, _convert(data["results"], list[Result], f"{path}: results"))),
        _convert(data.get("complete", True), bool, f"{path}: complete"),
        _convert(data.get("shard"), Shard | None, f"{path}: shard"),
    )


def _upgraded(result: Result) -> Result:
    """Before there was a key for it, only the message said that a pass was vacuous."""
    if result.vacuous is None and result.message in (UNSATISFIABLE, ONLY_SATISFIABILITY):
        return replace(result, vacuous=True)
    return result


def _convert(value: Any, kind: Any, where: str) -> Any:
    """The value as the type that the result classes declare."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType) and NoneType in arguments:
        return None if value is None else _convert(value, arguments[0], where)
    if type(value) is kind or (origin is Literal and value in arguments):
        return value
    if kind is float and type(value) is int and abs(value) < 2**63:
        return float(value)
    if origin is list and isinstance(value, list):
        return [_convert(each, arguments[0], f"{where}[{i}]") for i, each in enumerate(value)]
    if origin is dict and isinstance(value, dict):
        known = (key for key in get_args(arguments[0]) or value if key in value)
        return {key: _convert(value[key], arguments[1], f"{where}.{key}") for key in known}
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        given = {"message": ""} | {key: each for key, each in value.items() if each is not None}
        needed = (f for f in fields(kind) if f.name in given or f.default is MISSING)
        return kind(
            **{f.name: _convert(given.get(f.name), f.type, f"{where}.{f.name}") for f in needed}
        )
    problem = "is missing" if value is None else f"cannot be {json.dumps(value)[:60]}"
    raise NewgroundError(f"{where} {problem}")
