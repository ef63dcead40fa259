"""Born-digital adverts: a product on a soft background or a photograph, with copy, stickers and watermarks."""

import math
from random import Random

from ...geometry import Size
from ...layout import Plan, sampling
from ...layout.box import Box
from ...settings import Settings, Share
from ..context import SceneContext
from . import backdrops, slots
from .backdrops import Backdrop
from .composition import compose
from .copy import Copy
from .decorations import decorate
from .display import Display
from .page import Page
from .small_print import add_small_print
from .theme import Theme
from .watermarks import add_faint_watermark, add_watermarks
from .writer import Writer

SCALE = (0.45, 1.1, 0.95)  # of a picture whose size varies: the least, the most and the commonest
ASPECTS = (1, 1, 1, 3 / 4, 2 / 3, 4 / 3, 3 / 2, 2)  # times that of the recipe's size
MEAN_SCALE = 0.73  # of the sides of such pictures
SNAPSHOT_SHRINK = 0.15
MIN_SIDE = 16
MIN_SIDE_FOR_PRODUCTS = 160
ILLEGIBLE_SPREAD = (0.4, 1.6)  # some pictures have more of them than others
MAX_ILLEGIBLE_A_LINE = 20  # regions for each labelled line, whatever their share
TILT_BOOST = 1.9  # products and watermarks are tilted this much more often than `layout` says, and copy less often


class Advert(Settings):
    sizes: Share = 0.0  # of pictures that have another size and shape than the recipe's
    products: Share = 0.75  # of pictures with products that are built in code
    snapshots: Share = 0.0  # of those, that look like a seller's own photograph, with little copy beside the products
    photographs: Share = 0.35  # of the pictures with products, in front of a photograph
    artwork: Share = 0.4  # of the other products, that have a photograph printed on them
    inset: Share = 0.4  # of pictures with no products: the photograph is framed on a page
    huge: Share = 0.0  # of pictures whose headline is as large as fits
    sideways: Share = 0.0  # of Latin lines, that lie on their side
    tiled: Share = 0.15  # of pictures with watermarks, in which one is repeated all over
    illegible: Share = 0.0  # of regions, too small or too faint to read

    def plan(self, context: SceneContext) -> Plan | None:
        rng, scene_rng = context.rng, context.background_rng
        size = _other_size(scene_rng, context.size) if scene_rng.random() < self.sizes else context.size
        has_products = scene_rng.random() < self.products and context.vary and min(size) >= MIN_SIDE_FOR_PRODUCTS
        snapshot = scene_rng.random() < self.snapshots and has_products
        theme, composition = Theme.sample(context, snapshot), compose(scene_rng, size, snapshot)
        backdrop = self._backdrop(context, size, theme, composition.stage, has_products, snapshot)
        page = Page(context, backdrop.plan, theme, backdrop.excluded)
        if backdrop.subject:
            page.clear.take(backdrop.subject)
        stage = composition.stage if has_products and not backdrop.excluded else None
        display = Display(page, stage, backdrop.artwork, snapshot)

        wanted = self._slots(context, size, snapshot)
        watermarks = [slot for slot in wanted if slot.watermark]
        groups = slots.grouped(context, display.take_print([slot for slot in wanted if not slot.watermark]))
        boost, copy_boost = _tilt_boosts(context, display.signs + len(watermarks), len(groups))

        writer = Writer(context, theme)
        display.paint(writer, sampling.sample_tilt(rng, context.layout, False, boost))
        Copy(page, writer, composition).place_all(groups, copy_boost, huge=rng.random() < self.huge and not snapshot)
        decorate(page, display.panels)
        add_watermarks(page, writer, watermarks, boost, tiled=rng.random() < self.tiled)
        if count := self._illegible_count(rng, page.plan):
            add_small_print(page, display.panels, count - add_faint_watermark(page))
        page.plan.sort_blocks()
        return page.plan if page.plan.lines or not wanted else None

    def _slots(self, context: SceneContext, size: Size, snapshot: bool) -> list[slots.Slot]:
        """Snapshots have more Latin and smaller headings than posters; over both, the recipe's shares are met."""
        snapshots, latin = self.products * self.snapshots * context.vary, context.layout.latin
        lean = snapshot - snapshots if snapshots else 0.0  # its mean is 0
        scale = math.sqrt(math.prod(size) / math.prod(context.size)) / (1 - self.sizes * (1 - MEAN_SCALE))
        return slots.sample_slots(
            context, self.sideways, latin + lean * latin * (1 - latin), scale * (1 - lean * SNAPSHOT_SHRINK)
        )

    def _backdrop(
        self, context: SceneContext, size: Size, theme: Theme, stage: Box, has_products: bool, snapshot: bool
    ) -> Backdrop:
        rng = context.background_rng
        behind, printed, inset = (rng.random() < share for share in (self.photographs, self.artwork, self.inset))
        if context.own_backgrounds or not context.vary or min(size) < MIN_SIDE_FOR_PRODUCTS:
            return backdrops.photograph(context, size, theme, has_products)
        if has_products and not behind:
            return backdrops.studio(context, size, theme, printed, snapshot)
        if inset and not has_products:
            return backdrops.inset(context, size, theme, stage)
        return backdrops.photograph(context, size, theme, has_products)

    def _illegible_count(self, rng: Random, plan: Plan) -> int:
        """How many more regions make up the share, beside the lines that have a label."""
        labelled = sum(placed.labelled for placed in plan.lines)
        odds = self.illegible / max(1 - self.illegible, 1 / MAX_ILLEGIBLE_A_LINE)
        return max(
            0, int(labelled * odds * rng.uniform(*ILLEGIBLE_SPREAD) + rng.random()) - (len(plan.lines) - labelled)
        )


def _other_size(rng: Random, size: Size) -> Size:
    scale, aspect = rng.triangular(*SCALE), rng.choice(ASPECTS)
    width, height = size[0] * scale * min(1, math.sqrt(aspect)), size[1] * scale * min(1, math.sqrt(aspect)) / aspect
    return max(MIN_SIDE, round(width)), max(MIN_SIDE, round(height))


def _tilt_boosts(context: SceneContext, things: int, blocks: int) -> tuple[float, float]:
    """Factors on the shares of tilted signs, for products and watermarks and for blocks of copy. Their mean is 1."""
    share = context.layout.tilted + context.layout.extreme
    if not (things and blocks and share):
        return 1.0, 1.0
    boost = max(1.0, min(TILT_BOOST, 1 / share, (things + blocks) / things))
    return boost, (things + blocks - things * boost) / blocks
