"""The look that all sections of one form share."""

from dataclasses import dataclass
from typing import Self

from ...colour import BLACK, Colour
from ...glyphs import Style
from ...layout.font import Font
from ...layout.paragraph import Align
from ...layout.table import TableStyle
from ...randomness import weighted
from ..pages import pick_font
from .sheet import Sheet
from .tables import PADDING_EM, tinted

RULED_SHARE = 0.75
VALUE_STYLES: dict[Style, float] = {"song": 35, "sans": 25, "kai": 25, "fangsong": 8, "script": 7}
VALUE_COLOURS: dict[Colour, float] = {BLACK: 8, (20, 40, 140): 2}
VALUE_SCALES = (1, 1, 0.9, 1.1)  # of the body's size
LOOSE_VALUES_SHARE = 0.5
FIELD_WIDTH_EM = (11, 16)  # a caption and its value
MAX_FIELDS_PER_ROW = 4
ROW_EM = (1.7, 3.0)
RULED_GAPS_EM = (0, 0, 0, 1)  # between sections
UNDERLINED_GAP_EM = 0.5
HEADINGS = {"none": 3, "plain": 3, "tinted": 3, "dark": 1.5, "side": 3}  # "side" runs down the section's left
TINTED_CAPTIONS_SHARE = 0.2
CAPTION_ALIGNS: dict[Align, float] = {"centre": 5, "spread": 3, "left": 2}
HEAVY_FRAME_SHARE = 0.35


@dataclass(frozen=True)
class FormStyle:
    ruled: bool  # values are in cells; else they are underlined
    value_font: Font
    loose_values: bool  # filled in after the form was printed, so that they lie anywhere in their cells
    caption_font: Font
    fields_per_row: int  # at most
    table: TableStyle
    section_gap: float  # px
    heading: str  # of a ruled section: one of HEADINGS
    tint: Colour
    tinted_captions: bool
    caption_align: Align
    value_align: Align
    heavy_frame: bool

    @classmethod
    def sample(cls, sheet: Sheet, width: float) -> Self:
        rng, em = sheet.rng, sheet.em
        ruled = rng.random() < RULED_SHARE
        return cls(
            ruled=ruled,
            value_font=_value_font(sheet),
            loose_values=rng.random() < LOOSE_VALUES_SHARE,
            caption_font=rng.choice([sheet.body, sheet.body, sheet.heading]),
            fields_per_row=max(1, min(MAX_FIELDS_PER_ROW, round(width / em / rng.uniform(*FIELD_WIDTH_EM)))),
            table=TableStyle(em * rng.uniform(*ROW_EM), PADDING_EM * em, "grid", BLACK, sheet.rule_px),
            section_gap=em * (rng.choice(RULED_GAPS_EM) if ruled else UNDERLINED_GAP_EM),
            heading=weighted(rng, HEADINGS),
            tint=tinted(sheet),
            tinted_captions=rng.random() < TINTED_CAPTIONS_SHARE,
            caption_align=weighted(rng, CAPTION_ALIGNS),
            value_align=rng.choice(["left", "centre"]),
            heavy_frame=rng.random() < HEAVY_FRAME_SHARE,
        )

    @property
    def caption_fill(self) -> Colour | None:
        return self.tint if self.tinted_captions else None


def _value_font(sheet: Sheet) -> Font:
    style = weighted(sheet.rng, VALUE_STYLES)
    latin: list[Style] = ["sans"] if style == "script" else []  # a brush's digits are too small to read
    font = pick_font(sheet.context, sheet.em, style, latin=latin)
    return font.coloured(weighted(sheet.rng, VALUE_COLOURS)).scaled(sheet.rng.choice(VALUE_SCALES))
