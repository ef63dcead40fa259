import io
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from synthtext_zh.errors import InputError
from synthtext_zh.pictures import read_picture

PICTURE = np.zeros((32, 48, 3), np.uint8)
PICTURE[:16, :16], PICTURE[16:] = (220, 30, 30), (40, 90, 200)
GREY = np.tile(np.arange(0, 240, 5, dtype=np.uint8), (32, 1))


@pytest.mark.parametrize(
    ("mode", "form"),
    [("CMYK", "JPEG"), ("CMYK", "TIFF"), ("P", "GIF"), ("RGBA", "PNG"), ("RGB", "WEBP"), ("RGB", "BMP")],
)
def test_a_picture_is_known_by_its_content(tmp_path, mode, form):
    Image.fromarray(PICTURE).convert(mode, palette=Image.Palette.ADAPTIVE).save(tmp_path / "a.jpg", form, quality=95)
    assert np.abs(read_picture(tmp_path / "a.jpg").astype(int) - PICTURE).mean() < 4


@pytest.mark.parametrize(
    ("name", "values"),
    [("a.png", GREY), ("a.png", GREY.astype(np.uint16) * 257), ("a.tif", GREY / np.float32(255))],
)
def test_grey_of_any_depth(save, name, values):
    assert np.array_equal(read_picture(save(name, values)), np.dstack([GREY] * 3))


def test_transparent_parts_are_white(save):
    opacity = np.where(GREY < 100, 0, 255).astype(np.uint8)
    image = read_picture(save("a.png", np.dstack([PICTURE, opacity])))
    assert (image[:, :20] == 255).all() and np.array_equal(image[:, 20:], PICTURE[:, 20:])


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("name", ["a.jpg", "a.tif"])
def test_exif_rotation(save, name, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    path = save(name, PICTURE, exif=exif)
    with Image.open(save("reference.png", PICTURE, exif=exif)) as file:
        upright = np.asarray(ImageOps.exif_transpose(file)).astype(int)
    assert np.abs(read_picture(path) - upright).mean() < 8
    stored = upright if name == "a.tif" else PICTURE
    assert np.abs(read_picture(path, upright=False).astype(int) - stored).mean() < 8
    assert read_picture(path, longest=24).shape == upright[::2, ::2].shape


def test_too_many_pixels_are_refused_from_the_header(save):
    path = save("a.png", PICTURE)
    data = bytearray(path.read_bytes())
    for side in (13_000, 60_000):
        data[16:24] = struct.pack(">2I", side, side)
        data[29:33] = zlib.crc32(data[12:29]).to_bytes(4)
        path.write_bytes(data)
        with pytest.raises(InputError, match="over the limit of 160 megapixels"):
            read_picture(path)


@given(st.sampled_from(["JPEG", "PNG", "GIF", "WEBP", "TIFF", "BMP"]), st.integers(0, 200), st.binary(max_size=2))
def test_damage_gives_a_picture_or_our_error(tmp_path_factory, form, place, noise):
    buffer, path = io.BytesIO(), tmp_path_factory.getbasetemp() / "damaged.jpg"
    Image.fromarray(PICTURE).save(buffer, form)
    data = buffer.getvalue()
    path.write_bytes(data[:place] + (noise and noise + data[place + len(noise) :]))
    try:
        assert read_picture(path).shape[2] == 3
    except InputError as error:
        assert str(path) in str(error)
