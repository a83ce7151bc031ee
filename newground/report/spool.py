"""Results on disk, so that a run of any length needs the same memory."""

import pickle
import tempfile
from array import array
from collections.abc import Iterator
from io import BytesIO
from typing import BinaryIO, Self

from newground.results import Result

_ABSENT = -1


class Spool:
    """A place for each check of a plan. Iteration gives the results so far, in the plan's order."""

    def __init__(self, size: int) -> None:
        self._file: BinaryIO = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115  (see __exit__)
        self._offsets = array("q", [_ABSENT]) * size

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def __setitem__(self, position: int, result: Result) -> None:
        data = pickle.dumps(result)
        offset = self._file.seek(0, 2)
        try:
            is_written = self._file.write(data) == len(data)
        except OSError:
            is_written = False
        if not is_written:  # the disk is full, so go on in memory
            with self._file as full:
                full.seek(0)
                self._file = BytesIO(full.read()[:offset] + data)
        self._offsets[position] = offset

    def __getitem__(self, position: int) -> Result:
        self._file.seek(self._offsets[position])
        result: Result = pickle.load(self._file)
        return result

    def has(self, position: int) -> bool:
        return position < len(self._offsets) and self._offsets[position] != _ABSENT

    def positions(self, start: int = 0) -> Iterator[int]:
        return filter(self.has, range(start, len(self._offsets)))

    def __iter__(self) -> Iterator[Result]:
        return map(self.__getitem__, self.positions())

    def __len__(self) -> int:
        return len(self._offsets) - self._offsets.count(_ABSENT)
