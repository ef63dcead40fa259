"""The article of a web page: a title, and paragraphs with headings, tables and a photograph between them."""

from dataclasses import dataclass

from ...layout.box import Box
from ...layout.font import Font
from ...randomness import weighted
from ..pages import put_photograph
from .app import App
from .records import put_records

LEADING = (1.3, 2.0)  # em
INDENTS_EM = (0, 2)  # one or the other
PARAGRAPH_CHARS = (60, 260)
PARAGRAPH_GAP_EM = 0.7
BLOCKS = {"paragraph": 6, "heading": 2, "photograph": 1.2, "table": 0.8}  # a paragraph follows each of the others
MAX_BLOCKS = 200

TITLE_SCALE = (1.4, 2.0)  # of the body's size
TITLE_LEADING = 1.4  # em
HEADING_SCALE = 1.15
MIN_HEIGHT_FOR_HEADING_EM = 5

PHOTOGRAPH_HEIGHT_EM = (8, 16)
MAX_PHOTOGRAPH_ASPECT = 1.7  # width over height

MIN_HEIGHT_FOR_TABLE_EM = 8
TABLE_ROWS = (2, 6)
ROW_EM, COLUMN_EM = 2.2, 10


def draw_article(app: App, box: Box) -> None:
    rng, em, text = app.rng, app.em, app.context.text.document
    leading = rng.uniform(*LEADING)
    indent = em * rng.choice(INDENTS_EM)
    column = _Column(app, box)
    column.paragraph(text.title(), app.bold.scaled(rng.uniform(*TITLE_SCALE)), TITLE_LEADING)
    column.paragraph(f"{text.date()} {text.issuer()}".strip(), app.small, TITLE_LEADING)

    block, blocks = "paragraph", dict(BLOCKS)
    for _ in range(MAX_BLOCKS):
        free_em = column.free.height / em
        if block == "heading" and free_em > MIN_HEIGHT_FOR_HEADING_EM:
            column.paragraph(text.heading(), app.bold.scaled(HEADING_SCALE), leading)
        elif block == "photograph" and free_em > PHOTOGRAPH_HEIGHT_EM[0]:
            column.photograph()
            del blocks["photograph"]  # a sample has only one
        elif block == "table" and free_em > MIN_HEIGHT_FOR_TABLE_EM:
            column.table()
        whole = column.paragraph(text.paragraph(rng.randint(*PARAGRAPH_CHARS)), app.font, leading, indent)
        if not whole or column.free.height < em:
            return
        block = weighted(rng, blocks)


@dataclass
class _Column:
    app: App
    free: Box  # what is left of it

    def paragraph(self, text: str, font: Font, leading: float, indent: float = 0) -> bool:
        """Whether all of it fits."""
        page, free = self.app.page, self.free
        paragraph = page.wrap(text, font, free.width, depth=free.height, leading=leading, indent=indent)
        page.put(paragraph, free.left, free.top)
        if text:
            self.free = free.below(free.top + paragraph.depth + PARAGRAPH_GAP_EM * self.app.em)
        return not paragraph.rest

    def photograph(self) -> None:
        app, free = self.app, self.free
        height = min(free.height, app.em * app.rng.uniform(*PHOTOGRAPH_HEIGHT_EM))
        box = free.middle_column(MAX_PHOTOGRAPH_ASPECT * height).top_row(height)
        put_photograph(app.context, app.page, box)
        self.free = free.below(box.bottom + app.em)

    def table(self) -> None:
        app = self.app
        bottom = put_records(app, self.free, app.rng.randint(*TABLE_ROWS), ROW_EM * app.em, COLUMN_EM)
        self.free = self.free.below(bottom + app.em)
