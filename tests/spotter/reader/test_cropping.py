from random import Random
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from spotter.models.reader.batches import UNKNOWN, Batcher
from spotter.models.reader.clutter import textless_window
from spotter.models.reader.cropping import add_neighbours, clutter, random_margins, scanned, shrink
from spotter.models.reader.settings import ReaderPreset
from spotter.models.reader.watermarks import as_watermark
from synthtext_zh import Recipe, Renderer
from synthtext_zh.geometry import rectangle
from synthtext_zh.reading import BLANK, Alphabet


def test_only_tight_boxes_clip_and_only_tails_are_cut_deeply():
    def least_below(text, tight):
        return min(random_margins(Random(seed), text, tight)[3] for seed in range(200))

    assert least_below("gypsy", tight=True) < -0.2 < least_below("LINE", tight=True) < -0.08
    assert least_below("gypsy", tight=False) > -0.05


def test_neighbours_stay_in_the_margins():
    flat = np.zeros((64, 100, 3), np.uint8)
    flat[12:52] = np.random.default_rng(0).integers(1, 255, (40, 100, 3))
    crowded = add_neighbours(Random(0), flat, (0, 0.3, 0, 0.3))
    assert crowded[0].all() and crowded[-1].all()
    assert (crowded[11:53] == flat[11:53]).all()


def test_small_text_keeps_its_least_height_and_its_colours():
    flat = np.full((40, 200, 3), (200, 40, 90), np.uint8)
    smalls = [shrink(Random(seed), flat, 40, least_px=9) for seed in range(50)]
    assert min(map(len, smalls)) == 9 and 17 < max(map(len, smalls)) < 24
    assert all(small.mean((0, 1)) == pytest.approx(flat[0, 0], abs=5) for small in smalls)
    assert shrink(Random(0), flat, 8, least_px=9) is flat


def test_clutter_is_of_the_background_and_not_of_the_text():
    plain, busy = (
        np.full((60, 200, 3), 220, np.uint8),
        np.random.default_rng(0).integers(0, 255, (60, 200, 3), np.uint8),
    )
    for image in (plain, busy):
        cv2.putText(image, "TEXT", (30, 42), cv2.FONT_HERSHEY_SIMPLEX, 1, (0, 0, 0), 2)
    box = rectangle(25, 12, 120, 48)
    assert clutter(plain, box, False) < 0.05 and clutter(busy, box, False) > 0.8


@pytest.mark.parametrize(("paper", "ink"), [(230, 90), (40, 200)])
def test_a_scan_is_black_on_white(paper, ink):
    flat = np.full((40, 200, 3), paper, np.uint8)
    flat[8:32, 80:120] = ink
    scan = scanned(Random(0), flat, 40)
    assert set(np.unique(scan)) == {0, 255} and (scan == 0).mean() == pytest.approx(0.12, abs=0.02)


def batch_of(text, **cropping):
    sample = Renderer(Recipe.load("plain")).render(0, text=text)
    preset = ReaderPreset().changed({"cropping": {"turned": 0, **cropping}})
    return Batcher(preset, Alphabet.of([text]))([sample] * 8, Random(0))


def test_narrow_letters_get_frames_enough_and_no_frame_contradicts_them():
    text = "illillilli"
    batch = batch_of(text)
    assert batch["filled"].sum() / 8 >= 1.5 * 8 * len(text)
    frames = batch["frames"].T.flatten()
    placed = frames > 0
    assert not (placed[1:] & (frames[1:] == frames[:-1])).any()  # CTC would merge the two
    assert (frames == UNKNOWN).any()


def test_a_turned_line_has_nothing_to_read():
    batch = batch_of("今天全场五折", turned=1)
    assert len(batch["labels"]) == 0 and (batch["frames"] == BLANK).all()
    assert 0 < batch["horizontal"] < len(batch["pixels"])


def word_on_paper():
    flat = np.full((40, 130, 3), 235, np.uint8)
    cv2.putText(flat, "TEXT", (8, 32), cv2.FONT_HERSHEY_SIMPLEX, 1.4, (20, 20, 20), 4)
    return flat


def scene_of(image, *polygons):
    return SimpleNamespace(image=image, lines=[SimpleNamespace(polygon=polygon) for polygon in polygons], ignore=())


def test_a_watermark_keeps_the_shape_of_its_ink_and_shows_the_scene_around_it():
    flat, scene = word_on_paper(), scene_of(np.full((300, 300, 3), (30, 120, 60), np.uint8))
    marks = [as_watermark(Random(seed), flat, 32, [scene]) for seed in range(40)]
    marks = [mark for mark in marks if mark is not flat]
    assert len(marks) > 30
    for mark in marks:
        changed = (mark != scene.image[0, 0]).any(axis=2)
        ink = cv2.resize(255 - flat[..., 0], mark.shape[1::-1], interpolation=cv2.INTER_AREA) > 40
        assert 0.1 < changed.mean() < 0.7
        assert changed[cv2.dilate(ink.view(np.uint8), np.ones((5, 5))) == 0].mean() < 0.01


def test_no_watermark_is_invisible_or_lies_on_another_line():
    flat, white = word_on_paper(), np.full((300, 300, 3), 255, np.uint8)
    for seed in range(40):
        assert as_watermark(Random(seed), flat, 32, [scene_of(white)]).min() < 243
        assert as_watermark(Random(seed), flat, 32, [scene_of(white, rectangle(0, 0, 300, 300))]) is flat


def test_a_textless_window_touches_no_line_and_no_ignore_region():
    image = np.zeros((300, 400, 3), np.uint8)
    image[100:140, 50:350] = image[220:230, 20:120] = 255  # the busiest parts, were they allowed
    scene = scene_of(image, rectangle(50, 100, 350, 140))
    scene.ignore = (rectangle(20, 220, 120, 230),)
    windows = [window for seed in range(100) if (window := textless_window(Random(seed), scene)) is not None]
    assert len(windows) > 50 and not any(window.any() for window in windows)
