"""A row of shops along z = 0, with the ground at y = 0. Their fascias are left for the scene to paint."""

import math
from random import Random
from typing import NamedTuple

import cv2

from ...colour import Colour
from ...geometry import Size
from . import fronts, textures
from .canvas import Texture
from .materials import near
from .stage import Stage
from .textures import STOREY, WALL_STOREYS

# Lengths are metres.
SHOP_WIDTH = (4.0, 7.0)
LINTEL = (2.5, 2.9)
FASCIA_HEIGHT = (1.1, 1.7)
FASCIA_DEPTH = (0.1, 0.35)
OVERLAP = 0.02  # of neighbouring walls, so that no sky shows between them
COPING = 0.25
PAVEMENT = 6.0
FAR = 300
MAX_CEILING_TILES = 4
MAX_ASIDE = 0.4  # the tangent of the angle up to which a shop is seen straight on
# From close by, textures are enlarged in any case. So they are warped into a smaller picture, which is enlarged once.
RESOLUTIONS = (1 / 2, 2 / 3)
MIN_DENSITY = 85  # pixels a metre in that picture: about that of the textures
SKY_SAMPLES = 20  # along the top of the picture
MAX_SHOPS_A_SIDE = 9
TIERS = (1, 8, 10)  # how common buildings of 0, 1 and 2 tiers over the shop are
GABLE = 6.0
SAME_BUILDING = 0.6  # share of shops that are in the building of their neighbour

EYE_HEIGHT = (1.3, 1.7)
MIN_DISTANCE = 3.6  # the camera zooms instead of coming nearer
MAX_LOOK_DOWN = 1.2  # under the fascia's middle; a wider view than FRONT_HEIGHT gains mostly wall, not road
FRONT_HEIGHT, LOOK_UP = 6.0, 0.4
FOCAL = (0.75, 1.2)  # times the picture's longer side
SKIES = ((110, 156, 214), (160, 190, 226), (214, 218, 224), (232, 234, 236))
JOINT = (70, 66, 62)  # between two shop fronts
CONCRETE, ASPHALT = (186, 182, 174), (98, 98, 102)


class Viewpoint(NamedTuple):
    """How the camera sees the fascia of the middle shop."""

    fascia_px: float  # its height in the picture
    width_px: float  # the least width of that shop, at the same scale
    yaw: float  # radians from straight on
    roll: float
    offset: tuple[float, float]  # px from the middle of the fascia to the middle of the picture
    tallness: float = 1.0  # the height of that fascia in metres, times the usual


class Shopfront(NamedTuple):
    """Heights are above the ground, so y is their negative."""

    left: float
    right: float
    lintel: float  # the top of the opening, and the bottom of the fascia
    top: float  # of the fascia
    wall: int  # the number of its texture
    tiers: int  # how often that texture is stacked above the shop

    @property
    def pier(self) -> float:
        """The width of the wall at each side of the opening."""
        return fronts.PIER_SHARE * min(self.right - self.left, SHOP_WIDTH[1])

    @property
    def roof(self) -> float:
        return self.top + self.tiers * WALL_STOREYS * STOREY

    def distance(self, stage: Stage) -> float:
        """Along the street from the camera; below 0 for the shop that it stands before."""
        return max(self.left - stage.eye[0], stage.eye[0] - self.right)


class Row(NamedTuple):
    stage: Stage
    shops: list[Shopfront]  # those in the picture: the middle one first, then from near to far
    fascia_depth: float  # all jut out alike, so none hides another's text
    indoors: bool
    shows_sky: bool
    shows_ground: bool


def build_row(rng: Random, size: Size, viewpoint: Viewpoint, indoors: bool) -> Row:
    """Call `enlarge` on its stage when the fascias are painted."""
    lintel, fascia, depth = rng.uniform(*LINTEL), rng.uniform(*FASCIA_HEIGHT), rng.uniform(*FASCIA_DEPTH)
    fascia *= viewpoint.tallness
    scale = viewpoint.fascia_px / fascia
    half = max(rng.uniform(*SHOP_WIDTH), viewpoint.width_px / scale) / 2
    middle = Shopfront(-half, half, lintel, lintel + fascia, *_building(rng))
    floor, ceiling = textures.floor(rng.randrange(textures.FLOORS)), rng.randrange(textures.CEILINGS)
    sky = _mean(textures.ceiling(ceiling)) if indoors else near(rng, SKIES)
    stage = _stage(rng, size, viewpoint, scale, lintel + fascia / 2, depth, indoors, sky)
    shops = [*_neighbours(rng, stage, middle, -1, indoors), middle, *_neighbours(rng, stage, middle, 1, indoors)]
    shops.sort(key=lambda shop: shop.distance(stage))

    untouched = stage.image[0, 0].copy()
    if shows_ground := stage.frame.may_show(ground := stage.level(0, -FAR, FAR, stage.eye[2], FAR)):
        stage.fill(ground, _mean(floor) if indoors else ASPHALT)
    for shop in reversed(shops):
        _front(rng, stage, shop, indoors)
        if shows_ground:
            stage.cover(stage.level(0, shop.left, shop.right, -PAVEMENT, 0), floor)
        if indoors:
            _ceiling(stage, shop, -depth, textures.ceiling(ceiling))
        else:
            _storeys(stage, shop, _nearer_tiers(stage, shop, shops))
    shows_sky = untouched.tolist() in stage.image[0, :: stage.image.shape[1] // SKY_SAMPLES + 1].tolist()
    return Row(
        stage, [middle, *(shop for shop in shops if shop is not middle)], depth, indoors, shows_sky, shows_ground
    )


def _ceiling(stage: Stage, shop: Shopfront, far: float, texture: Texture) -> None:
    """That of a mall, from a shop's fascia to the camera."""
    length = textures.CEILING_TILE[1]
    for tile in range(min(MAX_CEILING_TILES, math.ceil((far - stage.eye[2]) / length))):
        stage.cover(
            stage.level(-shop.top, shop.left, shop.right, far - (tile + 1) * length, far - tile * length), texture
        )


def _mean(texture: Texture) -> Colour:
    red, green, blue, _ = cv2.mean(texture[-1])
    return red, green, blue


def _stage(
    rng: Random, size: Size, viewpoint: Viewpoint, scale: float, height: float, depth: float, indoors: bool, sky: Colour
) -> Stage:
    """A camera at the distance where a metre of the fascia, whose middle is `height` up, covers `scale` pixels."""
    eye_height = rng.uniform(*EYE_HEIGHT)
    distance = max(MIN_DISTANCE, rng.uniform(*FOCAL) * max(size) / scale)
    away = math.sqrt(max(distance**2 - (height - eye_height) ** 2, distance**2 / 2))
    eye = (-away * math.sin(viewpoint.yaw), -eye_height, -depth - away * math.cos(viewpoint.yaw))
    lowest = MAX_LOOK_DOWN - (0 if indoors else max(0, size[1] / scale - FRONT_HEIGHT) * LOOK_UP)
    target = (viewpoint.offset[0] / scale, min(viewpoint.offset[1] / scale, lowest) - height, -depth)
    slant = math.hypot(away, height - eye_height)
    focal_px = scale * slant**2 / away  # looking up foreshortens
    resolution = next((each for each in RESOLUTIONS if each * scale >= MIN_DENSITY), 1.0)
    return Stage(size, eye, target, viewpoint.roll, focal_px, colour=sky, resolution=resolution)


def _building(rng: Random) -> tuple[int, int]:
    return rng.randrange(textures.WALLS), rng.choices(range(len(TIERS)), TIERS)[0]


def _neighbours(rng: Random, stage: Stage, shop: Shopfront, way: int, indoors: bool) -> list[Shopfront]:
    """The shops to the left (-1) or the right (1), as far as the picture goes."""
    shops = []
    for _ in range(MAX_SHOPS_A_SIDE):
        width = rng.uniform(*SHOP_WIDTH)
        left = shop.right if way > 0 else shop.left - width
        shop = shop._replace(left=left, right=left + width)
        if not indoors and rng.random() > SAME_BUILDING:
            wall, tiers = _building(rng)
            shop = shop._replace(wall=wall, tiers=tiers, top=shop.lintel + rng.uniform(*FASCIA_HEIGHT))
        top = shop.top if indoors else shop.top + 2 * WALL_STOREYS * STOREY
        if not stage.frame.may_show(stage.front(shop.left - 1, -top, shop.right + 1, 1, -1 if indoors else 0)):
            break
        shops.append(shop)
    return shops


def _nearer_tiers(stage: Stage, shop: Shopfront, shops: list[Shopfront]) -> int:
    beside = shop.left - 1 if stage.eye[0] < shop.left else shop.right + 1
    return next((other.tiers for other in shops if other.left < beside < other.right), 0)


def _front(rng: Random, stage: Stage, shop: Shopfront, indoors: bool) -> None:
    """Its piers, its glass and the room behind. A wide shop has several bays."""
    bays = math.ceil((shop.right - shop.left) / SHOP_WIDTH[1])
    width = (shop.right - shop.left) / bays
    for left in (shop.left + bay * width for bay in range(bays)):
        face = stage.front(left, -shop.lintel, left + width + OVERLAP, 0, 0)
        number, mirrored = rng.choice(fronts.IN_MALLS if indoors else fronts.IN_STREETS), rng.random() < 0.5
        if stage.frame.may_show(face):
            aside = (left + width / 2 - stage.eye[0]) / -stage.eye[2]
            from_left = abs(aside) > MAX_ASIDE
            stage.cover(face, fronts.front(number, from_left), aside < 0 if from_left else mirrored, JOINT)


def _storeys(stage: Stage, shop: Shopfront, nearer_tiers: int) -> None:
    """The building's end shows above the `nearer_tiers` of its neighbour."""
    if not stage.frame.may_show(stage.front(shop.left - 1, -shop.roof, shop.right + 1, -shop.top, 0)):
        return
    wall, tier, roof = textures.wall(shop.wall), WALL_STOREYS * STOREY, -shop.roof
    end = shop.left if stage.eye[0] < shop.left else shop.right
    for level in range(shop.tiers):
        bottom = -shop.top - level * tier
        if shop.distance(stage) > 0 and level >= nearer_tiers:
            stage.cover(stage.side(end, bottom - tier, bottom, 0, GABLE), wall)
        stage.cover(stage.front(shop.left, bottom - tier, shop.right + OVERLAP, bottom, 0), wall)
    if shop.tiers and stage.frame.may_show(stage.front(shop.left, roof - COPING, shop.right, roof, 0)):
        stage.fill(stage.box((shop.left, roof - COPING, -COPING), (shop.right, roof, 0), CONCRETE), CONCRETE)
