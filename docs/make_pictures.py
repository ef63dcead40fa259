"""Makes the pictures of the README and of docs/effects.md: `python docs/make_pictures.py [FOLDER]`."""

import json
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from synthtext_zh import Recipe, Renderer
from synthtext_zh.effects.camera import PICTURE_EFFECTS
from synthtext_zh.effects.paint import TEXT_EFFECTS
from synthtext_zh.files.storage import bundled
from synthtext_zh.layout.settings import LetteringSettings

FOLDER = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent
WIDTH, GAP, CAPTION = 1500, 8, 22  # px
ROWS = (  # each row's height, and the width that each of its recipes gets
    (275, {"street": WIDTH}),
    (280, {"web": WIDTH}),
    (370, {"document": 560, "receipt": 220, "screen": 700}),
    (44, {"lines": WIDTH}),
)
JPEG_QUALITY = 76
TEXT = "欢迎光临 Open"
EFFECT_TILE = (292, 88)
TEXT_HEIGHT = 38
TRIES = 8  # samples, of which the one that an effect changes most is shown
WALLS = {"light": ("#c8beaa", "#a82020"), "dark": ("#30343c", "#f0c040")}  # the wall's colour, and the text's
SECOND_SCHEME = {"text": "#2060f0", "ground": "#00ff00"}  # for effects that need a colour of their own
ON_THE_DARK_WALL = ("paint.lit", "paint.neon", "paint.sheen", "camera.glare")
SHARE_OF = {  # keys that are a share of the lines that have another effect
    "lettering.heavy": "lettering.weight",
    "lettering.extreme_width": "lettering.width",
    "paint.sheen": "paint.gradient",
}
STRENGTHS = {"camera.noise": 14, "camera.exposure": 0.4, "camera.quality": (20, 20)}  # keys that are not shares


def captioned(image: np.ndarray, caption: str) -> Image.Image:
    tile = Image.new("RGB", (image.shape[1], len(image) + CAPTION), "white")
    tile.paste(Image.fromarray(image), (0, CAPTION))
    ImageDraw.Draw(tile).text((0, 2), caption, "black", ImageFont.load_default(15))
    return tile


def save(rows: list[list[Image.Image]], name: str) -> None:
    page = Image.new("RGB", (WIDTH, sum(row[0].height + GAP for row in rows)), "white")
    y = 0
    for row in rows:
        x = 0
        for tile in row:
            page.paste(tile, (x, y))
            x += tile.width + GAP
        y += row[0].height + GAP
    page.save(FOLDER / name, quality=JPEG_QUALITY, optimize=True)


def first_samples(name: str, height: int, width: int) -> list[Image.Image]:
    """As many as fit side by side, from sample 0 on. Vertical line crops are turned."""
    renderer, tiles = Renderer(Recipe.load(name)), list[Image.Image]()
    while True:
        image = renderer.render(len(tiles)).image
        image = np.rot90(image) if name == "lines" and len(image) > image.shape[1] else image
        image = cv2.resize(image, (image.shape[1] * height // len(image), height), interpolation=cv2.INTER_AREA)
        if tiles and sum(tile.width + GAP for tile in tiles) + image.shape[1] > width:
            return tiles
        tiles.append(captioned(image, "" if tiles else name))


def recipes() -> None:
    rows = [
        [tile for name, width in widths.items() for tile in first_samples(name, height, width)]
        for height, widths in ROWS
    ]
    save(rows, "sample.jpg")


def on_a_wall(folder: Path, name: str) -> Recipe:
    """One line, with every effect off, on a mottled wall whose right end is farther away."""
    wall_colour, text_colour = WALLS[name]
    wall, palette = folder / f"{name}.png", folder / f"{name}.json"
    mottle = np.random.default_rng(0).normal(0, 9, (11, 36, 1)) + ImageColor.getrgb(wall_colour)
    Image.fromarray(mottle.astype(np.uint8)).resize(EFFECT_TILE).save(wall)
    np.save(folder / f"{name}.disparity.npy", np.tile(np.linspace(1, 0.7, EFFECT_TILE[0]), (EFFECT_TILE[1], 1)))
    schemes = [{"text": text_colour, "ground": wall_colour}, SECOND_SCHEME]
    palette.write_text(json.dumps({"version": 1, "schemes": schemes}))
    assets = {"fonts": [bundled("fonts") / "NotoSansSC-Bold.woff2"], "backgrounds": wall, "palette": palette}
    layout = {"lines": (0, 0), "height": (TEXT_HEIGHT, TEXT_HEIGHT)}
    scene = {"kind": "street", "vary": True}
    return Recipe.load("plain").changed({**assets, "size": EFFECT_TILE, "scene": scene, "layout": layout})


def clearest_example(plain: Recipe, key: str) -> np.ndarray:
    changed = plain.changed({SHARE_OF.get(key, key): 1, key: STRENGTHS.get(key, 1)})
    without, with_effect = Renderer(plain), Renderer(changed)
    pairs = [(without.render(index, TEXT).image, with_effect.render(index, TEXT).image) for index in range(TRIES)]
    before, after = max(pairs, key=lambda pair: cv2.norm(*pair))
    if np.array_equal(before, after):
        sys.exit(f"{key} changes nothing in this picture")
    return after


def effects(folder: Path) -> None:
    light, dark = (on_a_wall(folder, name) for name in WALLS)
    keys = [f"lettering.{key}" for key, value in LetteringSettings() if isinstance(value, float)]
    for table, catalogue in (("paint", TEXT_EFFECTS), ("camera", PICTURE_EFFECTS)):
        keys += [f"{table}.{name}" for name, effect in catalogue.items() if "share" in effect.model_fields]
    keys.insert(keys.index("paint.gradient") + 1, "paint.sheen")
    tiles = [captioned(Renderer(light).render(0, TEXT).image, "none")]
    tiles += [
        captioned(clearest_example(dark if key in ON_THE_DARK_WALL else light, key), key) for key in [*keys, *STRENGTHS]
    ]
    across = (WIDTH + GAP) // (EFFECT_TILE[0] + GAP)
    save([tiles[start : start + across] for start in range(0, len(tiles), across)], "effects.jpg")


if __name__ == "__main__":
    recipes()
    with tempfile.TemporaryDirectory() as scratch:
        effects(Path(scratch))
