"""Running text in one or more columns, with headings, lists, a table and a figure."""

from collections.abc import Callable
from itertools import count

from ...layout.box import Box
from ...layout.font import Font
from ...layout.paragraph import Align, Paragraph
from ...randomness import weighted
from .figures import put_figure
from .sheet import RED, TITLE_CHARS, Sheet
from .tables import MIN_TABLE_ROWS, ROW_EM, put_table

TITLE_SHARE = 0.75  # the other pages go on from the one before
LEFT_TITLE_SHARE = 0.2
LETTERHEAD_SHARE = 0.6  # of the pages with a seal
LETTERHEAD_SCALE = (2.0, 3.0)  # of the body's size
LETTERHEAD_EXTRA_RULE_PX = 2
LAST_PAGE_SHARE = 0.2  # of pages in one column; they end early
LAST_PAGE_FILL = (0.55, 0.9)  # of its height
GUTTER_EM = (1.2, 2.5)
MIN_COLUMN_EM = 15
COLUMN_COUNTS = {2: 3, 3: 1}
COLUMN_RULE_SHARE = 0.3
MAX_COLUMN_LEADING = 1.6  # em

FOOTNOTES_SHARE = 0.25  # of full pages with no seal
MIN_EM_FOR_FOOTNOTES = 30  # the height of the text
FOOTNOTE_SCALE = 0.75  # of the body's size
FOOTNOTE_ROWS = 1.8  # at most
FOOTNOTE_MARKS = (("① ", "② ", "③ "), ("[1] ", "[2] ", "[3] "))
FOOTNOTE_RULE = 0.3  # of the text's width

NEXT_BLOCK = {"paragraph": 5, "heading": 3, "list": 1}
PARAGRAPH_CHARS = (50, 240)
HEADING_CHARS = 20
HEADING_SCALES = (1, 1, 1.15, 1.3)
LIST_ITEMS = (2, 5)
INDENTED_SHARE = 0.8  # the other pages have space between paragraphs
INDENT_EM = 2
MAX_INDENT = 0.25  # of a line's length
INDENTED_GAPS, UNINDENTED_GAP = (0, 0, 0.4), 0.6  # rows between paragraphs
MIN_LAST_PARAGRAPH_ROWS = 2
MIN_ROWS_FOR_HEADING = 4  # so that text follows it
JUSTIFIED_SHARE = 0.85
INSERT_AFTER = (0.0, 0.5)  # share of a column that comes before a table or a figure
INSERT_EM = (MIN_TABLE_ROWS + 2) * ROW_EM[1]  # kept free for each: a small table, its header and its margins
MAX_BLOCKS = 400  # in one column
NUMERALS = "一二三四五六七八九十"
HEADING_MARKS = ("{hanzi}、", "{hanzi}、", "（{hanzi}）", "{digit}. ", "{digit} ", "第{hanzi}条 ", "")
LIST_MARKS = ("{digit}.", "{digit}、", "（{digit}）", "({digit}) ", "{digit}）", "", "")  # with none, a bullet is drawn
BULLET_EM = 0.3

Insert = Callable[[Sheet, Box], float]  # puts something at the top of a box, and returns its bottom


def write_prose(sheet: Sheet, frame: Box, in_columns: bool, has_table: bool, has_figure: bool, official: bool) -> float:
    """An `official` page may have a letterhead, and its text ends with a sentence. Returns the bottom of the text."""
    rng = sheet.rng
    if official and rng.random() < LETTERHEAD_SHARE:
        frame = _letterhead(sheet, frame)
    if rng.random() < TITLE_SHARE:
        align: Align = "left" if rng.random() < LEFT_TITLE_SHARE else "centre"
        frame = sheet.put_title(sheet.text.title(TITLE_CHARS), sheet.title_font(), frame, align)
    ends_early = not (in_columns or has_table or has_figure) and rng.random() < LAST_PAGE_SHARE
    if ends_early:
        frame = frame.top_row(frame.height * rng.uniform(*LAST_PAGE_FILL))

    notes, notes_box = _footnotes(sheet, frame) if not (ends_early or official) else ([], frame.bottom_row(0))
    whole, frame = frame, frame.above(notes_box.top)
    gutter = sheet.em * rng.uniform(*GUTTER_EM)
    max_columns = max(min(COLUMN_COUNTS), int(frame.width / (MIN_COLUMN_EM * sheet.em)))
    column_count = min(weighted(rng, COLUMN_COUNTS), max_columns) if in_columns else 1
    columns = frame.columns(column_count, gutter)
    inserts: list[Insert] = [put_table] * has_table + [put_figure] * has_figure
    rng.shuffle(inserts)
    writer = _ColumnWriter(sheet, min(sheet.leading, MAX_COLUMN_LEADING) if in_columns else sheet.leading)
    places = [rng.randrange(len(columns)) for _ in inserts]
    for number, column in enumerate(columns):
        own = [insert for insert, place in zip(inserts, places, strict=True) if place == number]
        writer.fill(column, own, runs_on=column is not columns[-1] or not (ends_early or official))
    if rng.random() < COLUMN_RULE_SHARE:
        for column in columns[1:]:
            sheet.page.fill(frame.column(column.left - gutter / 2, 1), sheet.accent)
    _put_footnotes(sheet, notes, notes_box)
    return whole.bottom


def _footnotes(sheet: Sheet, frame: Box) -> tuple[list[Paragraph], Box]:
    """The page's notes, if it has any, and their box at the foot of the frame."""
    font, notes = sheet.body.scaled(FOOTNOTE_SCALE), []
    if sheet.rng.random() < FOOTNOTES_SHARE and frame.height > MIN_EM_FOR_FOOTNOTES * sheet.em:
        marks = sheet.rng.choice(FOOTNOTE_MARKS)
        for mark in marks[: sheet.rng.randint(1, len(marks))]:
            if text := sheet.text.footnote(int(FOOTNOTE_ROWS * frame.width / font.size)):
                notes.append(sheet.page.wrap(sheet.mark(mark) + text, font, frame.width))
    return notes, frame.bottom_row(sum(note.depth for note in notes) + sheet.em if notes else 0)


def _put_footnotes(sheet: Sheet, notes: list[Paragraph], box: Box) -> None:
    if notes:
        sheet.page.rule(box.left_column(FOOTNOTE_RULE * box.width), box.top + sheet.em / 2, sheet.body.colour)
    top = box.top + sheet.em
    for note in notes:
        sheet.page.put(note, box.left, top)
        top += note.depth


def _letterhead(sheet: Sheet, frame: Box) -> Box:
    """The issuer's name in red, over a red rule."""
    if not (issuer := sheet.text.issuer()):
        return frame
    font = sheet.heading.scaled(sheet.rng.uniform(*LETTERHEAD_SCALE)).coloured(RED)
    frame = sheet.put_title(issuer, font, frame, "spread")
    sheet.page.rule(frame, frame.top, RED, sheet.rule_px + LETTERHEAD_EXTRA_RULE_PX)
    return frame.below(frame.top + sheet.pitch)


class _ColumnWriter:
    """Fills the columns of one page, one after the other."""

    def __init__(self, sheet: Sheet, leading: float) -> None:
        rng = sheet.rng
        self.sheet, self.leading = sheet, leading
        self.pitch = round(leading * sheet.em)
        self.indent = INDENT_EM * sheet.em if rng.random() < INDENTED_SHARE else 0
        self.gap = self.pitch * (rng.choice(INDENTED_GAPS) if self.indent else UNINDENTED_GAP)
        self.align: Align = "justify" if rng.random() < JUSTIFIED_SHARE else "left"
        self.heading_font = sheet.heading.scaled(rng.choice(HEADING_SCALES)).coloured(sheet.accent)
        self.heading_mark = rng.choice(HEADING_MARKS)
        self.heading_numbers = count(1)
        self.free = Box(0, 0, 0, 0)  # what is left of the column
        self.rest = ""  # of a paragraph, for the next column

    def fill(self, column: Box, inserts: list[Insert], runs_on: bool) -> None:
        sheet, self.free = self.sheet, column
        needed = len(inserts) * INSERT_EM * sheet.em
        before = min(column.height * sheet.rng.uniform(*INSERT_AFTER), column.height - needed)
        if self.rest:
            self._put(self.rest, sheet.body)
        self._write_until(column.top + before, runs_on=False)
        for number, insert in enumerate(inserts):
            if not self.rest:
                height = self.free.height / (len(inserts) - number)
                box = self.free.row(self.free.top + self.pitch / 2, height - self.pitch)
                self.free = self.free.below(insert(sheet, box) + self.pitch / 2)
        self._write_until(column.bottom, runs_on)

    def _write_until(self, bottom: float, runs_on: bool) -> None:
        """Blocks down to about `bottom`. Unless the text `runs_on` into another column, it ends with a sentence."""
        sheet, block = self.sheet, "paragraph"
        for _ in range(MAX_BLOCKS):
            rows = self._rows_until(bottom)
            if self.rest or rows < (1 if runs_on else MIN_LAST_PARAGRAPH_ROWS):
                return
            if block == "heading" and rows >= MIN_ROWS_FOR_HEADING:
                self._heading()
            if block == "list" and rows > LIST_ITEMS[1]:
                self._list()
                block = "heading"
                continue
            chars = sheet.rng.randint(*PARAGRAPH_CHARS)
            if not runs_on:
                chars_per_row = int(self.free.width / sheet.em - 1)  # a row may break early
                chars = min(chars, self._rows_until(bottom) * chars_per_row - INDENT_EM)
            self._put(sheet.text.paragraph(chars), sheet.body, indent=self.indent)
            block = weighted(sheet.rng, NEXT_BLOCK)

    def _rows_until(self, bottom: float) -> int:
        return int((bottom - self.free.top) / self.pitch)

    def _heading(self) -> None:
        sheet, font = self.sheet, self.heading_font
        if text := sheet.text.heading(min(HEADING_CHARS, int(self.free.width / font.size))):
            self.free = self.free.below(self.free.top + self.gap)
            self._put(self._mark(self.heading_mark, next(self.heading_numbers)) + text, font)

    def _list(self) -> None:
        sheet, pattern = self.sheet, self.sheet.rng.choice(LIST_MARKS)
        for number in range(1, 1 + sheet.rng.randint(*LIST_ITEMS)):
            if self.rest or self.free.height < self.pitch:
                return
            mark, left = self._mark(pattern, number), self.indent
            if not mark:
                self._bullet(self.free.left + left)
                left += sheet.em
            self._put(mark + sheet.text.list_item(), sheet.body, left=left)

    def _bullet(self, left: float) -> None:
        side = BULLET_EM * self.sheet.em
        bullet = self.free.column(left, side).row(self.free.top + (self.pitch - side) / 2, side)
        self.sheet.page.fill(bullet, self.sheet.accent, radius=side)

    def _mark(self, pattern: str, number: int) -> str:
        return self.sheet.mark(pattern.format(digit=number, hanzi=NUMERALS[(number - 1) % len(NUMERALS)]))

    def _put(self, text: str, font: Font, indent: float = 0, left: float = 0) -> None:
        free, page = self.free, self.sheet.page
        indent, left = (min(amount, MAX_INDENT * free.width) for amount in (indent, left))
        paragraph = page.wrap(
            text, font, free.width - left, depth=free.height, leading=self.leading, indent=indent, align=self.align
        )
        page.put(paragraph, free.left + left, free.top)
        self.free = free.below(free.top + paragraph.depth + self.gap)
        self.rest = paragraph.rest
