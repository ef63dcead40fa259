"""The print of a receipt, from the shop's name down to the barcode."""

import string

from ...colour import WHITE
from ...geometry import scale_shift
from ...layout.box import Box
from ...layout.font import Font
from ...layout.page import Page
from ...layout.paragraph import Align
from ...layout.table import Entry, Table, TableStyle
from ...text.content.receipts import Receipt
from ..context import SceneContext
from ..pages import put_ornament, put_required

LEADING = (1.25, 1.42)  # em
FIXED_ROWS = 16  # about so many are not items
OTHER_ROWS = 8  # of them: the logo, the shop, the captions and the dashes
CODE_ROWS = 5
SHOP_SCALES = (1, 1.3, 1.5, 1.8)  # of the body's size
TALL_SHOP_SHARE, TALL = 0.3, 2
CAPTION_SHARE = 0.6
REVERSED_SHARE = 0.15  # of captions
PAIR_GAP_EM = 1.5  # between two short lines of the header that share a row
LARGE_TOTAL_SHARE, LARGE_TOTAL_SCALE = 0.4, 1.3
GAP_EM = 0.5  # below the shop's name, and above a code

ITEMS_FILL = (0.7, 1.0)  # of the rows that the items could have
NAME_CHARS = 24
MIN_NAME_EM = 8  # with less, a name has a row to itself
TWO_ROWS_SHARE = 0.3  # of the other receipts do that too
ROWS_PER_ITEM = 1.1  # where names share their row, since some of them wrap
NUMBER_COLUMNS = (1, 2, 3)  # the name is in column 0
NUMBER_GAP_EM = 0.7
LONG_NUMBER, LONG_NUMBER_GAP_EM = "000.00", 0.5  # for a first estimate of those columns
ARTICLE_DIGITS = (6, 8, 13)

DASHES_EM = ((0.35, 0.15), (0.2, 0.15), (0.4, 0.1), (1.0, 0.0))  # a dash and the gap after it
DOUBLE_DASHES_SHARE, DOUBLE_DASH_EM = 0.25, 0.12  # above and below
DASH_DROP_EM = 0.45  # from the top of its row
DASH_THICKNESS_EM = 1 / 16

MIN_ORNAMENTS_FOR_LOGO = 3  # as sampled from `layout.ornaments`
ORNAMENTS_EM = {"logo": (2.5, 2.5), "barcode": (13, 2.5), "qr": (5.5, 5.5)}  # width and height
ORNAMENT_GAP_EM = 0.3


def fixed_rows(has_code: bool) -> int:
    return FIXED_ROWS + (CODE_ROWS if has_code else 0)


class Till:
    """It has its words before it prints, so that the paper can be placed to suit their length."""

    def __init__(self, context: SceneContext, page: Page, font: Font, bold: Font, box: Box, has_code: bool) -> None:
        self.context, self.page, self.rng = context, page, context.rng
        self.font, self.bold, self.em = font, bold, font.size
        self.free = box  # the paper that is still blank
        self.leading = self.rng.uniform(*LEADING)
        self.dash_em, self.dash_gap_em = self.rng.choice(DASHES_EM)
        self.double_dashes = self.rng.random() < DOUBLE_DASHES_SHARE
        self.has_code = has_code
        self.has_logo = self.rng.randint(*context.layout.ornaments) >= MIN_ORNAMENTS_FOR_LOGO
        self.two_rows = self._name_width_em() < MIN_NAME_EM or self.rng.random() < TWO_ROWS_SHARE
        self.receipt = context.text.receipt(self._item_count(), NAME_CHARS)

    @property
    def max_height(self) -> float:
        """About the most that the print takes, in pixels."""
        receipt = self.receipt
        rows: float = len(receipt.header) + len(receipt.totals) + len(receipt.footer) + 2 * len(self.context.required)
        rows += len(receipt.items) * self._rows_per_item + CODE_ROWS * self.has_code + OTHER_ROWS
        return rows * self.leading * self.em

    def print(self, skip: float) -> None:
        """From `skip` pixels down."""
        receipt = self.receipt
        self._feed(skip / self.em)
        if self.has_logo:
            self._ornament("logo")
        self.free = put_required(self.context, self.page, self.font, self.free)
        self._header(receipt)
        self._dashes()
        self._items(receipt, self.two_rows)
        self._dashes()
        self._totals(receipt)
        self._dashes()
        self._footer(receipt)
        if self.has_code:
            self._feed(GAP_EM)
            self._ornament(self.rng.choice(["barcode", "qr"]))

    @property
    def _rows_per_item(self) -> float:
        return 2 if self.two_rows else ROWS_PER_ITEM

    def _name_width_em(self) -> float:
        """About what the numbers leave of a row."""
        column_em = self.font.width(LONG_NUMBER) / self.em + LONG_NUMBER_GAP_EM
        numbers_em = len(NUMBER_COLUMNS) * column_em - 1  # a quantity is shorter than a price
        return self.free.width / self.em - numbers_em

    def _item_count(self) -> int:
        rows = self.free.height / (self.leading * self.em) - fixed_rows(self.has_code)
        return max(1, int(rows * self.rng.uniform(*ITEMS_FILL) / self._rows_per_item))

    def _header(self, receipt: Receipt) -> None:
        if self.rng.random() < TALL_SHOP_SHARE:
            self._tall_line(receipt.shop)
        else:
            shop_font = self.bold.scaled(self.rng.choice(SHOP_SCALES)).fitted(receipt.shop, self.free.width)
            self._line(receipt.shop, shop_font, "centre")
        if self.rng.random() < CAPTION_SHARE:
            self._caption(receipt.caption)
        self._feed(GAP_EM)
        texts = list(receipt.header)
        while texts:
            text = texts.pop(0)
            row = self.free.top_row(self.leading * self.em)
            if texts and self.font.width(text + texts[0]) + PAIR_GAP_EM * self.em < row.width:
                self.page.label(text, self.font, row)
                self.page.label(texts.pop(0), self.font, row, "right")
                self._feed(self.leading)
            else:
                self._line(text, self.font)

    def _tall_line(self, text: str) -> None:
        """In the printer's double height, which stretches the usual glyphs."""
        paragraph = self.page.wrap(text, self.bold, self.free.width)
        if len(paragraph.rows) != 1 or self.page.blank:
            self._line(text, self.bold, "centre")
            return
        line = self.context.typesetter.line(text, TALL * self.em, face=self.bold.lettering.face, plain=True)
        box = self.free.middle_column(line.length * self.em).top_row(line.thickness * TALL * self.em)
        if self.page.take(box):
            to_image = scale_shift(box.width / line.length, TALL * self.em, box.left, box.top)
            self.page.plan.add(line, to_image, colour=self.font.colour, plain=True)
        self._feed(line.thickness * TALL + ORNAMENT_GAP_EM)

    def _caption(self, text: str) -> None:
        """What kind of slip this is. It may be white on a black band."""
        row, font = self.free.top_row(self.leading * self.em), self.font
        if text and self.rng.random() < REVERSED_SHARE:
            self.page.fill(row.middle_column(font.width(text) + 2 * self.em), font.colour)
            font = self.bold.coloured(WHITE)
        self.page.label(text, font, row, "centre")
        self._feed(self.leading)

    def _items(self, receipt: Receipt, two_rows: bool) -> None:
        """With `two_rows`, the name is above the numbers, and an article number may take its place beside them."""
        font, rows = self.font, [receipt.columns, *receipt.items]
        widths = [max(font.width(row[column]) for row in rows) + NUMBER_GAP_EM * self.em for column in NUMBER_COLUMNS]
        table = self._table([max(self.em, self.free.width - sum(widths)), *widths])
        name_width = table.inner_width(0)
        digits = self.rng.choice(ARTICLE_DIGITS)
        for row in rows:
            is_item, first_cell = row is not receipt.columns, row.name
            if two_rows and (is_item or font.width(row.name) > name_width):
                table.add_row([Entry(row.name, font, span=len(row))])
                article = self.context.text.verbatim("".join(self.rng.choices(string.digits, k=digits)))
                first_cell = article if is_item and font.width(article) < name_width else ""
            table.add_row([Entry(first_cell, font), *(Entry(number, font, "right") for number in row[1:])])
        self.free = self.free.below(table.bottom)

    def _totals(self, receipt: Receipt) -> None:
        table = self._table([1, 1])
        large = self.rng.random() < LARGE_TOTAL_SHARE
        colon = self.context.text.verbatim(self.rng.choice(["：", ":", ""]))
        for number, (caption, amount) in enumerate(receipt.totals):
            font = self.bold.scaled(LARGE_TOTAL_SCALE) if large and number == 0 else self.font
            table.add_row([Entry(caption + colon if caption else "", font), Entry(amount, font, "right")])
        self.free = self.free.below(table.bottom)

    def _footer(self, receipt: Receipt) -> None:
        align: Align = self.rng.choice(["left", "centre"])
        for text in receipt.footer:
            self._line(text, self.font, align)

    def _table(self, weights: list[float]) -> Table:
        style = TableStyle(row_height=self.leading * self.em, padding=0, ruling="none")
        return Table(self.page, self.free, weights, style)

    def _line(self, text: str, font: Font, align: Align = "left") -> None:
        free = self.free
        paragraph = self.page.wrap(text, font, free.width, depth=free.height, leading=self.leading, align=align)
        self.page.put(paragraph, free.left, free.top)
        self._feed(paragraph.depth / self.em)

    def _dashes(self) -> None:
        em = self.em
        row = self.free.row(self.free.top + DASH_DROP_EM * em, max(1, round(DASH_THICKNESS_EM * em)))
        for shift in (-DOUBLE_DASH_EM * em, DOUBLE_DASH_EM * em) if self.double_dashes else (0,):
            if row.bottom < self.free.bottom:
                dashed = row.row(row.top + shift, row.height)
                self.page.dashes(dashed, self.dash_em * em, self.dash_gap_em * em, self.font.colour)
        self._feed(1)

    def _ornament(self, kind: str) -> None:
        width_em, height_em = ORNAMENTS_EM[kind]
        box = self.free.middle_column(width_em * self.em).top_row(height_em * self.em)
        if box.bottom < self.free.bottom:
            put_ornament(self.page, self.rng, kind, box, self.font.colour)
            self._feed(height_em + ORNAMENT_GAP_EM)

    def _feed(self, length_em: float) -> None:
        self.free = self.free.below(self.free.top + length_em * self.em)
