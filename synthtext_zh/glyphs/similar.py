"""Look-alike characters, from the table that ships with the fonts."""

from functools import cache

from .catalogue import DERIVED

TABLE = DERIVED / "lookalikes.txt"


@cache
def _table() -> dict[str, str]:
    return {row[0]: row[2:] for row in TABLE.read_text(encoding="utf-8").splitlines()}


def lookalikes(char: str) -> str:
    """The few GB2312 hanzi that look most like `char`, the nearest first; "" if `char` is not one itself."""
    return _table().get(char, "")
