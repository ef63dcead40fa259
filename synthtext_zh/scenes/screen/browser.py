"""The frame of a browser: its tabs and its address bar."""

from ...layout.box import Box
from .app import App
from .theme import ACCENTS

# These em are of the smaller text.
TABS_EM, ADDRESS_BAR_EM = 2.8, 3.0  # their heights
TABS = (1, 7)
TAB_WIDTH_EM = (11, 18)
TAB_MARGIN_EM = 0.5  # above the tabs, and at their left
TAB_TEXT_INSET_EM = 2.2  # leaves space for the icon
ICON_EM, ICON_PITCH_EM = 1.1, 2.4
ICONS = (3, 2)  # left and right of the address
FIELD_MARGIN_EM = 0.45
LETTERS_PER_HANZI = 1.6


def draw_browser(app: App, box: Box) -> Box:
    """At the top of the box. Returns the rest of the box."""
    em = app.small.size
    tabs = box.top_row(TABS_EM * em)
    bar = box.row(tabs.bottom, ADDRESS_BAR_EM * em)
    _tabs(app, tabs)
    _address_bar(app, bar)
    return box.below(bar.bottom)


def _tabs(app: App, row: Box) -> None:
    rng, page, font = app.rng, app.page, app.small.coloured(app.theme.text)
    em = font.size
    page.fill(row, app.theme.divider)
    row = row.inset(TAB_MARGIN_EM * em).below(row.top + TAB_MARGIN_EM * em)
    width = em * rng.uniform(*TAB_WIDTH_EM)
    count = min(rng.randint(*TABS), int(row.width / width))
    chosen = rng.randint(0, max(0, count - 1))
    for number in range(count):
        tab = row.column(row.left + number * width, width)
        if number == chosen:
            page.fill(tab._replace(bottom=tab.bottom + em), app.theme.surface, TAB_MARGIN_EM * em)
        app.icon(tab.left + TAB_TEXT_INSET_EM * em / 2, tab.middle[1], ICON_EM * em, rng.choice(ACCENTS), "logo")
        caption = tab.inset(TAB_TEXT_INSET_EM * em)
        page.label(app.text.page_title(app.chars(caption, font)), font, caption)


def _address_bar(app: App, bar: Box) -> None:
    page, theme, font = app.page, app.theme, app.small.coloured(app.theme.text)
    em, (left_icons, right_icons) = font.size, ICONS
    pitch = ICON_PITCH_EM * em
    page.fill(bar, theme.surface)
    page.rule(bar, bar.bottom - 1, theme.divider)
    for step in range(left_icons):
        app.icon(bar.left + (step + 0.5) * pitch, bar.middle[1], ICON_EM * em, theme.muted, "arrow")
    for step in range(right_icons):
        app.icon(bar.right - (step + 0.5) * pitch, bar.middle[1], ICON_EM * em, theme.muted)
    field = Box(bar.left + left_icons * pitch, bar.top, bar.right - right_icons * pitch, bar.bottom)
    field = field.inset(0, FIELD_MARGIN_EM * em)
    page.fill(field, theme.background, radius=em)
    if (address := field.inset(em)).width > em:
        page.label(app.text.address(int(LETTERS_PER_HANZI * app.chars(address, font))), font, address)
