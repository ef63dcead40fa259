"""Choosing a place for each sign besides the fascia, where text of its size is usual."""

import math
from collections.abc import Iterator

from ...layout.signs import Sign
from ...randomness import weighted
from ..ornaments import CODES, PATTERNS, SYMBOLS
from ..scatter.placer import NO_SPACE
from ..scatter.writer import Group, LineSpec
from .hanging import Place, hang, sign_for
from .identity import INK, WHITE, Identity, sign_colours
from .kinds import COLUMN_KINDS, LED, ROW_KINDS, WATERMARK, Kind
from .mounts import Space, spaces_of, whole_picture
from .site import Site

SHOPS = 3  # the farther ones get no small signs
PLACES_TRIED = 4
MIN_CHARS, ONE_CHAR = 2.3, 1.15  # the length of a line that a place must hold, times its height
ROW_PITCH = 1.45  # times its height, with its leading
MAX_OVERSIZE = 4.5  # times the usual height of the text of its kind
RAREST = 1e-3  # the weight of a kind for text of quite another size than its own
STICKER = (0.15, 0.45)  # metres
STICKERS = dict.fromkeys(SYMBOLS, 3) | dict.fromkeys(CODES, 2) | dict.fromkeys(PATTERNS, 1)


class SmallSigns:
    def __init__(self, site: Site, identities: list[Identity], led_share: float) -> None:
        self._site, self._rng, self._owner = site, site.rng, identities[0]
        self._windows: list[Space] = []
        self._for_rows: list[tuple[Kind, Identity, Space]] = []
        self._for_columns: list[tuple[Kind, Identity, Space]] = []
        for shop, identity in zip(site.row.shops[:SHOPS], identities, strict=False):
            spaces, row_kinds = spaces_of(site, shop), (*ROW_KINDS, LED) if site.rng.random() < led_share else ROW_KINDS
            self._for_rows += [(kind, identity, spaces[kind.mount]) for kind in row_kinds if kind.mount in spaces]
            self._for_columns += [(kind, identity, spaces[kind.mount]) for kind in COLUMN_KINDS if kind.mount in spaces]
            self._windows += [spaces["window"]] if "window" in spaces else []

    def hang_all(self, specs: list[LineSpec]) -> None:
        """Those that fit. A sign of several lines that does not is split, and one line may become one hanzi."""
        waiting = self._site.writer.groups(sorted(specs, reverse=True))
        for group in waiting:
            if self._hang_group(group, MIN_CHARS):
                continue
            if len(group) > 1:
                waiting += [group[: len(group) // 2], group[len(group) // 2 :]]
            elif group[0].latin or not self._hang_group(group, ONE_CHAR):
                self._site.context.skipped[NO_SPACE] += 1

    def _hang_group(self, group: Group, min_chars: float) -> bool:
        """Write a sign with these lines, of a kind that suits their size, and hang it."""
        if group[0].watermark:
            lens = whole_picture(self._site.stage)
            places = iter([Place(WATERMARK, self._owner, lens, lens.free[0])] * PLACES_TRIED)
        else:
            places = self._places(
                group[0].direction == "vertical", [spec.height for spec in group], min_chars, MAX_OVERSIZE
            )
        sign = None
        for _, place in zip(range(PLACES_TRIED), places, strict=False):
            sign = sign or sign_for(self._site, group, place)
            if hang(self._site, sign, place):
                return True
        return False

    def hang_required(self, sign: Sign) -> bool:
        return any(
            hang(self._site, sign, place)
            for place in self._places(sign.vertical, [sign.rows[0].height], MIN_CHARS, math.inf)
        )

    def hang_sticker(self) -> None:
        """Something on a window that is no text: a symbol, a code or a pattern."""
        site, rng = self._site, self._rng
        side = rng.uniform(*STICKER)
        areas = [
            (space, area)
            for space in self._windows
            for area in space.free
            if min(area[2] - area[0], area[3] - area[1]) > side * space.metre
        ]
        if not areas:
            return
        space, area = rng.choice(areas)
        spot = space.spot(rng, area, side * space.metre, side * space.metre, "window")
        face, kind = space.face.part(*spot), weighted(rng, STICKERS)
        if face.is_ahead() and site.is_clear(face.corners()):
            space.take(area, spot)
            board, ink, _ = (WHITE, INK, INK) if kind in CODES else sign_colours(site.context)
            site.stage.fill(face, site.light.colour_on(face, board))
            site.ornament(face, kind, ink)

    def _places(self, vertical: bool, heights: list[float], min_chars: float, max_oversize: float) -> Iterator[Place]:
        """In a random order, with those first where text of these heights has a usual size."""
        height, thickness = heights[0], heights[0] + ROW_PITCH * sum(heights[1:])
        ranked = []
        for index, (kind, _, space) in enumerate(mounts := self._for_columns if vertical else self._for_rows):
            size = height / space.metre / kind.text_height
            if size <= max_oversize and kind.rows[0] <= len(heights) <= kind.rows[1]:
                weight = kind.weight * (math.exp(-2 * math.log2(size) ** 2) + RAREST)
                ranked.append((self._rng.expovariate(weight), index))

        for _, index in sorted(ranked):
            kind, identity, space = mounts[index]
            along, across = (min_chars + 2 * kind.margins[0]) * height, thickness + 2 * kind.margins[1] * height
            width, depth = (across / space.narrowing, along / space.narrowing) if vertical else (along, across)
            areas = [
                each for each in space.areas(kind.mount) if each[2] - each[0] > width and each[3] - each[1] > depth
            ]
            if areas:
                yield Place(kind, identity, space, max(areas, key=lambda area: area[2 + vertical] - area[vertical]))
