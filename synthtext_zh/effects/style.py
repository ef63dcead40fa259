"""A line's style: the layers of paint that text effects add to and change."""

import math
from dataclasses import dataclass, field
from random import Random
from typing import Protocol

from ..colour import Colour, Palette, saturation
from ..layout import Placed, legibility
from .backdrop import Backdrop

PIXEL_BLUR = 0.45  # sigma, in pixels, of the blur that comes of having pixels at all
USUAL_BLUR = 0.5  # sigma that every line is painted to bear
STROKE_PER_BLUR = 2.2  # a stroke of this many sigmas keeps 0.7 of its contrast
BLURRED_CONTRAST = 0.8  # of `paint.contrast`, that the camera's blur must leave
CLUTTER_WEIGHT = 0.8  # grey levels of contrast that each level of clutter calls for
BLURRED_CLUTTER = 14  # grey levels; blurred strokes look like such clutter, so less blur is borne on it
CALM = 8  # grey levels of clutter, under which a fine edge is enough to see letters by
BLUR_PER_EDGE = 0.45  # the sigma that an outline or a like edge bears, over its width


@dataclass(slots=True)
class Layer:
    """One coat of paint in the shape of a line's glyphs."""

    colour: Colour
    opacity: float = 1.0
    grow: float = 0.0  # em added all round the glyphs
    hollow: bool = False  # leaves the glyphs themselves bare
    shift: tuple[int, int] = (0, 0)  # pixels
    swept: bool = False  # covers all the way to `shift`, as the side of a solid letter does
    blur: int = 0  # radius in pixels
    fade_to: Colour | None = None  # the colour at the bottom of a gradient
    bands: tuple[float, ...] = ()  # makes it a gradient from left to right, through these shares of `fade_to`
    accent: Colour | None = None  # the colour of emphasised characters
    shading: float = 0.0  # how far the surface's own light and dark show through
    poisson: bool = False  # Poisson blended, not alpha blended


@dataclass(slots=True)
class Style:
    """Layers are painted in this order: `under`, `outline`, `fill`, `over`. Labels hold the outline and the fill.

    An effect need not keep the text legible: afterwards the fill is given the contrast that it lacks.
    """

    placed: Placed
    surface: Colour  # the mean colour under the line
    backdrop: Backdrop  # what the fill is seen against: the surface, or an outline
    palette: Palette
    light_angle: float  # the way that shadows fall
    min_contrast: float  # grey levels, for a broad stroke on a calm backdrop
    stroke_px: float  # the width of what makes the text visible
    fill: Layer
    outline: Layer | None = None
    under: list[Layer] = field(default_factory=list)
    over: list[Layer] = field(default_factory=list)
    blur: float = 0.0  # sigma of the line's own blur, in pixels
    max_blur: float = math.inf  # set by an effect whose fine edges a stronger blur of the picture would wipe out
    hue_weight: float = 0.0  # how much a difference of hue counts towards contrast
    edge_contrast: float | None = None  # set by an effect that makes the text visible by other means than its fill

    @property
    def height(self) -> float:
        """Pixels per em."""
        return self.placed.size_px

    @property
    def layers(self) -> list[Layer]:
        return [*self.under, *self.ink_layers, *self.over]

    @property
    def ink_layers(self) -> list[Layer]:
        return [self.outline, self.fill] if self.outline else [self.fill]

    @property
    def grow(self) -> float:
        """How far the ink reaches beyond the glyphs, in em."""
        return max(self.fill.grow, self.outline.grow) if self.outline else self.fill.grow

    @property
    def see_through(self) -> bool:
        """Whether a layer under the fill would show through it."""
        return self.fill.opacity < 1 or self.fill.hollow or self.fill.poisson

    @property
    def contrast(self) -> float:
        if self.edge_contrast is not None:
            return self.edge_contrast
        return self.fill.opacity * self.backdrop.contrast(self.fill.colour, self.hue_weight)

    @property
    def blur_by_size(self) -> float:
        """The sigma of the strongest blur that text of this size bears on this backdrop."""
        line = self.placed.line
        on_calm = legibility.max_blur(line.text, self.height, line.lettering.face)
        return on_calm / math.hypot(1, self.backdrop.clutter / BLURRED_CLUTTER)

    @property
    def bearable_blur(self) -> float:
        """The sigma of the strongest blur of the picture that leaves this line legible, by its size and its strokes."""
        to_keep = BLURRED_CONTRAST * self.min_contrast / min(1.0, self.placed.contrast)
        surplus = (self.contrast - CLUTTER_WEIGHT * self.backdrop.clutter) / to_keep
        by_stroke = self.stroke_px / STROKE_PER_BLUR * math.sqrt(max(0.0, surplus**2 - 1))
        variance = min(self.blur_by_size**2, by_stroke**2 - PIXEL_BLUR**2, self.max_blur**2)
        return math.sqrt(max(0.0, variance - self.blur**2))

    @property
    def bearable_scale(self) -> float:
        """The picture may shrink to this, and the line stays legible."""
        line = self.placed.line
        return min(1.0, legibility.min_em(line.text, line.lettering.face) / self.height)

    @property
    def bearable_gain(self) -> float:
        """The share to which its contrast may fall."""
        return self.needed_contrast() / max(self.contrast, 1.0)

    def needed_contrast(self, stroke_px: float | None = None) -> float:
        """More than `min_contrast` on clutter, and for strokes that are thin beside the blur."""
        blur = math.hypot(PIXEL_BLUR, USUAL_BLUR, self.blur)
        thinness = math.hypot(1, STROKE_PER_BLUR * blur / (stroke_px or self.stroke_px))
        return (self.min_contrast + CLUTTER_WEIGHT * self.backdrop.clutter) * thinness

    def shadow_shift(self, em: float) -> tuple[int, int]:
        """The whole pixels by which a shadow of this length falls; never (0, 0)."""
        distance = max(em * self.height, 1.0)
        return round(distance * math.cos(self.light_angle)), round(distance * math.sin(self.light_angle))

    def vivid_colour(self, rng: Random) -> Colour:
        """The more colourful of two text colours from the palette."""
        return max(self.palette.pick(rng).text, self.palette.pick(rng).text, key=saturation)


class TextEffect(Protocol):
    def apply(self, style: Style, rng: Random) -> None:
        """Change the style of one line. The lines of a block are given generators in the same state."""
