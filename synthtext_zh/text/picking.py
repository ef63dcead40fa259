"""Choosing keywords from the transcriptions of real pictures: frequent, whole and meaningful."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

from ..glyphs.charsets import is_hanzi
from .words import dictionary

_LONGEST = 6  # characters of a Chinese keyword
_BOUND = 0.75  # share of its pictures in which a fragment goes on in the same way
_LATIN_WORD = re.compile(r"[^\W\d_]{4,}")
# A word that the dictionary lacks neither starts with a particle or the unit of a number, nor ends with a particle.
_NEVER_FIRST, _NEVER_LAST = "的了是与或及之也都您我你他她这那个件元只折斤", "的了是与或之"
_STOP_WORDS = """
可以 一个 没有 什么 不是 以上 以下 如果 因为 所以 但是 已经 更加 非常 所有 各种 其他 进行 以及 不会 不能 不要
自己 一样 我们 你们 他们 我的 这个 这些 那么 这样 就是 还是 或者 之一 只要 只有
about after also been being could each every from have here into more much must only other shall should some such
than that their them then there these they this those upon very were what when where which will with would your
"""


def pick_keywords(transcriptions: Sequence[Sequence[str]], top: int) -> list[tuple[str, int]]:
    """The `top` words that most pictures hold, each with its number of pictures. A picture is given as its lines.

    Chinese words if a tenth of the pictures have any Chinese, and else space-separated words of four letters or more.
    """
    if 10 * sum(any(map(is_hanzi, "".join(lines))) for lines in transcriptions) >= len(transcriptions):
        counts = _chinese_words(transcriptions)
    else:
        counts = Counter(word for lines in transcriptions for word in set(_LATIN_WORD.findall(" ".join(lines))))
    stop = set(_STOP_WORDS.split())
    meaningful = [(word, count) for word, count in counts.items() if word.lower() not in stop]
    return sorted(meaningful, key=lambda entry: (-entry[1], entry[0]))[:top]


def _chinese_words(transcriptions: Iterable[Sequence[str]]) -> dict[str, int]:
    counts = Counter(stretch for lines in transcriptions for stretch in _stretches(lines))
    leftward, rightward = defaultdict(list), defaultdict(list)  # the counts of each stretch with one more character
    for stretch, count in counts.items():
        if len(stretch) > 2:
            leftward[stretch[1:]].append(count)
            rightward[stretch[:-1]].append(count)
    known = dictionary().frequencies

    def is_whole(word: str, count: int) -> bool:
        # 假一 goes on as 假一赔十 or 假一罚十, so a word that the dictionary lacks must show more than two ways on.
        ways = 1 if word in known else 2
        bound = (sum(sorted(side.get(word, ()))[-ways:]) >= _BOUND * count for side in (leftward, rightward))
        return not any(bound) and (word in known or (word[0] not in _NEVER_FIRST and word[-1] not in _NEVER_LAST))

    return {word: count for word, count in counts.items() if len(word) <= _LONGEST and is_whole(word, count)}


def _stretches(lines: Sequence[str]) -> set[str]:
    """Every stretch of two or more hanzi, up to one longer than a keyword."""
    runs = ["".join(run) for line in lines for chinese, run in groupby(line, is_hanzi) if chinese]
    return {run[i : i + n] for run in runs for n in range(2, _LONGEST + 2) for i in range(len(run) - n + 1)}
