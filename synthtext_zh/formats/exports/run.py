"""An export: workers read samples and write the pictures, and their labels stream in order into the label file."""

import shutil
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from ...errors import InputError
from ...labels import Sample
from ...parallel import Advance, Progress, one_thread, ordered_map, unwatched
from ...shards import Shards
from . import coco, icdar, lmdb, mmocr, paddle, synthtext, yolo
from .crops import MARGIN, crop, whole
from .format import Format, Instance, Level, Picture, Target, Whole, instances

FORMATS = {
    "paddle-det": paddle.DETECTION,
    "paddle-rec": paddle.RECOGNITION,
    "mmocr": mmocr.FORMAT,
    "icdar": icdar.FORMAT,
    "coco": coco.FORMAT,
    "lmdb": lmdb.FORMAT,
    "yolo-obb": yolo.FORMAT,
    "synthtext": synthtext.FORMAT,
}
_OURS = ("train", "val", "images", "labels", "gt", "labels.txt", "annotations.json", "data.mdb", "gt.mat")


@dataclass
class Exported:
    images: int = 0
    instances: int = 0
    characters: set[str] = field(default_factory=set)
    notes: Counter[str] = field(default_factory=Counter)  # what the format could not carry -> how often

    def add(self, other: "Exported") -> None:
        self.images += other.images
        self.instances += other.instances
        self.characters |= other.characters
        self.notes.update(other.notes)


def export(
    shards: Shards,
    out: Path,
    name: str,
    *,
    level: Level = "lines",
    validation: float = 0,
    margin: float = MARGIN,
    seed: int = 0,
    workers: int = 1,
    progress: Progress = unwatched,
) -> Exported:
    """Write `shards` into the new or empty folder `out`, in the format `name`.

    With a `validation` share, the last samples go to `out/val` and the others to `out/train`.
    """
    if name not in FORMATS:
        raise InputError(f"--format {name}: not one of {', '.join(FORMATS)}")
    if not 0 <= margin <= 0.5:
        raise InputError(f"--margin {margin}: give a share from 0 to 0.5")
    kind = FORMATS[name]
    if level not in kind.levels:
        raise InputError(f"--level {level}: {name} takes {' or '.join(kind.levels)}")
    if level == "keywords" and not shards.keywords:
        raise InputError(f"{shards.path}: rendered without keywords: use --level lines")
    spans, total = _split(len(shards), validation), Exported()
    with _fresh(out), one_thread():
        classes = _classes(shards, level, workers, progress) if kind.has_classes else {}
        targets = {split: Target(out / split if validation else out, level, classes) for split in spans}
        with progress("Exporting", len(shards)) as advance:
            for split, target in targets.items():
                target.folder.mkdir(exist_ok=True)
                work = partial(_convert, shards, kind, target, margin, seed)
                with closing(ordered_map(work, shards.runs(spans[split]), workers)) as results:
                    rows = _rows(results, total, advance)
                    kind.collect(rows, target) if kind.collect else deque(rows, 0)
        if kind.conclude:
            kind.conclude(Whole(out, targets, "".join(sorted(c for c in total.characters if not c.isspace()))))
    return total


def _split(count: int, validation: float) -> dict[str, range]:
    # Samples are independent, so the last are as good as any; and the first hold the lines planted for coverage.
    if not validation:
        return {"train": range(count)}
    cut = count - max(1, round(count * validation)) if 0 < validation < 1 else 0
    if cut < 1:
        raise InputError(
            f"--validation {validation}: give a share that leaves some of the {count:,} images for each side"
        )
    return {"train": range(cut), "val": range(cut, count)}


@contextmanager
def _fresh(out: Path) -> Iterator[None]:
    """An empty folder, which is emptied again if the export fails."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out}: exists and is not an empty folder: remove it, or choose another")
    out.mkdir(parents=True, exist_ok=True)
    marker = out / ".unfinished"
    marker.touch(exist_ok=False)  # of two exports that start together, one stops here
    try:
        yield
    except BaseException as error:
        for name in _OURS:
            path = out / name
            shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink(missing_ok=True)
        if isinstance(error, OSError) and not error.filename:
            error.filename = out  # a full disk names no file
        raise
    finally:
        marker.unlink(missing_ok=True)


def _classes(shards: Shards, level: Level, workers: int, progress: Progress) -> dict[str, int]:
    if level != "characters":
        return {word: number for number, word in enumerate(shards.keywords)} if level == "keywords" else {}
    found: set[str] = set()
    with progress("Listing characters", len(shards)) as advance:
        for count, characters in ordered_map(partial(_characters, shards), shards.runs(), workers):
            found |= characters
            advance(count)
    return {char: number for number, char in enumerate(sorted(char for char in found if not char.isspace()))}


def _characters(shards: Shards, span: range) -> tuple[int, set[str]]:
    return len(span), {char for sample in shards.read(span) for line in sample.lines for char in line.text}


def _rows(results: Iterator[tuple[list[Any], Exported]], total: Exported, advance: Advance) -> Iterator[Any]:
    for rows, done in results:
        total.add(done)
        advance(done.images)
        yield from rows


def _convert(
    shards: Shards, kind: Format, target: Target, margin: float, seed: int, span: range
) -> tuple[list[Any], Exported]:
    rows, done = [], Exported(images=len(span))
    bare = shards.manifest.bare_lines and target.level == "lines"
    for index, sample in zip(span, shards.read(span), strict=True):
        found = instances(sample, target.level)
        cut = partial(_crop, sample, found, None if bare and len(found) == 1 else margin, f"{seed}/{index}")
        rows += kind.convert(Picture(index, sample, found, cut, done.notes), target)
        done.instances += len(found)
        done.characters.update(*(instance.text for instance in found))
    return rows, done


def _crop(sample: Sample, found: list[Instance], margin: float | None, seed: str, place: int) -> bytes:
    return crop(sample, found[place], margin, Random(f"{seed}/{place}")) if margin is not None else whole(sample)
