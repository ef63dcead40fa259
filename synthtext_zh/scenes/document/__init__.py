"""A printed page: prose in one or more columns, a form, or vertical text. The camera scans or photographs it."""

import numpy as np

from ...layout import Plan
from ...settings import Settings, Share
from ..context import SceneContext
from ..pages import TextSize, new_page, put_required, sample_kind, sample_size
from .form import write_form
from .hand_marks import mark_by_hand
from .margins import write_footer, write_header
from .prose import write_prose
from .seal import SIGNATURE_EM, write_signature
from .sheet import Sheet
from .vertical import write_vertical

MIN_PAGE_EM = 14  # the text is made smaller until the page's shorter side holds so many characters
MARKED_SHARE = 0.15  # of pages have a reader's marks
SIDE_MARGIN = (0.06, 0.13)  # of the page's width
TOP_MARGIN = (0.06, 0.1)  # of its height


class Document(Settings):
    text_size: TextSize = (18, 32)  # of the body
    forms: Share = 0.35
    vertical: Share = 0.12
    columns: Share = 0.18  # the other pages are prose in one column
    tables: Share = 0.45  # of the pages that are not vertical
    figures: Share = 0.3  # of the pages of prose
    seals: Share = 0.2

    def plan(self, context: SceneContext) -> Plan:
        rng, (width, height) = context.rng, context.size
        page = new_page(context, Plan(np.full((height, width, 3), 255, np.uint8)))
        shares = {"forms": self.forms, "vertical": self.vertical, "columns": self.columns}
        kind = sample_kind(rng, shares, "prose")
        has_table = rng.random() < self.tables
        has_figure = rng.random() < self.figures
        has_seal = rng.random() < self.seals
        em = sample_size(rng, self.text_size, max_size=min(width, height) / MIN_PAGE_EM)
        if kind in ("forms", "columns"):  # their print tends to be small
            em = sample_size(rng, self.text_size, max_size=em)
        sheet = Sheet.sample(context, page, em)
        frame = page.box.inset(width * rng.uniform(*SIDE_MARGIN), height * rng.uniform(*TOP_MARGIN))

        write_header(sheet, frame, is_official=kind == "forms" or has_seal or has_table)
        body = put_required(context, page, sheet.body, frame)
        signature_height = SIGNATURE_EM * em
        has_seal = has_seal and signature_height < body.height / 2
        if has_seal:
            body = body.above(body.bottom - signature_height)
        if kind == "forms":
            end = write_form(sheet, body, has_table)
        elif kind == "vertical":
            end = write_vertical(sheet, body)
        else:
            end = write_prose(sheet, body, kind == "columns", has_table, has_figure, official=has_seal)
        if has_seal:
            write_signature(sheet, frame.row(end, signature_height))
        write_footer(sheet, frame)
        if rng.random() < MARKED_SHARE:
            mark_by_hand(sheet, frame)

        page.plan.count("pages that are forms", kind == "forms")
        page.plan.count("pages of vertical text", kind == "vertical")
        page.plan.count("pages in columns", kind == "columns")
        page.plan.count("pages with a seal", has_seal)
        return page.plan
