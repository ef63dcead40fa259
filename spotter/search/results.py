"""What a search or a reading returns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..hits import Hit, points


@dataclass(frozen=True, slots=True, eq=False)
class Found:
    """One picture's result of a search."""

    path: Path | None  # None for an array or a Pillow image
    scores: Mapping[str, float]  # for every keyword asked for: that of its best place, from 0 to 1
    hits: tuple[Hit, ...]  # the places that reach the threshold, best first
    lines: tuple[np.ndarray, ...] = ()  # polygons of the text lines that were searched, on the first page
    doubtful: tuple[Hit, ...] = ()  # places a little under the threshold, best first

    def as_json(self) -> dict[str, Any]:
        return {"path": str(self.path), "scores": dict(self.scores), "hits": [hit.as_json() for hit in self.hits]}


@dataclass(frozen=True, slots=True, eq=False)
class ReadLine:
    text: str
    score: float  # the mean probability of its characters
    polygon: np.ndarray  # float32 (n, 2), clockwise from the text's own top left
    page: int = 1

    def as_json(self) -> dict[str, Any]:
        return {"text": self.text, "score": self.score, "polygon": points(self.polygon), "page": self.page}


@dataclass(frozen=True, slots=True, eq=False)
class Transcript:
    """One picture's text."""

    path: Path | None
    lines: tuple[ReadLine, ...]  # in reading order

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    def sure_of(self, min_score: float) -> "Transcript":
        return Transcript(self.path, tuple(line for line in self.lines if line.score >= min_score))

    def as_json(self) -> dict[str, Any]:
        return {"path": str(self.path), "lines": [line.as_json() for line in self.lines]}


def ranked(results: Iterable[Found], keyword: str) -> list[Found]:
    """The likeliest picture first."""
    return sorted(results, key=lambda found: -found.scores[keyword])


def hits_by_keyword(results: Iterable[Found], *, doubtful: bool = False) -> dict[str, list[tuple[Found, Hit]]]:
    """For every keyword, its hits in all pictures, or its doubtful places. Best first."""
    results = list(results)
    table: dict[str, list[tuple[Found, Hit]]] = {keyword: [] for found in results[:1] for keyword in found.scores}
    pairs = [(found, hit) for found in results for hit in (found.doubtful if doubtful else found.hits)]
    for found, hit in sorted(pairs, key=lambda pair: -pair[1].score):
        table[hit.keyword].append((found, hit))
    return table
