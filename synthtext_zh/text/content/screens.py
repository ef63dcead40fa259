"""The words on a screen: a chat, a list, buttons and subtitles."""

from typing import NamedTuple

from ..lines import MAX_FIELD_CHARS, LineWriter


class Message(NamedTuple):
    text: str
    mine: bool  # sent from this device


class ListRow(NamedTuple):
    title: str  # a contact, a setting, a song
    detail: str  # the smaller line under it
    value: str  # at the right: a time, a price, a state


class ScreenText:
    """The title, the list rows and the buttons are those of one app."""

    def __init__(self, writer: LineWriter) -> None:
        self._writer, self._app = writer, writer.topic("screens")

    @property
    def has_switches(self) -> bool:
        return self._app.name == "settings"

    def title(self, max_chars: int = MAX_FIELD_CHARS) -> str:
        return self._writer.field("title", self._app.phrase("app_title", max_chars), max_chars)

    def contact(self, max_chars: int = MAX_FIELD_CHARS) -> str:
        """The name of a person or a group, for the top of a chat."""
        return self._writer.field("title", self._app.phrase("contact_name", max_chars), max_chars)

    def chat(self, count: int, max_chars: int = MAX_FIELD_CHARS) -> list[Message]:
        """Messages that answer one another."""
        texts: list[tuple[str, bool]] = []
        while len(texts) < count:
            mine = self._writer.rng.random() < 0.5
            for text in self._app.phrase("exchange").split("|"):
                texts.append((text, mine))
                mine = not mine
        return [Message(self._writer.field("detail", text, max_chars), mine) for text, mine in texts[:count]]

    def list_rows(self, count: int, max_chars: int = MAX_FIELD_CHARS) -> list[ListRow]:
        field = self._writer.field
        rows = (self._app.phrase("row").split("|") for _ in range(count))
        return [
            ListRow(
                field("title", title, max_chars), field("detail", detail, max_chars), field("tag", value, max_chars)
            )
            for title, detail, value in rows
        ]

    def button(self, max_chars: int = MAX_FIELD_CHARS) -> str:
        """The word on a button, a tab or a link."""
        return self._writer.field("tag", self._app.phrase("button", max_chars), max_chars)

    def tab(self, max_chars: int = MAX_FIELD_CHARS) -> str:
        """The word under an icon at the foot of an app."""
        return self._writer.field("tag", self._app.phrase("tab", max_chars), max_chars)

    def menu_item(self, max_chars: int = MAX_FIELD_CHARS) -> str:
        return self._writer.field("tag", self._app.phrase("menu_item", max_chars), max_chars)

    def section(self, max_chars: int = MAX_FIELD_CHARS) -> str:
        """The heading over a group of links."""
        return self._writer.field("title", self._app.phrase("section", max_chars), max_chars)

    def page_title(self, max_chars: int = MAX_FIELD_CHARS) -> str:
        """For a browser's tab."""
        return self._writer.field("title", self._app.phrase("page_title", max_chars), max_chars)

    def address(self, max_chars: int = MAX_FIELD_CHARS) -> str:
        """Of a web page."""
        return self._writer.field("latin", self._app.phrase("page_address", max_chars), max_chars)

    def card(self, max_chars: int = MAX_FIELD_CHARS) -> ListRow:
        """One of a shop's goods: its name, how many were sold, and its price."""
        field = self._writer.field
        title, sold, price = self._app.any("card").split("|")
        return ListRow(
            field("title", title, max_chars), field("tag", sold, max_chars), field("price", price, max_chars)
        )

    def tag(self, max_chars: int = MAX_FIELD_CHARS) -> str:
        """A word on a coloured pill."""
        return self._writer.field("tag", self._app.phrase("card_tag", max_chars), max_chars)

    def badge(self) -> str:
        """A count of unread messages; "" with a user's text."""
        return "" if self._writer.mixer.has_own_text else self._writer.verbatim(self._app.any("unread"))

    def time(self, max_chars: int = MAX_FIELD_CHARS) -> str:
        """A time of day, for the status bar or between messages."""
        return self._writer.field("latin", self._app.any("clock"), max_chars)

    def comment(self, max_chars: int = MAX_FIELD_CHARS) -> str:
        """Of a viewer, on a film."""
        return self._writer.field("detail", self._app.phrase("comment", max_chars), max_chars)

    def subtitle(self, max_chars: int = MAX_FIELD_CHARS) -> str:
        """A line of speech, with spaces for its punctuation."""
        return self._writer.field("detail", self._app.phrase("subtitle", max_chars), max_chars)
