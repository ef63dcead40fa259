import pytest

from synthtext_zh import Recipe
from synthtext_zh.glyphs import charset
from synthtext_zh.text import Phrases


@pytest.fixture(scope="session")
def drawable():
    return frozenset(charset("gb2312") + charset("ascii") + charset("punctuation") + " ¥￥×®℃°≥")


@pytest.fixture(scope="session")
def phrases(tmp_path_factory, drawable):
    """Makes Phrases from changes to the default recipe, and from rows for a text file."""

    def make(changes=None, rows=None, drawable=drawable):
        changes = dict(changes or {})
        if rows is not None:
            path = tmp_path_factory.mktemp("text") / "rows.txt"
            path.write_text("\n".join(rows), encoding="utf-8")
            changes["text.files"] = [path]
        return Phrases(Recipe().changed(changes), frozenset(drawable))

    return make
