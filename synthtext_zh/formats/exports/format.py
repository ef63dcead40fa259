"""What a format's module is given, and what it must provide."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, TextIO

import numpy as np

from ...labels import Sample
from ...storage import atomic

Level = Literal["lines", "keywords", "characters"]


class Instance(NamedTuple):
    """One line, keyword or character."""

    text: str
    polygon: np.ndarray
    vertical: bool
    char_quads: np.ndarray | None = None  # of a line


def instances(sample: Sample, level: Level) -> list[Instance]:
    if level == "lines":
        return [Instance(line.text, line.polygon, line.vertical, line.char_quads) for line in sample.lines]
    if level == "keywords":
        return [Instance(word.text, word.polygon, sample.lines[word.line].vertical) for word in sample.keywords]
    pairs = (pair for line in sample.lines for pair in zip(line.text, line.char_quads, strict=True))
    return [Instance(char, quad, False) for char, quad in pairs if not char.isspace()]


@dataclass(frozen=True)
class Target:
    """The folder that one split goes to."""

    folder: Path
    level: Level
    classes: Mapping[str, int]  # text -> class from 0, where the format has classes and the level is not lines

    @property
    def class_names(self) -> list[str]:
        return ["text"] if self.level == "lines" else list(self.classes)

    def class_of(self, instance: Instance) -> int:
        return 0 if self.level == "lines" else self.classes[instance.text]

    def put(self, name: str, data: bytes) -> str:
        """Write a file below the folder, and give its name back. Names are made of numbers, never of text."""
        path = self.folder / name
        try:
            path.write_bytes(data)
        except FileNotFoundError:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        return name


@dataclass(frozen=True)
class Picture:
    """One sample on its way out."""

    index: int
    sample: Sample
    instances: list[Instance]
    crop: Callable[[int], bytes]  # the JPEG of an instance, given its place in `instances`
    notes: Counter[str]  # what the format cannot carry -> how often

    def copy_to(self, target: Target) -> str:
        return target.put(f"images/{self.index:08d}.jpg", self.sample.jpeg)


class Whole(NamedTuple):
    """A finished export."""

    folder: Path
    splits: dict[str, Target]  # "train", and "val" if there is one
    characters: str  # that the instances hold, sorted, without white space


@dataclass(frozen=True)
class Format:
    convert: Callable[[Picture, Target], list[Any]]  # in a worker: writes a picture's own files, returns rows
    collect: Callable[[Iterator[Any], Target], None] | None = None  # streams a split's rows into its label file
    conclude: Callable[[Whole], None] | None = None  # writes what the splits share
    levels: Sequence[Level] = ("lines", "keywords", "characters")
    has_classes: bool = False


def points(polygon: np.ndarray) -> list[Any]:
    """Nested lists of numbers to a hundredth of a pixel."""
    return polygon.astype(float).round(2).tolist()


def compact(value: Any) -> str:
    """JSON on one row. Chinese is escaped, since COCO's and MMOCR's readers use the locale's encoding."""
    return json.dumps(value, separators=(",", ":"))


@contextmanager
def text_file(path: Path) -> Iterator[TextIO]:
    """UTF-8 with LF; it appears whole or not at all."""
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        yield file


def write_items(file: TextIO, items: Iterable[str]) -> None:
    """The items of a JSON list, a row each, without its brackets."""
    for place, item in enumerate(items):
        file.write(f",\n{item}" if place else f"\n{item}")
