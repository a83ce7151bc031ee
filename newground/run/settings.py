"""Find the settings files that apply to a case, and lay them over each other."""

import os
import re
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from newground.options import Comparison
from newground.run.cases import Case, encodings_in
from newground.run.setting_keys import Entries, Entry, entries_of, suggest
from newground.run.toml_files import Place, parse, read_text

CASE_FILE = "case.toml"
_MAY_HAVE_TABLE = re.compile(r"\btool\W+newground|^\s*(?:\[\s*tool\s*\]|tool\s*=)", re.MULTILINE)


class Settings:
    """What some files say. It is never changed, so cases can share it."""

    __slots__ = ("_entries",)

    def __init__(self, entries: Entries | None = None) -> None:
        self._entries = entries or {}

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

    def reason(self, name: str, mode: str | None) -> Entry | None:
        """What `skip` or `expected_difference` says of a mode. The last match counts."""
        found = [e for glob, e in self.table(name).items() if fnmatchcase(mode or "", glob)]
        return found[-1] if found and found[-1].value else None

    def of_instance(self, name: str | None) -> "Settings":
        own = {key[2:]: e for key, e in self._entries.items() if key[:2] == ("instances", name)}
        return self.without("instances") | Settings(own)

    def fill(self, given: Comparison) -> Comparison:
        """The comparison, with these settings wherever it has a default."""
        default = Comparison()
        changes = {
            key: self.get(key)
            for key in ("project", "parts", "engine", "costs", "externals")
            if self.entry(key) and getattr(given, key) == getattr(default, key)
        }
        # Of two definitions of a constant, the later one counts.
        if constants := [f"{name}={e.value}" for name, e in self.table("constants").items()]:
            changes["constants"] = (*constants, *given.constants)
        return replace(given, **changes) if changes else given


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
    return [entry.place.path.parent / name for name in entry.value] if entry else []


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
            is_suite = os.path.lexists(path) and not encodings_in(parent)
            own = entries_of(parse(read_text(path), path), Place(path), "suite") if is_suite else {}
            self._known[parent] = self.above(parent) | Settings(own)
        return self._known[parent]


def _is_project_root(folder: Path) -> bool:
    return any(os.path.lexists(f"{folder}/{name}") for name in ("pyproject.toml", ".git"))


def case_settings(case: Case) -> Settings:
    path = case.folder / CASE_FILE
    if not os.path.lexists(path):
        return Settings()
    table = parse(read_text(path), path)
    entries = entries_of(table, Place(path), "case")
    if "instances" in table:
        names = [instance.relative_to(case.folder).as_posix() for instance in case.instances]
        for name in table["instances"]:
            if name not in names:
                place = Place(path, ("instances", name))
                raise place.error(f"the case has no instance {name!r}; {suggest(name, names)}")
    return Settings(entries)
