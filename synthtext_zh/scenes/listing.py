"""The backgrounds at a path, each with the files that go with it."""

import json
import os
import re
from pathlib import Path

import numpy as np

from .. import pictures
from ..errors import InputError
from ..formats.readers import paddle, quads, rects
from ..formats.readers.dataset import Dataset
from ..storage import cached, files_under
from ..textfiles import read_text
from . import synthtext
from .sources import VERSION, Photograph, Source, stamp_of

_LABELS = frozenset({".txt", ".json"})
_SUFFIXES = pictures.SUFFIXES | synthtext.SUFFIXES | _LABELS | {".npy"}
_QUAD = re.compile(r'(?:\s*"?-?[\d.]+"? *[,;\t]){8}')
_COMPANIONS = {"depth": "depth", "disparity": "depth", "mask": "mask"}


def sources_at(path: Path) -> list[Source]:
    """From a folder and those below it, one picture, or one of SynthText's HDF5 files."""
    files = files_under(path, _SUFFIXES)
    root = path if path.is_dir() else path.parent
    if path.is_file() and path.name.lower() == "depth.h5":
        return sources_at(root)
    around = files if path.is_dir() else _beside(path)
    stores = [file for file in files if file.suffix.lower() in synthtext.SUFFIXES]
    sources: list[Source] = [
        synthtext.StoredPicture(entry if path.is_file() else f"{_name(store, root)}/{entry}", store, entry)
        for store in stores
        for entry in synthtext.names_in(store, "image")
    ]
    photographs = [file for file in files if file.suffix.lower() in pictures.SUFFIXES and not _role(file)]
    if photographs:
        sources += _with_companions(photographs, around, path, root)
    if not sources:
        kinds = ", ".join(sorted(pictures.SUFFIXES))
        raise InputError(f"{path}: no photographs here ({kinds}, or SynthText's dset.h5)")
    return sources


def _with_companions(photographs: list[Path], files: list[Path], path: Path, root: Path) -> list[Source]:
    # Where there are two, depth comes before disparity and .npy before .png.
    companions = {(_role(file), str(file.with_suffix("").with_suffix(""))): file for file in files[::-1] if _role(file)}
    stores = [file for file in (*files, root.absolute().parent / "depth.h5") if file.name == "depth.h5"]
    stored = {name: store for store in stores[::-1] if store.is_file() for name in synthtext.names_in(store, "/")}
    labelled = _labelled(path, root, files, photographs)
    sources: list[Source] = []
    for file in photographs:
        whole = str(file)
        stem, name = whole.rpartition(".")[0], _name(file, root)
        depth, mask = (companions.get((role, whole)) or companions.get((role, stem)) for role in ("depth", "mask"))
        kind = Photograph
        if not depth and file.name in stored:
            kind, depth = synthtext.StoredDepthPhotograph, stored[file.name]
        polygons = tuple(np.array(polygon, np.float32) for polygon in labelled.get(name, ()))
        sources.append(kind(name, file, depth, mask, polygons))
    return sources


def _labelled(path: Path, root: Path, files: list[Path], photographs: list[Path]) -> dict[str, list[list[list[float]]]]:
    """The polygons of labelled text, by the name of their picture. Captions and notes are not labels."""
    labels = [file for file in files if file.suffix.lower() in _LABELS]
    if not labels:
        return {}

    def read() -> bytes:
        found: dict[str, list[list[list[float]]]] = {}
        for dataset in map(Dataset, [path] if path.is_dir() else labels):
            for image in quads.read(dataset) + rects.read(dataset) + paddle.read(dataset):
                name = _name(Path(os.path.relpath(image.path, root)), Path())
                found[name] = [polygon.tolist() for polygon in (*(image.polygons or ()), *image.ignore)]
        _refuse_unread(labels, {Path(name).stem for name in found}, {file.stem for file in photographs})
        return json.dumps(found).encode()

    return json.loads(cached(f"labelled/{stamp_of([path, *files])}.{VERSION}", read))


def _refuse_unread(labels: list[Path], read: set[str], stems: set[str]) -> None:
    """Quads that a spreadsheet saved again must not pass for a caption: their text would go unlabelled."""
    for label in labels:
        stem = label.stem.removeprefix("gt_")
        if label.suffix.lower() == ".txt" and stem in stems and stem not in read and _QUAD.match(read_text(label)):
            raise InputError(f"{label}: expected rows of x1,y1,x2,y2,x3,y3,x4,y4,text with plain commas")


def _beside(picture: Path) -> list[Path]:
    """The files in a picture's folder that are named after it."""
    starts = (f"{picture.stem}.", f"gt_{picture.stem}.")
    return sorted(f for f in picture.parent.iterdir() if f.name.startswith(starts) and f.suffix.lower() in _SUFFIXES)


def _role(file: Path) -> str | None:
    """ "depth" or "mask" for `NAME.depth.png` and the like."""
    parts = file.name.lower().split(".")
    return _COMPANIONS.get(parts[-2]) if len(parts) > 2 and f".{parts[-1]}" not in _LABELS else None


def _name(file: Path, root: Path) -> str:
    """The path from `root`, as valid Unicode whatever the bytes of the name and the locale."""
    return os.fsencode("/".join(file.parts[len(root.parts) :])).decode("utf-8", "backslashreplace")
