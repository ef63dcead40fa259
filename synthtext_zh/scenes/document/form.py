"""A form: a title, sections of captions and filled-in values, and a note at the foot."""

from ...layout.box import Box
from ...layout.font import Font
from .form_sections import FormWriter
from .sheet import TITLE_CHARS, Sheet
from .tables import put_table

TITLE_SPACINGS_EM = (0, 0, 0.3)
PAGE_FILL = (0.9, 1.0)  # of the height below the title
UNDERLINED_FIRST_ROW_SHARE = 0.5  # of ruled forms
EMPTY_TABLE_ROWS = (0, 3)
MAX_SECTIONS = 40

NOTE_SHARE = 0.5
NOTE_SCALE = 0.85  # of the body's size
NOTE_HEIGHT_EM = 4
NOTE_ROWS = 2


def write_form(sheet: Sheet, frame: Box, has_table: bool) -> float:
    """Returns its bottom."""
    rng = sheet.rng
    title = sheet.text.form_title(TITLE_CHARS)
    title_font = sheet.title_font().spaced(rng.choice(TITLE_SPACINGS_EM))
    frame = sheet.put_title(title, title_font, frame)

    note_font = sheet.body.scaled(NOTE_SCALE)
    has_note = rng.random() < NOTE_SHARE
    note_height = NOTE_HEIGHT_EM * note_font.size if has_note else 0
    height = frame.height * rng.uniform(*PAGE_FILL) - note_height
    bottom = _write_sections(sheet, frame.row(frame.top, height), has_table) + note_font.size / 2
    if has_note:
        bottom = _write_note(sheet, frame.below(bottom), note_font)
    return min(bottom, frame.bottom)


def _write_sections(sheet: Sheet, box: Box, has_table: bool) -> float:
    """Until the box is full. The table follows the first section. Returns their bottom."""
    form = FormWriter(sheet, box)
    if form.style.ruled and sheet.rng.random() < UNDERLINED_FIRST_ROW_SHARE:
        form.underlined_rows(1)
    for number in range(MAX_SECTIONS):
        top = form.free.top
        table_follows = has_table and number == 0
        if form.style.ruled:
            max_height = form.free.height / 2 if table_follows else form.free.height
            form.ruled_section(max_height, is_first=number == 0)
        else:
            form.underlined_section()
        if table_follows:
            gap = form.style.section_gap
            empty_rows = sheet.rng.randint(*EMPTY_TABLE_ROWS)
            form.move_to(put_table(sheet, form.free.below(form.free.top + gap), empty_rows) + gap)
        elif form.free.top < top + sheet.em:  # nothing more fits
            break
    form.finish()
    return form.free.top


def _write_note(sheet: Sheet, box: Box, font: Font) -> float:
    """Returns its bottom."""
    text = sheet.text.paragraph(int(NOTE_ROWS * box.width / font.size))
    paragraph = sheet.page.wrap(sheet.mark("注：") + text, font, box.width, depth=box.height)
    sheet.page.put(paragraph, box.left, box.top)
    return box.top + paragraph.depth
