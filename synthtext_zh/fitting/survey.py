"""All that is learned from one real picture, which is also erased and saved as a background."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from ..backgrounds import places
from ..backgrounds.existing_text import find_text
from ..backgrounds.places import Place, places_json
from ..colour import Scheme
from ..errors import InputError
from ..files.pictures import encode_jpeg, open_picture, read_picture
from ..formats import LabelledImage
from ..geometry import extent, is_vertical, rectify
from ..glyphs import Face, FontSet
from ..reading import TextLine, blank_line, is_readable, shared_area
from ..reading.order import in_reading_order
from ..text.traditional import looks_traditional, to_simplified
from . import faces, observing
from .erasing import erase
from .measures import contrast
from .observing import Observation, Reading
from .palette import few_of, split_colours
from .pixel_measures import jpeg_quality
from .placing import free_quads

MAX_PIXELS = 3_000_000  # a larger picture is reduced, to a size that people train on

_BACKGROUND_QUALITY = 95
_MIN_WORD_SCORE = 0.85  # of a reading whose words are kept
_SEVERAL_LINES = 0.6  # a label's box holds several lines if those found in it are thinner than this share of it
_SMEAR_PX = 32  # thickness
_FADED, _VISIBLE_CONTRAST = 0.2, 12  # a share of the contrast that was there, and grey levels
_LEFT_OVER = 0.25  # an erased line is not clean if text is still found on this share of it


@dataclass
class Findings:
    """Of one picture."""

    name: str  # of its background
    path: Path
    upright: bool
    observation: Observation
    quality: int
    reduced: bool
    texts: list[str] = field(default_factory=list)  # surely read; empty where labels give them
    schemes: list[Scheme] = field(default_factory=list)
    face_votes: Counter[str] = field(default_factory=Counter)
    erased: list[np.ndarray] = field(default_factory=list)  # polygons
    places: int = 0
    ignore: list[np.ndarray] = field(default_factory=list)
    saved: bool = False


class _Look(NamedTuple):
    """Of one line."""

    scheme: Scheme | None
    votes: dict[Face, float]


@dataclass
class Surveyor:
    folder: Path  # for the backgrounds
    fonts: tuple[str | Path, ...]
    are_lines: bool

    def __call__(self, job: tuple[str, LabelledImage]) -> Findings | InputError:
        """The error of an unreadable picture is returned, so that a parallel run goes on."""
        name, labelled = job
        try:
            image, scale = _reduced(labelled)
            quality = jpeg_quality(labelled.path)
        except InputError as error:
            return error
        reading = observing.read(image, self.are_lines)
        if reading.quarters and not labelled.polygons:
            image = np.ascontiguousarray(np.rot90(image, reading.quarters))
            reading = observing.read(image, self.are_lines)
        observation = observing.observe(image, reading)
        findings = Findings(name, labelled.path, labelled.upright, observation, quality, reduced=scale < 1)
        if not labelled.texts:
            findings.texts = [line.text for line in reading.lines if _is_sure(line)]

        lines, ignore, *_ = _with_labels(reading, labelled, scale, self.are_lines)
        lines = in_reading_order(lines)
        # These pictures are full of text, so what is in doubt is ignored too, unless it would cost a place.
        known = [line.polygon for line in lines] + ignore
        ignore += [each for each in reading.doubtful if not any(shared_area(each, other)[0] for other in known)]
        looks = [self._look(image, line) for line in lines]
        findings.schemes = few_of([look.scheme for look in looks if look.scheme])
        for look in looks:
            findings.face_votes.update({face.name: vote for face, vote in look.votes.items()})
        if self.are_lines:
            self._save_line(findings, image, lines)
        else:
            self._save_picture(findings, image, lines, looks, ignore)
        return findings

    @cached_property
    def _matcher(self) -> faces.FaceMatcher:
        return faces.FaceMatcher(FontSet.load(self.fonts))

    def _look(self, image: np.ndarray, line: TextLine) -> _Look:
        crop = image if self.are_lines else rectify(image, line.polygon, faces.CROP_MARGINS)
        can_be_judged = _is_sure(line) and min(extent(line.polygon)) >= faces.MIN_THICKNESS_PX
        return _Look(split_colours(crop), self._matcher.match(crop, line.text, line.vertical) if can_be_judged else {})

    def _save_line(self, findings: Findings, image: np.ndarray, lines: list[TextLine]) -> None:
        """A crop has no room for an ignore region, so it is kept only if nothing can be read in it any more."""
        erased = erase(image, [line.polygon for line in lines])
        if lines and not any(map(is_readable, observing.read(erased, is_line=True).lines)):
            findings.erased = [line.polygon for line in lines]
            self._save(findings, erased)

    def _save_picture(
        self, findings: Findings, image: np.ndarray, lines: list[TextLine], looks: list[_Look], ignore: list[np.ndarray]
    ) -> None:
        polygons = [line.polygon for line in lines]
        # Where no colour can be told from the background, a large hole would be filled with a smear.
        tried = [i for i, look in enumerate(looks) if look.scheme or min(extent(polygons[i])) < _SMEAR_PX]
        erased = erase(image, [polygons[i] for i in tried])
        left_over = [polygon for polygon in find_text(erased) if not _has_faded(polygon, image, erased)]
        clean = [i for i in tried if not any(_is_left_of(polygons[i], polygon) for polygon in left_over)]
        if clean != tried:  # whole text is a better ignore region than its remains
            erased = erase(image, [polygons[i] for i in clean])
        ignore = ignore + [polygon for i, polygon in enumerate(polygons) if i not in clean]
        findings.ignore = ignore + [polygon for polygon in left_over if not _is_covered(polygon, ignore)]

        size, blocks = findings.observation.size, _blocks(lines)
        quads = zip(clean, free_quads([polygons[i] for i in clean], findings.ignore, size), strict=True)
        found = [_place(quad, lines[i], looks[i], blocks[i]) for i, quad in quads if quad is not None]
        findings.erased, findings.places = [polygons[i] for i in clean], len(found)
        self._save(findings, erased)
        if found:
            places_file = (self.folder / findings.name).with_suffix(places.SUFFIX)
            places_file.write_text(places_json(size, found), encoding="utf-8")

    def _save(self, findings: Findings, image: np.ndarray) -> None:
        (self.folder / findings.name).write_bytes(encode_jpeg(image, _BACKGROUND_QUALITY))
        findings.saved = True


def in_simplified(text: str) -> str:
    """All the user's words are kept in one script, so that no new line mixes two. `text.traditional` converts back."""
    return to_simplified(text) if looks_traditional(text) else text


def _reduced(labelled: LabelledImage) -> tuple[np.ndarray, float]:
    """The picture, and its scale. The limit is on the area, so that a long web page stays legible."""
    with open_picture(labelled.path) as file:
        longest, area = max(file.size), file.width * file.height
    limit = min(int(longest * math.sqrt(MAX_PIXELS / area)), places.MAX_SIDE)
    image = read_picture(labelled.path, upright=labelled.upright, longest=limit)
    return image, max(image.shape[:2]) / longest


def _is_sure(line: TextLine) -> bool:
    return is_readable(line) and line.score >= _MIN_WORD_SCORE


def _with_labels(reading: Reading, labelled: LabelledImage, scale: float, is_line: bool) -> Reading:
    """The labelled lines, and what was found beside them. A box around a paragraph gives way to its lines."""
    if is_line and len(labelled.texts) == len(reading.lines) == 1:
        return Reading([replace(reading.lines[0], text=labelled.texts[0], score=1.0)], [])
    if is_line or labelled.polygons is None:
        return reading
    lines, found, marked = [], list(reading.lines), [polygon * np.float32(scale) for polygon in labelled.ignore]
    for text, polygon in zip(labelled.texts, labelled.polygons, strict=True):
        polygon = polygon * np.float32(scale)
        within = [line for line in found if _is_covered(line.polygon, [polygon])]
        thin = [line for line in within if min(extent(line.polygon)) < _SEVERAL_LINES * min(extent(polygon))]
        if max(extent(polygon)) > places.MAX_SIDE or len(thin) > 1:  # a slip in the file, or a paragraph
            continue
        if any(map(str.isalnum, text)):
            vertical = len(text) > 1 and is_vertical(polygon)
            lines.append(replace(blank_line(polygon), text=text, score=1.0, vertical=vertical))
            found = [line for line in found if line not in within]
        elif not within:  # a mark that stands for text which nobody transcribed
            marked.append(polygon)
    boxes = [line.polygon for line in lines + found]
    ignore = [polygon for polygon in marked if not _is_covered(polygon, boxes)]
    unread = [polygon for polygon in reading.unread if not _is_covered(polygon, boxes + ignore)]
    return Reading(lines + found, ignore + unread)


def _is_covered(polygon: np.ndarray, others: list[np.ndarray]) -> bool:
    return sum(shared_area(polygon, other)[0] for other in others) > cv2.contourArea(polygon) / 2


def _is_left_of(erased: np.ndarray, found: np.ndarray) -> bool:
    both, erased_area, found_area = shared_area(erased, found)
    return both > _LEFT_OVER * erased_area and both > _LEFT_OVER * found_area


def _has_faded(polygon: np.ndarray, before: np.ndarray, after: np.ndarray) -> bool:
    """A detector takes even a faint smudge for a line."""
    old, new = (contrast(cv2.cvtColor(rectify(image, polygon), cv2.COLOR_RGB2GRAY)) for image in (before, after))
    return new < min(_FADED * old, _VISIBLE_CONTRAST)


def _blocks(lines: list[TextLine]) -> list[int]:
    """For lines in reading order: a number that those of one paragraph share."""
    blocks: list[int] = []
    for index, line in enumerate(lines):
        blocks.append(blocks[line.follows] if 0 <= line.follows < index else index)
    return blocks


def _place(quad: np.ndarray, line: TextLine, look: _Look, block: int) -> Place:
    face = max(look.votes, key=look.votes.__getitem__, default=None)
    return Place(
        corners=quad.astype(float).round(1).tolist(),
        text=in_simplified(line.text),
        vertical=line.vertical,
        block=block,
        colour=look.scheme.text if look.scheme else None,
        style=face.style if face else None,
        weight=face.weight_class if face else None,
    )
