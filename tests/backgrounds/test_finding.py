from random import Random

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synthtext_zh.backgrounds.built import Viewpoint, build_row
from synthtext_zh.backgrounds.depth import Depth, as_inverse
from synthtext_zh.backgrounds.depth_model import relative
from synthtext_zh.backgrounds.finding import find_surfaces
from synthtext_zh.backgrounds.surfaces import Surfaces, unit
from synthtext_zh.geometry import scale_shift

GREY = np.full((480, 640, 3), 150, np.uint8)


def plane_at(surfaces, x=320, y=240):
    label = surfaces.regions[y * 150 // 480, x * 200 // 640]
    assert label
    return scale_shift(640, 480) @ surfaces.planes[label - 1]


def with_depth(depth, image=GREY):
    return find_surfaces(image, Depth(as_inverse(depth)))


@pytest.mark.parametrize(("yaw", "pitch"), [(0, 0), (25, 0), (-50, 0), (60, 0), (0, 30), (30, -20)])
def test_a_wall_of_known_tilt_comes_out_of_its_depth(wall, yaw, pitch):
    truth = wall(yaw, pitch)
    surfaces = with_depth(truth.depth)
    assert truth.error(plane_at(surfaces)) < 0.5
    assert (surfaces.regions[:, 40:140] == 1).all() and (surfaces.patches[:, 40:140] == 1).all()


@pytest.mark.parametrize("damage", ["holes", "outliers", "noise", "coarse", "sparse", "8 bits", "bent"])
def test_poor_depth_gives_the_same_wall(wall, damage):
    truth, random = wall(35), np.random.default_rng(0)
    depth, chance = truth.depth.copy(), random.random((480, 640))
    depth[100:160, 100:200] *= 0.5  # something stands before it
    depth = {
        "holes": np.select([chance < 0.1, chance < 0.2, chance < 0.3], [np.nan, 0, np.inf], depth),
        "outliers": np.where(chance < 0.1, random.uniform(0.2, 20, depth.shape), depth),
        "noise": depth * random.normal(1, 0.03, depth.shape),
        "coarse": cv2.resize(depth, (48, 48), interpolation=cv2.INTER_AREA),
        "sparse": depth * (chance < 0.04),
        "8 bits": (depth * 255 / depth.max()).round(),
        "bent": depth * (1 + 0.012 * np.sin(np.arange(640) / 60) * np.cos(np.arange(480) / 70)[:, None]),
    }[damage]
    surfaces = with_depth(depth)
    assert truth.error(plane_at(surfaces)) < 3
    assert (surfaces.regions == surfaces.regions[75, 100]).mean() > 0.75


def test_a_corner_of_one_colour_is_two_walls_and_a_floor(wall):
    left, right, floor = wall(40), wall(-50), 544 / (np.arange(480) - 239.5).clip(1e-3)[:, None] * 0.7
    depth = np.minimum(np.where(np.arange(640) < 320, left.depth, right.depth), floor)
    surfaces = with_depth(depth)
    assert left.error(plane_at(surfaces, 100, 100)) < 1 and right.error(plane_at(surfaces, 540, 100)) < 1
    assert surfaces.patches[30, 30] != surfaces.patches[30, 170]
    across, along = unit((np.linalg.inv(left.lens) @ plane_at(surfaces, 320, 460)[:, :2]).T)
    assert across[0] > 0.7 and along[2] < -0.7 and abs(across[1]) + abs(along[1]) < 0.03

    # Squareness recovers the shift that a model's output lacks.
    surfaces = find_surfaces(GREY, relative(40 / depth - 9))
    assert left.error(plane_at(surfaces, 100, 100)) < 3 and right.error(plane_at(surfaces, 540, 100)) < 3


def test_an_edge_on_wall_is_left_out_and_nearness_follows_depth(wall):
    surfaces = with_depth(wall(72).depth)
    assert surfaces.regions[:, :80].all() and not surfaces.regions[:, 125:145].any()
    assert surfaces.nearness[75, 5] > surfaces.nearness[75, 60] > surfaces.nearness[75, 120]


@pytest.mark.parametrize(("yaw", "pitch"), [(0, 0), (30, 0), (-45, 0), (0, -20)])
def test_lines_alone_give_a_tiled_wall(wall, yaw, pitch):
    truth = wall(yaw, pitch)
    assert truth.error(plane_at(find_surfaces(truth.tiles()))) < 2


def test_lines_beat_facing_the_camera_on_built_scenes():
    errors = []
    for seed, yaw in enumerate((-0.7, -0.4, 0.3, 0.5, 0.7)):
        stage = build_row(Random(seed), (800, 600), Viewpoint(90, 0, yaw, 0, (0, 0)), indoors=False).stage
        surfaces, lens = find_surfaces(stage.image), scale_shift(1 / 800, 1 / 600) @ stage.lens
        normals = unit(np.cross(surfaces.planes[:, :, 0], surfaces.planes[:, :, 1]) @ lens)
        commonest = np.bincount(surfaces.regions.ravel())[1:].argmax()
        errors.append(np.degrees(np.arccos(np.abs(np.array([normals[commonest], (0, 0, 1)]) @ stage.rotation[:, 2]))))
    found, facing = np.median(errors, axis=0)
    assert found < 8 and facing > 25


@pytest.mark.parametrize("colour", [(255, 255, 255), (0, 0, 0), (120, 170, 230)])
def test_a_plain_picture_is_one_patch_that_faces_the_camera(wall, colour):
    surfaces = find_surfaces(np.full((480, 640, 3), colour, np.uint8))
    assert (surfaces.regions == 1).all() and (surfaces.patches == 1).all()
    assert wall(0).error(plane_at(surfaces)) < 0.01


def test_clutter_is_a_region_without_patches_and_colours_part_patches():
    image = np.random.default_rng(0).integers(0, 255, (60, 80, 3), np.uint8).repeat(8, 0).repeat(8, 1)
    image[:, :160], image[:, 160:320] = (200, 40, 40), (40, 160, 60)
    surfaces = find_surfaces(image)
    assert surfaces.usable > 0.95 and not surfaces.patches[:, 102:].any()
    assert 0 != surfaces.patches[75, 25] != surfaces.patches[75, 75] != 0


@pytest.mark.parametrize("colour", [(110, 160, 230), (236, 238, 242)])
def test_sky_is_left_out_unless_depth_shows_a_wall(wall, colour):
    image = np.random.default_rng(0).integers(40, 110, (480, 640, 3), np.uint8)
    image[:200] = colour
    surfaces = find_surfaces(image)
    assert not surfaces.regions[:62].any() and surfaces.regions[66:].all()
    assert not with_depth(wall(0).depth * (np.arange(480) >= 200)[:, None], image).regions[:62].any()
    assert with_depth(wall(20).depth, image).regions.all()


@pytest.mark.parametrize(("colour", "is_sky"), [((172, 164, 168), True), ((175, 165, 130), False)])
def test_a_dim_sky_behind_a_dark_tower_is_left_out_but_a_warm_wall_is_not(wall, colour, is_sky):
    image = wall(0).tiles() // 3
    image[:260, :220] = image[:260, 420:] = image[:80] = colour
    surfaces = find_surfaces(image)
    assert (surfaces.regions[40, 30] == 0) == is_sky and surfaces.regions[90:].all()


def test_a_cloudy_sky_that_fills_the_picture_is_left_out():
    clouds = cv2.resize(np.random.default_rng(0).random((7, 9)), (640, 480), interpolation=cv2.INTER_CUBIC).clip(0, 1)
    image = np.array((90, 150, 225)) + clouds[..., None] * (150, 80, -10)
    assert not find_surfaces(image.astype(np.uint8)).regions.any()


@pytest.mark.parametrize("colour", [(190, 40, 30), (4, 4, 8), (70, 75, 80), (128, 128, 128), (235, 140, 60)])
def test_a_sky_of_any_colour_is_left_out_but_a_fascia_of_that_colour_is_not(wall, colour):
    random = np.random.default_rng(0)
    clouds = cv2.resize(random.normal(0, 5, (4, 6)), (640, 480), interpolation=cv2.INTER_CUBIC)[..., None]
    ground = random.integers(10, 160, (240, 320, 3), np.uint8).repeat(2, 0).repeat(2, 1)
    skyline = 230 + 30 * np.sin(np.arange(640) / 50) + 10 * np.sin(np.arange(640) / 9)
    image = np.where((np.arange(480)[:, None] < skyline)[..., None], (colour + clouds).clip(0, 255), ground)
    surfaces = find_surfaces(image.astype(np.uint8))
    assert not surfaces.regions[:55].any() and surfaces.regions[90:].all()

    shop = wall(0).tiles()
    shop[:140] = colour
    assert find_surfaces(shop).patches[5:35, 10:190].all()


@settings(max_examples=25)
@given(st.integers(1, 300), st.integers(1, 300), st.integers(1, 40), st.integers(1, 40), st.floats(0, 1), st.booleans())
@pytest.mark.filterwarnings("error")
def test_any_picture_and_depth_give_surfaces_that_survive_the_cache(width, height, columns, rows, known, shifted):
    random = np.random.default_rng(width)
    image = cv2.resize(random.integers(0, 255, (6, 6, 3), np.uint8), (width, height), interpolation=cv2.INTER_NEAREST)
    values = random.random((rows, columns)) * (random.random((rows, columns)) < known)
    surfaces = find_surfaces(image, relative(values) if shifted else Depth(as_inverse(values)))
    again = Surfaces.from_bytes(surfaces.to_bytes())
    assert np.isfinite(again.planes).all() and len(again.planes) == again.regions.max()
    for name in ("planes", "regions", "patches", "nearness"):
        assert np.array_equal(getattr(again, name), getattr(surfaces, name))
