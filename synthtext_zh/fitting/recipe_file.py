"""A fitted recipe as a short TOML file with comments, for a person to read and edit."""

import json
from itertools import groupby
from typing import Any

import numpy as np

from .estimates import Values

_HEADER = """\
# Written by `synthzh fit`. Edit any value; the manual's page on recipes explains every key.
# The files beside this one hold your own pictures and words. Share them only where you may share those.
"""

# Every key that a fit may set, in the order of the file: its decimals, and its comment.
_KEYS: dict[str, tuple[int, str]] = {
    "extends": (0, "the bundled recipe that is most like your pictures"),
    "size": (0, "a typical one; a rewritten picture keeps its own"),
    "backgrounds": (0, "your pictures, with their text erased"),
    "palette": (0, "the colours of your text"),
    "fonts": (0, ""),
    "scenes": (2, "other kinds of picture, each with its share of the samples"),
    "scene.kind": (0, "of all other samples"),
    "scene.find_text": (0, "what could not be erased is already listed in backgrounds/Label.txt"),
    "rewrite.filled": (2, "share of the old places that get new text"),
    "rewrite.elsewhere": (2, "further lines, for each old one"),
    "rewrite.height": (2, "of the text, as a share of its place"),
    "document.text_size": (0, "px"),
    "receipt.text_size": (0, "px"),
    "screen.text_size": (0, "px"),
    "text.like": (0, "new lines take the words and patterns of these; correct them, or add more"),
    "text.words": (2, ""),
    "text.prose": (2, ""),
    "text.characters": (2, "share of lines of random characters, so that a model sees rare ones too"),
    "text.traditional": (2, ""),
    "keywords.words": (0, "your commonest words"),
    "keywords.share": (2, "they are labelled where they occur, and not planted"),
    "layout.lines": (0, "in street and advert scenes, as are the heights and the tilt"),
    "layout.height": (1, "px, at the percentiles 5, 25, 50, 75 and 95"),
    "layout.min_height": (0, "text too small to read becomes an ignore region"),
    "layout.longest": (0, "characters"),
    "layout.latin": (2, "share of lines with no hanzi"),
    "layout.vertical": (2, ""),
    "layout.tilted": (2, "by 10 to 45 degrees"),
    "layout.extreme": (2, "by more"),
    "paint.contrast": (0, "the least, in grey levels"),
    "paint.outline": (2, ""),
    "camera.blur": (2, "share of pictures"),
    "camera.blur_sigma": (2, "px"),
    "camera.noise": (1, "on top of what the backgrounds have"),
    "camera.quality": (0, "of JPEG"),
    "camera.low_resolution": (2, "these three are in the blur and the backgrounds already"),
    "camera.exposure": (2, ""),
    "camera.night": (2, ""),
    "camera.perspective": (2, "these five grow with the share of your pages that lie askew"),
    "camera.folds": (2, ""),
    "camera.uneven_light": (2, ""),
    "camera.paper": (2, ""),
    "camera.photocopy": (2, ""),
}


def recipe_text(values: Values, faces: dict[str, tuple[float, float]]) -> str:
    """`faces`: for each face its factor, and the share of the real lines that are most like it."""
    rows = [_HEADER.rstrip()]
    for table, keys in groupby(sorted(values, key=list(_KEYS).index), lambda key: key.rpartition(".")[0]):
        rows += ["", f"[{table}]"] if table else [""]
        for key in keys:
            decimals, comment = _KEYS[key]
            row = f"{key.rpartition('.')[2]} = {_toml(values[key], decimals)}"
            rows.append(f"{row} # {comment}" if comment else row)
    if faces:
        rows += ["", "[glyphs.weights] # factors on how often a face is used; and the share of your lines most like it"]
        rows += [f"{_toml(name)} = {_toml(factor, 1)} # {share:.0%}" for name, (factor, share) in faces.items()]
    return "\n".join(rows) + "\n"


def _toml(value: Any, decimals: int = 0) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_toml(item, decimals)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(_toml(item, decimals) for item in value) + "]"
    if isinstance(value, float | np.number):
        return f"{round(float(value), decimals):.10g}"
    # JSON's strings, integers and booleans are TOML's, but for the character DEL.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
