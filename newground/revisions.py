"""Files as they are in a git revision. The working tree is not touched."""

import os
import subprocess
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from io import BytesIO
from pathlib import Path

from newground.errors import NewgroundError
from newground.reading import MAX_INPUT_MIB, DiskFile, File, read_bytes


@dataclass(frozen=True)
class RevisionFile:
    path: Path
    """Absolute, in the working tree."""
    root: Path
    revision: str
    tree: str
    """The revision's own name, which cannot move. Empty for the index."""
    name: str = field(default="", compare=False)

    def __str__(self) -> str:
        return self.name or f"{self.revision}:{self._inner}"

    @property
    def _inner(self) -> str:
        return self.path.relative_to(self.root).as_posix()

    @property
    def exists(self) -> bool:
        return self._blob is not None

    @property
    def _blob(self) -> bytes | None:
        return (_read_blob if self.tree else _read_blob.__wrapped__)(
            self.root, self.tree, self._inner
        )

    @property
    def identity(self) -> str:
        """A file that has not changed since is the very file on disk."""
        with suppress(OSError):
            if self.path.read_bytes() == self._blob:
                return os.path.realpath(self.path)
        return f"{self.revision}:{self._inner}"

    def read(self, timeout: float | None = None) -> bytes:
        if (blob := self._blob) is None:
            raise NewgroundError(
                f"{self}: the revision has no such file; as for `git show`, a path starts at the "
                "repository's root, or else with ./"
            )
        return read_bytes(BytesIO(blob), str(self))

    def find(self, path: Path) -> File | None:
        if not (inside := _absolute(path)).is_relative_to(self.root):
            return DiskFile(path).find(path)
        other = replace(self, path=inside, name="")
        return other if other.exists else None

    def before_renaming(self) -> "RevisionFile | None":
        """The file of the revision that this one of the working tree was renamed from."""
        changes = _git(self.root, "diff", "-z", "-M", "--diff-filter=R", "--name-status", self.tree)
        words = os.fsdecode(changes or b"").split("\0")
        old = dict(zip(words[2::3], words[1::3], strict=False)).get(self._inner)
        return replace(self, path=self.root / old) if old else None


def file_named(path: Path) -> File:
    """`REV:PATH` is a file in a revision, unless a file has that very name."""
    text = str(path)
    # A revision can have colons within braces, as `main@{2024-01-01 12:00}` does.
    colons = (
        i for i, c in enumerate(text) if c == ":" and text.count("{", 0, i) == text.count("}", 0, i)
    )
    if (colon := next(colons, None)) is None or os.path.lexists(path):
        return DiskFile(path)
    revision, inner = text[:colon], text[colon + 1 :]
    root = _root_of(Path.cwd(), f"{text}: there is no such file, and")
    location = _absolute(Path(inner) if inner.startswith(("./", "../")) else root / inner)
    return replace(_in_revision(location, root, revision), name=text)


def in_revision(path: Path, revision: str) -> RevisionFile:
    """The file of the working tree, as it is in the revision."""
    location = _absolute(path)
    root = _root_of(location.parent, f"--base {revision}: {path} has no history, since")
    return _in_revision(location, root, revision)


def _in_revision(location: Path, root: Path, revision: str) -> RevisionFile:
    if not location.is_relative_to(root):
        raise NewgroundError(f"{location}: this is outside the repository {root}")
    return RevisionFile(location, root, revision, _tree(root, revision) if revision else "")


def _absolute(path: Path) -> Path:
    return Path(os.path.realpath(path.parent), path.name)


def _root_of(folder: Path, opening: str) -> Path:
    if (root := _git(folder, "rev-parse", "--show-toplevel")) is None:
        raise NewgroundError(f"{opening} {folder} is in no git repository that git trusts")
    return Path(os.fsdecode(root.rstrip(b"\n")))


def _tree(root: Path, revision: str) -> str:
    def resolve(name: str) -> bytes | None:
        return _git(
            root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{tree}}"
        )

    if tree := resolve(revision):
        return tree.decode().strip()
    advice = "`git branch --all` and `git log` list them, and `git fetch` gets new ones"
    if resolve(f"origin/{revision}"):
        advice = f"did you mean origin/{revision}?"
    elif _git(root, "rev-parse", "--is-shallow-repository") == b"true\n":
        advice = (
            "this is a shallow clone; run `git fetch --unshallow origin '+refs/heads/*:"
            "refs/remotes/origin/*'`, or set `fetch-depth: 0` for actions/checkout"
        )
    raise NewgroundError(f"unknown revision {revision}; {advice}")


@lru_cache(maxsize=64)
def _read_blob(root: Path, tree: str, inner: str) -> bytes | None:
    request = os.fsencode(f"{tree}:{inner}\n")
    header = (
        _git(root, "cat-file", "--batch-check", "--follow-symlinks", given=request) or b""
    ).split()
    if header[1:2] != [b"blob"]:
        return None
    if int(header[2]) > MAX_INPUT_MIB << 20:
        raise NewgroundError(f"{inner}: larger than the limit of {MAX_INPUT_MIB} MiB")
    return _git(root, "cat-file", "blob", header[0].decode())


def _git(folder: Path, *words: str, given: bytes = b"") -> bytes | None:
    """The output, or None if git refuses."""
    try:
        command = ["git", "-C", str(folder), *words]
        run = subprocess.run(command, input=given, capture_output=True, check=False)
    except FileNotFoundError:
        raise NewgroundError("reading a revision needs the command git") from None
    return None if run.returncode else run.stdout
