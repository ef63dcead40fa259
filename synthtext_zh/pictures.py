"""Picture files to uint8 RGB arrays and back."""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageCms

from .errors import InputError

SUFFIXES = frozenset({".jpg", ".jpeg", ".jfif", ".png", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".avif"})
MAX_PIXELS = 160_000_000  # under the size at which Pillow itself gives up

_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, RuntimeError, struct.error)  # what Pillow's decoders raise


def encode_jpeg(image: np.ndarray, quality: int = 90) -> bytes:
    _, data = cv2.imencode(".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, quality])
    return data.tobytes()


def decode_jpeg(data: bytes) -> np.ndarray:
    """For JPEG that `encode_jpeg` wrote. Users' files go through `read_picture`."""
    return cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR_RGB)


@contextmanager
def open_picture(path: Path) -> Iterator[Image.Image]:
    """The file, known by its content and not yet decoded. Damage met inside the block is an InputError."""
    too_large = InputError(f"{path}: over the limit of {MAX_PIXELS // 10**6} megapixels; reduce the picture")
    try:
        # Pillow warns of sizes that are checked here, and of odd metadata that does not change the pixels.
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as file:
            if file.width * file.height > MAX_PIXELS:
                raise too_large
            yield file
    except Image.DecompressionBombError as error:
        raise too_large from error
    except Image.UnidentifiedImageError as error:
        raise InputError(f"{path}: not a readable picture (none of {', '.join(_FORMATS)})") from error
    except _DAMAGE as error:
        raise InputError(f"{path}: not a readable picture ({getattr(error, 'strerror', None) or error})") from error


def exif_turn(file: Image.Image) -> Image.Transpose | None:
    """What brings the stored pixels upright, if anything."""
    if file.format == "TIFF":  # its orientation is part of the format, and every decoder applies it
        return None
    with suppress(SyntaxError, struct.error):  # viewers show a picture with broken EXIF as it is stored
        return _TURNS.get(file.getexif().get(ExifTags.Base.Orientation, 1))
    return None


def read_picture(path: Path, *, upright: bool = True, longest: int | None = None) -> np.ndarray:
    """uint8 (H, W, 3) RGB. `upright` applies EXIF rotation; a picture over `longest` pixels a side is reduced.

    Transparent parts are white, and an animation gives its first frame.
    """
    with open_picture(path) as file:
        size = fitted(file.size, longest) if longest and max(file.size) > longest else None
        if size:
            file.draft(None, size)  # JPEG decodes at 1/2, 1/4 or 1/8 for a fraction of the work
        file.load()
        turn = exif_turn(file) if upright else None
        picture = _as_rgb(file)
        if size:
            picture = picture.resize(size, Image.Resampling.HAMMING, reducing_gap=2)
        return np.array(picture if turn is None else picture.transpose(turn))


def fitted(size: tuple[int, int], longest: int) -> tuple[int, int]:
    """`size` (width, height), scaled so that its longer side is `longest`."""
    scale = longest / max(size)
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _as_rgb(picture: Image.Image) -> Image.Image:
    if picture.mode[0] in "IF":
        values = np.nan_to_num(np.asarray(picture, np.float32))
        white = 65535 if ";16" in picture.mode else next((top for top in (1, 255) if values.max() <= top), 65535)
        picture = Image.fromarray((values * (255 / white)).round().clip(0, 255).astype(np.uint8))
    if picture.mode == "CMYK" and (profile := picture.info.get("icc_profile")):
        with suppress(ImageCms.PyCMSError):
            return ImageCms.profileToProfile(
                picture, io.BytesIO(profile), ImageCms.createProfile("sRGB"), outputMode="RGB"
            ) or picture.convert("RGB")
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return picture if picture.mode == "RGB" else picture.convert("RGB")
