"""A screenshot: a chat, a list, a web page or a film with subtitles. A wide picture has several panes."""

from ...colour import solid
from ...layout import Plan
from ...settings import Settings, Share
from ..context import SceneContext
from ..pages import TextSize, new_page, put_required, sample_kind, sample_size
from .app import App
from .chat import draw_chat
from .lists import draw_list
from .subtitles import draw_subtitles
from .theme import Theme
from .web import draw_web_page

MIN_PANE_EM = 17
PHONE_ASPECT = 0.55  # width over height
SIDEBAR_EM = 20  # the contacts beside a chat
MAX_SIDEBAR_WIDTH = 0.4  # of the picture's


class Screen(Settings):
    text_size: TextSize = (11, 24)  # of the body
    chats: Share = 0.28
    lists: Share = 0.22
    subtitles: Share = 0.15  # the other pictures are web pages
    dark: Share = 0.3

    def plan(self, context: SceneContext) -> Plan:
        rng, (width, height) = context.rng, context.size
        kind = sample_kind(rng, {"chats": self.chats, "lists": self.lists, "subtitles": self.subtitles}, "web pages")
        dark = rng.random() < self.dark
        theme = Theme.sample(rng, dark)
        em = sample_size(rng, self.text_size, max_size=min(width, height) / MIN_PANE_EM)
        page = new_page(context, Plan(solid(context.size, theme.surface)))
        app, box = App.sample(context, page, theme, em), page.box
        if context.required:
            margin = em / 2
            rest = put_required(context, page, app.font, box.inset(margin, margin))
            box = box.below(rest.top + margin)

        panes = max(1, min(round(width / height / PHONE_ASPECT), width // (MIN_PANE_EM * em)))
        if kind == "subtitles":
            draw_subtitles(app, box)
        elif kind == "web pages":
            draw_web_page(app, box)
        elif kind == "lists":
            for pane in box.columns(panes):
                draw_list(app, pane, phone=True)
                app = app.another(Theme.sample(rng, dark))
        elif panes > 1:
            sidebar = box.left_column(min(SIDEBAR_EM * em, MAX_SIDEBAR_WIDTH * width))
            draw_list(app, sidebar, phone=False)
            draw_chat(app, box._replace(left=sidebar.right), phone=False)
        else:
            draw_chat(app, box, phone=True)

        for name in ("chats", "lists", "subtitles"):
            page.plan.count(f"screens of {name}", kind == name)
        page.plan.count("dark screens", dark)
        return page.plan
