"""A validation split that does not leak.

Pictures that show the same photograph form a group, and so do lines with the same text. A group goes whole to one
side. Train keeps every character of the recipe's `coverage` as often as was asked; validation gets only the spares.
"""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

import numpy as np

from ..errors import InputError
from ..files.parallel import Progress, ordered_map
from ..labels import BUILT_PREFIX, Sample
from ..shards import Shards
from .groups import group_lines, group_pictures

_ENOUGH = 0.5  # of the validation share that was asked for; with less, the user is told

Selection = tuple[int, Sequence[int] | None]  # a sample's index, and which of its lines are meant; None for all


@dataclass
class Split:
    sides: dict[str, Sequence[Selection]]  # "train" and "val"
    remarks: list[str] = field(default_factory=list)  # sentences for the user


def split(shards: Shards, share: float, *, by_text: bool, allow_leak: bool, workers: int, progress: Progress) -> Split:
    """Divide the lines of `shards` by their text, or else whole pictures by their photographs."""
    if not 0 < share < 1:
        raise InputError(f"--validation {share}: give a share between 0 and 1")
    photographs, lines = _read_labels(shards, workers, progress)
    # An item is what goes to one side: a line or a picture.
    texts = list(chain.from_iterable(lines)) if by_text else ["".join(texts) for texts in lines]
    noun = "line" if by_text else "image"
    wanted = max(1, round(len(texts) * share))
    if wanted >= len(texts):
        raise InputError(
            f"--validation {share}: give a share that leaves some of the {len(texts):,} {noun}s for each side"
        )

    spares, remarks = _spare_characters(shards, texts), []
    if allow_leak:
        in_val = _choose(np.arange(len(texts)), texts, spares, wanted)
    elif by_text:
        in_val = _choose(group_lines(texts, passages=True), texts, spares, wanted)
        if in_val.sum() < _ENOUGH * wanted:
            by_whole_text = _choose(group_lines(texts, passages=False), texts, spares, wanted)
            if by_whole_text.sum() > in_val.sum():
                in_val = by_whole_text
                remarks.append("The sides share no line, but they share passages: most lines have one in common.")
    else:
        in_val = _choose(group_pictures(photographs), texts, spares, wanted)

    if not in_val.any():
        raise InputError(f"--validation {share}: {_why_impossible(by_text, allow_leak, bool(spares))}")
    remarks.insert(0, f"Validation has {in_val.sum():,} of the {len(texts):,} {noun}s ({in_val.mean():.1%}).")
    if not _ENOUGH <= in_val.sum() / wanted <= 1 / _ENOUGH:
        free = " that `coverage` can spare" if spares else ""
        remarks.append(f"The set has too few different {'lines' if by_text else 'photographs'}{free} for {share:.1%}.")
    if spares:
        tested = spares.keys() & set().union(*(texts[item] for item in np.flatnonzero(in_val)))
        remarks.append(f"Train keeps the coverage. Validation tests {len(tested):,} of its {len(spares):,} characters.")
    select = partial(_select_lines, lines) if by_text else _select_pictures
    return Split({"train": select(~in_val), "val": select(in_val)}, remarks)


def _read_labels(shards: Shards, workers: int, progress: Progress) -> tuple[list[list[str]], list[list[str]]]:
    """For each sample, its photographs and the text of its lines."""
    photographs, lines = [], []
    with progress("Splitting", len(shards)) as advance:
        for run in ordered_map(partial(_labels_of_run, shards), shards.runs(), workers):
            photographs += [names for names, _ in run]
            lines += [texts for _, texts in run]
            advance(len(run))
    return photographs, lines


def _labels_of_run(shards: Shards, span: range) -> list[tuple[list[str], list[str]]]:
    return [(_backgrounds(sample), [line.text for line in sample.lines]) for sample in shards.read(span)]


def _backgrounds(sample: Sample) -> list[str]:
    """Samples that show the same built scene stay together, as those on one photograph do."""
    built = [sample.background] if sample.background.startswith(BUILT_PREFIX) else []
    return [*sample.photographs, *built]


def _spare_characters(shards: Shards, texts: Sequence[str]) -> dict[str, int]:
    """For each character that `coverage` asked for, how many more there are than train must keep."""
    characters, times = shards.manifest.coverage
    if characters == "":
        return {}
    counts = Counter(chain.from_iterable(texts))
    return {char: max(0, counts[char] - times) for char in characters or counts if counts[char]}


def _choose(groups: np.ndarray, texts: Sequence[str], spares: dict[str, int], wanted: int) -> np.ndarray:
    """Whether each item goes to validation: whole groups, about `wanted` items, and only spare characters."""
    by_group = np.argsort(groups, kind="stable")
    _, firsts, sizes = np.unique(groups, return_index=True, return_counts=True)
    ends = sizes.cumsum()
    in_val, spares, untested = np.zeros(len(texts), bool), dict(spares), {c for c, left in spares.items() if left}
    taken = 0

    def take(group: int, must_test_more: bool = False) -> None:
        nonlocal taken
        items = by_group[ends[group] - sizes[group] : ends[group]]
        if in_val[items[0]] or taken + len(items) == len(texts):
            return
        used = Counter(char for item in items for char in texts[item] if char in spares) if spares else {}
        if any(count > spares[char] for char, count in used.items()) or (must_test_more and untested.isdisjoint(used)):
            return
        for char, count in used.items():
            spares[char] -= count
        untested.difference_update(used)
        in_val[items] = True
        taken += len(items)

    def fitting(order: np.ndarray) -> Iterator[int]:
        for group in order:
            if taken >= wanted:
                return
            if taken + sizes[group] / 2 <= wanted:  # the total comes nearer to `wanted` with it than without
                yield group

    # In the order of rendering: the first round of coverage holds every character once, in the fewest lines.
    for group in fitting(np.argsort(firsts)):
        if not untested:
            break
        take(group, must_test_more=True)
    # By a hash of the text, so that a string tends to fall on the same side in every set. Pictures with no text
    # use their index, or they would all come first.
    hashes = [zlib.crc32((texts[first] or str(first)).encode("utf-8", "surrogateescape")) for first in firsts]
    for group in fitting(np.argsort(hashes, kind="stable")):
        take(group)
    for group in np.argsort(sizes, kind="stable"):  # if every group is too large, the smallest will do
        if taken:
            break
        take(group)
    return in_val


def _why_impossible(by_text: bool, allow_leak: bool, has_coverage: bool) -> str:
    if allow_leak or (by_text and has_coverage):
        return "train needs every line for `coverage`, so the set is too small to split: render a larger --count"
    if by_text:
        why = "every line has the same text, so the set is too small to split: render more texts"
    elif has_coverage:
        why = "too few photographs, each with characters that train needs for `coverage`: export crops"
    else:
        why = "every image shows the same photograph, so the set is too small to split: render from more photographs"
    return f"{why}, or give --allow-leak"


def _select_pictures(chosen: np.ndarray) -> list[Selection]:
    return [(index, None) for index in np.flatnonzero(chosen).tolist()]


def _select_lines(lines: Sequence[Sequence[str]], chosen: np.ndarray) -> list[Selection]:
    flags = iter(chosen.tolist())
    selections: list[Selection] = []
    for index, texts in enumerate(lines):
        if numbers := [number for number in range(len(texts)) if next(flags)]:
            selections.append((index, None if len(numbers) == len(texts) else numbers))
    return selections
