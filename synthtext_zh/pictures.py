"""Picture files to uint8 RGB arrays and back."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps

from .errors import InputError

SUFFIXES = frozenset({".jpg", ".jpeg", ".jfif", ".png", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".avif"})


def encode_jpeg(image: np.ndarray, quality: int = 90) -> bytes:
    return cv2.imencode(".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, quality])[
        1
    ].tobytes()


def decode_jpeg(data: bytes) -> np.ndarray:
    """For JPEG that `encode_jpeg` wrote. Users' files go through `read_picture`."""
    return cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR_RGB)


def read_picture(path: Path, *, upright: bool = True, longest: int | None = None) -> np.ndarray:
    """uint8 (H, W, 3) RGB. `upright` applies EXIF rotation; a picture over `longest` pixels a side is reduced."""
    try:
        with Image.open(path) as file:
            picture = ImageOps.exif_transpose(file) if upright else file
            picture = picture.convert("RGB")
            if longest:
                picture.thumbnail((longest, longest))
            return np.array(picture)
    except OSError as error:
        raise InputError(f"{path}: not a readable picture ({error})") from error
