"""Samples with their labels drawn on, and contact sheets of them."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from ..errors import InputError
from ..labels import Sample
from ..pictures import fitted
from ..storage import atomic, check_suffix

LINE, KEYWORD, CHARACTER, IGNORED = (0, 255, 80), (255, 0, 220), (255, 220, 0), (160, 160, 160)
_GAP, _GROUND = 4, 32
_FRACTION_BITS = 4
_TYPE = cv2.FONT_HERSHEY_SIMPLEX, 0.38
_KINDS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}
_LONGEST = 16_000  # px; WebP's limit, and more than viewers open


def draw_sample(
    sample: Sample, longest: int, *, polygons: bool = True, characters: bool = False, caption: str = ""
) -> np.ndarray:
    """uint8 RGB, reduced to at most `longest` pixels a side. `caption` is ASCII."""
    size = fitted(sample.size, longest) if max(sample.size) > longest else sample.size
    picture = cv2.resize(sample.image, size, interpolation=cv2.INTER_AREA)
    scale = np.divide(size, sample.size)

    def outline(shapes: Iterable[np.ndarray], colour: tuple[int, int, int]) -> list[np.ndarray]:
        points = [((shape * scale - 0.5) * 2**_FRACTION_BITS).round().astype(np.int32) for shape in shapes]
        cv2.polylines(picture, points, True, colour, 1, cv2.LINE_AA, _FRACTION_BITS)
        return points

    if characters:
        outline((quad for line in sample.lines for quad in line.char_quads), CHARACTER)
    if polygons:
        outline(sample.ignore, IGNORED)
        for points in outline((line.polygon for line in sample.lines), LINE):
            cv2.circle(picture, points[0].tolist(), 2 << _FRACTION_BITS, LINE, -1, cv2.LINE_AA, _FRACTION_BITS)
        outline((keyword.polygon for keyword in sample.keywords), KEYWORD)
    if caption:
        more = max(0, cv2.getTextSize(caption, *_TYPE, 1)[0][0] + 2 - size[0])  # a cut number reads as another
        picture = cv2.copyMakeBorder(picture, 0, 14, 0, more, cv2.BORDER_CONSTANT, value=(_GROUND,) * 3)
        cv2.putText(picture, caption, (1, size[1] + 11), *_TYPE, (200,) * 3, 1, cv2.LINE_AA)
    return picture


def contact_sheet(tiles: Sequence[np.ndarray]) -> np.ndarray:
    """RGB tiles of any sizes in rows, on a sheet somewhat wider than high. Tiles of one height keep their order."""
    cells = np.array([tile.shape[:2] for tile in tiles]) + _GAP
    usual = int(np.median(cells[:, 1]))
    width = max(cells[:, 1].max(), usual * math.ceil(math.sqrt(cells.prod(axis=1).sum()) / usual))
    places, x, y, bottom = [], 0, 0, 0
    for tile in sorted(tiles, key=len):
        if x + tile.shape[1] + _GAP > width:
            x, y = 0, bottom
        places.append((x + _GAP, y + _GAP, tile))
        x, bottom = x + tile.shape[1] + _GAP, y + len(tile) + _GAP
    right = max(x + tile.shape[1] for x, _, tile in places)
    if max(right, bottom) > _LONGEST:
        raise InputError(f"the sheet would be {right}x{bottom} pixels: lower --count or --tile")
    sheet = np.full((bottom + _GAP, right + _GAP, 3), _GROUND, np.uint8)
    for x, y, tile in places:
        sheet[y : y + tile.shape[0], x : x + tile.shape[1]] = tile
    return sheet


def save_picture(image: np.ndarray, path: Path) -> None:
    """uint8 RGB, in the format that the name's ending says."""
    check_suffix(path, *_KINDS)
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic(path) as scratch:
        Image.fromarray(image).save(scratch, _KINDS[path.suffix.lower()], quality=90, compress_level=2)
