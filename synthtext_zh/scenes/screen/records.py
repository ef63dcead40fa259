"""The page of an office program: a menu down the left, and a long table."""

from ...colour import WHITE
from ...layout.box import Box
from ...layout.table import Entry, Table, TableStyle, column_weights
from .app import ICON_EM, App

MENU_EM = 11  # its width
MIN_TABLE_EM = 24  # beside a menu
MENU_ITEMS, MENU_ROW_EM, MENU_TEXT_LEFT_EM = (5, 12), 2.8, 3
COLUMN_EM = (7, 10)
MIN_COLUMNS, MAX_COLUMNS = 2, 8
CELL_CHARS = 12
ROW_EM = (1.7, 3.2)
MAX_ROWS = 20
CELL_PADDING_EM = 0.5
STRIPED_SHARE = 0.4


def draw_records(app: App, box: Box) -> None:
    if box.width > (MENU_EM + MIN_TABLE_EM) * app.em:
        menu = box.left_column(MENU_EM * app.em)
        _menu(app, menu)
        box = box._replace(left=menu.right + app.em)
    rng = app.rng
    row_height = app.em * rng.uniform(*ROW_EM)
    put_records(app, box, min(MAX_ROWS, int(box.height / row_height)), row_height, rng.uniform(*COLUMN_EM))


def put_records(app: App, box: Box, row_count: int, row_height: float, column_em: float) -> float:
    """A table at the top of the box. Returns its bottom."""
    rng, theme = app.rng, app.theme
    columns = max(MIN_COLUMNS, min(MAX_COLUMNS, int(app.chars(box) / column_em)))
    header, rows = app.context.text.document.table(row_count, columns, CELL_CHARS)
    style = TableStyle(row_height, CELL_PADDING_EM * app.em, rng.choice(["grid", "rows"]), theme.divider)
    table = Table(app.page, box, column_weights([header, *rows]), style)
    stripe = theme.background if rng.random() < STRIPED_SHARE else None
    table.add_row([Entry(text, app.bold, fill=theme.background) for text in header])
    for number, row in enumerate(rows):
        if not table.add_row([Entry(text, app.font, fill=stripe if number % 2 else None) for text in row]):
            break
    return table.bottom


def _menu(app: App, box: Box) -> None:
    rng, page, em = app.rng, app.page, app.em
    page.fill(box, app.theme.background)
    count = min(rng.randint(*MENU_ITEMS), int(box.height / em / MENU_ROW_EM))
    chosen = rng.randint(0, max(0, count - 1))
    for number in range(count):
        row, font = box.row(box.top + number * MENU_ROW_EM * em, MENU_ROW_EM * em), app.font
        if number == chosen:
            page.fill(row, app.theme.accent)
            font = font.coloured(WHITE)
        app.icon(row.left + MENU_TEXT_LEFT_EM * em / 2, row.middle[1], ICON_EM * em, font.colour)
        caption = row._replace(left=row.left + MENU_TEXT_LEFT_EM * em)
        page.label(app.text.menu_item(app.chars(caption)), font, caption)
