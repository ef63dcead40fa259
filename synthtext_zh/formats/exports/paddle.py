"""PaddleOCR's detection and recognition lists."""

import json
from collections.abc import Iterator

from .format import Format, Picture, Target, Whole, points, text_file

_IGNORE = ("###", "*")


def _detection(picture: Picture, target: Target) -> list[str]:
    labels = [(instance.text, instance.polygon) for instance in picture.instances]
    picture.notes.update(f"the text {text} means 'ignore' to PaddleOCR" for text, _ in labels if text in _IGNORE)
    labels += [("###", polygon) for polygon in picture.sample.ignore]
    boxes = [{"transcription": text, "points": points(polygon)} for text, polygon in labels]
    return [f"{picture.copy_to(target)}\t{json.dumps(boxes, ensure_ascii=False)}\n"]


def _recognition(picture: Picture, target: Target) -> list[str]:
    rows = []
    for place, instance in enumerate(picture.instances):
        if "\t" in instance.text or instance.text.splitlines() != [instance.text]:
            picture.notes["left out: the text holds a tab or a line break"] += 1
        else:
            name = f"images/{picture.index // 1000:05d}/{picture.index:08d}_{place:02d}.jpg"
            rows.append(f"{target.put(name, picture.crop(place))}\t{instance.text}\n")
    return rows


def _labels(rows: Iterator[str], target: Target) -> None:
    with text_file(target.folder / "labels.txt") as file:
        file.writelines(rows)


def write_dictionary(export: Whole) -> None:
    """A character a row. The space is not among them: PaddleOCR adds it with `use_space_char`."""
    with text_file(export.folder / "dict.txt") as file:
        file.writelines(f"{char}\n" for char in export.characters)


DETECTION = Format(_detection, _labels)
RECOGNITION = Format(_recognition, _labels, write_dictionary)
