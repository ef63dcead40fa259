"""The style of each line: a colour that stands out, the text effects, and then whatever contrast it still lacks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from ..colour import BLACK, WHITE, Colour, Palette
from ..colour.rgb import LUMA, luminance, with_luminance
from ..effects import Backdrop, Layer, Style, TextEffect
from ..effects.style import BLUR_PER_EDGE, CALM
from ..layout import Placed, Plan
from ..layout.legibility import min_em
from ..parts import Part
from ..randomness import Streams

CANDIDATES = 3  # palette colours that are tried for a line
SAME_COLOUR = 0.7  # share of lines that try the colour of the line before them in their block
WATERMARK_COLOURS = (WHITE, WHITE, WHITE, BLACK, (110.0,) * 3, (170.0,) * 3, None)  # None is the palette's
WATERMARK_OPACITY = 0.6  # where no colour stands out, and a halo is needed
OPACITY_SKEW = 3  # the higher, the nearer that a faint line stays to the least legible opacity
MAX_UNLABELLED_OPACITY = 0.3  # a watermark with no label may lie over other lines, which must stay legible
HUE_KEPT = 0.7

HALO_GROW = 0.04  # em
HALO_MIN_PX = 1.6  # its blur takes a pixel
HALO_BLUR = 0.04  # em
HALO_CONTRAST = 80  # grey levels: the edges under it are as strong as any, so a watermark needs this much too
SMALL_IN_HALO = 2.6  # times the least legible size; a smaller line needs a stronger halo
BUSY = 22  # grey levels of clutter, on which a line of any size needs it
STRONG_HALO_CONTRAST = 200
FINE_PRINT_PX = 13  # per em. Smaller strokes are lost in clutter, and a thin halo only thickens them.
FINE_PRINT_CONTRAST = 45  # grey levels: JPEG drops finer and fainter detail
FINE_PRINT_STEP = 60  # grey levels between a fine stroke and its background, in the picture
MIN_UNCLIPPED = 0.5  # of that step; see `_survive_jpeg`
CALM_PATCH_GROW = 0.25  # em: enough to close the gaps between the letters
HALO_SURPLUS = 1.6  # for what its blur takes from it


@dataclass(frozen=True)
class Stylist:
    effects: Sequence[Part[TextEffect]]
    palette: Palette
    min_contrast: float
    halo: bool

    def styles(self, plan: Plan, streams: Streams) -> list[Style]:
        """One for each line but the pasted. Where none can be made legible, its `placed` is no longer labelled."""
        rng, styles = streams("colours"), list[Style]()
        for placed in plan.lines:
            if placed.pasted:
                continue
            before = styles[-1] if styles and styles[-1].placed.block == placed.block else None
            styles.append(self._as_given(placed, plan) or self._coloured(placed, plan, before, rng))
        self._apply_effects([style for style in styles if not (style.placed.plain or _is_veil(style.placed))], streams)
        for style in styles:
            if not style.min_contrast or _is_veil(style.placed):
                continue
            if _is_fine_print(style):
                _survive_jpeg(style)
            needs_halo = not _give_contrast(style) or (_is_fine_print(style) and style.backdrop.clutter >= CALM)
            if needs_halo and not self.halo:
                style.placed = style.placed._replace(labelled=False)
            elif needs_halo and _is_fine_print(style):
                _add_calm_patch(style)
            elif needs_halo:
                _add_halo(style)
            plan.count("lines with a halo", needs_halo and self.halo)
        return styles

    def _as_given(self, placed: Placed, plan: Plan) -> Style | None:
        """Plain text that has a colour and no label need not be legible, so what lies under it is not looked at."""
        if placed.labelled or placed.faint or not (placed.plain and placed.colour):
            return None
        colour = placed.colour
        return Style(placed, colour, Backdrop.plain(colour), self.palette, plan.light_angle, 0.0, 1.0, Layer(colour))

    def _coloured(self, placed: Placed, plan: Plan, before: Style | None, rng: Random) -> Style:
        """A style with no effects. What lies under the line does not change how many values it takes from `rng`."""
        backdrop = Backdrop.under(placed, plan.image)
        stroke_px = placed.size_px * placed.line.lettering.stroke
        contrast = self.min_contrast * placed.contrast
        style = Style(
            placed, backdrop.colour, backdrop, self.palette, plan.light_angle, contrast, stroke_px, Layer(BLACK)
        )

        needed = style.needed_contrast()
        style.fill.colour = placed.colour or self._legible_colour(style, needed, before, rng)
        if placed.faint:
            faintest = needed / style.contrast if style.contrast > needed else WATERMARK_OPACITY
            style.fill.opacity = faintest + (1 - faintest) * rng.random() ** OPACITY_SKEW
        if _is_veil(placed):
            style.fill.opacity = min(faintest, MAX_UNLABELLED_OPACITY)
        if placed.line.emphasis:
            style.fill.accent = style.vivid_colour(rng)
        return style

    def _legible_colour(self, style: Style, needed: float, before: Style | None, rng: Random) -> Colour:
        """The first of a few likely colours that has the needed contrast, or else the likeliest."""
        candidates: list[Colour] = [self.palette.pick(rng, style.surface).text for _ in range(CANDIDATES)]
        same, watermark = rng.random(), rng.random()
        if style.placed.faint and (colour := WATERMARK_COLOURS[int(watermark * len(WATERMARK_COLOURS))]):
            candidates.insert(0, colour)
        elif before and same < SAME_COLOUR:
            candidates.insert(0, before.fill.colour)
        return next((colour for colour in candidates if style.backdrop.contrast(colour) >= needed), candidates[0])

    def _apply_effects(self, styles: list[Style], streams: Streams) -> None:
        """A block has an effect or has not. Every effect takes one value for each block, so none disturbs another."""
        rng = streams("text effects")
        blocks: dict[int, list[Style]] = {}
        for style in styles:
            blocks.setdefault(style.placed.block, []).append(style)
        for name, effect, share in self.effects:
            for block, members in blocks.items():
                if rng.random() < share:
                    for style in members:
                        effect.apply(style, streams(f"{name}/{block}"))


def _is_veil(placed: Placed) -> bool:
    """A watermark that is too faint to be labelled."""
    return placed.faint and not placed.labelled


def _give_contrast(style: Style) -> bool:
    """Make the fill lighter or darker, and then less translucent, until it is legible. False if nothing is enough."""
    if style.edge_contrast is not None:
        return True
    fill, backdrop, needed = style.fill, style.backdrop, style.needed_contrast()
    lighter = backdrop.is_lighter(fill.colour)
    if style.contrast < needed:
        in_grey = math.sqrt(needed**2 - min(needed, _hue_contrast(style)) ** 2)
        lighter = backdrop.side(fill.colour, needed)
        if backdrop.max_contrast(lighter) < needed:
            return False
        fill.opacity = max(fill.opacity, needed / backdrop.max_contrast(lighter))
        fill.colour = backdrop.strengthened(fill.colour, in_grey / fill.opacity, lighter)
        if style.hue_weight and style.contrast < needed:  # a lighter or darker colour has less hue
            fill.colour = backdrop.strengthened(fill.colour, needed / fill.opacity, lighter)
    _match_other_colours(style, needed, lighter)
    return True


def _hue_contrast(style: Style) -> float:
    """What the fill's hue adds to its contrast, less what it will lose when the fill is made lighter or darker."""
    if not style.hue_weight:
        return 0.0
    in_grey = style.fill.opacity * style.backdrop.contrast(style.fill.colour)
    return HUE_KEPT * math.sqrt(max(0.0, style.contrast**2 - in_grey**2))


def _is_fine_print(style: Style) -> bool:
    return style.placed.labelled and style.height < FINE_PRINT_PX


def _survive_jpeg(style: Style) -> None:
    """JPEG gives fine strokes the hue of their background, and keeps only their step in grey.

    On a pure colour most of a step one way is clipped: pure red can hardly get darker but in its red.
    """

    def unclipped(lighter: bool) -> float:
        rooms = (255 - channel if lighter else channel for channel in style.surface)
        return sum(weight * min(1.0, room / FINE_PRINT_STEP) for weight, room in zip(LUMA, rooms, strict=True))

    lighter = style.backdrop.is_lighter(style.fill.colour)
    if unclipped(lighter) < MIN_UNCLIPPED <= unclipped(not lighter):
        lighter = not lighter
        style.fill.colour = WHITE if lighter else BLACK
    style.min_contrast = max(style.min_contrast, FINE_PRINT_CONTRAST / max(MIN_UNCLIPPED, unclipped(lighter)))


def _add_calm_patch(style: Style) -> None:
    """The surface's own mean colour over the clutter behind the line, as much darker or lighter as the text needs."""
    style.fill.shading, style.fill.poisson, style.hue_weight = 0.0, False, 0.0
    style.backdrop = Backdrop.plain(style.surface)
    needed, grey = min(255.0, style.needed_contrast()), luminance(style.surface)
    lighter = style.backdrop.side(style.fill.colour, needed)
    patch = with_luminance(style.surface, min(grey, 255 - needed) if lighter else max(grey, needed))
    style.under.append(Layer(patch, grow=CALM_PATCH_GROW, blur=1))
    style.backdrop = Backdrop.plain(patch)
    if not _give_contrast(style):
        style.fill = Layer(WHITE if lighter else BLACK)


def _add_halo(style: Style) -> None:
    """Light letters in a dark haze, or the reverse, for a backdrop that runs from black to white."""
    fill, backdrop = style.fill, style.backdrop
    is_small = style.height < SMALL_IN_HALO * min_em(style.placed.line.text, style.placed.line.lettering.face)
    least = STRONG_HALO_CONTRAST if is_small or backdrop.clutter >= BUSY else HALO_CONTRAST
    needed = min(255.0, max(style.needed_contrast(), least))
    lighter = backdrop.is_lighter(fill.colour)
    fill.colour, fill.shading, fill.poisson = WHITE if lighter else BLACK, 0.0, False
    fill.opacity = max(fill.opacity, needed / 255)
    room = backdrop.max_contrast(lighter)
    opacity = min(1.0, HALO_SURPLUS * (needed / fill.opacity - room) / max(255 - room, 1))
    grow = style.grow + max(HALO_GROW, HALO_MIN_PX / style.height)
    style.under.append(Layer(BLACK if lighter else WHITE, opacity, grow, blur=max(1, round(HALO_BLUR * style.height))))
    style.max_blur = min(style.max_blur, BLUR_PER_EDGE * grow * style.height)
    nearest = 255 - needed / fill.opacity if lighter else needed / fill.opacity
    style.backdrop = replace(backdrop, grey=(0, nearest) if lighter else (nearest, 255))
    _match_other_colours(style, needed, lighter)


def _match_other_colours(style: Style, needed: float, lighter: bool) -> None:
    """The end of a gradient and the emphasised characters stand out as the fill does, and on the same side."""
    fill, backdrop = style.fill, style.backdrop
    if fill.fade_to:
        fill.fade_to = backdrop.strengthened(fill.fade_to, needed / fill.opacity, lighter)
    if fill.accent:
        fill.accent = backdrop.strengthened(fill.accent, needed / fill.opacity, lighter)
