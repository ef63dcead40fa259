"""Makes the pictures of the README and of docs/effects.md: `python docs/make_pictures.py [FOLDER]`."""

import sys
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from synthtext_zh import Plan, Recipe, Renderer, SceneContext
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
TEXT_HEIGHT = 36
TRIES = 8  # samples, of which the one that an effect changes most is shown
WIDEST_LINE = 0.92  # of the tile
OUTLINE_SPACE = 0.2  # em
MOTTLE = 6  # grey levels
LIGHT_WALL = (228, 222, 208), (168, 32, 32)  # the wall's colour, and the text's
DARK_WALL = (48, 52, 60), (240, 192, 64)
ON_THE_DARK_WALL = ("paint.lit", "paint.neon", "paint.sheen")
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


@dataclass
class Wall:
    """A scene kind with the same line at the same place on a mottled wall, whose right end is far away."""

    wall_colour: tuple[int, int, int]
    text_colour: tuple[int, int, int]

    def plan(self, context: SceneContext) -> Plan:
        width, height = context.size
        mottle = np.random.default_rng(0).normal(0, MOTTLE, (height // 8, width // 8, 1)) + self.wall_colour
        nearness = np.tile(np.linspace(255, 0, width).astype(np.uint8), (height, 1))
        plan = Plan(cv2.resize(mottle.astype(np.uint8), context.size), nearness=nearness)
        line = context.line(TEXT_HEIGHT, len(TEXT))
        size = min(TEXT_HEIGHT, WIDEST_LINE * width / line.length)
        place = line.at((width - size * line.length) / 2, (height - size) / 2, size)
        plan.add(line, place, colour=self.text_colour, margin=OUTLINE_SPACE)
        return plan


def clearest_example(plain: Recipe, key: str) -> np.ndarray:
    scenes = [Wall(*DARK_WALL) if key in ON_THE_DARK_WALL else Wall(*LIGHT_WALL)]
    changed = plain.changed({SHARE_OF.get(key, key): 1, key: STRENGTHS.get(key, 1)})
    without, with_effect = Renderer(plain, scenes=scenes), Renderer(changed, scenes=scenes)
    pairs = [(without.render(index, TEXT).image, with_effect.render(index, TEXT).image) for index in range(TRIES)]
    before, after = max(pairs, key=lambda pair: cv2.norm(*pair))
    if np.array_equal(before, after):
        sys.exit(f"{key} changes nothing in this picture")
    return after


def effects() -> None:
    font, scene = bundled("fonts") / "NotoSansSC-Bold.woff2", {"kind": "street", "vary": True}
    changes = {"size": EFFECT_TILE, "fonts": [font], "scene": scene, "palette": None, "paint.contrast": 70}
    plain = Recipe.load("plain").changed(changes)
    keys = [f"lettering.{key}" for key, value in LetteringSettings() if isinstance(value, float)]
    for table, catalogue in (("paint", TEXT_EFFECTS), ("camera", PICTURE_EFFECTS)):
        keys += [f"{table}.{name}" for name, effect in catalogue.items() if "share" in effect.model_fields]
    keys.insert(keys.index("paint.gradient") + 1, "paint.sheen")
    tiles = [captioned(Renderer(plain, scenes=[Wall(*LIGHT_WALL)]).render(0, TEXT).image, "none")]
    tiles += [captioned(clearest_example(plain, key), key) for key in [*keys, *STRENGTHS]]
    across = (WIDTH + GAP) // (EFFECT_TILE[0] + GAP)
    save([tiles[start : start + across] for start in range(0, len(tiles), across)], "effects.jpg")


if __name__ == "__main__":
    recipes()
    effects()
