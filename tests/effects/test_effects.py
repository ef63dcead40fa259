"""Each effect against the same sample without it."""

import cv2
import numpy as np
import pytest
from PIL import Image

from synthtext_zh import Recipe, Renderer
from synthtext_zh.colour import solid
from synthtext_zh.effects.camera import PICTURE_EFFECTS
from synthtext_zh.effects.paint import TEXT_EFFECTS
from synthtext_zh.files.storage import bundled
from synthtext_zh.geometry import rectify
from synthtext_zh.render.poisson import poisson_blend

PAINT = [f"paint.{name}" for name in TEXT_EFFECTS]
OF_PAPER = {"thermal", "skew", "photocopy", "paper", "folds", "perspective", "uneven_light"}  # see test_paper.py
CAMERA = [
    f"camera.{name}"
    for name, effect in PICTURE_EFFECTS.items()
    if "share" in effect.model_fields and name not in OF_PAPER
]


@pytest.fixture(scope="module")
def textured(tmp_path_factory):
    """A wall with some grain, of which the right half is far away."""
    folder = tmp_path_factory.mktemp("textured")
    grain = cv2.resize(np.random.default_rng(0).integers(140, 180, (24, 32, 1), np.uint8), (320, 240))
    Image.fromarray(grain).convert("RGB").save(folder / "a.png")
    np.save(folder / "a.depth.npy", np.tile(np.where(np.arange(320) < 200, 2.0, 9.0), (240, 1)))
    return folder


@pytest.fixture
def renderer(on_grey, textured):
    def make(**changes):
        settings = {
            "backgrounds": textured,
            "size": (320, 240),
            "fonts": [bundled("fonts") / "NotoSansSC-Black.woff2"],
            "scene.vary": True,
            "paint.contrast": 40,
            "layout": {"lines": (1, 1), "height": (44, 50)},
        }
        return on_grey(["国家队"], **settings | changes)

    return make


@pytest.mark.parametrize("key", PAINT + CAMERA)
def test_each_share_is_the_share_of_samples_that_change_whatever_else_is_on(renderer, key):
    others = {"paint.outline": 0.5, "paint.shadow": 0.5, "camera.motion": 0.3, "camera.night": 0.3}
    off, on = renderer(**others | {key: 0}), renderer(**others | {key: 0.4})
    assert np.mean([off.render(i).jpeg != on.render(i).jpeg for i in range(100)]) == pytest.approx(0.4, abs=0.13)


@pytest.mark.parametrize("name", ["street", "web"])
def test_no_setting_of_paint_camera_or_outputs_moves_the_labels(name):
    def labels(**changes):
        renderer = Renderer(Recipe.load(name).changed({"paint.outline": 0, "paint.hollow": 0, **changes}))
        return [(line.text, line.polygon.tolist()) for index in range(8) for line in renderer.render(index).lines]

    keys = [key for key in PAINT + CAMERA if key not in ("paint.outline", "paint.hollow")]
    off = labels(**dict.fromkeys(keys, 0), **{"camera.noise": 0})
    assert off == labels() == labels(**dict.fromkeys(keys, 1), **{"outputs.mask": True, "paint.contrast": 80})


def test_an_outline_grows_the_polygon_around_text_that_stays_in_its_place(renderer):
    before, after = (renderer(**{"paint.outline": share}).render(0).lines[0].polygon for share in (0, 1))
    assert np.allclose(before.mean(0), after.mean(0), atol=0.3)
    assert 1 < (after[2] - before[2]).min() < 5


def test_one_effect_leaves_the_other_effects_and_the_colours_alone(renderer):
    others = {"paint.outline": 0.5, "paint.gradient": 0.5, "outputs.mask": True}
    off, on = renderer(**others), renderer(**others, **{"paint.shadow": 1})
    for a, b in ((off.render(index), on.render(index)) for index in range(20)):
        assert (a.mask == b.mask).all()
        assert np.median(cv2.absdiff(a.image, b.image)[cv2.erode(a.mask, np.ones((3, 3))) == 255]) <= 2


class Pair:
    """The grey levels of one sample without an effect and with it, inside the glyphs and just outside them."""

    def __init__(self, renderer, key, index, value=1):
        self.off, self.on = (renderer(**{key: v, "outputs.mask": True}).render(index) for v in (0, value))
        self.before, self.after = (cv2.cvtColor(s.image, cv2.COLOR_RGB2GRAY).astype(float) for s in (self.off, self.on))
        self.inside = cv2.erode(self.off.mask, np.ones((3, 3))) == 255
        self.around = (cv2.dilate(self.off.mask, np.ones((5, 5))) > 128) & (self.off.mask == 0)
        self.change = self.after - self.before

    def contrast(self, grey):
        return abs(grey[self.inside].mean() - self.before[self.around].mean())

    def sharpness(self):
        return cv2.Laplacian(self.after, cv2.CV_64F).std() / cv2.Laplacian(self.before, cv2.CV_64F).std()

    def colour_change_around(self):
        return cv2.absdiff(self.on.image, self.off.image)[self.around].max(axis=1).mean()

    def changes_only_around(self):
        return np.abs(self.change[self.around]).mean() > 3 > np.abs(self.change[self.inside]).mean()

    def top_less_bottom(self, sample):
        colours, ink = (rectify(each, sample.lines[0].polygon) for each in (sample.image, self.inside.view(np.uint8)))
        top, bottom = (
            c[i > 0].mean(0) for c, i in zip(np.array_split(colours, 2), np.array_split(ink, 2), strict=True)
        )
        return np.abs(top - bottom).max()


SAYS = {
    "paint.soft": lambda p: p.sharpness() < 0.7,
    "paint.lit": lambda p: p.colour_change_around() > 3 and p.change[p.inside].mean() > -3,
    "paint.neon": lambda p: np.ptp(p.on.image[p.around].astype(int), axis=-1).mean() > 15,
    "paint.hue": lambda p: p.contrast(p.after) < 35 and np.ptp(p.on.image[p.inside].mean(0)) > 100,
    "paint.translucent": lambda p: np.corrcoef(p.after[p.inside], p.background[p.inside])[0, 1] > 0.5,
    "paint.hollow": lambda p: p.contrast(p.after) < 0.2 * p.contrast(p.before) and p.on.mask[p.inside].max() == 0,
    "paint.gradient": lambda p: p.top_less_bottom(p.on) > 4 + p.top_less_bottom(p.off),
    "paint.shading": lambda p: np.corrcoef(p.after[p.inside], p.background[p.inside])[0, 1] > 0.5,
    "paint.poisson": lambda p: np.corrcoef(p.after[p.inside], p.background[p.inside])[0, 1] > 0.5,
    "paint.embossed": lambda p: p.change[p.around].max() > 20 and p.change[p.around].min() < -20,
    "paint.outline": lambda p: np.abs(p.change[p.around]).mean() > 10 and p.on.mask.sum() > 1.1 * p.off.mask.sum(),
    "paint.extruded": lambda p: p.changes_only_around(),
    "paint.shadow": lambda p: p.changes_only_around() and p.change[p.around].mean() < 0,
    "camera.night": lambda p: p.after[p.off.mask == 0].mean() < 0.65 * p.before[p.off.mask == 0].mean(),
    "camera.occlusion": lambda p: p.on.mask.sum() < p.off.mask.sum() and (p.change < -15).sum() > 150,
    "camera.glare": lambda p: np.abs(p.change).max() > 10 and (p.change == 0).mean() > 0.1,
    "camera.motion": lambda p: p.sharpness() < 0.8,
    "camera.low_resolution": lambda p: p.sharpness() < 0.8,
    "camera.depth_blur": lambda p: (p.change != 0).any() and not p.change[p.inside].any(),
    "camera.blur": lambda p: p.sharpness() < 0.9,
}


@pytest.mark.parametrize("key", PAINT + CAMERA)
def test_each_effect_changes_the_pixels_as_it_says(renderer, key):
    """In most samples: a gradient between two like colours, for one, hardly shows."""
    clean = renderer(**{"outputs.clean": True})
    results = []
    for index in range(9):
        pair = Pair(renderer, key, index)
        pair.background = clean.render(index).clean[..., 1]
        results.append(SAYS[key](pair))
    assert sum(results) >= 5


def test_sheen_is_a_share_of_the_gradients_and_varies_along_the_line(renderer):
    def along(sample):
        grey, ink = cv2.cvtColor(sample.image, cv2.COLOR_RGB2GRAY), cv2.erode(sample.mask, np.ones((3, 3))) == 255
        return np.ptp([grey[ink[:, x], x].mean() for x in np.flatnonzero(ink.any(0))])

    common = {"paint.gradient": 1, "outputs.mask": True, "palette": Recipe.load("plain").palette, "scene.vary": False}
    off, on = (list(map(renderer(**common, **{"paint.sheen": share}).render, range(60))) for share in (0, 0.4))
    changed = [(a, b) for a, b in zip(off, on, strict=True) if a.jpeg != b.jpeg]
    assert len(changed) / 60 == pytest.approx(0.4, abs=0.15)
    assert np.median([along(b) - along(a) for a, b in changed]) > 30


def test_noise_and_exposure_reach_what_they_say_and_no_more(renderer):
    noise = [Pair(renderer, "camera.noise", index, 10).change.std() for index in range(40)]
    assert min(noise) < 0.5 and 6 < max(noise) < 11
    pairs = [Pair(renderer, "camera.exposure", index, 0.4) for index in range(40)]
    kept = [pair.after.std() / pair.before.std() for pair in pairs]
    assert 0.59 < min(kept) < 0.75 and max(kept) == 1


def test_blur_is_held_back_for_small_text(renderer):
    def sharpness(height):
        changes = {"layout": {"height": (height, height), "min_height": 6}, "camera.blur_sigma": (3, 3)}
        return Pair(lambda **more: renderer(**changes, **more), "camera.blur", 0).sharpness()

    assert sharpness(10) > 2 * sharpness(60)


def test_poisson_blending_keeps_the_surface_and_adds_the_text():
    window = np.tile(np.linspace(60, 100, 50).astype(np.uint8)[None, :, None], (30, 1, 3))
    before, alpha = window.astype(int), np.zeros((30, 50), np.uint8)
    alpha[10:20, 15:35] = 255
    poisson_blend(window, alpha, solid((50, 30), (200, 200, 200)), (200, 200, 200), (80, 80, 80))
    assert np.abs(window - before - 120 * (alpha[..., None] > 0)).max() <= 4


def test_a_line_too_thin_for_any_contrast_is_black_on_white():
    changes = {"size": (200, 16), "paint.contrast": 110, "fonts": [bundled("fonts") / "NotoSansSC-Light.woff2"]}
    sample = Renderer(Recipe.load("plain").changed(changes)).render(0, "欢迎光临")
    assert sample.counts["lines with a halo"] == (1, 1)
    assert sample.image.min() < 160 and np.median(sample.image) > 230
