"""The lines that an advert is to have, before they have text or a place. The recipe's shares are met here."""

import math
from dataclasses import dataclass

from ...layout import sampling
from ...layout.sampling import Direction
from ..context import SceneContext

LATIN_SPREAD = 0.75  # Latin goes to the smallest lines, give or take this much in the logarithm of their height
WATERMARK_HEIGHT = 1.25  # watermarks go to the lines that are about this many times the median height
MIN_WATERMARK_HEIGHT = {True: 13, False: 19}  # px, for Latin and for hanzi: faint strokes must be wide to be seen
WATERMARK_SPREAD = 0.3
MIN_REQUIRED_HEIGHT = 20  # px, where there is space: `coverage` is for rare characters, which have many strokes
MAX_ROWS = 4
MAX_JOINING_HEIGHT = 2.2  # times the median: a higher line starts a block
LIKE_HEIGHTS = 1.5  # rows of a block that differ by less than this factor get one height


@dataclass(slots=True)
class Slot:
    height: float  # px
    direction: Direction
    latin: bool = False
    sideways: bool = False
    watermark: bool = False
    has_twin: bool = False  # another row of its block has the same height
    text: str = ""  # of a line that the sample must hold


def sample_slots(context: SceneContext, sideways: float, latin: float, scale: float) -> list[Slot]:
    """The required lines, and then the others from the highest down.

    `latin` is their share with no hanzi, and `scale` is a factor on what a height has above the median.
    """
    rng, layout = context.rng, context.layout
    median = sampling.median_height(layout.height)
    slots = []
    for _ in range(rng.randint(*layout.lines)):
        height = sampling.sample_height(rng, layout.height)
        height = min(height, median) + scale * max(0, height - median)
        slots.append(Slot(height, sampling.sample_direction(rng, layout)))
    level = [slot for slot in slots if slot.direction != "vertical"]
    level.sort(key=lambda slot: math.log(slot.height) + rng.gauss(0, LATIN_SPREAD))
    for slot in level[: sum(rng.random() * (1 - layout.vertical) < latin for _ in level)]:
        slot.latin = True
        slot.sideways = slot.direction == "horizontal" and rng.random() < sideways

    def oddness(slot: Slot) -> float:
        unusual = slot.direction != "horizontal" or slot.sideways
        return unusual + abs(math.log(slot.height / WATERMARK_HEIGHT / median) + rng.gauss(0, WATERMARK_SPREAD))

    for slot in sorted(slots, key=oddness)[: sum(rng.random() < layout.watermarks for _ in slots)]:
        slot.watermark, slot.height = True, max(slot.height, MIN_WATERMARK_HEIGHT[slot.latin])
    height = max(median, MIN_REQUIRED_HEIGHT)
    required = [Slot(height, sampling.sample_direction(rng, layout), text=text) for text in context.required]
    return required + sorted(slots, key=lambda slot: -slot.height)


def grouped(context: SceneContext, slots: list[Slot]) -> list[list[Slot]]:
    """Blocks, each with its highest line first."""
    rng, layout = context.rng, context.layout
    highest = MAX_JOINING_HEIGHT * sampling.median_height(layout.height)
    groups: list[list[Slot]] = []
    for slot in slots:
        joinable = [group for group in groups if _may_join(group, slot)] if slot.height < highest else []
        if joinable and rng.random() < layout.blocks:
            rng.choice(joinable).append(slot)
        else:
            groups.append([slot])
    for group in groups:
        even_out(group)
    return groups


def even_out(rows: list[Slot]) -> None:
    """Give neighbours of nearly one height the same height, as a designer would. The rows come highest first."""
    while rows:
        alike = [slot for slot in rows if slot.height * LIKE_HEIGHTS > rows[0].height]
        height = math.prod(slot.height for slot in alike) ** (1 / len(alike))
        for slot in alike:
            slot.height, slot.has_twin = height, len(alike) > 1
        rows = rows[len(alike) :]


def _may_join(group: list[Slot], slot: Slot) -> bool:
    first = group[0]
    same_way = (first.direction, first.sideways) == (slot.direction, slot.sideways)
    return same_way and slot.direction != "curved" and len(group) < MAX_ROWS and not (first.text or slot.text)
