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

from synthtext_zh import Line, Sample
from synthtext_zh.files import read_picture
from synthtext_zh.formats import LabelledImage
from synthtext_zh.geometry import extent, is_vertical, rectangle
from synthtext_zh.glyphs import is_hanzi
from synthtext_zh.reading import (
    BLANK,
    GAP,
    MID,
    Alphabet,
    Crop,
    Strips,
    along,
    cut_handwriting,
    cut_scene,
    pack,
    whole,
)

from ..preset import Batch
from .clutter import MIN_SCENE_PX, textless_window
from .cropping import add_neighbours, clutter, flatten, random_margins, scanned, shrink, skewed
from .settings import Cropping, ReaderPreset
from .watermarks import as_watermark

UNKNOWN = -100  # a frame whose label is not known, or may be either of two

_LEAST_FRAMES = 1.5  # for each character, on average
_APART = 2  # frames between two characters that leave room for a blank
_NEARLY = 0.3  # frames; a character's middle may be this far off
_LATIN_WIDTH = 0.87  # print on packets and in adverts is narrower than most fonts
_SMALL_LETTERS = 1.15
_PLAIN_FROM_PX = 24
_PLAIN = 0.2  # clutter
_TURNED_FROM = 4  # distinct characters; fewer may look the same when turned, as 一, 88 and NO do
_TURNED_HEIGHTS = 6  # the longest turned line


class Example(NamedTuple):
    crop: Crop
    labels: list[int]
    spans: np.ndarray | None  # (labels, 2): the columns where each character starts and ends, if they are known


@dataclass(frozen=True)
class Batcher:
    preset: ReaderPreset
    alphabet: Alphabet

    def __call__(self, items: Sequence[Sample | LabelledImage], rng: random.Random) -> Batch:
        scenes = [item for item in items if isinstance(item, Sample) and min(item.size) >= MIN_SCENE_PX]
        examples = [
            piece
            for item in items
            for example in (self._synthetic(item, scenes, rng) if isinstance(item, Sample) else self._real(item, rng))
            for piece in _pieces(example, self.preset.strip - GAP)
        ]
        examples = [*examples, *self._textless(scenes, rng)] or [self._nothing()]
        strips = pack([example.crop for example in examples], self.preset.strip, steady=True)
        inputs = {"pixels": torch.from_numpy(strips.pixels), "horizontal": strips.horizontal}
        return inputs | self._targets(strips, examples)

    def _synthetic(self, sample: Sample, scenes: Sequence[Sample], rng: random.Random) -> Iterator[Example]:
        for line in rng.sample(sample.lines, min(len(sample.lines), self.preset.lines_per_image)):
            if self.preset.network.kind == "handwriting":
                if not line.vertical:
                    crop, _ = cut_handwriting(sample.image, line.polygon, self.preset.network.height)
                    yield Example(self._stretched(crop, rng), self.alphabet.encode(line.text), None)
                continue
            yield self._scene_line(sample.image, line, scenes, rng)

    def _scene_line(self, image: np.ndarray, line: Line, scenes: Sequence[Sample], rng: random.Random) -> Example:
        """`scenes` are pictures that the line may be laid over."""
        settings, height = self.preset.cropping, self.preset.network.height
        margins = random_margins(rng, line.text, tight=rng.random() < settings.tight)
        flat = flatten(image, skewed(rng, line.polygon, line.vertical), line.vertical, margins)
        text_height = max(min(extent(line.polygon)), 1.0)
        ends = (margins[0] * text_height / flat.shape[1], 1 - margins[2] * text_height / flat.shape[1])
        if rng.random() < settings.neighbours:
            flat = add_neighbours(rng, flat, margins)
        if scenes and rng.random() < settings.watermarks and _is_plain(image, line):
            flat = as_watermark(rng, flat, text_height, scenes)
        elif rng.random() < settings.small:
            flat = self._small(flat, image, line.polygon, line.vertical, line.text, rng)
        elif rng.random() < settings.scanned and _is_plain(image, line):
            flat = scanned(rng, flat, text_height)
        places = self.alphabet.places(line.text)
        if not line.vertical and len(set(line.text)) >= _TURNED_FROM and rng.random() < settings.turned:
            return self._turned(flat, line.text, rng)
        narrowing = _LATIN_WIDTH if line.text.isascii() else 1
        stretch = max(narrowing * self._stretch(rng), self._least_stretch(flat, len(places)))
        crop = _normalised(cv2.transpose(flat) if line.vertical else flat, line.vertical, height, stretch)
        crop = crop._replace(ends=ends)
        spans = _spans(line, crop)[[index for index, _ in places]]
        return Example(crop, [label for _, label in places], spans)

    def _turned(self, flat: np.ndarray, text: str, rng: random.Random) -> Example:
        """A reader that says nothing about a turned line shows which way up it is to be read."""
        # Latin that runs downwards on its side is a vertical line, and is read.
        quarters = rng.choice((1, 2, 2, 3) if any(map(is_hanzi, text)) else (1, 2, 2))
        turned = np.ascontiguousarray(np.rot90(flat[:, : _TURNED_HEIGHTS * len(flat)], quarters))
        return Example(_normalised(turned, quarters != 2, self.preset.network.height, 1), [], np.empty((0, 2)))

    def _textless(self, scenes: Sequence[Sample], rng: random.Random) -> Iterator[Example]:
        """A reader that says nothing about clutter lets a search drop it."""
        network = self.preset.network
        for scene in scenes if network.kind == "scene" else ():
            if rng.random() < self.preset.cropping.textless and (window := textless_window(rng, scene)) is not None:
                vertical = len(window) > window.shape[1]
                yield Example(_normalised(window, vertical, network.height, 1), [], np.empty((0, 2)))

    def _real(self, item: LabelledImage, rng: random.Random) -> Iterator[Example]:
        height, handwritten = self.preset.network.height, self.preset.network.kind == "handwriting"
        if item.polygons is None and handwritten:
            crop = _handwritten_line(item.path, item.upright, height)
            yield Example(self._stretched(crop, rng), self._labels(" ".join(item.texts)), None)
            return
        image = read_picture(item.path, upright=item.upright)
        polygons, texts = (
            ([whole(image)], [" ".join(item.texts)]) if item.polygons is None else (item.polygons, item.texts)
        )
        for i in rng.sample(range(len(texts)), min(len(texts), self.preset.lines_per_image)):
            if handwritten:
                crop = self._stretched(cut_handwriting(image, polygons[i], height)[0], rng)
            else:
                crop = self._real_scene_line(image, polygons[i], texts[i], rng)
            yield Example(crop, self._labels(texts[i]), None)

    def _real_scene_line(self, image: np.ndarray, polygon: np.ndarray, text: str, rng: random.Random) -> Crop:
        settings, height = self.preset.cropping, self.preset.network.height
        vertical = is_vertical(polygon) and len(text) > 1
        flat = flatten(image, polygon, vertical, random_margins(rng, text, tight=False))
        if rng.random() < settings.small_real:
            flat = self._small(flat, image, polygon, vertical, text, rng)
        stretch = max(self._stretch(rng), self._least_stretch(flat, len(text)))
        return _normalised(cv2.transpose(flat) if vertical else flat, vertical, height, stretch)

    def _least_stretch(self, flat: np.ndarray, characters: int) -> float:
        """Crowded letters are stretched until they have frames enough, as they are when a line is read."""
        network = self.preset.network
        return _LEAST_FRAMES * characters / (flat.shape[1] * network.height / len(flat) / network.stride)

    def _small(
        self, flat: np.ndarray, image: np.ndarray, polygon: np.ndarray, vertical: bool, text: str, rng: random.Random
    ) -> np.ndarray:
        # On a busy background, the smallest text could not be read by anyone.
        least_px = _least_height(text, self.preset.cropping) * (1 + clutter(image, polygon, vertical) ** 2)
        return shrink(rng, flat, max(min(extent(polygon)), 1.0), least_px)

    def _labels(self, text: str) -> list[int]:
        return self.alphabet.encode(" ".join(text.split()))

    def _stretch(self, rng: random.Random) -> float:
        return self.preset.squeeze ** rng.triangular(-1, 1)

    def _stretched(self, crop: Crop, rng: random.Random) -> Crop:
        height, length, _ = crop.pixels.shape
        return crop._replace(pixels=cv2.resize(crop.pixels, (round(length * self._stretch(rng)), height))[..., None])

    def _nothing(self) -> Example:
        network = self.preset.network
        pixels = np.full((network.height, network.height, network.colours), MID, np.uint8)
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
def _handwritten_line(path: Path, upright: bool, height: int) -> Crop:
    return cut_handwriting(read_picture(path, upright=upright), None, height)[0]


def _least_height(text: str, settings: Cropping) -> float:
    """In px. Small letters and their tails need more room than capitals and digits."""
    if any(map(is_hanzi, text)):
        return settings.min_hanzi_px
    return settings.min_latin_px * (_SMALL_LETTERS if any(map(str.islower, text)) else 1)


def _is_plain(image: np.ndarray, line: Line) -> bool:
    """Whether one threshold would part the line from its background."""
    return min(extent(line.polygon)) >= _PLAIN_FROM_PX and clutter(image, line.polygon, line.vertical) < _PLAIN


def _normalised(flat: np.ndarray, vertical: bool, height: int, stretch: float) -> Crop:
    return cut_scene(flat, rectangle(0, 0, *flat.shape[1::-1]), vertical, height, (0, 0, 0, 0), stretch)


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
    near = (middles + np.array([[-_NEARLY], [_NEARLY], [0]])).astype(int).clip(0, len(frames) - 1)
    frames[near[:2]] = UNKNOWN
    frames[near[2]] = example.labels
    # Narrow letters may not get a frame each, or a blank between two that are the same. CTC finds room for them.
    for crowded in near[2, 1:][np.diff(middles) < _APART]:
        frames[max(crowded - 2, 0) : crowded + 2] = UNKNOWN
