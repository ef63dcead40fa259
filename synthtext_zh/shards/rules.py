"""The rules that every sample's labels obey, checked without help from the code that made them."""

import io
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image

from ..geometry import edges, signed_area
from ..labels import Line, Sample

_SLACK = 0.01  # px that rounding may put a point outside the image
_TOUCH = 0.5  # px² that two lines may share


def broken_rules(sample: Sample, keywords: Sequence[str]) -> list[str]:
    """One sentence for each rule that the sample breaks. `keywords` are those of its recipe."""
    if malformed := list(_shapes(sample)):
        return malformed
    centres = [line.char_quads.mean(axis=1).tolist() for line in sample.lines]
    return [
        *_picture(sample),
        *_polygons(sample),
        *(
            f"line {number} {line.text!r}: {fault}"
            for number, line in enumerate(sample.lines)
            for fault in _line(line, centres[number])
        ),
        *_overlaps(sample.lines),
        *_keywords(sample, centres, tuple(keywords)),
    ]


def _outlines(sample: Sample) -> Iterator[tuple[str, np.ndarray]]:
    yield from ((f"line {i} {line.text!r}", line.polygon) for i, line in enumerate(sample.lines))
    yield from ((f"keyword {i} {word.text!r}", word.polygon) for i, word in enumerate(sample.keywords))


def _shapes(sample: Sample) -> Iterator[str]:
    for name, polygon in _outlines(sample):
        if polygon.dtype != np.float32 or polygon.shape[1:] != (2,) or len(polygon) < 4 or len(polygon) % 2:
            yield f"{name}: the polygon is not float32 (n, 2) with n even and 4 or more"
    for number, line in enumerate(sample.lines):
        if not line.text:
            yield f"line {number}: no text"
        elif line.char_quads.dtype != np.float32 or line.char_quads.shape != (len(line.text), 4, 2):
            yield f"line {number} {line.text!r}: char_quads is not float32 (len(text), 4, 2)"
    for number, polygon in enumerate(sample.ignore):
        if polygon.dtype != np.float32 or polygon.shape[1:] != (2,) or len(polygon) < 3:
            yield f"ignore {number}: the polygon is not float32 (n, 2) with n 3 or more"
    for number, keyword in enumerate(sample.keywords):
        if not 0 <= keyword.line < len(sample.lines):
            yield f"keyword {number} {keyword.text!r}: there is no line {keyword.line}"


def _picture(sample: Sample) -> Iterator[str]:
    try:
        size = Image.open(io.BytesIO(sample.jpeg), formats=["JPEG"]).size
    except OSError:
        yield "the image is not a JPEG"
    else:
        if size != tuple(sample.size):
            yield f"the image is {size[0]}x{size[1]}, not {sample.size[0]}x{sample.size[1]}"


def _inside(points: np.ndarray, size: tuple[int, int]) -> bool:
    return bool(points.min() >= -_SLACK and (points - size).max() <= _SLACK)  # false for NaN too


def _convex_clockwise(quads: np.ndarray) -> bool:
    """For quads (n, 4, 2)."""
    sides = quads[:, [1, 2, 3, 0]] - quads
    following = sides[:, [1, 2, 3, 0]]
    return bool((sides[..., 0] * following[..., 1] > sides[..., 1] * following[..., 0]).all())


def _quads(polygon: np.ndarray) -> np.ndarray:
    """A quad or ribbon as quads (n, 4, 2)."""
    if len(polygon) == 4:
        return polygon[None]
    top, bottom = edges(polygon)
    return np.stack([top[:-1], top[1:], bottom[1:], bottom[:-1]], axis=1)


def _polygons(sample: Sample) -> Iterator[str]:
    parts = [(f"{name}: the polygon", _quads(polygon)) for name, polygon in _outlines(sample)]
    parts += [(f"line {i} {line.text!r}: a character's quad", line.char_quads) for i, line in enumerate(sample.lines)]
    if parts:
        together = np.concatenate([quads for _, quads in parts])
        if not (_inside(together, sample.size) and _convex_clockwise(together)):
            for name, quads in parts:
                if not _inside(quads, sample.size):
                    yield f"{name} leaves the image"
                elif not _convex_clockwise(quads):
                    yield f"{name} is not clockwise, or is folded"
    for number, polygon in enumerate(sample.ignore):
        if not _inside(polygon, sample.size):
            yield f"ignore {number}: the polygon leaves the image"
        elif signed_area(polygon) <= 0:
            yield f"ignore {number}: the polygon is not clockwise"


def _holds(polygon: np.ndarray, points: Sequence[Sequence[float]]) -> bool:
    return all(cv2.pointPolygonTest(polygon, point, False) >= 0 for point in points)


def _line(line: Line, centres: list[list[float]]) -> Iterator[str]:
    if line.text != line.text.strip():
        yield "the text begins or ends with a space"
    if not line.text.isprintable() and any(unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") for c in line.text):
        yield "the text holds a control character"
    if not line.font:
        yield "no font is named"
    if not _holds(line.polygon, centres):
        yield "a character lies outside the line"
    if len(line.polygon) == 4 and len(centres) > 1:
        top_left, top_right, bottom_right, bottom_left = line.polygon
        start, end = (top_right, bottom_left) if line.vertical else (bottom_left, top_right)
        if (np.diff(centres, axis=0) @ (end + bottom_right - top_left - start) <= 0).any():
            yield "the characters do not run from the polygon's first corner"


def _overlaps(lines: Sequence[Line]) -> Iterator[str]:
    if len(lines) < 2:
        return
    boxes = np.array([cv2.boundingRect(line.polygon) for line in lines])
    before = (boxes[:, None, :2] < boxes[:, :2] + boxes[:, 2:]).all(axis=2)
    for i, j in np.argwhere(np.triu(before & before.T, 1)):
        ours, theirs = _quads(lines[i].polygon), _quads(lines[j].polygon)
        if sum(max(0, cv2.intersectConvexConvex(a, b)[0]) for a in ours for b in theirs) > _TOUCH:
            yield f"line {i} {lines[i].text!r} overlaps line {j} {lines[j].text!r}"


@lru_cache(maxsize=4)
def _by_first_character(keywords: tuple[str, ...]) -> dict[str, list[str]]:
    table = defaultdict(list)
    for keyword in dict.fromkeys(keywords):
        table[keyword[:1]].append(keyword)
    return dict(table)


def _keywords(sample: Sample, centres: list[list[list[float]]], keywords: tuple[str, ...]) -> Iterator[str]:
    """Occurrences and labels must pair off, each label holding the characters of its occurrence and no others."""
    table, unpaired = _by_first_character(keywords), list(sample.keywords)
    for number, line in enumerate(sample.lines):
        found = [(i, w) for i, c in enumerate(line.text) for w in table.get(c, ()) if line.text.startswith(w, i)]
        for start, word in found:
            own = centres[number][start : start + len(word)]
            labels = [k for k in unpaired if (k.line, k.text) == (number, word) and _holds(k.polygon, own)]
            if not labels:
                yield f"line {number} {line.text!r}: {word!r} at {start} has no label that holds it"
                continue
            unpaired.remove(labels[0])
            beside = [i for i in (start - 1, start + len(word)) if 0 <= i < len(line.text)]
            if any(_swallows(labels[0].polygon, line, i) for i in beside):
                yield f"line {number} {line.text!r}: the label of {word!r} at {start} takes in a neighbour"
    for keyword in unpaired:
        yield f"line {keyword.line}: the label {keyword.text!r} marks no occurrence of a keyword"


def _swallows(polygon: np.ndarray, line: Line, position: int) -> bool:
    # Only a full-width neighbour counts: a slanted glyph may reach right over a narrow one.
    wide = unicodedata.east_asian_width(line.text[position]) == "W" and line.text[position].isalpha()
    return wide and _holds(polygon, [line.char_quads[position].mean(axis=0).tolist()])
