"""Whether `synthzh fit` finds the face that pictures were rendered with: each face in turn, with the `web` recipe.

python benchmarks/fit_faces.py [--pictures 4] [--latin 24]
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from random import Random

from synthtext_zh import Recipe, Renderer
from synthtext_zh.fitting import faces, observing
from synthtext_zh.geometry import extent, rectify
from synthtext_zh.glyphs import Face, FontSet
from synthtext_zh.reading import is_readable


def votes_for(face: Face, rivals: Sequence[Face], matcher: faces.FaceMatcher, pictures: int) -> Counter[Face]:
    """A scene asks for faces of a style, however rare they are. So the rivals get only what this one cannot draw."""
    weights = {rival.name: 0 for rival in rivals if rival is not face}
    changes = {"glyphs.weights": weights, "layout.latin": 0 if face.chinese else 1, "keywords.share": 0}
    renderer, votes = Renderer(Recipe.load("web").changed(changes)), Counter[Face]()
    for index in range(pictures):
        image = renderer.render(index).image
        for line in filter(is_readable, observing.read(image, is_line=False).lines):
            if min(extent(line.polygon)) >= faces.MIN_THICKNESS_PX:
                found = matcher.match(rectify(image, line.polygon, faces.CROP_MARGINS), line.text, line.vertical)
                votes.update({other: vote for other, vote in found.items() if other.chinese == face.chinese})
    return votes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=int, default=4, help="for each face")
    parser.add_argument("--latin", type=int, default=24, help="Latin faces to try")
    arguments = parser.parse_args()
    fonts = FontSet.load()
    matcher = faces.FaceMatcher(fonts)
    chinese, latin = ([face for face in fonts.faces if face.chinese == wanted] for wanted in (True, False))
    for group in (chinese, Random(0).sample(latin, arguments.latin)):
        right = Counter[str]()
        for face in group:
            votes = votes_for(face, chinese if face.chinese else fonts.faces, matcher, arguments.pictures)
            best = max(votes, key=votes.__getitem__, default=None)
            print(
                f"{face.name:36} {votes.total():3.0f} lines, {votes[face] / (votes.total() or 1):4.0%} for it; {best}"
            )
            if best:
                right.update(face=best is face, family=best.family == face.family, style=best.style == face.style)
        print(f"Of {len(group)} faces, the first in the vote has the right: {dict(right)}")


if __name__ == "__main__":
    main()
