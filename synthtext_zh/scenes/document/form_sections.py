"""The sections of a form. A field is a printed caption and its value, in two ruled cells or underlined."""

from ...colour import BLACK, WHITE
from ...layout.box import Box
from ...layout.table import Entry, Table
from ...text.content.documents import Field
from .form_style import FormStyle
from .sheet import TITLE_CHARS, Sheet
from .tables import WRAPPED_ROW_EM

SECTION_ROWS = (3, 7)
JOINED_SECTION_ROWS = (1, 4)  # sections that touch look like one table whose columns keep changing
FIELD_CHARS = 24
EMPTY_VALUE_SHARE = 0.15

# Underlined sections.
MIN_ROWS_FOR_HEADING = 2.1  # so that a row of fields can follow it
FIELD_SPARE_EM = 2  # for the colon and the gaps
VALUE_GAP_EM = 0.25
UNDERLINE_EM = 0.68  # below the middle of the text

# Ruled sections.
CAPTION_WIDTH_EM = (4.8, 6.5)
MIN_CAPTION_SCALE = 0.8
VALUE_WIDTH_SCALE = (0.75, 1.25)  # makes the columns uneven
SIDE_HEADING_EM = 2.2  # wide
LOOSE_SHIFT_X, LOOSE_SHIFT_Y = (0, 0.6), (0.05, 0.95)  # see `Entry.shift`

PROSE_ROW_SHARE = 0.3  # of sections end with a tall cell of prose
PROSE_ROW_EM = (4, 9)
PROSE_CAPTION_ROWS = 2
PROSE_EM_PER_LINE = 2  # more than a line takes, so that the text leaves a part of the cell empty
PROSE_SPARE_CHARS = 2  # in each line
PROSE_SHIFT_Y = (0.1, 0.5)

SIGNED_SHARE = 0.5  # of those cells have a name and a date at their foot
SIGNING_ROW_EM = 1.6
MIN_EM_FOR_SIGNING = 26  # the cell's width

PHOTO_SHARE = 0.3  # of forms have a space for a portrait beside their first section
PHOTO_WIDTH_EM, MIN_EM_FOR_PHOTO = 6, 28  # the second is the form's width
PHOTO_ROWS = 4

CHECK_BOXES_SHARE = 0.35  # of sections
TICKS = ("■", "☑", "☑", "√")
CHECK_BOXES = {
    "是否属实": ("是", "否"),
    "户口性质": ("城镇", "农村", "其他"),
    "有无变更": ("有", "无"),
    "审核意见": ("同意", "不同意"),
    "联系方式": ("电话", "短信", "邮件", "微信", "其他"),
    "办理方式": ("本人", "代办", "邮寄"),
}


class FormWriter:
    """Fills a box from the top down."""

    def __init__(self, sheet: Sheet, box: Box) -> None:
        self.sheet = sheet
        self.style = FormStyle.sample(sheet, box.width)
        self.free = box  # what is left of it
        self._unplaced: list[Field] = []  # already taken from the text, so they must come next

    def move_to(self, top: float) -> None:
        self.free = self.free.below(top)

    def underlined_section(self) -> None:
        sheet, height = self.sheet, self.style.table.row_height
        if self.free.height > MIN_ROWS_FOR_HEADING * height and (text := self._heading_text()):
            sheet.page.label(text, sheet.heading.coloured(sheet.accent), self.free.top_row(height))
            self.move_to(self.free.top + height)
        self.underlined_rows(sheet.rng.randint(*SECTION_ROWS))

    def underlined_rows(self, count: int) -> None:
        height = self.style.table.row_height
        for _ in range(count):
            if self.free.height < height:
                return
            row = self.free.top_row(height)
            self._underlined_row(row)
            self.move_to(row.bottom)

    def _underlined_row(self, row: Box) -> None:
        """A field that is too long for its slot ends the row, or has the whole row if it comes first."""
        sheet, style = self.sheet, self.style
        slots = row.columns(sheet.rng.randint(1, style.fields_per_row), gap=sheet.em)
        for number, slot in enumerate(slots):
            field = self._next_field(slot.width)
            width = style.caption_font.width(field.label) + style.value_font.width(field.value)
            if width + FIELD_SPARE_EM * sheet.em <= slot.width:
                self._underlined_field(field, slot)
            elif number == 0:
                self._underlined_field(field, row)
                return
            else:
                self._unplaced.append(field)
                return

    def _underlined_field(self, field: Field, slot: Box) -> None:
        sheet, page, style = self.sheet, self.sheet.page, self.style
        gap = VALUE_GAP_EM * sheet.em
        caption = field.label + sheet.mark("：") if field.label else ""
        caption_width = page.label(caption, style.caption_font, slot)
        blank = slot._replace(left=slot.left + caption_width + gap)
        page.label(field.value, style.value_font, blank.inset(gap), style.value_align)
        page.rule(blank, slot.middle[1] + UNDERLINE_EM * sheet.em, BLACK, sheet.rule_px)

    def ruled_section(self, max_height: float, is_first: bool) -> None:
        """A table whose columns are captions and values by turns."""
        sheet, rng, style = self.sheet, self.sheet.rng, self.style
        max_row_height = max(style.table.row_height, WRAPPED_ROW_EM * sheet.em)
        if max_height < max_row_height + style.table.row_height:
            return
        box = self.free.top_row(max_height)
        has_photo = is_first and rng.random() < PHOTO_SHARE and box.width > MIN_EM_FOR_PHOTO * sheet.em
        photo = box.right_column(PHOTO_WIDTH_EM * sheet.em if has_photo else 0)
        box = box._replace(right=photo.left)
        row_count = (
            PHOTO_ROWS if has_photo else rng.randint(*(SECTION_ROWS if style.section_gap else JOINED_SECTION_ROWS))
        )
        side_heading = row_count >= SECTION_ROWS[0] and style.heading == "side" and not sheet.context.mixer.has_own_text
        first_column = 1 if side_heading else 0
        table = Table(sheet.page, box, self._column_widths(box.width, side_heading), style.table)

        if style.heading not in ("none", "side") and not is_first and row_count >= SECTION_ROWS[0]:
            self._heading_row(table)
        for _ in range(row_count):
            if box.bottom - table.bottom >= max_row_height:
                table.add_row(self._row_of_fields(table, first_column), first_column=first_column)
        if rng.random() < CHECK_BOXES_SHARE:
            self._check_box_row(table, first_column)
        has_prose = rng.random() < PROSE_ROW_SHARE and not has_photo
        signing = self._prose_row(table, first_column) if has_prose else None
        if side_heading:
            text = sheet.text.form_heading(int((table.bottom - box.top) / sheet.em) - 1)
            table.add_side(Entry(text, style.caption_font, "spread", fill=style.caption_fill))
        if signing:
            self._sign(signing)
        if has_photo and table.bottom > box.top:
            sheet.page.outline(photo.above(table.bottom), BLACK, sheet.rule_px)
            sheet.page.label(sheet.mark("照片"), sheet.body, photo.above(table.bottom), "centre")
        if style.heavy_frame:
            self._heavy_frame(self.free.above(table.bottom), is_first)
        if table.bottom > box.top:
            self.move_to(table.bottom + style.section_gap)

    def _heavy_frame(self, section: Box, is_first: bool) -> None:
        """Sections that touch share one frame, whose foot `finish` draws."""
        page, thickness = self.sheet.page, self.sheet.rule_px + 1
        if self.style.section_gap:
            page.outline(section, BLACK, thickness)
            return
        for x in (section.left, section.right):
            page.fill(section.column(x - thickness + 1, thickness), BLACK)
        if is_first:
            page.rule(section, section.top - thickness + 1, BLACK, thickness)

    def finish(self) -> None:
        if self.style.ruled and self.style.heavy_frame and not self.style.section_gap:
            self.sheet.page.rule(self.free, self.free.top - 1, BLACK, self.sheet.rule_px + 1)

    def _column_widths(self, width: float, side_heading: bool) -> list[float]:
        """In pixels, roughly: the table scales them to its width."""
        rng, em, max_fields = self.sheet.rng, self.sheet.em, self.style.fields_per_row
        min_fields = max_fields - 1 if max_fields > 2 else max_fields
        fields = rng.randint(min_fields, max_fields)
        widths = [SIDE_HEADING_EM * em] if side_heading else []
        field_width = (width - sum(widths)) / fields
        for _ in range(fields):
            caption_width = min(field_width / 2, em * rng.uniform(*CAPTION_WIDTH_EM))
            value_width = (field_width - caption_width) * rng.uniform(*VALUE_WIDTH_SCALE)
            widths += [caption_width, value_width]
        return widths

    def _heading_row(self, table: Table) -> None:
        sheet, style = self.sheet, self.style
        if text := self._heading_text():
            font = sheet.heading.coloured(WHITE if style.heading == "dark" else BLACK)
            fill = {"plain": None, "tinted": style.tint, "dark": sheet.accent}[style.heading]
            table.add_row([Entry(text, font, style.value_align, table.column_count, fill)])

    def _row_of_fields(self, table: Table, column: int) -> list[Entry]:
        """From this column on. A long value takes the place of the next field too."""
        entries: list[Entry] = []
        while (columns_left := table.column_count - column) > 0:
            field = self._next_field(self.free.width)
            value_width = self.style.value_font.width(field.value)
            spans = range(1, columns_left, 2)  # a value ends in a column of values
            fitting = [span for span in spans if table.inner_width(column + 1, span) >= value_width]
            if entries and not fitting:
                self._unplaced.append(field)
                entries[-1] = entries[-1]._replace(span=entries[-1].span + columns_left)
                break
            span = fitting[0] if fitting else spans[-1]
            entries += [self._caption(field.label, table, column), self._value(field.value, span)]
            column += 1 + span
        return entries

    def _check_box_row(self, table: Table, column: int) -> None:
        """One of the boxes is ticked."""
        sheet = self.sheet
        caption, words = sheet.rng.choice(list(CHECK_BOXES.items()))
        ticked = sheet.rng.choice(words)
        tick = sheet.mark(sheet.rng.choice(TICKS)) or TICKS[0]
        text = sheet.mark(" ".join((tick if word == ticked else "□") + word for word in words))
        if text and not self._unplaced:
            boxes = Entry(text, sheet.body, "left", span=table.column_count - column - 1)
            table.add_row([self._caption(sheet.mark(caption), table, column), boxes], first_column=column)

    def _prose_row(self, table: Table, column: int) -> Box | None:
        """Returns the row at its foot, if someone is to sign there."""
        sheet, font = self.sheet, self.style.value_font
        height = sheet.em * sheet.rng.uniform(*PROSE_ROW_EM)
        if table.bottom + height >= table.box.bottom or self._unplaced:
            return None
        caption = sheet.text.form_heading(int(table.inner_width(column) / sheet.em) * PROSE_CAPTION_ROWS)
        span = table.column_count - column - 1
        chars_per_line = int(table.inner_width(column + 1, span) / font.size - PROSE_SPARE_CHARS)
        signed = sheet.rng.random() < SIGNED_SHARE and chars_per_line >= MIN_EM_FOR_SIGNING
        line_count = int((height / sheet.em - signed * SIGNING_ROW_EM) / PROSE_EM_PER_LINE)
        text = sheet.text.paragraph(chars_per_line * line_count)
        prose = Entry(
            text, font, "left", span, shift=(0, PROSE_SHIFT_Y[0] if signed else sheet.rng.uniform(*PROSE_SHIFT_Y))
        )
        cells = table.add_row([self._caption(caption, table, column), prose], height, column)
        return cells[-1].inset(sheet.em).bottom_row(SIGNING_ROW_EM * sheet.em) if signed and cells else None

    def _sign(self, row: Box) -> None:
        sheet = self.sheet
        name, date = row.right_column(MIN_EM_FOR_SIGNING * sheet.em).within(row).columns(2)
        sheet.page.label(sheet.text.signing(int(name.width / sheet.em)), sheet.body, name)
        sheet.page.label(sheet.text.date(), self.style.value_font, date, "right")

    def _caption(self, text: str, table: Table, column: int) -> Entry:
        """One that is a little too long is made smaller, and a longer one takes two lines."""
        style = self.style
        font = style.caption_font.fitted(text, table.inner_width(column))
        if font.size < MIN_CAPTION_SCALE * style.caption_font.size:
            font = style.caption_font
        return Entry(text, font, style.caption_align, fill=style.caption_fill)

    def _value(self, text: str, span: int) -> Entry:
        rng, style = self.sheet.rng, self.style
        if not style.loose_values:
            return Entry(text, style.value_font, style.value_align, span)
        shift = rng.uniform(*LOOSE_SHIFT_X), rng.uniform(*LOOSE_SHIFT_Y)
        return Entry(text, style.value_font, "left", span, shift=shift)

    def _heading_text(self) -> str:
        if self._unplaced:
            return ""
        return self.sheet.text.form_heading(min(TITLE_CHARS, int(self.free.width / self.sheet.em) - 1))

    def _next_field(self, width: float) -> Field:
        """A user's text is cut into pieces that fit: half of the field's width for each."""
        if self._unplaced:
            return self._unplaced.pop()
        sheet = self.sheet
        if sheet.context.mixer.has_own_text:
            width = min(width, self.free.width / self.style.fields_per_row)
            return sheet.text.form(1, max(1, int(width / sheet.em / 2) - 1))[0]
        field = sheet.text.form(1, FIELD_CHARS)[0]
        return field._replace(value="") if sheet.rng.random() < EMPTY_VALUE_SHARE else field
