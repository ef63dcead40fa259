"""Which signs of a photograph lie bare on its surfaces, and which get a board.

Most lie on even patches. Small print that finds none is gathered on boards, which may hang on clutter.
"""

from ...layout import Plan, sampling
from ...layout.free_space import Where
from ...layout.signs import Sign
from ..context import SceneContext
from ..scatter import SignPlacer, SignWriter
from ..scatter.placer import NO_SPACE
from ..scatter.writer import MAX_LENGTH, Group, LineSpec, Wording
from .close_ups import enlarged, spread_out
from .identity import Identity, notice
from .signboard import Signboard

EVEN_WALL, EVEN, WALL = Where(even=True, upright=True), Where(even=True), Where(upright=True)
LENS = Where(across_edges=True)
NOTICE_SHARE = 0.5  # of small signs with several lines
ROW_PITCH = 1.4  # times its height, with its leading
MIN_CHARS = 2.5  # a place holds at least so many in a line
BOARD_MARGINS = 0.5  # across its lines, times the height of its text
MAX_BARE_ON_CLUTTER = 3  # signs
MAX_SIGNS_BESIDE_A_PLATE = 3  # a picture with so few is taken from close by, and its board is the largest sign
ON_BOARDS = "signs on boards (in photographs)"
MAX_BOARD_ROWS = 7
MAX_BOARD_THICKNESS = 0.42  # of the picture's side; a larger board would hide the scene


class SurfaceSigns:
    def __init__(
        self, context: SceneContext, writer: SignWriter, placer: SignPlacer, plan: Plan, spread: float
    ) -> None:
        self._context, self._writer, self._placer, self._plan, self._spread = context, writer, placer, plan, spread
        self._median = sampling.median_height(context.layout.height)
        self._bare = self._on_clutter = self._boarded = 0
        self._rounding = context.rng.random()

    def place_all(self, specs: list[LineSpec], close_up: bool) -> None:
        """Place what fits, the largest first. `layout.boards` of the signs that are placed get a board."""
        for spec in (spec for spec in specs if spec.watermark):
            if self._place([spec], [LENS]) is None:
                self._context.skipped[NO_SPACE] += 1
        waiting = self._writer.groups([spec for spec in specs if not spec.watermark])
        unplaced: list[LineSpec] = []
        is_plate = len(waiting) <= MAX_SIGNS_BESIDE_A_PLATE + 1 and self._boards_due(len(waiting))
        if is_plate and self._place_on_board(waiting[0], close_up):
            del waiting[0]
        while len(waiting) > self._boards_due(len(waiting)):
            group = waiting.pop(0)
            if self._place_bare(group, enlarge=close_up and not self._bare + self._boarded):
                continue
            if len(group) > 1 and group[0].height > self._median:
                waiting = sorted([*waiting, group[:1], group[1:]], reverse=True)
            else:
                unplaced += group

        self._context.rng.shuffle(unplaced)  # so that a board has no liking for any height
        waiting = _gathered(waiting, unplaced, self._context)
        while waiting:
            group = waiting.pop(0)
            if self._boards_due(1) and self._place_on_board(group):
                continue
            if len(group) > 1:
                waiting[:0] = group[len(group) // 2 :], group[: len(group) // 2]
            elif self._context.layout.boards == 1 or not self._place_bare(group):
                self._context.skipped[NO_SPACE] += 1

    def sign(self, group: Group, enlarge: bool = False) -> Sign:
        context = self._context
        sign = self._writer.sign(group, self._wording(group))
        heading = enlarged(context, sign.rows[0]) if enlarge and not sign.vertical else sign.rows[0]
        if context.rng.random() < self._spread:
            heading = spread_out(context, heading, MAX_LENGTH * context.size[sign.vertical])
        return sign._replace(rows=[heading, *sign.rows[1:]])

    def _boards_due(self, signs_to_come: int) -> int:
        signs = self._bare + self._boarded + signs_to_come
        return max(0, int(self._context.layout.boards * signs + self._rounding) - self._boarded)

    def _place_bare(self, group: Group, enlarge: bool = False) -> bool:
        """Only a heading may lie on clutter, where small print would be lost."""
        is_heading = group[0].height > self._median or not self._plan.lines
        on_clutter = [WALL] if is_heading and self._on_clutter < MAX_BARE_ON_CLUTTER else []
        on_floors = [EVEN] if self._placer.free_space.has_floors else []
        where = self._place(group, [EVEN_WALL, *on_floors, *on_clutter], enlarge=enlarge)
        if where is not None:
            self._bare, self._on_clutter = self._bare + 1, self._on_clutter + (where is WALL)
            self._plan.count(ON_BOARDS, False)
        return where is not None

    def _place_on_board(self, group: Group, enlarge: bool = False) -> bool:
        if self._place(group, [WALL], Signboard(self._context), enlarge) is None:
            return False
        self._boarded += 1
        self._plan.count(ON_BOARDS, True)
        return True

    def _place(
        self, group: Group, wheres: list[Where], board: Signboard | None = None, enlarge: bool = False
    ) -> Where | None:
        """The first of `wheres` that takes it. Its text is not written until one of them may have the space."""
        sign, height, vertical = None, group[0].height, group[0].direction == "vertical"
        margins = BOARD_MARGINS * height if board else 0
        thickness, length = _thickness(group) + margins, MIN_CHARS * height + 2 * margins
        for where in wheres:
            if len(starts := self._placer.free_space.starts(where, thickness, length, vertical)):
                sign = sign or self.sign(group, enlarge)
                if self._placer.place(sign, where, starts, board):
                    return where
        return None

    def _wording(self, group: Group) -> Wording:
        """Large signs name a shop, and small ones of several lines may be notices."""
        if group[0].watermark:
            return Wording()
        if group[0].height > self._median:
            return Identity(self._context).name
        is_notice = len(group) > 1 and self._context.rng.random() < NOTICE_SHARE
        return notice(self._context, len(group)) if is_notice else Wording()


def _gathered(groups: list[Group], unplaced: list[LineSpec], context: SceneContext) -> list[Group]:
    """Signs for boards, those with most lines first. As far as `layout.blocks` allows, these lines join them."""
    for spec in unplaced:
        max_thickness = MAX_BOARD_THICKNESS * context.size[spec.direction != "vertical"]
        for group in groups if context.layout.blocks and spec.direction != "curved" else ():
            has_space = len(group) < MAX_BOARD_ROWS and _thickness([*group, spec]) < max_thickness
            if has_space and group[0].direction == spec.direction:
                group.append(spec)
                break
        else:
            groups.append([spec])
    return sorted((sorted(group, reverse=True) for group in groups), key=len, reverse=True)


def _thickness(group: Group) -> float:
    return ROW_PITCH * sum(spec.height for spec in group) - (ROW_PITCH - 1) * group[0].height
