"""Which pictures or lines must stay on one side of a split. Each function gives a group number for each of them."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

import numpy as np

_PASSAGE_BYTES = 24  # in UTF-8, so 8 hanzi or 24 letters: lines that share this much were probably cut from one text


def group_pictures(photographs: Sequence[Sequence[str]]) -> np.ndarray:
    """Pictures that share a photograph are one group."""
    numbers: dict[str, int] = {}
    return _connected([numbers.setdefault(name, len(numbers)) for name in names] for names in photographs)


def group_lines(texts: Sequence[str], passages: bool) -> np.ndarray:
    """Lines that differ only in spaces, width or letter case are one group.

    With `passages`, so are lines that have a long stretch in common.
    """
    numbers: dict[str, int] = {}
    folded = ("".join(unicodedata.normalize("NFKC", text).casefold().split()) for text in texts)
    distinct = np.array([numbers.setdefault(text, len(numbers)) for text in folded])
    return _connected(map(_passages, numbers))[distinct] if passages else distinct


def _passages(text: str) -> list[int]:
    """A 64-bit hash of each stretch of `_PASSAGE_BYTES` that begins with a character."""
    data = text.encode("utf-8", "surrogateescape")
    if len(data) < _PASSAGE_BYTES:
        return []
    starts = accumulate((len(char.encode("utf-8", "surrogateescape")) for char in text), initial=0)
    return [hash(data[start : start + _PASSAGE_BYTES]) for start in starts if start + _PASSAGE_BYTES <= len(data)]


def _connected(keys_of_items: Iterable[list[int]]) -> np.ndarray:
    """A group number for each item. Items that share a key, directly or through others, are in one group."""
    counts: list[int] = []

    def flattened() -> Iterator[int]:
        for keys in keys_of_items:
            counts.append(len(keys))
            yield from keys

    from scipy.sparse import coo_array, csgraph  # slow to import, and only a split needs it

    distinct, keys = np.unique(np.fromiter(flattened(), np.int64), return_inverse=True)
    items, nodes = np.repeat(np.arange(len(counts)), counts), len(counts) + len(distinct)
    graph = coo_array((np.ones(len(keys), bool), (items, len(counts) + keys)), (nodes, nodes))
    return csgraph.connected_components(graph, directed=False)[1][: len(counts)]
