"""Cut a plan into parts that machines can run without talking to each other."""

import re
from collections.abc import Sequence
from contextlib import suppress

from newground import __version__
from newground.errors import NewgroundError
from newground.results import Shard
from newground.run.batches import Batch


def parse_shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,9})/(\d{1,9})", text)
    if match is None or not 1 <= int(match[1]) <= int(match[2]):
        raise NewgroundError(f"--shard {text}: write I/N with I from 1 to N, such as 2/3")
    return int(match[1]), int(match[2])


def take_shard(batches: Sequence[Batch], number: int, count: int) -> tuple[list[Batch], Shard]:
    """Deal the batches out in turn, since neighbours tend to cost alike. Checks of one batch
    share work, so they are parted only where a shard would otherwise get nothing."""
    plan = _fingerprint(batches)
    if len(batches) < count:
        batches = [batch.only(label) for batch in batches for label in batch.labels]
    taken: list[Batch] = []
    positions: list[int] = []
    total = 0
    for index, batch in enumerate(batches):
        if index % count == number - 1:
            taken.append(batch)
            positions += range(total, total + len(batch.labels))
        total += len(batch.labels)
    return taken, Shard(number, count, plan, total, positions)


def _fingerprint(batches: Sequence[Batch]) -> str:
    """Equal for the shards of one run, wherever its files lie."""
    from hashlib import sha256

    digest = sha256(__version__.encode())
    for batch in batches:
        labels = [(label.case, label.instance, label.mode) for label in batch.labels]
        digest.update(ascii((labels, batch.comparison, batch.rewriter, batch.settings)).encode())
        for path in (*batch.common, batch.left, batch.right):
            with suppress(OSError):
                if path is not None and path.is_file():
                    digest.update(sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:16]
