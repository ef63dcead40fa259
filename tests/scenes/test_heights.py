"""Near pictures have a few high lines, and all pictures together keep to the recipe."""

from collections import Counter
from random import Random

import numpy as np
import pytest

from synthtext_zh.layout.settings import LayoutSettings
from synthtext_zh.scenes.scatter.heights import line_heights

HEIGHTS = (16, 24, 40, 73, 172)


@pytest.mark.parametrize("lines", [(3, 19), (0, 4), (1, 1), (8, 8)])
def test_with_ample_space_counts_are_even_and_heights_follow_the_percentiles(lines):
    rng, layout = Random(0), LayoutSettings(lines=lines, height=HEIGHTS)
    pictures = [line_heights(rng, layout, (8000, 8000), (index + 0.5) / 3400) for index in range(3400)]
    counts = range(lines[0], lines[1] + 1)
    assert Counter(map(len, pictures)) == dict.fromkeys(counts, 3400 // len(counts))
    assert np.percentile(np.concatenate(pictures), [5, 25, 50, 75, 95]) == pytest.approx(HEIGHTS, rel=0.06)
    assert np.median(np.concatenate(pictures[-1700:])) > 1.5 * np.median(np.concatenate(pictures[:1700]))
