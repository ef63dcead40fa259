"""A grid of goods or videos, each with a picture, a title and a line of small print."""

from ...layout.box import Box
from .app import TEXT_ROW_EM, App
from .theme import ALERT

WIDTH_EM = (10, 17)
GAP_EM = (0.6, 1.4)
PICTURE_ASPECTS = (0.56, 0.75, 1.0)  # height over width
RADII_EM = (0, 0.5)
TITLE_ROWS = (1, 2)
TITLE_LEADING = 1.4  # em
PADDING_EM = 0.4  # below the picture
PRICE_SCALES = (1, 1.15, 1.4)  # of the body's size
PRICE_ROW_EM = 1.8
TAG_SHARE = 0.6
MAX_TAGS, TAG_CHARS, TAG_GAP_EM = 2, 4, 0.6


def draw_cards(app: App, box: Box) -> None:
    rng, em = app.rng, app.em
    gap = em * rng.uniform(*GAP_EM)
    columns = box.columns(max(1, round(box.width / em / rng.uniform(*WIDTH_EM))), gap)
    picture_height = columns[0].width * rng.choice(PICTURE_ASPECTS)
    radius, title_rows = em * rng.choice(RADII_EM), rng.randint(*TITLE_ROWS)
    price_scale = rng.choice(PRICE_SCALES)
    has_tags = rng.random() < TAG_SHARE
    title_height = title_rows * round(TITLE_LEADING * em)
    text_height = title_height + em * (PADDING_EM + PRICE_ROW_EM + has_tags * TEXT_ROW_EM)

    top = box.top
    while top + em < box.bottom:
        for column in columns:
            picture = column.row(top, picture_height)
            app.picture(picture, radius)
            if picture.bottom + text_height <= box.bottom:  # the window cuts the last row off
                title = column.row(picture.bottom + PADDING_EM * em, title_height)
                _card(app, title, title_rows, price_scale, has_tags)
        top += picture_height + text_height + gap


def _card(app: App, title: Box, title_rows: int, price_scale: float, has_tags: bool) -> None:
    page, em = app.page, app.em
    card = app.text.card(title_rows * app.chars(title))
    page.put(page.wrap(card.title, app.font, title.width, depth=title.height, leading=TITLE_LEADING), *title[:2])

    row = title.row(title.bottom, has_tags * TEXT_ROW_EM * em)
    for _ in range(has_tags * app.rng.randint(0, MAX_TAGS)):
        width = app.tag(app.text.tag(TAG_CHARS), row, app.rng.choice([ALERT, app.theme.accent]))
        row = row._replace(left=row.left + width + TAG_GAP_EM * em)

    row = title.row(row.bottom, PRICE_ROW_EM * em)
    row = row._replace(left=row.left + page.label(card.value, app.bold.scaled(price_scale).coloured(ALERT), row) + em)
    if app.small.width(card.detail) <= row.width:
        page.label(card.detail, app.small, row, "right")
