"""Find the settings that apply to a case, and lay them over each other."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import fields
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from newground.execute.jobs import DEFAULT_TIMEOUT, Limits
from newground.options import Comparison
from newground.phrases import as_word
from newground.solver.parsing import parse_constant
from newground.suite.cases import CASE_FILE, Case, instances_in, is_case
from newground.suite.setting_keys import Entries, Entry, entries_of, suggest
from newground.suite.toml_files import Place, parse, read_text

_COMPARED = tuple(field.name for field in fields(Comparison))
_ADDED = ("with", "left_with", "right_with")
_FLAGS = {"constants": "-c", "parts": "--part"}
_MAY_HAVE_TABLE = re.compile(r"\btool\W+newground|^\s*(?:\[\s*tool\s*\]|tool\s*=)", re.MULTILINE)


class Settings:
    """What files and the command line say. It is never changed, so cases can share it."""

    __slots__ = ("_entries",)

    def __init__(self, entries: Entries | None = None) -> None:
        self._entries = entries or {}

    @classmethod
    def given(cls, options: Mapping[str, Any]) -> "Settings":
        """Those of the options that are set, under the keys that a file would have."""
        entries: Entries = {(k,): Entry(v) for k, v in options.items() if v and k != "constants"}
        for constant in options.get("constants") or ():
            parse_constant(constant)
            name, _, value = constant.partition("=")
            entries["constants", name.strip()] = Entry(value)
        return cls(entries)

    @classmethod
    def of(cls, comparison: Comparison) -> "Settings":
        """Those in which it departs from the defaults."""
        values = {key: getattr(comparison, key) for key in _COMPARED}
        return cls.given({k: v for k, v in values.items() if v != getattr(Comparison(), k)})

    def __or__(self, nearer: "Settings") -> "Settings":
        if not nearer._entries:
            return self
        kept = {key: entry for key, entry in self._entries.items() if key not in nearer._entries}
        return Settings(kept | nearer._entries)

    def __repr__(self) -> str:
        """Free of paths and limits, so that it is the same on every machine."""
        values = self.without("timeout", "memory", "jobs")._entries.items()
        return repr({key: entry.value for key, entry in values})

    def entry(self, key: str) -> Entry | None:
        return self._entries.get((key,))

    def get(self, key: str) -> Any:
        entry = self.entry(key)
        return None if entry is None else entry.value

    def table(self, name: str) -> dict[str, Entry]:
        return {key[1]: entry for key, entry in self._entries.items() if key[0] == name}

    def without(self, *names: str | tuple[str, str]) -> "Settings":
        """Each name is that of a key or a table, or a table's with one of its keys."""
        entries = self._entries.items()
        return Settings({k: e for k, e in entries if k[0] not in names and k not in names})

    def only(self, *names: str) -> "Settings":
        return Settings({key: entry for key, entry in self._entries.items() if key[0] in names})

    def paths(self, key: str, folder: Path) -> list[Path]:
        """Those in a file start at the case's folder."""
        entry = self.entry(key)
        return (
            [folder / name if entry.place else Path(name) for name in entry.value] if entry else []
        )

    def reason(self, name: str, mode: str | None) -> Entry | None:
        """What `skip` or `expected_difference` says of a mode. The last match counts."""
        found = [e for glob, e in self.table(name).items() if fnmatchcase(mode or "", glob)]
        return found[-1] if found and found[-1].value else None

    def of_instance(self, name: str | None) -> "Settings":
        own = {key[2:]: e for key, e in self._entries.items() if key[:2] == ("instances", name)}
        return self.without("instances") | Settings(own)

    def comparison(self) -> Comparison:
        values = {key: self.get(key) for key in _COMPARED if self.entry(key)}
        constants = (f"{name}={entry.value}" for name, entry in self.table("constants").items())
        return Comparison(**values, constants=tuple(constants))

    def limits(self, fallback: Limits | None = None) -> Limits:
        seconds, mebibytes = fallback or Limits(DEFAULT_TIMEOUT)
        return Limits(self.get("timeout") or seconds, self.get("memory") or mebibytes)

    def words(self) -> list[str]:
        """As the options of a command."""
        words: list[str] = []
        for (key, *name), (value, _) in self._entries.items():
            flag = _FLAGS.get(key, f"--{key.replace('_', '-')}")
            if name:
                words += [flag, f"{name[0]}={value}"]
            elif key == "project":
                words.append(f"{flag}={','.join(value)}")
            elif key == "costs":
                words += {"optimal": ["--optimal"], "ignore": ["--ignore-costs"]}.get(value, [])
            elif isinstance(value, tuple):
                words += (word for each in value for word in (flag, as_word(each)))
            else:
                text = f"{value:.10g}" if isinstance(value, float) else str(value)
                words += [flag] if value is True else [flag, text]
        return words

    def toml(self) -> list[str]:
        """As the lines of a file."""
        return [
            f"{'.'.join([key, *map(_as_key, name)])} = {json.dumps(value, ensure_ascii=False)}"
            for (key, *name), (value, _) in self._entries.items()
        ]

    def from_files(self) -> list[str]:
        """Each file with what it says about the comparison."""
        files: dict[Path, Entries] = {}
        for key, entry in self.only(*_COMPARED, *_ADDED, "timeout", "memory")._entries.items():
            if entry.place:
                files.setdefault(entry.place.path, {})[key] = entry
        return [f"{path}: {', '.join(Settings(own).toml())}" for path, own in files.items()]


def project_settings() -> Settings:
    """`[tool.newground]` in the nearest pyproject.toml, from the working directory upwards."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        path = Path(os.path.relpath(folder / "pyproject.toml"))
        if path.is_file():
            text = read_text(path)
            tools = parse(text, path).get("tool") if _MAY_HAVE_TABLE.search(text) else None
            table = tools.get("newground", {}) if isinstance(tools, dict) else {}
            return Settings(entries_of(table, Place(path, ("tool", "newground")), "project"))
    return Settings()


def project_folders() -> list[Path]:
    entry = project_settings().entry("folders")
    return [entry.place.path.parent / name for name in entry.value] if entry and entry.place else []


class Suites:
    """The case.toml files above cases, each read once.

    The search goes past `--folder` up to the project's root, so that a case means the same
    whichever folder the run starts from.
    """

    def __init__(self) -> None:
        self._known: dict[Path, Settings] = {}

    def above(self, folder: Path) -> Settings:
        absolute = Path(os.path.normpath(folder.absolute()))
        if absolute == absolute.parent or _is_project_root(absolute):
            return Settings()
        parent = absolute.parent if folder.is_absolute() else Path(os.path.relpath(absolute.parent))
        if parent not in self._known:
            path = parent / CASE_FILE
            is_suite = os.path.lexists(path) and not is_case(parent)
            own = entries_of(parse(read_text(path), path), Place(path), "suite") if is_suite else {}
            self._known[parent] = self.above(parent) | Settings(own)
        return self._known[parent]


def _is_project_root(folder: Path) -> bool:
    return any(os.path.lexists(f"{folder}/{name}") for name in ("pyproject.toml", ".git"))


def case_settings(case: Case) -> tuple[Case, Settings]:
    """The case with the encoding and the instances that its file points at, and the settings."""
    path = case.folder / CASE_FILE
    if not os.path.lexists(path):
        return case, Settings()
    table = parse(read_text(path), path)
    settings = Settings(entries_of(table, Place(path), "case"))
    if entry := settings.entry("encoding"):
        if case.encoding:
            raise entry.error(f"the case has an encoding already, {case.encoding}")
        case = case._replace(
            encoding=_existing(case.folder, entry.value, Place(path, ("encoding",)))
        )
    for name in table.get("instances", ()):
        place = Place(path, ("instances",) if settings.entry("instances") else ("instances", name))
        if name in map(case.name_of, case.instances):
            continue
        if not settings.entry("instances") and not name.startswith("../"):
            names = list(map(case.name_of, case.instances))
            raise place.error(f"the case has no instance {name!r}; {suggest(name, names)}")
        target = _existing(case.folder, name, place)
        found, left_out = instances_in(target) if target.is_dir() else ([target], [])
        found = [each for each in found if not case.encoding or not each.samefile(case.encoding)]
        if not found:
            raise place.error(f"{target} has no .lp or .asp file to use as an instance")
        case = case._replace(
            instances=(*case.instances, *found), left_out=(*case.left_out, *left_out)
        )
    return case, settings


def _existing(folder: Path, name: str, place: Place) -> Path:
    if not (path := Path(os.path.normpath(folder / name))).exists():
        raise place.error(f"{path} does not exist")
    return path


def _as_key(name: str) -> str:
    return name if name.isascii() and name.isidentifier() else json.dumps(name)
