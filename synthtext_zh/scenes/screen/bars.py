"""The bars at the top and the foot of an app."""

from ...colour import WHITE, Colour
from ...layout.box import Box
from .app import ICON_EM, ICON_INSET_EM, LARGE_ICON_EM, TEXT_ROW_EM, App

TITLE_BAR_EM = 3
TITLE_SCALE = 1.1  # of the body's size
TITLE_MARGIN_EM = 4  # on either side, when the title's length is chosen
BACK_ARROW_EM = 1.1
COLOURED_BAR_SHARE = 0.3  # of phones

STATUS_BAR_EM = 1.8
BATTERY_WIDTH_EM = 1.4
BATTERY_MARGIN_EM = 0.55  # above and below
CHARGE = (0.3, 1)
SIGNAL_OFFSET_EM = 1.6  # to the left of the battery
SIGNAL_BARS = 4
SIGNAL_GAP_EM = 1 / 12

TAB_BAR_EM = 3.6
TABS = (3, 5)
MIN_TAB_WIDTH_EM = 4
TAB_ICON_Y_EM, TAB_TEXT_Y_EM = 1.2, 2  # the icon's middle and the text's top


def title_chars(app: App, pane: Box) -> int:
    return app.chars(pane.inset(TITLE_MARGIN_EM * app.em))


def draw_title_bar(app: App, pane: Box, title: str, phone: bool) -> Box:
    """A phone's has the status bar over it. Returns the rest of the pane."""
    em, theme, page = app.em, app.theme, app.page
    coloured = phone and app.rng.random() < COLOURED_BAR_SHARE
    fill, ink = (theme.accent, WHITE) if coloured else (theme.background, theme.text)
    status = pane.top_row(STATUS_BAR_EM * em if phone else 0)
    bar = pane.row(status.bottom, TITLE_BAR_EM * em)
    page.fill(pane.above(bar.bottom), fill)
    page.rule(pane, bar.bottom - 1, theme.divider)

    icon_inset = ICON_INSET_EM * em
    if phone:
        _status_bar(app, status.inset(em), ink)
        app.icon(bar.left + icon_inset, bar.middle[1], BACK_ARROW_EM * em, ink, "arrow")
    app.icon(bar.right - icon_inset, bar.middle[1], ICON_EM * em, ink)

    font = app.rng.choice([app.font, app.bold]).scaled(TITLE_SCALE).coloured(ink)
    between_icons = bar.inset(2 * icon_inset)
    if phone:
        page.label(title, font, between_icons, "centre")
    else:
        page.label(title, font, between_icons._replace(left=bar.left + em))
    return pane.below(bar.bottom)


def _status_bar(app: App, row: Box, ink: Colour) -> None:
    """The time, the signal and the battery."""
    em, page = app.em, app.page
    page.label(app.text.time(), app.small.coloured(ink), row.left_column(row.width / 2))
    battery = row.right_column(BATTERY_WIDTH_EM * em).inset(0, BATTERY_MARGIN_EM * em)
    page.outline(battery, ink)
    page.fill(battery.left_column(battery.width * app.rng.uniform(*CHARGE)), ink)
    signal = battery.column(battery.left - SIGNAL_OFFSET_EM * em, em)
    for step, bar in enumerate(signal.columns(SIGNAL_BARS, SIGNAL_GAP_EM * em), 1):
        page.fill(bar.below(bar.bottom - bar.height * step / SIGNAL_BARS), ink)


def draw_tab_bar(app: App, bar: Box) -> None:
    em, theme = app.em, app.theme
    app.page.fill(bar, theme.background)
    max_tabs = max(1, int(bar.width / em / MIN_TAB_WIDTH_EM))
    tabs = bar.columns(min(app.rng.randint(*TABS), max_tabs))
    chosen = app.rng.choice(tabs)
    for tab in tabs:
        font = app.small.coloured(theme.link) if tab is chosen else app.small
        app.icon(tab.middle[0], tab.top + TAB_ICON_Y_EM * em, LARGE_ICON_EM * em, font.colour)
        text = app.text.tab(app.chars(tab, font) - 1)
        app.page.label(text, font, tab.row(tab.top + TAB_TEXT_Y_EM * em, TEXT_ROW_EM * em), "centre")
