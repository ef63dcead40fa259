"""A frame of a film, with subtitles and a player's controls."""

import numpy as np

from ...colour import BLACK, WHITE, Colour
from ...effects.camera.fields import darken
from ...layout.box import Box
from ...layout.legibility import MIN_EM_HANZI
from ..pages import put_photograph
from .app import ICON_EM, ICON_INSET_EM, App

LETTERBOX_SHARE = 0.3
BAR_HEIGHT = 0.17  # of the film's, above and below: the text lies there, with or without black bars
FOOT_BRIGHTNESS = (0.35, 0.8)  # a player darkens the foot of the picture
FOOT_BARS = 2  # the height of that foot

SCALE = (1.5, 2.4)  # of the body's size
MIN_HEIGHT_PX = MIN_EM_HANZI + 2
MAX_ROWS, MAX_CHARS = 2, 22
SPARE_CHARS = 2  # of the film's width
LEADING = 1.4  # em
INKS: tuple[Colour, ...] = (WHITE, WHITE, WHITE, (255, 232, 80))
MARGIN_EM = 0.12  # for an outline
BILINGUAL_SHARE = 0.4
LATIN_SCALE = 0.65  # of the subtitle's size
LETTERS_PER_HANZI = 2
SECOND_ROW_SHARE = 0.25  # of the other subtitles

TITLE_SHARE = 0.5
TITLE_SCALE = 0.8  # of the subtitle's size
TITLE_MARGIN_EM = 2

COMMENTS_SHARE = 0.5  # of the films with no title
COMMENTS_HEIGHT = 0.4  # of the film's
COMMENT_ROWS, COMMENTS_IN_ROW = (2, 6), (1, 3)
COMMENT_SCALE, COMMENT_LEADING = 1.3, 1.6
COMMENT_START = (0.5, 1.0)  # of its slot, from the right

CONTROLS_SHARE = 0.4
CONTROLS_EM = 2.6
CONTROLS_COLOUR: Colour = (24, 24, 24)
TRACK_COLOUR: Colour = (90, 90, 90)
TRACK_PX = 3
INNER_ICON_INSET_EM = 4  # of the second icon from the right
TIME_LEFT_EM, TIME_RIGHT_EM = 3, 5  # beside the time, for the icons


def draw_subtitles(app: App, box: Box) -> None:
    rng, em = app.rng, app.em
    app.page.fill(box, BLACK)
    has_controls = rng.random() < CONTROLS_SHARE
    controls = box.bottom_row(CONTROLS_EM * em if has_controls else 0)
    film = box.above(controls.top)
    bar_height = BAR_HEIGHT * film.height
    _picture(app, film, bar_height)

    size = min(em * rng.uniform(*SCALE), bar_height / MAX_ROWS / LEADING)
    if rng.random() < TITLE_SHARE:
        title_box = film.top_row(bar_height).inset(TITLE_MARGIN_EM * em)
        _subtitle(app, app.text.title(), TITLE_SCALE * size, title_box, WHITE, centred=False)
    elif rng.random() < COMMENTS_SHARE and not app.context.own_backgrounds:
        _comments(app, film.top_row(COMMENTS_HEIGHT * film.height))
    _rows(app, film.bottom_row(bar_height), size)
    if has_controls:
        _controls(app, controls)


def _picture(app: App, film: Box, bar_height: float) -> None:
    # A user's photograph may hold text anywhere, so the subtitles keep off it.
    if app.rng.random() < LETTERBOX_SHARE or app.context.own_backgrounds:
        put_photograph(app.context, app.page, film.inset(0, bar_height))
        return
    put_photograph(app.context, app.page, film)
    foot_top = max(0, round(film.bottom - FOOT_BARS * bar_height))
    foot = app.page.plan.image[foot_top : round(film.bottom)]
    if foot.size:
        darkest = app.rng.uniform(*FOOT_BRIGHTNESS)
        gains = np.array([1, 1, darkest, darkest, darkest])  # from its top down
        darken(foot, gains[:, None, None].repeat(3, axis=2))


def _comments(app: App, box: Box) -> None:
    """What viewers say, drifting across the picture in rows."""
    rng, height = app.rng, max(MIN_HEIGHT_PX, COMMENT_SCALE * app.em)
    pitch = COMMENT_LEADING * height
    for number in range(min(rng.randint(*COMMENT_ROWS), int(box.height / pitch))):
        row = box.row(box.top + number * pitch, pitch)
        for slot in row.columns(rng.randint(*COMMENTS_IN_ROW), gap=2 * height):
            slot = slot.right_column(slot.width * rng.uniform(*COMMENT_START))
            text = app.text.comment(max(1, int(slot.width / height)))
            _subtitle(app, text, height, slot, rng.choice(INKS), centred=False)


def _rows(app: App, bar: Box, size: float) -> None:
    """One or two rows of subtitles, `size` pixels high."""
    rng = app.rng
    chars = min(MAX_CHARS, int(bar.width / max(size, MIN_EM_HANZI)) - SPARE_CHARS)
    ink = rng.choice(INKS)
    rows = [(app.text.subtitle(chars), size)]
    if rng.random() < BILINGUAL_SHARE:
        rows.append((app.context.text.line("latin", LETTERS_PER_HANZI * chars), LATIN_SCALE * size))
    elif rng.random() < SECOND_ROW_SHARE:
        rows.append((app.text.subtitle(chars), size))
    block, top = app.page.plan.new_block(), bar.top
    for text, height in rows:
        height = max(height, MIN_HEIGHT_PX)
        _subtitle(app, text, height, bar.inset(app.em).row(top, LEADING * height), ink, block=block)
        top += LEADING * height


def _subtitle(
    app: App, text: str, height: float, box: Box, ink: Colour, centred: bool = True, block: int | None = None
) -> None:
    """These lines take the recipe's text effects, which give them their outline."""
    if app.page.blank or not text or box.width <= 0:
        return
    line = app.context.typesetter.line(text, height, face=app.bold.lettering.face, plain=True)
    height = min(height, box.width * line.thickness / line.length)
    length = height * line.length / line.thickness
    left = box.middle[0] - length / 2 if centred else box.left
    top = box.middle[1] - height / 2
    margin = MARGIN_EM * height
    if app.page.take(Box(left, top, left + length, top + height).inset(-margin, -margin)):
        app.page.plan.add(line, line.at(left, top, height), block=block, colour=ink, margin=MARGIN_EM)


def _controls(app: App, bar: Box) -> None:
    em, page = app.em, app.page
    played = bar.left_column(app.rng.random() * bar.width)
    page.fill(bar, CONTROLS_COLOUR)
    page.rule(bar, bar.top, TRACK_COLOUR, TRACK_PX)
    page.rule(played, bar.top, app.theme.accent, TRACK_PX)
    for x in (bar.left + ICON_INSET_EM * em, bar.right - ICON_INSET_EM * em, bar.right - INNER_ICON_INSET_EM * em):
        app.icon(x, bar.middle[1], ICON_EM * em, WHITE, app.rng.choice(["icon", "arrow"]))
    time_box = bar._replace(left=bar.left + TIME_LEFT_EM * em, right=bar.right - TIME_RIGHT_EM * em)
    page.label(app.text.time(), app.small.coloured(WHITE), time_box)
