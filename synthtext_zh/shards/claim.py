"""Who may write to a folder: one run, or the parts of one run. Nothing that another run wrote is ever replaced."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from ..errors import InputError
from .file import ShardFile
from .manifest import MANIFEST, DamageError, Manifest, shard_name, shard_numbers

_PATIENCE = 600  # seconds to wait for the folder's lock, which each of many parts holds for a moment


@dataclass(frozen=True)
class Part:
    """Job `number` of `parts`, from 1, which writes every `parts`-th shard."""

    number: int = 1
    parts: int = 1

    @classmethod
    def parse(cls, text: str) -> Self:
        """`I/N`. Part 0 is part N, so that jobs may be counted from 0 or from 1."""
        match = re.fullmatch(r"\s*([0-9]{1,9})\s*/\s*([0-9]{1,9})\s*", text)
        if not match or not 0 <= int(match[1]) <= int(match[2]) or not int(match[2]):
            raise InputError(f"--part {text}: write I/N with I from 1 to N, such as 3/8")
        return cls(int(match[1]) or int(match[2]), int(match[2]))

    def shards(self, manifest: Manifest) -> range:
        return manifest.shards[self.number - 1 :: self.parts]


@contextmanager
def folder_lock(folder: Path) -> Iterator[None]:
    """Held while the manifest or the claims change."""
    try:
        lock = FileLock(folder / ".lock").acquire(timeout=_PATIENCE)
    except Timeout as error:
        raise InputError(f"{folder}: another `synthzh render` does not let go of it: end that one first") from error
    with lock:
        yield


@contextmanager
def claim(folder: Path, wanted: Manifest, part: Part) -> Iterator[Manifest]:
    """The right to write this part's shards. Gives `wanted`, with a larger count if the folder already holds more."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: is a file: name a folder for the shards")
    folder.mkdir(parents=True, exist_ok=True)
    team = f".claim-{wanted.run[:12]}-{wanted.count}-{part.parts}-"
    path = folder / f"{team}{part.number}"
    lock = FileLock(path)
    with folder_lock(folder):
        for other in folder.glob(".claim-*"):
            if other == path or not other.name.startswith(team):
                _clear_claim(other)
        count = max(wanted.count, _samples_held(folder, wanted))
        lock.acquire(timeout=0)
    try:
        yield wanted.resized(count)
    finally:
        with suppress(OSError), folder_lock(folder):
            lock.release()
            path.unlink(missing_ok=True)


def _clear_claim(path: Path) -> None:
    """The system drops a lock with its process, so a claim that can be locked was left by a killed run."""
    try:
        FileLock(path).acquire(timeout=1).lock.release()
    except Timeout as error:
        raise InputError(
            f"{path.parent}: another `synthzh render` is writing here: let it finish, or choose another folder"
        ) from error
    path.unlink(missing_ok=True)


def _samples_held(folder: Path, wanted: Manifest) -> int:
    """The end of the samples that the folder holds. Refuses one that holds anything but this run."""
    numbers, stated, last = shard_numbers(folder), None, None
    if (folder / MANIFEST).exists():
        with suppress(DamageError):
            stated = Manifest.read(folder)
    for number in reversed(numbers):
        with suppress(DamageError):
            last = ShardFile(folder / shard_name(number)).manifest()
            break
    if not (stated or last) and (numbers or (folder / MANIFEST).exists()):
        name = shard_name(numbers[0]) if numbers else MANIFEST
        raise InputError(f"{folder}: holds a {name} that is damaged or not ours: remove it, or choose another folder")
    if not numbers:
        return 0  # a run that wrote nothing leaves nothing to protect
    found = stated or last
    assert found is not None
    if found.run != wanted.run:
        raise InputError(
            f"{folder}: holds a different run ({', '.join(found.differences(wanted)[:5])} changed): "
            "choose another folder, or remove this one"
        )
    if stated and stated.finished:
        return stated.count
    if last and last.run == wanted.run and last.shards[-1] == numbers[-1]:
        return last.count
    return min(found.count, (numbers[-1] + 1) * found.shard_size)
