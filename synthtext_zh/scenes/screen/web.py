"""A web page: a menu over an article and its sidebar, over a grid of cards, or over a table."""

from ...colour import WHITE, Colour
from ...layout.box import Box
from ...randomness import weighted
from ..ornaments import ORNAMENTS
from ..pages import put_ornament, sample_ornaments
from .app import App
from .article import LEADING, draw_article
from .browser import draw_browser
from .cards import draw_cards
from .records import draw_records

KINDS = {"article": 11, "cards": 6, "records": 3}
BROWSER_SHARE = 0.5  # of wide pages
CONTENT_WIDTH_EM = (50, 90)
MIN_ARTICLE_WIDTH_EM = 24  # beside a sidebar
SIDEBAR_WIDTH_EM = 17
SIDEBAR_GAP_EM = 2

MENU_HEIGHT_EM = 3.4
DARK_MENU: Colour = (36, 40, 48)
LOGO_EM, MENU_ICON_EM = 2, 1.3
MENU_LEFT_EM, MENU_RIGHT_EM = 3, 2  # beside the items, for the logo and for the icon
MENU_ITEMS = (4, 9)
MENU_ITEM_CHARS = 5
MENU_GAP_EM = (1.2, 2.5)

# The sidebar has groups of links, each under a heading with a coloured mark.
LINKS = (4, 9)
LINK_EXTRA_PX = 2  # beyond the leading
MIN_GROUP_EM = 3  # and one link
HEADING_ROW_EM = 2.4
HEADING_INDENT_EM = 0.8
MARK_WIDTH_EM, MARK_MARGIN_EM = 0.25, 0.7  # the margin is above and below it
ORNAMENTS_EM = {"qr": (6, 6), "icons": (14, 2), "banner": (17, 5), "picture": (17, 7)}  # width and height
MIN_HEIGHT_FOR_ORNAMENT_EM = 8


def draw_web_page(app: App, box: Box) -> None:
    em, kind = app.em, weighted(app.rng, KINDS)
    if box.width > box.height and app.rng.random() < BROWSER_SHARE:
        box = draw_browser(app, box)
    margin = max(em, (box.width - em * app.rng.uniform(*CONTENT_WIDTH_EM)) / 2)
    content = box.inset(margin)
    _menu(app, box.top_row(MENU_HEIGHT_EM * em), content)
    content = content._replace(top=box.top + (MENU_HEIGHT_EM + 1) * em, bottom=box.bottom - em / 2)
    if kind != "article":
        (draw_cards if kind == "cards" else draw_records)(app, content)
        return
    if content.width < (MIN_ARTICLE_WIDTH_EM + SIDEBAR_WIDTH_EM) * em or box.width < box.height:
        draw_article(app, content)
        return
    sidebar = content.right_column(SIDEBAR_WIDTH_EM * em)
    draw_article(app, content._replace(right=sidebar.left - SIDEBAR_GAP_EM * em))
    _sidebar(app, sidebar)


def _menu(app: App, bar: Box, content: Box) -> None:
    rng, page, theme, em = app.rng, app.page, app.theme, app.em
    fill, ink = rng.choice([(theme.accent, WHITE), (theme.background, theme.text), (DARK_MENU, WHITE)])
    page.fill(bar, fill)
    gap = em * rng.uniform(*MENU_GAP_EM)
    row = content.row(bar.top, bar.height)
    app.icon(row.left + em, row.middle[1], LOGO_EM * em, ink, "logo")
    row = row._replace(left=row.left + MENU_LEFT_EM * em, right=row.right - MENU_RIGHT_EM * em)
    app.icon(row.right + em, row.middle[1], MENU_ICON_EM * em, ink)
    for _ in range(rng.randint(*MENU_ITEMS)):
        if row.width > MENU_ITEM_CHARS * em:
            width = page.label(app.text.menu_item(MENU_ITEM_CHARS), app.font.coloured(ink), row)
            row = row._replace(left=row.left + width + gap)


def _sidebar(app: App, free: Box) -> None:
    rng, theme, em = app.rng, app.theme, app.em
    pitch = em * rng.uniform(*LEADING) + LINK_EXTRA_PX
    font = app.font.coloured(rng.choice([theme.link, theme.text]))
    ornaments = sample_ornaments(app.context, list(ORNAMENTS_EM))
    while free.height > MIN_GROUP_EM * em + pitch:
        free = _heading(app, free)
        for _ in range(min(rng.randint(*LINKS), int(free.height / pitch))):
            app.page.label(app.context.text.document.list_item(app.chars(free)), font, free.top_row(pitch))
            free = free.below(free.top + pitch)
        if ornaments and free.height > MIN_HEIGHT_FOR_ORNAMENT_EM * em:
            free = _ornament(app, free.below(free.top + em), ornaments.pop())
        free = free.below(free.top + em)


def _heading(app: App, free: Box) -> Box:
    """At the top of the box. Returns the rest of the box."""
    page, em = app.page, app.em
    row = free.top_row(HEADING_ROW_EM * em)
    page.fill(row.left_column(MARK_WIDTH_EM * em).inset(0, MARK_MARGIN_EM * em), app.theme.accent)
    page.label(app.text.section(app.chars(row) - 1), app.bold, row._replace(left=row.left + HEADING_INDENT_EM * em))
    page.rule(row, row.bottom, app.theme.divider)
    return free.below(row.bottom + em / 2)


def _ornament(app: App, free: Box, kind: str) -> Box:
    """At the top left of the box. Returns the rest of the box."""
    width_em, height_em = ORNAMENTS_EM[kind]
    box = free.left_column(width_em * app.em).top_row(height_em * app.em)
    if kind in ORNAMENTS:
        put_ornament(app.page, app.rng, kind, box, app.theme.text)
    else:
        app.picture(box)
    return free.below(box.bottom)
