"""The products of an advert, side by side, and the legible print on them."""

import numpy as np

from ...colour import mix
from ...geometry import project, rectangle, scale_shift
from ...layout import sampling
from ...layout.box import Box
from ...layout.legibility import MAX_SQUEEZE, min_em
from ...text.content.adverts import Part
from .label import Label
from .page import Page
from .product_paint import Finish, paint_part, paint_shadow
from .products import MODELS, RANGES, TIPS, Product, box, model
from .slots import Slot, even_out
from .writer import Writer

COUNTS = (1, 1, 2, 2, 2, 3, 4)
GAP = 0.03  # between products, in heights of the highest
MIN_FILL = 0.6  # of the stage's height: products that would be smaller are fewer
ROLL = 0.1  # radians: the most that a hand-held camera is off the level
KEYSTONE = (0.0, 0.14)  # it looks down, so the top of a product is this much nearer than the foot
ALIGNMENTS = (0.5, 0.5, 0.0)  # of the print on flat faces
ON_PRODUCT = {True: 0.85, False: 0.5}  # share of the Latin lines and of the others that go on a product, if they fit
MUTED_SHARE = 0.3  # of labels, whose ink, after the first line, is close to the colour of their paper
MUTED = (0.3, 0.8)
KEY_TEXT = 0.42  # of the height of a key
HEADROOM = (0.0, 0.35)  # of a panel's spare height, above its first line
OUTLINE_MARGIN = 0.1  # of a line's height
OUTLINE_REACH = 0.16  # the same, for the upright box around a turned line
LATIN_PARTS: tuple[Part, ...] = ("latin_brand", "description", "latin_headline", "any_latin", "any_latin")
HANZI_PARTS: tuple[Part, ...] = ("brand", "product", "selling_point", "small_print")


class Display:
    def __init__(self, page: Page, stage: Box | None, picture: np.ndarray | None, snapshot: bool) -> None:
        """With no `stage` there are no products. `picture` is printed on them."""
        self._page, self._stage, self._snapshot, self._rng = page, stage, snapshot, page.context.background_rng
        self._finish = Finish.sample(self._rng, page.theme, picture, in_room=snapshot)
        self._products: list[tuple[Product, np.ndarray, list[Label]]] = []
        self.panels: list[Label] = []
        self._width = self._height = 0.0
        if stage:
            self._line_up(stage)

    @property
    def signs(self) -> int:
        return sum(bool(label.slots) for label in self.panels)

    def take_print(self, slots: list[Slot]) -> list[Slot]:
        """Keep some of the lines for the products, and give back the others. A poster's headline is never kept."""
        rng, first = self._page.rng, 0 if self._snapshot else 1
        others = list[Slot]()
        for slot in reversed(slots[first:]):  # the small print has the first choice
            suits = slot.direction == "horizontal" and not slot.text
            wanted = suits and (self._snapshot or rng.random() < ON_PRODUCT[slot.latin])
            if wanted and (labels := [label for label in self.panels if label.has_space_for(slot)]):
                min(labels, key=lambda label: label.wanted_height / label.height).add(slot)
            else:
                others.append(slot)
        return slots[:first] + others[::-1]

    def paint(self, writer: Writer, tilt: float) -> None:
        if not self._stage:
            return
        page, to_stage = self._page, self._to_stage(self._stage, tilt)
        placed = [(product, to_stage.dot(matrix), labels) for product, matrix, labels in self._products]
        for product, to_image, _ in placed:
            body = Box.around(project(to_image, rectangle(-product.width / 2, -1, product.width / 2, 0.03)))
            page.clear.take(body)
            if not tilt:
                paint_shadow(page.plan.image, body)
        for product, to_image, labels in placed:
            for part in product.parts:
                paint_part(page.plan.image, part, to_image, self._finish)
            for label in labels:
                label.lay(to_image)
                if label.slots:
                    self._print(label, writer)

    def _line_up(self, stage: Box) -> None:
        rng = self._rng
        tip, alignment = rng.choice(TIPS), rng.choice(ALIGNMENTS)
        shapes = RANGES.get(self._page.context.text.advert.trade, (box,))
        products = [model(rng.choice(shapes), tip, rng.randrange(MODELS)) for _ in range(rng.choice(COUNTS))]
        while True:
            width = sum(product.width * product.height + GAP for product in products) - GAP
            height = max(product.height for product in products)
            scale = min(stage.width / width, stage.height / height)
            if len(products) == 1 or scale * height >= MIN_FILL * stage.height:
                break
            products.pop()
        self._width, self._height, x = scale * width, scale * height, -scale * width / 2
        for product in products:
            size = scale * product.height
            labels = [
                Label(panel, size, self._finish.colour(panel.paint, panel.darkness), tip, alignment)
                for panel in product.panels
            ]
            self._products.append(
                (product, scale_shift(size, size, x + size * product.width / 2, self._height / 2), labels)
            )
            self.panels += labels
            x += size * product.width + scale * GAP

    def _to_stage(self, stage: Box, tilt: float) -> np.ndarray:
        """From the middle of the row of products to the picture, which a tilted row stays in if it can."""
        turn = sampling.rotation(tilt)
        half_width, half_height = np.abs(turn[:2, :2]).dot((self._width / 2, self._height / 2)).tolist()
        x, y = (stage.left + stage.right) / 2, stage.bottom - (self._height + stage.height) / 4
        x = min(max(x, half_width), max(self._page.width - half_width, self._page.width / 2))
        y = min(max(y, half_height), max(self._page.height - half_height, self._page.height / 2))
        return scale_shift(1, 1, x, y).dot(turn.dot(self._hand_held()) if self._snapshot else turn)

    def _hand_held(self) -> np.ndarray:
        """Nothing gets smaller, so print that was legible stays so."""
        nearer = self._rng.uniform(*KEYSTONE)
        keystone = np.array(((1, 0, 0), (0, 1, 0), (0, nearer / self._height, 1 - nearer / 2)))
        return sampling.rotation(self._rng.triangular(-ROLL, ROLL)).dot(keystone)

    def _print(self, label: Label, writer: Writer) -> None:
        page, theme, block = self._page, self._page.theme, self._page.plan.new_block()
        label.ink = heading_ink = theme.ink_on(label.colour, strong=page.rng.random() < 0.5)
        if label.ink and page.rng.random() < MUTED_SHARE:
            label.ink = mix(label.ink, label.colour, page.rng.uniform(*MUTED))
        label.top = max(0, label.height - label.wanted_height) * page.rng.uniform(*HEADROOM)
        even_out(label.slots)
        printed = []
        for number, slot in enumerate(label.slots):
            parts = LATIN_PARTS if slot.latin else HANZI_PARTS
            is_last = 1 < number == len(label.slots) - 1 and slot.latin
            part = "contents" if is_last else parts[min(number, len(parts) - 1)]
            if label.panel.is_key:
                part, slot.height = "key", KEY_TEXT * label.height
                label.top = (label.height - slot.height) / 2
            if (
                row := writer.row(slot, part, label.width, block, "body" if number or label.panel.is_key else "brand")
            ) is None:
                page.skip()
                continue
            narrowest = min_em(row.line.text, row.line.lettering.face) / (
                MAX_SQUEEZE * row.px_per_em * row.line.lettering.width
            )
            line = label.wrap(row.line, row.px_per_em, narrowest)
            if (to_image := label.next_place(line, row.px_per_em)) is None:
                writer.give_back(row)
                page.skip()
                continue
            placed = page.plan.add(
                line,
                to_image,
                block=block,
                colour=label.ink if number else heading_ink,
                margin=OUTLINE_MARGIN * line.thickness,
            )
            printed.append(placed.polygon)
        if printed:
            page.take(Box.around(np.concatenate(printed), 1 + OUTLINE_REACH * label.slots[0].height))
            label.top += 1 + 2 * OUTLINE_REACH * label.slots[0].height
