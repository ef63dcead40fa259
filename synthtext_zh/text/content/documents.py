"""The words of a page: headings, prose, lists, forms and tables.

A user's text files flow through all of them in the order of the calls.
"""

from functools import cached_property
from typing import NamedTuple

from ..flow import Flow, best_end
from ..lines import MAX_FIELD_CHARS, LineWriter
from ..prose import paragraph
from ..source import Role
from ..topics import Topic

_ROW_NUMBER = "#"  # as the value of a column in forms.toml


class Field(NamedTuple):
    label: str  # with no colon
    value: str


class Table(NamedTuple):
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


class DocumentText:
    """The prose of a page has one subject. A call that says so may give "", for which the page leaves no gap."""

    def __init__(self, writer: LineWriter) -> None:
        self._writer, self._subject, self._given_back = writer, writer.topic("prose"), ""
        mixer = writer.mixer
        page_chars = mixer.settings.page_chars
        self._flow = Flow(mixer.rows, writer.index, page_chars, mixer.drawable, writer.skipped) if mixer.rows else None

    def title(self, max_chars: int = MAX_FIELD_CHARS) -> str:
        """Of a user's text, the next row if it is short enough; else ""."""
        return self._heading(self._subject.phrase("title", max_chars), max_chars)

    def heading(self, max_chars: int = MAX_FIELD_CHARS) -> str:
        """With no number. Of a user's text, the next row if it is short enough; else ""."""
        return self._heading(self._subject.phrase("heading", max_chars), max_chars)

    def paragraph(self, max_chars: int) -> str:
        """Whole sentences, as many as fit. Of a user's text, one row or a part of it."""
        max_chars = max(max_chars, 1)
        if self._given_back:
            return self._take_given_back(max_chars)
        return self._writer.passage(paragraph(self._subject, max_chars), max_chars, self._flow)

    def give_back(self, rest: str) -> None:
        """The end of a paragraph that found no place. The next calls give it first, so that no text is lost."""
        self._given_back = rest.strip() + self._given_back

    def list_item(self, max_chars: int = MAX_FIELD_CHARS) -> str:
        """With no number or bullet."""
        return self._piece("detail", self._subject.phrase("item", max_chars), max_chars)

    def form_title(self, max_chars: int = MAX_FIELD_CHARS) -> str:
        """The title over `form`. Of a user's text, the next row if it is short enough; else ""."""
        return self._heading(self._form.phrase("form_title", max_chars), max_chars)

    def form_heading(self, max_chars: int = MAX_FIELD_CHARS) -> str:
        """Of one section of the form. Of a user's text, the next row if it is short enough; else ""."""
        return self._heading(self._form.phrase("section", max_chars), max_chars)

    def form(self, count: int, max_chars: int = MAX_FIELD_CHARS) -> list[Field]:
        """The next fields of the page's form, each a label with a value that suits it."""
        fields: list[Field] = []
        while len(fields) < count:
            if not self._form_fields:
                self._form_fields += self._writer.topic("forms").each("fields")
            label, value = self._form_fields.pop(0).split("=")
            fields.append(
                Field(self._piece("tag", label, max_chars, fixed=True), self._piece("detail", value, max_chars))
            )
        return fields

    def table(self, row_count: int, column_count: int, max_chars: int = MAX_FIELD_CHARS) -> Table:
        """A header, and rows whose cells suit it. Columns that fit `max_chars` whole are preferred."""
        columns: list[list[str]] = []  # each its caption, then its cells
        while len(columns) < column_count:
            columns += _columns(self._writer.topic("forms"), row_count)
        first, *others = range(len(columns))
        self._writer.rng.shuffle(others)
        fitting = sorted([first, *others], key=lambda i: max(map(len, columns[i])) > max_chars)
        header, *rows = zip(*(columns[i] for i in sorted(fitting[:column_count])), strict=True)
        return Table(
            tuple(self._piece("tag", caption, max_chars, fixed=True) for caption in header),
            tuple(tuple(self._piece("detail", cell, max_chars) for cell in row) for row in rows),
        )

    def issuer(self, max_chars: int = MAX_FIELD_CHARS) -> str:
        """The firm or office that the page speaks of, for its signature and seal; "" with a user's text."""
        return self._margin(self._subject.kept("body"), max_chars)

    def date(self, max_chars: int = MAX_FIELD_CHARS) -> str:
        """For the signature; "" with a user's text."""
        return self._margin(self._subject.kept("day"), max_chars)

    def seal_caption(self, max_chars: int = MAX_FIELD_CHARS) -> str:
        """The line under a seal's star; "" with a user's text."""
        return self._margin(self._subject.kept("seal"), max_chars)

    def signing(self, max_chars: int = MAX_FIELD_CHARS) -> str:
        """Who signs a part of a form, as "经办人：张三"; "" with a user's text."""
        return self._margin(self._form.phrase("signing", max_chars), max_chars)

    def footnote(self, max_chars: int) -> str:
        """A source, with no number; "" with a user's text."""
        return self._margin(self._subject.phrase("footnote", max_chars), max_chars)

    def running_head(self, max_chars: int = MAX_FIELD_CHARS) -> str:
        """For the top margin; "" with a user's text."""
        return self._margin(self._subject.phrase("running_head", max_chars), max_chars)

    def page_number(self, max_chars: int = MAX_FIELD_CHARS) -> str:
        """For the bottom margin; "" with a user's text."""
        return self._margin(self._subject.kept("page_number"), max_chars)

    @cached_property
    def _form(self) -> Topic:
        return self._writer.topic("forms")

    @cached_property
    def _form_fields(self) -> list[str]:
        return self._form.each("fields")

    def _heading(self, suggestion: str, max_chars: int) -> str:
        if self._flow and (self._given_back or not self._flow.next_row_fits(max_chars)):
            return ""
        return self._piece("title", suggestion, max_chars)

    def _piece(self, role: Role, suggestion: str, max_chars: int, fixed: bool = False) -> str:
        if self._flow and self._given_back:
            return self._take_given_back(max_chars)
        return self._writer.field(role, suggestion, max_chars, fixed, self._flow)

    def _margin(self, text: str, max_chars: int) -> str:
        if all(source.own for source in self._writer.mixer.sources):
            return ""
        return self._writer.verbatim(self._writer.shorten(text, max_chars))

    def _take_given_back(self, max_chars: int) -> str:
        text = self._given_back
        end = best_end(text, max_chars)
        self._given_back = text[end:].strip()
        return text[:end].strip()


def _columns(topic: Topic, row_count: int) -> list[list[str]]:
    columns = [[column.partition("=")[0]] for column in topic.each("columns")]
    for number in range(1, row_count + 1):
        for cells, column in zip(columns, topic.each("columns"), strict=True):
            value = column.partition("=")[2]
            cells.append(str(number) if value == _ROW_NUMBER else value)
    return columns
