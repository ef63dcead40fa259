"""Options that several commands share, and the recipe that the options of a render describe."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import InputError, did_you_mean
from .program import say

if TYPE_CHECKING:
    from ..recipe import Recipe

PATH = click.Path(path_type=Path, readable=False)  # whatever opens the path says what is wrong with it


class Name(click.Choice):
    """One of many names. The message for a mistyped one gives the nearest."""

    def get_invalid_choice_message(self, value: Any, ctx: click.Context | None) -> str:
        return super().get_invalid_choice_message(value, ctx).rstrip(".") + did_you_mean(str(value), self.choices)


def _cores(context: click.Context, option: click.Parameter, value: int | None) -> int:
    from ..files.cores import all_cores

    return value or all_cores()


workers_option = click.option(
    "--workers", type=click.IntRange(1, 1024), callback=_cores, metavar="N", help="Processes.  [default: all cores]"
)


def take_keywords(values: Sequence[str] = (), file: Path | None = None) -> tuple[str, ...]:
    """The keywords in `--keyword` values and a `--keywords` file. Says on standard error how many there are."""
    from ..files.keywordlists import distinct_keywords, read_keywords, split_keywords, summary_of

    lists = [split_keywords(value) for value in values]
    if not all(lists):
        raise InputError("--keyword: a keyword cannot be empty")
    if file:
        lists.append(read_keywords(file))
    keywords = distinct_keywords(word for words in lists for word in words)
    if keywords:
        say(summary_of(keywords), err=True)
    return keywords


def recipe_from_options(
    recipe: str | Path = "street",
    *,
    count: int | None = None,
    size: str | None = None,
    fonts: Sequence[str | Path] = (),
    backgrounds: Path | None = None,
    text: Sequence[Path] = (),
    keyword: Sequence[str] = (),
    keywords: Path | None = None,
    palette: Path | None = None,
    changes: Sequence[str] = (),
) -> "Recipe":
    """The recipe with the options of `synthzh render` applied. `changes` are its `--set`s, and have the last word."""
    from ..recipe import Recipe
    from ..settings import assignments

    given: dict[str, Any] = {
        "count": count,
        "size": None if size is None else _size(size),
        "fonts": tuple(fonts) or None,
        "backgrounds": backgrounds,
        "text.files": tuple(text) or None,
        "keywords.words": take_keywords(keyword, keywords) or None,
        "palette": palette,
    }
    given = {key: value for key, value in given.items() if value is not None}
    return Recipe.load(recipe).changed({**given, **assignments(changes)})


def _size(text: str) -> tuple[int, int]:
    try:
        width, height = map(int, text.lower().replace("×", "x").replace("*", "x").split("x"))
    except ValueError as error:
        raise InputError(f"--size {text}: write WIDTHxHEIGHT, such as 800x600") from error
    return width, height
