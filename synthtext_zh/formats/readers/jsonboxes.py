"""The JSON list of `{"points", "transcription"}` that ReCTS and PaddleOCR share."""

import json
from pathlib import Path

import numpy as np

from ...errors import InputError
from ...quadfiles import ILLEGIBLE, as_points


def parse(text: str, label: Path, first_line: int = 1) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        raise InputError(f"{label}:{line}: not valid JSON ({getattr(error, 'msg', error)})") from error


def boxes(entries: object, where: str) -> list[tuple[np.ndarray, str]]:
    """(points, transcription) pairs; a box flagged `ignore` counts as illegible."""
    if not isinstance(entries, list):
        raise InputError(f"{where}: expected a list of boxes")
    found = []
    for number, entry in enumerate(entries, 1):
        if not isinstance(entry, dict) or not isinstance(entry.get("transcription"), str):
            raise InputError(f'{where}: box {number}: expected "points" and a "transcription" in quotes')
        text = ILLEGIBLE if entry.get("ignore") in (1, "1") else entry["transcription"]
        found.append((as_points(entry.get("points"), f"{where}: box {number}"), text))
    return found
