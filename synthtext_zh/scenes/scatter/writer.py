"""What there is to write in one sample: signs whose text is typeset, but not yet placed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import geometric_mean
from typing import NamedTuple

from ...glyphs import Face, Style
from ...layout import TypesetLine, sampling
from ...layout.sampling import Direction
from ...layout.signs import Arrangement, Row, Sign
from ...layout.typesetter import ANY_WEIGHT
from ...randomness import weighted
from ...text import Role
from ..context import USUAL_MAX_CHARS, SceneContext
from .heights import crowding, line_heights
from .placer import NO_SPACE

HEADING_ROLES: dict[Role, float] = {"title": 14, "tag": 2, "price": 1, "detail": 1}
SMALL_PRINT_ROLES: dict[Role, float] = {"detail": 11, "title": 4, "price": 1, "tag": 1}
COLUMN_ROLES: dict[Role, float] = {"title": 3, "detail": 1}  # for vertical and curved lines

# Heights here are times the median of `layout.height`.
MAX_JOINING_HEIGHT = 1.3  # a higher line is a heading, and a sign has only one
LARGE_HEADING = 2.2  # more lines under a higher heading would make a sign that hides the scene
MAX_ROWS, MAX_ROWS_UNDER_LARGE = 4, 2
PARAGRAPH_SHARE = 0.6  # of signs with three rows or more: those under the heading have one height
SAME_FACE = 0.4  # share of rows that are in the face of the row before, although their heights differ

FEW_LINES = 5  # so many are always tried
MAX_CROWDING = 0.24
MAX_LENGTH = 0.85  # of the picture's side
CHARS_AN_EM = {False: 0.92, True: 1.3}  # in a Chinese line and in a Latin one, with the usual spacing
SHORT_ROW_CHARS = 12  # a user's row that is no longer than this is never cut; it may shrink instead
SHRINK = 0.85  # any row may shrink to this share of its height before it is cut
HEADROOM = 1.08  # over the least legible height, which perspective may take away
MIN_WATERMARK_HEIGHT = 1.8  # times `layout.min_height`
REQUIRED_HEIGHT = (1.3, 3.0)  # times the least legible height


class LineSpec(NamedTuple):
    """A line as the `layout` table asks for it, before it has any text."""

    height: float  # px
    direction: Direction
    latin: bool  # it has no hanzi
    watermark: bool


Group = list[LineSpec]  # the lines of one sign: all of one direction, the highest first


@dataclass
class Wording:
    """What a sign says, and in which kind of face. Rows use up the texts in order, and then take any text."""

    chinese: Iterator[str] = field(default_factory=lambda: iter(()))
    latin: Iterator[str] = field(default_factory=lambda: iter(()))
    face: Face | None = None
    styles: Sequence[Style] = ()
    weights: tuple[int, int] = ANY_WEIGHT

    def take(self, latin: bool) -> str:
        return next(self.latin if latin else self.chinese, "")


class SignWriter:
    def __init__(self, context: SceneContext) -> None:
        self._context, self._layout, self._rng = context, context.layout, context.rng
        self._median = sampling.median_height(context.layout.height)

    def required_signs(self) -> list[Sign]:
        """One for each line that the sample must hold."""
        context, rng, signs = self._context, self._rng, []
        while context.required:
            direction = sampling.sample_direction(rng, self._layout)
            height = min(self._median, self._layout.min_height * rng.uniform(*REQUIRED_HEIGHT))
            line = self._typeset(context.required.pop(0), max(height, self._layout.height[0]), direction, Wording())
            least = HEADROOM * sampling.min_height(line, self._layout)
            row = Row(line, max(height, self._layout.height[0], least), least, may_cut=False)
            signs.append(Sign([row], Arrangement.sample(rng)))
        return signs

    def specs(self, closeness: float) -> list[LineSpec]:
        """The lines of one picture, the highest first; see `line_heights`.

        Each line is sampled before any are grouped, so that the shares are of lines.
        """
        rng, layout, specs = self._rng, self._layout, []
        for height in line_heights(rng, layout, self._context.size, closeness):
            direction = sampling.sample_direction(rng, layout)
            if watermark := rng.random() < layout.watermarks:
                height = max(height, min(self._median, MIN_WATERMARK_HEIGHT * layout.min_height))
            latin = direction != "vertical" and self._context.wants_latin()
            specs.append(LineSpec(height, direction, latin, watermark))
        return sorted(self._thinned(specs), reverse=True)

    def _thinned(self, specs: list[LineSpec]) -> list[LineSpec]:
        """Where far too many are asked for, chance says which are skipped. Else the shape of the space would."""
        while len(specs) > FEW_LINES and crowding([spec.height for spec in specs], self._context.size) > MAX_CROWDING:
            specs.pop(self._rng.randrange(len(specs)))
            self._context.skipped[NO_SPACE] += 1
        return specs

    def groups(self, specs: list[LineSpec]) -> list[Group]:
        groups: list[Group] = []
        for spec in specs:
            joinable = [group for group in groups if self._may_join(group, spec)]
            if joinable and self._rng.random() < self._layout.blocks:
                self._rng.choice(joinable).append(spec)
            else:
                groups.append([spec])
        return groups

    def sign(self, group: Group, wording: Wording, max_length: float | None = None) -> Sign:
        rng, (heading, *others) = self._rng, group
        if len(others) > 1 and rng.random() < PARAGRAPH_SHARE:
            height = geometric_mean(spec.height for spec in others)
            others = [spec._replace(height=height) for spec in others]
        rows = [self.row(heading, wording, max_length)]
        for spec in others:
            if rows[-1].height == spec.height or rng.random() < SAME_FACE:
                wording.face = rows[-1].line.lettering.face
            rows.append(self.row(spec, wording, max_length))
        tilt = sampling.sample_tilt(rng, self._layout, heading.direction == "vertical")
        return Sign(rows, Arrangement.sample(rng), tilt, heading.watermark)

    def row(self, spec: LineSpec, wording: Wording, max_length: float | None = None) -> Row:
        """`max_length` is the pixels that there are for it, if fewer than the picture's side."""
        context, layout, height = self._context, self._layout, spec.height
        side = context.size[spec.direction == "vertical"]
        fitting = (max_length or MAX_LENGTH * side) / max(height, layout.min_height) * CHARS_AN_EM[spec.latin]
        text = wording.take(spec.latin)
        # Cutting it now is quicker than setting it twice.
        text = context.mixer.shorten(text, min(max(int(fitting), 1), layout.longest))
        text = text or self._any_text(spec, fitting)
        line = self._typeset(text, height, spec.direction, wording)

        least = HEADROOM * sampling.min_height(line, layout)
        height = max(height, least)
        lowest = max(least, min(layout.height[0], SHRINK * height))
        is_short_row = context.mixer.has_own_text and len(line.text) <= SHORT_ROW_CHARS
        keep_whole = is_short_row and lowest * line.length / line.thickness < side
        return Row(line, height, lowest if keep_whole else max(least, SHRINK * height), may_cut=not keep_whole)

    def _may_join(self, group: Group, spec: LineSpec) -> bool:
        heading = group[0]
        if heading.watermark or spec.watermark or heading.direction != spec.direction or spec.direction == "curved":
            return False
        max_rows = MAX_ROWS if heading.height < LARGE_HEADING * self._median else MAX_ROWS_UNDER_LARGE
        return len(group) < max_rows and spec.height < MAX_JOINING_HEIGHT * self._median

    def _any_text(self, spec: LineSpec, fitting: float) -> str:
        """Of about `fitting` characters at most."""
        if self._context.mixer.has_own_text:
            max_chars = max(fitting, SHORT_ROW_CHARS)
        else:
            max_chars = min(fitting, self._rng.randint(*USUAL_MAX_CHARS))
        return self._context.next_text(self._role(spec), max(1, int(max_chars)))

    def _role(self, spec: LineSpec) -> Role:
        if spec.latin:
            return "latin"
        if spec.direction != "horizontal":
            return weighted(self._rng, COLUMN_ROLES)
        if spec.watermark:
            return "watermark"
        return weighted(self._rng, HEADING_ROLES if spec.height > self._median else SMALL_PRINT_ROLES)

    def _typeset(self, text: str, height: float, direction: Direction, wording: Wording) -> TypesetLine:
        line = self._context.typesetter.line(
            text,
            height,
            vertical=direction == "vertical",
            face=wording.face,
            styles=wording.styles,
            weights=wording.weights,
        )
        return sampling.on_arc(self._rng, line) if direction == "curved" else line
