"""Which of the bundled kinds of picture a real one is most like."""

from .observing import Observation

# Each scene kind, and the bundled recipe that is made for it.
RECIPES = {
    "street": "street",
    "advert": "web",
    "document": "document",
    "receipt": "receipt",
    "screen": "screen",
    "line": "lines",
}
PAGES = ("document", "receipt")
SCATTERED = ("street", "advert")  # `layout.lines` and `layout.height` govern these

_PAGE_PAPER_SHARE = 0.7
_PAGE_CHARACTERS = 80
_PAGE_TEXT_HEIGHT = 0.03  # at most, as a share of the longer side
_TALL = 1.75  # height over width, of a receipt or a telephone's screen
_WIDE = 1.5  # width over height, of a computer's screen; a sheet on its side has 1.41
_SCREEN_FLAT_SHARE, _ADVERT_FLAT_SHARE = 0.4, 0.12
_SQUARE = 0.05  # no camera takes square pictures


def kind_of(picture: Observation) -> str:
    (width, height), values = picture.size, picture.values
    heights, flat = sorted(values.get("height", ())), values["flat"][0]
    small_print = bool(heights) and heights[len(heights) // 2] < _PAGE_TEXT_HEIGHT * max(width, height)
    is_wordy = sum(values.get("length", ())) > _PAGE_CHARACTERS
    on_paper = values["paper"][0] > _PAGE_PAPER_SHARE and is_wordy
    is_tall = height > _TALL * width
    is_monitor = width > _WIDE * height and is_wordy
    if (is_tall or is_monitor) and small_print and flat > _SCREEN_FLAT_SHARE:
        return "screen"
    if on_paper and small_print and abs(width / height - 1) > _SQUARE:
        return "receipt" if is_tall else "document"
    return "advert" if flat > _ADVERT_FLAT_SHARE or abs(width / height - 1) <= _SQUARE else "street"
