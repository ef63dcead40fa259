"""ReCTS: a JSON file for each picture, whose `lines` have `points`, `transcription` and `ignore`."""

from pathlib import Path

from ...quadfiles import regions
from ...textfiles import read_text
from .dataset import Dataset, LabelledImage
from .jsonboxes import boxes, parse


def read(dataset: Dataset) -> list[LabelledImage]:
    pairs = dataset.pairs(".json", lambda label: '"lines"' in read_text(label))
    return [_image(picture, label) for picture, label in pairs]


def _image(picture: Path, label: Path) -> LabelledImage:
    content = parse(read_text(label), label)
    lines = content.get("lines") if isinstance(content, dict) else None
    return LabelledImage(picture, *regions(boxes(lines, f"{label}: lines"), ordered=True))
