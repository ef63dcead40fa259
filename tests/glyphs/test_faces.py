import multiprocessing
import os
import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.ttLib import TTCollection
from fontTools.ttLib.tables.TupleVariation import TupleVariation
from PIL import Image, ImageDraw, ImageFont

from synthtext_zh.errors import InputError
from synthtext_zh.files.storage import bundled
from synthtext_zh.glyphs import FontSet, cache, charset, faces, files, inspection
from synthtext_zh.glyphs.settings import GlyphSettings


def only_face(path, **lists):
    (face,) = FontSet.load([path], GlyphSettings(**lists)).faces
    return face


@pytest.mark.parametrize("name", ["a.ttf", "a.otf", "a.woff", "a.woff2", "中文 字体.TTF", "cff.woff2"])
def test_every_format_puts_the_ink_where_the_outline_is(foundry, name):
    font = foundry.font("中", {"■": foundry.box(100, -200, 600, 700)}, cff=name in ("a.otf", "cff.woff2"))
    font.flavor = name.split(".")[1] if "woff" in name else None
    font.save(foundry.folder / name)
    face = only_face(foundry.folder)
    ink, left, top, advance = face.glyph("■", 50)
    assert (face.name, face.chars, face.chinese) == ("Trial Regular", set("中■ \u3000"), True)
    assert (ink.shape, left, top, round(advance, 2)) == ((45, 25), 5, -35, 50)
    assert ink.min() > 245


def test_glyphs_agree_with_pillow():
    path = bundled("fonts") / "MaShanZheng_400Regular.woff2"
    face, font = only_face(path), ImageFont.truetype(path, 120)
    for char in "国龙g，":
        ImageDraw.Draw(picture := Image.new("L", (240, 240))).text((40, 160), char, 255, font, "ls")
        ink, left, top, _ = face.glyph(char, 120)
        ours = np.zeros((240, 240))
        ours[160 + top :, 40 + left :][: ink.shape[0], : ink.shape[1]] = ink
        assert np.minimum(ours, picture).sum() > 0.85 * np.maximum(ours, picture).sum()


def test_ink_is_cropped_and_read_only():
    for face in FontSet.load().faces:
        for char in random.Random(0).sample(sorted(face.chars - set(" \u3000")), 10):
            ink = face.glyph(char, 32).ink
            assert all(edge.any() for edge in (ink[0], ink[-1], ink[:, 0], ink[:, -1]))
            assert ink.flags.c_contiguous and not ink.flags.writeable


def test_never_a_box(foundry):
    face = only_face(foundry.save("中", {"国": foundry.missing}))
    assert face.glyph(" ", 40).ink.shape == face.glyph("\u3000", 40).ink.shape == (0, 0)
    assert 4 < face.glyph(" ", 40).advance < 20
    for char in "国家𠀀":
        assert not face.covers("中" + char)
        with pytest.raises(KeyError):
            face.glyph(char, 40)


def test_vertical_forms(foundry):
    forms = {"。": foundry.box(600, 500, 800, 700), "、": [], "→": foundry.outline("↓")}
    face = only_face(foundry.save("中。、→", vertical=forms))
    assert face.vertical_glyph("。", 50)[1:3] == (30, -35)
    assert face.glyph("。", 50).left < 10
    assert [face.vertical_glyph(char, 50) for char in "中、→"] == [None] * 3


@pytest.mark.parametrize("workers", [1, 2])
def test_each_face_of_a_collection(foundry, cache_folder, workers):
    collection = TTCollection()
    collection.fonts = [foundry.font("中", family="One"), foundry.font("AB", family="Two")]
    collection.save(foundry.folder / "both.ttc")
    one, two = FontSet.load([foundry.folder], workers=workers).faces
    assert (one.name, one.chinese, one.covers("中"), one.covers("A")) == ("One Regular", True, True, False)
    assert (two.name, two.chinese, two.covers("AB")) == ("Two Regular", False, True)


@pytest.mark.parametrize(
    ("named", "widths"),
    [
        ({"Thin": 100, "Book": 400, "Heavy": 900}, {"Trial Book": 16, "Trial Heavy": 41}),
        ({}, {"Trial 400": 16, "Trial 700": 31}),
    ],
)
def test_a_variable_font_is_not_just_its_hairline(foundry, named, widths):
    builder = FontBuilder(font=foundry.font(changes={"|": foundry.box(100, 0, 110, 700)}))
    instances = [{"location": {"wght": weight}, "stylename": style} for style, weight in named.items()]
    builder.setupFvar([("wght", 100, 100, 900, "Weight")], instances)
    builder.setupGvar({"u007C": [TupleVariation({"wght": (0, 1, 1)}, [(0, 0)] * 2 + [(400, 0)] * 2 + [(0, 0)] * 4)]})
    builder.save(foundry.folder / "variable.ttf")
    assert {face.name: face.glyph("|", 100).ink.shape[1] for face in FontSet.load([foundry.folder]).faces} == widths


def test_broken_files_are_named_and_the_rest_go_on(foundry):
    good = foundry.save("中国").read_bytes()
    bad = {"empty.ttf": b"", "page.otf": b"<html>" * 99, "cut.ttf": good[:500], "web.woff2": b"wOF2" + good}
    bad["many.ttc"] = b"ttcf\0\1\0\0\xff\xff\xff\xff"
    for name, data in (bad | {"._trial.ttf": b"junk"}).items():
        (foundry.folder / name).write_bytes(data)
    (foundry.folder / "gone.ttf").symlink_to("nowhere")
    fonts = FontSet.load([foundry.folder])
    assert len(fonts.faces) == 1
    assert {line.split(": ")[0] for line in fonts.problems} == {str(foundry.folder / n) for n in [*bad, "."]}
    assert f"{foundry.folder}: skipped 1 broken link or special file" in fonts.problems
    with pytest.raises(InputError, match=r"no usable font: .*cut\.ttf"):
        FontSet.load([foundry.folder / "cut.ttf"])


def test_any_damage_gives_a_face_that_draws_or_our_own_error(foundry):
    rng, usable = random.Random(0), 0
    sound = [foundry.save("中国Ab。", vertical={"。": foundry.missing}, cff=cff).read_bytes() for cff in (False, True)]
    for trial in range(150):
        data = bytearray(sound[trial % 2])
        for _ in range(rng.choice([1, 5, 30])):
            data[rng.randrange(len(data))] = rng.randrange(256)
        (path := foundry.folder / f"{trial}.ttf").write_bytes(data)
        try:
            face = only_face(path)
        except InputError:
            continue
        usable += 1
        assert all(face.glyph(char, 64).ink.size or char.isspace() for char in face.chars)
    assert 30 < usable < 150


def test_a_place_with_no_fonts(tmp_path):
    with pytest.raises(InputError, match="holds no font files"):
        FontSet.load([tmp_path])
    with pytest.raises(InputError, match="no such file"):
        FontSet.load([tmp_path / "absent"])


def test_fonts_are_known_by_content(foundry, tmp_path):
    first, second = foundry.save("中", name="a.ttf"), foundry.save("国", name="b.ttf")
    fonts = FontSet.load([first, second])
    again = FontSet.load([second, shutil.copy(first, tmp_path / "z.ttf"), first])
    assert [face.name for face in fonts.faces] == ["Trial Regular", "Trial Regular #2"]
    assert [face.chars for face in fonts.faces] == [face.chars for face in again.faces]
    assert fonts.fingerprint == again.fingerprint != FontSet.load([first]).fingerprint


def test_a_changed_font_is_noticed_even_with_its_old_date(foundry, monkeypatch):
    monkeypatch.setattr(files, "_SETTLED_SECONDS", -1)
    face, old = only_face(path := foundry.save("中")), path.stat()
    os.utime(foundry.save("国"), ns=(old.st_atime_ns, old.st_mtime_ns))
    assert only_face(path).chars == set("国 \u3000")
    with pytest.raises(InputError, match="changed while it was in use"):
        face.glyph("中", 40)


def test_results_are_cached_and_a_damaged_cache_is_mended(foundry, cache_folder, monkeypatch):
    path = foundry.save("中", {"国": []})
    fingerprint = FontSet.load([path]).fingerprint
    for entry in cache_folder.rglob("*"):
        if entry.is_file():
            entry.write_bytes(entry.read_bytes()[:-3])
    assert FontSet.load([path]).fingerprint == fingerprint
    monkeypatch.setattr(inspection, "inspect", None)
    assert FontSet.load([path]).fingerprint == fingerprint


def test_a_cache_that_cannot_be_written(foundry, cache_folder):
    cache_folder.write_text("a file is in the way")
    assert only_face(foundry.save("中")).covers("中")


@pytest.mark.parametrize("name", ["trial.ttf", "trial", "trial regular"])
def test_allow_and_deny(foundry, name):
    path = foundry.save(
        "中国人AB", {"棘": foundry.redrawn("刺"), "旦": foundry.redrawn("日"), "空": [], "框": foundry.missing}
    )
    assert only_face(path).chars == set("中国人AB \u3000")
    assert only_face(path, allow={name: "棘旦空框无"}, deny={name: "国旦 "}).chars == set("中人棘AB \u3000")
    assert only_face(path, allow={name: "gb2312"}, deny={name: "ascii"}).chars == set("中国人棘旦 \u3000")
    assert FontSet.load([path], GlyphSettings(deny={name: "国"})).fingerprint != FontSet.load([path]).fingerprint


def test_a_list_for_no_font_is_an_error(foundry):
    with pytest.raises(InputError, match=r"glyphs\.deny: no font is called 'tiral'.*trial\.ttf"):
        only_face(foundry.save("中"), deny={"tiral": "中"})


def test_a_small_cache_stays_small_and_changes_nothing(monkeypatch):
    def draw(fonts):
        return [face.glyph(char, 48).ink.tobytes() for char in "Sale 25%" for face in fonts.faces[::4]]

    expected, fonts = draw(FontSet.load()), FontSet.load()
    monkeypatch.setattr(faces, "CACHE", small := cache.GlyphCache(50_000, 300_000))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(draw, [fonts] * 4)) == [expected] * 4
    kept = [glyph for face in fonts.faces for table in face._glyphs.values() for glyph in table.values()]
    assert sum(glyph.ink.size for glyph in kept) < 50_000
    assert len(small._open) < 6


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_forked_workers_draw_the_same_glyphs():
    def draw(face):
        return [face.glyph(char, 24).ink.tobytes() for char in charset("gb2312-1")[:1500]]

    path = bundled("fonts") / "SceneKai-Regular.woff2"
    expected, face = draw(only_face(path)), only_face(path)
    fork = multiprocessing.get_context("fork").Process
    workers = [fork(target=lambda: os._exit(draw(face) != expected)) for _ in range(3)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join(60)
    assert [worker.exitcode for worker in workers] == [0] * 3
