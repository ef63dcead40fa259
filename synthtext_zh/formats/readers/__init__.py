"""Labelled real pictures in any known layout. Each module's `read` finds nothing in a layout that is not its own."""

from pathlib import Path

from ...errors import InputError
from ...textfiles import read_text
from . import iam, paddle, quads, rects, textlist
from .dataset import Dataset, LabelledImage

__all__ = ["LabelledImage", "read_labelled"]

# Boxes first: a set with boxes often has lists of its crops or splits beside it.
_READERS = (quads.read, rects.read, paddle.read, iam.read, textlist.read)


def read_labelled(path: Path) -> list[LabelledImage]:
    """The labelled pictures in a folder, or those that one label file names, in a stable order.

    Coordinates refer to the stored pixels: read the pictures with `read_picture(path, upright=False)`.
    """
    dataset = Dataset(Path(path))
    for read in _READERS:
        if images := read(dataset):
            return images
    for label in dataset.labels:
        read_text(label)  # a label file that is not text is the likelier cause, and says so
    raise InputError(
        f"{path}: found no labelled pictures; expected the layout of RCTW-17, MTWI, ICDAR 2015, ReCTS, "
        "PaddleOCR or IAM, or a list of path<TAB>text"
    )
