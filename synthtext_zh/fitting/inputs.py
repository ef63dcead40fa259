"""The pictures to fit to, with whatever labels they have."""

from collections import Counter
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple

from ..backgrounds.listing import list_backgrounds
from ..backgrounds.sources import Photograph
from ..errors import InputError
from ..files.pictures import is_picture, open_picture
from ..formats import LabelledImage, find_labelled, read_labelled

MAX_PICTURES, MAX_CROPS = 400, 2000

_SIZES_LOOKED_AT = 100
_MAX_CROP_THICKNESS_PX = 200
_MIN_CROP_ASPECT = 2.0
_TINY_PX = 72  # a picture this thin is a line, however short


class Inputs(NamedTuple):
    pictures: list[LabelledImage]  # a sample; one with no labels has no `label` file
    total: int
    are_lines: bool  # each is the crop of one line
    texts: list[str]  # of all the labels, in the sample or not
    skipped: Counter[str]  # files, by reason


def find_inputs(data: Path, are_lines: bool | None = None, most: int | None = None) -> Inputs:
    """From a folder, one picture or one label file. By default the pictures' sizes say whether they are lines."""
    skipped: Counter[str] = Counter()
    if data.is_file() and not is_picture(data):
        pictures = read_labelled(data)
    else:
        sources, skipped = list_backgrounds(data)
        labelled = {image.path.absolute(): image for image in find_labelled(data)} if data.is_dir() else {}
        paths = [source.path for source in sources if isinstance(source, Photograph)]
        pictures = [labelled.get(path.absolute()) or LabelledImage(path, (), None, upright=True) for path in paths]
        if labelled:  # a list with no boxes is of no use to a background, but is here
            skipped = Counter({why: count for why, count in skipped.items() if not why.startswith("no text boxes")})
    if not pictures:
        raise InputError(f"{data}: holds no picture files")
    shuffled = Random(0).sample(sorted(pictures, key=lambda image: image.path), len(pictures))
    if are_lines is None:
        are_lines = _look_like_lines(shuffled[:_SIZES_LOOKED_AT])
    sample = sorted(shuffled[: most or (MAX_CROPS if are_lines else MAX_PICTURES)], key=lambda image: image.path)
    return Inputs(sample, len(pictures), are_lines, [text for image in shuffled for text in image.texts], skipped)


def _look_like_lines(pictures: list[LabelledImage]) -> bool:
    if any(image.polygons and len(image.polygons) > 1 for image in pictures):
        return False
    sizes = []
    for image in pictures:
        try:
            with open_picture(image.path) as file:
                sizes.append(sorted(file.size))
        except InputError:
            continue  # the survey names it
    if not sizes:
        return False
    thickness, aspect = median(short for short, _ in sizes), median(long / short for short, long in sizes)
    return thickness <= _TINY_PX or (thickness <= _MAX_CROP_THICKNESS_PX and aspect >= _MIN_CROP_ASPECT)
