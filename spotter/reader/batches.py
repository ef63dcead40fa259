"""Training batches: lines from synthetic samples and real pictures, cut as a detector might, packed into strips."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import torch

from synthtext_zh.formats import LabelledImage
from synthtext_zh.labels import Line, Sample
from synthtext_zh.pictures import read_picture

from ..along import along
from ..feed import Batch
from .alphabet import BLANK, Alphabet
from .crops import MID, Crop, Margins, channels, cut_handwriting, cut_scene, is_tall, whole
from .settings import ReaderPreset
from .strips import GAP, Strips, pack

UNKNOWN = -100  # a frame whose label is not known, or may be either of two


class Example(NamedTuple):
    crop: Crop
    labels: list[int]
    spans: np.ndarray | None  # (labels, 2): the columns where each character starts and ends, if they are known


@dataclass(frozen=True)
class Batcher:
    preset: ReaderPreset
    alphabet: Alphabet

    def __call__(self, items: Sequence[Sample | LabelledImage], rng: random.Random) -> Batch:
        examples = [
            piece
            for item in items
            for example in (self._synthetic(item, rng) if isinstance(item, Sample) else self._real(item, rng))
            for piece in _pieces(example, self.preset.strip - GAP)
        ] or [self._nothing()]
        strips = pack([example.crop for example in examples], self.preset.strip, steady=True)
        inputs = {"pixels": torch.from_numpy(strips.pixels), "horizontal": strips.horizontal}
        return inputs | self._targets(strips, examples)

    def _synthetic(self, sample: Sample, rng: random.Random) -> Iterator[Example]:
        for line in rng.sample(sample.lines, min(len(sample.lines), self.preset.lines_per_image)):
            if self.preset.network.kind == "handwriting":
                if not line.vertical:
                    crop, _ = cut_handwriting(sample.image, line.polygon, self.preset.network.height)
                    yield Example(self._stretched(crop, rng), self.alphabet.encode(line.text), None)
                continue
            crop = self._cut(sample.image, line.polygon, line.vertical, rng)
            places = self.alphabet.places(line.text)
            spans = _spans(line, crop)[[index for index, _ in places]]
            yield Example(crop, [label for _, label in places], spans)

    def _real(self, item: LabelledImage, rng: random.Random) -> Iterator[Example]:
        height, written = self.preset.network.height, self.preset.network.kind == "handwriting"
        if item.polygons is None and written:
            yield Example(self._stretched(_written(item.path, height), rng), self._labels(" ".join(item.texts)), None)
            return
        image = read_picture(item.path, upright=False)
        polygons, texts = (
            ([whole(image)], [" ".join(item.texts)]) if item.polygons is None else (item.polygons, item.texts)
        )
        for i in rng.sample(range(len(texts)), min(len(texts), self.preset.lines_per_image)):
            if written:
                crop = self._stretched(cut_handwriting(image, polygons[i], height)[0], rng)
            else:
                crop = self._cut(image, polygons[i], is_tall(polygons[i]) and len(texts[i]) > 1, rng)
            yield Example(crop, self._labels(texts[i]), None)

    def _labels(self, text: str) -> list[int]:
        return self.alphabet.encode(" ".join(text.split()))

    def _stretch(self, rng: random.Random) -> float:
        return self.preset.squeeze ** rng.triangular(-1, 1)

    def _stretched(self, crop: Crop, rng: random.Random) -> Crop:
        height, length, _ = crop.pixels.shape
        return crop._replace(pixels=cv2.resize(crop.pixels, (round(length * self._stretch(rng)), height))[..., None])

    def _cut(self, image: np.ndarray, polygon: np.ndarray, vertical: bool, rng: random.Random) -> Crop:
        return cut_scene(image, polygon, vertical, self.preset.network.height, _margins(rng), self._stretch(rng))

    def _nothing(self) -> Example:
        network = self.preset.network
        pixels = np.full((network.height, network.height, channels(network)), MID, np.uint8)
        return Example(Crop(pixels, False, (0, 1)), [], None)

    def _targets(self, strips: Strips, examples: Sequence[Example]) -> Batch:
        stride, (count, _, length, _) = self.preset.network.stride, strips.pixels.shape
        frames = np.full((count, length // stride), BLANK, np.int64)
        filled = np.zeros((count, 1, 1, length), bool)
        texts: list[list[int]] = [[] for _ in range(count)]
        for row, places in enumerate(strips.places):
            for index, left in places:
                example, right = examples[index], left + examples[index].crop.pixels.shape[1]
                filled[row, ..., left:right] = True
                texts[row] += example.labels
                _align(frames[row, left // stride : -(-right // stride)], example, stride)
        return {
            "filled": torch.from_numpy(filled),
            "frames": torch.from_numpy(frames.T.copy()),
            "labels": torch.tensor([label for text in texts for label in text], dtype=torch.int64),
            "lengths": tuple(map(len, texts)),
        }


@lru_cache(maxsize=16384)
def _written(path: Path, height: int) -> Crop:
    return cut_handwriting(read_picture(path, upright=False), None, height)[0]


def _margins(rng: random.Random) -> Margins:
    """From a box that clips the characters to a loose one."""
    above, below = (rng.triangular(-0.06, 0.3, 0.06) for _ in range(2))
    before, after = (rng.triangular(-0.08, 0.6, 0.15) for _ in range(2))
    return before, above, after, below


def _spans(line: Line, crop: Crop) -> np.ndarray:
    quads = line.char_quads
    sides = (quads[:, [0, 3]] + quads[:, [1, 2]] if line.vertical else quads[:, [0, 1]] + quads[:, [3, 2]]) / 2
    shares = along(line.polygon, line.vertical, sides.reshape(-1, 2)).reshape(-1, 2)
    return (crop.ends[0] + shares * (crop.ends[1] - crop.ends[0])) * crop.pixels.shape[1]


def _pieces(example: Example, longest: int) -> Iterator[Example]:
    """The line, cut between characters into parts of at most `longest` px where their places are known."""
    crop, labels, spans = example
    while spans is not None and crop.pixels.shape[1] > longest:
        cuts = ((spans[:-1, 1] + spans[1:, 0]) / 2).astype(int)
        fitting = np.flatnonzero((cuts >= GAP) & (cuts <= min(longest, crop.pixels.shape[1] - GAP)))
        if not len(fitting):
            break
        count, column = fitting[-1] + 1, cuts[fitting[-1]]
        yield Example(crop._replace(pixels=crop.pixels[:, :column]), labels[:count], spans[:count])
        crop, labels, spans = crop._replace(pixels=crop.pixels[:, column:]), labels[count:], spans[count:] - column
    yield Example(crop, labels, spans)


def _align(frames: np.ndarray, example: Example, stride: int) -> None:
    """Give each character the frame of its middle. A frame that only just misses a middle may say either."""
    if example.spans is None:
        frames[:] = UNKNOWN
        return
    middles = example.spans.mean(axis=1) / stride
    near = (middles + np.array([[-0.3], [0.3], [0]])).astype(int).clip(0, len(frames) - 1)
    frames[near[:2]] = UNKNOWN
    frames[near[2]] = example.labels
