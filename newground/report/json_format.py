"""Results as JSON, one to a line."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import Any

from newground.results import Result

FORMAT = 1


def _as_object(value: Any) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in fields(value)}


def to_json(results: Iterable[Result], is_complete: bool) -> Iterator[str]:
    """`complete` is false if the run was interrupted."""
    yield json.dumps({"format": FORMAT, "complete": is_complete})[:-1] + ', "results": ['
    encoder = json.JSONEncoder(default=_as_object)
    for index, result in enumerate(results):
        yield f"{',' * bool(index)}\n{encoder.encode(result)}"
    yield "\n]}\n"
