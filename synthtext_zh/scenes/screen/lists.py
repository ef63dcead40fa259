"""Rows of a list, each with an icon, a title, a smaller line and a value."""

from ...colour import WHITE
from ...layout.box import Box
from ...text.content.screens import ListRow
from .app import TEXT_ROW_EM, App
from .bars import TAB_BAR_EM, draw_tab_bar, draw_title_bar, title_chars
from .theme import ACCENTS, ALERT

MARGIN_EM = 0.9
PANE_DIVIDER_PX = 2
DIVIDERS_SHARE = 0.7  # of lists have rules between their rows
PICTURE_GAP_EM = 0.7  # between the avatar or the icon and the text
MAX_VALUE_WIDTH = 0.3  # of a row's
VALUE_GAP_EM = 0.5

DETAILED_SHARE = 0.7  # of lists have an avatar and two lines in a row
DETAILED_ROW_EM = (3.3, 4.4)
BADGE_SHARE, BADGE_EM = 0.2, 2.6  # of those rows have a red count, in so wide a corner
AVATAR_SIDE = 0.7  # of a row's height
AVATAR_ROUNDNESS = (0.15, 0.5)  # one or the other

# The other lists have an icon and one line.
SIMPLE_ROW_EM = (1.9, 3.2)
ROW_ICON_EM = 1.3
SWITCH_SHARE = 0.5  # of the rows of settings
SWITCH_ON_SHARE = 0.5
SWITCH_WIDTH_EM, SWITCH_HEIGHT_EM = 2.4, 1.3
KNOB_MARGIN_PX = 2


def draw_list(app: App, pane: Box, phone: bool) -> None:
    """On a phone, the list of an app; else that of a chat's contacts."""
    title = app.text.title(title_chars(app, pane)) if phone else ""
    free = draw_title_bar(app, pane, title, phone)
    tab_bar = free.bottom_row(TAB_BAR_EM * app.em if phone else 0)
    _rows(app, free.above(tab_bar.top).inset(MARGIN_EM * app.em), phone)
    if phone:
        draw_tab_bar(app, tab_bar)
    if pane.right < app.page.box.right - 1:
        app.page.fill(pane.right_column(PANE_DIVIDER_PX), app.theme.divider)


def _rows(app: App, box: Box, phone: bool) -> None:
    rng, em = app.rng, app.em
    detailed = rng.random() < DETAILED_SHARE or not phone
    roundness = rng.choice(AVATAR_ROUNDNESS)
    height = em * rng.uniform(*(DETAILED_ROW_EM if detailed else SIMPLE_ROW_EM))
    has_dividers = rng.random() < DIVIDERS_SHARE
    side = AVATAR_SIDE * height if detailed else ROW_ICON_EM * em

    text_box = box._replace(left=box.left + side + PICTURE_GAP_EM * em)
    count, chars = int(box.height / height), app.chars(text_box)
    items = app.text.list_rows(count, chars) if phone else [_contact(app, chars) for _ in range(count)]
    for number, item in enumerate(items):
        row = text_box.row(box.top + number * height, height)
        if detailed:
            app.avatar(row.column(box.left, side).middle_row(side), roundness)
            _detailed_row(app, row, item)
        else:
            app.icon(box.left + side / 2, row.middle[1], side, rng.choice(ACCENTS))
            _simple_row(app, row, item)
        if has_dividers:
            app.page.rule(row, row.bottom - 1, app.theme.divider)


def _contact(app: App, chars: int) -> ListRow:
    return ListRow(app.text.contact(chars), app.text.chat(1, chars)[0].text, app.text.time())


def _detailed_row(app: App, row: Box, item: ListRow) -> None:
    height = TEXT_ROW_EM * app.em
    first_line = row.row(row.middle[1] - height, height)
    value_box = _title(app, first_line, item.title)
    _value(app, value_box, item.value)
    second_line = row.row(first_line.bottom, height)
    length = app.page.label(item.detail, app.small, second_line)
    corner = second_line.right_column(BADGE_EM * app.em)
    if app.rng.random() < BADGE_SHARE and second_line.left + length + app.em < corner.left:
        app.tag(app.text.badge(), corner, ALERT)


def _simple_row(app: App, row: Box, item: ListRow) -> None:
    value_box = _title(app, row, item.title)
    if app.text.has_switches and app.rng.random() < SWITCH_SHARE:
        _switch(app, row)
    else:
        _value(app, value_box, item.value)


def _title(app: App, row: Box, title: str) -> Box:
    """Returns the box to its right, for the value."""
    value_box = row.right_column(MAX_VALUE_WIDTH * row.width)
    box = row._replace(right=value_box.left - VALUE_GAP_EM * app.em)
    app.page.label(app.context.text.shorten(title, app.chars(box)), app.font, box)
    return value_box


def _value(app: App, box: Box, value: str) -> None:
    if app.small.width(value) <= box.width:
        app.page.label(value, app.small.coloured(ALERT) if value.startswith("¥") else app.small, box, "right")


def _switch(app: App, row: Box) -> None:
    em = app.em
    on = app.rng.random() < SWITCH_ON_SHARE
    track = row.right_column(SWITCH_WIDTH_EM * em).middle_row(SWITCH_HEIGHT_EM * em)
    knob = track.right_column(track.height) if on else track.left_column(track.height)
    app.page.fill(track, app.theme.accent if on else app.theme.divider, radius=em)
    app.page.fill(knob.inset(KNOB_MARGIN_PX, KNOB_MARGIN_PX), WHITE, radius=em)
