"""Names that cover much of the picture: seen from close by, or with their characters far apart."""

from random import Random

from ...layout import sampling
from ...layout.signs import Row
from ..context import SceneContext

CLOSE_UP_ROLL = (0.15, 0.7)  # radians
CHOSEN_AMONG = 3  # times as many pictures
CLOSE_UP_LENGTH = (0.62, 0.85)  # of the picture's width, that the name covers
SPREAD = (1.0, 3.0)  # em between characters
MAX_SPREAD_CHARS = 5


def is_close_up(rng: Random, closeness: float, share: float) -> bool:
    """They are among the nearer pictures, but not only the very nearest, whose lines have few characters."""
    among = min(1.0, CHOSEN_AMONG * share)
    return rng.random() * among < share and 1 - closeness <= among


def enlarged(context: SceneContext, row: Row) -> Row:
    """More than half as long as the picture is wide, unless `layout.height` ends before that."""
    filling = context.rng.uniform(*CLOSE_UP_LENGTH) * context.size[0] * row.height / row.span[0]
    return row._replace(height=max(row.height, min(filling, sampling.max_height(context.layout.height))))


def spread_out(context: SceneContext, row: Row, length: float) -> Row:
    """A short Chinese name with its characters far apart, as far as `length` pixels allow."""
    line, gaps = row.line, len(row.line.text) - 1
    if line.arc or line.text.isascii() or not 0 < gaps < MAX_SPREAD_CHARS:
        return row
    spare = (length / row.px_per_em - line.length) / gaps / max(1.0, line.lettering.width)
    added = min(context.rng.uniform(*SPREAD), spare)
    if added <= 0:
        return row
    lettering = line.lettering._replace(spacing=line.lettering.spacing + added)
    return row._replace(line=context.typesetter.again(line, line.text, lettering))
